//! A `[[site]]` table.

use aeromd_core::WorkspacePath;
use aeromd_parse::Generator;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `root`")]
pub(crate) struct Declared {
    pub(crate) root: Folder,
    /// Left out, it is whichever is found there.
    generator: Option<Choice>,
    pub(crate) url: Option<Address>,
}

impl Declared {
    pub(crate) fn generator(&self) -> Option<Generator> {
        self.generator.and_then(|choice| choice.0)
    }

    /// Whether it says that there is no site.
    pub(crate) fn is_none(&self) -> bool {
        self.generator == Some(Choice(None))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Folder(pub(crate) String);

impl TryFrom<String> for Folder {
    type Error = aeromd_core::PathError;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        Ok(Self(WorkspacePath::parse(&path.replace('\\', "/"), 1)?.to_string()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Choice(Option<Generator>);

impl TryFrom<String> for Choice {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let generator =
            (name != "none").then(|| Generator::deserialize(name.as_str().into_deserializer()));
        generator.transpose().map(Self).map_err(|error: Error| format!("{error}, `none`"))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(String);

impl Address {
    pub(crate) fn without_scheme(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        let rest = ["https://", "http://"].iter().find_map(|scheme| url.strip_prefix(scheme));
        let refusal = || format!("`{url}` is no address; write it like `https://example.org/docs`");
        rest.map(|rest| Self(rest.trim_end_matches('/').into())).ok_or_else(refusal)
    }
}
