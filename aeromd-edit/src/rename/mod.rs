//! Renames a symbol on the symbol graph.

mod docs;
pub(crate) mod leftovers;
mod provided;
mod spelling;

use aeromd_core::{Language, Position, Task, WorkspacePath};
use aeromd_graph::Doubt;
use aeromd_symbols::edits::{Family, Half, Hazard, Token};
use aeromd_symbols::{Subject, SymbolError, SymbolGraph};
pub(crate) use spelling::respell;

use crate::moves::{self, Moves};
use crate::plan::Promise;
use crate::text::{Edits, Text};
use crate::{Concern, ConcernCode, Draft, EditError, Preview, languages};

const SOURCE: &str = "aeromd-rename";

/// Which of the [unconfirmed](Preview::unconfirmed) sites a rename changes too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Include {
    /// None: they are listed, and make the plan incomplete.
    #[default]
    None,
    /// All of them.
    All,
    /// Those that start at these places.
    At(Vec<(WorkspacePath, Position)>),
}

impl Include {
    fn has(&self, token: &Token) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::At(places) => {
                places.iter().any(|(path, at)| *path == token.path && *at == token.range.start)
            }
        }
    }
}

/// Plans a new name for a symbol, with its overrides, implementations and stubs, their uses, and
/// the pages and doc comments that name them.
///
/// It refuses a name that is invalid, is taken, or would change what another name means.
///
/// ```
/// use aeromd_edit::{Include, plan_rename};
/// use aeromd_symbols::SymbolGraph;
///
/// let files = [("a.ts", "export function fire() {}"), ("b.ts", "import { fire } from './a'\nuse({ fire })")];
/// let graph = SymbolGraph::new(&aeromd_graph::Workspace::from_files(files)?.snapshot());
/// let preview = plan_rename(&graph, "fire", "bake", &Include::None, &Default::default())?;
/// assert!(preview.is_complete() && preview.diff.contains("+use({ fire: bake })"));
/// # Ok::<(), aeromd_edit::EditError>(())
/// ```
///
/// # Errors
/// If no one symbol is meant, the name is invalid, or the rename could change what the program does.
pub fn plan_rename<'a>(
    graph: &SymbolGraph,
    subject: impl Into<Subject<'a>>,
    new_name: &str,
    include: &Include,
    task: &Task,
) -> Result<Preview, EditError> {
    let renaming = Renaming::new(graph, subject.into(), new_name, task)?;
    if let Some(moves) = renaming.module_move() {
        return moves::plan(graph, moves, task);
    }
    let title = format!("Rename `{}` to `{}`", renaming.family.name, renaming.new_name);
    let mut preview = renaming.draft(include)?.prove(graph, &title, Promise::KeepsAll, task)?;
    if preview.concerns.iter().any(|it| it.code == ConcernCode::Shadowing) {
        preview.concerns.retain(|it| it.code == ConcernCode::Shadowing);
        return Err(EditError::Refused { blockers: preview.concerns });
    }
    Ok(preview)
}

pub(crate) struct Renaming<'a> {
    graph: &'a SymbolGraph,
    pub(crate) family: Family,
    new_name: String,
    task: &'a Task,
}

impl<'a> Renaming<'a> {
    pub(crate) fn new(
        graph: &'a SymbolGraph,
        subject: Subject<'_>,
        new_name: &str,
        task: &'a Task,
    ) -> Result<Self, EditError> {
        let family = graph
            .family(subject, Some(new_name), task)
            .map_err(|error| no_symbol(subject, error))?;
        // A private member of a class keeps its mark.
        let mark = if family.name.starts_with('#') { "#" } else { "" };
        let word = new_name.strip_prefix(mark).unwrap_or(new_name);
        let new_name = format!("{mark}{word}");
        if !graph.is_identifier(&family.declarations[0].path, word) || new_name == family.name {
            return Err(EditError::InvalidName(new_name));
        }
        let renaming = Self { graph, family, new_name, task };
        match renaming.hazards(true) {
            blockers if blockers.is_empty() => Ok(renaming),
            blockers => Err(EditError::Refused { blockers }),
        }
    }

