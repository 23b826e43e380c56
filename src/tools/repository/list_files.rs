use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::WorkspacePath;
use crate::tools::coverage::DiscoverySummary;
use crate::tools::input::{Bounded, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListFiles {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: Bounded<1, 200, 2000>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct FileList {
    files: Vec<WorkspacePath>,
    /// How many match, whatever the `offset`.
    total_files: usize,
    /// Whether a list was cut.
    truncated: bool,
    discovery: DiscoverySummary,
}

impl Tool for ListFiles {
    const NAME: &str = "aeromd_list_files";
    const TITLE: &str = "List files";
    const AREA: Area = Area::Repository;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "\
        Lists the workspace's files of every type, by path, without ignored files and \
        dependencies. If discovery is incomplete, a narrower glob finds the rest.";
    type Output = FileList;

    fn run(self, context: &Context) -> Result<FileList, ToolError> {
        let selection = context.select(&self.glob.0, context.task())?;
        let page = Page::at(
            self.offset,
            selection.files().iter().cloned(),
            context.list_cap(self.max_results.0),
        );
        Ok(FileList {
            total_files: selection.files().len(),
            truncated: page.is_truncated(),
            files: page.items,
            discovery: context.discovery(selection.discovery()),
        })
    }
}
