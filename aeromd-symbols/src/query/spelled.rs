//! Adds to the bound uses of a symbol what only a search of the text shows.

use std::collections::BTreeSet;

use aeromd_core::{LineIndex, Order, Task};
use aeromd_graph::{Doubt, Occurrence, Text, Verdict};
use aeromd_parse::symbols::Passage;
use aeromd_parse::{ReferenceKind, UseKind};

use crate::edits::{Reach, Suspect};
use crate::world::{Decl, World};
use crate::{Sites, SymbolError, UseSite};

impl World {
    /// With `only_calls`, it adds only the places that could call the symbol.
    pub(super) fn with_spelled(
        &self,
        mut answer: Sites,
        first: Decl,
        only_calls: bool,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let search = self.search_from(first, task)?;
        let family = search.finish(first, None)?;
        let suspect = Suspect::new(&search, &family.declarations);
        answer.unresolved.retain(|it| it.depth > Some(1) || !suspect.is_out_of_reach(&it.path));

        let listed = answer.sites.iter().chain(&answer.unresolved);
        let listed: BTreeSet<_> = listed.map(|it| (it.path.clone(), it.range.start)).collect();
        let bound = search.bound.iter().filter(|it| suspect.is_settled(it));
        let bound: BTreeSet<_> =
            bound.map(|it| (&self.file(it.file).path, it.range.start)).collect();
        let is_wanted = |place: &&Occurrence| {
            let is_bound = bound.contains(&(&place.path, place.range.start));
            !listed.contains(&(place.path.clone(), place.range.start))
                && match place.verdict {
                    Verdict::Use => !is_bound && !only_calls,
                    Verdict::Doubt(_) => !is_bound || !only_calls,
                    Verdict::Prose => {
                        !only_calls && self.find(&place.path).is_some_and(|it| !self.is_page(it))
                    }
                    Verdict::Other => false,
                }
        };
        let added = Vec::from_iter(family.occurrences.items.iter().filter(is_wanted));
        for in_file in added.chunk_by(|a, b| a.path == b.path) {
            let (path, source) = (&in_file[0].path, self.snapshot.read(&in_file[0].path)?);
            let text = Text::new(&self.snapshot, path, source.as_str(), task);
            let uses_it = answer.sites.iter().any(|it| it.path == *path)
                || *path == self.file(first.file).path;
            for place in in_file {
                let (bytes, line) =
                    (text.bytes(place.range), text.lines().excerpt(place.range.start));
                let site = |kind| UseSite {
                    targets: vec![self.id(first, task)],
                    depth: only_calls.then_some(1),
                    ..UseSite::new(path.clone(), place.range, kind, Some(line.into()))
                };
                match place.verdict {
                    Verdict::Doubt(Doubt::Namesake) => {
                        answer.unresolved.push(site(UseKind::Write).in_doubt(Doubt::Namesake))
                    }
                    Verdict::Doubt(doubt) => {
                        answer.unresolved.push(site(UseKind::Read).in_doubt(doubt))
                    }
                    Verdict::Use if text.is_prose(&bytes) => {
                        answer.sites.push(site(UseKind::Mention))
                    }
                    Verdict::Use => answer.sites.push(site(UseKind::Read)),
                    _ if uses_it && suspect.is_distinctive() && is_a_label(&text, &bytes) => {
                        answer.sites.push(site(UseKind::Mention))
                    }
                    _ => {}
                }
            }
        }
        if !only_calls {
            answer.sites.extend(self.passed_on(first, task)?);
        }
        for list in [&mut answer.sites, &mut answer.unresolved] {
            list.order_by(|a, b| {
                (a.depth, &a.path, a.range.start).cmp(&(b.depth, &b.path, b.range.start))
            });
        }
        let unread = std::mem::take(&mut answer.coverage.analysis.unread);
        answer.coverage = family.occurrences.coverage;
        answer.coverage.analysis.unread = unread;
        Ok(answer)
    }

    /// The lines such as `export * from "./a"`, which pass a symbol on without naming it.
    fn passed_on(&self, decl: Decl, task: &Task) -> Result<Vec<UseSite>, SymbolError> {
        let (symbols, mut sites) = (self.symbols(decl.file, task), Vec::new());
        let is_exported = !symbols.declared(symbols.exports, symbols[decl.id].name).is_empty();
        if !is_exported || self.reach(decl, task) != Reach::Top {
            return Ok(sites);
        }
        let links = self.snapshot.backlinks(&self.file(decl.file).path)?.items;
        for link in links.into_iter().filter(|it| it.kind == ReferenceKind::ReExport) {
            let source = self.snapshot.read(&link.source)?;
            let line = LineIndex::new(source.as_str()).excerpt(link.range.start).to_owned();
            sites.extend(line.contains("* from").then(|| UseSite {
                targets: vec![self.id(decl, task)],
                ..UseSite::new(link.source, link.range, UseKind::Import, Some(line))
            }));
        }
        Ok(sites)
    }
}

/// Whether a name is a string that says what some code is about, as a test's title does.
fn is_a_label(text: &Text<'_>, name: &std::ops::Range<usize>) -> bool {
    let (passage, whole) = text.passage(name.start);
    passage == Passage::String && !text.text[whole.bytes()].contains([' ', '/'])
}
