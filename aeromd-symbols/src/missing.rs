//! Imports and directives that name something which is certainly not there.
//!
//! Parsing every file would make a check ten times as slow. So a glance at the lines of a module
//! clears most imports, and only the rest are bound.

use aeromd_core::{Range, Scope, Task, WorkspacePath};
use aeromd_graph::{CheckOptions, CheckReport, Evidence, Problem, ProblemCode, Resolution, Rule};
use aeromd_parse::symbols::{DEFAULT, Expr, ExprId, Form, Kind, PageName, Space, Use};
use aeromd_parse::{Binding, Dialect, Notation, Reference, ReferenceKind, UseKind};
use rustc_hash::FxHashSet;

use crate::infer::Binder;
use crate::languages::{Lookup, Rules};
use crate::pages::Imported;
use crate::world::{Decl, FileId, World};
use crate::{SymbolError, SymbolGraph};

/// What the lines of a file of code show, with no parse.
pub(crate) struct Glance {
    imports: Vec<Binding>,
    /// Some of the names that it exports.
    declared: FxHashSet<Box<str>>,
}

/// The names that a file takes from other files, and those that it plainly has.
#[derive(Default)]
struct Links<'w> {
    taken: Vec<(FileId, &'w str)>,
    passed_on: FxHashSet<&'w str>,
    globs: Vec<FileId>,
    declared: Option<&'w FxHashSet<Box<str>>>,
}

impl SymbolGraph {
    /// The [check](aeromd_graph::Snapshot::check) of the file graph, with the problems of the code
    /// `missing-name`: an import, or a page's directive, of a name that its module does not have.
    ///
    /// # Errors
    /// If a file cannot be read, or the task is stopped.
    pub fn check(&self, options: &CheckOptions, task: &Task) -> Result<CheckReport, SymbolError> {
        let scope = options.scope_for(ProblemCode::MissingName);
        let names = scope.map(|scope| self.missing_names(scope, task)).transpose()?;
        Ok(self.snapshot().check_with(options, names))
    }

    /// The `missing-name` problems of the files in a scope, before any configuration applies.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn missing_names(&self, scope: &Scope, task: &Task) -> Result<Vec<Problem>, SymbolError> {
        let world = &*self.world;
        let all = Vec::from_iter(world.all());
        let links = world.each(&all, task, |file| world.links(file))?;
        let problems = world.each(&world.files_in(scope), task, |file| {
            if world.is_page(file) {
                return world.missing_in_page(file, &links, task);
            }
            let mut binder = Binder::new(world, file, task);
            if world.rules(file).lookup == Lookup::Classes {
                return world.missing_in_classes(&mut binder, file, task);
            }
            let is_suspect = |&&(module, name): &&_| {
                !plainly_has(&links, module, name) && {
                    let meaning = binder.patiently(|it| it.exported(module, name, Space::Any));
                    // In its own file, a name leads back to the import that is in doubt.
                    meaning.is_absent() || (module == file && !meaning.is_found())
                }
            };
            let suspects: FxHashSet<_> =
                links[file.place()].taken.iter().filter(is_suspect).map(|it| it.1).collect();
            if suspects.is_empty() {
                Vec::new()
            } else {
                world.missing_in_code(&mut binder, file, &suspects, task)
            }
        })?;
        Ok(problems.concat())
    }
}

