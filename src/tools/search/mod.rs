mod find_symbols;
mod get_document_symbols;
mod ranked;
mod search_metadata;
mod search_text;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<ranked::Search>();
    registry.add_built_in::<search_text::SearchText>();
    registry.add_built_in::<search_metadata::SearchMetadata>();
    registry.add_built_in::<get_document_symbols::GetDocumentSymbols>();
    registry.add_built_in::<find_symbols::FindSymbols>();
}
