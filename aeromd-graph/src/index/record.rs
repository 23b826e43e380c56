use std::sync::Arc;

use aeromd_core::discovery::{Entry, Status};
use aeromd_core::{
    Budgets, ContentVersion, Language, SkipReason, Skipped, SourceText, Stamp, UnreadFormat,
    WorkspacePath,
};
use aeromd_parse::site::Flavor;
use aeromd_parse::{Dialect, Facts, Reference};

use super::{FileId, Link, Links};

/// All that is known about one file or folder.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) entry: Entry,
    /// Present exactly for graph nodes.
    pub(crate) node: Option<Arc<Node>>,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) language: Language,
    pub(crate) stamp: Option<Stamp>,
    pub(crate) parsed: Arc<Parsed>,
    pub(crate) links: Links,
}

/// What a node's own text says, whatever the other files are.
#[derive(Default, PartialEq)]
pub(crate) struct Parsed {
    /// `None` if the file could not be read.
    pub(crate) version: Option<ContentVersion>,
    /// How its site had it read.
    pub(crate) flavor: Flavor,
    pub(crate) facts: Facts,
    pub(crate) gaps: Vec<Skipped>,
}

impl Parsed {
    pub(crate) fn new(
        path: &WorkspacePath,
        text: &SourceText,
        dialect: Dialect,
        flavor: Flavor,
        budgets: &Budgets,
    ) -> Self {
        let facts = flavor.scan(text.as_str(), dialect, budgets.frontmatter);
        let gaps = [
            text.encoding_gap(path),
            facts.syntax_issue().map(|it| Skipped::new(path.clone(), SkipReason::Syntax, it)),
            facts
                .frontmatter_error()
                .map(|it| Skipped::new(path.clone(), SkipReason::Frontmatter, it)),
        ];
        Self {
            version: Some(text.version()),
            flavor,
            gaps: gaps.into_iter().flatten().collect(),
            facts,
        }
    }
}

impl Record {
    pub(crate) fn path(&self) -> &WorkspacePath {
        &self.entry.path
    }

    pub(crate) fn is_file(&self) -> bool {
        matches!(self.entry.status, Status::File)
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.entry.status, Status::Folder(_))
    }

    pub(crate) fn is_left_out(&self) -> bool {
        matches!(self.entry.status, Status::LeftOut)
    }

    /// The format of a file that can hold references and is no node.
    pub(crate) fn unread_format(&self) -> Option<UnreadFormat> {
        (self.is_file() && self.node.is_none()).then(|| UnreadFormat::of(self.path().name()))?
    }

    /// Each resolved reference of a node, in the order of its text.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&Reference, &Link)> {
        self.node.iter().flat_map(|node| {
            let references = node.parsed.facts.references();
            node.links.all.iter().map(|link| (&references[link.reference as usize], link))
        })
    }
}

impl Node {
    pub(crate) fn gaps(&self) -> impl Iterator<Item = &Skipped> {
        self.parsed.gaps.iter().chain(&self.links.gaps)
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.gaps().next().is_some()
    }

    /// The files and folders that it refers to, each once, in order of id.
    pub(super) fn targets(&self) -> Vec<FileId> {
        let mut targets: Vec<_> =
            self.links.all.iter().filter_map(|it| it.outcome.target()).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}
