//! The tools that compare the workspace with its history.

mod get_change_impact;
mod get_changes;
mod get_dead_code;
mod get_stale_documents;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_changes::GetChanges>();
    registry.add_built_in::<get_change_impact::GetChangeImpact>();
    registry.add_built_in::<get_stale_documents::GetStaleDocuments>();
    registry.add_built_in::<get_dead_code::GetDeadCode>();
}
