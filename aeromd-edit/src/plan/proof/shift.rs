//! From a place before a plan to the same place after it.

use std::collections::BTreeMap;

use aeromd_core::{LineIndex, Position, Range, WorkspacePath};
use aeromd_graph::{Error, Snapshot};

use crate::moves::Moves;
use crate::{EditPlan, TextEdit};

pub(super) struct Shift {
    pub(super) moves: Moves,
    /// By a file's path before the plan, and in order.
    edits: BTreeMap<WorkspacePath, Vec<Replaced>>,
}

#[derive(Clone, Copy)]
struct Replaced {
    old: Range,
    new: Range,
}

impl Replaced {
    /// Where a position after it goes.
    fn carry(self, position: Position) -> Position {
        let (old, new) = (self.old.end, self.new.end);
        match position.line.saturating_sub(old.line) {
            0 => Position::new(
                new.line,
                new.character + position.character.saturating_sub(old.character),
            ),
            lines => Position::new(new.line + lines, position.character),
        }
    }
}

impl Shift {
    pub(super) fn new(plan: &EditPlan, snapshot: &Snapshot) -> Result<Self, Error> {
        let moves =
            plan.moves.iter().map(|it| Ok((snapshot.path(&it.from)?, snapshot.path(&it.to)?)));
        let edits = plan.edits.iter().map(|it| Ok((snapshot.path(&it.path)?, replaced(&it.edits))));
        Ok(Self {
            moves: Moves::new(moves.collect::<Result<_, Error>>()?),
            edits: edits.collect::<Result<_, Error>>()?,
        })
    }

    pub(super) fn edited(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.edits.keys()
    }

    fn of(&self, file: &WorkspacePath) -> &[Replaced] {
        self.edits.get(file).map_or(&[], Vec::as_slice)
    }

    /// What a stretch becomes, with the whole of each edit that it overlaps.
    pub(super) fn range(&self, file: &WorkspacePath, range: Range) -> Range {
        let edits = self.of(file);
        let carry = |passed: usize, at| edits[..passed].last().map_or(at, |it| it.carry(at));
        let passed = edits.partition_point(|it| it.old.end <= range.start);
        let start = match edits.get(passed) {
            Some(edit) if edit.old.start <= range.start => edit.new.start,
            _ => carry(passed, range.start),
        };
        let passed = edits.partition_point(|it| it.old.end < range.end);
        let end = match edits.get(passed) {
            Some(edit) if edit.old.start < range.end => edit.new.end,
            _ => carry(passed, range.end),
        };
        Range { start, end: end.max(start) }
    }

    fn overlapping(&self, file: &WorkspacePath, range: Range) -> impl Iterator<Item = &Replaced> {
        let edits = self.of(file);
        let later = &edits[edits.partition_point(|it| it.old.end <= range.start)..];
        later.iter().take_while(move |it| it.old.start < range.end)
    }

    pub(super) fn touches(&self, file: &WorkspacePath, range: Range) -> bool {
        self.overlapping(file, range).next().is_some()
    }

    /// Whether an edit replaces a stretch together with something around it.
    pub(super) fn swallows(&self, file: &WorkspacePath, range: Range) -> bool {
        self.overlapping(file, range).any(|it| it.old.start < range.start || range.end < it.old.end)
    }

    /// Where the edit stood that wrote some of a stretch of the new text.
    pub(super) fn author(&self, file: &WorkspacePath, new: Range) -> Option<Range> {
        let edits = self.of(file);
        let next = edits.get(edits.partition_point(|it| it.new.end <= new.start))?;
        (next.new.start < new.end).then_some(next.old)
    }

    /// Where a stretch of the new text was, or the edit that wrote it.
    pub(super) fn origin(&self, file: &WorkspacePath, new: Range) -> Range {
        let edits = self.of(file);
        let last = edits[..edits.partition_point(|it| it.new.end <= new.start)].last();
        let back = |at| last.map_or(at, |it| Replaced { old: it.new, new: it.old }.carry(at));
        self.author(file, new).unwrap_or(Range { start: back(new.start), end: back(new.end) })
    }
}

fn replaced(edits: &[TextEdit]) -> Vec<Replaced> {
    let mut all: Vec<Replaced> = Vec::with_capacity(edits.len());
    for edit in edits {
        let start = all.last().map_or(edit.range.start, |it| it.carry(edit.range.start));
        let end = match LineIndex::new(&edit.new_text).position(u32::MAX) {
            Position { line: 0, character } => {
                Position::new(start.line, start.character + character)
            }
            Position { line, character } => Position::new(start.line + line, character),
        };
        all.push(Replaced { old: edit.range, new: Range { start, end } });
    }
    all
}

/// Whether a stretch starts within another.
pub(super) fn starts_in(inner: Range, outer: Range) -> bool {
    outer.start <= inner.start && (inner.start < outer.end || inner.start == outer.start)
}
