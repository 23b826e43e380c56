use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error, Timeout, http};

use super::{Request, Response, Transport, TransportError};

/// A [`Transport`] that trusts the system's certificates and honours `HTTPS_PROXY` and its like.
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
        self.0.run(self.0.configure_request(request?).timeout_global(Some(timeout)).build())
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
