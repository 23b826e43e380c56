//! Moves JavaScript and TypeScript declarations between modules.

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Resolution, Snapshot};
use aeromd_parse::symbols::{DEFAULT, DeclId, ScopeId};
use aeromd_parse::{Import, ReferenceKind};
use aeromd_symbols::SymbolGraph;

use super::JavaScript;
use crate::EditError;
use crate::extent::opening_comments;
use crate::languages::relocating::{by_statement, entries, load_each_other};
use crate::languages::{Relocating, Wanted};
use crate::relocation::Relocation;
use crate::text::next_line;

/// They have the quotes and the semicolons of a sample.
pub(super) fn statements(imports: &[Import], sample: &str) -> String {
    let sample = imports
        .iter()
        .find_map(|it| sample.get(it.statement.bytes()).filter(|it| it.contains(" from ")))
        .unwrap_or(sample);
    let quote = if sample.matches("from \"").count() + sample.matches("(\"").count()
        > sample.matches('\'').count() / 2
    {
        '"'
    } else {
        '\''
    };
    let end = if sample.is_empty()
        || sample.contains(";\n")
        || sample.contains(";\r")
        || sample.ends_with(';')
    {
        ";"
    } else {
        ""
    };
    let statement = |group: Vec<&Import>| {
        let Import { module, name, local, lead, .. } = group[0];
        let module = format!("{quote}{module}{quote}");
        match (&**name, &**lead) {
            ("", "const") => format!("const {local} = require({module}){end}"),
            (_, "const") => {
                format!("const {{ {} }} = require({module}){end}", entries(&group, ": "))
            }
            ("", _) => format!("{lead} * as {local} from {module}{end}"),
            (DEFAULT, "import" | "import type") => format!("{lead} {local} from {module}{end}"),
            _ => format!("{lead} {{ {} }} from {module}{end}", entries(&group, " as ")),
        }
    };
    Vec::from_iter(
        by_statement(imports, |it| matches!(&*it.name, "" | DEFAULT)).into_iter().map(statement),
    )
    .join("\n")
}

/// The comments and the directives, such as `'use strict'`, that open a file.
pub(super) fn header_length(text: &str) -> usize {
    let mut end = opening_comments(text, &["#!", "//", "/*", " *"]);
    while ["'use ", "\"use "].iter().any(|it| text[end..].trim_start().starts_with(it)) {
        end = next_line(text, text.len() - text[end..].trim_start().len());
    }
    end
}

fn is_common_js(text: &str) -> bool {
    !text.lines().any(|it| it.starts_with("import ") || it.starts_with("export "))
        && (text.contains("require(") || text.contains("exports"))
}

fn relative(user: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
    let path = target.relative_to(&user.parent()?)?;
    let path = path.trim_end_matches('/');
    Some(if path.starts_with("..") {
        path.into()
    } else {
        format!("./{path}").trim_end_matches('/').into()
    })
}

/// A relative specifier with the kind of ending that the files around have.
fn specifier(
    snapshot: &Snapshot,
    sample: &WorkspacePath,
    user: &WorkspacePath,
    home: &WorkspacePath,
) -> Option<String> {
    let (path, extension) =
        relative(user, home)?.rsplit_once('.').map(|it| (it.0.to_owned(), it.1.to_owned()))?;
    let files = [sample].into_iter().chain(snapshot.referrers(sample));
    let mut links = files.filter_map(|it| snapshot.references(it).ok()).flat_map(|it| it.items);
    let is_code = |it: &WorkspacePath| {
        Language::of(it.name())
            .is_some_and(|it| matches!(it, Language::JavaScript | Language::TypeScript))
    };
    let link = links.find(|it| {
        it.kind.is_import()
            && it.text.starts_with('.')
            && it.resolution.target().is_some_and(is_code)
    });
    let written = link.as_ref().map(|it| {
        it.text.rsplit('/').next().unwrap_or_default().rsplit_once('.').map_or("", |it| it.1)
    });
    Some(match written {
        Some("js" | "jsx" | "mjs" | "cjs") => {
            format!("{path}.{}", extension.replace("tsx", "js").replace("ts", "js"))
        }
        Some("ts" | "tsx" | "mts" | "cts") => format!("{path}.{extension}"),
        None if extension.ends_with("js") => format!("{path}.{extension}"),
        _ => path,
    })
}

