//! The database that ty computes in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aeromd_core::{ProviderError, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::Notation;
use ruff_db::diagnostic::Diagnostic;
use ruff_db::file_revision::FileRevision;
use ruff_db::files::{File, Files, system_path_to_file};
use ruff_db::system::{System, SystemPathBuf};
use ruff_db::vendored::VendoredFileSystem;
use ruff_python_ast::PythonVersion;
use salsa::Setter;
use ty_module_resolver::{FallibleStrategy, SearchPathSettings};
use ty_python_core::ProgramFile;
use ty_python_core::platform::PythonPlatform;
use ty_python_core::program::ProgramSettings;
use ty_python_semantic::lint::{LintRegistry, RuleSelection};
use ty_python_semantic::{
    AnalysisSettings, Program, PythonVersionWithSource, default_lint_registry,
};

use super::is_python;
use super::system::{SnapshotSystem, mounted};

#[salsa::db]
#[derive(Clone)]
pub(super) struct Database {
    storage: salsa::Storage<Self>,
    files: Files,
    pub(super) system: SnapshotSystem,
    source_roots: Vec<SystemPathBuf>,
    /// How many changed texts it has been told of.
    edits: u64,
    settings: Arc<(ProgramSettings, RuleSelection, AnalysisSettings)>,
}

impl Database {
    pub(super) fn new(snapshot: &Snapshot) -> Result<Self, ProviderError> {
        let failed = |cause: &dyn std::fmt::Display| {
            ProviderError::Failed(format!("Python analysis could not start: {cause}"))
        };
        let system = SnapshotSystem::new(snapshot).map_err(|error| failed(&error))?;
        let source_roots = source_roots(snapshot);
        let search_paths = SearchPathSettings::new(source_roots.clone())
            .to_search_paths(&system, ty_vendored::file_system(), &FallibleStrategy)
            .map_err(|error| failed(&error))?;
        let python_version =
            PythonVersionWithSource { version: PythonVersion::latest(), ..Default::default() };
        let program =
            ProgramSettings { python_version, python_platform: PythonPlatform::All, search_paths };
        let settings = Arc::new((
            program,
            RuleSelection::from_registry(default_lint_registry()),
            AnalysisSettings::default(),
        ));
        let storage = salsa::Storage::new(Some(Box::new(super::worker::on_event)));
        Ok(Self { storage, files: Files::default(), system, source_roots, edits: 0, settings })
    }

    /// The same database for another snapshot, if only the texts of its files differ.
    pub(super) fn updated(mut self, snapshot: &Snapshot) -> Option<Self> {
        let (old, delta) = (&self.system.snapshot, snapshot.changes_since(&self.system.snapshot));
        let mut come_or_gone =
            delta.added_nodes.iter().map(|it| &it.id).chain(&delta.removed_nodes);
        // A changed manifest shows as a changed edge.
        let has_other_edges =
            delta.added_edges.iter().chain(&delta.removed_edges).any(|it| is_python(&it.source));
        let is_alike = self.system.withheld().is_empty()
            && !come_or_gone.any(is_python)
            && old.roots().map(|it| it.name()).eq(snapshot.roots().map(|it| it.name()))
            && (!has_other_edges || source_roots(snapshot) == self.source_roots);
        if !is_alike {
            return None;
        }
        self.system.snapshot = snapshot.clone();
        for changed in delta.changed_nodes.iter().filter(|it| is_python(it)) {
            let file = system_path_to_file(&self, mounted(snapshot, changed)).ok()?;
            self.edits += 1;
            let revision = FileRevision::from(self.edits);
            file.set_revision(&mut self).to(revision);
        }
        Some(self)
    }

    pub(super) fn id(&self, file: File) -> Option<&WorkspacePath> {
        self.system.id(file.path(self).as_system_path()?)
    }
}

/// The folders that the graph's absolute imports start from, so that ty agrees with the graph.
///
/// ty has one search path for all files. Folders that offer the same name are therefore left off
/// it, and ty then looks in those above each importer.
fn source_roots(snapshot: &Snapshot) -> Vec<SystemPathBuf> {
    let mut offers: BTreeMap<String, BTreeSet<SystemPathBuf>> = BTreeMap::new();
    for file in snapshot.files() {
        let references = snapshot.facts(&file).map_or(&[][..], |facts| facts.references());
        for import in references
            .iter()
            .filter(|it| it.notation() == Notation::PythonModule && !it.target().starts_with('.'))
        {
            let Some(target) = snapshot.resolve(&file, import).pop() else { continue };
            let Some(path) = target.resolution.target() else { continue };
            let top = import.target().split('.').next().unwrap_or_default();
            let levels = import.target().split('.').count()
                + usize::from(target.name.is_some())
                + usize::from(path.name().starts_with("__init__."));
            let root = mounted(snapshot, path).ancestors().nth(levels).map(|it| it.to_path_buf());
            offers.entry(top.into()).or_default().extend(root);
        }
    }
    let (sole, rivals): (Vec<_>, Vec<_>) = offers.into_values().partition(|roots| roots.len() == 1);
    let sole: BTreeSet<_> = sole.into_iter().flatten().collect();
    // ty looks above an importer only as far as a folder on the path.
    sole.difference(&rivals.into_iter().flatten().collect()).cloned().chain(["/".into()]).collect()
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl ruff_db::Db for Database {
    fn vendored(&self) -> &VendoredFileSystem {
        ty_vendored::file_system()
    }

    fn system(&self) -> &dyn System {
        &self.system
    }

    fn files(&self) -> &Files {
        &self.files
    }
}

#[salsa::db]
impl ty_module_resolver::Db for Database {}

#[salsa::db]
impl ty_python_core::Db for Database {
    fn should_check_file(&self, file: File) -> bool {
        !file.path(self).is_vendored_path()
    }
}

#[salsa::db]
impl ty_python_semantic::Db for Database {
    fn check_file(&self, file: File) -> Vec<Diagnostic> {
        ty_python_semantic::check_file_unwrap(self, self.program_file(file))
    }

    fn program_file(&self, file: File) -> ProgramFile<'_> {
        Program::from_settings(self, &self.settings.0).program_file(self, file)
    }

    fn python_version_with_source(&self, _: File) -> &PythonVersionWithSource {
        &self.settings.0.python_version
    }

    fn rule_selection(&self, _: File) -> &RuleSelection {
        &self.settings.1
    }

    fn lint_registry(&self) -> &LintRegistry {
        default_lint_registry()
    }

    fn analysis_settings(&self, _: File) -> &AnalysisSettings {
        &self.settings.2
    }

    fn verbose(&self) -> bool {
        false
    }

    fn is_open_file(&self, _: File) -> bool {
        false
    }

    fn dyn_clone(&self) -> Box<dyn ty_python_semantic::Db> {
        Box::new(self.clone())
    }
}
