//! The ways in which a rename could change what a program does.

use std::collections::BTreeSet;

use aeromd_core::{Language, LineIndex, WorkspacePath};
use ruff_python_ast::{AnyNodeRef as Node, Expr};
use ruff_text_size::{Ranged, TextRange};

use super::is_python;
use super::module::{Module, range_in};
use super::rename::Rename;
use super::session::{Nature, SAFETY, Survey};
use super::sites::{Form, Site, sites};
use crate::{Concern, ConcernCode as Code, IdeError, mentions};

/// Decorators that are known not to register a function under its name.
const HARMLESS_DECORATORS: &[&str] = &[
    "asynccontextmanager",
    "cache",
    "contextmanager",
    "dataclass",
    "final",
    "lru_cache",
    "overload",
];

impl<'db> Rename<'_, 'db> {
    pub(super) fn check_site(&mut self, module: &Module<'db>, site: &Site<'db>) {
        let (session, new_name) = (self.session, self.new_name);
        if site.meanings.iter().any(|it| !self.symbol.meanings.contains(it)) {
            self.block(
                Code::Ambiguous,
                module,
                site.range,
                "can also mean another symbol of this name; rename one of them by hand",
            );
        }
        if let Some(rival) =
            site.rivals.iter().find(|it| session.db.id(it.focus_range(session.db).file()).is_some())
        {
            let is_inner =
                matches!(session.nature(rival), Nature::Local | Nature::Parameter | Nature::Member);
            let code = if is_inner { Code::Shadowing } else { Code::Collision };
            self.block(
                code,
                module,
                site.range,
                &format!("already has `{new_name}` in scope; choose another name"),
            );
        }
    }

    /// What else the new name would change in a module that comes to bind it.
    pub(super) fn check_captures(&mut self, module: &Module<'db>) {
        let (db, name, new_name) = (self.session.db, &self.symbol.name, self.new_name);
        for site in sites(module, new_name, None).into_iter().filter(|site| site.form == Form::Name)
        {
            if site.meanings.iter().all(|it| db.id(it.focus_range(db).file()).is_none()) {
                self.block(
                    Code::Shadowing,
                    module,
                    site.range,
                    &format!("uses `{new_name}`, which the new name would hide; choose another"),
                );
            }
        }
        let submodules =
            [format!("../{new_name}.py"), format!("../{new_name}")].map(|it| module.id.join(&it));
        if module.id.name().starts_with("__init__.")
            && submodules.iter().flatten().any(|it| self.session.snapshot.exists(it))
        {
            self.block(
                Code::Collision,
                module,
                TextRange::default(),
                &format!("has a submodule `{new_name}`; choose another name"),
            );
        }
        module.walk(|node, above| match (node, above) {
            (Node::Decorator(decorator), [Node::StmtFunctionDef(function)])
                if function.name.id == **name =>
            {
                let called = decorator
                    .expression
                    .as_call_expr()
                    .map_or(&decorator.expression, |call| &call.func);
                if !HARMLESS_DECORATORS
                    .contains(&module.text[called.range()].rsplit('.').next().unwrap_or_default())
                {
                    self.block(
                        Code::UnsupportedTarget,
                        module,
                        decorator.range,
                        "has a decorator, which may register the name; rename it by hand",
                    );
                }
            }
            (Node::ExprName(it), _)
                if it.id == **name && it.ctx.is_load() && sets_member(above, name) =>
            {
                self.block(
                    Code::Ambiguous,
                    module,
                    it.range,
                    "copies the name into a class member of that name; rename it by hand",
                );
            }
            (Node::ExprStringLiteral(it), [statement, ..])
                if module.text[statement.range()].starts_with("__all__")
                    && mentions::occurrences(it.value.to_str(), name)
                        .any(|at| at.len() < it.value.len()) =>
            {
                self.block(
                    Code::DynamicUse,
                    module,
                    it.range,
                    "computes `__all__` from a string; make that a list",
                );
            }
            (Node::ExprCall(call), _)
                if matches!(&module.text[call.range()], "locals()" | "vars()")
                    && self.is_local_of(above) =>
            {
                self.block(
                    Code::DynamicUse,
                    module,
                    call.range(),
                    "hands the local names on as strings; pass the values by name",
                );
            }
            (Node::Alias(alias), _)
                if alias.name.id == "*" && new_name.starts_with('_') && !name.starts_with('_') =>
            {
                self.block(
                    Code::Shadowing,
                    module,
                    alias.range,
                    "imports `*`, which leaves out private names; import it by name",
                );
            }
            _ => {}
        });
    }

    /// Whether the symbol is a local variable of the innermost function among these ancestors.
    fn is_local_of(&self, above: &[Node<'_>]) -> bool {
        let function = above.iter().rfind(|it| matches!(it, Node::StmtFunctionDef(_)));
        self.symbol.meanings.iter().any(|it| {
            let declared = it.focus_range(self.session.db).range();
            self.session.nature(it) == Nature::Local
                && function.is_some_and(|it| it.range().contains_range(declared))
        })
    }

    /// Files that can reach a module-level name without a reference to it.
    pub(super) fn check_other_files(
        &mut self,
        survey: &Survey<'db>,
        holders: &[&Module<'db>],
    ) -> Result<(), IdeError> {
        let (session, name, new_name) = (self.session, &self.symbol.name, self.new_name);
        let mut suspects: BTreeSet<_> =
            survey.modules.iter().map(|(module, _)| module.id.clone()).collect();
        let mut star_importers = BTreeSet::new();
        let reflective = ["getattr", "vars", "__dict__"]
            .map(|word| session.files_with(word).map(|(files, _)| files));
        let reflective: BTreeSet<_> =
            reflective.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        for holder in holders {
            for link in session
                .snapshot
                .backlinks(&holder.id)?
                .items
                .into_iter()
                .filter(|it| is_python(&it.source))
            {
                let import = session
                    .snapshot
                    .facts(&link.source)?
                    .references()
                    .iter()
                    .find(|it| it.range() == link.range);
                if import.is_some_and(|it| it.names().iter().any(|name| name.as_str() == "*")) {
                    star_importers.insert(link.source.clone());
                }
                suspects.extend(reflective.get(&link.source).cloned());
            }
        }

        let files: Vec<_> = holders.iter().map(|it| it.model.file()).collect();
        for id in &suspects {
            let module = session.module(id)?;
            for range in session.dynamic_uses(&module, name, &files) {
                self.block(
                    Code::DynamicUse,
                    &module,
                    range,
                    "may look the name up at run time; make that a plain reference",
                );
            }
        }
        for id in &star_importers {
            let module = session.module(id)?;
            let is_outer = |site: &Site<'db>| {
                site.form == Form::Name
                    && !site.meanings.iter().any(|it| {
                        matches!(
                            session.nature(it),
                            Nature::Local | Nature::Parameter | Nature::Member
                        )
                    })
            };
            if let Some(site) = sites(&module, new_name, None).into_iter().find(is_outer) {
                self.block(
                    Code::Collision,
                    &module,
                    site.range,
                    &format!("has its own `{new_name}`, and imports `*`; choose another name"),
                );
            }
        }
        self.check_dotted_strings(holders)
    }

    /// `"shop.cart.total"` in a patch, or `"shop.cart:total"` in a manifest.
    fn check_dotted_strings(&mut self, holders: &[&Module<'db>]) -> Result<(), IdeError> {
        let module_name = |id: &WorkspacePath| {
            id.relative().rsplit(['/', '.']).skip(1).find(|&it| it != "__init__").map(String::from)
        };
        let names = holders
            .iter()
            .filter_map(|it| module_name(&it.id))
            .flat_map(|it| ['.', ':'].map(|mark| format!("{it}{mark}{}", self.symbol.name)));
        let names: BTreeSet<_> = names.collect();
        let is_run = |path: &WorkspacePath| match Language::of(path.name()) {
            Some(language) => language == Language::Python,
            None => [".toml", ".cfg", ".ini"].iter().any(|it| path.name().ends_with(it)),
        };
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        for found in mentions::find(self.session.snapshot, &names, is_run, self.session.task)? {
            let mut is_value = !is_python(&found.path);
            if !is_value {
                let module = self.session.module(&found.path)?;
                let lines = LineIndex::new(&module.text);
                module.walk(|node, _| {
                    let Node::ExprStringLiteral(it) = node else { return };
                    let is_path = |text: &str| {
                        text.ends_with(&found.text) && !text.contains(char::is_whitespace)
                    };
                    is_value |= is_path(it.value.to_str())
                        && Some(range_in(&lines, it)).is_some_and(|it| {
                            it.start < found.range.start && found.range.end < it.end
                        });
                });
            }
            let message = format!(
                "line {} of `{}` names `{}` in a string; change that by hand",
                found.range.start.line + 1,
                found.path,
                found.text
            );
            self.blockers.extend(is_value.then(|| {
                Concern::new(Code::DynamicUse, &found.path, found.range, message).noticed_by(SAFETY)
            }));
        }
        Ok(())
    }

    pub(super) fn block(
        &mut self,
        code: Code,
        module: &Module<'db>,
        range: TextRange,
        fault: &str,
    ) {
        let range = module.range(range);
        let message = format!("line {} of `{}` {fault}", range.start.line + 1, module.id);
        self.blockers.push(Concern::new(code, &module.id, range, message).noticed_by(SAFETY));
    }
}

/// Whether these ancestors hold an assignment to `name` in a class body, where a read of `name`
/// can mean the member or fall through to the outer scope.
fn sets_member(above: &[Node<'_>], name: &str) -> bool {
    let is_named = |target: &Expr| target.as_name_expr().is_some_and(|it| it.id == name);
    above.windows(2).any(|pair| match pair {
        [Node::StmtClassDef(_), Node::StmtAssign(it)] => it.targets.iter().any(is_named),
        [Node::StmtClassDef(_), Node::StmtAnnAssign(it)] => is_named(&it.target),
        _ => false,
    })
}
