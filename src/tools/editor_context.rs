use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::output::Page;
use crate::tools::{Area, Context, ErrorCode, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetEditorContext {}

impl Tool for GetEditorContext {
    const NAME: &str = "webmcp_get_editor_context";
    const TITLE: &str = "Editor context";
    const AREA: Area = Area::Editor;
    const DESCRIPTION: &str = "\
        Returns the folder and the open documents that the user has chosen to share from their \
        editor: versions, unsaved state, cursors and selections, but no text.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let Some(shared) = context.editor.read() else {
            let message =
                "editor context is not shared; only the user can enable it, in their editor";
            return Err(ToolError::new(ErrorCode::AccessDisabled, message));
        };
        let documents = Page::of(&shared.documents, context.list_cap(usize::MAX));
        Ok(json!({
            "folder": shared.folder,
            "activeDocument": shared.active_document,
            "documents": documents.items,
            "totalDocuments": documents.total,
            "truncated": documents.is_truncated(),
        }))
    }
}
