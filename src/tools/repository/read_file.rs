use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::input::Ordinal;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{ContentVersion, LineIndex, LineRange, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadFile {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    /// The first line, counted from 1.
    start_line: Option<Ordinal>,
    /// The last line, inclusive.
    end_line: Option<Ordinal>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct FileText {
    path: WorkspacePath,
    /// The text from `startLine` to `endLine`.
    content: String,
    start_line: u32,
    end_line: u32,
    total_lines: u32,
    version: ContentVersion,
    /// Whether the text is an unsaved buffer.
    unsaved: bool,
    /// Set if some bytes could not be decoded.
    encoding_issue: Option<String>,
}

impl Tool for ReadFile {
    const NAME: &str = "aeromd_read_file";
    const TITLE: &str = "Read a file";
    const AREA: Area = Area::Repository;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "\
        Reads a text file or some of its lines, with unsaved changes. For a long file, get its \
        symbols first and read only the lines you need.";
    type Output = FileText;

    fn run(self, context: &Context) -> Result<FileText, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let source = snapshot.read(&path)?;
        let lines = LineIndex::new(source.as_str());
        let total = lines.line_count();

        let start_line = self.start_line.map_or(1, Ordinal::get);
        let end_line = self.end_line.map_or(u32::MAX, Ordinal::get);
        if start_line > total.max(1) {
            let message = format!("expected 1 to {}, the lines of `{path}`", total.max(1));
            return Err(ToolError::invalid("startLine", message));
        }
        if end_line < start_line {
            let message = format!("expected at least `startLine`, which is {start_line}");
            return Err(ToolError::invalid("endLine", message));
        }
        let end_line = end_line.min(total);
        let span = lines.lines_span(LineRange { start_line, end_line }).unwrap_or_default();
        Ok(FileText {
            content: source.as_str()[span.bytes()].into(),
            start_line,
            end_line,
            total_lines: total,
            version: source.version(),
            unsaved: snapshot.is_unsaved(&path),
            encoding_issue: source.encoding_gap(&path).map(|gap| gap.message),
            path,
        })
    }
}
