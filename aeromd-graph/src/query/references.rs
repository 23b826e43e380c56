use aeromd_core::{Found, LanguageInfo, Order, Range, WorkspacePath};
use aeromd_parse::{Anchor, Reference, ReferenceKind};
use serde::Serialize;

use crate::index::{FileId, Index, Question, Record};
use crate::resolve::{Link, Outcome, Resolution, fragment_of, named_anchor, numbered_lines};
use crate::{Error, Snapshot};

/// One reference: where it stands, what it says and where it leads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "ResolvedReference")
)]
#[non_exhaustive]
pub struct Evidence {
    /// The file that holds it.
    pub source: WorkspacePath,
    /// Where it stands in that file.
    pub range: Range,
    /// What it does.
    pub kind: ReferenceKind,
    /// Its target as written. For a module in a Python `from` import, the dotted name.
    pub text: String,
    /// Where it leads.
    pub resolution: Resolution,
    /// The heading, HTML id or block id in its target that its fragment names. Outside pages,
    /// the lines of a fragment such as `L2-L5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Range>,
}

impl Evidence {
    pub(crate) fn new(index: &Index, source: &Record, reference: &Reference, link: &Link) -> Self {
        Self {
            source: source.path().clone(),
            range: range_of(reference, link),
            kind: reference.kind(),
            text: Self::written(reference, link),
            resolution: link.outcome.describe(index),
            anchor: anchor(index, reference, link),
        }
    }

    pub(crate) fn written(reference: &Reference, link: &Link) -> String {
        let module = reference.target();
        match link.name.and_then(|name| reference.names().get(name as usize)) {
            Some(name) if module.ends_with('.') => format!("{module}{}", name.as_str()),
            Some(name) => format!("{module}.{}", name.as_str()),
            None => module.to_owned(),
        }
    }
}

fn anchor(index: &Index, reference: &Reference, link: &Link) -> Option<Range> {
    let Outcome::Resolved { target, rule, .. } = link.outcome else { return None };
    let (fragment, target) = (fragment_of(reference)?, index.get(target)?);
    if !LanguageInfo::is_page(target.path().name()) {
        return numbered_lines(&fragment);
    }
    let anchors = target.node.as_ref()?.parsed.facts.anchors();
    named_anchor(anchors, reference.notation(), rule, &fragment).map(Anchor::range)
}

pub(crate) fn range_of(reference: &Reference, link: &Link) -> Range {
    let name = link.name.and_then(|name| reference.names().get(name as usize));
    name.map_or(reference.range(), |name| name.range())
}

impl Snapshot {
    /// A file's references in the order of its text, resolved or not. Only nodes have any.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn references(&self, path: impl AsRef<str>) -> Result<Found<Evidence>, Error> {
        let (_, source) = self.file(path.as_ref())?;
        let evidence = |(reference, link)| Evidence::new(self.index(), source, reference, link);
        Ok(Found::new(source.links().map(evidence).collect(), self.coverage_of(source)))
    }

    /// The references in other nodes that resolve to a file, by source and then by position. The
    /// file need not be a node.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn backlinks(&self, path: impl AsRef<str>) -> Result<Found<Evidence>, Error> {
        let (target, record) = self.file(path.as_ref())?;
        Ok(self.backlinks_of(target, record))
    }

    fn backlinks_of(&self, target: FileId, record: &Record) -> Found<Evidence> {
        let index = self.index();
        let mut sources: Vec<_> =
            index.under(Question::Backlinks(target)).filter(|&(id, _)| id != target).collect();
        sources.order_by_key(|(_, source)| source.path());
        let evidence = sources.into_iter().flat_map(|(_, source)| {
            let to_target =
                source.links().filter(|(_, link)| link.outcome.target() == Some(target));
            to_target.map(|(reference, link)| Evidence::new(index, source, reference, link))
        });
        Found::new(evidence.collect(), self.coverage_about([record.path()]))
    }

    /// The nodes that refer to a file, in no order. It costs no more than their number.
    pub fn referrers(&self, path: &WorkspacePath) -> impl Iterator<Item = &WorkspacePath> {
        let target = self.index().find(path.as_str()).map(|it| it.0);
        let sources = target.into_iter().flat_map(|it| self.index().under(Question::Backlinks(it)));
        sources.filter(move |it| Some(it.0) != target).map(|it| it.1.path())
    }

    /// The nodes that a file refers to, by path.
    pub fn targets(&self, path: &WorkspacePath) -> Vec<WorkspacePath> {
        let edges =
            self.index().find(path.as_str()).map(|it| super::edges_from(self.index(), it.1));
        edges.into_iter().flatten().map(|edge| edge.target).collect()
    }

    /// The references to one [anchor](aeromd_parse::Anchor::range) of a file, its own included.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn anchor_backlinks(
        &self,
        path: impl AsRef<str>,
        anchor: Range,
    ) -> Result<Found<Evidence>, Error> {
        let (path, mut found) = (self.path(&path)?, self.backlinks(&path)?);
        found.items.extend(self.references(&path)?.items);
        found.items.retain(|it| it.anchor == Some(anchor) && it.resolution.target() == Some(&path));
        found.items.order_by(|a, b| a.source.cmp(&b.source));
        Ok(found)
    }
}
