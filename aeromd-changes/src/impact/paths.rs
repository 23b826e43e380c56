//! The edges outside code and pages, by the files that they lead to.

use std::collections::BTreeMap;

use aeromd_core::{Scope, Skipped, Task, WorkspacePath};
use aeromd_graph::{PathPattern, PathReference, Snapshot};

use crate::ChangeError;

#[derive(Default)]
pub(super) struct PathEdges {
    /// By file and position. The other lists have places in this one.
    pub(super) all: Vec<PathReference>,
    by_target: BTreeMap<WorkspacePath, Vec<usize>>,
    /// Those that code computes.
    computed: Vec<(PathPattern, usize)>,
    pub(super) gaps: Vec<Skipped>,
}

impl PathEdges {
    pub(super) fn of(snapshot: &Snapshot, task: &Task) -> Result<Self, ChangeError> {
        let found = snapshot.path_references(&Scope::default(), task)?;
        let mut edges = Self { gaps: found.coverage.analysis.skipped, ..Self::default() };
        for (place, reference) in found.items.iter().enumerate() {
            let is_a_task = reference.is_a_name()
                && reference.evidence.kind == aeromd_parse::ReferenceKind::Mention;
            match reference.evidence.resolution.target().filter(|_| !is_a_task) {
                _ if reference.computed().is_some() => {
                    let pattern = is_code(&reference.evidence.source).then(|| reference.pattern());
                    edges.computed.extend(pattern.flatten().map(|it| (it, place)));
                }
                Some(target) => edges.by_target.entry(target.clone()).or_default().push(place),
                None => {}
            }
        }
        Ok(Self { all: found.items, ..edges })
    }

    /// The paths that lead to a file. Code can also reach data by its folder, or by a computed path.
    pub(super) fn to<'a>(
        &'a self,
        file: &'a WorkspacePath,
    ) -> impl Iterator<Item = &'a PathReference> {
        let is_data = !is_code(file);
        let folders = file.ancestors().skip(1).take_while(move |it| is_data && !it.is_root());
        let by_folder = folders.filter_map(|it| self.by_target.get(&it)).flatten();
        let computed = if is_data { &self.computed[..] } else { &[] };
        let by_value = computed.iter().filter(|it| it.0.fits(file)).map(|it| &it.1);
        let loosely =
            by_folder.filter(|&&it| is_code(&self.all[it].evidence.source)).chain(by_value);
        let places = self.by_target.get(file).into_iter().flatten().chain(loosely);
        places.map(|&it| &self.all[it]).filter(move |it| it.evidence.source != *file)
    }
}

fn is_code(file: &WorkspacePath) -> bool {
    super::unseen::family(file).is_some()
}
