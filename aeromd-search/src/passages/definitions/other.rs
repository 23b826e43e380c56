//! The declarations of a language that has no reader, by the words that most languages share.

use super::word;

const KEYWORDS: &str = "class def defmodule defp enum fn fun func function interface module object \
    proc protocol struct sub trait";

pub(super) fn declared_by(code: &str) -> Option<&str> {
    let is_keyword = |word: &str| KEYWORDS.split_whitespace().any(|it| it == word);
    let words = code.split_ascii_whitespace();
    let mut modifiers =
        words.clone().take(4).take_while(|it| it.bytes().all(|it| it.is_ascii_lowercase()));
    let keyword = modifiers.position(is_keyword)?;
    let name = words.clone().nth(keyword + 1)?.split('(').next()?.rsplit(['.', ':']).next()?;
    Some(word(name).0).filter(|it| !it.is_empty())
}

#[test]
fn a_declaration_is_found_by_its_keyword_or_its_type() {
    for (code, name) in [
        ("def self.glaze(pot)", Some("glaze")),
        ("class Kiln::Shelf < Base", Some("Shelf")),
        ("public static function fire($pot) {", Some("fire")),
        ("static int cool(Pot *pot) {", Some("cool")),
        ("# the class of a pot", None),
        ("return cool(pot)", None),
    ] {
        assert_eq!(super::in_any_language(code, 0), name, "{code}");
    }
}
