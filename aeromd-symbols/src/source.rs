//! A file's symbols together with its text, for what only the text tells.

use std::ops::Range as Bytes;

use aeromd_core::Task;
use aeromd_core::words::words;
use aeromd_graph::Text;
use aeromd_parse::symbols::{DeclId, FileSymbols};

use crate::world::{FileId, World};

pub(crate) struct Source<'a> {
    pub(crate) symbols: &'a FileSymbols,
    pub(crate) text: Text<'a>,
    world: &'a World,
    file: FileId,
}

impl World {
    /// Gives a file to `work`. One that cannot be read has no text and no symbols.
    pub(crate) fn with_source<T>(
        &self,
        file: FileId,
        task: &Task,
        work: impl FnOnce(&Source<'_>) -> T,
    ) -> T {
        static NONE: std::sync::LazyLock<FileSymbols> =
            std::sync::LazyLock::new(FileSymbols::unknown);
        let source = self.read(file);
        let symbols = if source.is_some() { self.symbols(file, task) } else { &NONE };
        let text = source.as_ref().map_or("", |it| it.as_str());
        let text = Text::new(&self.snapshot, &self.file(file).path, text, task);
        work(&Source { symbols, text, world: self, file })
    }
}

impl<'a> Source<'a> {
    pub(crate) fn name(&self, id: DeclId) -> &'a str {
        &self.symbols[self.symbols[id].name]
    }

    pub(crate) fn name_bytes(&self, id: DeclId) -> Bytes<usize> {
        self.text.bytes(self.symbols[id].name_range)
    }

    fn slice(&self, bytes: Bytes<usize>) -> &'a str {
        self.text.text.get(bytes).unwrap_or_default()
    }

    /// All of a declaration.
    pub(crate) fn whole(&self, id: DeclId) -> &'a str {
        self.slice(self.symbols[id].span.bytes())
    }

    /// What stands before a declaration's name: its attributes and modifiers.
    pub(crate) fn head(&self, id: DeclId) -> &'a str {
        self.slice(self.symbols[id].span.bytes().start..self.name_bytes(id).start)
    }

    pub(crate) fn doc(&self, id: DeclId) -> &'a str {
        self.symbols[id].doc.map_or("", |it| self.slice(it.bytes()))
    }

    pub(crate) fn has_modifier(&self, id: DeclId, modifier: &str) -> bool {
        words(self.head(id).rsplit([')', '\n']).next().unwrap_or_default()).any(|it| it == modifier)
    }

    /// Whether an import with this spelling stays in the workspace.
    pub(crate) fn is_own_module(&self, spelling: &str) -> bool {
        !self.world.module(self.file, spelling).1.files().is_empty()
    }
}
