//! Renames a module-level name or a local variable, or says why that is not safe.

use aeromd_core::{LineIndex, Range};

use super::module::{Module, range_in};
use super::navigate::lost_import;
use super::session::{Nature, SAFETY, Session, Survey, Symbol, Verdict};
use super::sites::Form;
use crate::moves::python_names::is_identifier;
use crate::{Concern, ConcernCode as Code, Document, Draft, IdeError, Location, Place};

pub(super) struct Rename<'a, 'db> {
    pub(super) session: &'a Session<'db>,
    pub(super) symbol: &'a Symbol<'db>,
    pub(super) new_name: &'a str,
    draft: Draft,
    pub(super) blockers: Vec<Concern>,
}

impl<'db> Session<'db> {
    pub(super) fn rename(&self, at: &Place, new_name: &str) -> Result<Draft, IdeError> {
        let symbol = self.renameable(at)?;
        // Python treats these specially in a class, or in a module.
        if !is_identifier(new_name) || new_name.starts_with("__") || new_name == symbol.name {
            return Err(IdeError::InvalidName(new_name.into()));
        }
        let survey = self.survey(&symbol, Some(new_name))?;
        let mut rename = Rename {
            session: self,
            symbol: &symbol,
            new_name,
            draft: Draft::default(),
            blockers: survey.concerns.clone(),
        };
        let holders = rename.edit(&survey);
        for module in &holders {
            rename.check_captures(module);
        }
        if symbol.meanings.iter().any(|it| self.nature(it) == Nature::Global) {
            rename.check_other_files(&survey, &holders)?;
        }
        rename.blockers.sort();
        rename.blockers.dedup();
        if rename.blockers.is_empty() {
            Ok(rename.draft)
        } else {
            Err(IdeError::Refused { blockers: rename.blockers })
        }
    }

    fn renameable(&self, at: &Place) -> Result<Symbol<'db>, IdeError> {
        let symbol = self.symbol(at)?.filter(|symbol| !symbol.meanings.is_empty());
        let is_plain = |symbol: &Symbol<'db>| {
            symbol.meanings.iter().all(|it| {
                let declared = it.definition().filter(|it| self.db.id(it.file(self.db)).is_some());
                let is_alias = declared
                    .and_then(|it| it.name(self.db))
                    .is_some_and(|name| name != symbol.name);
                declared.is_some()
                    && !is_alias
                    && matches!(self.nature(it), Nature::Global | Nature::Local)
            })
        };
        symbol.filter(|it| is_plain(it) && !it.name.starts_with("__")).ok_or_else(|| {
            let message = "only a module-level function, class or variable of the workspace, or a local \
                variable, can be renamed; point at its declared name, or use a language server";
            let here = Range { start: at.position, end: at.position };
            let mut blockers = self.withheld();
            blockers.push(Concern::new(Code::UnsupportedTarget, &at.path, here, message).noticed_by(SAFETY));
            IdeError::Refused { blockers }
        })
    }
}

impl<'db> Rename<'_, 'db> {
    /// Edits each confirmed site, and returns the modules in whose scopes the name changes.
    fn edit<'s>(&mut self, survey: &'s Survey<'db>) -> Vec<&'s Module<'db>> {
        let (session, symbol, new_name) = (self.session, self.symbol, self.new_name);
        let mut all =
            survey.modules.iter().flat_map(|(_, sites)| sites).flat_map(|site| &site.meanings);
        let has_namesake_member = all.any(|it| session.nature(it) == Nature::Member);
        let mut holders = Vec::new();
        for (module, sites) in &survey.modules {
            let (lines, mut holds) = (LineIndex::new(&module.text), false);
            for site in sites {
                let range = range_in(&lines, site.range);
                match (session.verdict(symbol, module, site), site.form) {
                    (Verdict::Other, _) => {}
                    (Verdict::Confirmed, form) => {
                        self.draft.edit(&module.id, range, new_name);
                        self.check_site(module, site);
                        holds |= form != Form::Attribute;
                    }
                    (Verdict::Unconfirmed, Form::Imported) => {
                        self.blockers.push(lost_import(&module.id, range))
                    }
                    // Where a class has a member of this name, that is by far the likelier meaning.
                    (Verdict::Unconfirmed, Form::Attribute) if has_namesake_member => {
                        self.draft
                            .unconfirmed
                            .push(Location { document: Document::Path(module.id.clone()), range });
                    }
                    (Verdict::Unconfirmed, _) => self.block(
                        Code::DynamicUse,
                        module,
                        site.range,
                        "has the name, on something of unknown type; annotate that",
                    ),
                }
            }
            holders.extend(holds.then_some(module));
        }
        holders
    }
}
