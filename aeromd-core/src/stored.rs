//! Reads the JSON of stored documents, with faults that a person can find.

use serde::de::DeserializeOwned;

/// Reads a document's text. A fault names its field, its cause and its line.
///
/// # Errors
/// A message that says what does not fit the format.
pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(text);
    let document = serde_path_to_error::deserialize(&mut json).map_err(|it| described(&it))?;
    json.end().map(|()| document).map_err(|error| format!("it is not valid JSON: {error}"))
}

/// The same for a document that is already JSON.
///
/// # Errors
/// A message that says what does not fit the format.
pub fn from_json<T: DeserializeOwned>(json: &serde_json::Value) -> Result<T, String> {
    serde_path_to_error::deserialize(json).map_err(|it| described(&it))
}

fn described(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let (path, cause) = (error.path().to_string(), error.inner());
    let field = path.trim_end_matches(['.', '?']);
    let place = if field.is_empty() { String::new() } else { format!("in `{field}`, ") };
    let kind = if cause.is_data() { "" } else { "it is not valid JSON: " };
    format!("{place}{kind}{cause}")
}
