use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::parse::{self, Anchor, AnchorKind, Dialect};
use crate::tools::output::{LONGEST_TEXT, Page, clipped, evidence, json_bytes};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Language, LineIndex};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct InspectFile {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
}

impl Tool for InspectFile {
    const NAME: &str = "aeromd_inspect_file";
    const TITLE: &str = "Inspect a file";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Summarises one text file without its text: frontmatter, Markdown sections and outgoing \
        references. Use it to decide whether to read a file.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let (source, limits) = (snapshot.read(&path)?, context.limits());
        let found = snapshot.references_with_mentions(&path)?;
        let references = Page::of(found.items.iter().map(evidence), limits.references);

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

        let data = json!({
            "path": path,
            "kind": Language::of(path.name()),
            "version": source.version(),
            "unsaved": snapshot.is_unsaved(&path),
            "totalLines": LineIndex::new(source.as_str()).line_count(),
            "metadata": metadata.filter(|_| !omits_metadata),
            "metadataIssue": issue,
            "sections": sections.items,
            "totalSections": sections.total,
            "references": references.items,
            "totalReferences": references.total,
            "truncated": omits_metadata || sections.is_truncated() || references.is_truncated(),
            "truncation": {
                "metadata": omits_metadata,
                "sections": sections.is_truncated(),
                "references": references.is_truncated(),
            },
        });
        Ok(context.with_coverage(data, &found.coverage))
    }
}

fn section(anchor: &Anchor) -> Option<Value> {
    let AnchorKind::Heading(level) = anchor.kind() else { return None };
    let [title, id] = [anchor.text(), anchor.id()].map(|text| clipped(text, LONGEST_TEXT));
    Some(
        json!({"title": title, "level": level, "anchor": id, "line": anchor.range().start.line + 1}),
    )
}
