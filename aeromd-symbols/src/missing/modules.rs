//! Imports of a name that a module does not have.
//!
//! Parsing every file would make a check ten times as slow. So a glance at the lines of a module
//! clears most imports, and only the rest are bound.

use aeromd_core::Task;
use aeromd_graph::{Evidence, Problem, Resolution, Rule};
use aeromd_parse::symbols::{DEFAULT, Expr, ExprId, Kind, Space, Use};
use aeromd_parse::{Binding, Dialect, ReferenceKind, UseKind};
use rustc_hash::FxHashSet;

use crate::infer::Binder;
use crate::languages::{Packages, Rules, is_among};
use crate::world::{Decl, FileId, Import, World};

/// What the lines of a file of code show, with no parse.
#[derive(PartialEq)]
pub(crate) struct Glance {
    pub(crate) imports: Vec<Binding>,
    /// Some of the names that it exports.
    pub(crate) declared: FxHashSet<Box<str>>,
}

/// The names that a file takes from other files, and those of them that it passes on.
#[derive(Default)]
pub(crate) struct Links {
    pub(super) taken: Vec<(FileId, Box<str>)>,
    passed_on: FxHashSet<Box<str>>,
    pub(super) globs: Vec<FileId>,
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The name that an unindented line declares and exports, if it plainly does.
fn declared_by<'t>(line: &'t str, rules: &Rules) -> Option<&'t str> {
    let (keywords, openers) = rules.declaring_words;
    let mut words = line.starts_with(is_in_name).then(|| line.split([' ']).peekable())?;
    let first = *words.peek().filter(|it| openers.is_empty() || openers.contains(it))?;
    let word = words.find(|it| !keywords.contains(it))?;
    let (name, rest) = word.split_at(word.find(|c| !is_in_name(c)).unwrap_or(word.len()));
    let is_assigned = !rules.has_spaces
        && (rest.starts_with([':', '=']) || (rest.is_empty() && words.next() == Some("=")));
    (keywords.contains(&first) || is_assigned).then_some(name)
}

impl World {
    pub(crate) fn missing_imports(&self, file: FileId, task: &Task) -> Vec<Problem> {
        let mut binder = Binder::new(self, file, task);
        let mut suspects = FxHashSet::default();
        for (module, name) in &self.links(file).taken {
            if self.plainly_has(*module, name) {
                continue;
            }
            let meaning = binder.patiently(|it| it.exported(*module, name, Space::Any));
            // In its own file, a name leads back to the import that is in doubt.
            if meaning.is_absent() || (*module == file && !meaning.is_found()) {
                suspects.insert(&**name);
            }
        }
        if suspects.is_empty() {
            return Vec::new();
        }
        self.missing_among(&mut binder, file, &suspects, task)
    }

    pub(super) fn plainly_has(&self, module: FileId, name: &str) -> bool {
        let (mut waiting, mut seen) = (vec![module], FxHashSet::default());
        while let Some(file) = waiting.pop() {
            if self.glance(file).is_some_and(|glance| glance.declared.contains(name)) {
                return true;
            }
            let Links { passed_on, globs, .. } = self.links(file);
            if passed_on.contains(name) {
                return true;
            }
            waiting.extend(globs.iter().filter(|&&it| name != DEFAULT && seen.insert(it)));
        }
        false
    }

    /// A file has none where its package is many files, since the file graph checks those names.
    pub(crate) fn glance(&self, file: FileId) -> Option<&Glance> {
        let path = &self.file(file).path;
        let rules = self.file(file).rules.filter(|it| it.packages == Packages::None)?;
        let look = |text: &str| {
            let declared = text.lines().filter_map(|line| declared_by(line, rules));
            let declared =
                declared.chain(rules.semantics.listed_names(text)).map(Into::into).collect();
            Some(Glance {
                imports: aeromd_parse::bindings(text, Dialect::of(path.name())?),
                declared,
            })
        };
        self.derived(file, |it| &it.glance, look)
    }

    pub(super) fn links(&self, file: FileId) -> &Links {
        self.state(file).links.get_or_init(|| self.find_links(file))
    }

