//! Definitions, references, implementations and diagnostics.

use aeromd_core::{LineIndex, ProviderError, WorkspacePath};
use aeromd_graph::Severity;
use ruff_db::diagnostic::Severity as TySeverity;
use ruff_python_ast::AnyNodeRef as Node;
use ruff_text_size::{Ranged, TextSize};
use ty_python_semantic::{Db, ImplementationsFinder, ResolvedDefinition, map_stub_definition};

use super::module::range_in;
use super::session::{ENGINE, Origin, Session, Verdict, syntax_error};
use super::sites::Form;
use crate::{Diagnostic, Diagnostics, IdeError, Located, Place};
use aeromd_edit::{Concern, ConcernCode, Document, Location};

impl<'db> Session<'db> {
    pub(super) fn definitions(&self, at: &Place) -> Result<Located, IdeError> {
        let meanings = self.symbol(at)?.map(|symbol| symbol.meanings).unwrap_or_default();
        // Source is more use than the stub beside it.
        let sources = meanings.iter().flat_map(|meaning| {
            map_stub_definition(self.db, meaning, None)
                .filter(|it| !it.is_empty())
                .unwrap_or(vec![meaning.clone()])
        });
        let locations: Vec<_> = sources.map(|it| self.declared_at(&it)).collect();
        let mut concerns = self.withheld();
        concerns.extend(syntax_error(&self.module(&at.path)?));
        concerns.extend(meanings.iter().filter_map(|it| self.unresolved_import(it)));
        if locations.is_empty() {
            // A module that is not there has no meaning to blame.
            let mut imports = self.snapshot.facts(&at.path)?.references().iter();
            let here = imports.find(|it| (it.span().start..=it.span().end).contains(&at.offset));
            concerns.extend(here.map(|it| lost_import(&at.path, it.range())));
        }
        Ok(Located {
            complete: concerns.is_empty() && !locations.is_empty(),
            locations,
            unconfirmed: Vec::new(),
            concerns,
            ..Located::default()
        })
    }

    pub(super) fn references(&self, at: &Place) -> Result<Located, IdeError> {
        let Some(symbol) = self.symbol(at)?.filter(|symbol| !symbol.meanings.is_empty()) else {
            return self.definitions(at);
        };
        let survey = self.survey(&symbol)?;
        let mut found = Located { concerns: survey.concerns, ..Located::default() };
        found.concerns.extend(symbol.meanings.iter().filter_map(|it| self.unresolved_import(it)));
        for (module, sites) in &survey.modules {
            let lines = LineIndex::new(&module.text);
            let location = |range| Location {
                document: Document::Path(module.id.clone()),
                range: range_in(&lines, range),
            };
            for site in sites {
                match self.verdict(&symbol, module, site) {
                    Verdict::Confirmed => found.locations.push(location(site.range)),
                    Verdict::Unconfirmed => {
                        found.unconfirmed.push(location(site.range));
                        let lost = (site.form == Form::Imported)
                            .then(|| lost_import(&module.id, range_in(&lines, site.range)));
                        found.concerns.extend(lost);
                    }
                    Verdict::Other => {}
                }
            }
            found
                .unconfirmed
                .extend(self.named_in_strings(module, &symbol.name).into_iter().map(location));
        }
        Ok(Located { complete: found.concerns.is_empty(), ..found })
    }

    pub(super) fn implementations(&self, at: &Place) -> Result<Located, IdeError> {
        let Some(symbol) = self.symbol(at)? else { return self.definitions(at) };
        let (module, mut finder) = (self.module(&at.path)?, None);
        let is_here = |it: &dyn Ranged| it.range().contains_inclusive(TextSize::new(at.offset));
        module.walk(|node, _| match node {
            Node::ExprAttribute(it) if is_here(&it.attr) => {
                finder = ImplementationsFinder::for_attribute(&module.model, it)
            }
            Node::StmtFunctionDef(it) if is_here(&it.name) => {
                finder = ImplementationsFinder::for_method(&module.model, it)
            }
            _ => {}
        });
        let environment = module.model.program_environment();
        let Some(finder) = finder.or_else(|| {
            ImplementationsFinder::for_class_reference(self.db, &environment, &symbol.meanings)
        }) else {
            return self.definitions(at);
        };

        // An override spells the method's name. A subclass need not spell its ancestor's.
        let is_member = symbol.meanings.iter().all(|it| self.origin(it) == Origin::Member);
        let (files, mut concerns) =
            self.files_with(if is_member { &symbol.name } else { "class" })?;
        let mut locations = Vec::new();
        for id in &files {
            let module = self.module(id)?;
            concerns.extend(syntax_error(&module));
            let found = finder.implementations_for_file(self.db, module.model.program_file());
            locations.extend(found.iter().map(|it| self.declared_at(it)));
        }
        locations.extend(finder.into_initial_definitions().iter().map(|it| self.declared_at(it)));
        concerns.extend(self.withheld());
        Ok(Located {
            locations,
            unconfirmed: Vec::new(),
            complete: concerns.is_empty(),
            concerns,
            ..Located::default()
        })
    }

    pub(super) fn diagnostics(&self, file: &WorkspacePath) -> Result<Diagnostics, IdeError> {
        let module = self.module(file)?;
        if let Some(reason) = self.db.system.withheld().remove(file) {
            return Err(ProviderError::Failed(reason).into());
        }
        let lines = LineIndex::new(&module.text);
        let items = self.db.check_file(module.model.file()).into_iter().filter_map(|found| {
            let severity = match found.severity() {
                TySeverity::Info => Severity::Note,
                TySeverity::Warning => Severity::Warning,
                TySeverity::Error | TySeverity::Fatal => Severity::Error,
            };
            let range = range_in(&lines, found.primary_span()?.range()?);
            let code = found.id().to_string();
            // Installed packages are out of sight, and the graph checks the workspace's own.
            let message = found.concise_message().to_string();
            let is_unseen = code == "unresolved-import" && message.starts_with("Cannot resolve");
            (!is_unseen).then(|| Diagnostic::new(range, severity, Some(code), message))
        });
        // An import that was left out looks empty.
        Ok(Diagnostics::new(items.collect(), self.db.system.withheld().is_empty()))
    }

    fn declared_at(&self, meaning: &ResolvedDefinition<'_>) -> Location {
        let at = meaning.focus_range(self.db);
        self.location(at.file(), at.range())
    }

    fn unresolved_import(&self, meaning: &ResolvedDefinition<'db>) -> Option<Concern> {
        let Location { document: Document::Path(path), range } = self.declared_at(meaning) else {
            return None;
        };
        (self.origin(meaning) == Origin::UnresolvedImport).then(|| lost_import(&path, range))
    }
}

pub(super) fn lost_import(path: &WorkspacePath, range: aeromd_core::Range) -> Concern {
    let message = format!(
        "the import on line {} of `{path}` leads to nothing in the workspace or the standard library; \
         mend it, or use a language server that sees installed packages",
        range.start.line + 1
    );
    Concern::new(ConcernCode::UnresolvedImport, path, range, message).noticed_by(ENGINE)
}
