//! Gives a verdict to every place that spells the name of a family.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, places};
use aeromd_core::{Found, Position, Range, Scope, SkipReason, Skipped, WorkspacePath};
use aeromd_graph::{Doubt, Occurrence, Text, Verdict};
use aeromd_parse::symbols::{Expr, Passage};

use super::tokens::{BoundToken, Role};
use super::{Half, Suspect, Token};
use crate::SymbolError;

/// The tokens that were bound, each by its start and with its end.
type Bound<'a> = BTreeMap<(&'a WorkspacePath, Position), (Position, Verdict)>;

impl Suspect<'_> {
    /// Searches the text, and adds the uses and the doubts that only this finds. The code `spans`
    /// that name the family are uses where they stand in a comment. It also gives the other new uses.
    pub(super) fn account(
        &self,
        uses: &mut Vec<Token>,
        spans: &[Token],
        doubts: &mut Vec<(Token, Doubt)>,
        files: Option<&[WorkspacePath]>,
    ) -> Result<(Found<Occurrence>, Vec<Token>), SymbolError> {
        let (world, task) = (self.search.world, self.search.task);
        let all = self
            .search
            .bound
            .iter()
            .filter(|it| self.is_settled(it))
            .map(|it| (&world.file(it.file).path, it.range, Verdict::Other));
        let all = all
            .chain(doubts.iter().map(|(it, doubt)| (&it.path, it.range, Verdict::Doubt(*doubt))))
            .chain(uses.iter().map(|it| (&it.path, it.range, Verdict::Use)));
        let bound: Bound<'_> =
            all.map(|(path, range, verdict)| ((path, range.start), (range.end, verdict))).collect();
        let spans: BTreeSet<_> = spans.iter().map(|it| (&it.path, it.range)).collect();
        let selection = match files {
            _ if self.is_local() => world.snapshot.select_files([self.home().clone()]),
            Some(files) => world.snapshot.select_files(files.iter().cloned()),
            None => world.snapshot.select(&Scope::default(), task)?,
        };
        let judged = selection.search(task, |text| self.in_text(text, &bound, &spans))?;

        let (mut found, mut in_full) = (Found::new(Vec::new(), judged.coverage), Vec::new());
        for (occurrence, is_new) in judged.items {
            let token = || Token {
                path: occurrence.path.clone(),
                range: occurrence.range,
                half: Half::Whole,
            };
            match occurrence.verdict {
                Verdict::Use if is_new => {
                    let is_span = spans.contains(&(&occurrence.path, occurrence.range));
                    in_full.extend((!is_span).then(token));
                    uses.push(token());
                }
                Verdict::Doubt(doubt) if is_new => doubts.push((token(), doubt)),
                _ => {}
            }
            found.items.push(occurrence);
        }
        uses.sort();
        doubts.sort();
        let mut gaps = std::mem::take(&mut found.coverage.analysis.skipped);
        // Bytes that were not decoded can hide only a name that is not ASCII.
        gaps.retain(|it| it.reason != SkipReason::Encoding || !self.name().is_ascii());
        gaps.extend(self.gaps_in_code(&found.items));
        found.coverage.analysis = found.coverage.analysis.skipping(gaps);
        Ok((found, in_full))
    }

    /// Whether what a token was bound to is the last word on it. A library can hand back one of the
    /// workspace's own objects, as a mock or a `current_user` does.
    pub(crate) fn is_settled(&self, token: &BoundToken) -> bool {
        let Role::Uses(used, binding) = &token.role else { return true };
        let symbols = self.search.world.symbols(token.file, self.search.task);
        let could_be_ours = || match symbols[used.expression] {
            Expr::Member { receiver, .. } => {
                let holder = symbols[receiver].name().map_or("", |it| &symbols[it]);
                self.is_distinctive() || holder.starts_with("current")
            }
            _ => false,
        };
        let is_outside = binding.leaves && token.namers.is_empty();
        let is_dynamic = self.search.rules.naming.is_dynamic && self.is_member();
        !(token.is_open_mention() || (is_outside && is_dynamic && could_be_ours()))
    }

    /// What could make a use seem to mean something else. A file that parsed in part is no gap,
    /// since its words that were not bound are doubts.
    fn gaps_in_code(&self, occurrences: &[Occurrence]) -> Vec<Skipped> {
        let world = self.search.world;
        let files = occurrences.chunk_by(|a, b| a.path == b.path).map(|it| &it[0].path);
        let own = files
            .filter(|it| self.is_same_language(it))
            .filter_map(|it| world.gap(world.find(it)?));
        let configuration = world.snapshot.coverage().analysis.skipped.into_iter();
        let configuration =
            configuration.filter(|it| it.reason == SkipReason::Config && !self.is_local());
        own.filter(|it| it.reason != SkipReason::Syntax).chain(configuration).collect()
    }

    /// Each occurrence, and whether it is none of the bound tokens.
    fn in_text(
        &self,
        text: &Text<'_>,
        bound: &Bound<'_>,
        spans: &BTreeSet<(&WorkspacePath, Range)>,
    ) -> Vec<(Occurrence, bool)> {
        let mut found = Vec::new();
        for bytes in
            spellings(text.text, self.name()).take_while(|_| self.search.task.check().is_ok())
        {
            let range = text.range(&bytes);
            let nearest = bound.range(..=(text.path, range.start)).next_back();
            let holder =
                nearest.filter(|((path, _), (end, _))| *path == text.path && range.end <= *end);
            let is_span = spans.contains(&(text.path, range))
                && text.passage(bytes.start).0 == Passage::Comment;
            let known = holder.map(|it| it.1.1).filter(|&it| it != Verdict::Other || !is_span);
            let verdict = known
                .unwrap_or_else(|| if is_span { Verdict::Use } else { self.verdict(text, &bytes) });
            found.push((text.occurrence(&bytes, verdict), known.is_none()));
        }
        let computed = self.other_spellings(text).into_iter();
        found.extend(
            computed.map(|it| (text.occurrence(&it, Verdict::Doubt(Doubt::Computed)), true)),
        );
        found.sort();
        found
    }
}

/// A name can follow an escaped line break, a compiler's `-D` or `-U`, and the `$` of a Svelte store or a nested Java class.
fn spellings<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Bytes<usize>> + 't {
    let is_letter = |c: char| is_word(c) && c != '$';
    places(text, name).filter(move |bytes| {
        let before = &text[..bytes.start];
        let follows_a_mark = ["\\n", "-D", "-U"].iter().any(|it| before.ends_with(it));
        (!before.ends_with(is_letter) || follows_a_mark || name.starts_with('#'))
            && !text[bytes.end..].starts_with(is_letter)
    })
}
