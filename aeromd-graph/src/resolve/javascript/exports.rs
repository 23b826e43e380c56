//! The `exports` and `imports` maps of a package manifest.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::config::best_pattern;

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Target {
    Path(String),
    Fallbacks(Vec<Target>),
    /// Subpaths or conditions. The order of conditions is their precedence.
    Map(#[serde(deserialize_with = "in_order")] Vec<(String, Target)>),
    Hidden,
}

impl Target {
    /// The paths that `name` (`.`, `./sub` or `#alias`) maps to under `conditions`, best first.
    /// It is `None` if the map does not offer that name at all.
    pub(super) fn lookup(&self, name: &str, conditions: &[&str]) -> Option<Vec<String>> {
        let (target, star) = match self {
            Self::Map(entries) if entries.iter().any(|(key, _)| key.starts_with(['.', '#'])) => {
                let (_, target, star) = best_pattern(entries.iter().map(|(k, v)| (k, v)), name)?;
                (target, star)
            }
            _ => (name == ".").then_some((self, ""))?,
        };
        let mut paths = Vec::new();
        target.collect(conditions, &mut |path| paths.push(path.replace('*', star)));
        (!matches!(target, Self::Hidden)).then_some(paths)
    }

    /// Whether it offers `name` as such, and not through a pattern.
    pub(super) fn states(&self, name: &str) -> bool {
        name == "."
            || matches!(self, Self::Map(entries) if entries.iter().any(|(key, _)| key == name))
    }

    fn collect(&self, conditions: &[&str], add: &mut impl FnMut(&str)) {
        match self {
            Self::Path(path) => add(path),
            Self::Fallbacks(targets) => targets.iter().for_each(|it| it.collect(conditions, add)),
            Self::Map(entries) => {
                for (_, target) in entries.iter().filter(|(key, _)| conditions.contains(&&**key)) {
                    target.collect(conditions, add);
                }
            }
            Self::Hidden => {}
        }
    }
}

fn in_order<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<(String, Target)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Target)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    input.deserialize_map(Entries)
}
