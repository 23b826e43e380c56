use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use aeromd_core::{
    Language, LanguageInfo, LineIndex, Order, Position, ProviderError, Task, WorkspacePath,
};
use aeromd_graph::{Error, Snapshot};
use aeromd_parse::{Dialect, Outline};
use aeromd_symbols::{Subject, SymbolGraph};

use crate::symbol_provider::SymbolProvider;
use crate::{Diagnostics, IdeError, Include, LanguageProvider, Located, Place, Preview, Refactor};

/// Sends each question to the one provider of its file's language. A failure never falls back to
/// another. Clones share the providers.
///
/// With the `python` feature, the default has the bundled provider for Python. For a language with
/// no provider, the [symbol graph](Self::symbols) finds definitions, references and implementations,
/// and renames.
#[derive(Clone)]
#[must_use]
pub struct Navigator {
    providers: BTreeMap<Language, Arc<dyn LanguageProvider>>,
    symbols: SymbolProvider,
}

impl Default for Navigator {
    fn default() -> Self {
        let navigator = Self { providers: BTreeMap::new(), symbols: SymbolProvider::default() };
        #[cfg(feature = "python")]
        let navigator =
            navigator.with_provider(Language::Python, Arc::new(crate::BundledPython::default()));
        navigator
    }
}

impl Navigator {
    /// Lets `provider` answer for a language, in place of any other.
    pub fn with_provider(
        mut self,
        language: Language,
        provider: Arc<dyn LanguageProvider>,
    ) -> Self {
        self.providers.insert(language, provider);
        self
    }

    /// The provider for a file.
    ///
    /// # Errors
    /// If the file is in no known language, or its language has no provider.
    pub fn provider(&self, file: &WorkspacePath) -> Result<&dyn LanguageProvider, IdeError> {
        let language = Language::of(file.name()).ok_or_else(|| Error::NotANode(file.clone()))?;
        let remedy = match language {
            Language::Python => "build with the `python` feature, or configure a language server",
            _ if cfg!(feature = "lsp") => "configure a language server for it",
            _ => "configure a language server for it, with the `lsp` feature",
        };
        let missing =
            || ProviderError::Unavailable(format!("there is no provider for {language}; {remedy}"));
        Ok(&**self.providers.get(&language).ok_or_else(missing)?)
    }

    /// What finds definitions, references and implementations in a file: its provider, or else the
    /// symbol graph.
    ///
    /// # Errors
    /// If the file is in no known language.
    pub fn locator(&self, file: &WorkspacePath) -> Result<&dyn LanguageProvider, IdeError> {
        match self.provider(file) {
            Err(IdeError::Provider(_)) => Ok(&self.symbols),
            other => other,
        }
    }

    /// The symbol graph of a snapshot. What it learns is kept for the next.
    pub fn symbols(&self, snapshot: &Snapshot) -> SymbolGraph {
        self.symbols.0.graph(snapshot)
    }

    /// The place of a symbol that is given by its id or name, or as `path:line:column`.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the file has no such position.
    pub fn place_of(
        &self,
        snapshot: &Snapshot,
        symbol: &str,
        task: &Task,
    ) -> Result<Place, IdeError> {
        let (path, position) = self.symbols(snapshot).place(symbol, task)?;
        Place::new(snapshot, path, position)
    }

    /// Where the name at a place is declared.
    ///
    /// # Errors
    /// If the file is in no known language, its provider fails, or the task is stopped.
    pub fn definitions(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        in_time(task, || self.locator(&at.path)?.definitions(at, task)).map(ordered)
    }

    /// Where it is declared and used. A use that the symbol graph is sure of, and that a provider
    /// misses, is unconfirmed and makes the answer incomplete.
    ///
    /// # Errors
    /// If the file is in no known language, its provider fails, or the task is stopped.
    pub fn references(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        let mut found = in_time(task, || self.locator(&at.path)?.references(at, task))?;
        if self.provider(&at.path).is_ok() {
            self.symbols.check(at, &mut found, task)?;
        }
        Ok(ordered(found))
    }

    /// What implements or overrides it.
    ///
    /// # Errors
    /// If the file is in no known language, its provider fails, or the task is stopped.
    pub fn implementations(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        in_time(task, || self.locator(&at.path)?.implementations(at, task)).map(ordered)
    }

    /// The faults that the provider knows in a file.
    ///
    /// # Errors
    /// If the file has no provider, or that fails.
    pub fn diagnostics(
        &self,
        snapshot: &Snapshot,
        path: impl AsRef<str>,
        task: &Task,
    ) -> Result<Diagnostics, IdeError> {
        let file = &snapshot.path(path)?;
        snapshot.facts(file)?;
        let mut found =
            self.ask(file, task, |provider| provider.diagnostics(snapshot, file, task))?;
        found.items.order_by_key(|it| it.range);
        Ok(found)
    }