    fn find_links(&self, file: FileId) -> Links {
        let (rules, mut links) = (self.rules(file), Links::default());
        for import in self.imports_of(file, |it| !it.local().is_empty()) {
            let Import { binding: Some(binding), target, .. } = import else { continue };
            let is_passed_on = import.reference.kind() == ReferenceKind::ReExport
                || rules.declaring_words.1.is_empty();
            links
                .passed_on
                .extend((is_passed_on && target != Some(file)).then(|| binding.local().into()));
            match binding.name() {
                "*" => {
                    links.globs.extend(target.filter(|_| is_passed_on && binding.local() == "*"))
                }
                _ if import.is_of_a_module => {}
                name => links.taken.extend(target.map(|it| (it, name.into()))),
            }
        }
        links
    }

    fn missing_among<'w>(
        &'w self,
        binder: &mut Binder<'w>,
        file: FileId,
        suspects: &FxHashSet<&str>,
        task: &Task,
    ) -> Vec<Problem> {
        let symbols = self.symbols(file, task);
        let holder = |expression: ExprId| match symbols[expression] {
            Expr::Member { receiver: holder, .. } | Expr::Path { parent: holder, .. } => {
                Some(holder)
            }
            _ => None,
        };
        let imports =
            symbols.uses.iter().filter(|it| it.kind == UseKind::Import && !it.is_tentative);
        // In `use a::b::C`, what is gone can be `b`. Binding any other import would parse its module.
        let is_suspect = |expression: &ExprId| {
            symbols[*expression].name().is_some_and(|name| suspects.contains(&*symbols[name]))
        };
        let ends = imports.clone().map(|it| it.expression).filter(is_suspect);
        let paths: FxHashSet<_> =
            ends.flat_map(|end| std::iter::successors(Some(end), |&it| holder(it))).collect();
        let problem = |found: &Use| {
            let (holder, name) =
                (holder(found.expression)?, &symbols[symbols[found.expression].name()?]);
            let module = binder.patiently(|it| it.module_file(file, holder))?;
            let is_absent =
                binder.patiently(|it| it.meaning(file, found.expression, Space::Any)).is_absent();
            (is_absent && !self.can_come_from_elsewhere(file, module, name, task))
                .then(|| self.not_in(module, name, &self.file(file).path, found.range))
        };
        imports.filter(|it| paths.contains(&it.expression)).filter_map(problem).collect()
    }

    /// Whether an import can have a name that the text of its module does not give.
    fn can_come_from_elsewhere(
        &self,
        file: FileId,
        module: FileId,
        name: &str,
        task: &Task,
    ) -> bool {
        let is_built_in = name.starts_with("__") && is_among(self.rules(module).globals, name);
        // An alias for a package's name is a stand-in, such as a test's mock.
        let is_stand_in = |link: &Evidence| {
            let is_package = link.text.trim_start_matches('@').starts_with(char::is_alphabetic);
            is_package
                && matches!(&link.resolution, Resolution::Resolved { path, rule: Rule::Alias, .. } if *path == self.file(module).path)
        };
        // A package's declarations can be anywhere, and `declare module` can add to them.
        let is_ambient = |decl: &Decl| {
            let (symbols, path) = (self.symbols(decl.file, task), &self.file(decl.file).path);
            let is_in_namespace =
                symbols[decl.id].parent.is_some_and(|it| symbols[it].kind == Kind::Namespace);
            self.rules(decl.file).merges_declarations
                && (is_in_namespace || Dialect::of(path.name()).is_some_and(Dialect::only_declares))
        };
        is_built_in
            || self.has_declarations_beside(module)
            || self
                .snapshot
                .references(&self.file(file).path)
                .is_ok_and(|it| it.items.iter().any(is_stand_in))
            || (self.rules(module).merges_declarations
                && name != DEFAULT
                && self.declared(name, task).iter().any(is_ambient))
    }

    /// Whether a type checker reads another file in place of this one.
    fn has_declarations_beside(&self, module: FileId) -> bool {
        let path = &self.file(module).path;
        let stem = path.name().rsplit_once('.').map_or("", |it| it.0);
        let beside = |ending: &&str| {
            path.join(&format!("../{stem}{ending}"))
                .is_some_and(|it| it != *path && self.find(&it).is_some())
        };
        self.rules(module).stub_endings.iter().any(beside)
    }
}
