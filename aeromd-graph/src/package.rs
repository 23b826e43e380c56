//! What manifests say: where a package starts, what it offers to others, and what it depends on.

use aeromd_core::{Language, Span, WorkspacePath};
use aeromd_parse::Reference;

use crate::Snapshot;
use crate::resolve::{RESOLVERS, resolver_of};

/// The code that one manifest describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The manifest.
    pub manifest: WorkspacePath,
    /// The first of the languages that it is for.
    pub family: Language,
    /// Its name, or that of its folder.
    pub name: String,
    /// Who can import its modules.
    pub audience: Audience,
    /// The files that others import, each after the name that they import it by.
    pub modules: Vec<(String, WorkspacePath)>,
    /// The files at which its programs start.
    pub programs: Vec<WorkspacePath>,
    /// Whether others can reach files that `modules` lacks, by a path or by an entry that is not understood.
    pub is_open: bool,
    /// What it declares that it needs.
    pub dependencies: Vec<Dependency>,
    /// Whether a dependency is always imported by the name that is declared.
    pub has_exact_names: bool,
    /// The file that pins its dependencies, if it has one.
    pub lock_file: Option<WorkspacePath>,
}

/// Who can import the modules of a [`Package`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// It is a library, which anyone can.
    Anyone,
    /// It is a program and a library. Anyone can import its top modules, and perhaps those below.
    TopModules,
    /// It looks like a program, and nothing stops another project from importing it.
    Unknown,
}

/// One entry in a list of dependencies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dependency {
    /// Its name, as it is declared.
    pub name: String,
    /// The file that declares it.
    pub file: WorkspacePath,
    /// The whole entry, without a comma after it.
    pub span: Span,
    /// What an import of it starts with.
    pub imported_as: Vec<String>,
    /// Whether only tests and tools may need it.
    pub is_for_development: bool,
    /// Whether it can be needed with no import, as a plugin, a driver or a command is.
    pub is_implicit: bool,
}

/// An import that holds for all the files of a project, as C#'s `global using` does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImpliedImport {
    /// All of a namespace, by its dotted name.
    Namespace(String),
    /// The static members of a type.
    Members(String),
    /// Another name for a type or a namespace.
    Alias {
        /// The new name.
        name: String,
        /// The dotted name that it stands for.
        target: String,
    },
}

impl Package {
    pub(crate) fn new(manifest: WorkspacePath, family: Language, name: Option<&str>) -> Self {
        let folder = manifest.parent().unwrap_or_else(|| manifest.root());
        Self {
            name: name.unwrap_or(folder.name()).into(),
            manifest,
            family,
            audience: Audience::Anyone,
            modules: Vec::new(),
            programs: Vec::new(),
            is_open: false,
            dependencies: Vec::new(),
            has_exact_names: false,
            lock_file: None,
        }
    }

    /// The folder of its manifest.
    pub fn folder(&self) -> WorkspacePath {
        self.manifest.parent().unwrap_or_else(|| self.manifest.root())
    }
}

impl Dependency {
    pub(crate) fn new(name: &str, file: &WorkspacePath, span: impl Into<Span>) -> Self {
        Self {
            name: name.into(),
            file: file.clone(),
            span: span.into(),
            imported_as: vec![name.into()],
            is_for_development: false,
            is_implicit: false,
        }
    }

    /// An entry such as `"name": "1.0"` or `name = { version = "1" }`, found from its value.
    pub(crate) fn keyed(name: &str, file: &WorkspacePath, text: &str, value: Span) -> Self {
        let value = value.bytes();
        let key = text[..value.start].rfind(name).unwrap_or(value.start);
        let start = key - usize::from(text[..key].ends_with(['"', '\'']));
        let end = value.end + usize::from(text[value.end..].starts_with(['"', '\'']));
        Self::new(name, file, start..end)
    }

    /// Whether an import of this module is one of it.
    pub fn provides(&self, module: &str) -> bool {
        let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with(['/', '.', ':', '?']);
        let starts = |prefix: &String| {
            let start = module.get(..prefix.len()).filter(|it| it.eq_ignore_ascii_case(prefix));
            start.is_some_and(|it| is_boundary(&module[it.len()..]))
        };
        self.imported_as.iter().any(starts)
    }
}

impl Snapshot {
    /// Every package, by its folder. A folder can have one for each family of languages.
    pub fn packages(&self) -> Vec<Package> {
        let mut probe = self.probe();
        let is_manifest = |name: &str| RESOLVERS.iter().any(|it| it.is_manifest(name));
        let manifests = self.paths(|it| it.is_file() && is_manifest(it.path().name()));
        let mut folders = Vec::from_iter(manifests.iter().filter_map(WorkspacePath::parent));
        folders.sort();
        folders.dedup();
        let all = folders.iter().flat_map(|folder| RESOLVERS.iter().map(move |it| (it, folder)));
        all.filter_map(|(resolver, folder)| resolver.package(&mut probe, folder)).collect()
    }

    /// What a file imports with no line of its own, since its project says so.
    pub fn implied_imports(&self, file: &WorkspacePath) -> Vec<ImpliedImport> {
        let mut probe = self.probe();
        RESOLVERS.iter().flat_map(|it| it.implied_imports(&mut probe, file)).collect()
    }

    /// The name that a manifest should declare for an import that leaves the workspace. There is
    /// none for the language's own library.
    pub fn outside_package<'r>(&self, import: &'r Reference) -> Option<&'r str> {
        resolver_of(import)?.outside_package(import)
    }
}
