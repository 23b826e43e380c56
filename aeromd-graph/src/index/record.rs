use std::sync::Arc;

use aeromd_core::discovery::{Entry, Status};
use aeromd_core::{
    Budgets, ContentVersion, Language, SkipReason, Skipped, SourceText, Stamp, WorkspacePath,
};
use aeromd_parse::{Dialect, Facts, Notation, Reference, ReferenceKind};

use super::FileId;
use crate::resolve::{Link, Links};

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
    pub(crate) facts: Facts,
    pub(crate) gaps: Vec<Skipped>,
}

impl Parsed {
    pub(crate) fn new(
        path: &WorkspacePath,
        text: &SourceText,
        dialect: Dialect,
        budgets: &Budgets,
    ) -> Self {
        let facts = aeromd_parse::scan(text.as_str(), dialect, budgets.frontmatter);
        let gaps = [
            text.encoding_gap(path),
            facts.syntax_issue().map(|it| Skipped::new(path.clone(), SkipReason::Syntax, it)),
            facts
                .frontmatter_error()
                .map(|it| Skipped::new(path.clone(), SkipReason::Frontmatter, it)),
        ];
        Self { version: Some(text.version()), gaps: gaps.into_iter().flatten().collect(), facts }
    }

    /// Whether two texts declare the same modules, which is all of a text that resolving others reads.
    pub(crate) fn declares_as(&self, other: &Self) -> bool {
        self.modules().eq(other.modules())
    }

    fn modules(&self) -> impl Iterator<Item = (Notation, &str, Vec<&str>)> {
        let declared =
            self.facts.references().iter().filter(|it| it.kind() == ReferenceKind::Module);
        declared.map(|it| {
            (it.notation(), it.target(), it.names().iter().map(|it| it.as_str()).collect())
        })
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

    /// The files and folders that it refers to, each once, in order of id.
    pub(super) fn targets(&self) -> Vec<FileId> {
        let mut targets: Vec<_> =
            self.links.all.iter().filter_map(|it| it.outcome.target()).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}