    /// The provider's outline if it has one, or else the bundled parser's, and whose it is.
    ///
    /// # Errors
    /// If the file cannot be read or parsed, or its provider fails.
    pub fn outline(
        &self,
        snapshot: &Snapshot,
        path: impl AsRef<str>,
        task: &Task,
    ) -> Result<(Outline, &str), IdeError> {
        let file = &snapshot.path(path)?;
        let text = snapshot.read(file)?;
        let dialect = Dialect::of(file.name()).ok_or_else(|| Error::NotANode(file.clone()))?;
        match self.ask(file, task, |provider| {
            Ok((provider.outline(snapshot, file, task)?, provider.name()))
        }) {
            Ok((symbols, provider)) if !symbols.is_empty() => {
                return Ok((symbols.into(), provider));
            }
            Ok(_) | Err(IdeError::Provider(ProviderError::Unavailable(_))) => {}
            Err(error) => return Err(error),
        }
        let outline =
            aeromd_parse::outline(text.as_str(), dialect, snapshot.budgets().syntax, task);
        Ok((outline.map_err(IdeError::outline(file))?, "tree-sitter"))
    }

    /// Plans a new name for the symbol at a place: by the provider that the host has set for its
    /// language, or else [on the symbol graph](crate::plan_rename). Any change to a file of that
    /// language makes the plan stale. In Markdown, it [renames a heading](crate::plan_heading_rename).
    ///
    /// # Errors
    /// If no one symbol is meant, the name is invalid, or the rename could change what the program
    /// does.
    pub fn plan_rename(
        &self,
        at: &Place,
        new_name: &str,
        task: &Task,
    ) -> Result<Preview, IdeError> {
        self.plan_rename_including(at, new_name, &Include::None, task)
    }

    /// The same, with some of the sites that it would list as unconfirmed.
    ///
    /// # Errors
    /// If no one symbol is meant, the name is invalid, or the rename could change what the program
    /// does.
    pub fn plan_rename_including(
        &self,
        at: &Place,
        new_name: &str,
        include: &Include,
        task: &Task,
    ) -> Result<Preview, IdeError> {
        let (graph, subject) = (self.symbols(&at.snapshot), Subject::At(&at.path, at.position));
        match self.provider(&at.path) {
            Ok(provider) if provider.renames() => {
                let draft = in_time(task, || provider.rename(at, new_name, task))?;
                crate::rename::provided::prove(draft, &graph, at, new_name, task)
            }
            Err(error @ IdeError::Workspace(_)) => Err(error),
            _ if LanguageInfo::is_page(at.path.name()) => {
                match crate::plan_heading_rename(at, new_name, task) {
                    Err(IdeError::NoHeading { .. })
                        if graph.find(subject, task).is_ok_and(|it| !it.items.is_empty()) =>
                    {
                        crate::plan_rename(&graph, subject, new_name, include, task)
                    }
                    heading => heading,
                }
            }
            _ => crate::plan_rename(&graph, subject, new_name, include, task),
        }
    }

    /// The refactors that apply from a place to `end`.
    ///
    /// # Errors
    /// If the file has no provider, or that fails.
    pub fn refactors(
        &self,
        at: &Place,
        end: Position,
        task: &Task,
    ) -> Result<Vec<Refactor>, IdeError> {
        check_end(at, end)?;
        self.ask(&at.path, task, |provider| provider.refactors(at, end, task))
    }

    /// Plans one of those, by its id.
    ///
    /// # Errors
    /// If no refactor has this id there, or it could change what the program does.
    pub fn plan_refactor(
        &self,
        at: &Place,
        end: Position,
        id: &str,
        task: &Task,
    ) -> Result<Preview, IdeError> {
        check_end(at, end)?;
        self.ask(&at.path, task, |provider| provider.refactor(at, end, id, task))?.preview(
            &at.snapshot,
            id,
            task,
        )
    }

    fn ask<'a, T>(
        &'a self,
        file: &WorkspacePath,
        task: &Task,
        question: impl FnOnce(&'a dyn LanguageProvider) -> Result<T, IdeError>,
    ) -> Result<T, IdeError> {
        in_time(task, || question(self.provider(file)?))
    }
}

/// A provider is not started after the deadline, and an answer that comes after it is dropped.
fn in_time<T>(task: &Task, question: impl FnOnce() -> Result<T, IdeError>) -> Result<T, IdeError> {
    task.check()?;
    let answer = question();
    task.check()?;
    answer
}

fn check_end(at: &Place, end: Position) -> Result<(), IdeError> {
    match LineIndex::new(at.snapshot.read(&at.path)?.as_str()).offset(end) {
        Some(offset) if offset >= at.offset => Ok(()),
        _ => Err(IdeError::Position { path: at.path.clone(), position: end }),
    }
}

fn ordered(mut found: Located) -> Located {
    for list in [&mut found.locations, &mut found.unconfirmed] {
        list.sort();
        list.dedup();
    }
    found.concerns.sort();
    found.concerns.dedup();
    found
}

impl fmt::Debug for Navigator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.providers.iter().map(|(language, it)| (language, it.name())))
            .finish()
    }
}
