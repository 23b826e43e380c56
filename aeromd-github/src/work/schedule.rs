//! Dates from estimates and blockers. Each task starts as early as it can.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::Order;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use super::{Document, LinkKind};
use crate::{Date, ItemId, Relation, Repository, State};

/// The items that have an estimate or take part in blocking, and are not known to be closed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Schedule {
    /// Those that have dates, by start.
    pub tasks: Vec<ScheduledTask>,
    /// The sets of items that block one another.
    pub cycles: Vec<Vec<ItemId>>,
    /// The items that wait for a cycle.
    pub stuck: Vec<ItemId>,
}

/// One item with dates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScheduledTask {
    /// Its first working day.
    pub start: Date,
    /// Its last.
    pub end: Date,
    /// The item.
    pub item: ItemId,
    /// Its title, if it was captured.
    pub title: Option<String>,
    /// Whether it has an estimate. Without one its end is unknown, and what it blocks waits one day.
    pub estimated: bool,
    /// The sprint in which it starts, counted from one.
    pub sprint: i64,
    /// The tasks that must end first.
    pub blocked_by: Vec<ItemId>,
}

impl Document {
    /// The schedule. It starts `today` unless the document says when.
    pub fn schedule(&self, today: Date) -> Schedule {
        let calendar = self.parts.schedule.as_ref();
        let first = calendar.map_or(today, |it| it.start).working_day();
        let sprint_days =
            calendar.and_then(|it| it.sprint_days).map_or(10, |it| i64::from(it.get()));
        let (ids, graph) = self.blocking();

        let (mut schedule, mut ends) = (Schedule::default(), BTreeMap::<NodeIndex, i64>::new());
        // Edges lead to blockers, so those come first.
        for part in kosaraju_scc(&graph) {
            let node = part[0];
            if part.len() > 1 || graph.contains_edge(node, node) {
                schedule.cycles.push(
                    BTreeSet::from_iter(part.iter().map(|it| ids[it.index()].clone()))
                        .into_iter()
                        .collect(),
                );
                continue;
            }
            let (item, blockers) =
                (ids[node.index()].clone(), BTreeSet::from_iter(graph.neighbors(node)));
            let Some(free) =
                blockers.iter().try_fold(first, |day, it| Some(day.max(ends.get(it)? + 1)))
            else {
                schedule.stuck.push(item);
                continue;
            };
            let estimate = self.parts.estimates.iter().find(|it| it.item == item);
            let by_date = estimate.and_then(|it| it.start).map(Date::working_day);
            let by_sprint = estimate
                .and_then(|it| it.sprint)
                .map(|it| first + (i64::from(it.get()) - 1) * sprint_days);
            let start = by_date.into_iter().chain(by_sprint).fold(free, i64::max);
            let end = start + estimate.map_or(1, |it| it.days.ceil() as i64) - 1;
            ends.insert(node, end);
            schedule.tasks.push(ScheduledTask {
                start: Date::of_working_day(start),
                end: Date::of_working_day(end),
                title: self.item(&item).map(|it| it.title.clone()),
                item,
                estimated: estimate.is_some(),
                sprint: (start - first) / sprint_days + 1,
                blocked_by: blockers.iter().map(|it| ids[it.index()].clone()).collect(),
            });
        }
        schedule.tasks.order_by(|a, b| (a.start, &a.item).cmp(&(b.start, &b.item)));
        schedule
    }

    /// The items to schedule, in order, and an edge from each to each of its blockers.
    fn blocking(&self) -> (Vec<ItemId>, DiGraph<(), ()>) {
        let local = self.parts.links.iter().filter(|it| it.kind == LinkKind::Blocks);
        let local = local.filter_map(|it| Some([it.to.parse().ok()?, it.from.clone()]));
        let captured = self.items().flat_map(|(id, item)| {
            // A blocker that a complete capture of open work lacks is closed.
            let may_be_open = |other: &ItemId| {
                self.item(other).is_some()
                    || !self.snapshots.get(&other.repository).is_some_and(|it| it.0.complete)
            };
            item.links
                .iter()
                .filter(move |it| it.relation == Relation::BlockedBy && may_be_open(&it.item))
                .map(move |it| [id.clone(), it.item.clone()])
        });
        let is_open = |id: &ItemId| self.item(id).is_none_or(|it| it.state == State::Open);
        let pairs: Vec<[ItemId; 2]> =
            local.chain(captured).filter(|pair| pair.iter().all(is_open)).collect();
        let estimated = self.parts.estimates.iter().map(|it| &it.item).filter(|it| is_open(it));
        let ids = Vec::from_iter(
            estimated.chain(pairs.iter().flatten()).cloned().collect::<BTreeSet<_>>(),
        );

        let mut graph = DiGraph::new();
        let nodes: BTreeMap<_, _> = ids.iter().map(|id| (id, graph.add_node(()))).collect();
        graph.extend_with_edges(
            pairs.iter().map(|[blocked, blocker]| (nodes[blocked], nodes[blocker])),
        );
        (ids, graph)
    }
}

impl Schedule {
    /// Only the items of some repositories. Their dates still wait for blockers elsewhere.
    #[must_use]
    pub fn within(mut self, repositories: &[Repository]) -> Self {
        let is_kept = |id: &ItemId| repositories.contains(&id.repository);
        self.tasks.retain(|it| is_kept(&it.item));
        self.cycles.retain(|it| it.iter().any(is_kept));
        self.stuck.retain(is_kept);
        self
    }
}
