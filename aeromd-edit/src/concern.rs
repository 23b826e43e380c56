use std::borrow::Cow;
use std::fmt;

use aeromd_core::{Order, Range, SkipReason, Skipped, WorkspacePath};
use aeromd_graph::Doubt;
use serde::Serialize;

/// A reason to doubt an answer, to refuse an edit, or to look at a place that it left alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Concern {
    /// Its kind.
    pub code: ConcernCode,
    /// The file.
    pub path: WorkspacePath,
    /// The place in it, if there is one.
    pub range: Option<Range>,
    /// The cause and the remedy, for people.
    pub message: String,
    /// What noticed it, such as `bundled-ty`.
    pub source: Cow<'static, str>,
    /// If it is a place that may or may not mean what changes, why that is in doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Doubt>,
    /// In a preview, the line of its place, trimmed and cut at 200 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

impl Concern {
    /// A concern that a host's provider raises.
    pub fn new(
        code: ConcernCode,
        path: &WorkspacePath,
        range: impl Into<Option<Range>>,
        message: impl fmt::Display,
    ) -> Self {
        Self {
            code,
            path: path.clone(),
            range: range.into(),
            message: message.to_string(),
            source: "provider".into(),
            reason: None,
            line: None,
        }
    }

    /// Whether it may be no fault at all, so that a person can [accept](crate::Preview::accept) it.
    pub fn is_doubt(&self) -> bool {
        matches!(
            self.code,
            ConcernCode::Unconfirmed | ConcernCode::DynamicUse | ConcernCode::Ambiguous
        )
    }

    pub(crate) fn of_gap(gap: &Skipped) -> Self {
        let is_syntax = gap.reason == SkipReason::Syntax;
        let code = if is_syntax { ConcernCode::SyntaxError } else { ConcernCode::IncompleteScope };
        Self::new(code, &gap.path, None, &gap.message).noticed_by("aeromd-coverage")
    }

    /// In order, and of several about one place only the first.
    pub(crate) fn one_for_each_place(mut all: Vec<Self>) -> Vec<Self> {
        all.order_by(|a, b| {
            (&a.path, a.range.map(|it| it.start)).cmp(&(&b.path, b.range.map(|it| it.start)))
        });
        all.dedup_by(|later, first| {
            let starts_alike =
                later.range.zip(first.range).is_some_and(|(a, b)| a.start == b.start);
            later == first || (later.path == first.path && starts_alike)
        });
        all
    }

    /// Says what noticed it.
    #[must_use]
    pub fn noticed_by(self, source: impl Into<Cow<'static, str>>) -> Self {
        Self { source: source.into(), ..self }
    }
}

impl fmt::Display for Concern {
    /// `a.py:3:5: message`, counted from one.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.path)?;
        if let Some(Range { start, .. }) = self.range {
            write!(f, "{}:{}:", u64::from(start.line) + 1, u64::from(start.character) + 1)?;
        }
        write!(f, " {}", self.message)
    }
}

/// The kind of a [`Concern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ConcernCode {
    /// The symbol is of a kind that the edit does not cover.
    UnsupportedTarget,
    /// The new name is already taken.
    Collision,
    /// The new name would hide, or be hidden by, another.
    Shadowing,
    /// The name may be reached in a way that only shows at run time.
    DynamicUse,
    /// A use may mean this symbol or another.
    Ambiguous,
    /// A file that could matter was not analysed.
    IncompleteScope,
    /// A file that could matter does not parse.
    SyntaxError,
    /// An import of the name leads to nothing that can be analysed.
    UnresolvedImport,
    /// A reference will no longer lead where it did.
    Unrepaired,
    /// A site has the name, and may or may not mean the symbol.
    Unconfirmed,
}

/// The group in which a [`Concern`] is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// About what was covered, or is safe.
    Scope,
    /// A fault in the source.
    Diagnostic,
    /// A dependency that is not there.
    UnresolvedDependency,
}

impl ConcernCode {
    /// Its group.
    pub fn category(self) -> Category {
        match self {
            Self::SyntaxError => Category::Diagnostic,
            Self::UnresolvedImport => Category::UnresolvedDependency,
            _ => Category::Scope,
        }
    }
}
