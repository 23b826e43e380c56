use aeromd_parse::data::{Format, Literal, Value};

/// The texts under a key, each checked against its place.
fn texts(format: Format, text: &str, key: &str) -> Vec<String> {
    let settings = format.read(text).into_result().unwrap();
    let items = settings
        .get(key)
        .items()
        .iter()
        .inspect(|it| assert_eq!(it.text(), text.get(it.span.bytes())));
    items.filter_map(Literal::text).map(String::from).collect()
}

#[test]
fn every_format_gives_each_value_its_place() {
    for (format, text) in [
        (Format::Yaml, "# é\r\na:\r\n  b: ['x', y]\r\n"),
        (Format::Yaml, "base: &base\n  b:\n  - \"x\"\n  - !ENV [NAME, y]\na:\n  <<: *base\n"),
        (Format::Toml, "# é\n[a]\nb = [\n  'x', # z\n  \"\"\"y\"\"\",\n]"),
        (Format::Json, "// é\n{\"a\": {\"b\": [\"x\", /* z */ \"y\",]}}"),
        (Format::Ini, "; é\r\n[a]\r\nb = x\r\n  # z\r\n  y\r\nc = 1\r\n"),
    ] {
        assert_eq!(texts(format, text, "a.b"), ["x", "y"], "{text}");
    }
}

#[test]
fn what_comes_before_an_error_is_kept() {
    for (format, text) in [(Format::Yaml, "a: x\nb: 'y"), (Format::Toml, "a = 'x'\nb = ")] {
        let data = format.read(text);
        assert_eq!((data.value.get("a").text(), data.error.is_some()), (Some("x"), true));
    }
    let tagged = Format::Yaml.read("f: !!python/name:a.b").value;
    assert!(matches!(&tagged.get("f").value, Value::Computed(tag, _) if tag == "python/name:a.b"));
}

#[test]
fn a_text_that_grows_or_nests_without_end_is_refused() {
    let doubling =
        String::from_iter((1..60).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)));
    let chain = String::from_iter((1..9000).map(|n| format!("k{n}: &k{n} [*k{}]\n", n - 1)));
    for aliases in [doubling, chain] {
        assert!(Format::Yaml.read(&format!("k0: &k0 x\n{aliases}")).error.is_some());
    }
    for (format, start) in [(Format::Yaml, ""), (Format::Json, ""), (Format::Toml, "a = ")] {
        assert!(format.read(&format!("{start}{}", "[".repeat(100_000))).error.is_some());
    }
}
