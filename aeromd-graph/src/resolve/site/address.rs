//! Absolute links that lead back into the workspace: to a site's public address, or to the
//! repository's default branch.

use aeromd_core::WorkspacePath;
use aeromd_parse::Reference;

use super::reader::Reader;
use super::routes::below;
use crate::resolve::markdown::target::{decode, is_url};
use crate::resolve::{Origin, Outcome, Probe, Rule};

/// Where a forge shows a root.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remote {
    root: WorkspacePath,
    /// Such as `github.com`.
    host: String,
    /// Such as `acme/shop`.
    name: String,
    branches: Vec<String>,
}

impl Remote {
    /// Those of a checkout. Its default branch is taken to be a usual one unless Git has noted it.
    pub(super) fn all(root: &WorkspacePath, reader: &mut Reader<'_>) -> Vec<Self> {
        let mut text = |path: &str| reader.text(&root.join(path)?);
        let Some(settings) = text(".git/config") else { return Vec::new() };
        let head = text(".git/refs/remotes/origin/HEAD").unwrap_or_default();
        let branches = match head.trim().strip_prefix("ref: refs/remotes/origin/") {
            Some(branch) => vec!["HEAD".into(), branch.into()],
            None => ["HEAD", "main", "master"].map(String::from).to_vec(),
        };
        let remote = |section: &str| {
            let mut lines = section.strip_prefix("remote ")?.lines();
            let url = lines.find_map(|it| it.trim().strip_prefix("url = "))?;
            let address = url.rsplit("://").next()?.rsplit('@').next()?;
            let (host, name) = address.split_once([':', '/']).filter(|it| it.0.contains('.'))?;
            let name = name.trim_end_matches('/').trim_end_matches(".git").into();
            Some(Self { root: root.clone(), host: host.into(), name, branches: branches.clone() })
        };
        settings.split('[').filter_map(remote).collect()
    }

    /// The path in an address such as `github.com/acme/shop/blob/main/a.md`.
    fn path_in<'a>(&self, address: &'a str) -> Option<&'a str> {
        let (host, rest) = address.split_once('/')?;
        let (name, rest) = rest.split_at_checked(self.name.len())?;
        name.eq_ignore_ascii_case(&self.name).then_some(())?;
        let rest = match host {
            "raw.githubusercontent.com" if self.host == "github.com" => rest.strip_prefix('/')?,
            _ if host == self.host => {
                let views = ["/blob/", "/tree/", "/raw/"];
                views.iter().find_map(|view| rest.trim_start_matches("/-").strip_prefix(view))?
            }
            _ => return None,
        };
        self.branches.iter().find_map(|it| below(rest.trim_start_matches("refs/heads/"), it))
    }
}

/// Where an absolute link leads, if that is into the workspace. History keeps its old addresses.
pub(in crate::resolve) fn own_address(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
) -> Option<Outcome> {
    is_url(reference.notation()).then_some(())?;
    let address = reference.target().split_once("//")?.1.split(['#', '?']).next()?;
    let (sites, root) = (probe.sites(), origin.path.root());
    let is_current = || !crate::is_record(origin.path) && !super::has_placeholder(address);
    let mut remotes = sites.remotes.iter().filter(|it| it.root == root);
    if let Some(path) = remotes.find_map(|it| it.path_in(address)) {
        let place = root.join(&decode(path)).filter(|it| !it.is_root() && is_current())?;
        let found = probe.find(&place).map(|it| Outcome::at(it, Rule::Repository));
        return Some(
            found.or_else(|| probe.file(&place, Rule::Repository)).unwrap_or(Outcome::Missing),
        );
    }
    let sites = sites.all.iter().filter(|it| it.home.root() == root);
    let routes = sites.filter_map(|site| Some((site, below(address, site.address.as_ref()?)?)));
    let (site, route) = routes.min_by_key(|(_, route)| route.len()).filter(|_| is_current())?;
    let route = decode(route);
    let found = site.at_route(probe, &route);
    let found = found.or_else(|| site.at_route(probe, &route[version_of(&route).len()..]));
    let names = route.trim_start_matches("en/").trim_start_matches('v');
    let is_elsewhere = names.starts_with(|c: char| c.is_ascii_digit())
        || route.trim_end_matches('/').len() <= version_of(&format!("{route}/")).len();
    found.map(|it| it.inexact(false)).or((!is_elsewhere).then_some(Outcome::Missing))
}

/// The start of a route under which a host serves the present version of a site.
pub(super) fn version_of(route: &str) -> &'static str {
    const VERSIONS: &[&str] = &["latest/", "stable/", "dev/", "en/latest/", "en/stable/"];
    VERSIONS.iter().find(|it| route.starts_with(**it)).unwrap_or(&"")
}