    fn hazards(&self, are_certain: bool) -> Vec<Concern> {
        let hazards = self.family.hazards.iter().filter(|(_, it)| it.is_certain() == are_certain);
        let concerns = hazards.map(|(token, hazard)| {
            let code = match hazard {
                Hazard::Collision(_) => ConcernCode::Collision,
                Hazard::Hidden(_) => ConcernCode::Shadowing,
                Hazard::Shared => ConcernCode::Ambiguous,
                _ if are_certain => ConcernCode::UnsupportedTarget,
                _ => ConcernCode::DynamicUse,
            };
            let message = format!("`{}` {hazard}", self.family.name);
            Concern::new(code, &token.path, token.range, message).noticed_by(SOURCE)
        });
        concerns.collect()
    }

    fn module_move(&self) -> Option<Moves> {
        let declared = self.family.declarations.first()?;
        let language = languages::of(&declared.path)?;
        Some(Moves::new(vec![language.renaming_move(
            declared,
            &self.family.name,
            &self.new_name,
        )?]))
    }

    fn draft(&self, include: &Include) -> Result<Draft, EditError> {
        let (mut draft, mut edits) = (Draft::default(), Edits::default());
        self.edit(include, &mut edits, &mut draft)?;
        edits.add_to(&mut draft, self.graph.snapshot())?;
        for declared in &self.family.declarations {
            let (snapshot, names) = (self.graph.snapshot(), (&*self.family.name, &*self.new_name));
            let following = languages::of(&declared.path)
                .map(|it| it.following_moves(snapshot, declared, names));
            following.into_iter().flatten().for_each(|(from, to)| draft.rename(from, to));
        }
        let language = Language::of(self.family.declarations[0].path.name());
        Ok(draft.depending_on(language.into_iter().flat_map(Language::relatives).collect()))
    }

    /// Gathers the edits, and lists in the draft what they leave.
    pub(crate) fn edit(
        &self,
        include: &Include,
        edits: &mut Edits,
        draft: &mut Draft,
    ) -> Result<(), EditError> {
        let (family, new_name) = (&self.family, &*self.new_name);
        // What only computes the name has nothing to respell.
        let chosen =
            family.doubts.iter().filter(|it| it.1 != Doubt::Computed && include.has(&it.0));
        let mut tokens = family.tokens.clone();
        for (token, reason) in chosen {
            draft.accepted.push(Concern::of_doubt(&token.path, token.range, &family.name, *reason));
            match family
                .tokens
                .binary_search_by(|it| (&it.path, it.range).cmp(&(&token.path, token.range)))
            {
                Ok(other_half) => tokens[other_half].half = Half::Whole,
                Err(_) => tokens.push(token.clone()),
            }
        }
        tokens.sort();
        self.in_files(&tokens, |text, token| respell(text, token, family, new_name, edits))?;
        for in_file in family.declarations.chunk_by(|a, b| a.path == b.path) {
            let (path, source) = (&in_file[0].path, self.graph.snapshot().read(&in_file[0].path)?);
            let names =
                in_file.iter().flat_map(|it| docs::own_names(source.as_str(), it, &family.name));
            names.for_each(|bytes| edits.add(path, bytes, new_name));
        }
        draft.concerns.extend(self.hazards(false));
        leftovers::list(self.graph.snapshot(), family, edits, draft)
    }

    fn in_files(
        &self,
        tokens: &[Token],
        mut visit: impl FnMut(&Text<'_>, &Token),
    ) -> Result<(), EditError> {
        let snapshot = self.graph.snapshot();
        for in_file in tokens.chunk_by(|a, b| a.path == b.path) {
            let source = snapshot.read(&in_file[0].path)?;
            let text = Text::new(snapshot, &in_file[0].path, source.as_str(), self.task);
            in_file.iter().for_each(|token| visit(&text, token));
        }
        Ok(())
    }
}

fn no_symbol(subject: Subject<'_>, error: SymbolError) -> EditError {
    let (Subject::At(path, at), SymbolError::NotFound(_)) = (subject, &error) else {
        return error.into();
    };
    let message =
        "nothing that the workspace declares is known to be named here; point at a declaration";
    let range = aeromd_core::Range { start: at, end: at };
    let blocker = Concern::new(ConcernCode::UnsupportedTarget, path, range, message);
    EditError::Refused { blockers: vec![blocker.noticed_by(SOURCE)] }
}
