//! A link in a docstring starts from whichever page shows that docstring.

use aeromd_core::{LanguageInfo, Scope, WorkspacePath};
use aeromd_graph::{Doubt, Occurrence, Verdict};
use aeromd_parse::paths::{self, Reading};

use crate::moves::Mover;
use crate::{EditError, languages};

/// The links in docstrings that lead somewhere from a page that moves, and will not from its new place.
pub(super) fn links_shown_by_moving_pages(mover: Mover<'_>) -> Result<Vec<Occurrence>, EditError> {
    let shows_docstrings = |page: &WorkspacePath| {
        let is_directive =
            |line: &str| ["::: ", ".. auto"].iter().any(|it| line.trim_start().starts_with(it));
        LanguageInfo::is_page(page.name())
            && mover.before.read(page).is_ok_and(|it| it.as_str().lines().any(is_directive))
    };
    let mut pages = mover.moves.files(mover.before);
    pages.retain(shows_docstrings);
    let loses_its_start = |written: &str| {
        pages.iter().any(|page| {
            let endings = ["", ".rst", ".md"].map(|it| format!("{written}{it}"));
            endings.iter().any(|path| {
                let target_from = |page: &WorkspacePath| page.parent()?.join(path);
                let target = target_from(page).filter(|it| mover.before.is_node(it));
                target.is_some_and(|it| target_from(&mover.moved(page)) != Some(mover.moved(&it)))
            })
        })
    };
    let modules = mover.before.select(&Scope::default(), mover.task)?;
    let modules = modules.retain(|it| !pages.is_empty() && languages::has_docstrings(it));
    let found = modules.search(mover.task, |text| {
        let is_link = |start: usize| {
            ["](", "](<", "]: ", ":doc:`"].iter().any(|it| text.text[..start].ends_with(it))
        };
        let links = paths::scan(text.text, Reading::Words, |_| true).into_iter();
        let lost = links.filter(|it| is_link(it.span.bytes().start) && loses_its_start(&it.path));
        lost.map(|it| text.occurrence(&it.span.bytes(), Verdict::Doubt(Doubt::String))).collect()
    })?;
    Ok(found.items)
}
