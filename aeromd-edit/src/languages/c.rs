use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Resolution, Rule, Snapshot};
use aeromd_parse::{Import, Notation, Reference};
use aeromd_symbols::edits::Access;

use super::Refactoring;
use crate::EditError;
use crate::moves::{Mover, Repairs};
use crate::rewriter::Rewriter;

/// C and C++.
pub(super) struct C;

impl Refactoring for C {
    fn family(&self) -> Language {
        Language::C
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

    /// What a file sees depends on what it includes, which no move changes.
    fn can_see(&self, _: &Snapshot, _: &WorkspacePath, _: &WorkspacePath, _: Access) -> bool {
        true
    }

    /// The end of a header's path can lead to it wherever it goes, while the compiler searches only
    /// the folders that it did. So each include is spelled anew from where it started.
    fn repair_declarations(
        &self,
        mover: Mover<'_>,
        repairs: &mut Repairs,
    ) -> Result<(), EditError> {
        for file in mover.before.files() {
            mover.task.check()?;
            let Ok(facts) = mover.before.facts(&file) else { continue };
            let is_include = |it: &&Reference| {
                matches!(it.notation(), Notation::QuotedHeader | Notation::BracketedHeader)
            };
            for include in facts.references().iter().filter(is_include) {
                let destinations = mover.before.resolve(&file, include);
                let mut spellings = Vec::from_iter(
                    destinations.iter().map(|it| respelled(mover, &file, include, it)),
                );
                spellings.dedup();
                match &spellings[..] {
                    [] | [None] => {}
                    [Some(new)] => repairs.edits.add(&file, include.span().bytes(), new),
                    _ => {
                        let message = format!(
                            "`{}` can be one of several headers; check it",
                            include.target()
                        );
                        repairs.leave(&file, include.range(), message);
                    }
                }
            }
        }
        Ok(())
    }

    /// What a macro or `__has_include` names is looked for beside the file, and is no reference.
    fn repair_uses(&self, mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
        let is_unseen = |line: &str| {
            let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
            let operand = directive.strip_prefix("include ").unwrap_or_default().trim_start();
            operand.starts_with(char::is_alphabetic) || directive.contains("__has_include(\"")
        };
        for file in Language::C.relatives().flat_map(|it| mover.files_in(it)) {
            let leaves_its_folder =
                file.parent().map(|it| mover.moved(&it)) != mover.moved(&file).parent();
            if leaves_its_folder && mover.before.read(&file)?.as_str().lines().any(is_unseen) {
                let message =
                    "it names a header by a macro or in a condition; check that it still finds it";
                repairs.leave(&file, None, message);
            }
        }
        Ok(())
    }
}

/// The new path of an include with its quotes or brackets, if it needs one.
fn respelled(
    mover: Mover<'_>,
    file: &WorkspacePath,
    include: &Reference,
    destination: &Destination,
) -> Option<String> {
    let Resolution::Resolved { path: header, rule, .. } = &destination.resolution else {
        return None;
    };
    let (written, folder, new) =
        (include.target(), mover.moved(file).parent()?, mover.moved(header));
    let searched = match rule {
        Rule::Relative => None,
        _ => header.ancestors().nth(written.split('/').count()).map(|it| mover.moved(&it)),
    };
    if searched.as_ref().unwrap_or(&folder).join(written) == Some(new.clone()) {
        return None;
    }
    Some(match searched.as_ref().and_then(|it| new.below(it)) {
        Some(path) if include.notation() == Notation::BracketedHeader => format!("<{path}>"),
        Some(path) => format!("\"{path}\""),
        None => format!("\"{}\"", new.relative_to(&folder)?),
    })
}
