//! What every question needs: modules, the symbol at a place, and its sites.

use std::cell::Cell;

use aeromd_core::{LineIndex, Scope, SkipReason, Skipped, Task, WorkspacePath};
use aeromd_graph::{Error, Resolution, Snapshot};
use aeromd_parse::Reference;
use ruff_db::files::{File, system_path_to_file};
use ruff_db::source::source_text;
use ruff_text_size::{Ranged, TextRange, TextSize};
use ty_python_core::definition::DefinitionKind;
use ty_python_core::scope::ScopeKind;
use ty_python_semantic::ImportAliasResolution::ResolveAliases;
use ty_python_semantic::{ResolvedDefinition, definitions_for_name};

use super::db::Database;
use super::is_python;
use super::module::{Module, range_in};
use super::sites::{Form, Site, sites};
use super::system::mounted;
use crate::{IdeError, Place};
use aeromd_core::words::{occurrences, word_at};
use aeromd_edit::{Concern, ConcernCode, Document, Location};

pub(super) const ENGINE: &str = "bundled-ty";
const PARSER: &str = "aeromd-python-parser";
pub(super) const SAFETY: &str = "aeromd-python-safety";

pub(super) struct Session<'db> {
    pub(super) db: &'db Database,
    pub(super) snapshot: &'db Snapshot,
    pub(super) task: &'db Task,
    /// The file to name if the work has to be given up.
    pub(super) last_opened: Cell<Option<WorkspacePath>>,
}

/// A name, and all that declares it.
pub(super) struct Symbol<'db> {
    pub(super) name: String,
    pub(super) meanings: Vec<ResolvedDefinition<'db>>,
}

/// The sites of a name in the whole workspace.
#[derive(Default)]
pub(super) struct Survey<'db> {
    pub(super) modules: Vec<(Module<'db>, Vec<Site<'db>>)>,
    pub(super) concerns: Vec<Concern>,
}

/// What a site has to do with a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Confirmed,
    Unconfirmed,
    Other,
}

impl<'db> Session<'db> {
    pub(super) fn new(db: &'db Database, snapshot: &'db Snapshot, task: &'db Task) -> Self {
        Self { db, snapshot, task, last_opened: Cell::default() }
    }

