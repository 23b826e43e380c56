//! What `refs` gives for a name that no symbol has: the lines that spell it.

use std::collections::BTreeSet;

use aeromd_core::words::{is_word, occurrences};

use super::answer::{self, Skip};
use crate::search::{TextMatch, TextQuery};
use crate::tools::{Context, ToolError};

/// There is nothing if the target is no name, or no file spells it.
pub(super) fn spelled(
    context: &Context,
    target: &str,
    nearest: &[String],
    skip: Skip,
) -> Result<Option<String>, ToolError> {
    let mut parts =
        target.trim().trim_end_matches("()").rsplit(['.', ':', '#']).filter(|it| !it.is_empty());
    let is_a_name = |it: &&str| it.chars().all(|c| is_word(c) || c == '-') && !target.contains('/');
    let Some(name) = parts.next().filter(is_a_name) else { return Ok(None) };
    let query = TextQuery::new(name).whole_word(true).case_sensitive(true);
    let mut found = context.search_text(&query)?;
    if let Some(holder) = parts.next() {
        keep_members(&mut found.matches, holder, name);
    }
    if found.matches.is_empty() {
        return Ok(None);
    }
    found.matches.sort_by_cached_key(|it| answer::precedence(&it.path));
    let hint = nearest.first().map(|it| format!("; the nearest is {it}")).unwrap_or_default();
    let totals = answer::line(format_args!(
        "{} with the word `{name}`, which is no symbol that is read here{hint}",
        answer::counted(found.matches.len(), "line")
    ));
    let rows = super::search::rows(context, &found.matches, skip, "?");
    Ok(Some(format!("{rows}{}; {}", totals.trim_end(), answer::coverage(&found.coverage))))
}

/// Keeps `holder.name`, and the bare name in the files that import it from `holder`. A type's member
/// is called on values, whose names say nothing, so all of its lines stay.
fn keep_members(matches: &mut Vec<TextMatch>, holder: &str, name: &str) {
    if holder.starts_with(char::is_uppercase) {
        return;
    }
    let has_holder = |found: &&TextMatch| occurrences(&found.text, holder).next().is_some();
    let is_bare = |found: &TextMatch| {
        occurrences(&found.text, name).any(|it| !found.text[..it.start].ends_with(['.', ':']))
    };
    let is_import = |found: &&TextMatch| {
        ["import ", "require(", "use "].iter().any(|it| found.text.contains(it))
    };
    let importers = matches.iter().filter(has_holder).filter(is_import).map(|it| it.path.clone());
    let importers: BTreeSet<_> = importers.collect();
    let qualified = [".", "::", "->"].map(|it| format!("{holder}{it}{name}"));
    matches.retain(|found| {
        qualified.iter().any(|it| found.text.contains(it))
            || (importers.contains(&found.path) && (is_bare(found) || is_import(&found)))
    });
}
