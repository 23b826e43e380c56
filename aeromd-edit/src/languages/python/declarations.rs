//! Moves Python declarations between modules.

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::Import;
use aeromd_symbols::SymbolGraph;

use super::Python;
use super::names::{self, module_path};
use crate::EditError;
use crate::extent::opening_comments;
use crate::languages::relocating::{by_statement, entries, load_each_other};
use crate::languages::{Relocating, Wanted};
use crate::relocation::Relocation;
use crate::text::next_line;

const FUTURE: &str = "from __future__ import annotations";

/// Those that only a type checker reads come last, under their condition.
pub(super) fn statements(imports: &[Import]) -> String {
    let mut groups = by_statement(imports, |it| matches!(&*it.name, "" | "*"));
    groups.sort_by_key(|it| {
        (it[0].lead.clone(), it[0].module.starts_with('.'), !it[0].name.is_empty())
    });
    let (mut lines, mut condition) = (Vec::new(), "");
    for group in groups {
        let Import { module, name, local, lead, .. } = group[0];
        if lead != condition {
            condition = lead;
            lines.extend(
                ["from typing import TYPE_CHECKING", "", "if TYPE_CHECKING:"].map(String::from),
            );
        }
        let indent = if lead.is_empty() { "" } else { "    " };
        lines.push(match name.is_empty() {
            true if module.split('.').next() == Some(local) => format!("{indent}import {module}"),
            true => format!("{indent}import {module} as {local}"),
            false => format!("{indent}from {module} import {}", entries(&group, " as ")),
        });
    }
    lines.join("\n")
}

/// The comments and the docstring that open a file.
pub(super) fn header_length(text: &str) -> usize {
    let start = opening_comments(text, &["#"]);
    let rest = text[start..].trim_start().trim_start_matches('r');
    let docstring =
        ["\"\"\"", "'''"].into_iter().find_map(|it| Some(rest.strip_prefix(it)?.split_once(it)?.1));
    docstring.map_or(start, |after| next_line(text, text.len() - after.len()))
}

/// The spelling of a module in `user`, with leading dots if it `is_relative` and can be.
fn spelling(
    relocation: &Relocation<'_>,
    user: &WorkspacePath,
    module: &WorkspacePath,
    is_relative: bool,
) -> Option<String> {
    let (graph, snapshot) = (relocation.graph, relocation.graph.snapshot());
    let base = usual_base(relocation, user);
    let (relative, absolute) =
        (names::relative(snapshot, module, user), names::absolute(snapshot, module, base.as_ref()));
    let leads_there = |it: &String| {
        graph.module_files(user, it).iter().any(|it| module_path(it).as_ref() == Some(module))
    };
    let absolute = absolute.into_iter().find(leads_there);
    if is_relative { relative.or(absolute) } else { absolute.or(relative) }
}

/// The folder in which the imports of the old file start, by those of `user` if it has any. With no
/// `__init__.py`, nothing else tells whether `shop/tax.py` is `shop.tax` or `tax`.
fn usual_base(relocation: &Relocation<'_>, user: &WorkspacePath) -> Option<WorkspacePath> {
    let (old, snapshot) = (module_path(&relocation.from)?, relocation.graph.snapshot());
    let mut imports = snapshot.backlinks(&relocation.from).ok()?.items;
    imports.retain(|it| it.kind.is_import());
    let (own, others): (Vec<_>, Vec<_>) = imports.iter().partition(|it| it.source == *user);
    own.into_iter().chain(others).find_map(|import| {
        let top = import.text.split('.').next()?;
        old.ancestors().find(|it| it.name() == top)?.parent()
    })
}

impl Relocating for Python {
    fn family(&self) -> Language {
        Language::Python
    }

