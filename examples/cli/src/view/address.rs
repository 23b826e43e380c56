//! Where the page is served, and who may ask for it.

use std::fmt;
use std::io;
use std::net::{Ipv4Addr, TcpListener};

use subtle::ConstantTimeEq;

pub(super) struct Address {
    port: u16,
    token: String,
}

impl Address {
    /// Listens on loopback. The token is new and is kept nowhere, so it is worthless once this
    /// server has stopped.
    pub(super) fn listen(port: Option<u16>) -> io::Result<(Self, TcpListener)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0)))?;
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        Ok((Self { port: listener.local_addr()?.port(), token }, listener))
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