fn plainly_has(links: &[Links<'_>], module: FileId, name: &str) -> bool {
    let (mut waiting, mut seen) = (vec![module], FxHashSet::default());
    while let Some(file) = waiting.pop() {
        let Links { passed_on, globs, declared, .. } = &links[file.place()];
        if passed_on.contains(name) || declared.is_some_and(|it| it.contains(name)) {
            return true;
        }
        waiting.extend(globs.iter().filter(|&&it| name != DEFAULT && seen.insert(it)));
    }
    false
}

fn is_in_name(c: char) -> bool {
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
    fn links(&self, file: FileId) -> Links<'_> {
        let (path, mut links) = (&self.file(file).path, Links::default());
        // Where a package is many files, the file graph has checked the names.
        let rules = self.file(file).rules.filter(|it| it.lookup == Lookup::Modules);
        let Some(rules) = rules else { return links };
        let look = |text: &str| {
            let declared =
                text.lines().filter_map(|line| declared_by(line, rules)).map(Into::into).collect();
            Some(Glance {
                imports: aeromd_parse::bindings(text, Dialect::of(path.name())?),
                declared,
            })
        };
        let (Some(glance), Ok(facts)) =
            (self.derived(file, |it| &it.glance, look), self.snapshot.facts(path))
        else {
            return links;
        };
        links.declared = Some(&glance.declared);
        let evidence = self.snapshot.references(path).map(|it| it.items).unwrap_or_default();
        let target_at = |range: Range| {
            let found = evidence
                .get(evidence.partition_point(|it| it.range.start < range.start))
                .filter(|it| it.range == range)?;
            self.find(found.resolution.target()?).filter(|&it| !self.is_page(it))
        };
        for binding in glance.imports.iter().filter(|it| !it.local().is_empty()) {
            let references = facts.references();
            let Some(reference) =
                references.get(references.partition_point(|it| binding.follows(it)))
            else {
                continue;
            };
            let is_passed_on =
                reference.kind() == ReferenceKind::ReExport || rules.declaring_words.1.is_empty();
            let target = target_at(reference.range());
            links
                .passed_on
                .extend((is_passed_on && target != Some(file)).then_some(binding.local()));
            let is_submodule = reference
                .names()
                .iter()
                .any(|it| it.as_str() == binding.name() && target_at(it.range()).is_some());
            let is_module = |&target: &FileId| {
                rules.names_packages
                    && self
                        .file(target)
                        .path
                        .as_str()
                        .rsplit('/')
                        .take(3)
                        .any(|it| it.trim_end_matches(".rs") == binding.name())
            };
            match binding.name() {
                "*" => {
                    links.globs.extend(target.filter(|_| is_passed_on && binding.local() == "*"))
                }
                name => links.taken.extend(
                    target.filter(|it| !is_submodule && !is_module(it)).map(|it| (it, name)),
                ),
            }
        }
        links
    }

    fn missing_in_code<'w>(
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

    /// The imports of a member or a nested type that its class lacks. Only a name that the class's
    /// file does not spell is bound.
    fn missing_in_classes<'w>(
        &'w self,
        binder: &mut Binder<'w>,
        file: FileId,
        task: &Task,
    ) -> Vec<Problem> {
        let path = &self.file(file).path;
        let references = self.snapshot.facts(path).map_or(&[][..], |it| it.references());
        let names_a_member = |import: &&Reference| {
            let outer = import.target().rsplit('.').nth(1).unwrap_or_default();
            import.notation() == Notation::JavaImport
                && outer.starts_with(char::is_uppercase)
                && !import.target().ends_with('*')
        };
        let problem = |import: &Reference| {
            let name = import.target().rsplit('.').next()?;
            let targets = self.snapshot.resolve(path, import);
            let [class] = &targets[..] else { return None };
            let class = self.find(class.resolution.target()?)?;
            let words = |text: &str| Some(text.split(|c| !is_in_name(c)).map(Into::into).collect());
            let glance = |text: &str| Some(Glance { imports: Vec::new(), declared: words(text)? });
            let spelled = &self.derived(class, |it| &it.glance, glance)?.declared;
            // Lombok writes members that no text has.
            if spelled.contains(name) || spelled.contains("lombok") {
                return None;
            }
            let symbols = self.symbols(file, task);
            let is_it = |found: &&Use| {
                found.kind == UseKind::Import
                    && found.range.end.line == import.range().end.line
                    && &*symbols[found.name] == name
            };
            let found = symbols.uses.iter().find(is_it)?;
            let is_absent =
                binder.patiently(|it| it.meaning(file, found.expression, Space::Any)).is_absent();
            is_absent.then(|| self.not_in(class, name, path, found.range))
        };
        references.iter().filter(names_a_member).filter_map(problem).collect()
    }

    fn not_in(&self, module: FileId, name: &str, file: &WorkspacePath, range: Range) -> Problem {
        let module = self.file(module).path.relative();
        let message = format!("`{name}` is not in `{module}`; import a name that it has");
        Problem::at(file, range, ProblemCode::MissingName, message, name.into())
    }

    /// Whether an import can have a name that the text of its module does not give.
    fn can_come_from_elsewhere(
        &self,
        file: FileId,
        module: FileId,
        name: &str,
        task: &Task,
    ) -> bool {
        let is_built_in =
            name.starts_with("__") && self.rules(module).globals.split(' ').any(|it| it == name);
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
        [".pyi", ".d.ts", ".d.mts", ".d.cts"].iter().any(beside)
    }

    fn missing_in_page(&self, page: FileId, links: &[Links<'_>], task: &Task) -> Vec<Problem> {
        let mut binder = Binder::new(self, page, task);
        let directives = self.page_names(page).iter().filter(|it| it.form == Form::Directive);
        let unclear = directives.filter(|name| {
            let path: Vec<_> = name.context.iter().chain(&name.path).map(String::as_str).collect();
            let Some((last, module)) = path.split_last() else { return false };
            !self
                .module(page, &module.join("."))
                .1
                .files()
                .iter()
                .any(|&it| plainly_has(links, it, last))
        });
        let absent = unclear.filter(|name| {
            matches!(self.imported(&mut binder, page, name, task), Imported::Absent)
        });
        let problem = |name: &PageName| {
            let written = name.path.join(".");
            let message = format!("`{written}` does not exist; document a symbol that does");
            Problem::at(
                &self.file(page).path,
                name.range,
                ProblemCode::MissingName,
                message,
                written,
            )
        };
        absent.map(problem).collect()
    }
}
