//! Where the page is served, and who may ask for it.

use std::fmt;
use std::io;
use std::net::{Ipv4Addr, TcpListener};

use aeromd::Store;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

/// Its name in a workspace's store, whose files only their owner can read.
const STORED: &str = "viewer-address.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Address {
    port: u16,
    token: String,
}

impl Address {
    /// Listens on loopback. It takes the last address again if it can, so that an open page recovers.
    pub(super) fn listen(
        port: Option<u16>,
        store: Option<&dyn Store>,
    ) -> io::Result<(Self, TcpListener)> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let stored = store.and_then(|store| store.read(STORED).ok()?);
        let last = stored.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        if let Some(last) = last.filter(|last| port.is_none_or(|port| port == last.port))
            && let Ok(listener) = bind(last.port)
        {
            return Ok((last, listener));
        }

        let (listener, mut random) = (bind(port.unwrap_or(0))?, [0; 16]);
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        let address = Self { port: listener.local_addr()?.port(), token };
        if let Some(store) = store {
            // Without it the page is served all the same.
            store.write(STORED, &serde_json::to_vec(&address)?).ok();
        }
        Ok((address, listener))
    }

    /// Any other name in `Host` is another site's, which has been pointed at this machine.
    pub(super) fn admits(&self, host: &str, token: &str) -> bool {
        // The port can differ, as it does through a tunnel.
        let name = host.split_once(':').map_or(host, |(name, _)| name);
        matches!(name, "127.0.0.1" | "localhost")
            && token.as_bytes().ct_eq(self.token.as_bytes()).into()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://127.0.0.1:{}/{}/", self.port, self.token)
    }
}
