//! The form of a row of the table, and which rows hold in a folder.

use std::sync::{Arc, LazyLock};

use aeromd_core::WorkspacePath;
use aeromd_parse::data::Format;
use globset::{GlobBuilder, GlobMatcher};

use super::table::CONVENTIONS;
use crate::resolve::Probe;

/// What a format or a framework does with files. With no marker it holds everywhere.
pub(crate) struct Convention {
    pub(crate) name: &'static str,
    /// The files that mark the top folder of a project that follows it.
    pub(super) marker_files: &'static str,
    /// The dependencies that do so, in a manifest in that folder.
    pub(super) dependencies: &'static str,
    pub(super) lookups: &'static [Lookup],
    /// Globs, from the top folder, of the files that it loads by their place.
    pub(super) loads: &'static str,
    /// The names that it looks for in the files that it loads or that a setting names.
    pub(crate) calls: &'static str,
    /// Patterns of the decorators and annotations after which it calls what they mark.
    pub(crate) registers: &'static str,
    /// The files that belong to another, from that one's folder and with `{}` for its name.
    pub(crate) companions: &'static str,
    /// The names of the files that configure every test in their folder and below it.
    pub(crate) test_settings: &'static str,
}

/// One way in which a text names a file.
#[derive(Debug)]
pub(crate) struct Lookup {
    /// Patterns of the names of the files in which it counts.
    pub(super) files: &'static str,
    pub(super) cue: Cue,
    /// Where the file is looked for, in order.
    pub(super) places: &'static [Place],
    /// The names that the last part of a path can stand for, with `{}` for that part.
    pub(super) forms: &'static str,
    /// Whether it is a fault if the file is not there.
    pub(super) is_hard: bool,
    /// Whether every test below the file that names it then loads it.
    pub(super) is_for_tests: bool,
}

/// What shows that a word is a path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cue {
    /// It follows one of these texts. Spaces do not count, `+` parts two words, and `*` is any
    /// names and strings.
    After(&'static str),
    /// It is the value at one of these dotted keys, in which `*` is anything.
    Key(&'static str),
    /// It starts a line.
    Line,
    /// It is a source of one of these commands, whose last operand is a destination.
    Operand(&'static str),
    /// The host's own scanner says so.
    Host,
}

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// The folder of its own file.
    Folder,
    /// That folder or any above it.
    Above,
    /// The nearest folder that has a manifest.
    Package,
    /// The top folder of the project that follows the convention.
    Top,
    Root,
    /// Any folder of this name.
    Named(&'static str),
    /// Any folder at all, if only one file has the path.
    Anywhere,
    /// It is the dotted name of a module or a class.
    Module,
    /// It is the name of a task in the nearest file of this name.
    Task(&'static str),
}

impl Lookup {
    pub(super) const fn soft(files: &'static str, cue: Cue, places: &'static [Place]) -> Self {
        Self { files, cue, places, forms: "{}", is_hard: false, is_for_tests: false }
    }

    pub(super) const fn hard(files: &'static str, cue: Cue, places: &'static [Place]) -> Self {
        Self { is_hard: true, ..Self::soft(files, cue, places) }
    }

    pub(super) const fn with_forms(self, forms: &'static str) -> Self {
        Self { forms, ..self }
    }

    pub(super) const fn for_tests(self) -> Self {
        Self { is_for_tests: true, ..self }
    }
}

impl Convention {
    pub(super) const NONE: Self = Self {
        name: "",
        marker_files: "",
        dependencies: "",
        lookups: &[],
        loads: "",
        calls: "",
        registers: "",
        companions: "",
        test_settings: "",
    };
}

/// A convention, with the top folder of a project that follows it.
#[derive(Clone)]
pub(crate) struct Followed {
    row: usize,
    pub(crate) top: WorkspacePath,
}

impl Followed {
    pub(crate) fn convention(&self) -> &'static Convention {
        &CONVENTIONS[self.row]
    }

    /// The glob by which it loads a file, if it does.
    pub(crate) fn glob_for(&self, file: &WorkspacePath) -> Option<&'static str> {
        static GLOBS: LazyLock<Vec<Vec<(&str, GlobMatcher)>>> = LazyLock::new(|| {
            let compiled = |glob| {
                let mut builder = GlobBuilder::new(glob);
                let built = builder.literal_separator(true).empty_alternates(true).build();
                Some((glob, built.ok()?.compile_matcher()))
            };
            let of_row =
                |row: &Convention| row.loads.split_whitespace().filter_map(compiled).collect();
            CONVENTIONS.iter().map(of_row).collect()
        });
        let path = file.below(&self.top)?;
        GLOBS[self.row].iter().find(|(_, glob)| glob.is_match(path)).map(|it| it.0)
    }
}

/// The conventions that hold in a folder, in the order of the table.
pub(crate) fn followed_in(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Vec<Followed>> {
    probe.remember(folder, |probe| {
        let outer = folder.parent().map(|parent| followed_in(probe, &parent));
        let dependencies = dependencies(probe, folder);
        let mut followed = Vec::new();
        for (row, convention) in CONVENTIONS.iter().enumerate() {
            let is_general =
                convention.marker_files.is_empty() && convention.dependencies.is_empty();
            let is_top = (is_general && folder.is_root())
                || convention.marker_files.split_whitespace().any(|it| probe.holds(folder, it))
                || (convention.dependencies.split_whitespace())
                    .any(|wanted| dependencies.iter().any(|it| it == wanted));
            followed.extend(match is_top {
                true => Some(Followed { row, top: folder.clone() }),
                false => outer.iter().flat_map(|it| it.iter()).find(|it| it.row == row).cloned(),
            });
        }
        followed
    })
}

/// The names that the manifests in a folder depend on, in lower case. Where a list is code or has
/// no one form, they are all of its words.
fn dependencies(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Vec<String> {
    const LISTS: &str =
        "pyproject.toml requirements.txt setup.py Pipfile pom.xml build.gradle build.gradle.kts";
    let mut read = |name| probe.text(&folder.join(name)?)?.ok();
    let manifest = read("package.json").map(|it| Format::Json.read(&it).value).unwrap_or_default();
    let tables = ["dependencies", "devDependencies"].map(|it| manifest.field(it));
    let mut names: Vec<_> =
        tables.iter().flat_map(|it| it.entries()).map(|it| it.0.into()).collect();
    for text in LISTS.split(' ').filter_map(read) {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        names.extend(words.map(str::to_ascii_lowercase));
    }
    names
}

#[test]
fn every_glob_of_the_table_compiles() {
    for glob in CONVENTIONS.iter().flat_map(|it| it.loads.split_whitespace()) {
        GlobBuilder::new(glob).build().unwrap();
    }
}