    pub(super) fn module(&self, id: &WorkspacePath) -> Result<Module<'db>, IdeError> {
        self.task.check()?;
        self.last_opened.set(Some(id.clone()));
        let file = system_path_to_file(self.db, mounted(self.snapshot, id))
            .map_err(|_| Error::NotFound(id.clone()))?;
        Ok(Module::new(self.db, id, file))
    }

    /// The symbol whose name holds or ends at a place.
    pub(super) fn symbol(&self, at: &Place) -> Result<Option<Symbol<'db>>, IdeError> {
        let module = self.module(&at.path)?;
        let name = word_at(&module.text, at.offset as usize);
        let site = sites(&module, name)
            .into_iter()
            .find(|it| it.range.contains_inclusive(TextSize::new(at.offset)));
        let Some(Site { mut meanings, .. }) = site else { return Ok(None) };
        let twins: Vec<_> = meanings.iter().flat_map(|it| self.twins(it, name)).collect();
        for twin in twins {
            if !meanings.contains(&twin) {
                meanings.push(twin);
            }
        }
        Ok(Some(Symbol { name: name.into(), meanings }))
    }

    /// A module-level name in the stub of its source file, or in the source of its stub.
    fn twins(&self, meaning: &ResolvedDefinition<'db>, name: &str) -> Vec<ResolvedDefinition<'db>> {
        let file = self.db.id(meaning.focus_range(self.db).file());
        let twin = file.filter(|_| self.origin(meaning) == Origin::Global).and_then(|file| {
            let other =
                file.name().strip_suffix('i').map_or(format!("{}i", file.name()), Into::into);
            self.module(&file.parent()?.join(&other)?).ok()
        });
        let Some(twin) = twin else { return Vec::new() };
        let mut found =
            definitions_for_name(&twin.model, name, twin.parsed.syntax().into(), ResolveAliases);
        found.retain(|it| it.focus_range(self.db).file() == twin.model.file());
        found
    }

    /// The Python files that spell `name`, and the gaps in that list.
    pub(super) fn files_with(
        &self,
        name: &str,
    ) -> Result<(Vec<WorkspacePath>, Vec<Concern>), IdeError> {
        let wanted = |path: &WorkspacePath| is_python(path) || is_unread_python(path);
        let python = self.snapshot.select(&Scope::default(), self.task)?.retain(wanted);
        let found = python.scan(self.task, |path, text| {
            Ok(occurrences(text.as_str(), name).next().map(|_| path.clone()))
        })?;
        let (files, unread): (Vec<_>, Vec<_>) = found.items.into_iter().partition(is_python);
        let unread = unread.into_iter().map(|path| {
            let message =
                format!("spells `{name}`, and its format is not analysed; look at it yourself");
            Skipped::new(path, SkipReason::Unread, message)
        });
        // Bytes that were not decoded can hide only a name that is not ASCII.
        let is_harmless = |gap: &Skipped| gap.reason == SkipReason::Encoding && name.is_ascii();
        let gaps = found.coverage.skipped().filter(|gap| !is_harmless(gap)).cloned().chain(unread);
        let concern = |gap: Skipped| {
            Concern::new(ConcernCode::IncompleteScope, &gap.path, None, &gap).noticed_by(SAFETY)
        };
        Ok((files, gaps.map(concern).collect()))
    }

    pub(super) fn survey(&self, symbol: &Symbol<'db>) -> Result<Survey<'db>, IdeError> {
        let (files, concerns) = match self.only_file(symbol) {
            Some(file) => (vec![file], Vec::new()),
            None => self.files_with(&symbol.name)?,
        };
        let mut survey = Survey { modules: Vec::new(), concerns };
        for (done, id) in files.iter().enumerate() {
            self.task.report("analyse", done, Some(files.len()));
            let module = self.module(id)?;
            survey.concerns.extend(syntax_error(&module));
            let sites = sites(&module, &symbol.name);
            survey.modules.push((module, sites));
        }
        survey.concerns.extend(self.withheld());
        Ok(survey)
    }

    /// The file of a local variable, which no other can name.
    fn only_file(&self, symbol: &Symbol<'db>) -> Option<WorkspacePath> {
        let first = symbol.meanings.first()?.definition()?;
        self.db
            .id(first.file(self.db))
            .filter(|_| symbol.meanings.iter().all(|it| self.origin(it) == Origin::Local))
            .cloned()
    }

    pub(super) fn withheld(&self) -> Vec<Concern> {
        let concern = |(path, reason)| {
            Concern::new(ConcernCode::IncompleteScope, &path, None, reason).noticed_by(PARSER)
        };
        self.db.system.withheld().into_iter().map(concern).collect()
    }

    pub(super) fn origin(&self, meaning: &ResolvedDefinition<'db>) -> Origin {
        let Some(definition) = meaning.definition() else { return Origin::Module };
        match (definition.kind(self.db), definition.scope(self.db).scope(self.db).kind()) {
            (kind, _) if kind.is_import() => Origin::UnresolvedImport,
            (DefinitionKind::Parameter(_), _) => Origin::Parameter,
            (_, ScopeKind::Module) => Origin::Global,
            _ if definition.place(self.db).is_member() => Origin::Member,
            (_, ScopeKind::Class) => Origin::Member,
            _ => Origin::Local,
        }
    }

    pub(super) fn verdict(
        &self,
        symbol: &Symbol<'db>,
        module: &Module<'db>,
        site: &Site<'db>,
    ) -> Verdict {
        if site.meanings.iter().any(|it| symbol.meanings.contains(it)) {
            return Verdict::Confirmed;
        }
        if site.form == Form::Imported && self.may_come_by_sys_path(symbol, module, site) {
            return Verdict::Unconfirmed;
        }
        let is_unknown = site.meanings.iter().all(|it| self.is_lost_import(it));
        let could_be = |origin| match site.form {
            Form::Attribute => !matches!(origin, Origin::Local | Origin::Parameter),
            Form::Keyword => matches!(origin, Origin::Parameter | Origin::Member),
            Form::Imported if self.is_third_party(&module.id, site.range) => {
                origin == Origin::UnresolvedImport
            }
            Form::Name | Form::Export | Form::Imported => {
                matches!(origin, Origin::Global | Origin::Module | Origin::UnresolvedImport)
            }
        };
        if is_unknown && symbol.meanings.iter().any(|it| could_be(self.origin(it))) {
            Verdict::Unconfirmed
        } else {
            Verdict::Other
        }
    }

    /// Whether an import that leads nowhere ends in the name of the symbol's own module, as it does
    /// once a script or a setting has put that module's folder on the search path.
    fn may_come_by_sys_path(
        &self,
        symbol: &Symbol<'db>,
        module: &Module<'db>,
        site: &Site<'db>,
    ) -> bool {
        let Some(import) = self.import_at(&module.id, site.range) else { return false };
        let is_its_module = |meaning: &ResolvedDefinition<'db>| {
            let file = self.db.id(meaning.focus_range(self.db).file());
            file.is_some_and(|file| {
                let module = file.relative().rsplit_once('.').map_or("", |(stem, _)| stem);
                format!("/{}", module.trim_end_matches("/__init__"))
                    .ends_with(&format!("/{}", import.target().replace('.', "/")))
            })
        };
        site.meanings.iter().all(|it| self.origin(it) == Origin::UnresolvedImport)
            && symbol.meanings.iter().any(is_its_module)
    }

    fn import_at(&self, file: &WorkspacePath, range: TextRange) -> Option<&'db Reference> {
        let references = self.snapshot.facts(file).ok()?.references();
        references.iter().rfind(|it| it.span().start <= range.start().to_u32())
    }

    /// An import that should have led into the workspace, and led nowhere.
    fn is_lost_import(&self, meaning: &ResolvedDefinition<'db>) -> bool {
        let at = meaning.focus_range(self.db);
        self.origin(meaning) == Origin::UnresolvedImport
            && self.db.id(at.file()).is_some_and(|id| !self.is_third_party(id, at.range()))
    }

    /// Whether the import statement at `range` names a package that is not in the workspace.
    fn is_third_party(&self, file: &WorkspacePath, range: TextRange) -> bool {
        self.import_at(file, range).is_some_and(|import| {
            self.snapshot
                .resolve(file, import)
                .iter()
                .all(|target| target.resolution == Resolution::External)
        })
    }

    pub(super) fn location(&self, file: File, range: TextRange) -> Location {
        let document = match self.db.id(file) {
            Some(id) => Document::Path(id.clone()),
            None => Document::Uri(format!("typeshed:{}", file.path(self.db).as_str())),
        };
        Location { document, range: range_in(&LineIndex::new(&source_text(self.db, file)), range) }
    }
}

/// Whether a file can import Python and use its names, though ty is not shown it.
fn is_unread_python(path: &WorkspacePath) -> bool {
    let extension = path.name().rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
    matches!(extension.as_deref(), Some("ipynb" | "pyw" | "pyx" | "pxd" | "pxi"))
}

/// What sort of thing a meaning is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Module,
    Global,
    Member,
    Parameter,
    Local,
    UnresolvedImport,
}

pub(super) fn syntax_error(module: &Module<'_>) -> Option<Concern> {
    let error = module.parsed.errors().first()?;
    let message = format!("`{}` does not parse: {}; finish it", module.id, error.error);
    Some(
        Concern::new(ConcernCode::SyntaxError, &module.id, module.range(error.location), message)
            .noticed_by(PARSER),
    )
}
