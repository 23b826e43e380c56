//! What the files of a build say of its headers. Nothing is configured or run.

use std::sync::Arc;

use aeromd_core::WorkspacePath;

use crate::resolve::Probe;

/// The files that can name a header which the build makes.
const BUILD_FILES: &[&str] = &[
    "CMakeLists.txt",
    "Makefile",
    "GNUmakefile",
    "makefile",
    "Makefile.am",
    "Makefile.in",
    "meson.build",
    "configure.ac",
    "BUILD",
    "BUILD.bazel",
    "BUILD.gn",
    "SConstruct",
    "build.rs",
    "setup.py",
    "binding.gyp",
];

const DATABASES: &[&str] = &["compile_commands.json", "build/compile_commands.json"];

/// What holds in one folder, from its own build files and from those above it.
#[derive(Clone, Default)]
pub(super) struct Build {
    /// The folders that are searched for headers, the nearest build file's first.
    pub(super) folders: Vec<WorkspacePath>,
    texts: Vec<Arc<str>>,
    /// The folder of the nearest CMake file that has a `project`.
    project: Option<WorkspacePath>,
}

impl Build {
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        probe.remember(folder, |probe| {
            let outer = folder.parent().map(|it| Self::around(probe, &it)).unwrap_or_default();
            let mut build = Self { folders: Vec::new(), ..Self::clone(&outer) };
            for name in BUILD_FILES {
                // One that cannot be read is reported where it is read for its paths.
                let Some(Ok(text)) = folder.join(name).and_then(|it| probe.text(&it)) else {
                    continue;
                };
                match *name {
                    "CMakeLists.txt" => build.read_cmake(folder, &text),
                    _ => build
                        .folders
                        .extend(searched(text.split_whitespace()).filter_map(|it| folder.join(it))),
                }
                build.texts.push(text.into());
            }
            for name in DATABASES.iter().filter(|_| folder.is_root()) {
                if let Some(Ok(text)) = folder.join(name).and_then(|it| probe.text(&it)) {
                    build.read_database(probe, &text);
                }
            }
            build.folders.extend(outer.folders.iter().cloned());
            let mut seen = std::collections::BTreeSet::new();
            build.folders.retain(|it| seen.insert(it.clone()));
            build
        })
    }

    /// Whether a build file spells a name.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.texts.iter().any(|it| it.contains(name))
    }

    /// Whether a build file has the sign of a generator, and so can make headers of any name.
    pub(super) fn generates(&self) -> bool {
        ["add_custom_command", "custom_target", "genrule"].iter().any(|it| self.mentions(it))
    }

    fn read_cmake(&mut self, folder: &WorkspacePath, text: &str) {
        let lines = text.lines().map(|it| it.split('#').next().unwrap_or_default());
        let code = Vec::from_iter(lines).join(" ");
        let commands = code.split(')').filter_map(|it| it.split_once('('));
        for (name, arguments) in commands.map(|it| (it.0.trim().to_ascii_lowercase(), it.1)) {
            let arguments = arguments.split([' ', '\t', '"']).filter(|it| !it.is_empty());
            let skipped = match &*name {
                "project" => {
                    self.project = Some(folder.clone());
                    continue;
                }
                "include_directories" => 0,
                "target_include_directories" => 1,
                _ => continue,
            };
            let found = Vec::from_iter(
                arguments.skip(skipped).filter_map(|it| self.cmake_folder(folder, it)),
            );
            self.folders.extend(found);
        }
    }

    fn cmake_folder(&self, folder: &WorkspacePath, argument: &str) -> Option<WorkspacePath> {
        let written = argument
            .strip_prefix("$<BUILD_INTERFACE:")
            .map_or(argument, |it| it.trim_end_matches('>'));
        let (base, path) = match written.strip_prefix("${").and_then(|it| it.split_once('}')) {
            Some(("CMAKE_CURRENT_SOURCE_DIR" | "CMAKE_CURRENT_LIST_DIR", path)) => {
                (folder.clone(), path)
            }
            Some(("CMAKE_SOURCE_DIR", path)) => (folder.root(), path),
            Some((name, path)) if name.ends_with("_SOURCE_DIR") => (self.project.clone()?, path),
            None if written.contains(|c: char| c.is_lowercase() || c == '.')
                && !written.starts_with('/') =>
            {
                (folder.clone(), written)
            }
            _ => return None,
        };
        base.join(path.trim_start_matches('/')).filter(|_| !path.contains('$'))
    }

    fn read_database(&mut self, probe: &mut Probe<'_>, text: &str) {
        #[derive(serde::Deserialize)]
        struct Command {
            directory: String,
            #[serde(default)]
            command: String,
            #[serde(default)]
            arguments: Vec<String>,
        }
        let mut seen = std::collections::BTreeSet::new();
        for command in serde_json::from_str::<Vec<Command>>(text).unwrap_or_default() {
            let words =
                command.command.split_whitespace().chain(command.arguments.iter().map(|it| &**it));
            for written in searched(words) {
                let is_absolute = written.starts_with('/') || written.get(1..2) == Some(":");
                let location = if is_absolute {
                    written.into()
                } else {
                    format!("{}/{written}", command.directory)
                };
                if seen.insert(location.clone()) {
                    self.folders.extend(probe.at_location(&location));
                }
            }
        }
    }
}

/// The folders that a compiler's options name.
fn searched<'t>(mut words: impl Iterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    std::iter::from_fn(move || {
        let option = words.find_map(|word| {
            ["-I", "-isystem", "-iquote"].iter().find_map(|it| word.strip_prefix(it))
        })?;
        let folder = if option.is_empty() { words.next()? } else { option };
        let own = ["$(srcdir)", "$(top_srcdir)", "$(CURDIR)"]
            .iter()
            .find_map(|it| folder.strip_prefix(it));
        Some(own.map_or(folder, |it| it.trim_start_matches('/')).trim_matches('"'))
    })
    .filter(|it| !it.contains('$'))
}
