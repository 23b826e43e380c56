mod get_document_symbols;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_document_symbols::GetDocumentSymbols>();
}
