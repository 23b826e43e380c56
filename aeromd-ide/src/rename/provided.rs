//! Holds a provider's rename to the symbol graph.

use aeromd_core::{Language, LanguageInfo, Task, WorkspacePath};
use aeromd_symbols::{Subject, SymbolGraph};

use crate::plan::Promise;
use crate::{Draft, IdeError, Place, Preview, mentions};

pub(crate) fn prove(
    mut draft: Draft,
    graph: &SymbolGraph,
    at: &Place,
    new_name: &str,
    task: &Task,
) -> Result<Preview, IdeError> {
    let text = at.snapshot.read(&at.path)?;
    let old_name = mentions::word_at(text.as_str(), at.offset as usize);
    // The provider may never have seen a file that it leaves alone.
    let family = graph.family(Subject::At(&at.path, at.position), None, task);
    for token in family.iter().flat_map(|it| &it.doubts) {
        if !draft.edits(&token.path) {
            super::list_unconfirmed(token, old_name, &mut draft);
        }
    }
    let is_page = |path: &WorkspacePath| LanguageInfo::is_page(path.name());
    draft.mentions = mentions::find(&at.snapshot, &[old_name], is_page, task)?;
    let languages = Language::of(at.path.name()).into_iter().flat_map(Language::relatives);
    let title = format!("Rename `{old_name}` to `{new_name}`");
    draft.depending_on(languages.collect()).prove(graph, &title, Promise::KeepsAll, task)
}
