//! What a rename in a page is about: a heading, or the file that a link leads to.

use aeromd_core::{LanguageInfo, Range, Task, WorkspacePath};

use super::{heading_at, plan_heading_rename, reference_at};
use crate::{IdeError, Place, Preview};

/// What an editor shows before it asks for a new name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenameTarget {
    /// The heading or the link, in the file of the place.
    pub range: Range,
    /// The heading's text or the file's name. A page's name comes without its extension.
    pub name: String,
}

/// What [`plan_rename_in_page`] would rename, if anything.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn renamed_at(at: &Place) -> Result<Option<RenameTarget>, IdeError> {
    if let Some((range, file)) = linked_file(at)? {
        let stem = file.name().rsplit_once('.').filter(|_| LanguageInfo::is_page(file.name()));
        return Ok(Some(RenameTarget { range, name: stem.map_or(file.name(), |it| it.0).into() }));
    }
    let Some(heading) = heading_at(at)? else { return Ok(None) };
    let is_here = heading.path == at.path && heading.range.start.line == at.position.line;
    let link = reference_at(at)?.filter(|_| !is_here);
    Ok(Some(RenameTarget { range: link.map_or(heading.range, |it| it.range), name: heading.text }))
}

/// Plans a new name for the file that the link at a place leads to, or else [for a
/// heading](plan_heading_rename). A file keeps its extension, and a name with `/` is a path from its folder.
///
/// # Errors
/// If there is nothing to rename, or it cannot have the new name.
pub fn plan_rename_in_page(at: &Place, new_name: &str, task: &Task) -> Result<Preview, IdeError> {
    let Some((_, file)) = linked_file(at)? else { return plan_heading_rename(at, new_name, task) };
    let (new_name, extension) =
        (new_name.trim(), file.name().rfind('.').map_or("", |dot| &file.name()[dot..]));
    let has_extension = new_name.ends_with(extension) || LanguageInfo::is_page(new_name);
    let name = format!("{new_name}{}", if has_extension { "" } else { extension });
    let is_a_name =
        !new_name.is_empty() && !new_name.ends_with('/') && !new_name.contains(char::is_control);
    let to = file.parent().and_then(|folder| folder.join(&name)).filter(|_| is_a_name);
    let to = to.ok_or_else(|| IdeError::InvalidFileName(new_name.into()))?;
    crate::plan_move(&at.snapshot, &file, &to, task)
}

/// The link at a place in a page, if it leads to a whole file.
fn linked_file(at: &Place) -> Result<Option<(Range, WorkspacePath)>, IdeError> {
    let link = reference_at(at)?.filter(|reference| {
        reference.anchor.is_none()
            && !reference.text.contains('#')
            && LanguageInfo::is_page(at.path.name())
    });
    let is_file = |path: &&WorkspacePath| at.snapshot.references(path).is_ok();
    Ok(link.and_then(|it| Some((it.range, it.resolution.target().filter(is_file)?.clone()))))
}