impl Relocating for JavaScript {
    fn family(&self) -> Language {
        Language::JavaScript
    }

    fn reference(
        &self,
        relocation: &Relocation<'_>,
        wanted: &Wanted<'_>,
    ) -> Option<(String, Option<Import>)> {
        let (snapshot, Wanted { user, home, name, .. }) = (relocation.graph.snapshot(), *wanted);
        if user == home {
            return Some((name.into(), None));
        }
        let in_its_manner = wanted.like.and_then(|like| {
            let reference = snapshot
                .facts(user)
                .ok()?
                .references()
                .iter()
                .find(|it| it.target() == like.module)?;
            let Resolution::Resolved { path, rule, .. } =
                snapshot.resolve(user, reference).pop()?.resolution
            else {
                return None;
            };
            Some(
                snapshot
                    .spelled((user, relocation.text_of(user)), reference, (&path, rule), home)?
                    .1,
            )
        });
        let module = in_its_manner.or_else(|| specifier(snapshot, &relocation.from, user, home))?;
        let lead = match () {
            () if is_common_js(relocation.text_of(if *user == relocation.to {
                &relocation.from
            } else {
                user
            })) =>
            {
                "const"
            }
            () if wanted.is_type => "import type",
            () => "import",
        };
        Some((name.into(), Some(Import::new(lead, &module, name))))
    }

    fn carried_module(
        &self,
        relocation: &Relocation<'_>,
        file: &WorkspacePath,
        import: &Import,
    ) -> Option<String> {
        match import.module.starts_with('.') && file.parent() != relocation.to.parent() {
            true => relative(&relocation.to, &file.parent()?.join(&import.module)?),
            false => Some(import.module.clone()),
        }
    }

