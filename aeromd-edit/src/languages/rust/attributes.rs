//! The names in the attributes of Rust code that a move parts, which are no uses.

use std::ops::Range as Bytes;

use aeromd_parse::Import;
use aeromd_parse::symbols::{Kind, Passage, ScopeId};

use crate::mentions::{is_word, occurrences};
use crate::relocation::Relocation;
use crate::text::Text;

/// The derives that need no import.
const BUILT_IN: &[&str] =
    &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

/// What stands between the brackets of each attribute of the old file.
fn all(relocation: &Relocation<'_>) -> Vec<Bytes<usize>> {
    let text = relocation.text_of(&relocation.from);
    let passages = Text::new(relocation.graph.snapshot(), &relocation.from, text, relocation.task);
    let inside = |(at, opener): (usize, &str)| {
        let (start, mut depth) = (at + opener.len(), 1);
        let is_end = |c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        };
        (passages.passage(at).0 == Passage::Inert).then_some(())?;
        Some(start..start + text[start..].find(is_end)?)
    };
    text.match_indices("#[").filter_map(inside).collect()
}

/// Whether one that moves may need an import.
pub(super) fn need(relocation: &Relocation<'_>, import: &Import) -> bool {
    let (text, symbols) = (relocation.text_of(&relocation.from), relocation.symbols);
    let is_declared =
        |name| symbols.name(name).is_some_and(|it| !symbols.declared(ScopeId::TOP, it).is_empty());
    let moved = all(relocation).into_iter().filter(|it| relocation.moves(it.start));
    moved.map(|it| &text[it]).any(|attribute| match &*import.name {
        "*" => {
            let derives = attribute.split("derive(").skip(1).flat_map(|it| it.split([',', ')']));
            let mut derives = derives.map(str::trim).filter(|it| !it.is_empty());
            derives.any(|it| it.chars().all(is_word) && !BUILT_IN.contains(&it) && !is_declared(it))
        }
        _ => places(attribute, &import.local).next().is_some(),
    })
}

/// Where an attribute can mean a name. A key is its macro's own word, and so is a word of a sentence.
fn places<'t>(attribute: &'t str, name: &'t str) -> impl Iterator<Item = Bytes<usize>> + 't {
    let is_for_the_compiler =
        ["cfg(", "allow(", "expect(", "doc", "error("].iter().any(|it| attribute.starts_with(it));
    occurrences(attribute, name).filter(move |bytes| {
        let (before, after) = (&attribute[..bytes.start], attribute[bytes.end..].trim_start());
        let is_key = after.starts_with('=') && !after.starts_with("==");
        let is_in_a_sentence = before.matches('"').count() % 2 == 1
            && (before.ends_with(' ') || after.starts_with(is_word));
        !is_for_the_compiler && !is_key && !is_in_a_sentence && !before.ends_with([':', '.'])
    })
}

/// Lists the names in them that the move parts from their declarations, as in `#[serde(default = "make")]`.
pub(super) fn list_parted_names(relocation: &mut Relocation<'_>) {
    let (from, symbols) = (relocation.from.clone(), relocation.symbols);
    let text = relocation.text_of(&from).to_owned();
    let declared = symbols.members(ScopeId::TOP).iter().map(|&it| &symbols[it]);
    let declared = declared.filter(|it| !matches!(it.kind, Kind::Alias | Kind::Extension));
    let (moving, staying): (Vec<_>, Vec<_>) =
        declared.partition(|it| relocation.moves(it.span.bytes().start));
    for attribute in all(relocation) {
        for declaration in if relocation.moves(attribute.start) { &staying } else { &moving } {
            let name = &*symbols[declaration.name];
            // The first word is the attribute's own name.
            for own in places(&text[attribute.clone()], name).filter(|it| it.start > 0) {
                let bytes = attribute.start + own.start..attribute.start + own.end;
                let message = format_args!(
                    "this attribute may mean `{name}`, which will be in another file; import it"
                );
                relocation.doubt(&from, bytes, message);
            }
        }
    }
}
