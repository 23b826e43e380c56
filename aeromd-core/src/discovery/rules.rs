use std::fmt::Display;

use super::ignores::IgnoreStack;
use crate::{
    EntryKind, FolderEntry, Language, LanguageInfo, ReadError, SkipReason, Skipped, Sources,
    WorkspacePath,
};

/// What discovery leaves out. Every list can be changed; symbolic links are always left out.
///
/// Untracked files and dot folders count. Ignore files apply with or without a Git checkout, and
/// in one, so do those above a root.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiscoveryRules {
    /// Files in `.gitignore` syntax, as paths from the folder they rule. A later one overrides an
    /// earlier one, and a deeper folder's override both. Only Git's own can take back what Git ignores.
    pub ignore_files: Vec<String>,
    /// Names that are left out wherever they are: version control, dependencies and caches.
    pub excluded_names: Vec<String>,
    /// Folders that are left out only at a root or beside a manifest, since elsewhere a folder
    /// called `build` is as likely to be source.
    pub output_folders: Vec<String>,
    /// Files that mark the top of a package. A `.py` file inside a Python package is not one. What
    /// a manifest's own tools leave out, as Go's do `vendor` and `testdata`, is left out too.
    pub manifests: Vec<String>,
}

/// The viewer's page has all of these within its first bytes.
const VIEWER_MARKS: [&str; 2] = ["<title>AeroMD</title>", "img-src data:; connect-src 'self'"];
const VIEWER_HEAD_BYTES: usize = 512;

impl Default for DiscoveryRules {
    fn default() -> Self {
        let list = |names: &str| names.split_whitespace().map(String::from).collect();
        Self {
            ignore_files: list(".git/info/exclude .gitignore .ignore"),
            excluded_names: list(
                ".git .hg .svn .jj node_modules bower_components .yarn .pnpm-store .next .nuxt \
                 .svelte-kit .turbo .parcel-cache .cache .venv venv site-packages __pycache__ \
                 __pypackages__ .eggs .tox .nox .mypy_cache .pytest_cache .ruff_cache \
                 .ipynb_checkpoints .gradle",
            ),
            output_folders: list("build dist out target"),
            manifests: list(
                "package.json pyproject.toml setup.cfg setup.py Cargo.toml go.mod go.work \
                 pom.xml build.gradle build.gradle.kts",
            ),
        }
    }
}

impl DiscoveryRules {
    /// Rules that leave out only what these ignore files do, and Git's own directory.
    pub fn only(ignore_files: &[&str]) -> Self {
        Self {
            ignore_files: ignore_files.iter().map(ToString::to_string).collect(),
            excluded_names: vec![".git".into()],
            output_folders: Vec::new(),
            manifests: Vec::new(),
        }
    }

    /// Whether a file that starts with these bytes is a page that the viewer wrote. Such a page
    /// quotes the workspace, so discovery leaves it out.
    pub fn is_viewer_page(bytes: &[u8]) -> bool {
        let head = &bytes[..bytes.len().min(VIEWER_HEAD_BYTES)];
        VIEWER_MARKS.iter().all(|mark| memchr::memmem::find(head, mark.as_bytes()).is_some())
    }

    /// Whether a file is left out for what it holds.
    #[doc(hidden)]
    pub fn leaves_out_by_content(sources: &Sources, file: &WorkspacePath) -> bool {
        file.name().ends_with(".html")
            && sources.head(file, VIEWER_HEAD_BYTES).is_ok_and(|it| Self::is_viewer_page(&it))
    }

    /// The folder whose rules depend on the text of `file`, if it is an ignore file or lists submodules.
    pub fn folder_ruled_by(&self, file: &WorkspacePath) -> Option<WorkspacePath> {
        if file.name() == ".gitmodules" {
            return file.parent();
        }
        self.ignore_files.iter().find_map(|ignore_file| {
            let folder = file.ancestors().nth(ignore_file.split('/').count())?;
            (file.below(&folder)? == ignore_file).then_some(folder)
        })
    }

