//! The symbols that pages name.

use std::sync::Arc;

use aeromd_core::Task;
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{Form, PageName, Space, page_names};

use crate::Certainty;
use crate::bound::BoundUse;
use crate::infer::{Binder, Meaning};
use crate::world::{Decl, FileId, World};

/// What a dotted name is, if it is read as a module and its members.
pub(crate) enum Imported {
    Found(Vec<Decl>),
    /// The module is in the workspace, and it is certain that it has no such name.
    Absent,
    Outside,
    Unknown,
}

impl World {
    pub(crate) fn page_names(&self, page: FileId) -> &[PageName] {
        self.derived(page, |it| &it.page_names, |text| Some(page_names(text)))
            .map_or(&[], Vec::as_slice)
    }

    /// Those of a page's names that `is_wanted` accepts and that name exactly one symbol.
    pub(crate) fn mentions<'w>(
        &'w self,
        page: FileId,
        task: &Task,
        is_wanted: impl Fn(&PageName) -> bool,
    ) -> Vec<BoundUse> {
        let mut binder = Binder::new(self, page, task);
        let mention = |name: &'w PageName| {
            let targets = match self.imported(&mut binder, page, name, task) {
                Imported::Found(targets) => targets,
                Imported::Absent | Imported::Outside => return None,
                Imported::Unknown => {
                    let [only] = <[_; 1]>::try_from(self.named(&name.path, task, false)).ok()?;
                    only
                }
            };
            let (kind, certainty) = (UseKind::Mention, Certainty::Exact);
            Some(BoundUse {
                range: name.range,
                kind,
                certainty,
                is_open: false,
                within: None,
                targets: targets.into(),
            })
        };
        self.page_names(page).iter().filter(|it| is_wanted(it)).filter_map(mention).collect()
    }

    /// Reads a name in its page's class, then in its module, and then by itself.
    pub(crate) fn imported<'w>(
        &'w self,
        binder: &mut Binder<'w>,
        page: FileId,
        name: &'w PageName,
        task: &Task,
    ) -> Imported {
        let mut outcome = Imported::Unknown;
        for count in (0..=name.context.len()).rev() {
            let path: Vec<_> =
                name.context[..count].iter().chain(&name.path).map(String::as_str).collect();
            match self.import(binder, page, &path, task) {
                Imported::Found(targets) if !targets.is_empty() => return Imported::Found(targets),
                Imported::Found(_) => return Imported::Outside,
                // A link can be to a name in any module.
                Imported::Absent if name.form == Form::Directive => outcome = Imported::Absent,
                Imported::Outside
                    if count == 0
                        && name.form > Form::Code
                        && matches!(outcome, Imported::Unknown) =>
                {
                    outcome = Imported::Outside;
                }
                Imported::Unknown
                    if name.form == Form::Directive && self.starts_a_module(page, &path) =>
                {
                    return Imported::Unknown;
                }
                _ => {}
            }
        }
        outcome
    }

    fn starts_a_module(&self, page: FileId, path: &[&str]) -> bool {
        !self.module(page, path[0]).1.files().is_empty()
    }

    fn import<'w>(
        &'w self,
        binder: &mut Binder<'w>,
        page: FileId,
        path: &[&'w str],
        task: &Task,
    ) -> Imported {
        let module = |count: usize| Arc::<str>::from(path[..count].join("."));
        let is_module = |&count: &usize| !self.module(page, &module(count)).1.files().is_empty();
        let Some(count) = (1..=path.len()).rev().find(is_module) else {
            let is_package = path.len() > 1 && path[0].starts_with(char::is_lowercase);
            return if is_package { Imported::Outside } else { Imported::Unknown };
        };
        let [first, rest @ ..] = &path[count..] else { return Imported::Found(Vec::new()) };
        let mut meaning: Meaning =
            binder.patiently(|it| it.module_member(page, &module(count), first, Space::Any));
        for name in rest {
            if !meaning.is_found() {
                break;
            }
            let holders: Vec<_> =
                meaning.declarations().filter(|it| !self.is_prelude(it.file)).collect();
            meaning = binder.patiently(|it| it.member_of(&meaning, name));
            // A decorator or a metaclass can add a member, and would hardly do so without its name.
            if meaning.is_absent()
                && holders.iter().any(|it| self.symbols(it.file, task).name(name).is_some())
            {
                return Imported::Unknown;
            }
        }
        match meaning.is_found() {
            true => Imported::Found(binder.judge(&meaning).targets),
            false if meaning.is_absent() => Imported::Absent,
            false => Imported::Unknown,
        }
    }
}
