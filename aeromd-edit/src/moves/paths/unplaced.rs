//! Links to pages from a folder that is not known. One in a docstring starts from whichever page
//! shows the docstring.

use std::ops::Range as Bytes;

use aeromd_core::{LanguageInfo, WorkspacePath};

use crate::moves::Mover;
use crate::text::Text;

pub(super) struct Unplaced<'a> {
    mover: Mover<'a>,
    pages: Vec<WorkspacePath>,
    /// The moving pages that show docstrings.
    showing: Vec<WorkspacePath>,
}

impl<'a> Unplaced<'a> {
    pub(super) fn new(mover: Mover<'a>) -> Self {
        let mut pages = mover.moves.files(mover.before);
        pages.retain(|it| LanguageInfo::is_page(it.name()));
        let shows_docstrings = |page: &&WorkspacePath| {
            let text = mover.before.read(page);
            text.is_ok_and(|text| {
                text.as_str().lines().any(|it| it.trim_start().starts_with("::: "))
            })
        };
        Self { mover, showing: pages.iter().filter(shows_docstrings).cloned().collect(), pages }
    }

    /// Whether a file's docstrings may be shown by a page that moves.
    pub(super) fn may_show(&self, file: &WorkspacePath) -> bool {
        !self.showing.is_empty() && crate::languages::has_docstrings(file)
    }

    /// Whether a path that leads nowhere from its own file may be a link that the move breaks.
    pub(super) fn is_stale(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let written = &text.text[bytes.clone()];
        if LanguageInfo::is_page(text.path.name()) || !LanguageInfo::is_page(written) {
            return false;
        }
        let is_link = ["](", "](<", "]: "].iter().any(|it| text.text[..bytes.start].ends_with(it));
        // A bare `index.md` in a program is seldom one of the site's pages.
        ((is_link || written.contains('/')) && self.loses_its_target(written))
            || (is_link && self.may_show(text.path) && self.loses_its_start(written))
    }

    fn loses_its_target(&self, written: &str) -> bool {
        let steps: Vec<_> = written.split('/').skip_while(|it| matches!(*it, "." | "..")).collect();
        let down = steps.join("/");
        let pages = self.pages.iter().filter(|it| it.relative().ends_with(&down));
        let mut starts = pages.filter_map(|page| Some((page, page.ancestors().nth(steps.len())?)));
        starts.any(|(page, start)| {
            page.below(&start) == Some(&down)
                && self.mover.moved(&start).join(&down) != Some(self.mover.moved(page))
        })
    }

    fn loses_its_start(&self, written: &str) -> bool {
        let target_from = |page: &WorkspacePath| page.parent()?.join(written);
        self.showing.iter().any(|page| {
            let target = target_from(page).filter(|it| self.mover.before.facts(it).is_ok());
            target.is_some_and(|it| {
                target_from(&self.mover.moved(page)) != Some(self.mover.moved(&it))
            })
        })
    }
}
