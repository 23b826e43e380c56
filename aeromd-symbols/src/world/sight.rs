//! What a file sees with no import of a name: the files that it includes, and what its project
//! imports for it.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use aeromd_core::WorkspacePath;
use aeromd_graph::ImpliedImport;

use super::{FileId, World};

#[derive(Default)]
pub(super) struct Sight {
    direct: OnceLock<Box<[FileId]>>,
    included: OnceLock<Box<[FileId]>>,
    includers: OnceLock<Box<[FileId]>>,
    implied: OnceLock<Box<[ImpliedImport]>>,
}

impl World {
    /// A file and all that it includes, however far down, in order.
    pub(crate) fn included(&self, file: FileId) -> &[FileId] {
        self.state(file).sight.included.get_or_init(|| {
            let (mut found, mut waiting) = (BTreeSet::from([file]), vec![file]);
            while let Some(next) = waiting.pop() {
                let targets =
                    || self.relatives(next, &self.snapshot.targets(&self.file(next).path));
                let direct = self.state(next).sight.direct.get_or_init(targets);
                waiting.extend(direct.iter().filter(|&&it| found.insert(it)));
            }
            found.into_iter().collect()
        })
    }

    /// The files that include one directly.
    pub(crate) fn includers(&self, file: FileId) -> &[FileId] {
        let includers = || self.relatives(file, self.snapshot.referrers(&self.file(file).path));
        self.state(file).sight.includers.get_or_init(includers)
    }

    pub(crate) fn implied_imports(&self, file: FileId) -> &[ImpliedImport] {
        let imports = || self.snapshot.implied_imports(&self.file(file).path).into();
        self.state(file).sight.implied.get_or_init(imports)
    }

    /// Those of some paths that are code of a file's family.
    fn relatives<'p>(
        &self,
        file: FileId,
        paths: impl IntoIterator<Item = &'p WorkspacePath>,
    ) -> Box<[FileId]> {
        let is_related = |&other: &FileId| {
            self.file(other).rules.is_some_and(|it| it.family == self.rules(file).family)
        };
        BTreeSet::from_iter(paths.into_iter().filter_map(|it| self.find(it)).filter(is_related))
            .into_iter()
            .collect()
    }
}
