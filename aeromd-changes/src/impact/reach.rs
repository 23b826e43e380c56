//! What uses the changed symbols, and what refers to the changed files.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use aeromd_core::{Order, SkipReason, Skipped, Task, WorkspacePath};
use aeromd_graph::{Dependents, Reached, Role, Traversal};
use aeromd_symbols::{SymbolError, SymbolGraph, SymbolId, UseKind};

use super::paths::PathEdges;
use super::{Affected, Reason, Subject};
use crate::{ChangeError, Changes};

// Symbols only order and explain what the file graph lists, so these limits hide no file.
const DEEPEST: u32 = 4;
const MOST_SYMBOLS: usize = 200;
/// How many files may be parsed for the uses of what changed, and how many more for the rest.
const FILES_FOR_USES: usize = 400;
const FILES_BEYOND: usize = 24;

#[derive(Default)]
pub(super) struct Reach {
    /// The uses in each file, nearest first.
    pub(super) uses: BTreeMap<WorkspacePath, Vec<Use>>,
    /// The files from which the file graph leads to a changed one.
    pub(super) files: BTreeMap<WorkspacePath, Reached>,
    /// The settings of test runners that lead to a changed file.
    pub(super) test_settings: BTreeSet<WorkspacePath>,
    pub(super) paths: PathEdges,
    pub(super) gaps: Vec<Skipped>,
}

pub(super) struct Use {
    /// One for a use of a changed symbol itself.
    pub(super) depth: u32,
    pub(super) line: u32,
    pub(super) within: Option<SymbolId>,
    /// The changed symbol that it leads to, and the one that it names.
    pub(super) origin: Arc<str>,
    named: Arc<str>,
}

impl Use {
    pub(super) fn reason(&self) -> Reason {
        Reason::Uses {
            name: self.origin.to_string(),
            through: (self.depth > 1).then(|| self.named.to_string()),
        }
    }
}

impl Reach {
    pub(super) fn of(
        changes: &Changes,
        subject: &Subject,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let mut reach = Self::default();
        let present = subject.present.iter().map(|it| it.id.clone());
        reach.follow(changes, &changes.head, present, DEEPEST, task)?;
        reach.follow(changes, &changes.base, subject.former.iter().cloned(), 1, task)?;
        reach.uses.values_mut().for_each(|uses| uses.order_by_key(|it| (it.depth, it.line)));

        let gone: Vec<_> = changes.departed().collect();
        if !gone.is_empty() {
            reach.add(changes, changes.base().dependents(gone, Traversal::default())?, 0);
        }
        let mut paths = PathEdges::of(changes.head(), task)?;
        reach.gaps.append(&mut paths.gaps);
        // Links and imports are followed from the changed files, then the paths to all of those, and so on.
        let (mut starts, mut distance) = (Vec::from_iter(subject.files.keys().cloned()), 0);
        let mut followed = BTreeSet::new();
        while !starts.is_empty() {
            reach.add(changes, changes.head().dependents(&starts, Traversal::default())?, distance);
            let reached = reach.files.iter().map(|(path, it)| (path.clone(), it.distance));
            let mut fresh =
                Vec::from_iter(subject.files.keys().map(|it| (it.clone(), 0)).chain(reached));
            fresh.retain(|(path, distance)| {
                (*distance == 0 || Role::of(path) != Role::Document)
                    && followed.insert(path.clone())
            });
            fresh.order_by_key(|it| it.1);
            starts.clear();
            for (target, steps) in &fresh {
                for reference in paths.to(target) {
                    let source = &reference.evidence.source;
                    if reference.is_for_tests() || changes.head().configures_tests(source) {
                        reach.test_settings.insert(source.clone());
                    }
                    if !reach.files.contains_key(source) && !subject.files.contains_key(source) {
                        reach.files.insert(
                            source.clone(),
                            Reached::new(source.clone(), steps + 1, target.clone()),
                        );
                        distance = if starts.is_empty() { steps + 1 } else { distance };
                        starts.push(source.clone());
                    }
                }
            }
        }
        reach.paths = paths;
        Ok(reach)
    }

