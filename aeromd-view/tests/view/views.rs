use std::collections::BTreeSet;

use aeromd_core::Language;
use aeromd_graph::Workspace;
use aeromd_view::{
    Arrangement, Guide, Layout, Lens, NodeKind, Point, Preset, Simulation, View, ViewEdge, ViewNode,
};
use petgraph::algo::{dijkstra, has_path_connecting};
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use proptest::prelude::*;

const PYTHON: NodeKind = NodeKind::File(Language::Python);

fn view_of(count: usize, edges: &[(usize, usize)]) -> View {
    let id = |n: usize| format!("d{}/{n:03}", n % 3);
    let kind =
        |n: usize| if n.is_multiple_of(4) { NodeKind::File(Language::Markdown) } else { PYTHON };
    let nodes = (0..count).map(|n| ViewNode::new(&id(n), kind(n), "label", &id(n)[..2]));
    View::default()
        .extended(nodes, edges.iter().map(|&(a, b)| ViewEdge::new(&id(a), &id(b), ["import"])))
}

fn any_graph() -> impl Strategy<Value = (usize, Vec<(usize, usize)>)> {
    (0..40_usize).prop_flat_map(|count| {
        (Just(count), prop::collection::vec((0..=count, 0..=count), 0..=2 * count))
    })
}

fn edge_list(view: &View) -> impl Iterator<Item = (u32, u32)> {
    let last = view.nodes().len() as u32;
    view.ends().iter().map(|&(a, b)| (a as u32, b as u32)).chain([(last, last)])
}

fn ids(view: &View) -> Vec<&str> {
    view.nodes().iter().map(|node| &*node.id).collect()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn places_are_finite_distinct_and_repeatable((count, edges) in any_graph()) {
        let view = view_of(count, &edges);
        for &arrangement in Arrangement::ALL {
            let layout = Layout::new(&view, arrangement);
            prop_assert_eq!(&layout, &Layout::new(&view, arrangement));
            for (place, a) in layout.points().iter().enumerate() {
                prop_assert!(a.x.is_finite() && a.y.is_finite());
                prop_assert!(layout.points()[..place].iter().all(|&b| a.distance(b) > 3.0), "{arrangement}");
            }
        }
    }

    #[test]
    fn rings_are_hop_distances((count, edges) in any_graph()) {
        let view = view_of(count, &edges);
        let (layout, graph) = (Layout::new(&view, Arrangement::Radial), UnGraph::<(), ()>::from_edges(edge_list(&view)));
        let degree = |node| graph.neighbors(node).collect::<BTreeSet<_>>().len();
        let mut on_rings = 0;
        for (centre, &point) in layout.points().iter().enumerate() {
            let radii: Vec<_> = layout.guides().iter().filter_map(|guide| match *guide {
                Guide::Ring { at, radius, .. } if at.distance(point) < 0.01 => Some(radius),
                _ => None,
            }).collect();
            for (node, hops) in dijkstra(&graph, NodeIndex::new(centre), None, |_| 1_usize).into_iter().filter(|it| it.1 > 0 && !radii.is_empty()) {
                prop_assert!((layout.points()[node.index()].distance(point) - radii[hops - 1]).abs() < 0.01);
                prop_assert!(degree(node) <= degree(NodeIndex::new(centre)));
                on_rings += 1;
            }
            on_rings += usize::from(!radii.is_empty());
        }
        prop_assert_eq!(on_rings, view.nodes().iter().filter(|node| node.degree > 0).count());
    }

    #[test]
    fn no_edge_runs_backwards_outside_a_cycle((count, edges) in any_graph()) {
        let view = view_of(count, &edges);
        let (layout, graph) = (Layout::new(&view, Arrangement::Hierarchical), DiGraph::<(), ()>::from_edges(edge_list(&view)));
        for &(source, target) in view.ends() {
            let [from, to] = [source, target].map(|node| layout.points()[node]);
            let holds_both = |guide: &Guide| matches!(*guide, Guide::Cycle { at, size, .. } if [from, to].iter().all(|point| {
                (at.x..at.x + size.x).contains(&point.x) && (at.y..at.y + size.y).contains(&point.y)
            }));
            let is_in_cycle = has_path_connecting(&graph, NodeIndex::new(target), NodeIndex::new(source), None);
            prop_assert_eq!(layout.guides().iter().any(holds_both), is_in_cycle);
            prop_assert!(is_in_cycle || from.x < to.x);
        }
    }

    #[test]
    fn what_remains_keeps_its_place((count, edges) in any_graph(), earlier in 0..40_usize) {
        let (before, after) = (view_of(earlier, &edges), view_of(count, &edges));
        for &arrangement in Arrangement::ALL {
            let old = Layout::new(&before, arrangement);
            let new = old.updated(&after);
            for (node, &point) in after.nodes().iter().zip(new.points()) {
                prop_assert_eq!(old.point(&node.id).unwrap_or(point), point);
                prop_assert_eq!(new.points().iter().filter(|other| other.distance(point) < 1.0).count(), 1);
            }
        }
    }

    #[test]
    fn a_projection_keeps_its_budgets_and_accounts_for_every_node(
        (count, edges) in any_graph(), nodes in 0..45_usize, most_edges in 0..60_usize, bytes in 30..9000_usize, fold: bool,
    ) {
        let view = view_of(count, &edges);
        let lens = Lens::default().active("d1/001").fold(fold).max_nodes(nodes).max_edges(most_edges).max_bytes(bytes);
        let projection = view.project(&lens);
        let (shown, omitted) = (&projection.view, projection.omitted);
        prop_assert!(shown.nodes().len() <= nodes && shown.edges().len() <= most_edges);
        prop_assert!(serde_json::to_vec(shown).unwrap().len() <= bytes);
        prop_assert_eq!(shown.nodes().iter().map(|it| it.files.unwrap_or(1)).sum::<usize>() + omitted.nodes, count);
        prop_assert_eq!(projection.is_truncated(), shown.nodes().len() < count || shown.edges() != view.edges());
        prop_assert!(count < 2 || shown.nodes().is_empty() || shown.position("d1/001").is_some());
    }
}

