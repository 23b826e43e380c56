//! The files of one snapshot, each read and parsed when it is first needed.

mod files;
mod globs;
mod heads;
mod imports;
mod names;
mod sight;

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use aeromd_core::{
    Interrupted, ReadError, Scope, SkipReason, Skipped, SourceText, Task, WorkspacePath,
};
use aeromd_graph::{Error, Resolution, Snapshot};
use aeromd_parse::symbols::{DeclId, FileSymbols, module_reference};
use aeromd_parse::{Dialect, OutlineError};
use files::{CHUNK, File, Files};
pub(crate) use heads::{Head, Skim};
pub(crate) use imports::Import;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::languages::{self, Rules};
use crate::missing::Links;
use crate::text::Text;

/// A place in the list of files, which the preludes follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

impl FileId {
    pub(crate) fn place(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Decl {
    pub(crate) file: FileId,
    pub(crate) id: DeclId,
}

impl Decl {
    /// Another declaration in the same file.
    pub(crate) fn beside(self, id: DeclId) -> Self {
        Self { id, ..self }
    }
}

/// Where an import leads.
#[derive(Clone, Hash)]
pub(crate) enum Module {
    /// Several, where a build condition chooses.
    Files(Arc<[FileId]>),
    External,
    Missing,
    Unknown,
}

impl Module {
    pub(crate) fn files(&self) -> &[FileId] {
        if let Self::Files(files) = self { files } else { &[] }
    }

    pub(crate) fn is_external(&self) -> bool {
        matches!(self, Self::External)
    }
}

/// Something that a binding depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    Interface(FileId),
    Text(FileId),
    Module(FileId, Arc<str>),
    Declared(Arc<str>),
    DeclaredAs(Head, Arc<str>),
    Givers(FileId, Arc<str>),
    Included(FileId),
    Includers(FileId),
    ImpliedImports(FileId),
}

/// What is known of a file that depends on other files too, and so holds for one snapshot.
#[derive(Default)]
pub(crate) struct FileState {
    unreadable: OnceLock<Skipped>,
    modules: Mutex<FxHashMap<Arc<str>, Module>>,
    pub(crate) links: OnceLock<Links>,
    sight: sight::Sight,
}

type Declared<K> = Mutex<FxHashMap<K, Arc<[Decl]>>>;

pub(crate) struct World {
    pub(crate) snapshot: Snapshot,
    files: Files,
    /// Each chunk is made when one of its files is first asked about.
    states: Vec<OnceLock<Box<[FileState]>>>,
    /// The first file whose text turned out to be no longer the snapshot's.
    stale: OnceLock<WorkspacePath>,
    declared: Declared<Box<str>>,
    declared_as: Declared<(Head, Box<str>)>,
    givers: Mutex<FxHashMap<FileId, Arc<globs::Givers>>>,
    /// Whether `declared` has every name.
    is_indexed: OnceLock<()>,
    /// Whether the words of every readable file are known.
    has_words: OnceLock<()>,
}

pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    /// Keeps what is known of each text in `earlier` that is still the same.
    pub(crate) fn new(snapshot: &Snapshot, earlier: Option<&Self>) -> Self {
        let updated = earlier.and_then(|it| it.files.updated(&it.snapshot, snapshot));
        let files = updated.unwrap_or_else(|| Files::new(snapshot, earlier.map(|it| &it.files)));
        Self {
            snapshot: snapshot.clone(),
            states: (0..files.count.div_ceil(CHUNK)).map(|_| OnceLock::new()).collect(),
            stale: OnceLock::new(),
            files,
            declared: Mutex::default(),
            declared_as: Mutex::default(),
            givers: Mutex::default(),
            is_indexed: OnceLock::new(),
            has_words: OnceLock::new(),
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.count as u32).map(FileId)
    }

    pub(crate) fn files_in(&self, scope: &Scope) -> Vec<FileId> {
        self.all().filter(|&it| scope.contains(&self.file(it).path)).collect()
    }

    /// It must not be a prelude.
    pub(crate) fn file(&self, file: FileId) -> &File {
        self.files.get(file)
    }

    pub(crate) fn state(&self, file: FileId) -> &FileState {
        let new = || (0..CHUNK).map(|_| FileState::default()).collect();
        &self.states[file.place() / CHUNK].get_or_init(new)[file.place() % CHUNK]
    }

