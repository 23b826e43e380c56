//! Where each type and extension method of a root is declared, and which of them a project sees.

use std::collections::BTreeSet;
use std::sync::Arc;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Notation, Reference};
use rustc_hash::FxHashMap;

use super::project::Project;
use crate::ImpliedImport;
use crate::index::FileId;
use crate::resolve::Probe;

/// One source file.
pub(super) struct Unit {
    pub(super) id: FileId,
    pub(super) path: WorkspacePath,
    /// The folder of its project.
    project: Option<WorkspacePath>,
}

#[derive(Default)]
pub(super) struct Index {
    units: Vec<Unit>,
    /// For each name, the namespaces that have it, each with the place of its file.
    declared: FxHashMap<Box<str>, Vec<(Arc<str>, usize)>>,
    /// For each namespace, and each that holds one, a file of every project that has it.
    namespaces: FxHashMap<Box<str>, Vec<usize>>,
    global_usings: Vec<(ImpliedImport, usize)>,
}

impl Index {
    fn of(probe: &mut Probe<'_>, root: &WorkspacePath) -> Arc<Self> {
        probe.remember(root, |probe| {
            let mut index = Self::default();
            for (id, record) in probe.files_below(root) {
                let path = record.path();
                let is_source = Language::of(path.name()) == Some(Language::CSharp);
                let Some((facts, folder)) =
                    is_source.then(|| probe.facts(path)).flatten().zip(path.parent())
                else {
                    continue;
                };
                let project = Project::around(probe, &folder).folder();
                index.units.push(Unit { id, path: path.clone(), project });
                facts.references().iter().for_each(|it| index.add(it));
            }
            index
        })
    }

    /// Adds a reference of the latest file.
    fn add(&mut self, reference: &Reference) {
        let (place, namespace) = (self.units.len() - 1, reference.target());
        match reference.notation() {
            Notation::CSharpGlobalUsing => self.global_usings.push((as_import(reference), place)),
            Notation::CSharpNamespace => {
                let shared = Arc::<str>::from(namespace);
                for name in reference.names() {
                    let homes = self.declared.entry(name.as_str().into()).or_default();
                    homes.push((shared.clone(), place));
                    homes.dedup();
                }
                for holder in outwards(namespace) {
                    let files = self.namespaces.entry(holder.into()).or_default();
                    if files
                        .last()
                        .is_none_or(|&it| self.units[it].project != self.units[place].project)
                    {
                        files.push(place);
                    }
                }
            }
            _ => {}
        }
    }
}

pub(super) fn as_import(using: &Reference) -> ImpliedImport {
    let target = using.target().into();
    match using.names().first().map(|it| it.as_str()) {
        None => ImpliedImport::Namespace(target),
        Some("static") => ImpliedImport::Members(target),
        Some(alias) => ImpliedImport::Alias { name: alias.into(), target },
    }
}

/// A namespace and those around it, down to the one with no name.
pub(super) fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |it| {
        (!it.is_empty()).then(|| it.rsplit_once('.').map_or("", |it| it.0))
    })
}

/// What the files of one project see.
pub(super) struct View {
    index: Arc<Index>,
    project: Arc<Project>,
    folder: Option<WorkspacePath>,
    /// The folders of the projects that it refers to, however far down.
    referred: BTreeSet<WorkspacePath>,
    /// What those compile besides their own files.
    linked: Vec<WorkspacePath>,
    pub(super) usings: Vec<ImpliedImport>,
}

impl View {
    pub(super) fn from(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        let project = Project::around(probe, folder);
        let subject = project.file.clone().unwrap_or_else(|| folder.root());
        probe.remember(&subject, |probe| {
            let (mut referred, mut linked) = (BTreeSet::new(), Vec::new());
            let mut waiting = project.references.clone();
            while let Some(next) = waiting.pop() {
                let other = Project::around(probe, &next);
                if referred.insert(next) {
                    waiting.extend(other.references.iter().cloned());
                    linked.extend(other.linked.iter().cloned());
                }
            }
            let (index, usings) = (Index::of(probe, &subject.root()), project.usings.clone());
            let mut view =
                Self { index, folder: project.folder(), project, referred, linked, usings };
            let global =
                view.index.global_usings.iter().filter(|it| view.distance(it.1) == Some(0));
            let global = Vec::from_iter(global.map(|it| it.0.clone()));
            view.usings.extend(global);
            view
        })
    }

    /// How far away a file is, if it can be seen. A file of no project sees all, and all see it.
    fn distance(&self, place: usize) -> Option<u8> {
        let unit = &self.index.units[place];
        let is_among =
            |paths: &[WorkspacePath]| paths.iter().any(|it| unit.path.below(it).is_some());
        match &unit.project {
            project if *project == self.folder || is_among(&self.project.linked) => Some(0),
            Some(project) if self.referred.contains(project) => Some(1),
            _ if is_among(&self.linked) => Some(1),
            project => (project.is_none() || self.folder.is_none()).then_some(2),
        }
    }

    /// The nearest files that declare a name, in each namespace that `is_wanted` accepts.
    pub(super) fn declaring(&self, name: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<&Unit> {
        let homes =
            self.index.declared.get(name).into_iter().flatten().filter(|it| is_wanted(&it.0));
        let mut homes =
            Vec::from_iter(homes.filter_map(|it| Some((&it.0, self.distance(it.1)?, it.1))));
        homes.sort_unstable();
        // A referred project's extension methods, and its types of another arity, count too.
        let near = homes
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|all| all.iter().filter(|it| it.1 <= all[0].1.max(1)));
        near.map(|it| &self.index.units[it.2]).collect()
    }

    /// Whether any project declares a name.
    pub(super) fn has(&self, name: &str) -> bool {
        self.index.declared.contains_key(name)
    }

    /// Whether a file is compiled into the project.
    pub(super) fn compiles(&self, unit: &Unit) -> bool {
        unit.project == self.folder
            || self.project.linked.iter().any(|it| unit.path.below(it).is_some())
    }

    /// A file that declares a namespace, or one inside it.
    pub(super) fn in_namespace(&self, namespace: &str) -> Option<&Unit> {
        let files = self.index.namespaces.get(namespace)?;
        files.iter().find(|&&it| self.distance(it).is_some()).map(|&it| &self.index.units[it])
    }
}
