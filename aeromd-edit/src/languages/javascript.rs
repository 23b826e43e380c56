use std::ops::Range as Bytes;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_parse::symbols::Passage;
use aeromd_symbols::edits::Access;

use super::{Move, Refactoring, beside};
use crate::mentions::occurrences;
use crate::moves::Mover;
use crate::rename::{InString, Suspect};
use crate::text::Text;

pub(super) struct JavaScript;

impl Refactoring for JavaScript {
    fn family(&self) -> Language {
        Language::JavaScript
    }

    /// A module's declarations stay beside it, and so do a source and what it was compiled to.
    fn companions(
        &self,
        snapshot: &Snapshot,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> Vec<Move> {
        const ENDINGS: &[(&str, &str)] = &[
            (".js", ".d.ts"),
            (".jsx", ".d.ts"),
            (".mjs", ".d.mts"),
            (".cjs", ".d.cts"),
            (".css", ".css.d.ts"),
            (".js", ".ts"),
            (".ts", ".js"),
            (".mjs", ".mts"),
            (".mts", ".mjs"),
            (".cjs", ".cts"),
            (".cts", ".cjs"),
        ];
        let all = ENDINGS.iter().filter_map(|(own, other)| beside((from, to), own, other));
        all.filter(|(old, _)| snapshot.is_file(old)).collect()
    }

    fn run_time_fault(
        &self,
        _: Mover<'_>,
        _: &WorkspacePath,
        _: &Reference,
        _: &Destination,
    ) -> Option<&'static str> {
        None
    }

    /// A name is exported or it is not, wherever its file is.
    fn can_see(&self, _: &Snapshot, _: &WorkspacePath, _: &WorkspacePath, _: Access) -> bool {
        true
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        if suspect.is_member() {
            return found.could_name_a_member();
        }
        // What is called with the name first, as a test's title is, looks nothing up.
        let before = found.before.trim_end_matches(['"', '\'', '`']).trim_end();
        found.is_quoted && before.ends_with([',', '['])
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    /// A Vue template writes `MyDial` as `my-dial`.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let (name, mut found) = (&suspect.family.name, suspect.joined_names(text));
        let dashed = name.chars().flat_map(|character| {
            character.is_uppercase().then_some('-').into_iter().chain(character.to_lowercase())
        });
        let dashed = String::from_iter(dashed);
        let dashed = dashed.trim_start_matches('-');
        if dashed != name && text.path.name().ends_with(".vue") {
            let is_in_tag = |found: &Bytes<usize>| {
                (dashed.contains('-') || text.text[..found.start].ends_with('<'))
                    && text.passage(found.start).0 == Passage::Markup
            };
            found.extend(occurrences(text.text, dashed).filter(is_in_tag));
        }
        found
    }

    /// Outside its fences, an MDX page runs what it imports.
    fn is_run_by_page(&self, text: &Text<'_>, word: &Bytes<usize>) -> bool {
        let name = &text.text[word.clone()];
        let imports_it =
            |line: &str| line.starts_with("import ") && occurrences(line, name).next().is_some();
        Language::of(text.path.name()) == Some(Language::Mdx)
            && text.text[..word.start].matches("```").count().is_multiple_of(2)
            && text.text.split("```").step_by(2).flat_map(str::lines).any(imports_it)
    }

    /// Svelte's and Astro's `<Dial {heat}>` stands for `heat={heat}`.
    fn respell_attribute(
        &self,
        text: &Text<'_>,
        name: &Bytes<usize>,
        new: &str,
    ) -> Option<(Bytes<usize>, String)> {
        let is_shorthand =
            matches!(Language::of(text.path.name())?, Language::Svelte | Language::Astro)
                && text.text[name.end..].starts_with('}')
                && is_attribute(&text.text[..name.start]);
        is_shorthand
            .then(|| (name.start - 1..name.end, format!("{}={{{new}", &text.text[name.clone()])))
    }
}

/// Whether a text ends in a brace that stands by itself inside a tag.
fn is_attribute(before: &str) -> bool {
    let Some(before) = before.strip_suffix('{').filter(|it| it.ends_with(char::is_whitespace))
    else {
        return false;
    };
    let Some((_, tag)) = before.rsplit_once('<') else { return false };
    let (mut depth, mut quote) = (0, None);
    for c in tag.chars() {
        match (c, quote) {
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            ('"' | '\'', None) if depth == 0 => quote = Some(c),
            (_, Some(open)) if c == open && depth == 0 => quote = None,
            ('>', None) if depth == 0 => return false,
            _ => {}
        }
    }
    tag.starts_with(char::is_alphabetic) && depth == 0 && quote.is_none()
}
