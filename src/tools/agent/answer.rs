//! The form that the answers share: lines up to a limit, how to get the rest, and then coverage.

use std::fmt::Display;

use crate::search::one_line;
use crate::symbols::Symbol;
use crate::tools::input::{Bounded, Glob};
use crate::tools::output::clipped;
use crate::tools::{Context, ToolError};
use crate::{Coverage, FileCategory, Role, SkipReason, WorkspacePath};

/// The most bytes of one page. The rest of 8 KB is for what stands around it.
pub(super) const PAGE: usize = 7200;
const LONGEST_LINE: usize = 400;

/// How many entries to leave out, because earlier pages had them.
pub(super) type Skip = Bounded<0, 0, 1_000_000_000>;

pub(super) fn line(text: impl Display) -> String {
    format!("{}\n", clipped(&one_line(&text.to_string()), LONGEST_LINE))
}

/// `1 line`, `2 lines`
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Context {
    /// A path as its reader would type it.
    pub(super) fn shown(&self, path: &WorkspacePath) -> String {
        let folder = self.shell.as_ref().filter(|it| !it.is_root());
        folder.and_then(|it| path.relative_to(it)).unwrap_or_else(|| path.to_string())
    }

    /// `path:line symbol|source`
    pub(super) fn row(
        &self,
        path: &WorkspacePath,
        number: u32,
        about: &str,
        source: &str,
    ) -> String {
        let space = if about.is_empty() { "" } else { " " };
        line(format_args!("{}:{number}{space}{about}|{}", self.shown(path), source.trim()))
    }

    /// The entries after `skip` that fit a page. Only those are written.
    pub(super) fn page<T>(
        &self,
        entries: &[T],
        skip: Skip,
        mut write: impl FnMut(&T) -> String,
    ) -> String {
        let mut text = String::new();
        for (place, entry) in entries.iter().enumerate().skip(skip.0) {
            let written = write(entry);
            if self.shell.is_none() && text.len() + written.len() > PAGE && place > skip.0 {
                let more = entries.len() - place;
                return text + &line(format_args!("{more} more: call again with skip={place}"));
            }
            text += &written;
        }
        text
    }

    /// An answer about no file would pass for one that found nothing.
    pub(super) fn require_a_file(&self, glob: &Glob) -> Result<(), ToolError> {
        if glob.0.is_everything() || self.files().iter().any(|it| glob.0.contains(it)) {
            return Ok(());
        }
        Err(ToolError::invalid("glob", "it matches no file; give a path from the root, or `*.md`"))
    }
}

/// It ends every answer, so it only says what is lacking.
pub(super) fn coverage(coverage: &Coverage) -> String {
    let (unread, others): (Vec<_>, Vec<_>) =
        coverage.skipped().partition(|it| it.reason == SkipReason::Unread);
    let formats = coverage.analysis.unread.iter().take(4).map(|it| format!(".{} ", it.extension));
    let unread =
        (!unread.is_empty()).then(|| format!("{}files are not read", String::from_iter(formats)));
    let (partial, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| it.reason == SkipReason::PartOfProject);
    let partial = partial.first().map(|_| "the root is only a part of its project".into());
    let more =
        others.len().checked_sub(2).map(|it| format!(" and {} more", it + 1)).unwrap_or_default();
    let skipped =
        others.first().map(|it| format!("skipped {}{more}", clipped(it.path.as_str(), 100)));
    match Vec::from_iter([partial, unread, skipped].into_iter().flatten()).join(", ") {
        lacking if lacking.is_empty() => "coverage is complete".into(),
        lacking => one_line(&format!("incomplete: {lacking}")),
    }
}

/// The project's own code comes first, then its tests and pages, and then what is put aside.
pub(super) fn precedence(path: &WorkspacePath) -> (bool, u8) {
    (FileCategory::of(path).is_some(), Role::of(path) as u8)
}

/// The innermost declaration of several lines around a line, counted from one.
pub(super) fn holder(symbols: &[Symbol], line: u32) -> &str {
    let holds = |symbol: &&Symbol| {
        symbol.range.start.line < symbol.range.end.line
            && (symbol.range.start.line..=symbol.range.end.line).contains(&(line - 1))
    };
    symbols.iter().rfind(holds).map_or("", |it| it.id.name())
}
