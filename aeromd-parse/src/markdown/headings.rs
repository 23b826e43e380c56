use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Anchor, AnchorKind, slug};

/// Gathers each heading's text, and numbers repeated slugs as GitHub does.
#[derive(Default)]
pub(super) struct Headings {
    text: Option<String>,
    /// Every id given out, with the last number that was appended to it.
    repeats: FxHashMap<String, usize>,
}

impl Headings {
    pub(super) fn open(&mut self) {
        self.text = Some(String::new());
    }

    pub(super) fn push(&mut self, text: &str) {
        if let Some(heading) = &mut self.text {
            heading.push_str(text);
        }
    }

    pub(super) fn close(&mut self, level: u8, span: Range<usize>) -> Anchor {
        let text = self.text.take().unwrap_or_default();
        Anchor::new(AnchorKind::Heading(level), &self.next_id(&text), text.trim(), span)
    }

    pub(super) fn next_id(&mut self, heading: &str) -> String {
        let base = slug(heading);
        let mut id = base.clone();
        while self.repeats.contains_key(&id) {
            let number = self.repeats.entry(base.clone()).or_default();
            *number += 1;
            id = format!("{base}-{number}");
        }
        self.repeats.insert(id.clone(), 0);
        id
    }
}
