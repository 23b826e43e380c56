//! Moves Rust items between the modules of one crate.

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::symbols::{DeclId, Kind, Passage, ScopeId};
use aeromd_parse::{Import, UseKind};
use aeromd_symbols::SymbolGraph;

use super::tree::{Declaration, ModulePath, conditions, is_public, owner_of};
use super::{Rust, attributes, hazards, traits, visibility};
use crate::EditError;
use crate::languages::relocating::{by_statement, entries};
use crate::languages::{Relocating, Wanted};
use crate::mentions::occurrences;
use crate::relocation::{Relocation, refusal};
use crate::text::{Text, next_line};

pub(super) fn statements(imports: &[Import]) -> String {
    let statement = |group: Vec<&Import>| {
        let (Import { module, lead, .. }, names) = (group[0], entries(&group, " as "));
        let names = if group.len() > 1 { format!("{{{names}}}") } else { names };
        format!("{lead} {module}{}{names};", if module.is_empty() { "" } else { "::" })
    };
    Vec::from_iter(by_statement(imports, |it| it.module.is_empty()).into_iter().map(statement))
        .join("\n")
}

/// The doc comments and the attributes of the module itself.
pub(super) fn header_length(text: &str) -> usize {
    let mut end = crate::extent::opening_comments(text, &["// ", "//\n"]);
    loop {
        let rest = text[end..].trim_start();
        let length = match rest.get(..3) {
            Some("//!") => Some(0),
            Some("/*!") => end_of_comment(rest),
            Some("#![") => rest.find("]\n").or_else(|| rest.find("]\r\n")),
            _ => None,
        };
        let Some(length) = length else { return end };
        end = next_line(text, text.len() - rest.len() + length);
    }
}

/// Where the block comment that opens a text is closed. Such comments nest.
fn end_of_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let mark = text.as_bytes().get(at..at + 2)?;
        depth += i32::from(mark == b"/*") - i32::from(mark == b"*/");
        if depth == 0 {
            return Some(at);
        }
        at += if matches!(mark, b"/*" | b"*/") { 2 } else { 1 };
    }
}

/// The file whose `mod` is to declare a new one, and the name of that module.
pub(super) fn parent_of(
    snapshot: &Snapshot,
    from: &WorkspacePath,
    new: &WorkspacePath,
) -> Option<(WorkspacePath, String)> {
    let module = if new.name() == "mod.rs" {
        new.parent()?
    } else {
        new.parent()?.join(new.name().strip_suffix(".rs")?)?
    };
    Some((
        owner_of(snapshot, &module.parent()?, &ModulePath::of(snapshot, from).root)?,
        module.name().into(),
    ))
}

/// The path of a file's module, also of the new file that nothing declares yet.
pub(super) fn path_of(relocation: &Relocation<'_>, file: &WorkspacePath) -> ModulePath {
    let snapshot = relocation.graph.snapshot();
    let is_new = *file == relocation.to
        && Declaration::of(snapshot, file).is_none()
        && relocation.text_of(file).lines().all(|it| it.starts_with("//!"));
    match parent_of(snapshot, &relocation.from, file).filter(|_| is_new) {
        Some((parent, name)) => {
            let mut path = ModulePath::of(snapshot, &parent);
            path.names.push(name);
            path
        }
        None => ModulePath::of(snapshot, file),
    }
}

fn spelled(root: &str, names: &[String]) -> String {
    Vec::from_iter([root].into_iter().chain(names.iter().map(String::as_str))).join("::")
}

/// The one `cfg` attribute of a name at the top of the old file, with its line break.
fn condition(relocation: &Relocation<'_>, name: &str) -> String {
    let symbols = relocation.symbols;
    let [only] = symbols.name(name).map_or(&[][..], |it| symbols.declared(ScopeId::TOP, it)) else {
        return String::new();
    };
    let head = &relocation.text_of(&relocation.from)
        [symbols[*only].span.bytes().start..symbols[*only].signature.bytes().start];
    head.lines()
        .filter(|it| it.starts_with("#[cfg(") && it.ends_with(']'))
        .map(|it| format!("{it}\n"))
        .collect()
}

impl Relocating for Rust {
    fn family(&self) -> Language {
        Language::Rust
    }

    fn reference(
        &self,
        relocation: &Relocation<'_>,
        wanted: &Wanted<'_>,
    ) -> Option<(String, Option<Import>)> {
        let (user, home, name) =
            (path_of(relocation, wanted.user), path_of(relocation, wanted.home), wanted.name);
        let imports = relocation.rewriters.files.get(wanted.user).map_or(&[][..], |it| &it.imports);
        let written = wanted.like.map(|it| self.expanded(imports, &it.module));
        let first = written.as_deref().and_then(|it| it.split("::").next());
        let root = match first {
            Some("$crate") => "$crate",
            // An example in a doc comment names its own crate as others do.
            Some(first)
                if user.root != home.root
                    || relocation
                        .graph
                        .snapshot()
                        .packages()
                        .iter()
                        .flat_map(|it| &it.modules)
                        .any(|it| it.0 == first && it.1 == home.root) =>
            {
                first
            }
            _ => (user.root == home.root).then_some("crate")?,
        };
        let module = spelled(root, &home.names);
        Some(match () {
            () if wanted.is_qualified => (format!("{module}::{name}"), None),
            () if wanted.user == wanted.home => (name.into(), None),
            () => (
                name.into(),
                Some(Import::new(&format!("{}use", condition(relocation, name)), &module, name)),
            ),
        })
    }

