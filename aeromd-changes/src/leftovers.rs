//! What still spells a path or a name that a change has taken away.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::occurrences;
use aeromd_core::{LineIndex, Scope, Task, WorkspacePath};
use aeromd_graph::{Earlier, Occurrence, Problem, ProblemCode, Text, Verdict};
use aeromd_symbols::{SymbolError, SymbolId};

use crate::{ChangeError, Changes, Status};

/// A change that takes away more symbols is too wide for each to be searched for.
const MOST_SYMBOLS: usize = 100;
/// More places than this of one name are reported as one problem, with their count.
const MOST_PLACES: usize = 20;

impl Changes {
    /// The paths and tasks that led somewhere at the base.
    pub(crate) fn lost_paths(&self, task: &Task) -> Result<Vec<Problem>, ChangeError> {
        let text = |path: &WorkspacePath| {
            let moved = self.revised(path).and_then(|it| it.change.previous_path.as_ref());
            self.base().read(moved.unwrap_or(path)).ok()
        };
        let earlier = Earlier {
            removed: self.departed().cloned().collect(),
            edited: self.files().map(|it| it.path.clone()).collect(),
            text: Box::new(text),
        };
        Ok(self.head().lost_references(
            &[earlier],
            &Scope::default(),
            ProblemCode::Missing,
            task,
        )?)
    }

    /// The places that were in doubt for a symbol at the base, and that spell its name although it is gone.
    pub(crate) fn leftovers(&self, task: &Task) -> Result<Vec<Problem>, ChangeError> {
        let gone = self.symbols.iter().filter_map(|change| match change.status {
            Status::Removed => Some((&change.symbol.id, "was removed".to_owned())),
            Status::Renamed => Some((
                change.previous_id.as_ref()?,
                format!("was renamed to `{}`", change.symbol.name),
            )),
            _ => None,
        });
        let gone = Vec::from_iter(gone.take(MOST_SYMBOLS));
        if gone.is_empty() {
            return Ok(Vec::new());
        }
        let names = BTreeSet::from_iter(gone.iter().map(|it| own_name(it.0)));
        let spelled = self.head().select(&Scope::default(), task)?.search(task, |text| {
            let held = names.iter().filter(|it| occurrences(text.text, it).next().is_some());
            held.map(|&name| (name, text.path.clone())).collect()
        })?;
        let mut spellers = BTreeMap::<_, Vec<_>>::new();
        for (name, path) in spelled.items {
            let moved = self.revised(&path).and_then(|it| it.change.previous_path.clone());
            spellers.entry(name).or_default().push(moved.unwrap_or(path));
        }
        let mut problems = Vec::new();
        for (id, fate) in gone {
            let Some(files) = spellers.get(own_name(id)) else { continue };
            let places = match self.base.occurrences(id, Some(files), task) {
                Err(SymbolError::NotFound(_) | SymbolError::Ambiguous { .. }) => continue,
                found => found?.items,
            };
            if !self.has_a_relative(id, &places, task)? {
                problems.extend(self.still_spelled(own_name(id), &fate, &places, task)?);
            }
        }
        Ok(problems)
    }

    /// Whether an overload, an override or a base still has the name.
    fn has_a_relative(
        &self,
        id: &SymbolId,
        places: &[Occurrence],
        task: &Task,
    ) -> Result<bool, ChangeError> {
        let remaining = self.head.find(own_name(id), task)?.items;
        let is_related = |symbol: &aeromd_symbols::Symbol| {
            let earlier = self.base.find(&symbol.id, task).map(|it| it.items).unwrap_or_default();
            earlier.iter().any(|symbol| {
                places.iter().any(|it| {
                    it.verdict == Verdict::Use
                        && (&it.path, it.range) == (&symbol.path, symbol.selection_range)
                })
            })
        };
        Ok(remaining.iter().take(MOST_SYMBOLS).any(is_related))
    }

    fn still_spelled(
        &self,
        name: &str,
        fate: &str,
        places: &[Occurrence],
        task: &Task,
    ) -> Result<Vec<Problem>, ChangeError> {
        let mut problems = Vec::new();
        for in_file in places.chunk_by(|a, b| a.path == b.path) {
            let (old_path, path) = (&in_file[0].path, self.followed(&in_file[0].path));
            let (old, new) = (self.base().read(old_path)?, self.head().read(path)?);
            let (old, lines) = (
                Text::new(self.base(), old_path, old.as_str(), task),
                LineIndex::new(new.as_str()),
            );
            let is_unproved = |place: &&Occurrence| match place.verdict {
                Verdict::Doubt(doubt) => {
                    place.text == name && doubt != aeromd_graph::Doubt::Namesake
                }
                // The uses in code are judged by what they now mean, and a page only speaks.
                Verdict::Use => {
                    let bytes = old.bytes(place.range);
                    !old.is_prose(&bytes)
                        && old.doubt_at(bytes.start) != aeromd_graph::Doubt::Unresolved
                        && old.around(&bytes).0.ends_with(['.', ':'])
                        && old.doubt_at(bytes.start) != aeromd_graph::Doubt::Template
                }
                Verdict::Other | Verdict::Prose => false,
            };
            let earlier: BTreeSet<_> = in_file
                .iter()
                .filter(is_unproved)
                .map(|it| old.lines().excerpt(it.range.start))
                .collect();
            let ranges = occurrences(new.as_str(), name).map(|it| lines.range(it.into()));
            let mut ranges =
                Vec::from_iter(ranges.filter(|it| earlier.contains(lines.excerpt(it.start))));
            ranges.dedup_by_key(|it| it.start.line);
            let message = format!("`{name}` {fate}, and this may still mean it; look at it");
            problems.extend(ranges.into_iter().map(|it| {
                Problem::at(path, it, ProblemCode::Leftover, message.clone(), name.into())
            }));
        }
        if let Some(more) = problems.len().checked_sub(1).filter(|it| *it >= MOST_PLACES) {
            problems.truncate(1);
            problems[0].message = format!(
                "`{name}` {fate}, and this and {more} more places may still mean it; search for it"
            );
        }
        Ok(problems)
    }
}

fn own_name(id: &SymbolId) -> &str {
    id.name().rsplit('.').next().unwrap_or_default()
}
