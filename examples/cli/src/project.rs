//! Finds the project that a folder is part of, and opens folders as roots.

use std::io;
use std::path::{Path, PathBuf};

use aeromd::{Config, DiscoveryRules, DiskFiles, Git, GitCommand, Root, Task, Workspace};

/// What stands at the top of a project and nowhere else in it.
const TOP_MARKS: [&str; 4] = [Config::FILE, ".git", ".hg", ".jj"];

/// A project, seen from a folder at its top or inside it.
pub(crate) struct Project {
    pub(crate) top: PathBuf,
    /// The way down from the top to that folder, with `/`. It is empty at the top.
    pub(crate) way_down: String,
    pub(crate) root: Root,
}

impl Project {
    /// A folder that the project around it leaves out, such as a dependency, is a project of its own.
    pub(crate) fn around(folder: &Path) -> io::Result<Self> {
        if let Some((top, way_down)) = top_of(folder).filter(|(top, _)| top != folder) {
            let root = root(&top)?;
            if Workspace::builder().root(root.clone()).would_enter(&way_down) {
                return Ok(Self { top, way_down, root });
            }
        }
        Ok(Self { top: folder.into(), way_down: String::new(), root: root(folder)? })
    }

    /// Exactly this folder as a root, which knows whether it is only a part of its project.
    pub(crate) fn part(folder: &Path) -> io::Result<Root> {
        let folder = DiskFiles::open(folder)?.root().to_owned();
        let project = Self::around(&folder)?;
        Ok(match project.way_down.split_terminator('/').count() {
            0 => project.root,
            depth => root(&folder)?.inside_project(depth),
        })
    }
}

/// The nearest folder with a configuration or a checkout, or else the outermost package or vault.
/// It comes with the way down from it.
pub(crate) fn top_of(folder: &Path) -> Option<(PathBuf, String)> {
    let candidates = || folder.ancestors().take_while(|it| *it == folder || !is_shared(it));
    let mut package_marks = DiscoveryRules::default().manifests;
    package_marks.push(".obsidian".into());
    let marked = candidates().find(|top| TOP_MARKS.iter().any(|it| top.join(it).exists()));
    let top = marked.or_else(|| {
        candidates().filter(|top| package_marks.iter().any(|it| top.join(it).exists())).last()
    })?;
    let steps: Option<Vec<_>> =
        folder.strip_prefix(top).ok()?.iter().map(|it| it.to_str()).collect();
    Some((top.into(), steps?.join("/")))
}

/// Whether a folder is or holds the home folder or the temporary one, where unrelated things lie.
pub(crate) fn is_shared(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let mut shared = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
    shared.any(|it| real(&it).starts_with(real(folder)))
}

/// The root keeps its path as written, so that it agrees with an editor's.
fn root(folder: &Path) -> io::Result<Root> {
    let files = DiskFiles::open(folder)?;
    let checkout = files.root().ancestors().find(|it| it.join(".git").exists()).unwrap_or(folder);
    let global = global_ignore_file(&files.clone().into()).map(|it| checkout.join(it));
    let files = global.into_iter().fold(files, DiskFiles::with_global_ignore_file);
    Ok(Root::from(files).located_at(&folder.to_string_lossy()))
}

/// Only Git can tell which of its many configuration files decides. It fails if none names a file.
fn global_ignore_file(root: &Root) -> Option<PathBuf> {
    let configured =
        GitCommand.text(root, &["config", "--path", "core.excludesFile"], &Task::default());
    configured.ok().map(PathBuf::from).or_else(|| {
        let settings =
            std::env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        Some(settings.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git/ignore"))
    })
}
