//! Which pages include a file.

use std::collections::BTreeMap;

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::{Generator, Notation, ReferenceKind};

use super::SiteMap;
use crate::resolve::{Origin, Probe};

/// The pages that include each page of a site.
struct Includers(BTreeMap<WorkspacePath, Vec<Includer>>);

#[derive(Clone)]
pub(in crate::resolve) struct Includer {
    pub(in crate::resolve) page: WorkspacePath,
    /// Whether it takes all of the text as it is, so that the links in that start from this page.
    pub(in crate::resolve) is_verbatim: bool,
}

/// The first few pages, in any site, that take in a file's text.
pub(in crate::resolve) fn includers(probe: &mut Probe<'_>, file: &WorkspacePath) -> Vec<Includer> {
    const FEW: usize = 8;
    let sites = probe.sites().all.iter().filter(|site| site.generator != Generator::Obsidian);
    let of_site = |site: &SiteMap| {
        let table = probe.remember(site.subject(), |probe| site.includers(probe));
        table.0.get(file).into_iter().flatten().take(FEW).cloned().collect::<Vec<_>>()
    };
    sites.flat_map(of_site).take(FEW).collect()
}

impl SiteMap {
    fn includers(&self, probe: &mut Probe<'_>) -> Includers {
        let mut table = BTreeMap::<_, Vec<_>>::new();
        for (_, page) in
            self.files(probe).into_iter().filter(|(_, it)| LanguageInfo::is_page(it.path().name()))
        {
            let references =
                probe.facts(page.path()).into_iter().flat_map(|facts| facts.references());
            let includes = references.filter(|reference| {
                reference.kind() == ReferenceKind::Include
                    && LanguageInfo::is_page(reference.target())
            });
            for include in includes {
                let notation = Some(include.notation())
                    .filter(|it| *it == Notation::Snippet)
                    .unwrap_or(Notation::FilePath);
                let found =
                    self.included(probe, &Origin::new(page.path()), notation, include.target());
                if let Some(file) = found.and_then(|it| probe.path_of(it.target()?)) {
                    let is_respelled = self.generator == Generator::MkDocs
                        && include.notation() != Notation::Snippet;
                    let is_verbatim = include.includes_whole()
                        && !is_respelled
                        && include.notation() != Notation::Specifier;
                    let includer = Includer { page: page.path().clone(), is_verbatim };
                    table.entry(file.clone()).or_default().push(includer);
                }
            }
        }
        Includers(table)
    }
}