    /// Takes in what depends on some files, which are so many steps from the change.
    fn add(&mut self, changes: &Changes, dependents: Dependents, steps: usize) {
        // The paths in templates, styles and scripts have been read, and other formats are searched.
        let gaps = dependents.coverage.analysis.skipped.into_iter();
        self.gaps.extend(gaps.filter(|it| it.reason != SkipReason::Unread));
        for mut reached in [dependents.code, dependents.tests, dependents.documents].concat() {
            reached.distance += steps;
            let path = changes.followed(&reached.id).clone();
            let is_nearer = self.files.get(&path).is_none_or(|it| reached.distance < it.distance);
            if is_nearer && changes.head().is_file(&path) {
                self.files.insert(path, reached);
            }
        }
    }

    /// Goes from symbols to their uses, and on to the symbols that those are in.
    fn follow(
        &mut self,
        changes: &Changes,
        graph: &SymbolGraph,
        starts: impl Iterator<Item = SymbolId>,
        deepest: u32,
        task: &Task,
    ) -> Result<(), ChangeError> {
        let mut waiting: VecDeque<_> =
            starts.take(MOST_SYMBOLS).map(|id| (Arc::<str>::from(id.name()), id, 1)).collect();
        let mut seen: BTreeSet<_> = waiting.iter().map(|it| it.1.clone()).collect();
        let (mut searched, mut room) = (BTreeSet::new(), [FILES_FOR_USES, FILES_BEYOND]);
        while let Some((origin, id, depth)) = waiting.pop_front() {
            let named = Arc::<str>::from(id.name());
            let holders = graph.holders(named.rsplit('.').next().unwrap_or_default(), task);
            let unread = holders
                .iter()
                .filter(|it| !searched.contains(*it) && Role::of(it) != Role::Document);
            let room = &mut room[usize::from(depth > 1)];
            let Some(left) = room.checked_sub(unread.count()) else { continue };
            *room = left;
            searched.extend(holders);

            let found = match graph.bound_references(&id, task) {
                Err(SymbolError::NotFound(_) | SymbolError::Ambiguous { .. }) => continue,
                other => other?,
            };
            let gaps = found.coverage.analysis.skipped.into_iter();
            self.gaps.extend(gaps.filter(|it| {
                depth == 1
                    && (it.reason != SkipReason::Unread || graph.gap(&it.path, task).is_some())
            }));
            for site in found.sites {
                let is_page = Role::of(&site.path) == Role::Document;
                let is_bearing = match site.kind {
                    UseKind::Mention => is_page && depth == 1,
                    kind => kind != UseKind::Import,
                };
                let path = changes.followed(&site.path);
                if !is_bearing || site.within.as_ref() == Some(&id) || !changes.head().is_file(path)
                {
                    continue;
                }
                if let Some(within) = site.within.as_ref().filter(|_| depth < deepest)
                    && seen.len() < MOST_SYMBOLS
                    && seen.insert(within.clone())
                {
                    waiting.push_back((origin.clone(), within.clone(), depth + 1));
                }
                let (line, origin, named) =
                    (site.range.start.line + 1, origin.clone(), named.clone());
                let found = Use { depth, line, within: site.within, origin, named };
                self.uses.entry(path.clone()).or_default().push(found);
            }
        }
        Ok(())
    }

    /// A file with its nearest use, or else with its way through the file graph.
    pub(super) fn describe(&self, path: &WorkspacePath) -> Option<Affected> {
        if let Some(uses @ [nearest, ..]) = self.uses.get(path).map(Vec::as_slice) {
            let mut seen = BTreeSet::new();
            let symbols =
                uses.iter().filter_map(|it| it.within.clone()).filter(|it| seen.insert(it.clone()));
            let affected = Affected::new(path.clone(), nearest.reason());
            return Some(Affected {
                line: Some(nearest.line),
                symbols: symbols.collect(),
                ..affected
            });
        }
        let reached = self.files.get(path)?;
        let reason = Reason::RefersTo { file: reached.via.clone()?, distance: reached.distance };
        Some(Affected::new(path.clone(), reason))
    }

    /// Every file. A page that only leads to another page is left out.
    pub(super) fn nearest_first(&self) -> impl Iterator<Item = Affected> {
        let is_far_page = |it: &Reached| it.distance > 1 && Role::of(&it.id) == Role::Document;
        let by_use = self.uses.iter().map(|(path, uses)| (0, uses[0].depth as usize, path));
        let others = self
            .files
            .iter()
            .filter(|(path, it)| !self.uses.contains_key(*path) && !is_far_page(it));
        let all: BTreeSet<_> =
            by_use.chain(others.map(|(path, it)| (1, it.distance, path))).collect();
        all.into_iter().filter_map(|(_, _, path)| self.describe(path))
    }
}
