use aeromd_core::WorkspacePath;
use aeromd_parse::Reference;

use crate::Snapshot;
use crate::resolve::{Probe, Resolution, resolve};

/// Where a reference, or one name of a Python `from` import, leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The place in [`Reference::names`] of a name that is itself a module.
    pub name: Option<usize>,
    /// Where it leads.
    pub resolution: Resolution,
}

impl Snapshot {
    /// Where a reference would lead if it stood in the file `source`, which need not exist. A
    /// mention of no file leads nowhere.
    pub fn resolve(&self, source: &WorkspacePath, reference: &Reference) -> Vec<Target> {
        let mut probe = Probe::new(self.index(), self.sources(), self.memo(), self.budgets());
        let links = resolve(&mut probe, source, std::slice::from_ref(reference)).all.into_iter();
        links
            .map(|it| Target {
                name: it.name.map(|it| it as usize),
                resolution: it.outcome.describe(self.index()),
            })
            .collect()
    }
}
