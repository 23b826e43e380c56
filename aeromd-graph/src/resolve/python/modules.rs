//! Matches a dotted name against the files below one folder.

use aeromd_core::{Order, WorkspacePath};
use aeromd_parse::ImportedName;

use crate::index::{FileId, Record};
use crate::resolve::{Outcome, Probe, Rule};

/// Where one import leads: its module under `None`, and each imported name that is itself a
/// module under that name's place in the statement.
pub(super) type Targets = Vec<(Option<u32>, Outcome)>;

#[derive(Clone, Copy)]
pub(super) struct Import<'a> {
    /// The dotted name, without leading dots. It is empty in `from . import x`.
    pub(super) module: &'a str,
    pub(super) names: &'a [ImportedName],
}

/// What stands under one name in a folder.
#[derive(Default)]
struct Module<'a> {
    /// `name.py` or `name/__init__.py`.
    file: Option<Outcome>,
    folder: Option<(FileId, &'a Record)>,
}

impl<'a> Import<'a> {
    pub(super) fn top_level(self) -> &'a str {
        self.module.split_once('.').map_or(self.module, |(first, _)| first)
    }

    /// The targets below `base`, if the import matches any file there.
    pub(super) fn found_in(
        self,
        probe: &mut Probe<'_>,
        base: &WorkspacePath,
        rule: Rule,
    ) -> Option<Targets> {
        let module = find(probe, base, self.module, rule)?;
        let (mut targets, needs_module) = self.submodules(probe, &module, rule);
        if let Some(file) = module.file.filter(|_| needs_module) {
            targets.insert(0, (None, file));
        }
        (!targets.is_empty()).then_some(targets)
    }

    /// A relative import cannot be external, so what it does not find is missing.
    pub(super) fn relative_to(self, probe: &mut Probe<'_>, base: &WorkspacePath) -> Targets {
        let rule = Rule::Relative;
        let module = find(probe, base, self.module, rule).unwrap_or_default();
        let (mut targets, needs_module) = self.submodules(probe, &module, rule);
        match (module.file, module.folder) {
            _ if !needs_module => {}
            (Some(file), _) => targets.insert(0, (None, file)),
            (None, None) => targets.push((None, Outcome::Missing)),
            (None, Some(folder)) => {
                for (name, place) in self.names.iter().zip(0..) {
                    let inner = child(probe, folder.1, name.as_str(), rule);
                    let found = if name.as_str() == "*" { Some(folder) } else { inner.folder };
                    if inner.file.is_none() {
                        let outcome = found.map_or(Outcome::Missing, |it| Outcome::at(it, rule));
                        targets.push((Some(place), outcome));
                    }
                }
                targets.order_by_key(|&(place, _)| place);
            }
        }
        targets
    }

    /// The names that are modules, and whether anything is left for `module` itself to supply.
    fn submodules(self, probe: &mut Probe<'_>, module: &Module<'_>, rule: Rule) -> (Targets, bool) {
        let mut targets = Targets::new();
        if let Some((_, folder)) = module.folder {
            for (name, place) in self.names.iter().zip(0..) {
                let file = child(probe, folder, name.as_str(), rule).file;
                targets.extend(file.map(|file| (Some(place), file)));
            }
        }
        let needs_module = targets.len() < self.names.len().max(1);
        (targets, needs_module)
    }
}

fn find<'a>(
    probe: &mut Probe<'a>,
    base: &WorkspacePath,
    dotted: &str,
    rule: Rule,
) -> Option<Module<'a>> {
    // Most packages are listed folders, which one question finds at any depth.
    if let Some((packages, name)) = dotted.rsplit_once('.')
        && let Some((_, folder)) = probe.find(below(base, &packages.replace('.', "/")))
        && folder.is_folder()
    {
        return Some(child(probe, folder, name, rule));
    }
    let mut folder = probe.find(base)?;
    if dotted.is_empty() {
        let file = init_file(probe, base).map(|file| Outcome::at(file, rule));
        return Some(Module { file, folder: Some(folder) });
    }
    let mut rest = dotted;
    while let Some((package, deeper)) = rest.split_once('.').filter(|_| folder.1.is_folder()) {
        folder =
            named(probe, folder.1.path(), package).find(|(_, it)| it.path().name() == package)?;
        rest = deeper;
    }
    Some(child(probe, folder.1, rest, rule))
}

/// The module `name` in `folder`. Only in a left-out folder can `name` still be dotted.
fn child<'a>(probe: &mut Probe<'a>, folder: &Record, name: &str, rule: Rule) -> Module<'a> {
    if folder.is_left_out() {
        let path = name.replace('.', "/");
        let files = [".py", ".pyi", "/__init__.py"].map(|ending| format!("{path}{ending}"));
        let exists = files.iter().any(|file| probe.holds(folder.path(), file));
        return Module { file: exists.then_some(Outcome::Excluded), folder: None };
    }
    let namesakes: Vec<_> = named(probe, folder.path(), name).collect();
    let inner = namesakes.iter().copied().find(|(_, it)| it.path().name() == name && !it.is_file());
    let init = inner.and_then(|(_, inner)| init_file(probe, inner.path()));
    let is_unlisted_package = |probe: &mut Probe<'_>| {
        inner.is_some_and(|(_, it)| it.is_left_out() && probe.holds(it.path(), "__init__.py"))
    };
    let file = match (module_file(namesakes.into_iter()), init) {
        (Some((_, stub)), Some(package)) if stub.path().name().ends_with(".pyi") => {
            Some(Outcome::at(package, rule))
        }
        (Some((_, a)), Some((_, b))) => {
            Some(Outcome::ambiguous([a.path().clone(), b.path().clone()]))
        }
        (Some(file), None) | (None, Some(file)) => Some(Outcome::at(file, rule)),
        (None, None) => is_unlisted_package(probe).then_some(Outcome::Excluded),
    };
    Module { file, folder: inner }
}

/// The records in `folder` that are called exactly `name`, with or without an extension.
fn named<'a>(
    probe: &mut Probe<'a>,
    folder: &WorkspacePath,
    name: &str,
) -> impl Iterator<Item = (FileId, &'a Record)> + use<'a> {
    probe.with_stem(below(folder, name))
}

fn below(folder: &WorkspacePath, path: &str) -> String {
    [folder.as_str(), if folder.is_root() { "" } else { "/" }, path].concat()
}

/// Among the files of one module: its source, else its stub, else its compiled form.
pub(super) fn module_file<'a>(
    namesakes: impl Iterator<Item = (FileId, &'a Record)>,
) -> Option<(FileId, &'a Record)> {
    let rank = |record: &Record| {
        let name = (!record.is_folder()).then(|| record.path().name())?;
        [".py", ".pyi", ".pyx", ".so", ".pyd"].iter().position(|ending| name.ends_with(ending))
    };
    let ranked = namesakes.filter_map(|found| Some((rank(found.1)?, found)));
    ranked.min_by_key(|&(rank, (_, record))| (rank, record.path())).map(|(_, found)| found)
}

fn init_file<'a>(probe: &mut Probe<'a>, folder: &WorkspacePath) -> Option<(FileId, &'a Record)> {
    module_file(named(probe, folder, "__init__"))
}

pub(super) fn is_package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> bool {
    init_file(probe, folder).is_some()
}
