//! Where a file is in its crate.

use aeromd_core::WorkspacePath;
use aeromd_graph::Snapshot;
use aeromd_parse::{Notation, Reference, ReferenceKind};

/// The `mod name;` that leads to a file by its name.
pub(super) struct Declaration<'a> {
    pub(super) parent: WorkspacePath,
    pub(super) reference: &'a Reference,
}

impl<'a> Declaration<'a> {
    pub(super) fn of(snapshot: &'a Snapshot, file: &WorkspacePath) -> Option<Self> {
        Self::all(snapshot, file).next()
    }

    /// Several crates can share a file, as tests do their helpers.
    pub(super) fn all(
        snapshot: &'a Snapshot,
        file: &WorkspacePath,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let links = snapshot.backlinks(file).map(|it| it.items).unwrap_or_default();
        links.into_iter().filter(|it| it.kind == ReferenceKind::Module).filter_map(|link| {
            let mut references = snapshot.facts(&link.source).ok()?.references().iter();
            let reference = references
                .find(|it| it.range() == link.range && it.notation() == Notation::RustModule)?;
            Some(Self { parent: link.source, reference })
        })
    }

    /// Whether it stands in a `mod name { ... }` block.
    pub(super) fn is_inline(&self) -> bool {
        self.reference.names().len() > 1
    }
}

/// A module's names from the root of its crate.
pub(super) struct ModulePath {
    pub(super) root: WorkspacePath,
    pub(super) names: Vec<String>,
}

impl ModulePath {
    pub(super) fn of(snapshot: &Snapshot, file: &WorkspacePath) -> Self {
        let mut path = Self { root: file.clone(), names: Vec::new() };
        // Each step goes to a shorter path, or else to a root beside it.
        for _ in file.ancestors() {
            let Some(declared) = Declaration::of(snapshot, &path.root) else { break };
            path.names
                .splice(..0, declared.reference.names().iter().map(|it| it.as_str().to_owned()));
            path.root = declared.parent;
        }
        path
    }
}

/// The folder that a file's own modules are in.
pub(super) fn module_folder(file: &WorkspacePath) -> WorkspacePath {
    let own = match file.name() {
        "mod.rs" | "lib.rs" | "main.rs" => "",
        name => name.trim_end_matches(".rs"),
    };
    file.join(&format!("../{own}")).unwrap_or_else(|| file.clone())
}

/// The file of a crate whose modules are in a folder.
pub(super) fn owner_of(
    snapshot: &Snapshot,
    folder: &WorkspacePath,
    root: &WorkspacePath,
) -> Option<WorkspacePath> {
    if root.parent().as_ref() == Some(folder) {
        return Some(root.clone());
    }
    let mut files = ["mod.rs".into(), format!("../{}.rs", folder.name())]
        .into_iter()
        .filter_map(|it| folder.join(&it));
    files.find(|it| snapshot.facts(it).is_ok() && ModulePath::of(snapshot, it).root == *root)
}

/// Whether other crates can name a module.
pub(super) fn is_public(snapshot: &Snapshot, file: &WorkspacePath) -> bool {
    let chain = std::iter::successors(Declaration::of(snapshot, file), |declaration| {
        Declaration::of(snapshot, &declaration.parent)
    });
    chain.take(file.ancestors().count()).all(|declaration| {
        let start = declaration.reference.span().bytes().start;
        snapshot
            .read(&declaration.parent)
            .is_ok_and(|text| text.as_str()[..start].ends_with("pub mod "))
    })
}

/// The `cfg` attributes of a module's declaration and of those above it.
pub(super) fn conditions(snapshot: &Snapshot, file: &WorkspacePath) -> Vec<String> {
    let chain = std::iter::successors(Declaration::of(snapshot, file), |it| {
        Declaration::of(snapshot, &it.parent)
    });
    let of_one = |declaration: Declaration<'_>| {
        let source = snapshot.read(&declaration.parent).ok()?;
        let item = source.as_str()[..declaration.reference.span().bytes().start]
            .rsplit([';', '}', '{'])
            .next()?;
        Some(Vec::from_iter(
            item.split("#[cfg(").skip(1).filter_map(|it| Some(it.split_once(")]")?.0.to_owned())),
        ))
    };
    chain.take(file.ancestors().count()).filter_map(of_one).flatten().collect()
}
