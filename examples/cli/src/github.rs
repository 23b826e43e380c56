//! This host's connection to GitHub. It finds tokens as `gh` does.

use aeromd::WorkspaceBuilder;
use aeromd::github::Repository;

/// `owner/name` for the first root, or `1=owner/name` for another.
pub(crate) fn root_repository(
    text: &str,
) -> Result<(usize, Repository), Box<dyn std::error::Error + Send + Sync>> {
    let (root, name) = text.split_once('=').unwrap_or(("0", text));
    Ok((root.parse()?, name.parse()?))
}

#[cfg(not(feature = "http"))]
pub(crate) fn connect(builder: WorkspaceBuilder) -> WorkspaceBuilder {
    builder
}

#[cfg(feature = "http")]
pub(crate) fn connect(builder: WorkspaceBuilder) -> WorkspaceBuilder {
    use std::sync::Arc;

    let transport = Arc::new(aeromd::http::HttpClient::default());
    let github = aeromd::github::GitHub::new(
        transport,
        Arc::new(credentials::access),
        Arc::new(aeromd::SystemClock),
    );
    match crate::cache::folder() {
        Ok(folder) => builder
            .github(github.with_store(Arc::new(aeromd::DiskStore::new(folder.join("github"))))),
        Err(_) => builder.github(github),
    }
}

#[cfg(feature = "http")]
mod credentials {
    use std::process::{Command, Stdio};

    use aeromd::github::Access;

    const PUBLIC: &str = "github.com";
    const CLOUD_TOKENS: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
    const SERVER_TOKENS: [&str; 2] = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

    fn variable(name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|it| !it.trim().is_empty())
    }

    /// A remote or a document can name any host. So a token from the environment goes only to
    /// github.com or to `GH_HOST`, and another host is asked only if `gh` is signed in to it.
    pub(super) fn access(host: &str) -> Option<Access> {
        let chosen = variable("GH_HOST").map_or(PUBLIC.into(), |it| it.trim().to_lowercase());
        let is_cloud = |host: &str| host == PUBLIC || host.ends_with(".ghe.com");
        let is_named = host == chosen || host == PUBLIC;
        let names = if is_cloud(host) { CLOUD_TOKENS } else { SERVER_TOKENS };
        let is_meant_for_it = host == chosen || (host == PUBLIC && !is_cloud(&chosen));
        let token = names
            .into_iter()
            .find_map(variable)
            .filter(|_| is_meant_for_it)
            .or_else(|| stored_by_gh(host));
        let api = variable("GITHUB_API_URL").filter(|_| host == chosen);
        let access = api.map_or_else(|| Access::to(host), |api| Access::at(&api));
        (is_named || token.is_some()).then(|| access.token(&token.unwrap_or_default()))
    }

    fn stored_by_gh(host: &str) -> Option<String> {
        let mut gh = Command::new("gh");
        gh.args(["auth", "token", &format!("--hostname={host}")]).stdin(Stdio::null());
        // `gh` would repeat these for any host.
        let output = CLOUD_TOKENS
            .iter()
            .chain(&SERVER_TOKENS)
            .fold(&mut gh, Command::env_remove)
            .output()
            .ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    }
}
