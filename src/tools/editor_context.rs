use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::editor::SharedDocument;
use crate::tools::output::Page;
use crate::tools::{Area, Context, ErrorCode, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetEditorContext {}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct EditorContext {
    /// The URI of the chosen folder.
    folder: String,
    /// The URI of the focused document, if it is shared.
    active_document: Option<String>,
    documents: Vec<SharedDocument>,
    total_documents: usize,
    /// Whether a list was cut.
    truncated: bool,
}

impl Tool for GetEditorContext {
    const NAME: &str = "webmcp_get_editor_context";
    const TITLE: &str = "Editor context";
    const AREA: Area = Area::Editor;
    const DESCRIPTION: &str = "\
        Returns the folder and the open documents that the user has chosen to share from their \
        editor: versions, unsaved state, cursors and selections, but no text.";
    type Output = EditorContext;

    fn run(self, context: &Context) -> Result<EditorContext, ToolError> {
        let Some(shared) = context.services.editor.read() else {
            let message =
                "editor context is not shared; only the user can enable it, in their editor";
            return Err(ToolError::new(ErrorCode::AccessDisabled, message));
        };
        let documents = Page::of(shared.documents, context.list_cap(usize::MAX));
        Ok(EditorContext {
            folder: shared.folder,
            active_document: shared.active_document,
            total_documents: documents.total,
            truncated: documents.is_truncated(),
            documents: documents.items,
        })
    }
}