    /// Whether it matters to a folder's rules that a file of this name exists in it.
    pub fn marks_a_package(&self, name: &str) -> bool {
        has(&self.manifests, name)
            || Language::ALL.iter().any(|language| language.info().package_file == Some(name))
    }

    /// Whether a file would be left out if it were made, given the rules inside a folder above it.
    #[doc(hidden)]
    pub fn would_leave_out(
        &self,
        file: &WorkspacePath,
        folder: &WorkspacePath,
        within: &FolderRules,
    ) -> bool {
        let deeper = FolderRules { is_package_top: false, left_out_here: &[], ..within.clone() };
        file.ancestors().take_while(|it| it != folder).any(|path| {
            let rules = if path.split().0 == folder.as_str() { within } else { &deeper };
            self.leaves_out(&path, path != *file, rules)
        })
    }

    /// Whether a file or folder is left out, given the rules of the folder that holds it.
    pub(super) fn leaves_out(
        &self,
        path: &WorkspacePath,
        is_folder: bool,
        within: &FolderRules,
    ) -> bool {
        has(&self.excluded_names, path.name())
            || path.name().starts_with(crate::writer::STAGED)
            || (is_folder && within.is_package_top && has(&self.output_folders, path.name()))
            || (is_folder && within.left_out_here.contains(&path.name()))
            || (is_folder && within.left_out_below.contains(&path.name()))
            || within.ignores.ignores(path, is_folder)
    }

    /// The rules inside `folder`. If an ignore file cannot be used, nothing there is known to be
    /// fit to show.
    pub(super) fn enter(
        &self,
        sources: &Sources,
        folder: &WorkspacePath,
        listing: &[FolderEntry],
        outer: &FolderRules,
        file_bytes: usize,
    ) -> Result<FolderRules, Skipped> {
        let holds = |name: &str| listing.iter().any(|entry| entry.name == name);
        let is_module = |name: &str| {
            LanguageInfo::of(name).and_then(|language| language.package_file).is_some_and(holds)
        };
        let names = listing.iter().map(|entry| entry.name.as_str());
        let manifests: Vec<_> =
            names.filter(|name| has(&self.manifests, name) && !is_module(name)).collect();
        let language = Language::ALL.iter().map(|it| it.info()).find(|language| {
            !language.left_out_below.is_empty()
                && manifests.iter().any(|name| language.manifests.contains(name))
        });
        let mut rules = FolderRules {
            left_out_here: language.map_or(&[], |it| it.left_out_beside),
            left_out_below: language.map_or(outer.left_out_below, |it| it.left_out_below),
            ignores: outer.ignores.clone(),
            is_package_top: folder.is_root() || !manifests.is_empty(),
        };
        let unusable = |file: &WorkspacePath, cause: &dyn Display| {
            let message = format!("an ignore file {cause}; until then its folder is left out");
            Skipped::new(file.clone(), SkipReason::Config, message)
        };
        if folder.is_root() || holds(".git") {
            let files = sources.outer_ignore_files(folder, &self.ignore_files);
            for file in files.map_err(|error| unusable(folder, &ReadError::Io(error)))? {
                let added = rules.ignores.push(folder, &file.name, &file.prefix, &file.text);
                added.map_err(|error| unusable(folder, &error))?;
            }
        }
        let present = self
            .ignore_files
            .iter()
            .filter(|file| file.split('/').next().is_some_and(holds))
            .filter_map(|name| Some((name, folder.join(name)?)))
            .filter(|(_, file)| sources.kind(file) == Some(EntryKind::File));
        for (name, file) in present {
            let (text, _) = sources.read(&file, file_bytes).map_err(|it| unusable(&file, &it))?;
            let added = rules.ignores.push(folder, name, "", text.as_str());
            added.map_err(|error| unusable(&file, &error))?;
        }
        Ok(rules)
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|known| known == name)
}

/// The rules in force inside one folder. Keeping them lets a later walk start there.
#[derive(Clone, Debug, Default)]
pub struct FolderRules {
    ignores: IgnoreStack,
    is_package_top: bool,
    left_out_here: &'static [&'static str],
    left_out_below: &'static [&'static str],
}
