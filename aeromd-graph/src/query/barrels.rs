//! Follows imported names through the files that only pass them on.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use aeromd_core::{Coverage, FileKind, LanguageInfo, Task, WorkspacePath};
use aeromd_parse::{Binding, Dialect, ReferenceKind};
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
    barrels: RefCell<FxHashMap<&'a WorkspacePath, Rc<Barrel<'a>>>>,
    pub(super) coverage: Coverage,
}

/// What a file passes on, by name, so that a look-up does not cost as much as the file is long.
#[derive(Default)]
struct Barrel<'a> {
    /// The place among its imports of the first that passes on each name.
    named: FxHashMap<String, usize>,
    /// The files that it passes on whole.
    stars: Vec<&'a WorkspacePath>,
    sources: OnceCell<Sources>,
}

/// Which of a barrel's stars can give a name, by their places.
#[derive(Default)]
struct Sources {
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those with stars of their own can give any.
    open: Vec<usize>,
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
        let is_code = |record: &Record| {
            record.node.as_ref().is_some_and(|it| it.language.info().kind == FileKind::Code)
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
        let (outlines, origins, barrels) = Default::default();
        Ok(Self {
            snapshot,
            task,
            by_file: read.items.into_iter().collect(),
            outlines,
            origins,
            barrels,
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
            let barrel = self.barrel(file);
            let import =
                barrel.named.get(name).and_then(|&place| self.by_file.get(file)?.get(place));
            match import.and_then(|it| Some((it, it.binding.as_ref()?))) {
                Some((import, binding)) if import.is_module || binding.name() == "*" => {
                    return Some(import.target);
                }
                Some((import, binding)) => waiting = vec![(import.target, binding.name(), true)],
                None if is_named && barrel.stars.is_empty() => return Some(file),
                None => {
                    match self.declarations(file).and_then(|it| it.names.get(name).copied()) {
                        Some(true) => return Some(file),
                        Some(false) => unmarked = Some(file),
                        None => {}
                    }
                    let Sources { by_name, open } =
                        barrel.sources.get_or_init(|| self.sources(&barrel));
                    let mut places =
                        [by_name.get(name).map_or(&[][..], Vec::as_slice), open].concat();
                    places.sort_unstable();
                    waiting.extend(places.into_iter().map(|it| (barrel.stars[it], name, false)));
                }
            }
        }
        unmarked.or(last_named)
    }

    fn barrel(&self, file: &'a WorkspacePath) -> Rc<Barrel<'a>> {
        let read = || {
            let mut barrel = Barrel::default();
            for (place, import) in self.by_file.get(file).into_iter().flatten().enumerate() {
                match import.binding.as_ref().filter(|_| import.is_passed_on).map(Binding::local) {
                    Some("*") => barrel.stars.push(import.target),
                    Some(name) => drop(barrel.named.entry(name.into()).or_insert(place)),
                    None => {}
                }
            }
            Rc::new(barrel)
        };
        self.barrels.borrow_mut().entry(file).or_insert_with(read).clone()
    }

    fn sources(&self, barrel: &Barrel<'a>) -> Sources {
        let mut sources = Sources::default();
        for (place, &star) in barrel.stars.iter().enumerate() {
            let (inner, declared) = (self.barrel(star), self.declarations(star));
            sources.open.extend((!inner.stars.is_empty()).then_some(place));
            for name in declared
                .iter()
                .flat_map(|it| it.names.keys())
                .map(|it| &**it)
                .chain(inner.named.keys().map(String::as_str))
            {
                sources.by_name.entry(name.into()).or_default().push(place);
            }
        }
        sources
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
                    let own = names.iter().zip(0..).filter(|(_, at)| !modules.contains(at));
                    imports.extend(own.map(|(binding, _)| import(Some(binding))));
                }
            }
        }
    }
    imports
}
