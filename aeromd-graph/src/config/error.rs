use aeromd_core::{LineIndex, Range, ReadError};

/// Why an `aeromd.toml` is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}: {message}", range.start.line + 1)]
#[non_exhaustive]
pub struct ConfigError {
    /// Where the fault is.
    pub range: Range,
    /// The cause and its remedy.
    pub message: String,
}

impl ConfigError {
    pub(super) fn new(text: &str, error: &toml::de::Error) -> Self {
        let range = LineIndex::new(text).range(error.span().unwrap_or_default().into());
        let cause = error.message().trim().replace('\n', ", ");
        let message = match nearest_name(&cause) {
            Some((written, likely)) => {
                let kind = if cause.starts_with("unknown field") { "key" } else { "name" };
                format!("`{written}` is no valid {kind} here; did you mean `{likely}`?")
            }
            None if cause.contains(';') => cause,
            None => format!("{cause}; correct it"),
        };
        Self { range, message }
    }

    #[expect(clippy::needless_pass_by_value, reason = "it is the argument of `map_err`")]
    pub(crate) fn unreadable(error: ReadError) -> Self {
        Self { range: Range::default(), message: format!("the file {error}") }
    }
}

/// serde quotes an unknown key or value, and then those that it knows.
fn nearest_name(cause: &str) -> Option<(&str, &str)> {
    let (written, known) =
        cause.strip_prefix("unknown ")?.split_once('`')?.1.rsplit_once("`, expected")?;
    let start: String = written.chars().take(100).collect();
    let likeness = |name: &&str| (strsim::jaro_winkler(name, &start) * 1e6) as u32;
    Some((written, known.split('`').skip(1).step_by(2).max_by_key(likeness)?))
}
