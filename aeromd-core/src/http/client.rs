use std::net::IpAddr;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error, Timeout, http};

use super::{Request, Response, Transport, TransportError};

/// A [`Transport`] that trusts the system's certificates and honours `HTTPS_PROXY` and its like,
/// except for addresses on this machine.
#[derive(Clone, Debug)]
pub struct HttpClient(Agent);

impl Default for HttpClient {
    fn default() -> Self {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("aeromd/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(15)));
        Self(config.build().into())
    }
}

impl Transport for HttpClient {
    fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let start = http::Request::builder().uri(&request.url);
        let head =
            request.headers.iter().fold(start, |head, (name, value)| head.header(name, value));
        let reply = match &request.body {
            Some(body) => self.run(head.method("POST").body(&body[..]), request.timeout),
            None => self.run(head.body(()), request.timeout),
        };
        let (head, body) = reply.map_err(classify)?.into_parts();
        let headers = head
            .headers
            .iter()
            .filter_map(|(name, it)| Some((name.to_string(), it.to_str().ok()?.into())));
        Ok(Response::new(head.status.as_u16(), headers.collect(), body.into_reader()))
    }
}

impl HttpClient {
    fn run(
        &self,
        request: http::Result<http::Request<impl ureq::AsSendBody>>,
        timeout: Duration,
    ) -> Result<http::Response<ureq::Body>, Error> {
        let request = request?;
        let is_direct = request.uri().host().is_some_and(is_this_machine);
        let config = self.0.configure_request(request).timeout_global(Some(timeout));
        self.0.run(if is_direct { config.proxy(None) } else { config }.build())
    }
}

/// A proxy would read what is meant to stay here, and take the address for its own.
fn is_this_machine(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}

fn classify(error: Error) -> TransportError {
    match error {
        Error::Http(_)
        | Error::BadUri(_)
        | Error::HostNotFound
        | Error::ConnectionFailed
        | Error::InvalidProxyUrl
        | Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
            TransportError::NotSent(error.to_string())
        }
        Error::Timeout(_) => TransportError::TimedOut,
        Error::Io(error) => error.into(),
        other => TransportError::Broken(other.to_string()),
    }
}
