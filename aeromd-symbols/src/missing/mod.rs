//! Imports and directives that name something which is certainly not there.

mod changed;
mod modules;

use aeromd_core::{Found, Range, Scope, Task, WorkspacePath};
use aeromd_graph::{CheckOptions, CheckReport, Problem, ProblemCode};
use aeromd_parse::symbols::{Form, PageName};
pub(crate) use modules::{Glance, Links, is_in_name};

use crate::infer::Binder;
use crate::pages::Imported;
use crate::world::{FileId, World};
use crate::{SymbolError, SymbolGraph};

impl SymbolGraph {
    /// The [check](aeromd_graph::Snapshot::check) of the file graph, with the problems of the code
    /// `missing-name`: an import, or a page's directive, of a name that its module does not have.
    ///
    /// # Errors
    /// If a file has changed since the snapshot was taken, or the task is stopped.
    pub fn check(&self, options: &CheckOptions, task: &Task) -> Result<CheckReport, SymbolError> {
        let scope = options.scope_for(ProblemCode::MissingName);
        let names = scope.map(|scope| self.missing_names(scope, task)).transpose()?;
        let unread = scope.iter().flat_map(|scope| self.world.files_in(scope));
        let unread = unread.filter_map(|file| self.world.missing_grammar(file)).collect();
        Ok(self.snapshot().check_with(options, names, unread))
    }

    /// The [problems](aeromd_graph::Snapshot::problems) of one file, with its missing names.
    ///
    /// # Errors
    /// If no discovered file has this path, a file that it needs has changed since the snapshot was
    /// taken, or the task is stopped.
    pub fn problems(
        &self,
        path: &WorkspacePath,
        task: &Task,
    ) -> Result<Found<Problem>, SymbolError> {
        let (world, file) = (&*self.world, self.world.find(path));
        let names = file.map(|file| world.missing_in(file, task)).unwrap_or_default();
        world.check_current(task)?;
        let mut found = self.snapshot().problems_with(path, names)?;
        let unread = file.and_then(|file| world.missing_grammar(file));
        found.coverage.analysis = found.coverage.analysis.skipping(unread);
        Ok(found)
    }

    /// The `missing-name` problems of the files in a scope, before any configuration applies.
    ///
    /// # Errors
    /// If a file has changed since the snapshot was taken, or the task is stopped.
    pub fn missing_names(&self, scope: &Scope, task: &Task) -> Result<Vec<Problem>, SymbolError> {
        let world = &*self.world;
        let problems = world.each(&world.files_in(scope), task, |it| world.missing_in(it, task))?;
        world.check_current(task)?;
        Ok(problems.concat())
    }
}

impl World {
    fn missing_in(&self, file: FileId, task: &Task) -> Vec<Problem> {
        match self.file(file).rules {
            Some(rules) => rules.semantics.missing_names(self, file, task),
            None => self.missing_in_page(file, task),
        }
    }

    pub(crate) fn not_in(
        &self,
        module: FileId,
        name: &str,
        file: &WorkspacePath,
        range: Range,
    ) -> Problem {
        let module = self.file(module).path.relative();
        let message = format!("`{name}` is not in `{module}`; import a name that it has");
        Problem::at(file, range, ProblemCode::MissingName, message, name.into())
    }

    fn missing_in_page(&self, page: FileId, task: &Task) -> Vec<Problem> {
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
                .any(|&it| self.plainly_has(it, last))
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