    /// While this stays the same, so does what a [`FileId`] means.
    pub(crate) fn layout(&self) -> u64 {
        self.files.layout
    }

    /// Whether a file's text was needed, and is no longer the snapshot's.
    pub(crate) fn is_stale(&self, file: FileId) -> bool {
        self.state(file).unreadable.get().is_some_and(|gap| gap.reason == SkipReason::Stale)
    }

    /// Fails if any text has been found stale, since an answer that lacks it could be wrong.
    pub(crate) fn check_current(&self, task: &Task) -> Result<(), Error> {
        task.check()?;
        self.stale.get().map_or(Ok(()), |path| Err(Error::stale(path.clone())))
    }

    /// The gap that a file of code is in a build without its grammar.
    pub(crate) fn missing_grammar(&self, file: FileId) -> Option<Skipped> {
        let File { path, rules, .. } = self.file(file);
        let has_grammar = rules.is_none() || Dialect::of(path.name())?.has_grammar();
        (!has_grammar)
            .then(|| Skipped::new(path.clone(), SkipReason::Unread, OutlineError::Grammar))
    }

    pub(crate) fn find(&self, path: &WorkspacePath) -> Option<FileId> {
        self.files.find(path)
    }

    pub(crate) fn is_prelude(&self, file: FileId) -> bool {
        file.0 as usize >= self.files.count
    }

    pub(crate) fn is_page(&self, file: FileId) -> bool {
        self.file(file).rules.is_none()
    }

