//! Keeps what a file may affect within the packages that have to do with that file.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::PackageGraph;

/// A language family, or `None` for all, and the package of the file that a value comes from.
type Origin<'a> = (Option<Language>, Option<&'a WorkspacePath>);

/// The first value of each family and package, with the packages that it cannot affect.
pub(super) struct Circles<'a, T> {
    packages: &'a PackageGraph,
    values: BTreeMap<Origin<'a>, (T, BTreeSet<WorkspacePath>)>,
}

impl<'a, T> Circles<'a, T> {
    pub(super) fn new(packages: &'a PackageGraph) -> Self {
        Self { packages, values: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, file: &WorkspacePath, family: Option<Language>, value: T) {
        let origin = (family, self.packages.package_of(file));
        self.values.entry(origin).or_insert_with(|| (value, self.packages.unrelated_to(file)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn has(&self, family: Option<Language>) -> bool {
        self.values.keys().any(|it| it.0 == family)
    }

    /// A value that bears on a file. One of its own family comes before one of all.
    pub(super) fn around(&self, file: &WorkspacePath, family: Option<Language>) -> Option<&T> {
        let package = self.packages.package_of(file);
        let mut fitting = self.values.iter().filter(|(it, _)| it.0.is_none() || it.0 == family);
        let found =
            fitting.rfind(|(_, (_, unrelated))| package.is_none_or(|it| !unrelated.contains(it)));
        found.map(|(_, (value, _))| value)
    }
}
