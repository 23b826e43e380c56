//! Adds a server or hooks to a client's settings, and leaves every other byte of them as it is.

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
    #[error("its `{0}` is not of a form that can be added to")]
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
    let server = format!("{{\"command\": \"{NAME}\", \"args\": {arguments}}}");
    with_member(old, &[key, NAME], &server)
}

/// The JSON with an entry added to the list of each event, unless that has one of ours.
pub(super) fn with_hooks(
    old: &str,
    entries: &[(&'static str, Value)],
    is_versioned: bool,
) -> Result<Option<String>, SettingsError> {
    let versioned = if is_versioned { with_member(old, &["version"], "1")? } else { None };
    let mut text = versioned.unwrap_or_else(|| old.into());
    for (event, entry) in entries {
        if let Some(new) = with_member(&text, &["hooks", event], &format!("[{entry}]"))? {
            text = new;
            continue;
        }
        let top = Format::Json.read(&text).into_result()?;
        let list = top.field("hooks").field(event);
        let data::Value::List(items) = &list.value else {
            return Err(SettingsError::ClosedTable(event));
        };
        if !text[list.span.bytes()].contains("aeromd hook") {
            text = appended(&text, list, items.last(), &entry.to_string(), 2);
        }
    }
    Ok(Some(text).filter(|it| it != old))
}

/// The JSON with a value at some keys, unless it has one there.
fn with_member(
    old: &str,
    keys: &[&'static str],
    value: &str,
) -> Result<Option<String>, SettingsError> {
    let old = if old.trim().is_empty() { "{}\n" } else { old };
    let top = Format::Json.read(old).into_result()?;
    let mut object = &top;
    for (depth, key) in keys.iter().enumerate() {
        let data::Value::Table(members) = &object.value else {
            return Err(SettingsError::ClosedTable(keys[depth.saturating_sub(1)]));
        };
        let Some((_, inner)) = members.iter().rfind(|(name, _)| name == key) else {
            let nest = |inner: String, key| format!("{{\n  \"{key}\": {inner}\n}}");
            let value = keys[depth + 1..].iter().rfold(value.into(), nest);
            let last = members.last().map(|it| &it.1);
            return Ok(Some(appended(old, object, last, &format!("\"{key}\": {value}"), depth)));
        };
        object = inner;
    }
    Ok(None)
}

/// The text with an entry after the `last` of an object or a list, which is `depth` deep.
fn appended(
    old: &str,
    holder: &Literal,
    last: Option<&Literal>,
    entry: &str,
    depth: usize,
) -> String {
    let start = holder.span.start as usize;
    // A string's span leaves out its quotes.
    let end = last.map_or(start + 1, |last| {
        let end = last.span.end as usize;
        end + usize::from(old[end..].starts_with('"'))
    });
    let (so_far, outer_indent) = (&old[start..end], "  ".repeat(depth));
    let first_line = so_far.lines().skip(1).find(|it| !it.trim().is_empty());
    let indent = first_line.map_or(format!("{outer_indent}  "), |line| {
        line.chars().take_while(|it| it.is_whitespace()).collect()
    });
    let entry = format!("\n{entry}").replace('\n', &format!("\n{indent}"));
    let added =
        if last.is_some() { format!(",{entry}") } else { format!("{entry}\n{outer_indent}") };
    format!("{}{}{}", &old[..end], with_line_ends_of(old, &added), &old[end..])
}

fn with_line_ends_of(model: &str, text: &str) -> String {
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() }
}
