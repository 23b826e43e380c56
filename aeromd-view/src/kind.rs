use std::fmt;
use std::str::FromStr;

use aeromd_core::Language;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use aeromd_graph::UnknownName;

/// What a [`ViewNode`](super::ViewNode) is. In JSON it is one name, such as `python` or `issue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
#[non_exhaustive]
pub enum NodeKind {
    /// A file.
    File(Language),
    /// The files of a folder, folded into one node.
    Folder,
    /// An issue.
    Issue,
    /// A pull request.
    PullRequest,
}

impl NodeKind {
    /// Every kind, in the order of a legend.
    pub fn all() -> impl Iterator<Item = Self> {
        let files = Language::ALL.iter().copied().map(Self::File);
        files.chain([Self::Folder, Self::Issue, Self::PullRequest])
    }

    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::File(language) => language.as_str(),
            Self::Folder => "folder",
            Self::Issue => "issue",
            Self::PullRequest => "pull-request",
        }
    }

    /// A heading for people.
    pub fn title(self) -> &'static str {
        self.legend().0
    }

    /// A CSS colour that shows on light and on dark.
    pub fn color(self) -> &'static str {
        self.legend().1
    }

    fn legend(self) -> (&'static str, &'static str) {
        match self {
            Self::File(language) => (language.info().title, language.info().color),
            Self::Folder => ("Folders", "#838c99"),
            Self::Issue => ("Issues", "#e5484d"),
            Self::PullRequest => ("Pull requests", "#9161ec"),
        }
    }
}

impl fmt::Display for NodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for NodeKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_in(&Vec::from_iter(Self::all()), name)
    }
}

impl Serialize for NodeKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for NodeKind {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}
