//! Holds a provider's rename to the symbol graph.

use aeromd_core::{Language, LanguageInfo, LineIndex, Position, Task, WorkspacePath};
use aeromd_symbols::{Subject, SymbolGraph};

use crate::plan::Promise;
use crate::{Draft, EditError, Preview, mentions};

impl Draft {
    /// Proves these changes as another engine's rename of the name at a position. The sites that
    /// could have that name, in files that the engine leaves alone, make the plan incomplete.
    ///
    /// # Errors
    /// If there are no changes, two overlap, or one does not fit its file.
    pub fn preview_as_rename(
        mut self,
        graph: &SymbolGraph,
        (path, position): (&WorkspacePath, Position),
        new_name: &str,
        task: &Task,
    ) -> Result<Preview, EditError> {
        let text = graph.snapshot().read(path)?;
        let offset = LineIndex::new(text.as_str()).offset(position).unwrap_or_default();
        let old_name = mentions::word_at(text.as_str(), offset as usize);
        let family = graph.family(Subject::At(path, position), None, task);
        for (token, reason) in family.iter().flat_map(|it| &it.doubts) {
            if !self.edits(&token.path) {
                self.doubt(&token.path, token.range, old_name, *reason);
            }
        }
        let is_page = |path: &WorkspacePath| LanguageInfo::is_page(path.name());
        self.mentions = mentions::find(graph.snapshot(), &[old_name], is_page, task)?;
        let languages = Language::of(path.name()).into_iter().flat_map(Language::relatives);
        let title = format!("Rename `{old_name}` to `{new_name}`");
        self.depending_on(languages.collect()).prove(graph, &title, Promise::KeepsAll, task)
    }
}