    fn carried_module(
        &self,
        relocation: &Relocation<'_>,
        file: &WorkspacePath,
        import: &Import,
    ) -> Option<String> {
        let (mut own, imports) =
            (path_of(relocation, file).names, &relocation.rewriters.files.get(file)?.imports);
        // In `use anyhow::anyhow`, a macro or a function has the name of its crate.
        let can_start_a_path = |other: &&Import| {
            other.local != import.local && other.module.split("::").next() != Some(&other.local)
        };
        let others =
            Vec::from_iter(imports.iter().filter(|it| it.is_top).filter(can_start_a_path).cloned());
        let module = self.expanded(&others, &import.module);
        let mut rest = module.split("::").filter(|it| !it.is_empty()).peekable();
        let parsed = relocation.graph.parsed(file, relocation.task)?;
        let first = parsed
            .name(rest.peek().copied().unwrap_or_default())
            .map_or(&[][..], |it| parsed.declared(ScopeId::TOP, it));
        if !matches!(rest.peek(), Some(&("self" | "super")))
            && !first.iter().any(|&it| matches!(parsed[it].kind, Kind::Namespace | Kind::Enum))
        {
            return Some(module);
        }
        while let Some(step) = rest.next_if(|it| matches!(*it, "self" | "super")) {
            own.truncate(own.len().checked_sub(usize::from(step == "super"))?);
        }
        own.extend(rest.map(String::from));
        Some(spelled("crate", &own))
    }

