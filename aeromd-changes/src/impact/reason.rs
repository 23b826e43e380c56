use std::fmt;

use aeromd_core::WorkspacePath;
use serde::{Serialize, Serializer};

/// Why a change bears on a file. It displays as a phrase, which is also its JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It is part of the change.
    Changed,
    /// It uses a changed symbol, or mentions one.
    #[non_exhaustive]
    Uses {
        /// The changed symbol's qualified name.
        name: String,
        /// That of the symbol that it uses itself, if that is another.
        through: Option<String>,
    },
    /// The file graph leads from it to a changed file.
    #[non_exhaustive]
    RefersTo {
        /// The file that it imports or links to.
        file: WorkspacePath,
        /// The fewest edges to a changed file.
        distance: usize,
    },
    /// Its name is like that of a changed file or symbol.
    NamedLike(String),
    /// Commits have changed both it and a changed file.
    #[non_exhaustive]
    ChangedWith {
        /// The changed file.
        file: WorkspacePath,
        /// How many did.
        commits: usize,
    },
    /// It loads this file of shared set-up, which depends on the change.
    SetUpBy(WorkspacePath),
    /// It imports none of the workspace's code, so it may run any.
    Opaque,
    /// It cites lines of this changed file.
    Cites(WorkspacePath),
    /// This changed file is no code, so no import shows what reads it.
    MayRead(WorkspacePath),
    /// This file has the change or leads to it, and nothing imports it, so something else loads it.
    MayLoad(WorkspacePath),
    /// A string or a setting names a file that has the change or leads to it.
    #[non_exhaustive]
    NamedBy {
        /// The named file.
        file: WorkspacePath,
        /// The file that names it.
        namer: WorkspacePath,
    },
    /// It uses this library, which runs code that is not imported.
    UsesLoader(String),
    /// It is or imports this file, whose own imports are computed or cannot be read.
    UnknownImports(WorkspacePath),
}

impl Reason {
    /// Whether the file is listed only because it cannot be ruled out.
    pub fn is_doubt(&self) -> bool {
        matches!(
            self,
            Self::Opaque
                | Self::MayRead(_)
                | Self::MayLoad(_)
                | Self::NamedBy { .. }
                | Self::UsesLoader(_)
                | Self::UnknownImports(_)
        )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed => f.write_str("is part of the change"),
            Self::Uses { name, through: None } => write!(f, "names `{name}`"),
            Self::Uses { name, through: Some(step) } => {
                write!(f, "reaches `{name}` through `{step}`")
            }
            Self::RefersTo { file, distance: ..=1 } => write!(f, "refers to `{file}`"),
            Self::RefersTo { file, distance } => {
                write!(f, "is {distance} steps away, through `{file}`")
            }
            Self::NamedLike(name) => write!(f, "is named like `{name}`"),
            Self::ChangedWith { file, commits: 1 } => {
                write!(f, "changed with `{file}` in 1 commit")
            }
            Self::ChangedWith { file, commits } => {
                write!(f, "changed with `{file}` in {commits} commits")
            }
            Self::SetUpBy(file) => write!(f, "is set up by `{file}`"),
            Self::Opaque => f.write_str("imports none of the code, so it may run any"),
            Self::Cites(file) => write!(f, "cites lines of `{file}`"),
            Self::MayRead(file) => write!(f, "may depend on `{file}`, which is no code"),
            Self::MayLoad(file) => write!(f, "may load `{file}`, which nothing imports"),
            Self::NamedBy { file, namer } => write!(f, "may load `{file}`, which `{namer}` names"),
            Self::UsesLoader(library) => write!(f, "may run any code through `{library}`"),
            Self::UnknownImports(file) => {
                write!(f, "may run any code through `{file}`, whose imports are not known")
            }
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
