//! Imports and directives that name something which is certainly not there.
//!
//! Parsing every file would make a check ten times as slow. So a glance at the lines of a module
//! clears most imports, and only the rest are bound.

use aeromd_core::{Range, Scope, Task};
use aeromd_graph::{CheckOptions, CheckReport, Problem, ProblemCode};
use aeromd_parse::symbols::{DEFAULT, Expr, ExprId, Form, PageName, Space, Use};
use aeromd_parse::{Binding, Dialect, ReferenceKind, UseKind};
use rustc_hash::FxHashSet;

use crate::infer::Binder;
use crate::languages::Rules;
use crate::pages::Imported;
use crate::world::{FileId, World};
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
    pub fn check(&self, options: &CheckOptions, task: &Task) -> Result<CheckReport, SymbolError> {
        Ok(self.snapshot().check_with(options, self.missing_names(&Scope::default(), task)?))
    }

    /// The `missing-name` problems of the files in a scope, before any configuration applies.
    pub fn missing_names(&self, scope: &Scope, task: &Task) -> Result<Vec<Problem>, SymbolError> {
        let world = &*self.world;
        let all = Vec::from_iter(world.all());
        let links = world.each(&all, task, |file| world.links(file))?;
        let problems = world.each(&world.files_in(scope), task, |file| {
            if world.is_page(file) {
                return world.missing_in_page(file, &links, task);
            }
            let mut binder = Binder::new(world, file, task);
            let mut suspects = links[file.place()]
                .taken
                .iter()
                .filter(|(module, name)| !plainly_has(&links, *module, name));
            let is_suspect = suspects.any(|&(module, name)| {
                binder.patiently(|it| it.exported(module, name, Space::Any)).is_absent()
            });
            if is_suspect { world.missing_in_code(&mut binder, file, task) } else { Vec::new() }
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

/// The name that an unindented line declares and exports, if it plainly does.
fn declared_by<'t>(line: &'t str, rules: &Rules) -> Option<&'t str> {
    let (keywords, openers) = rules.declaring_words;
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut words = line.split(' ').peekable();
    let first = *words
        .peek()
        .filter(|it| it.starts_with(is_name) && (openers.is_empty() || openers.contains(it)))?;
    let word = words.find(|it| !keywords.contains(it))?;
    let (name, rest) = word.split_at(word.find(|c| !is_name(c)).unwrap_or(word.len()));
    let is_assigned = !rules.has_spaces
        && (rest.starts_with([':', '=']) || (rest.is_empty() && words.next() == Some("=")));
    (keywords.contains(&first) || is_assigned).then_some(name)
}

impl World {
    fn links(&self, file: FileId) -> Links<'_> {
        let (path, mut links) = (&self.file(file).path, Links::default());
        let Some(rules) = self.file(file).rules else { return links };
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
            links.passed_on.extend(is_passed_on.then_some(binding.local()));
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
        let problem = |found: &Use| {
            let (holder, name) =
                (holder(found.expression)?, &symbols[symbols[found.expression].name()?]);
            let module = binder.patiently(|it| it.module_file(file, holder))?;
            let is_absent =
                binder.patiently(|it| it.meaning(file, found.expression, Space::Any)).is_absent();
            (is_absent && !self.has_declarations_beside(module)).then(|| {
                let module = &self.file(module).path;
                let message = format!(
                    "`{name}` is not in `{}`; import a name that it has",
                    module.relative()
                );
                Problem::at(
                    &self.file(file).path,
                    found.range,
                    ProblemCode::MissingName,
                    message,
                    name.to_string(),
                )
            })
        };
        imports.filter_map(problem).collect()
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