    fn place_words(&self) -> &'static [(&'static str, bool)] {
        &[
            ("include_str!", true),
            ("include_bytes!", true),
            ("include!", true),
            ("module_path!", false),
            ("file!", false),
            ("macro_rules!", false),
        ]
    }

    /// The modules of a crate are compiled together.
    fn closes_a_cycle(&self, _: &SymbolGraph, _: &WorkspacePath, _: &str) -> bool {
        false
    }

    fn finish(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError> {
        let (from, to, snapshot) =
            (relocation.from.clone(), relocation.to.clone(), relocation.graph.snapshot());
        let (old, new) = (path_of(relocation, &from), path_of(relocation, &to));
        if old.root != new.root {
            return Err(refusal(
                &to,
                None,
                "is in no module of the same crate; name a file that is",
            ));
        }
        let text = relocation.text_of(&from).to_owned();
        // A path that starts from the old module must start from the root.
        let passages = Text::new(snapshot, &from, &text, relocation.task);
        let starts = occurrences(&text, "self::").chain(occurrences(&text, "super::"));
        for first in Vec::from_iter(
            starts.filter(|it| relocation.moves(it.start) && !text[..it.start].ends_with("::")),
        ) {
            let count = (1..)
                .take_while(|&it| text[first.start..].starts_with(&"super::".repeat(it)))
                .count();
            let kept = old
                .names
                .len()
                .checked_sub(count)
                .filter(|_| passages.passage(first.start).0 != Passage::String);
            let end = first.end.max(first.start + count * "super::".len());
            kept.into_iter().for_each(|it| {
                relocation.edit_source(first.start..end, spelled("crate", &old.names[..it]) + "::")
            });
        }
        let offered = relocation.names().into_iter().filter(|_| self.is_front(snapshot, &from));
        for name in Vec::from_iter(offered) {
            let is_public = visibility::is_public(relocation, name);
            let lead = format!(
                "{}{} use",
                condition(relocation, name),
                if is_public { "pub" } else { "pub(crate)" }
            );
            let import = Import {
                is_export: true,
                ..Import::new(&lead, &spelled("crate", &new.names), name)
            };
            let source = relocation.rewriters.of(&from)?;
            source.forget_new_import(name);
            source.add_import(import, None);
        }
        for name in traits::called_from_moved(relocation) {
            let wanted = Wanted {
                user: &to,
                home: &from,
                name,
                is_type: false,
                like: None,
                is_qualified: false,
            };
            let import = self.reference(relocation, &wanted).and_then(|it| it.1);
            import.into_iter().try_for_each(|import| {
                relocation.rewriters.of(&to).map(|it| it.add_import(import, None))
            })?;
        }
        // A trait that leaves is in scope in its old file for the sake of its methods.
        let is_trait = |&&it: &&DeclId| relocation.symbols[it].kind == Kind::Trait;
        for name in Vec::from_iter(
            relocation
                .moved
                .iter()
                .filter(is_trait)
                .map(|&it| &*relocation.symbols[relocation.symbols[it].name]),
        ) {
            let wanted = Wanted {
                user: &from,
                home: &to,
                name,
                is_type: false,
                like: None,
                is_qualified: false,
            };
            let import = self
                .reference(relocation, &wanted)
                .and_then(|it| it.1)
                .filter(|_| !self.is_front(snapshot, &from));
            let source = relocation.rewriters.of(&from)?;
            let calls_it = source.uses.iter().any(|it| {
                !source.is_cut(it.0.start) && !it.1.is_bare && it.1.kind == UseKind::Call
            });
            import.filter(|_| calls_it).into_iter().for_each(|it| source.add_import(it, None));
        }
        visibility::widen(relocation);
        hazards::list(relocation);
        Ok(())
    }

    fn separator(&self) -> &'static str {
        "::"
    }

    /// A crate can require a doc comment of each public module.
    fn header(&self, snapshot: &Snapshot, from: &WorkspacePath, to: &WorkspacePath) -> String {
        let root = snapshot.read(ModulePath::of(snapshot, from).root);
        let name = parent_of(snapshot, from, to).map(|it| it.1).unwrap_or_default();
        let is_required =
            is_public(snapshot, from) && root.is_ok_and(|it| it.as_str().contains("missing_docs"));
        if is_required { format!("//! The `{name}` module.\n") } else { String::new() }
    }

    /// The new module is as visible as the old one, and has its conditions.
    fn declare_file(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError> {
        let (from, to, snapshot) =
            (relocation.from.clone(), relocation.to.clone(), relocation.graph.snapshot());
        let place = parent_of(snapshot, &from, &to)
            .filter(|it| relocation.graph.is_identifier(&from, &it.1));
        let (parent, name) = place.ok_or_else(|| {
            refusal(
                &to,
                None,
                "no module of the crate can declare a file here; make its folder a module first",
            )
        })?;
        let parsed = relocation
            .graph
            .parsed(&parent, relocation.task)
            .ok_or_else(|| EditError::Unsupported(parent.clone()))?;
        if let Some(&taken) = parsed.name(&name).and_then(|it| {
            parsed.declared(ScopeId::TOP, it).iter().find(|&&it| parsed[it].kind != Kind::Function)
        }) {
            return Err(refusal(
                &parent,
                parsed[taken].name_range,
                format_args!("`{name}` is taken here; choose another name for the file"),
            ));
        }
        let is_front = self.is_front(snapshot, &from);
        let rewriter = relocation.rewriters.of(&parent)?;
        let modules = parsed.symbols.iter().map(|&it| &parsed[it]).filter(|it| {
            it.kind == Kind::Namespace && it.members.is_none() && it.scope == ScopeId::TOP
        });
        let own = Declaration::of(snapshot, &from).filter(|it| it.parent == parent);
        let sibling = own.and_then(|own| {
            modules.clone().find(|it| it.span.bytes().contains(&own.reference.span().bytes().start))
        });
        let lead = match sibling {
            Some(sibling) => {
                let lines = rewriter.text[sibling.span.bytes()]
                    .lines()
                    .filter(|it| it.starts_with("#[cfg(") || it.contains("mod "));
                Vec::from_iter(lines)
                    .join("\n")
                    .rsplit_once("mod ")
                    .map(|it| it.0.to_owned())
                    .unwrap_or_default()
            }
            None if is_front => String::new(),
            None if is_public(snapshot, &from) && is_public(snapshot, &parent) => "pub ".into(),
            None => "pub(crate) ".into(),
        };
        let last = sibling
            .or(modules.clone().next_back())
            .map(|it| next_line(&rewriter.text, it.span.bytes().end));
        let at = last.unwrap_or_else(|| header_length(&rewriter.text));
        let (before, after) = if last.is_some() {
            ("", "")
        } else if at == 0 {
            ("", "\n")
        } else {
            ("\n", "")
        };
        rewriter.replacements.push((at..at, format!("{before}{lead}mod {name};\n{after}")));
        if sibling.is_none()
            && parent != from
            && conditions(snapshot, &from) != conditions(snapshot, &parent)
        {
            relocation.doubt(
                &from,
                0..0,
                "its module has other `cfg` conditions than the new one; check each build",
            );
        }
        Ok(())
    }

    fn is_taken_by_glob(&self, relocation: &Relocation<'_>, name: &str) -> bool {
        !visibility::is_private(relocation, name)
    }

    fn goes_along(&self, relocation: &Relocation<'_>, import: &Import) -> bool {
        relocation
            .rewriters
            .files
            .get(&relocation.from)
            .is_some_and(|it| traits::may_be_called(it, import, |at| relocation.moves(at)))
            || (import.name == "*" && traits::may_be_called_through(relocation, import))
            || attributes::need(relocation, import)
    }

    fn is_front(&self, snapshot: &Snapshot, file: &WorkspacePath) -> bool {
        file.name() == "lib.rs" && Declaration::of(snapshot, file).is_none()
    }

    fn endings(&self) -> &'static [&'static str] {
        &["\n#[cfg(test)]\nmod tests {", "\n#[cfg(test)]\r\nmod tests {"]
    }
}
