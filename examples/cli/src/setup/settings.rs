//! Adds a server to a client's settings, and leaves every other byte of them as it is.

use aeromd::parse::data::{self, DataError, Format, Literal};
use serde_json::Value;

const NAME: &str = "aeromd";

/// Why a server cannot be added.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("it does not have the form of the client's JSON ({0})")]
    Json(#[from] DataError),
    #[error("it is not valid TOML ({})", .0.message())]
    Toml(#[from] toml::de::Error),
    #[error("its `{0}` is not a table that can be added to")]
    ClosedTable(&'static str),
    #[error("it is not kept in a repository")]
    Elsewhere,
}

/// The TOML with the server added below `key`, unless it has one.
pub(super) fn added_to_toml(
    old: &str,
    key: &'static str,
    arguments: &Value,
) -> Result<Option<String>, SettingsError> {
    let has_server = |table: toml::Table| table.get(key).and_then(|it| it.get(NAME)).is_some();
    if has_server(old.parse()?) {
        return Ok(None);
    }
    let gap = if old.is_empty() {
        ""
    } else if old.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let table = format!("{gap}[{key}.{NAME}]\ncommand = \"{NAME}\"\nargs = {arguments}\n");
    let new = old.to_owned() + &with_line_ends_of(old, &table);
    new.parse().is_ok_and(has_server).then_some(Some(new)).ok_or(SettingsError::ClosedTable(key))
}

/// The same for JSON, which may have comments.
pub(super) fn added_to_json(
    old: &str,
    key: &'static str,
    arguments: &Value,
) -> Result<Option<String>, SettingsError> {
    let old = if old.trim().is_empty() { "{}\n" } else { old };
    let server = format!("\"{NAME}\": {{\"command\": \"{NAME}\", \"args\": {arguments}}}");

    let top = Format::Json.read(old).into_result()?;
    let (object, entry, outer_indent) = match top.entries().rfind(|(name, _)| *name == key) {
        Some((_, servers)) if servers.entries().any(|(name, _)| name == NAME) => return Ok(None),
        Some((_, servers)) => (servers, server, "  "),
        None => (&top, format!("\"{key}\": {{\n  {server}\n}}"), ""),
    };
    let (start, so_far) = (
        object.span.start as usize,
        members_text(old, object).ok_or(SettingsError::ClosedTable(key))?,
    );
    let first_line = so_far.lines().skip(1).find(|it| !it.trim().is_empty());
    let indent = first_line.map_or(format!("{outer_indent}  "), |line| {
        line.chars().take_while(|it| it.is_whitespace()).collect()
    });
    let entry = format!("\n{entry}").replace('\n', &format!("\n{indent}"));
    let added =
        if so_far == "{" { format!("{entry}\n{outer_indent}") } else { format!(",{entry}") };
    let (before, after) = old.split_at(start + so_far.len());
    Ok(Some(format!("{before}{}{after}", with_line_ends_of(old, &added))))
}

/// An object's text from its opening brace to the end of its last member.
fn members_text<'a>(text: &'a str, object: &Literal) -> Option<&'a str> {
    let data::Value::Table(members) = &object.value else { return None };
    let start = object.span.start as usize;
    // A string's span leaves out its quotes.
    let end = members.last().map_or(start + 1, |(_, last)| {
        let end = last.span.end as usize;
        end + usize::from(text[end..].starts_with('"'))
    });
    text.get(start..end)
}

fn with_line_ends_of(model: &str, text: &str) -> String {
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() }
}
