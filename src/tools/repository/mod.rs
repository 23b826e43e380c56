mod get_backlinks;
mod get_index_status;
mod get_references;
mod inspect_file;
mod list_files;
mod read_file;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<list_files::ListFiles>();
    registry.add_built_in::<read_file::ReadFile>();
    registry.add_built_in::<inspect_file::InspectFile>();
    registry.add_built_in::<get_references::GetReferences>();
    registry.add_built_in::<get_backlinks::GetBacklinks>();
    registry.add_built_in::<get_index_status::GetIndexStatus>();
}
