//! Makes what imports or names a moved declaration follow it.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_graph::{Doubt, Verdict};
use aeromd_parse::symbols::{Kind, Passage, ScopeId};
use aeromd_parse::{Import, UseKind};
use aeromd_symbols::Subject;
use aeromd_symbols::edits::{BoundName, Family};

use super::Relocation;
use crate::EditError;
use crate::languages::{self, Wanted};
use crate::mentions::{is_word, occurrences};
use crate::text::Text;

impl Relocation<'_> {
    pub(super) fn repair_users(&mut self) -> Result<(), EditError> {
        let (graph, family) = (self.graph, self.language.family());
        let mut files = BTreeSet::from_iter(graph.snapshot().referrers(&self.from).cloned());
        let mut seen = BTreeSet::new();
        for id in self.moved.clone() {
            let declaration = &self.symbols[id];
            if declaration.scope == ScopeId::TOP
                && declaration.kind != Kind::Extension
                && seen.insert(declaration.name)
            {
                let found = graph.family(
                    Subject::At(&self.from, declaration.name_range.start),
                    None,
                    self.task,
                )?;
                files.extend(found.tokens.iter().map(|it| it.path.clone()));
                self.respell_in_full(&found)?;
            }
        }
        files.retain(|it| {
            languages::of(it).is_some_and(|it| it.family() == family)
                && !LanguageInfo::is_page(it.name())
        });
        let is_offered = self.language.is_front(graph.snapshot(), &self.from);
        for file in files {
            if !is_offered || file == self.from || file == self.to {
                self.repair_file(&file)?;
            }
        }
        Ok(())
    }

    /// Whether a file means the old file's module by this spelling.
    fn is_source(&self, file: &WorkspacePath, spelling: &str) -> bool {
        let imports = self.rewriters.files.get(file).map_or(&[][..], |it| &it.imports);
        self.graph
            .module_files(file, &self.language.expanded(imports, spelling))
            .contains(&self.from)
    }

    fn repair_file(&mut self, file: &WorkspacePath) -> Result<(), EditError> {
        let rewriter = self.rewriters.of(file)?;
        let (imports, uses, text) =
            (rewriter.imports.clone(), rewriter.uses.clone(), rewriter.text.clone());
        let shares_names = rewriter.language.style().imports_packages;
        let names = self.names();
        let imports_names = *file != self.from && !shares_names;
        for (place, import) in imports.iter().enumerate().filter(|_| imports_names) {
            let is_named = names.contains(&*import.name);
            let is_direct = (is_named || import.name == "*")
                && !import.module.is_empty()
                && self.is_source(file, &import.module);
            if is_named
                && *file == self.to
                && uses.iter().any(|it| {
                    import.entries.last().is_some_and(|entry| entry.bytes().contains(&it.0.start))
                        && it.1.targets.iter().any(|it| self.is_moved(it))
                })
                && !import.module.is_empty()
            {
                self.rewriters.of(file)?.dropped.insert(place);
            } else if is_direct && is_named {
                self.rewriters.of(file)?.dropped.insert(place);
                self.import_beside(file, place, import.clone())?;
            } else if is_direct && *file != self.to {
                let passes_on = import.is_export
                    || self.language.family().info().package_file == Some(file.name());
                let is_shown = |name: &str| self.language.is_taken_by_glob(self, name);
                let taken = names
                    .iter()
                    .filter(|it| is_shown(it) && (passes_on || self.could_be_needed(it, &text)));
                for name in Vec::from_iter(taken) {
                    self.import_beside(
                        file,
                        place,
                        Import { name: (*name).into(), local: (*name).into(), ..import.clone() },
                    )?;
                }
            }
        }

        let passages = Text::new(self.graph.snapshot(), file, &text, self.task);
        let ours = uses.iter().filter(|it| {
            names.contains(&*it.1.name) && it.1.targets.iter().any(|it| self.is_moved(it))
        });
        for (bytes, found) in Vec::from_iter(ours) {
            let rewriter = self.rewriters.of(file)?;
            let is_in_import = rewriter.is_in_import(bytes.start)
                && rewriter
                    .import_at(bytes.start)
                    .is_some_and(|it| rewriter.imports[it].name == found.name);
            let qualifier = qualifier(&text, bytes.start, self.language.separator());
            let is_prose = found.kind == UseKind::Mention
                && passages.passage(bytes.start).0 == Passage::Comment;
            if *file == self.from && self.moves(bytes.start) && qualifier.is_empty()
                || is_prose && qualifier.is_empty()
            {
                continue;
            } else if found.kind == UseKind::Write && self.language.family().info().loads_in_order {
                self.doubt(file, bytes.clone(), format_args!("`{}` is given a value here, which another module cannot do; keep them together", found.name));
            } else if is_in_import && *file != self.from {
                continue;
            }
            self.repair_use(file, (qualifier.start..bytes.end, &text), found)?;
        }
        Ok(())
    }

    /// Whether a text spells a name of the old file or, if that is a trait's, one of its members.
    fn could_be_needed(&self, name: &str, text: &str) -> bool {
        let symbols = self.symbols;
        let declared = symbols.name(name).map_or(&[][..], |it| symbols.declared(ScopeId::TOP, it));
        let traits = declared.iter().map(|&it| &symbols[it]).filter(|it| it.kind == Kind::Trait);
        let members = traits.filter_map(|it| it.members).flat_map(|it| symbols.members(it));
        let mut names = members.map(|&it| &*symbols[symbols[it].name]).chain([name]);
        names.any(|it| occurrences(text, it).next().is_some())
    }

    fn import_beside(
        &mut self,
        file: &WorkspacePath,
        place: usize,
        like: Import,
    ) -> Result<(), EditError> {
        let wanted = Wanted {
            user: file,
            home: &self.to,
            name: &like.name,
            is_type: self.is_type(&like.name),
            like: Some(&like),
            is_qualified: false,
        };
        let Some((_, Some(new))) = self.language.reference(self, &wanted) else {
            self.doubt(
                file,
                like.statement.bytes(),
                format_args!("no way is known to import `{}` from here; mend it", self.to.clone()),
            );
            return Ok(());
        };
        let lead = if new.lead.ends_with(" type") && !like.lead.ends_with(" type") {
            format!("{} type", like.lead)
        } else {
            like.lead.clone()
        };
        self.rewriters
            .of(file)?
            .add_import(Import { module: new.module, lead, ..like }, Some(place));
        Ok(())
    }

    /// Whether all that a name of the old file declares is gone once the code is compiled.
    pub(crate) fn is_type(&self, name: &str) -> bool {
        let all =
            self.symbols.name(name).map_or(&[][..], |it| self.symbols.declared(ScopeId::TOP, it));
        !all.is_empty()
            && all
                .iter()
                .all(|&it| matches!(self.symbols[it].kind, Kind::Interface | Kind::TypeAlias))
    }

    /// `bytes` are the name with what qualifies it.
    fn repair_use(
        &mut self,
        file: &WorkspacePath,
        (bytes, text): (Bytes<usize>, &str),
        found: &BoundName,
    ) -> Result<(), EditError> {
        let written = &text[bytes.clone()];
        let qualifier = written
            .strip_suffix(&found.name)
            .and_then(|it| it.strip_suffix(self.language.separator()));
        let user = if *file == self.from && self.moves(bytes.start) {
            self.to.clone()
        } else {
            file.clone()
        };
        let shares_names = self.rewriters.of(file)?.language.style().imports_packages;
        match qualifier {
            Some(module) if !shares_names && !self.is_source(file, module) => return Ok(()),
            // It is imported, and its import has followed.
            None if !shares_names
                && found.aliases.iter().any(|it| it.0 == *file && *file != self.from) =>
            {
                return Ok(());
            }
            None if !found.is_bare => return Ok(()),
            _ => {}
        }
        let like = qualifier.and_then(|module| {
            self.rewriters
                .files
                .get(file)?
                .imports
                .iter()
                .find(|it| module.split(['.', ':']).next() == Some(&it.local))
                .cloned()
        });
        let like = like.or_else(|| Some(Import::new("", qualifier?, "")));
        let wanted = Wanted {
            user: &user,
            home: &self.to,
            name: &found.name,
            is_type: self.is_type(&found.name),
            like: like.as_ref(),
            is_qualified: qualifier.is_some(),
        };
        let reference = self.language.reference(self, &wanted);
        let is_taken = |new: &Import| {
            let parsed = self.graph.parsed(&user, self.task);
            let mut declared = parsed.iter().flat_map(|it| {
                it.declarations().map(|(_, own)| (&it[own.name], it[own.scope].owner))
            });
            (qualifier.is_some() || shares_names)
                && user != self.from
                && declared.any(|(name, owner)| *name == new.local && owner.is_none())
        };
        let Some((spelling, import)) = reference.filter(|it| !it.1.as_ref().is_some_and(is_taken))
        else {
            self.doubt(
                file,
                bytes,
                format_args!("`{}` cannot be imported here under its name; mend it", found.name),
            );
            return Ok(());
        };
        if spelling != written && *file == self.from {
            self.edit_source(bytes, spelling);
        } else if spelling != written {
            self.rewriters.of(file)?.replacements.push((bytes, spelling));
        }
        import
            .into_iter()
            .try_for_each(|it| self.rewriters.of(&user).map(|user| user.add_import(it, None)))
    }

    /// Respells the dotted names in pages and settings, and lists the strings that may name the old place.
    fn respell_in_full(&mut self, family: &Family) -> Result<(), EditError> {
        let snapshot = self.graph.snapshot();
        let modules = self
            .language
            .dotted_name(snapshot, &self.from)
            .zip(self.language.dotted_name(snapshot, &self.to));
        let stem = self.from.name().split('.').next().unwrap_or_default().to_owned();
        let is_offered = self.language.is_front(snapshot, &self.from);
        self.draft
            .concerns
            .extend(family.occurrences.coverage.skipped().map(crate::Concern::of_gap));
        let places = Vec::from_iter(
            family
                .occurrences
                .items
                .iter()
                .filter(|it| it.verdict != Verdict::Other && !is_offered),
        );
        for in_file in places.chunk_by(|a, b| a.path == b.path) {
            let (path, source) = (&in_file[0].path, snapshot.read(&in_file[0].path)?);
            let text = Text::new(snapshot, path, source.as_str(), self.task);
            for place in in_file {
                let bytes = text.bytes(place.range);
                let (before, after) = text.around(&bytes);
                let is_code = languages::of(path).is_some() && !LanguageInfo::is_page(path.name());
                let passage = if is_code { text.passage(bytes.start).0 } else { Passage::Comment };
                let in_full = modules.as_ref().filter(|(old, _)| {
                    let start = before
                        .strip_suffix(['.', ':'])
                        .and_then(|it| it.strip_suffix(old.as_str()));
                    start.is_some_and(|it| !it.ends_with(|c| is_word(c) || c == '.'))
                        && !text.is_record()
                });
                let names_the_file =
                    occurrences(before, &stem).chain(occurrences(after, &stem)).next().is_some();
                match (in_full, place.verdict) {
                    (Some((old, new)), _)
                        if matches!(passage, Passage::Comment | Passage::String) =>
                    {
                        let module = bytes.start - 1 - old.len()..bytes.start - 1;
                        // A test replaces a name in the module that uses it, wherever that is declared.
                        if passage == Passage::String && before.contains("patch") {
                            self.draft.doubt(path, place.range, &family.name, Doubt::String);
                        } else if *path == self.from {
                            self.edit_source(module, new.clone());
                        } else if is_code {
                            self.rewriters.of(path)?.replacements.push((module, new.clone()));
                        } else {
                            self.draft.edit(path, text.range(&module), new);
                        }
                    }
                    (_, Verdict::Doubt(Doubt::Computed)) => {
                        self.draft.doubt(path, place.range, &family.name, Doubt::Computed)
                    }
                    (_, Verdict::Doubt(reason)) if names_the_file => {
                        self.draft.doubt(path, place.range, &family.name, reason)
                    }
                    _ if names_the_file && passage == Passage::Comment && !text.is_record() => {
                        self.draft.mentions.push((*place).clone().into())
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// The dotted path before a name, with its last separator.
pub(super) fn qualifier(text: &str, name: usize, separator: &str) -> Bytes<usize> {
    let mut start = name;
    while let Some(before) =
        text[..start].strip_suffix(separator).filter(|it| it.ends_with(is_word))
    {
        start = before.trim_end_matches(is_word).len();
    }
    start..name
}
