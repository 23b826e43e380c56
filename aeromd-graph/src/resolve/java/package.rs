//! Finds the files of a package. A public type is in a file of its name, wherever that lies. Any
//! other is sought beside its user, and in the folders that are named like the package.

use std::sync::Arc;

use aeromd_core::{Language, Order, WorkspacePath};
use rustc_hash::FxHashMap;

use super::build::Module;
use super::clause;
use crate::index::{FileId, Question, Record};
use crate::resolve::Probe;

/// One source file.
#[derive(Clone)]
pub(super) struct Unit {
    pub(super) id: FileId,
    pub(super) path: WorkspacePath,
    pub(super) package: Box<str>,
    pub(super) module: Arc<Module>,
}

#[derive(Default)]
pub(super) struct Package {
    /// By path.
    pub(super) units: Vec<Unit>,
    /// The places among them of the files that declare each type.
    declared: FxHashMap<Box<str>, Vec<usize>>,
}

/// The files that declare a type and are named after it.
pub(super) fn files_named(probe: &mut Probe<'_>, name: &str) -> Arc<Vec<Unit>> {
    probe.remember(name, |probe| {
        let file = format!("{name}.java");
        let files: Vec<_> = probe.under(Question::Ending(&file)).collect();
        let units = files.into_iter().filter_map(|it| Unit::read(probe, it));
        units.filter(|(_, types)| types.contains(&name)).map(|(unit, _)| unit).collect()
    })
}

/// The folders whose paths end as a package's name does, or that have that whole name.
pub(super) fn folders_of(probe: &mut Probe<'_>, package: &str) -> Vec<WorkspacePath> {
    let last = package.rsplit('.').next().unwrap_or(package);
    let named = probe.under(Question::Ending(last)).chain(probe.under(Question::Ending(package)));
    named.filter(|(_, it)| it.is_folder()).map(|(_, it)| it.path().clone()).collect()
}

impl Unit {
    /// With the types that it declares.
    fn read<'a>(
        probe: &mut Probe<'a>,
        (id, record): (FileId, &'a Record),
    ) -> Option<(Self, Vec<&'a str>)> {
        let path = record.path();
        if Language::of(path.name()) != Some(Language::Java) {
            return None;
        }
        let clause = clause(probe.facts(path)?)?;
        let module = Module::around(probe, &path.parent()?);
        let types = clause.names().iter().map(|it| it.as_str()).collect();
        Some((Self { id, path: path.clone(), package: clause.target().into(), module }, types))
    }
}

impl Package {
    pub(super) fn named(probe: &mut Probe<'_>, name: &str) -> Arc<Self> {
        probe.remember(name, |probe| {
            let folders = folders_of(probe, name);
            Self::within(probe, folders, name)
        })
    }

    /// The same, for a file in `folder` that is part of it.
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath, name: &str) -> Arc<Self> {
        if !name.is_empty() && name.rsplit('.').next() == Some(folder.name()) {
            return Self::named(probe, name);
        }
        probe.remember(format!("{folder}/{name}"), |probe| {
            let mut folders = folders_of(probe, name);
            folders.push(folder.clone());
            Self::within(probe, folders, name)
        })
    }

    fn within(probe: &mut Probe<'_>, mut folders: Vec<WorkspacePath>, name: &str) -> Self {
        folders.sort_unstable();
        folders.dedup();
        let mut files: Vec<_> =
            folders.iter().flat_map(|it| probe.under(Question::Children(it.as_str()))).collect();
        files.order_by_key(|(_, it)| it.path());
        let mut package = Self::default();
        for (unit, types) in files.into_iter().filter_map(|it| Unit::read(probe, it)) {
            if *unit.package == *name {
                for declared in types {
                    package.declared.entry(declared.into()).or_default().push(package.units.len());
                }
                package.units.push(unit);
            }
        }
        package
    }

    pub(super) fn declaring(&self, name: &str) -> impl Iterator<Item = &Unit> {
        self.declared.get(name).into_iter().flatten().map(|&place| &self.units[place])
    }
}
