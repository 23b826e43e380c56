use crate::resolve::site::{Page, Reader, Router, SiteMap};

/// A vault has names and no routes, so [`search`](crate::resolve::markdown::search) resolves its links.
pub(super) struct Obsidian;

impl Router for Obsidian {
    fn usual_root(&self) -> &'static str {
        ""
    }

    /// Most vaults keep `.obsidian` out of their repository. Obsidian Publish's style sheet still
    /// shows one, and so does the ignore file of a repository that is no program.
    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = &site.home;
        if reader.first(home, &[".obsidian"]).is_some() {
            return Some(());
        }
        let ignored = reader
            .text(&home.root().join(".gitignore")?)
            .is_some_and(|it| it.contains(".obsidian"));
        let manifests = aeromd_core::DiscoveryRules::default().manifests;
        let is_program = |reader: &mut Reader<'_>| {
            reader.first(home, &Vec::from_iter(manifests.iter().map(String::as_str))).is_some()
        };
        (ignored && !is_program(reader)).then_some(())
    }

    fn route(&self, _: &SiteMap, _: &Page<'_>) -> Option<String> {
        None
    }
}
