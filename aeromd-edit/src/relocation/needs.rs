//! Gives moved code what it had in its old file.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{LineIndex, WorkspacePath};
use aeromd_parse::symbols::{Kind, ScopeId};
use aeromd_parse::{Import, UseKind};
use aeromd_symbols::Certainty;
use aeromd_symbols::edits::BoundName;

use super::Relocation;
use crate::EditError;
use crate::languages::Wanted;
use crate::mentions::occurrences;

impl Relocation<'_> {
    pub(super) fn carry_needs(&mut self) -> Result<(), EditError> {
        let source = self.rewriters.of(&self.from)?;
        let (imports, uses, text) =
            (source.imports.clone(), source.uses.clone(), source.text.clone());
        let shares_names = source.language.style().imports_packages;
        let (mut carried, mut has_unknown, mut has_variant) = (BTreeSet::new(), false, false);
        let is_glob_of_a_type = |import: &Import| {
            let last = import.module.rsplit(self.language.separator()).next().unwrap_or_default();
            import.name == "*" && import.is_top && last.starts_with(char::is_uppercase)
        };
        let type_globs = Vec::from_iter(imports.iter().filter(|it| is_glob_of_a_type(it)));
        for (bytes, found) in uses.iter().filter(|it| it.1.is_bare && it.1.kind != UseKind::Mention)
        {
            if !self.moves(bytes.start) || self.is_carried_along(found) {
                continue;
            }
            let is_package = shares_names && found.targets.is_empty();
            let own = imports.iter().position(|it| {
                it.local == found.name
                    && !it.module.is_empty()
                    && !self.moves(it.statement.bytes().start)
                    && self.is_at_file_level(it)
            });
            match (own.filter(|_| !shares_names), found.aliases.last(), found.targets.first()) {
                _ if is_package => {}
                (Some(_), ..) => {
                    let same = imports.iter().enumerate().filter(|it| {
                        it.1.local == found.name
                            && !it.1.module.is_empty()
                            && self.is_at_file_level(it.1)
                    });
                    let staying = same.filter(|it| !self.moves(it.1.statement.bytes().start));
                    for (_, import) in Vec::from_iter(staying.filter(|it| carried.insert(it.0))) {
                        self.carry_import(&self.from.clone(), import, Some((bytes, found)))?;
                    }
                }
                // It comes through a glob, from a file that imports it.
                (None, Some((file, range)), _) if *file != self.from && !shares_names => {
                    let other = self.rewriters.of(file)?;
                    let place = LineIndex::new(&other.text)
                        .offset(range.start)
                        .and_then(|it| other.import_at(it as usize));
                    if let Some(import) = place.map(|it| other.imports[it].clone()) {
                        self.carry_import(file, &import, Some((bytes, found)))?;
                    }
                }
                (None, _, Some(target))
                    if target.kind == Kind::Variant && !type_globs.is_empty() =>
                {
                    has_variant = true
                }
                (None, _, Some(target)) => {
                    self.take_from(&target.access.0.clone(), bytes, found)?
                }
                (None, Some(_), None) => self.take_from(&self.from.clone(), bytes, found)?,
                (None, None, None) => {
                    has_unknown |= found.certainty == Some(Certainty::Unresolved)
                        && found.kind != UseKind::Write;
                    self.check_free(&found.name, bytes);
                }
            }
        }
        for (_, import) in
            imports.iter().enumerate().filter(|it| !carried.contains(&it.0) && it.1.is_top)
        {
            let is_unknown_glob = import.name == "*"
                && !import.is_export
                && self.graph.module_files(&self.from, &import.module).is_empty();
            let is_package_use = |bytes: &Bytes<usize>| {
                let is_local = uses.iter().any(|it| it.0 == *bytes && !it.1.targets.is_empty());
                let passage =
                    crate::text::Text::new(self.graph.snapshot(), &self.from, &text, self.task)
                        .passage(bytes.start)
                        .0;
                let is_code = !matches!(
                    passage,
                    aeromd_parse::symbols::Passage::Comment
                        | aeromd_parse::symbols::Passage::String
                );
                text[bytes.end..].starts_with('.')
                    && (!text[..bytes.start].ends_with('.') || text[..bytes.start].ends_with("..."))
                    && !is_local
                    && is_code
            };
            let places =
                occurrences(&text, &import.local).filter(|it| shares_names && self.moves(it.start));
            let places = Vec::from_iter(places.filter(is_package_use));
            if !places.is_empty() && self.language.is_own_package(self, import) {
                places
                    .into_iter()
                    .for_each(|it| self.edit_source(it.start..it.end + 1, String::new()));
            } else if !places.is_empty()
                || (is_unknown_glob && has_unknown)
                || (has_variant && type_globs.contains(&import))
                || self.language.goes_along(self, import)
            {
                self.carry_import(&self.from.clone(), import, None)?;
            }
        }
        // An import inside what moves can be relative to the old file.
        for import in
            imports.iter().filter(|it| self.moves(it.statement.bytes().start)).collect::<Vec<_>>()
        {
            let (new, statement) =
                (self.language.carried_module(self, &self.from, import), import.statement.bytes());
            let old = text[statement.clone()]
                .find(&import.module)
                .map(|it| statement.start + it..statement.start + it + import.module.len());
            if let Some((old, new)) =
                old.zip(new.filter(|it| *it != import.module && import.module.starts_with('.')))
            {
                self.edit_source(old, new);
            }
        }
        Ok(())
    }

    /// Whether an import gives its name to the whole file, if only under a condition.
    fn is_at_file_level(&self, import: &Import) -> bool {
        let start = import.statement.start;
        !self
            .symbols
            .symbols
            .iter()
            .any(|&it| (self.symbols[it].span.start..self.symbols[it].span.end).contains(&start))
    }

    /// Whether what a use means is declared in the text that moves.
    fn is_carried_along(&self, found: &BoundName) -> bool {
        let lines = LineIndex::new(self.text_of(&self.from));
        let is_inside = |path: &WorkspacePath, range: aeromd_core::Range| {
            *path == self.from
                && lines.offset(range.start).is_some_and(|it| self.moves(it as usize))
        };
        match found.aliases.last() {
            Some((path, range)) => is_inside(path, *range),
            None => found
                .targets
                .iter()
                .any(|it| it.range.is_some_and(|range| is_inside(&it.path, range))),
        }
    }

    /// Gives the new file one of the imports of `file`.
    fn carry_import(
        &mut self,
        file: &WorkspacePath,

        import: &Import,
        used: Option<(&Bytes<usize>, &BoundName)>,
    ) -> Result<(), EditError> {
        let bytes = used.map_or(0..0, |it| it.0.clone());
        let targets = used.map_or(&[][..], |it| &it.1.targets);
        if !targets.is_empty()
            && targets.iter().all(|it| it.path == self.to && it.range.is_some())
            && import.name == import.local
        {
            self.check_order(&import.name, &bytes);
            return Ok(());
        }
        let is_guarded = !import.is_top && !import.lead.ends_with(':');
        let module = self.language.carried_module(self, file, import).filter(|_| !is_guarded);
        let Some(module) = module else {
            return used.map_or(Ok(()), |(bytes, found)| self.take_from(file, bytes, found));
        };
        let lead = import
            .lead
            .replace("pub(crate) ", "")
            .replace("pub(super) ", "")
            .replace("pub ", "")
            .replace("export", "import");
        let new = Import { module, lead, is_export: false, is_top: true, ..import.clone() };
        let target = self.rewriters.of(&self.to)?;
        let has_it = target.uses.iter().any(|(at, it)| {
            target.is_in_import(at.start)
                && it.name == import.local
                && !targets.is_empty()
                && it.targets == targets
        });
        let known = target
            .kept_imports()
            .find(|it| it.local == new.local && !it.lead.starts_with("export"));
        match known.filter(|_| !matches!(&*new.local, "" | "_")) {
            Some(known)
                if (known.lead.ends_with(':')
                    || known.lead.ends_with(" type")
                    || known.lead.contains("cfg("))
                    && known.lead != new.lead =>
            {
                self.doubt(&self.from.clone(), bytes, format_args!("`{}` is imported only for types or for some builds in the new file; mend that import", new.local));
            }
            Some(known) if has_it || (&known.module, &known.name) == (&new.module, &new.name) => {}
            // `import a.b` and `import a.c` both give a name to `a`.
            Some(known)
                if known.name.is_empty()
                    && new.name.is_empty()
                    && known.module.starts_with(&new.local)
                    && new.module.starts_with(&new.local)
                    && new.lead.is_empty() =>
            {
                target.add_import(new, None)
            }
            Some(_) => self.doubt(
                &self.from.clone(),
                bytes,
                format_args!(
                    "`{}` means something else in the new file; rename one of the two",
                    new.local
                ),
            ),
            None => {
                self.check_free(&new.local, &bytes);
                self.rewriters.of(&self.to)?.add_import(new, None);
            }
        }
        Ok(())
    }

    /// Makes the new file take a name from the top of another.
    fn take_from(
        &mut self,
        home: &WorkspacePath,
        bytes: &Bytes<usize>,
        found: &BoundName,
    ) -> Result<(), EditError> {
        let (from, name) = (self.from.clone(), &*found.name);
        if *home == self.to {
            self.check_order(name, bytes);
            return Ok(());
        } else if found.targets.iter().any(|it| it.kind == Kind::Macro) {
            let is_declared_before = *home != from
                && !self
                    .graph
                    .snapshot()
                    .referrers(&self.to)
                    .any(|it| !self.rewriters.files.contains_key(it))
                || self.text_of(&self.to).contains(&format!("{name}!"));
            if !is_declared_before {
                self.doubt(
                    &from,
                    bytes.clone(),
                    format_args!(
                        "the macro `{name}` may not be in scope in the new file; check it"
                    ),
                );
            }
            return Ok(());
        } else if found.kind == UseKind::Write && self.language.family().info().loads_in_order {
            self.doubt(
                &from,
                bytes.clone(),
                format_args!(
                    "`{name}` is given a value here, which another module cannot do; move it too"
                ),
            );
        }
        let is_type = !found.targets.is_empty()
            && found.targets.iter().all(|it| matches!(it.kind, Kind::Interface | Kind::TypeAlias));
        let wanted =
            Wanted { user: &self.to, home, name, is_type, like: None, is_qualified: false };
        let Some((spelling, import)) = self.language.reference(self, &wanted) else {
            self.doubt(
                &from,
                bytes.clone(),
                format_args!(
                    "`{name}` cannot be reached from the new file; move it too, or export it"
                ),
            );
            return Ok(());
        };
        if spelling != name {
            self.edit_source(bytes.clone(), spelling);
        }
        let is_reassigned = self.symbols.name(name).is_some_and(|it| {
            let declared = self.symbols.declared(ScopeId::TOP, it).iter();
            declared.flat_map(|&it| self.symbols.assignments(it)).next().is_some()
        });
        if *home == from && is_reassigned && self.language.family().info().loads_in_order {
            self.doubt(
                &from,
                bytes.clone(),
                format_args!(
                    "`{name}` is given new values, which an import may not see; move it too"
                ),
            );
        }
        if let Some(import) = import {
            let target = self.rewriters.of(&self.to)?;
            let has_it = target.uses.iter().any(|(at, it)| {
                target.import_at(at.start).is_some_and(|it| {
                    target.imports[it].is_top
                        && target.imports[it].local == name
                        && !target.imports[it].lead.ends_with(" type") | is_type
                }) && !it.targets.is_empty()
                    && it.targets == found.targets
            });
            if !has_it {
                self.check_free(&import.local, bytes);
                self.rewriters.of(&self.to)?.add_import(import, None);
            }
            if *home == from {
                self.language.expose(self, name);
            }
        }
        Ok(())
    }

    /// A name that the moved code brings must not be one of the new file's.
    fn check_free(&mut self, name: &str, bytes: &Bytes<usize>) {
        let parsed = self.graph.parsed(&self.to, self.task);
        if parsed.is_some_and(|it| {
            it.name(name).is_some_and(|name| !it.declared(ScopeId::TOP, name).is_empty())
        }) && !matches!(name, "" | "_")
        {
            self.doubt(
                &self.from.clone(),
                bytes.clone(),
                format_args!(
                    "`{name}` means something else in the new file; rename one of the two"
                ),
            );
        }
    }

    /// Where a file runs in order, the moved code can come to stand above what it needs.
    fn check_order(&mut self, name: &str, bytes: &Bytes<usize>) {
        let Some(parsed) = self.graph.parsed(&self.to, self.task) else { return };
        let declared = parsed.name(name).and_then(|it| parsed.declared(ScopeId::TOP, it).first());
        let is_later =
            declared.is_some_and(|&it| parsed[it].span.bytes().start >= self.destination());
        let functions = self.symbols.declarations().filter(|it| it.1.kind == Kind::Function);
        let is_in_a_body = functions
            .into_iter()
            .any(|(_, it)| (it.signature.bytes().end..it.span.bytes().end).contains(&bytes.start));
        if is_later && !is_in_a_body && self.language.family().info().loads_in_order {
            self.doubt(
                &self.from.clone(),
                bytes.clone(),
                format_args!(
                    "`{name}` will be declared below this, which needs it at once; reorder them"
                ),
            );
        }
    }
}
