//! What a language engine is asked, and what it answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::{Language, Position, Range, Task, WorkspacePath};
use aeromd_edit::{Concern, Draft, Location};
use aeromd_graph::{Severity, Snapshot};
use aeromd_parse::Symbol;
use serde::Serialize;

use crate::{IdeError, Place};

/// The one provider of each language that has any.
pub type Providers = BTreeMap<Language, Arc<dyn LanguageProvider>>;

/// An engine for one or more languages. What it does not implement is unavailable.
///
/// It must look at the task often enough to stop by the deadline.
pub trait LanguageProvider: Send + Sync {
    /// The name that results carry.
    fn name(&self) -> &str;

    /// Where the name at a place is declared.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn definitions(&self, _at: &Place, _task: &Task) -> Result<Located, IdeError> {
        Err(unsupported(self.name(), "definitions"))
    }

    /// Where it is declared and used.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn references(&self, _at: &Place, _task: &Task) -> Result<Located, IdeError> {
        Err(unsupported(self.name(), "references"))
    }

    /// What implements or overrides it.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn implementations(&self, _at: &Place, _task: &Task) -> Result<Located, IdeError> {
        Err(unsupported(self.name(), "implementations"))
    }

    /// The faults in a file.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn diagnostics(
        &self,
        _snapshot: &Snapshot,
        _file: &WorkspacePath,
        _task: &Task,
    ) -> Result<Diagnostics, IdeError> {
        Err(unsupported(self.name(), "diagnostics"))
    }

    /// A file's symbols, each after the one that holds it. With none, the bundled parser answers.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn outline(
        &self,
        _snapshot: &Snapshot,
        _file: &WorkspacePath,
        _task: &Task,
    ) -> Result<Vec<Symbol>, IdeError> {
        Ok(Vec::new())
    }

    /// The edits that give the symbol at a place a new name. If it offers none, the symbol graph renames.
    ///
    /// # Errors
    /// If the provider refuses the edit or cannot make it, or the task is stopped.
    fn rename(&self, _at: &Place, _new_name: &str, _task: &Task) -> Result<Draft, IdeError> {
        Err(unsupported(self.name(), "renaming"))
    }

    /// The refactors that apply from a place to `end`.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn refactors(
        &self,
        _at: &Place,
        _end: Position,
        _task: &Task,
    ) -> Result<Vec<Refactor>, IdeError> {
        Err(unsupported(self.name(), "refactors"))
    }

    /// The edits of one of those, by its id.
    ///
    /// # Errors
    /// If the provider refuses the edit or cannot make it, or the task is stopped.
    fn refactor(
        &self,
        _at: &Place,
        _end: Position,
        _id: &str,
        _task: &Task,
    ) -> Result<Draft, IdeError> {
        Err(unsupported(self.name(), "refactors"))
    }
}

pub(crate) fn unsupported(provider: &str, feature: &'static str) -> IdeError {
    IdeError::NotOffered { provider: provider.into(), feature }
}

/// A provider's answer. An empty one proves nothing unless it is `complete`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Located {
    /// The sites that are known to be this symbol.
    pub locations: Vec<Location>,
    /// Sites with the same name that could not be resolved.
    pub unconfirmed: Vec<Location>,
    /// Whether every file that could hold a site was analysed.
    pub complete: bool,
    /// What stood in the way.
    pub concerns: Vec<Concern>,
    /// Who answered: a provider by its name, or `symbol-graph`. The workspace fills it in.
    pub provider: String,
}

impl From<Vec<Location>> for Located {
    /// An answer that makes no claim to be complete.
    fn from(locations: Vec<Location>) -> Self {
        Self { locations, ..Self::default() }
    }
}

/// The faults that a provider knows in one file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The faults.
    pub items: Vec<Diagnostic>,
    /// Whether they are all, and of the current text. Otherwise they are what was last published.
    pub is_fresh: bool,
}

impl Diagnostics {
    /// A list of faults.
    pub fn new(items: Vec<Diagnostic>, is_fresh: bool) -> Self {
        Self { items, is_fresh }
    }
}

/// One fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is.
    pub range: Range,
    /// How much it matters.
    pub severity: Severity,
    /// The provider's name for its kind.
    pub code: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl Diagnostic {
    /// A fault.
    pub fn new(range: Range, severity: Severity, code: Option<String>, message: String) -> Self {
        Self { range, severity, code, message }
    }
}

/// A change that a provider offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refactor {
    /// What to choose it by.
    pub id: String,
    /// What it does, for people.
    pub title: String,
    /// Its kind, such as `refactor.extract`.
    pub kind: Option<String>,
    /// Why it cannot become a plan, if that is known.
    pub limitation: Option<String>,
}

impl Refactor {
    /// A refactor with no kind and no limitation.
    pub fn new(id: String, title: String) -> Self {
        Self { id, title, kind: None, limitation: None }
    }

    /// The same with a kind, such as `refactor.move`.
    #[must_use]
    pub fn of_kind(self, kind: &str) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }
}
