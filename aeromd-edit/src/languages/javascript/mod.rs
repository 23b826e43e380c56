mod declarations;

use std::ops::Range as Bytes;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_parse::data::Format;
use aeromd_symbols::edits::Access;

use super::{Move, Refactoring, beside};
use crate::EditError;
use crate::moves::{Mover, Repairs};
use crate::text::Text;

pub(super) struct JavaScript;

impl Refactoring for JavaScript {
    fn family(&self) -> Language {
        Language::JavaScript
    }

    fn relocating(&self) -> Option<&'static dyn super::Relocating> {
        Some(&Self)
    }

    /// Older compilers turn JSX into calls of `React`.
    fn is_needed_unnamed(
        &self,
        rewriter: &crate::rewriter::Rewriter,
        import: &aeromd_parse::Import,
    ) -> bool {
        let mut tags = rewriter.text.match_indices("</").chain(rewriter.text.match_indices("/>"));
        matches!(&*import.local, "React" | "h") && tags.any(|it| !rewriter.is_cut(it.0))
    }

    fn statements(&self, imports: &[aeromd_parse::Import], sample: &str) -> String {
        declarations::statements(imports, sample)
    }

    fn header_length(&self, text: &str) -> usize {
        declarations::header_length(text)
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

    /// The nearest `package.json` says whether a `.js` file is an ES module.
    fn repair_uses(&self, mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
        let is_module = |snapshot: &Snapshot, file: &WorkspacePath| {
            let mut manifests = file.ancestors().skip(1).filter_map(|it| it.join("package.json"));
            let manifest = manifests.find_map(|it| snapshot.read(it).ok());
            manifest.is_some_and(|it| {
                Format::Json.read(it.as_str()).value.field("type").text() == Some("module")
            })
        };
        for file in mover.files_in(Language::JavaScript) {
            let new = mover.moved(&file);
            if new.name().ends_with(".js")
                && file.name().ends_with(".js")
                && is_module(mover.before, &file) != is_module(mover.after, &new)
            {
                let message = "its new package has another `type`, so it is read in another module format; convert it";
                repairs.leave(&file, None, message);
            }
        }
        Ok(())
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

    /// A file that a framework loads goes on exporting the old name. Svelte's and Astro's
    /// `<Dial {heat}>` stands for `heat={heat}`.
    fn respell_in_place(
        &self,
        text: &Text<'_>,
        name: &Bytes<usize>,
        new: &str,
    ) -> Option<(Bytes<usize>, String)> {
        let (snapshot, old) = (text.snapshot(), &text.text[name.clone()]);
        let list = text.before(name.start).rsplit_once('{').filter(|it| !it.1.contains('}'));
        let is_passed_on = list
            .is_some_and(|it| it.0.trim_end().ends_with("export") && !it.1.ends_with("as "))
            && text.text[name.end..].trim_start().starts_with([',', '}']);
        if is_passed_on
            && snapshot.loader_of(text.path).and(snapshot.caller_of(text.path, old)).is_some()
        {
            return Some((name.clone(), format!("{new} as {old}")));
        }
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
