//! The files of one snapshot, each read and parsed when it is first needed.

mod globs;
mod names;

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use aeromd_core::{
    Interrupted, Language, Nature, Scope, SkipReason, Skipped, SourceText, Task, WorkspacePath,
};
use aeromd_graph::{Error, Resolution, Snapshot};
use aeromd_parse::symbols::{DeclId, FileSymbols, module_reference};
use aeromd_parse::{Dialect, OutlineError};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::languages::{self, Rules};
use crate::text::Text;

/// A file that is too large for an outline can still declare what others use.
const LARGER_THAN_AN_OUTLINE: usize = 8;

/// A place in the list of files, which the preludes follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    Givers(FileId, Arc<str>),
}

pub(crate) struct File {
    pub(crate) path: WorkspacePath,
    /// A page has none.
    pub(crate) rules: Option<&'static Rules>,
    pub(crate) text: Arc<Text>,
    unreadable: OnceLock<Skipped>,
    modules: Mutex<FxHashMap<Arc<str>, Module>>,
}

pub(crate) struct World {
    pub(crate) snapshot: Snapshot,
    /// The pages and the code, by path.
    files: Vec<File>,
    /// A hash of their paths. While it stays the same, so does what a [`FileId`] means.
    pub(crate) layout: u64,
    declared: Mutex<FxHashMap<Box<str>, Arc<[Decl]>>>,
    givers: Mutex<FxHashMap<FileId, Arc<globs::Givers>>>,
    /// Whether `declared` has every name.
    is_indexed: OnceLock<()>,
}

pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    /// Keeps what is known of each text in `earlier` that is still the same.
    pub(crate) fn new(snapshot: &Snapshot, earlier: Option<&Self>) -> Self {
        let mut known = earlier.into_iter().flat_map(|it| &it.files).peekable();
        let file = |path: WorkspacePath| {
            let language = Language::of(path.name())?;
            let (rules, version) = (Rules::of(language), snapshot.version(&path));
            if rules.is_none() && language.info().nature != Nature::Page {
                return None;
            }
            while known.next_if(|it| it.path < path).is_some() {}
            let same = known
                .peek()
                .filter(|it| it.path == path && it.text.version == version && version.is_some());
            let text = same.map_or_else(
                || Arc::new(Text { version, ..Text::default() }),
                |it| it.text.clone(),
            );
            Some(File { path, rules, text, unreadable: OnceLock::new(), modules: Mutex::default() })
        };
        let files: Vec<_> = snapshot.files().into_iter().filter_map(file).collect();
        let layout = FxBuildHasher.hash_one(Vec::from_iter(files.iter().map(|it| &it.path)));
        Self {
            snapshot: snapshot.clone(),
            files,
            layout,
            declared: Mutex::default(),
            givers: Mutex::default(),
            is_indexed: OnceLock::new(),
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub(crate) fn files_in(&self, scope: &Scope) -> Vec<FileId> {
        self.all().filter(|&it| scope.contains(&self.file(it).path)).collect()
    }

    /// It must not be a prelude.
    pub(crate) fn file(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
    }

    pub(crate) fn find(&self, path: &WorkspacePath) -> Option<FileId> {
        self.files.binary_search_by(|it| it.path.cmp(path)).ok().map(|place| FileId(place as u32))
    }

    pub(crate) fn is_prelude(&self, file: FileId) -> bool {
        file.0 as usize >= self.files.len()
    }

    pub(crate) fn is_page(&self, file: FileId) -> bool {
        self.file(file).rules.is_none()
    }

    /// A page has the rules of the first language, Python, whose modules Sphinx and mkdocstrings name.
    pub(crate) fn rules(&self, file: FileId) -> &'static Rules {
        match (file.0 as usize).checked_sub(self.files.len()) {
            Some(row) => languages::ALL[row],
            None => self.file(file).rules.unwrap_or(languages::ALL[0]),
        }
    }

    pub(crate) fn prelude(&self, file: FileId) -> FileId {
        let row = languages::ALL.iter().position(|it| it.family == self.rules(file).family);
        FileId((self.files.len() + row.unwrap_or_default()) as u32)
    }

    pub(crate) fn read(&self, file: FileId) -> Option<SourceText> {
        let File { path, unreadable, .. } = self.file(file);
        let error = match self.snapshot.read(path) {
            Ok(text) => return Some(text),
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
        if slot.get().is_none() && self.file(file).unreadable.get().is_none() {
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
            let (dialect, mut limits) =
                (Dialect::of(self.file(file).path.name())?, self.snapshot.budgets().syntax);
            limits.bytes = limits.bytes.saturating_mul(LARGER_THAN_AN_OUTLINE);
            limits.nodes = limits.nodes.saturating_mul(LARGER_THAN_AN_OUTLINE);
            Some(FileSymbols::read(text, dialect, limits, task)).filter(|_| task.check().is_ok())
        };
        let parsed =
            if self.is_page(file) { None } else { self.derived(file, |it| &it.symbols, parse) };
        parsed.and_then(|it| it.as_ref().ok()).unwrap_or(&UNKNOWN)
    }

    /// Why a file that has been looked at is not wholly known.
    pub(crate) fn gap(&self, file: FileId) -> Option<Skipped> {
        let File { path, text, unreadable, .. } = self.file(file);
        let (reason, message) = match text.symbols.get() {
            None => return unreadable.get().cloned(),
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
        let modules = &self.file(file).modules;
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
        match question {
            Question::Interface(file) => self.symbols(*file, task).interface,
            Question::Text(file) if self.is_prelude(*file) => 0,
            Question::Text(file) => hash(self.file(*file).text.version),
            Question::Module(file, spelling) => hash(self.module(*file, spelling).1),
            Question::Givers(file, name) => hash(self.givers(*file, name, task)),
            Question::Declared(name) => {
                let place = |it: &Decl| (it.file, self.symbols(it.file, task)[it.id].ordinal);
                hash(Vec::from_iter(self.declared(name, task).iter().map(place)))
            }
        }
    }
}
