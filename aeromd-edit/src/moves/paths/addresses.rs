//! Addresses of pages in configuration, such as the key of a sidebar or the target of a redirect.

use std::ops::Range as Bytes;

use aeromd_core::{LanguageInfo, WorkspacePath};

use super::is_configuration;
use crate::languages::is_script;
use crate::moves::Mover;
use crate::text::Text;

/// The pages that move, and their folders, each before and after. An address is the end of one.
pub(super) struct Addresses(Vec<(String, String)>);

impl Addresses {
    pub(super) fn new(mover: Mover<'_>) -> Self {
        let mut pages = mover.moves.files(mover.before);
        pages.retain(|it| LanguageInfo::is_page(it.name()));
        let mut paths: Vec<_> =
            pages.iter().flat_map(|it| it.ancestors()).chain(pages.clone()).collect();
        paths.retain(|it| mover.moves.takes(it));
        paths.sort();
        paths.dedup();
        Self(paths.iter().map(|it| (address(it), address(&mover.moved(it)))).collect())
    }

    /// The quoted addresses in a file that may lead nowhere afterwards.
    pub(super) fn stale(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let is_in_tools_folder = text.path.ancestors().any(|it| it.name().starts_with('.'));
        if !(is_configuration(text.path) || (is_in_tools_folder && is_script(text.path))) {
            return Vec::new();
        }
        let quoted = text.text.match_indices(['"', '\'']).filter_map(|(at, _)| {
            let rest = text.text.get(at + 1..).filter(|it| it.starts_with('/'))?;
            Some(at + 1..at + 1 + rest.find(['"', '\'', '#', '\n'])?)
        });
        quoted.filter(|it| self.is_stale(&text.text[it.clone()])).collect()
    }

    fn is_stale(&self, written: &str) -> bool {
        let written = written.trim_end_matches('/').trim_end_matches(".html");
        self.0.iter().any(|(old, new)| old.ends_with(written) && !new.ends_with(written))
    }
}

fn address(path: &WorkspacePath) -> String {
    let page = path.relative().rsplit_once('.').filter(|_| LanguageInfo::is_page(path.name()));
    format!("/{}", page.map_or(path.relative(), |(stem, _)| stem))
}
