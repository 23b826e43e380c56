//! Changes that are planned, and not yet made.

use aeromd_edit::{
    self as edit, EditError, EditPlan, Heading, Include, Placement, PlanError, Preview, QuickFix,
    Replacement, Settlement, Unfinished,
};
use aeromd_ide::{IdeError, Place, Refactor};
use aeromd_symbols::Subject;
use aeromd_symbols::dead::DeadItem;

use crate::{
    Error, Item, LanguageInfo, Position, Problem, Range, Scope, Snapshot, Target, WorkspacePath,
};

/// How the id of a refactor starts that moves a declaration. The path of its new file follows.
const MOVE_TO: &str = "move:";

/// A change to [plan](Snapshot::plan).
#[derive(Clone, Debug)]
#[must_use]
pub struct Edit(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Rename(Target, String, Include),
    Moves(Vec<(String, String)>),
    RedirectedMoves(Vec<(String, String)>),
    MadeMoves(Vec<(String, String)>),
    SymbolMoves(Vec<Target>, String),
    DeadCode(Vec<DeadItem>),
    Replacements(Vec<Replacement>),
    Declaration(Target, Placement, String),
    Fixes { problems: Vec<Problem>, scope: Scope, is_unsafe: bool },
    Refactor(Place, Position, String),
}

impl Edit {
    /// A new name for a symbol, a heading, a file or a folder, with all that refers to it. A file
    /// keeps its extension, and a name with `/` is a path from its folder.
    pub fn rename(target: impl Into<Target>, new_name: &str) -> Self {
        Self::rename_including(target, new_name, Include::None)
    }

    /// The same, with some of the sites that it would list as unconfirmed.
    pub fn rename_including(target: impl Into<Target>, new_name: &str, include: Include) -> Self {
        Self(Kind::Rename(target.into(), new_name.into(), include))
    }

    /// New paths for files or folders, with repairs to the references into and out of them.
    pub fn moves(moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        Self(Kind::Moves(owned(moves)))
    }

    /// The same, with a redirect from the old address of each published page.
    pub fn redirected_moves(
        moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        Self(Kind::RedirectedMoves(owned(moves)))
    }

    /// Only the repairs, for files or folders that have moved already.
    pub fn made_moves(moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        Self(Kind::MadeMoves(owned(moves)))
    }

    /// Declarations at the top of one file, to move to another, which can be new.
    pub fn symbol_moves(
        symbols: impl IntoIterator<Item: Into<Target>>,
        to: impl AsRef<str>,
    ) -> Self {
        Self(Kind::SymbolMoves(symbols.into_iter().map(Into::into).collect(), to.as_ref().into()))
    }

    /// The deletion of those items of [dead code](Snapshot::dead_code) that are certain.
    pub fn dead_code(items: Vec<DeadItem>) -> Self {
        Self(Kind::DeadCode(items))
    }

    /// Exact texts to replace, in any files.
    pub fn replacements(replacements: impl IntoIterator<Item = Replacement>) -> Self {
        Self(Kind::Replacements(replacements.into_iter().collect()))
    }

    /// A declaration or a section to replace or to delete, or a text to insert beside it.
    pub fn declaration(target: impl Into<Target>, placement: Placement, text: &str) -> Self {
        Self(Kind::Declaration(target.into(), placement, text.into()))
    }

    /// The repairs of these problems that rest on evidence, in the files of a scope.
    pub fn fixes(problems: Vec<Problem>, scope: Scope) -> Self {
        Self(Kind::Fixes { problems, scope, is_unsafe: false })
    }

    /// Those, and the repairs that rest on a name alone. They can break a link that works.
    pub fn unsafe_fixes(problems: Vec<Problem>, scope: Scope) -> Self {
        Self(Kind::Fixes { problems, scope, is_unsafe: true })
    }

    /// One of the [refactors](Snapshot::refactors) on offer, by its id.
    pub fn refactor(at: Place, end: Position, id: &str) -> Self {
        Self(Kind::Refactor(at, end, id.into()))
    }
}