#[test]
fn a_lens_hides_filters_highlights_and_folds() {
    let files = (0..6).map(|n| (format!("lib/m{n}.py"), "import hub"));
    let files = files.chain(
        [("hub.py", ""), ("docs/Café.md", "[[b]]"), ("docs/b.md", "")]
            .map(|(path, text)| (path.into(), text)),
    );
    let view = View::from(&Workspace::from_files(files).unwrap().snapshot().graph());
    let any = Lens::default;

    let documents = view.project(&any().hide([PYTHON]).filter("CAFE\u{301} doc"));
    assert_eq!(
        (ids(&documents.view), documents.omitted.hidden, documents.omitted.filtered),
        (vec!["docs/Café.md"], 7, 1)
    );
    let around = view.project(&any().active("docs/b.md").max_nodes(3)).view;
    assert_eq!(ids(&around), ["docs/Café.md", "docs/b.md", "hub.py"]);
    assert_eq!(
        around.nodes().iter().map(|it| it.distance).collect::<Vec<_>>(),
        [Some(1), Some(0), None]
    );

    let folded = view.project(&any().fold(true).max_nodes(6));
    assert_eq!(ids(&folded.view), ["docs/Café.md", "docs/b.md", "hub.py", "lib/", "lib/m0.py"]);
    assert!(folded.view.edges().contains(&ViewEdge::new("lib/", "hub.py", ["import"])));
    assert_eq!(folded.omitted.folded, 5);
}

#[test]
fn kinds_have_columns_and_one_kind_has_a_grid() {
    let columns = |view: &View| {
        let layout = Layout::new(view, Arrangement::Grouped);
        view.nodes()
            .iter()
            .zip(layout.points())
            .map(|(node, at)| (node.kind, at.x as i32))
            .collect::<BTreeSet<_>>()
            .len()
    };
    let view = view_of(20, &[]);
    assert_eq!(
        (columns(&view), columns(&view.project(&Lens::default().only(&[PYTHON])).view)),
        (2, 3)
    );
}

#[test]
fn a_pinned_node_stays_and_draws_its_neighbours_along() {
    let view = view_of(3, &[(0, 1), (1, 2)]);
    let mut simulation =
        Simulation::resume(&view, &Layout::new(&view, Arrangement::Network), Preset::Lively);
    let far = Point::new(5000.0, 0.0);
    simulation.pin("d0/000", far);
    simulation.pin("d1/001", Point::new(f32::NAN, 0.0));
    assert!(simulation.step());
    let layout = simulation.settle();
    assert_eq!(layout.point("d0/000"), Some(far));
    assert!(layout.points().iter().all(|point| point.distance(far) < 500.0));
}

#[test]
fn separate_parts_are_packed() {
    let view = view_of(200, &(0..100).map(|n| (2 * n, 2 * n + 1)).collect::<Vec<_>>());
    for arrangement in [Arrangement::Network, Arrangement::Radial, Arrangement::Hierarchical] {
        let (low, high) = Layout::new(&view, arrangement).bounds();
        let (width, height) = (high.x - low.x, high.y - low.y);
        assert!(
            (1.0..2.5).contains(&(width / height)) && width * height < 100.0 * 200.0 * 200.0,
            "{arrangement}"
        );
    }
}