    /// A page has the rules of the first language, Python, whose modules Sphinx and mkdocstrings name.
    pub(crate) fn rules(&self, file: FileId) -> &'static Rules {
        match (file.0 as usize).checked_sub(self.files.count) {
            Some(row) => languages::ALL[row],
            None => self.file(file).rules.unwrap_or(languages::ALL[0]),
        }
    }

    pub(crate) fn prelude(&self, file: FileId) -> FileId {
        let row = languages::ALL.iter().position(|it| it.family == self.rules(file).family);
        FileId((self.files.count + row.unwrap_or_default()) as u32)
    }

    pub(crate) fn read(&self, file: FileId) -> Option<SourceText> {
        let (path, unreadable) = (&self.file(file).path, &self.state(file).unreadable);
        let error = match self.snapshot.read(path) {
            Ok(text) => return Some(text),
            Err(Error::Read { source: ReadError::Stale, .. }) => {
                self.stale.get_or_init(|| path.clone());
                ReadError::Stale.skipping(path)
            }
            Err(Error::Read { source, .. }) => source.skipping(path),
            Err(other) => Skipped::new(path.clone(), SkipReason::Unreadable, other),
        };
        unreadable.get_or_init(|| error);
        None
    }

    /// Derives something from a file's text, once. A failure is tried again by the next snapshot.
    pub(crate) fn derived<'w, T>(
        &'w self,
        file: FileId,
        slot: impl FnOnce(&'w Text) -> &'w OnceLock<T>,
        derive: impl FnOnce(&str) -> Option<T>,
    ) -> Option<&'w T> {
        let slot = slot(&self.file(file).text);
        if slot.get().is_none() && self.state(file).unreadable.get().is_none() {
            let derived = derive(self.read(file)?.as_str())?;
            return Some(slot.get_or_init(|| derived));
        }
        slot.get()
    }

    /// A file that cannot be read or parsed might declare anything.
    pub(crate) fn symbols(&self, file: FileId, task: &Task) -> &FileSymbols {
        static UNKNOWN: LazyLock<FileSymbols> = LazyLock::new(FileSymbols::unknown);
        if self.is_prelude(file) {
            return self.rules(file).prelude();
        }
        let parse = |text: &str| {
            let dialect = Dialect::of(self.file(file).path.name())?;
            let limits = self.snapshot.budgets().syntax.for_symbols();
            Some(FileSymbols::read(text, dialect, limits, task)).filter(|_| task.check().is_ok())
        };
        let parsed =
            if self.is_page(file) { None } else { self.derived(file, |it| &it.symbols, parse) };
        parsed.and_then(|it| it.as_ref().ok()).unwrap_or(&UNKNOWN)
    }

    /// Why a file that has been looked at is not wholly known.
    pub(crate) fn gap(&self, file: FileId) -> Option<Skipped> {
        let File { path, text, .. } = self.file(file);
        let (reason, message) = match text.symbols.get() {
            None => return self.state(file).unreadable.get().cloned(),
            Some(Err(OutlineError::Grammar)) => return self.missing_grammar(file),
            Some(Ok(symbols)) => {
                let line = symbols.recovered_at?.start.line + 1;
                (
                    SkipReason::Syntax,
                    format!(
                        "could not be parsed at line {line}, so names near it may be missed; search its text"
                    ),
                )
            }
            Some(Err(OutlineError::TooLarge(_) | OutlineError::TooManyNodes(_))) => (
                SkipReason::TooLarge,
                "is too large to parse, so its names are not known; search its text".into(),
            ),
            Some(Err(error)) => (SkipReason::Syntax, error.to_string()),
        };
        Some(Skipped::new(path.clone(), reason, message))
    }

    /// Maps files across threads.
    pub(crate) fn each<T: Send>(
        &self,
        files: &[FileId],
        task: &Task,
        work: impl Fn(FileId) -> T + Sync,
    ) -> Result<Vec<T>, Interrupted> {
        let results = self.snapshot.threads().run(task, "symbols", files, |&file| work(file))?;
        // A parse that was interrupted has left its file unknown.
        task.check().map(|()| results)
    }

    /// Where an import in `file` leads, and its spelling as it is kept.
    pub(crate) fn module(&self, file: FileId, spelling: &str) -> (Arc<str>, Module) {
        if self.is_prelude(file) {
            return (spelling.into(), Module::External);
        }
        let modules = &self.state(file).modules;
        if let Some((spelling, module)) = locked(modules).get_key_value(spelling) {
            return (spelling.clone(), module.clone());
        }
        let (spelling, module) = (Arc::<str>::from(spelling), self.resolve(file, spelling));
        locked(modules).insert(spelling.clone(), module.clone());
        (spelling, module)
    }

    fn resolve(&self, file: FileId, spelling: &str) -> Module {
        let rules = self.rules(file);
        let targets = self
            .snapshot
            .resolve(&self.file(file).path, &module_reference(rules.notation, spelling));
        let code = |resolution: &Resolution| {
            let target = self
                .find(resolution.target()?)
                .filter(|&it| self.file(it).rules.is_some_and(|it| it.family == rules.family));
            // A path that names no module stops at the file that it is in. A query changes what a bundler loads.
            target.filter(|&target| {
                !(spelling.contains('?') || (target == file && spelling.starts_with("self::")))
            })
        };
        match &targets[..] {
            [] => Module::Missing,
            [only] if only.resolution == Resolution::External => Module::External,
            [only] if only.resolution == Resolution::Missing => Module::Missing,
            all => all
                .iter()
                .map(|it| code(&it.resolution))
                .collect::<Option<_>>()
                .map_or(Module::Unknown, Module::Files),
        }
    }

    /// The files whose fixtures serve a file, nearest first.
    pub(crate) fn fixture_files(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let (name, folders) =
            (self.rules(file).family.info().test_setup, self.file(file).path.ancestors().skip(1));
        folders.filter_map(move |folder| self.find(&folder.join(name?)?))
    }

    /// A hash of the answer to a question.
    pub(crate) fn answer(&self, question: &Question, task: &Task) -> u64 {
        fn hash(answer: impl Hash) -> u64 {
            FxBuildHasher.hash_one(answer)
        }
        let place = |it: &Decl| (it.file, self.symbols(it.file, task)[it.id].ordinal);
        let places = |all: &[Decl]| hash(Vec::from_iter(all.iter().map(place)));
        match question {
            Question::Interface(file) => self.symbols(*file, task).interface,
            Question::Text(file) if self.is_prelude(*file) => 0,
            Question::Text(file) => hash(self.file(*file).text.version),
            Question::Module(file, spelling) => hash(self.module(*file, spelling).1),
            Question::Givers(file, name) => hash(self.givers(*file, name, task)),
            Question::Included(file) => hash(self.included(*file)),
            Question::Includers(file) => hash(self.includers(*file)),
            Question::ImpliedImports(file) => hash(self.implied_imports(*file)),
            Question::Declared(name) => places(&self.declared(name, task)),
            Question::DeclaredAs(head, name) => places(&self.declared_as(*head, name, task)),
        }
    }
}