    fn place_words(&self) -> &'static [(&'static str, bool)] {
        &[
            ("import.meta.url", true),
            ("import.meta.dir", true),
            ("import.meta.glob", true),
            ("__dirname", true),
            ("__filename", false),
            ("exports.", false),
        ]
    }

    fn closes_a_cycle(&self, graph: &SymbolGraph, file: &WorkspacePath, module: &str) -> bool {
        load_each_other(graph, file, module)
    }

    fn finish(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError> {
        let (from, to, snapshot) =
            (relocation.from.clone(), relocation.to.clone(), relocation.graph.snapshot());
        let text = relocation.text_of(&from).to_owned();
        for name in relocation.names() {
            let is_imported = relocation
                .rewriters
                .files
                .values()
                .flat_map(|it| it.new_imports())
                .any(|it| it.name == name);
            let is_exported = self.is_taken_by_glob(relocation, name);
            if is_imported || is_exported {
                self.expose(relocation, name);
            }
            let source = relocation.rewriters.of(&from)?;
            let has_own_export = source.imports.iter().any(|it| it.is_export && it.local == name);
            if is_exported
                && !has_own_export
                && !is_common_js(&text)
                && self.is_front(snapshot, &from)
            {
                let lead = if relocation.is_type(name) { "export type" } else { "export" };
                let module = specifier(snapshot, &from, &from, &to).unwrap_or_default();
                relocation.rewriters.of(&from)?.add_import(
                    Import { is_export: true, ..Import::new(lead, &module, name) },
                    None,
                );
            }
        }
        // A lazy import, or a resource, inside what moves is relative to the old file.
        for reference in snapshot
            .facts(&from)?
            .references()
            .iter()
            .filter(|it| relocation.moves(it.span().bytes().start))
            .collect::<Vec<_>>()
        {
            let new =
                self.carried_module(relocation, &from, &Import::new("", reference.target(), ""));
            if let Some(new) = new
                .filter(|it| it != reference.target() && reference.kind() != ReferenceKind::Mention)
            {
                relocation.edit_source(reference.target_span().bytes(), new);
            }
        }
        let moved = String::from_iter(relocation.lines.iter().map(|it| &text[it.clone()]));
        let extension =
            |path: &WorkspacePath| path.name().rsplit('.').next().unwrap_or_default().to_owned();
        let needs_its_kind = match (&*extension(&from), &*extension(&to)) {
            ("tsx" | "jsx", "ts") => moved.contains("/>") || moved.contains("</"),
            (old, new) => old.contains("ts") != new.contains("ts"),
        };
        let directives = |text: &str| {
            ["use client", "use server"].map(|it| text[..header_length(text)].contains(it))
        };
        let target = relocation.text_of(&to);
        let is_other_format = target.contains(char::is_alphabetic)
            && !target.trim_end().ends_with(['\'', '"', ';'])
            && is_common_js(target) != is_common_js(&text);
        if needs_its_kind || is_other_format || directives(target) != directives(&text) {
            relocation.doubt(&to, 0..0, "its syntax, its module format or its directive is not that of the old file; check that the code fits");
        }
        Ok(())
    }

    fn file_stem(&self, name: &str) -> String {
        name.into()
    }

    fn header(&self, snapshot: &Snapshot, from: &WorkspacePath, _: &WorkspacePath) -> String {
        let text = snapshot.read(from).map(|it| it.into_string()).unwrap_or_default();
        let directives =
            text[..header_length(&text)].lines().filter(|it| it.starts_with(['\'', '"']));
        directives.map(|it| format!("{it}\n")).collect()
    }

    fn expose(&self, relocation: &mut Relocation<'_>, name: &str) {
        let (symbols, text) = (relocation.symbols, relocation.text_of(&relocation.from).to_owned());
        let parts = symbols.name(name).map_or(&[][..], |it| symbols.declared(ScopeId::TOP, it));
        let Some(first) = parts.first().map(|&it| symbols[it].span.bytes().start) else { return };
        let is_listed = !relocation.moves(first) && self.is_taken_by_glob(relocation, name);
        let stands_alone = |id: DeclId| {
            text[..symbols[id].span.bytes().start].ends_with('\n') || symbols[id].span.start == 0
        };
        let is_plain = parts.iter().all(|&it| {
            stands_alone(it)
                && !text[symbols[it].span.bytes()].starts_with(['@'])
                && !text[symbols[it].span.bytes()].starts_with("export default")
        });
        let line = match is_common_js(&text) {
            true => format!("\nmodule.exports.{name} = {name};"),
            false => format!("\nexport {{ {name} }};"),
        };
        if is_listed || text[first..].starts_with("export ") && is_plain {
            return;
        }
        if is_plain && !is_common_js(&text) {
            let starts = Vec::from_iter(parts.iter().map(|&it| symbols[it].span.bytes().start));
            let is_done = relocation
                .rewriters
                .files
                .get(&relocation.from)
                .is_some_and(|it| it.replacements.iter().any(|it| it.0 == (first..first)));
            starts
                .into_iter()
                .filter(|_| !is_done)
                .for_each(|it| relocation.edit_source(it..it, "export ".into()));
        } else if relocation.moves(first) {
            relocation
                .trailer
                .extend((!relocation.trailer.contains(&line)).then(|| format!("\n{line}")));
        } else if let Some(source) = relocation.rewriters.files.get_mut(&relocation.from) {
            let edit = (text.len()..text.len(), format!("{line}\n"));
            source.replacements.extend((!source.replacements.contains(&edit)).then_some(edit));
        }
    }

    fn is_taken_by_glob(&self, relocation: &Relocation<'_>, name: &str) -> bool {
        let symbols = relocation.symbols;
        symbols.name(name).is_some_and(|it| !symbols.declared(symbols.exports, it).is_empty())
    }

    fn is_front(&self, snapshot: &Snapshot, file: &WorkspacePath) -> bool {
        snapshot.packages().iter().flat_map(|it| &it.modules).any(|it| it.1 == *file)
    }

    fn goes_along(&self, relocation: &Relocation<'_>, import: &Import) -> bool {
        let text = relocation.text_of(&relocation.from);
        let mut tags = text.match_indices("</").chain(text.match_indices("/>"));
        matches!(&*import.local, "React" | "h") && tags.any(|it| relocation.moves(it.0))
    }
}
