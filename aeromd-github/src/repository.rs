//! The names of repositories and of their issues and pull requests.

use std::fmt;
use std::str::FromStr;

pub(crate) const PUBLIC_HOST: &str = "github.com";

/// A repository on github.com or an Enterprise host. Letter case does not matter.
///
/// It is read from `owner/name`, `host/owner/name` or any spelling of a Git remote.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct Repository {
    host: String,
    owner: String,
    name: String,
}

/// A text that names no repository or item. It is not repeated, since a remote can hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// It is no repository.
    #[error("that is no repository; write it like `owner/name` or `host/owner/name`")]
    Repository,
    /// It is no issue or pull request.
    #[error("that is no issue or pull request; write it like `owner/name#12`, or give its address")]
    Item,
}

impl Repository {
    /// The host's name, with its port if HTTPS uses another than usual.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The user or organisation.
    pub fn owner(&self) -> &str {
        &self.owner
    }

    /// The name after the owner's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its page.
    pub fn url(&self) -> String {
        format!("https://{}/{}/{}", self.host, self.owner, self.name)
    }

    /// Its issue or pull request with this number.
    pub fn item(&self, number: u64) -> ItemId {
        ItemId { repository: self.clone(), number }
    }

    /// The repository `owner/name` on the same host.
    pub(crate) fn sibling(&self, full_name: &str) -> Option<Self> {
        format!("{}/{full_name}", self.host).parse().ok()
    }
}

impl FromStr for Repository {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let text = text.trim().to_ascii_lowercase();
        let (scheme, rest) = text.split_once("://").unwrap_or(("", &text));
        let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest).trim_end_matches('/');
        let is_scp = scheme.is_empty()
            && rest.contains(':')
            && rest.split('/').filter(|it| !it.ends_with(':')).count() <= 2;
        let rest =
            if is_scp { rest.replacen(":/", ":", 1).replacen(':', "/", 1) } else { rest.into() };
        let (address, owner, name) = match rest.split('/').collect::<Vec<_>>()[..] {
            [owner, name] if scheme.is_empty() && !is_scp => (PUBLIC_HOST, owner, name),
            [address, owner, name] => (address, owner, name),
            _ => return Err(NameError::Repository),
        };
        let (host, port) = address.split_once(':').unwrap_or((address, "443"));
        // The port of SSH is not that of the API.
        let host = match host.trim_start_matches("www.") {
            PUBLIC_HOST | "ssh.github.com" => PUBLIC_HOST,
            _ if port != "443" && matches!(scheme, "" | "https" | "git+https") => address,
            host => host,
        };
        let name = name.strip_suffix(".git").unwrap_or(name);
        let is_plain = |part: &str| {
            part.bytes().any(|it| it != b'.')
                && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
        };
        let is_valid =
            [owner, name].into_iter().chain(host.splitn(2, ':')).all(is_plain) && scheme != "file";
        is_valid
            .then(|| Self { host: host.into(), owner: owner.into(), name: name.into() })
            .ok_or(NameError::Repository)
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.host != PUBLIC_HOST {
            write!(f, "{}/", self.host)?;
        }
        write!(f, "{}/{}", self.owner, self.name)
    }
}

/// An issue or a pull request: `owner/name#12`. It is also read from its address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct ItemId {
    /// Its repository.
    pub repository: Repository,
    /// Its number there.
    pub number: u64,
}

impl ItemId {
    /// Its page. GitHub sends the address of a pull request on from here.
    pub fn url(&self) -> String {
        format!("{}/issues/{}", self.repository.url(), self.number)
    }
}

impl FromStr for ItemId {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let by_address = ["/issues/", "/pull/"]
            .iter()
            .find_map(|kind| text.split_once(kind))
            .filter(|_| text.contains("://"));
        let by_address = by_address.map(|(repository, rest)| {
            (repository, rest.split(['/', '#', '?']).next().unwrap_or(rest))
        });
        let (repository, number) =
            by_address.or_else(|| text.split_once('#')).ok_or(NameError::Item)?;
        let number = number.trim().parse().ok().filter(|&number| number > 0);
        Some(repository.parse::<Repository>()?)
            .zip(number)
            .map(|(it, number)| it.item(number))
            .ok_or(NameError::Item)
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.repository, self.number)
    }
}
