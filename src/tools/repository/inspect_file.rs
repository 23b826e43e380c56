use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::parse::{self, Anchor, AnchorKind, Dialect, Metadata};
use crate::tools::coverage::Covered;
use crate::tools::output::{LONGEST_TEXT, Page, clipped, json_bytes};
use crate::tools::reference::Reference;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{ContentVersion, Language, LineIndex, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct InspectFile {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Inspection {
    path: WorkspacePath,
    /// Null for a file that is no graph node.
    kind: Option<Language>,
    version: ContentVersion,
    /// Whether the text is an unsaved buffer.
    unsaved: bool,
    total_lines: u32,
    /// The frontmatter, unless it is invalid or too large.
    metadata: Option<Metadata>,
    /// Why the frontmatter could not be read.
    metadata_issue: Option<String>,
    sections: Vec<Section>,
    total_sections: usize,
    references: Vec<Reference>,
    total_references: usize,
    /// Whether any part was cut.
    truncated: bool,
    truncation: Truncation,
    #[serde(flatten)]
    coverage: Covered,
}

/// Whether each part of an inspection was cut or left out.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Truncation {
    metadata: bool,
    sections: bool,
    references: bool,
}

/// A Markdown heading.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Section {
    title: String,
    /// From 1 to 6.
    level: u8,
    /// What a link to it has after `#`.
    anchor: String,
    line: u32,
}

impl Tool for InspectFile {
    const NAME: &str = "aeromd_inspect_file";
    const TITLE: &str = "Inspect a file";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Summarises one text file without its text: frontmatter, Markdown sections and outgoing \
        references. Use it to decide whether to read a file.";
    type Output = Inspection;

    fn run(self, context: &Context) -> Result<Inspection, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let (source, limits) = (snapshot.read(&path)?, context.limits());
        let found = snapshot.references_with_mentions(&path)?;
        let references = Page::of(found.items.into_iter().map(Reference::from), limits.references);

        let anchors = snapshot.facts(&path).map_or(&[][..], |facts| facts.anchors().all());
        let sections: Vec<_> = anchors.iter().filter_map(section).collect();
        let sections = Page::of(sections, limits.sections);

        let frontmatter = snapshot.budgets().frontmatter;
        let read = |dialect| parse::metadata(source.as_str(), dialect, frontmatter);
        let (metadata, issue) = match Dialect::of(path.name()).map_or(Ok(None), read) {
            Ok(metadata) => (metadata, None),
            Err(issue) => (None, Some(issue.to_string())),
        };
        let omits_metadata = issue.is_some() || json_bytes(&metadata) > limits.metadata_bytes;

        Ok(Inspection {
            kind: Language::of(path.name()),
            version: source.version(),
            unsaved: snapshot.is_unsaved(&path),
            path,
            total_lines: LineIndex::new(source.as_str()).line_count(),
            metadata: metadata.filter(|_| !omits_metadata),
            metadata_issue: issue,
            truncated: omits_metadata || sections.is_truncated() || references.is_truncated(),
            truncation: Truncation {
                metadata: omits_metadata,
                sections: sections.is_truncated(),
                references: references.is_truncated(),
            },
            sections: sections.items,
            total_sections: sections.total,
            references: references.items,
            total_references: references.total,
            coverage: context.covered(&found.coverage),
        })
    }
}

fn section(anchor: &Anchor) -> Option<Section> {
    let AnchorKind::Heading(level) = anchor.kind() else { return None };
    let [title, id] = [anchor.text(), anchor.id()].map(|text| clipped(text, LONGEST_TEXT).into());
    Some(Section { title, level, anchor: id, line: anchor.range().start.line + 1 })
}
