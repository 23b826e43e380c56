use aeromd_parse::{Dialect, FrontmatterError, Metadata};
use serde_json::{Value, json};

fn metadata(text: &str, dialect: Dialect) -> Result<Option<Metadata>, FrontmatterError> {
    aeromd_parse::metadata(text, dialect, Default::default())
}

fn yaml(yaml: &str) -> Result<Value, FrontmatterError> {
    metadata(&format!("---\n{yaml}\n---\n"), Dialect::Markdown).map(|found| found.unwrap().into())
}

#[test]
fn aliases_merges_and_scalar_keys_become_json() {
    assert_eq!(
        yaml("base: &b {x: 1, y: 2}\nown:\n  <<: *b\n  y: 3\n2024: [yes, ~, 1.5, 2024-01-02]"),
        Ok(
            json!({"base": {"x": 1, "y": 2}, "own": {"x": 1, "y": 3}, "2024": ["yes", null, 1.5, "2024-01-02"]})
        )
    );
    assert_eq!(yaml("# nothing"), Ok(json!({})));
}

#[test]
fn a_block_can_stand_in_the_leading_comment() {
    for (text, dialect) in [
        ("<!--\n---\na:\n  - b\n---\n-->\n# Title", Dialect::Markdown),
        (
            "#!/bin/python\n# -*- coding: utf-8 -*-\n# ---\n# a:\n#\n#   - b\n# ---\n",
            Dialect::Python,
        ),
        ("\"\"\"\n---\na:\n  - b\n---\nText.\n\"\"\"", Dialect::Python),
        ("// ---\r\n// a:\r\n//   - b\r\n// ---\r\n", Dialect::JavaScript),
        ("/**\n * ---\n * a:\n *   - b\n * ---\n */", Dialect::TypeScript),
        ("/* ---\na:\n  - b\n--- */", Dialect::TypeScript),
    ] {
        assert_eq!(
            metadata(text, dialect).unwrap().map(Value::from),
            Some(json!({"a": ["b"]})),
            "{text}"
        );
    }
    for text in ["x = 1\n# ---\n# a: b\n# ---", "# Licence\n# ---\n# a: b\n# ---", "# ---\n# a: b"]
    {
        assert_eq!(metadata(text, Dialect::Python), Ok(None), "{text}");
    }
}

#[test]
fn what_json_cannot_hold_is_refused_with_its_line() {
    for bad in ["a: b: c", "a: .inf", "a: !tag b", "[a]: b", "<<: 1"] {
        let message = yaml(bad).unwrap_err().to_string();
        assert!(message.contains("line 2"), "{bad}: {message}");
    }
    assert!(yaml("a: 1\na: 2").unwrap_err().to_string().contains("`a` is repeated;"));
    assert_eq!(yaml("- a"), Err(FrontmatterError::NotMapping));
    assert_eq!(yaml("a: &a [*a]"), Err(FrontmatterError::TooDeep(32)));
}

#[test]
fn each_limit_holds_at_its_edge() {
    let nested = |depth: usize| format!("a: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert!(yaml(&nested(32)).is_ok());
    assert_eq!(yaml(&nested(33)), Err(FrontmatterError::TooDeep(32)));

    let listed = |values: usize| format!("a:\n{}", "- '[a, b]'\n".repeat(values - 2));
    assert!(yaml(&listed(10_000)).is_ok());
    assert_eq!(yaml(&listed(10_001)), Err(FrontmatterError::TooManyValues(10_000)));
    assert!(yaml(&format!("a: |\n{}b: it's [", "  - [x: {\n".repeat(500))).is_ok());
}

#[test]
fn bombs_are_refused() {
    for opener in ["[", "{a: ", "[\"]\", ", "[ # ]\n ", "[&a ", "[it's, ", "b\n  'c\nd: ["] {
        assert_eq!(
            yaml(&format!("a: {}", opener.repeat(40_000))),
            Err(FrontmatterError::TooDeep(32))
        );
    }
    let laughs: String =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    assert_eq!(yaml(&format!("a0: &a0 x\n{laughs}")), Err(FrontmatterError::TooManyValues(10_000)));
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(20_000), "*a,".repeat(100));
    assert_eq!(yaml(&wide), Err(FrontmatterError::TooLarge(1 << 20)));
}
