//! Which files hold a name, and which declare it.

use std::sync::Arc;

use aeromd_core::{Interrupted, LanguageInfo, Task};
use rustc_hash::FxHashMap;

use super::{Decl, FileId, World, locked};
use crate::text::{Word, Words};

impl World {
    /// The files whose text may have a name, and those that cannot be read.
    pub(crate) fn holders(&self, name: &str, task: &Task) -> Vec<FileId> {
        let endings = crate::languages::ALL.iter().filter_map(|it| it.naming.implied_ending);
        let shorter = endings.filter_map(|it| Word::of(name.strip_suffix(it)?));
        match Word::of(name) {
            Some(word) => self.holders_of_any(&Vec::from_iter(shorter.chain([word])), task),
            None => self.all().collect(),
        }
    }

    pub(crate) fn holders_of_any(&self, wanted: &[Word], task: &Task) -> Vec<FileId> {
        // In a notebook, a name can follow an escaped line break.
        let index = |text: &str| Some(Words::new(&text.replace("\\n", " \\n ")));
        let words = |file: FileId| {
            self.derived(
                file,
                |it| &it.words,
                |text| if self.is_notebook(file) { index(text) } else { Some(Words::new(text)) },
            )
        };
        if self.has_words.get().is_none() {
            let unread = self.all().filter(|&it| self.file(it).text.words.get().is_none());
            if self.each(&Vec::from_iter(unread), task, |file| words(file).is_some()).is_err() {
                return Vec::new();
            }
            self.has_words.get_or_init(|| ());
        }
        let may_hold = |file: FileId, word: Word| {
            self.file(file).text.words.get().is_none_or(|it| it.may_hold(word))
        };
        self.all().filter(|&file| wanted.iter().any(|&word| may_hold(file, word))).collect()
    }

    pub(super) fn is_notebook(&self, file: FileId) -> bool {
        LanguageInfo::of(self.file(file).path.name()).is_some_and(|it| it.has_cells)
    }

    /// The symbols of one name, in every file.
    pub(crate) fn declared(&self, name: &str, task: &Task) -> Arc<[Decl]> {
        if let Some(known) = locked(&self.declared).get(name) {
            return known.clone();
        }
        if self.is_indexed.get().is_some() {
            return Arc::default();
        }
        let found = self.declared_in(&self.holders(name, task), name, task);
        if task.check().is_err() {
            return Arc::default();
        }
        locked(&self.declared).entry(name.into()).or_insert(found.into()).clone()
    }

    /// There are none if the task is stopped.
    pub(super) fn declared_in(&self, files: &[FileId], name: &str, task: &Task) -> Vec<Decl> {
        let in_file = |file: FileId| {
            let symbols = self.symbols(file, task);
            let ids = symbols.name(name).into_iter().flat_map(|name| {
                symbols.symbols.iter().filter(move |&&id| symbols[id].name == name)
            });
            Vec::from_iter(ids.map(|&id| Decl { file, id }))
        };
        self.each(files, task, in_file).unwrap_or_default().concat()
    }

    /// Parses every file, after which no name needs a search.
    pub(crate) fn index_all(&self, task: &Task) -> Result<(), Interrupted> {
        if self.is_indexed.get().is_some() {
            return Ok(());
        }
        let files = Vec::from_iter(self.all());
        let mut by_name = FxHashMap::<&str, Vec<Decl>>::default();
        for (symbols, &file) in
            self.each(&files, task, |file| self.symbols(file, task))?.into_iter().zip(&files)
        {
            for &id in &symbols.symbols {
                by_name.entry(&symbols[symbols[id].name]).or_default().push(Decl { file, id });
            }
        }
        locked(&self.declared)
            .extend(by_name.into_iter().map(|(name, all)| (name.into(), all.into())));
        self.is_indexed.get_or_init(|| ());
        Ok(())
    }
}
