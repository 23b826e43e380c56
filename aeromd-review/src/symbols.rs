//! The symbols that a change alters, with their uses.

use std::collections::BTreeSet;

use aeromd_changes::{Changes, Edit, Status, SymbolChange};
use aeromd_core::Task;
use aeromd_graph::Role;
use aeromd_symbols::{UseKind, UseSite};
use serde::{Deserialize, Serialize};

use crate::Hunk;

/// How many uses are listed of each kind, and how many where all of them may have to change.
const LISTED: [usize; 2] = [5, 20];
/// The characters of JSON that all listed uses may take.
const BUDGET: usize = 40_000;
/// The uses of further symbols are not sought.
const MOST_SOUGHT: usize = 200;
/// The most symbols that are listed apart from hunks.
const MOST_APART: usize = 200;

/// A symbol that differs between the base and the head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReviewedSymbol"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ChangedSymbol {
    /// Its id.
    pub symbol: String,
    /// Its first uses in code: five, or twenty if its signature, name or place changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Caller>,
    /// The same in tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Caller>,
    /// How many uses there are of both kinds, if they were sought. What is gone has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_uses: Option<usize>,
}

/// A use of a changed symbol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Caller {
    /// Its file.
    pub path: String,
    /// Its line, counted from one.
    pub line: u32,
    /// That line.
    pub text: String,
}

impl ChangedSymbol {
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Caller> {
        self.callers.iter().chain(&self.tests)
    }
}

/// Hands out the symbols of a change, each with its uses the first time.
pub(crate) struct Symbols<'a> {
    changes: &'a Changes,
    task: &'a Task,
    /// For each symbol that has been handed out, how many uses it has.
    totals: Vec<Option<Option<usize>>>,
    sought: usize,
    room: usize,
    /// Whether a symbol or its uses were left out.
    pub(crate) is_cut: bool,
}

impl<'a> Symbols<'a> {
    pub(crate) fn new(changes: &'a Changes, task: &'a Task) -> Self {
        let totals = vec![None; changes.symbols().len()];
        Self { changes, task, totals, sought: 0, room: BUDGET, is_cut: false }
    }

    /// For each hunk of a file, the symbols that it changes.
    pub(crate) fn in_hunks(&mut self, path: &str, hunks: &[Hunk]) -> Vec<Vec<ChangedSymbol>> {
        let all = self.changes.symbols().iter().enumerate();
        let own = all.filter(|(_, it)| it.symbol.path == *path && it.status != Status::Removed);
        let own = Vec::from_iter(own.map(|(place, it)| (place, it.symbol.range)));
        let innermost = |line: u32| {
            let around =
                own.iter().rfind(|(_, it)| (it.start.line + 1..=it.end.line + 1).contains(&line));
            around.map(|it| it.0)
        };
        let edited = |hunk: &Hunk| BTreeSet::from_iter(hunk.edited_lines().filter_map(innermost));
        let mut held = Vec::from_iter(hunks.iter().map(edited));
        let placed = BTreeSet::from_iter(held.iter().flatten().copied());
        // A doc comment or an attribute can stand above the lines of its symbol.
        for (place, range) in own.iter().filter(|(place, _)| !placed.contains(place)) {
            let above = hunks.iter().rposition(|it| it.start_line <= range.start.line + 1);
            above.into_iter().for_each(|hunk| held[hunk].extend([place]));
        }
        held.into_iter()
            .map(|places| places.into_iter().map(|it| self.take(it)).collect())
            .collect()
    }

    /// Those that no hunk has had.
    pub(crate) fn rest(&mut self) -> Vec<ChangedSymbol> {
        let left = Vec::from_iter((0..self.totals.len()).filter(|&it| self.totals[it].is_none()));
        self.is_cut |= left.len() > MOST_APART;
        left.into_iter().take(MOST_APART).map(|it| self.take(it)).collect()
    }

    fn take(&mut self, place: usize) -> ChangedSymbol {
        let change = &self.changes.symbols()[place];
        let (symbol, total_uses) = (change.symbol.id.to_string(), self.totals[place].flatten());
        let mut taken =
            ChangedSymbol { symbol, callers: Vec::new(), tests: Vec::new(), total_uses };
        if self.totals[place].is_none() && change.status != Status::Removed {
            let is_whole = self.add_uses(&mut taken, change).is_some();
            self.is_cut |= !is_whole;
        }
        self.totals[place] = Some(taken.total_uses);
        taken
    }

    fn add_uses(&mut self, symbol: &mut ChangedSymbol, change: &SymbolChange) -> Option<()> {
        self.sought = Some(self.sought + 1).filter(|&it| it <= MOST_SOUGHT)?;
        let found = self.changes.symbol_graph().bound_references(&change.symbol.id, self.task);
        let mut sites = found.ok()?.sites;
        sites.retain(|it| !matches!(it.kind, UseKind::Import | UseKind::Mention));
        symbol.total_uses = Some(sites.len());
        sites.sort_by_key(|it| !it.kind.is_call());
        let mut lines = BTreeSet::new();
        sites.retain(|it| lines.insert((it.path.clone(), it.range.start.line)));

        let binds_users = change.edit == Some(Edit::Signature) || change.previous_id.is_some();
        let caller = |site: &UseSite| Caller {
            path: site.path.to_string(),
            line: site.range.start.line + 1,
            text: site.line.clone().unwrap_or_default(),
        };
        let mut lists: [Vec<_>; 2] = [Role::Code, Role::Test].map(|role| {
            let own = sites.iter().filter(|it| Role::of(&it.path) == role);
            own.take(LISTED[usize::from(binds_users)]).map(caller).collect()
        });
        // Each symbol that is still to come keeps its share, so that it has a use too.
        let later = self.totals.len().min(MOST_SOUGHT).saturating_sub(self.sought);
        let own_room = self.room.saturating_sub(later * BUDGET / MOST_SOUGHT);
        let count = |lists: &[Vec<Caller>; 2]| lists[0].len() + lists[1].len();
        let wanted = count(&lists);
        while count(&lists) > 1 && crate::json_characters(&lists) > own_room {
            lists[1].pop().or_else(|| lists[0].pop());
        }
        self.room = self.room.checked_sub(crate::json_characters(&lists))?;
        let is_whole = count(&lists) == wanted;
        [symbol.callers, symbol.tests] = lists;
        is_whole.then_some(())
    }
}
