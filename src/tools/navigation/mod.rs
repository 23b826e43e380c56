mod calls;
mod evidence;
mod get_diagnostics;
mod locate;

pub(super) use evidence::{ConcernSummary, Detail, SampledConcern, Yield, sample};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<locate::GetDefinition>();
    registry.add_built_in::<locate::GetSymbolReferences>();
    registry.add_built_in::<locate::GetImplementations>();
    registry.add_built_in::<calls::GetCallers>();
    registry.add_built_in::<calls::GetCallees>();
    registry.add_built_in::<get_diagnostics::GetDiagnostics>();
}
