//! What tsconfig files and package manifests have in common: JSON with comments, and patterns as keys.

use aeromd_core::WorkspacePath;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::resolve::Probe;

/// Reads a JSON file that may have comments and trailing commas, or be empty. A file that exists
/// and cannot be used is reported, and counts as empty.
pub(super) fn read<T: DeserializeOwned + Default>(
    probe: &mut Probe<'_>,
    path: &WorkspacePath,
) -> Option<T> {
    let parsed = aeromd_parse::data::from_json(&probe.read(path)?).map(Option::unwrap_or_default);
    Some(parsed.unwrap_or_else(|error| {
        probe.bad_config(
            path,
            format_args!(
                "is not valid: {error}; imports that need it stay unresolved until it is corrected"
            ),
        );
        T::default()
    }))
}

/// Takes a field of the wrong type as absent, as npm does with `"main": false`.
pub(super) fn lenient<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Valid(T),
        Other(IgnoredAny),
    }
    Ok(match Field::deserialize(input)? {
        Field::Valid(value) => value,
        Field::Other(_) => T::default(),
    })
}

/// The entry whose key best fits `name`, and what its `*` stands for. An exact key wins, and
/// then the one with the longest text before the `*`.
pub(super) fn best_pattern<'a, 'n, T>(
    entries: impl IntoIterator<Item = (&'a String, T)>,
    name: &'n str,
) -> Option<(&'a str, T, &'n str)> {
    let fits = entries.into_iter().filter_map(|(key, value)| match key.split_once('*') {
        None => (key == name).then_some(((usize::MAX, 0), (key.as_str(), value, ""))),
        Some((before, after)) => {
            let star = name.strip_prefix(before)?.strip_suffix(after)?;
            Some(((before.len(), after.len()), (key.as_str(), value, star)))
        }
    });
    fits.max_by_key(|&(rank, _)| rank).map(|(_, fit)| fit)
}
