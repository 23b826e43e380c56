use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::{Import, Reference};
use aeromd_symbols::edits::{Access, Declared, Reach};

use super::{Move, Refactoring};
use crate::EditError;
use crate::moves::{Mover, Repairs};
use crate::rewriter::Rewriter;

/// A file that moves keeps its namespace, as it does for the compiler.
pub(super) struct CSharp;

impl Refactoring for CSharp {
    fn family(&self) -> Language {
        Language::CSharp
    }

    fn run_time_fault(
        &self,
        _: Mover<'_>,
        _: &WorkspacePath,
        _: &Reference,
        _: &Destination,
    ) -> Option<&'static str> {
        None
    }

    fn is_needed_unnamed(&self, _: &Rewriter, _: &Import) -> bool {
        true
    }

    /// Only a move to another project changes that, and each of those is reported.
    fn can_see(&self, _: &Snapshot, _: &WorkspacePath, _: &WorkspacePath, _: Access) -> bool {
        true
    }

    /// Another project has other packages, settings and internal names.
    fn repair_uses(&self, mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
        let mut files = mover.moves.files(mover.before);
        files.retain(|it| it.name().ends_with(".cs") || it.name().ends_with(".resx"));
        if files.is_empty() {
            return Ok(());
        }
        let (before, after) = (projects(mover.before), projects(mover.after));
        let project_of = |all: &[WorkspacePath], file: &WorkspacePath| {
            file.ancestors().find(|it| all.contains(it))
        };
        for file in files {
            let new = mover.moved(&file);
            let (old_project, new_project) = (project_of(&before, &file), project_of(&after, &new));
            let keeps_its_place = old_project.as_ref().and_then(|it| file.below(it))
                == new_project.as_ref().and_then(|it| new.below(it));
            if old_project.map(|it| mover.moved(&it)) != new_project {
                repairs.leave(&file, None, "it leaves its project; check that both still build");
            } else if file.name().ends_with(".resx") && !keeps_its_place {
                repairs.leave(
                    &file,
                    None,
                    "its path names its resources; check what asks for them",
                );
            }
        }
        Ok(())
    }

    /// A type has a file of its name, and each further part one such as `Cart.Totals.cs`.
    fn following_moves(
        &self,
        snapshot: &Snapshot,
        declared: &Declared,
        (old, new): (&str, &str),
    ) -> Vec<Move> {
        let rest = declared.path.name().strip_prefix(old).filter(|it| it.starts_with('.'));
        // What `Cart.xaml.cs` or `Cart.Designer.cs` belongs to would have to move too.
        let is_paired = |rest: &str| {
            let stem = rest.trim_end_matches(".cs").trim_end_matches(".Designer");
            let others = [stem.into(), format!("{stem}.resx"), format!("{stem}.razor")];
            others
                .iter()
                .filter_map(|it| declared.path.join(&format!("../{old}{it}")))
                .any(|it| snapshot.is_file(&it))
        };
        let rest = rest.filter(|it| declared.reach == Reach::Top && !is_paired(it));
        let to = rest
            .and_then(|it| declared.path.join(&format!("../{new}{it}")))
            .filter(|it| !snapshot.exists(it));
        Vec::from_iter(to.map(|to| (declared.path.clone(), to)))
    }
}

/// The folders that have a project file.
fn projects(snapshot: &Snapshot) -> Vec<WorkspacePath> {
    snapshot
        .files()
        .iter()
        .filter(|it| it.name().ends_with(".csproj"))
        .filter_map(|it| it.parent())
        .collect()
}
