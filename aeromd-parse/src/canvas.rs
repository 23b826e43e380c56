//! Finds the cards and files of an Obsidian canvas.

use aeromd_core::{FrontmatterLimits, Span, SyntaxLimits, Task};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::facts::{Collector, Flaw};
use crate::json::JsonText;
use crate::outline::Declared;
use crate::syntax::{Region, Syntax};
use crate::{Dialect, Notation, OutlineError, Reference, ReferenceKind};

pub(crate) struct Canvas;

#[derive(Deserialize)]
struct Board<'a> {
    #[serde(borrow, default)]
    nodes: Vec<Card<'a>>,
}

#[derive(Deserialize)]
struct Card<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    file: Option<&'a RawValue>,
    subpath: Option<String>,
}

impl Syntax for Canvas {
    /// The whole file, for the files that it shows, and then the text of each card.
    fn regions<'a>(&self, text: &'a str, dialect: Dialect) -> Vec<Region<'a>> {
        let cards = serde_json::from_str(text).map_or(Vec::new(), |board: Board<'_>| board.nodes);
        let texts = cards
            .iter()
            .filter_map(|it| Some(JsonText::new(text, it.text?).region(Dialect::Markdown)));
        std::iter::once(Region::slice(dialect, text, 0..text.len())).chain(texts).collect()
    }

    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        let text = &*region.text;
        let Ok(Board { nodes }) =
            serde_json::from_str(if text.trim().is_empty() { "{}" } else { text })
        else {
            return found.flaw(Flaw::Json, 0);
        };
        for Card { file, subpath, .. } in nodes {
            let Some(path) = file.map(|it| JsonText::new(text, it).region(Dialect::Canvas)) else {
                continue;
            };
            let span = path.in_file((0..path.text.len()).into());
            let target = format!("{}{}", path.text, subpath.unwrap_or_default());
            found.references.push(Reference::new(
                ReferenceKind::Embed,
                Notation::FilePath,
                target,
                span,
                span,
            ));
        }
    }

    fn symbols(
        &self,
        _: &Region<'_>,
        _: SyntaxLimits,
        _: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        Ok((Vec::new(), None))
    }
}
