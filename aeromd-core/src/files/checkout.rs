//! The ignore files that Git applies to a folder on the disk from outside that folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::OuterIgnoreFile;
use crate::SourceText;
use crate::discovery::CLONE_EXCLUDES;

/// Those of `names` that rule `folder` from above it or from its Git directory, the weakest first.
pub(super) fn outer_ignore_files(
    folder: &Path,
    names: &[String],
    global: Option<&Path>,
) -> io::Result<Vec<OuterIgnoreFile>> {
    let top = folder.ancestors().find(|it| it.join(".git").exists());
    // Each has the name that it counts as, its place, and the folder where its patterns start.
    let mut places = Vec::new();
    if names.iter().any(|name| name == CLONE_EXCLUDES) {
        places.extend(global.map(|file| (CLONE_EXCLUDES, file.to_owned(), top.unwrap_or(folder))));
        if let Some(top) = top {
            places.push((CLONE_EXCLUDES, common_directory(top)?.join("info/exclude"), top));
        }
    }
    let is_in_checkout = |above: &&Path| top.is_some_and(|top| above.starts_with(top));
    let folders_above: Vec<_> = folder.ancestors().skip(1).take_while(is_in_checkout).collect();
    for above in folders_above.into_iter().rev() {
        let own_names = names.iter().filter(|name| *name != CLONE_EXCLUDES);
        places.extend(own_names.map(|name| (name.as_str(), above.join(name), above)));
    }

    let mut files = Vec::new();
    for (name, file, start) in places {
        let steps = folder.strip_prefix(start).map_err(io::Error::other)?.iter();
        let prefix = Vec::from_iter(steps.map(|it| it.to_string_lossy())).join("/");
        files.extend(read(&file)?.map(|text| OuterIgnoreFile { name: name.into(), prefix, text }));
    }
    Ok(files)
}

/// In a linked worktree or a submodule, `.git` is a file that names the real directory.
pub(crate) fn git_directory(top: &Path) -> io::Result<PathBuf> {
    let pointer = read(&top.join(".git"))?.unwrap_or_default();
    Ok(top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim)))
}

fn common_directory(top: &Path) -> io::Result<PathBuf> {
    let own = git_directory(top)?;
    Ok(own.join(read(&own.join("commondir"))?.unwrap_or_default().trim()))
}

fn read(file: &Path) -> io::Result<Option<String>> {
    if !file.is_file() {
        return Ok(None);
    }
    let text = SourceText::decode(&fs::read(file)?).map_err(io::Error::other)?;
    Ok(Some(text.into_string()))
}
