//! The edges outside code and pages, by the files that they lead to.

use std::collections::BTreeMap;

use aeromd_core::{FileKind, LanguageInfo, Scope, Skipped, Task, WorkspacePath};
use aeromd_graph::{PathPattern, PathReference, Snapshot};

use crate::ChangeError;

#[derive(Default)]
pub(super) struct PathEdges {
    by_target: BTreeMap<WorkspacePath, Vec<PathReference>>,
    computed: Vec<(PathPattern, PathReference)>,
    pub(super) gaps: Vec<Skipped>,
}

impl PathEdges {
    pub(super) fn of(snapshot: &Snapshot, task: &Task) -> Result<Self, ChangeError> {
        let found = snapshot.path_references(&Scope::default(), task)?;
        let mut edges = Self { gaps: found.coverage.analysis.skipped, ..Self::default() };
        for reference in found.items {
            let is_a_task = reference.is_a_name()
                && reference.evidence.kind == aeromd_parse::ReferenceKind::Mention;
            match reference.evidence.resolution.target().filter(|_| !is_a_task) {
                _ if reference.computed().is_some() => {
                    edges.computed.extend(reference.pattern().map(|it| (it, reference)));
                }
                Some(target) => edges.by_target.entry(target.clone()).or_default().push(reference),
                None => {}
            }
        }
        Ok(edges)
    }

    /// The paths that lead to a file. Code can also reach data by its folder, or by a computed path.
    pub(super) fn to<'a>(
        &'a self,
        file: &'a WorkspacePath,
    ) -> impl Iterator<Item = &'a PathReference> {
        let is_code = |it: &WorkspacePath| {
            LanguageInfo::of(it.name()).is_some_and(|it| it.kind == FileKind::Code)
        };
        let is_data = !is_code(file);
        let folders = file.ancestors().skip(1).take_while(move |it| is_data && !it.is_root());
        let by_folder = folders.filter_map(|it| self.by_target.get(&it)).flatten();
        let computed = if is_data { &self.computed[..] } else { &[] };
        let by_value = computed.iter().filter(|it| it.0.fits(file)).map(|it| &it.1);
        let loosely = by_folder.chain(by_value).filter(move |it| is_code(&it.evidence.source));
        self.by_target
            .get(file)
            .into_iter()
            .flatten()
            .chain(loosely)
            .filter(move |it| it.evidence.source != *file)
    }
}