fn owned(
    moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Vec<(String, String)> {
    moves.into_iter().map(|(from, to)| (from.as_ref().into(), to.as_ref().into())).collect()
}

impl Snapshot {
    /// Plans a change, and says what it would break. [`Workspace::write`](crate::Workspace::write) makes it.
    ///
    /// # Errors
    /// If a target is unknown or ambiguous, the edit is refused or would change nothing, the snapshot
    /// is stale, or the task is stopped.
    pub fn plan(&self, edit: Edit) -> Result<Preview, Error> {
        let task = self.task();
        match edit.0 {
            Kind::Rename(target, new_name, include) => {
                self.ask_of_root(&target, |it| self.plan_rename(it, &new_name, &include))
            }
            Kind::Moves(moves) => self.hinted(edit::plan_moves(self, &moves, task)),
            Kind::RedirectedMoves(moves) => {
                self.hinted(edit::plan_redirected_moves(self, &moves, task))
            }
            Kind::MadeMoves(moves) => self.hinted(edit::plan_made_moves(self, &moves, task)),
            Kind::SymbolMoves(targets, to) => {
                let id = |target: &Target| match self.find(target)? {
                    Item::Symbol(parts) => Ok(parts.first().id.clone()),
                    _ => Err(target.is_not("a symbol")),
                };
                let ids = targets.iter().map(id).collect::<Result<Vec<_>, _>>()?;
                let subjects = Vec::from_iter(ids.iter().map(Subject::from));
                Ok(edit::plan_symbol_moves(self.symbol_graph(), &subjects, to, task)?)
            }
            Kind::DeadCode(items) => Ok(edit::plan_deletion(self.liveness()?, &items, task)?),
            Kind::Replacements(all) => self.hinted(edit::plan_replacements(self, &all, task)),
            Kind::Declaration(target, placement, text) => {
                let at = self.declaration_place(&target)?;
                Ok(edit::plan_symbol_edit(self, &at.path, at.position, placement, &text, task)?)
            }
            Kind::Fixes { problems, scope, is_unsafe } => {
                let plan = if is_unsafe { edit::plan_unsafe_fixes } else { edit::plan_fixes };
                let fixes = plan(self, &problems, &scope, self.services.git.as_deref(), task)?;
                Ok(fixes.ok_or(PlanError::Empty)?)
            }
            Kind::Refactor(at, _, id) if id.starts_with(MOVE_TO) => {
                self.plan(Edit::symbol_moves([&at], &id[MOVE_TO.len()..]))
            }
            Kind::Refactor(at, end, id) => {
                self.check_selection(&at, end)?;
                let draft =
                    self.in_time(&at.path, |provider| provider.refactor(&at, end, &id, task))?;
                Ok(draft.preview(self, &id, task)?)
            }
        }
    }

    /// The move of the declaration that is named at a place to a new file of its name, if it is at the top of its own.
    pub fn move_to_offer(&self, at: &Place) -> Option<Refactor> {
        let (parsed, _) = self.symbol_graph().declarations(&at.path, self.task())?;
        let top = parsed.symbols.iter().map(|&it| &parsed[it]).filter(|it| it.parent.is_none());
        let name = &parsed[top.into_iter().find(|it| it.name_range.touches(at.position))?.name];
        let to = edit::new_file_for(self, &at.path, name)?;
        Some(
            Refactor::new(
                format!("{MOVE_TO}{to}"),
                format!("Move `{name}` to a new file, `{}`", to.name()),
            )
            .of_kind("refactor.move"),
        )
    }

    /// The repairs to offer for the problems on some lines of a file.
    ///
    /// # Errors
    /// If no discovered file has this path, or the task is stopped.
    pub fn quick_fixes(&self, path: impl AsRef<str>, lines: Range) -> Result<Vec<QuickFix>, Error> {
        self.hinted(edit::quick_fixes(self, path, lines, self.task()))
    }

    /// Keeps a plan in the workspace's store, for [`kept_plan`](Self::kept_plan). The last 64 stay.
    ///
    /// # Errors
    /// If the store fails.
    pub fn keep_plan(&self, plan: &EditPlan) -> Result<(), Error> {
        Ok(self.plans().keep(plan)?)
    }

    /// The plan with this [id](EditPlan::id), which an earlier process may have kept.
    ///
    /// # Errors
    /// If no plan is kept under it, or the store fails.
    pub fn kept_plan(&self, id: &str) -> Result<EditPlan, Error> {
        Ok(self.plans().get(id)?)
    }

    /// The plan that a kill or a failure has left partly written. Ask when a host starts.
    ///
    /// # Errors
    /// If the record of a plan cannot be read.
    pub fn unfinished(&self) -> Result<Option<Unfinished>, Error> {
        Ok(self.journal().unfinished(self, &*self.writer()?)?)
    }

    /// What an undo would change, and what that would break.
    ///
    /// # Errors
    /// If there is no plan to undo, or one of its files has changed.
    pub fn preview_undo(&self) -> Result<Settlement, Error> {
        Ok(self.journal().preview_undo(self.symbol_graph(), &*self.writer()?, self.task())?)
    }

    /// What finishing the unfinished plan would change.
    ///
    /// # Errors
    /// If no plan is unfinished.
    pub fn preview_finish(&self) -> Result<Settlement, Error> {
        Ok(self.journal().preview_finish(self.symbol_graph(), &*self.writer()?, self.task())?)
    }

    fn plan_rename(
        &self,
        target: &Target,
        new_name: &str,
        include: &Include,
    ) -> Result<Preview, Error> {
        let place = self.place(target)?;
        let item = match (self.find(target), &place) {
            // The graph renames an alias, and a provider what the graph does not know.
            (
                Err(Error::NotFound { .. } | Error::Ambiguous { .. }) | Ok(Item::Symbol(_)),
                Some(at),
            ) if !LanguageInfo::is_page(at.path.name()) => {
                return self.plan_symbol_rename(at, new_name, include);
            }
            (item, _) => item?,
        };
        match item {
            Item::Symbol(parts) => {
                let at =
                    Place::new(self, &parts.first().path, parts.first().selection_range.start)?;
                self.plan_symbol_rename(&at, new_name, include)
            }
            Item::Anchor(path, range) => {
                let heading = Heading::new(self, &path, range)?;
                Ok(edit::plan_heading_rename(self.symbol_graph(), &heading, new_name, self.task())?)
            }
            Item::File(path) => {
                let extension = path.name().rfind('.').map_or("", |dot| &path.name()[dot..]);
                self.plan(Edit::moves([(&path, sibling(&path, new_name, extension)?)]))
            }
            Item::Folder(path) => self.plan(Edit::moves([(&path, sibling(&path, new_name, "")?)])),
            Item::Lines(..) | Item::Tag(_) => {
                Err(target.is_not("a symbol, a heading, a file or a folder"))
            }
        }
    }

    fn plan_symbol_rename(
        &self,
        at: &Place,
        new_name: &str,
        include: &Include,
    ) -> Result<Preview, Error> {
        let (graph, task) = (self.symbol_graph(), self.task());
        if self.provider(&at.path).is_ok() {
            match self.in_time(&at.path, |provider| provider.rename(at, new_name, task)) {
                Err(Error::Cursor(IdeError::NotOffered { .. })) => {}
                draft => {
                    return Ok(draft?.preview_as_rename(
                        graph,
                        (&at.path, at.position),
                        new_name,
                        task,
                    )?);
                }
            }
        }
        Ok(edit::plan_rename(graph, Subject::At(&at.path, at.position), new_name, include, task)?)
    }

    /// A position stands for the innermost declaration or section around it.
    fn declaration_place(&self, target: &Target) -> Result<Place, Error> {
        if let Some(at) = self.place(target)? {
            return Ok(at);
        }
        Ok(match self.find(target)? {
            Item::Symbol(parts) => {
                Place::new(self, &parts.first().path, parts.first().selection_range.start)?
            }
            Item::Anchor(path, range) => Place::new(self, path, range.start)?,
            _ => return Err(target.is_not("a symbol or a heading")),
        })
    }
}

/// The path beside `path` that has a new name, with `extension` unless the name has its own.
fn sibling(
    path: &WorkspacePath,
    new_name: &str,
    extension: &str,
) -> Result<WorkspacePath, EditError> {
    let new_name = new_name.trim();
    let kind = |name| LanguageInfo::of(name).map(|language| language.kind);
    let has_extension = new_name.ends_with(extension)
        || (kind(new_name).is_some() && kind(new_name) == kind(path.name()));
    let name = format!("{new_name}{}", if has_extension { "" } else { extension });
    let is_a_name =
        !new_name.is_empty() && !new_name.ends_with('/') && !new_name.contains(char::is_control);
    let to = path.parent().and_then(|folder| folder.join(&name)).filter(|_| is_a_name);
    to.ok_or_else(|| EditError::InvalidFileName(new_name.into()))
}
