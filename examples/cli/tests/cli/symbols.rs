use crate::Repository;

fn shop() -> Repository {
    Repository::new(&[
        ("cart.py", "class Cart:\n    def add(self): ...\n"),
        (
            "shop.py",
            "from cart import Cart, Bag\ndef buy(cart: Cart, other):\n    cart.add()\n    other.add()\n",
        ),
    ])
}

#[test]
fn refs_prints_each_site_with_its_line_and_then_those_in_doubt() {
    let outcome = shop().run(&["refs", "Cart.add", "--callers"]);
    assert_eq!(
        outcome.stdout,
        "cart.py:2 declares Cart.add|def add(self): ...\nshop.py:3 buy|cart.add()\nshop.py:4 ? buy|other.add()\n"
    );
    assert_eq!(outcome.stderr, "1 use, 1 unresolved; coverage is complete\n");
    assert_eq!(shop().run(&["refs", "gone"]).code, Some(2));
}

#[test]
fn symbols_lists_declarations_and_exports_their_uses() {
    assert_eq!(shop().run(&["symbols", "buy"]).stdout, "shop.py:2:5: function shop.py#buy\n");
    let all = shop().run(&["symbols", "--format", "json"]).json();
    let call = all["uses"].as_array().unwrap().iter().find(|it| it["kind"] == "call").unwrap();
    assert_eq!([&call["targets"][0], &call["within"]], ["cart.py#Cart.add", "shop.py#buy"]);
}

#[test]
fn the_check_and_its_tool_report_a_missing_name() {
    let outcome = shop().run(&["check"]);
    let expected = "shop.py:1:24: error: `Bag` is not in `cart.py`; import a name that it has [missing-name]\n";
    assert_eq!((&*outcome.stdout, outcome.code), (expected, Some(1)));
    let report = shop().run(&["tool", "aeromd_check"]).json();
    assert_eq!(report["data"]["countsByCode"]["missing-name"], 1);
}