    fn reference(
        &self,
        relocation: &Relocation<'_>,
        wanted: &Wanted<'_>,
    ) -> Option<(String, Option<Import>)> {
        if wanted.user == wanted.home {
            return Some((wanted.name.into(), None));
        }
        let samples =
            relocation.rewriters.files.get(&relocation.from).into_iter().flat_map(|it| &it.imports);
        let is_relative = wanted.like.map_or_else(
            || samples.into_iter().any(|it| it.module.starts_with('.')),
            |it| it.module.starts_with('.'),
        );
        let module = spelling(relocation, wanted.user, &module_path(wanted.home)?, is_relative)?;
        Some((wanted.name.into(), Some(Import::new("", &module, wanted.name))))
    }

    fn carried_module(
        &self,
        relocation: &Relocation<'_>,
        file: &WorkspacePath,
        import: &Import,
    ) -> Option<String> {
        let rest = import.module.trim_start_matches('.');
        match import.module.len() - rest.len() {
            dots if dots == 0 || file.parent() == relocation.to.parent() => {
                Some(import.module.clone())
            }
            dots => spelling(
                relocation,
                &relocation.to,
                &file.ancestors().nth(dots)?.join(&rest.replace('.', "/"))?,
                true,
            ),
        }
    }

    fn place_words(&self) -> &'static [(&'static str, bool)] {
        &[
            ("__file__", true),
            ("__package__", true),
            ("(__name__", false),
            ("[__name__", false),
            ("globals()", false),
            ("    global ", false),
        ]
    }

    fn closes_a_cycle(&self, graph: &SymbolGraph, file: &WorkspacePath, module: &str) -> bool {
        load_each_other(graph, file, module)
    }

    fn finish(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError> {
        let (from, to) = (relocation.from.clone(), relocation.to.clone());
        if relocation.text_of(&from).contains(FUTURE) && !relocation.text_of(&to).contains(FUTURE) {
            relocation.rewriters.of(&to)?.opening = format!("{FUTURE}\n\n");
        }
        for name in relocation
            .names()
            .into_iter()
            .filter(|it| matches!(*it, "__getattr__" | "__dir__" | "__all__"))
        {
            relocation.doubt(
                &from,
                0..0,
                format_args!("`{name}` speaks for its own module; leave it there"),
            );
        }
        let offered = relocation
            .names()
            .into_iter()
            .filter(|_| self.is_front(relocation.graph.snapshot(), &from));
        for name in Vec::from_iter(offered) {
            let wanted = Wanted {
                user: &from,
                home: &to,
                name,
                is_type: false,
                like: None,
                is_qualified: false,
            };
            let import = self.reference(relocation, &wanted).and_then(|it| it.1);
            import.into_iter().try_for_each(|import| {
                relocation.rewriters.of(&from).map(|it| it.add_import(import, None))
            })?;
        }
        let stub = from.parent().and_then(|it| it.join(&format!("{}i", from.name())));
        if let Some(stub) = stub.filter(|it| relocation.graph.snapshot().is_file(it)) {
            relocation.doubt(
                &stub,
                0..0,
                "this stub describes the old file; move its declarations too",
            );
        }
        Ok(())
    }

    fn header(&self, snapshot: &Snapshot, from: &WorkspacePath, _: &WorkspacePath) -> String {
        let is_lazy = snapshot.read(from).is_ok_and(|it| it.as_str().contains(FUTURE));
        if is_lazy { format!("{FUTURE}\n") } else { String::new() }
    }

    fn is_taken_by_glob(&self, _: &Relocation<'_>, name: &str) -> bool {
        !name.starts_with('_')
    }

    fn is_front(&self, _: &Snapshot, file: &WorkspacePath) -> bool {
        file.name() == "__init__.py"
    }

    fn dotted_name(&self, snapshot: &Snapshot, file: &WorkspacePath) -> Option<String> {
        names::absolute(snapshot, &module_path(file)?, None).into_iter().next()
    }

    fn endings(&self) -> &'static [&'static str] {
        &["\nif __name__"]
    }
}
