mod check;
mod explain;
mod export_mermaid;
mod find_path;
mod get_graph;
mod get_hubs;
mod get_impact;
mod get_neighborhood;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_graph::GetGraph>();
    registry.add_built_in::<get_neighborhood::GetNeighborhood>();
    registry.add_built_in::<find_path::FindPath>();
    registry.add_built_in::<get_impact::GetImpact>();
    registry.add_built_in::<get_hubs::GetHubs>();
    registry.add_built_in::<check::Check>();
    registry.add_built_in::<explain::Explain>();
    registry.add_built_in::<export_mermaid::ExportMermaid>();
}
