use aeromd_core::Position;
use aeromd_graph::{Direction, Error, Reached, Resolution, Rule, Snapshot, Traversal};
use aeromd_parse::ReferenceKind;

use crate::{arrows, open};

fn shop() -> Snapshot {
    open(&[
        ("README.md", "[cart](shop/cart.py) ![](logo.png)"),
        ("guide.md", "[[README]]"),
        ("logo.png", ""),
        ("alone.md", ""),
        ("shop/__init__.py", ""),
        ("shop/cart.py", "import os\nfrom . import tax"),
        ("shop/tax.py", "if TYPE_CHECKING:\n    from .cart import Cart"),
        ("tests/test_cart.py", "import shop.cart"),
    ])
}

fn distances(reached: &[Reached]) -> Vec<(&str, usize)> {
    reached.iter().map(|it| (it.id.as_str(), it.distance)).collect()
}

#[test]
fn evidence_has_the_place_the_text_and_the_rule() {
    let [backlink] = &shop().backlinks("shop/tax.py").unwrap().items[..] else {
        panic!("expected one")
    };
    assert_eq!((backlink.source.as_str(), &*backlink.text), ("shop/cart.py", ".tax"));
    assert_eq!(
        (backlink.range.start, backlink.range.end),
        (Position::new(1, 14), Position::new(1, 17))
    );
    assert!(matches!(backlink.resolution, Resolution::Resolved { rule: Rule::Relative, .. }));
    assert_eq!(
        shop().references("shop/cart.py").unwrap().items[0].resolution,
        Resolution::External
    );
    assert_eq!(shop().backlinks("logo.png").unwrap().items[0].kind, ReferenceKind::Embed);
}

#[test]
fn a_neighborhood_follows_depth_direction_and_kinds() {
    let around = |traversal| shop().neighborhood("README.md", traversal).unwrap();
    let near = around(Traversal::default().depth(1));
    assert_eq!(distances(&near.reached), [("README.md", 0), ("guide.md", 1), ("shop/cart.py", 1)]);
    assert_eq!(arrows(&near.graph.edges), ["README.md -> shop/cart.py", "guide.md -> README.md"]);
    let below = around(Traversal::default().direction(Direction::Outgoing));
    assert_eq!(distances(&below.reached)[1..], [("shop/cart.py", 1), ("shop/tax.py", 2)]);
    let wiki = around(Traversal::default().kinds(ReferenceKind::Wiki));
    assert_eq!(distances(&wiki.reached)[1..], [("guide.md", 1)]);
    assert!(matches!(
        shop().neighborhood("logo.png", Traversal::default()),
        Err(Error::NotANode(_))
    ));
}

#[test]
fn a_path_keeps_the_direction_of_its_edges() {
    let path =
        |traversal| shop().shortest_path("tests/test_cart.py", "README.md", traversal).unwrap();
    assert_eq!(
        arrows(&path(Traversal::default()).unwrap()),
        ["tests/test_cart.py -> shop/cart.py", "README.md -> shop/cart.py"]
    );
    assert_eq!(path(Traversal::default().direction(Direction::Outgoing)), None);
}

#[test]
fn impact_is_split_by_role_and_starts_from_any_file() {
    let impact = shop().dependents(["shop/tax.py", "gone.py"], Traversal::default()).unwrap();
    assert_eq!(distances(&impact.code), [("shop/cart.py", 1)]);
    assert_eq!(distances(&impact.tests), [("tests/test_cart.py", 2)]);
    assert_eq!(distances(&impact.documents), [("README.md", 2), ("guide.md", 3)]);
    assert_eq!(impact.unknown, ["gone.py"]);

    let impact = shop().dependents(["logo.png"], Traversal::default().depth(1)).unwrap();
    assert_eq!(distances(&impact.documents), [("README.md", 1)]);
    assert_eq!(impact.documents[0].via.as_ref().unwrap(), "logo.png");
}

#[test]
fn only_run_time_imports_make_cycles() {
    assert_eq!(shop().cycles().items, []);
    let snapshot = open(&[
        ("a.ts", "import './b'"),
        ("b.ts", "export * from './c'; require('./a')"),
        ("c.ts", "import './a'; import type { D } from './d'"),
        ("d.ts", "import './c'"),
    ]);
    let [cycle] = &snapshot.cycles().items[..] else { panic!("expected one") };
    assert_eq!(cycle.files, ["a.ts", "b.ts", "c.ts"]);
    assert_eq!(arrows(&cycle.example), ["a.ts -> b.ts", "b.ts -> a.ts"]);
}

#[test]
fn an_orphan_is_a_page_that_nothing_leads_to() {
    let options = aeromd_graph::CheckOptions::default()
        .severity(aeromd_graph::ProblemCode::Orphan, aeromd_graph::Severity::Note);
    let problems = shop().check(&options).problems.into_iter();
    let orphans = problems.filter(|it| it.code == aeromd_graph::ProblemCode::Orphan);
    assert_eq!(Vec::from_iter(orphans.map(|it| it.path)), ["alone.md", "guide.md"]);
}
