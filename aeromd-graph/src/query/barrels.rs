//! Follows imported names through the files that only pass them on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use aeromd_core::{Coverage, LanguageInfo, Nature, Task, WorkspacePath};
use aeromd_parse::{Binding, Dialect, Notation, ReferenceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::Declarations;
use crate::index::Record;
use crate::{Error, Snapshot};

/// What the code of a workspace takes from each of its files.
pub(super) struct Imports<'a> {
    snapshot: &'a Snapshot,
    task: &'a Task,
    by_file: BTreeMap<&'a WorkspacePath, Vec<Import<'a>>>,
    outlines: RefCell<FxHashMap<WorkspacePath, Option<Rc<Declarations>>>>,
    origins: RefCell<FxHashMap<(&'a WorkspacePath, String), Option<&'a WorkspacePath>>>,
    pub(super) coverage: Coverage,
}

/// One name that a file takes from another, or the whole of it.
pub(super) struct Import<'a> {
    pub(super) target: &'a WorkspacePath,
    binding: Option<Binding>,
    /// Whether the name is a module, and so is the target itself.
    is_module: bool,
    is_passed_on: bool,
}

impl<'a> Imports<'a> {
    pub(super) fn read(snapshot: &'a Snapshot, task: &'a Task) -> Result<Self, Error> {
        let is_code = |it: &Record| {
            it.node.as_ref().is_some_and(|it| it.language.info().nature == Nature::Code)
        };
        let code = snapshot.select_files(snapshot.paths(is_code));
        let read = code.scan(task, |path, text| {
            let file = snapshot.index().find(path.as_str()).zip(Dialect::of(path.name()));
            Ok(file.map(|((_, record), dialect)| {
                let bindings = aeromd_parse::bindings(text.as_str(), dialect);
                (record.path(), imports_of(snapshot, record, bindings))
            }))
        })?;
        let mut coverage = snapshot.coverage();
        coverage.analysis = coverage.analysis.skipping(read.coverage.analysis.skipped);
        let (outlines, origins) = Default::default();
        Ok(Self {
            snapshot,
            task,
            by_file: read.items.into_iter().collect(),
            outlines,
            origins,
            coverage,
        })
    }

    /// Every import, with the file that holds it.
    pub(super) fn all(&self) -> impl Iterator<Item = (&'a WorkspacePath, &Import<'a>)> {
        self.by_file.iter().flat_map(|(&file, imports)| imports.iter().map(move |it| (file, it)))
    }

    pub(super) fn can_pass_on(&self, file: &WorkspacePath) -> bool {
        is_entry(file) || self.passed_on_by(file).next().is_some()
    }

    /// The file in which an imported name starts, if a barrel passes it on.
    pub(super) fn origin(&self, import: &Import<'a>) -> Option<&'a WorkspacePath> {
        let name = import.binding.as_ref().filter(|_| !import.is_module)?.name();
        let mut origins = self.origins.borrow_mut();
        *origins
            .entry((import.target, name.into()))
            .or_insert_with(|| self.trace(import.target, name))
    }

    fn trace(&self, barrel: &'a WorkspacePath, name: &str) -> Option<&'a WorkspacePath> {
        self.passed_on_by(barrel).next().filter(|_| name != "*")?;
        // With each file goes whether the name was asked of it by name, and so must be there.
        let (mut waiting, mut seen) = (vec![(barrel, name, false)], FxHashSet::default());
        // A name that is not marked as exported may still be, by a list. It counts if no other does.
        let (mut last_named, mut unmarked) = (None, None);
        while let Some((file, name, is_named)) = waiting.pop() {
            if !seen.insert((file, name)) {
                continue;
            }
            last_named = is_named.then_some(file).or(last_named);
            let passing = |local: &str| {
                let passed = self.passed_on_by(file).filter(|(_, it)| it.local() == local);
                passed.collect::<Vec<_>>()
            };
            match (passing(name).first(), passing("*")) {
                (Some((import, it)), _) if import.is_module || it.name() == "*" => {
                    return Some(import.target);
                }
                (Some((import, it)), _) => waiting = vec![(import.target, it.name(), true)],
                (None, stars) if is_named && stars.is_empty() => return Some(file),
                (None, stars) => {
                    match self.declarations(file).and_then(|it| it.names.get(name).copied()) {
                        Some(true) => return Some(file),
                        Some(false) => unmarked = Some(file),
                        None => {}
                    }
                    waiting.extend(stars.iter().map(|(it, _)| (it.target, name, false)));
                }
            }
        }
        unmarked.or(last_named)
    }

    fn passed_on_by(&self, file: &WorkspacePath) -> impl Iterator<Item = (&Import<'a>, &Binding)> {
        let imports = self.by_file.get(file).into_iter().flatten().filter(|it| it.is_passed_on);
        imports.filter_map(|it| Some((it, it.binding.as_ref()?)))
    }

    pub(super) fn declarations(&self, file: &WorkspacePath) -> Option<Rc<Declarations>> {
        let read = || Declarations::read(self.snapshot, file, self.task).map(Rc::new);
        self.outlines.borrow_mut().entry(file.clone()).or_insert_with(read).clone()
    }
}

/// Whether a file stands for its folder, so that others can take from it whatever it imports.
fn is_entry(file: &WorkspacePath) -> bool {
    LanguageInfo::is_entry(file.name())
}

fn imports_of<'a>(
    snapshot: &'a Snapshot,
    source: &Record,
    bindings: Vec<Binding>,
) -> Vec<Import<'a>> {
    let (links, mut imports) = (Vec::from_iter(source.links()), Vec::new());
    let mut bindings = bindings.into_iter().peekable();
    for links in links.chunk_by(|a, b| a.1.reference == b.1.reference) {
        let reference = links[0].0;
        let names: Vec<_> =
            std::iter::from_fn(|| bindings.next_if(|it| it.belongs_to(reference))).collect();
        let is_python = reference.notation() == Notation::PythonModule;
        let modules: FxHashSet<_> = links.iter().filter_map(|(_, link)| link.name).collect();
        for (_, link) in links {
            let target = link.outcome.target().and_then(|id| snapshot.index().get(id));
            let Some(target) = target.filter(|it| it.node.is_some()).map(Record::path) else {
                continue;
            };
            if target == source.path() {
                continue;
            }
            let import = |binding: Option<&Binding>| Import {
                target,
                binding: binding.cloned(),
                is_module: link.name.is_some(),
                is_passed_on: reference.kind() == ReferenceKind::ReExport
                    || is_entry(source.path()),
            };
            match link.name {
                Some(place) => imports.push(import(names.get(place as usize))),
                None if names.is_empty() => imports.push(import(None)),
                None => {
                    let own =
                        names.iter().zip(0..).filter(|(_, at)| !is_python || !modules.contains(at));
                    imports.extend(own.map(|(binding, _)| import(Some(binding))));
                }
            }
        }
    }
    imports
}
