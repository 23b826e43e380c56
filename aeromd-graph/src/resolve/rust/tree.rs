//! The modules of a package, found as the compiler finds them: from each crate's root, through its
//! `mod` declarations.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::WorkspacePath;
use aeromd_parse::{Notation, Reference, ReferenceKind};
use rustc_hash::FxHashMap;

use super::manifest::{self, Manifest};
use crate::index::Question;
use crate::resolve::{Outcome, Probe, Rule};

/// The place of a module in its [`Tree`].
pub(super) type ModuleId = usize;

#[derive(Default)]
pub(super) struct Tree {
    pub(super) modules: Vec<Module>,
    /// A file that several crates declare belongs to the first.
    pub(super) by_file: FxHashMap<WorkspacePath, ModuleId>,
    pub(super) library: Option<ModuleId>,
    /// The folders of the crates that it can name. `None` is one outside the workspace.
    pub(super) crates: BTreeMap<String, Option<WorkspacePath>>,
    pub(super) is_2015: bool,
}

pub(super) struct Module {
    pub(super) home: Home,
    pub(super) parent: Option<ModuleId>,
    pub(super) root: ModuleId,
    /// A name has several modules where `cfg` chooses among them.
    pub(super) children: BTreeMap<String, Vec<ModuleId>>,
}

/// A module's file, and the folder in which its children are looked for.
#[derive(Clone)]
pub(super) struct Home {
    pub(super) file: WorkspacePath,
    owns_folder: bool,
}

impl Home {
    /// For a file that nothing declares, its name must tell.
    pub(super) fn guessed(file: &WorkspacePath) -> Self {
        Self {
            file: file.clone(),
            owns_folder: matches!(file.name(), "mod.rs" | "lib.rs" | "main.rs"),
        }
    }

    /// Where a `mod` declaration in this file leads.
    pub(super) fn declared(&self, probe: &mut Probe<'_>, declaration: &Reference) -> Outcome {
        let names: Vec<_> = declaration.names().iter().map(|name| name.as_str()).collect();
        let inline = names[..names.len().saturating_sub(1)].join("/");
        let is_by_path = declaration.notation() == Notation::RustFile;
        let is_beside = self.owns_folder
            || (is_by_path && inline.is_empty())
            || (!is_by_path && declaration.target().starts_with("../"));
        let own = if is_beside { "" } else { self.file.name().trim_end_matches(".rs") };
        let stem = format!("../{own}/{inline}/{}", declaration.target());

        let endings = if is_by_path { &[""][..] } else { &[".rs", "/mod.rs"] };
        let paths = endings.iter().map(|ending| probe.join(&self.file, &format!("{stem}{ending}")));
        let Some(paths) = paths.collect::<Option<Vec<_>>>() else { return Outcome::Outside };
        let mut found: Vec<_> =
            paths.iter().filter_map(|it| probe.file(it, Rule::Relative)).collect();
        match found.len() {
            0 | 1 => found.pop().unwrap_or(Outcome::Missing),
            _ => Outcome::ambiguous(paths),
        }
    }
}

impl Tree {
    /// The tree that a file in `folder` belongs to: that of the nearest manifest, or without one,
    /// that of the nearest `lib.rs` or `main.rs`.
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        struct Around(Arc<Tree>);
        let around = probe.remember(folder, |probe| {
            let mut nearest = |names: &[&str]| {
                folder.ancestors().find(|it| names.iter().any(|name| probe.holds(it, name)))
            };
            let top = nearest(&[manifest::FILE]).or_else(|| nearest(&["lib.rs", "main.rs"]));
            Around(Self::at(probe, top.as_ref().unwrap_or(folder)))
        });
        around.0.clone()
    }

    /// The tree of the package in `folder`.
    pub(super) fn at(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        probe.remember(folder, |probe| {
            let manifest = Manifest::of(probe, folder);
            let crates = manifest.local_dependencies(probe, folder);
            let mut tree = Self { crates, is_2015: manifest.is_2015(), ..Self::default() };
            let library =
                if probe.holds(folder, manifest::FILE) { manifest.library() } else { "lib.rs" };
            tree.library = probe.join(folder, library).and_then(|it| tree.add_crate(probe, &it));
            if tree.library.is_some() {
                tree.crates.insert(manifest.library_name(), Some(folder.clone()));
            }
            for root in other_roots(probe, folder, &manifest) {
                tree.add_crate(probe, &root);
            }
            tree
        })
    }

    fn add_crate(&mut self, probe: &mut Probe<'_>, file: &WorkspacePath) -> Option<ModuleId> {
        probe.file(file, Rule::Relative)?;
        let root = self.modules.len();
        let first = self.add_file(Home { file: file.clone(), owns_folder: true }, None, root);
        let mut waiting = Vec::from_iter((first == root).then_some(root));
        while let Some(id) = waiting.pop() {
            let home = self.modules[id].home.clone();
            let references =
                probe.facts(&home.file).into_iter().flat_map(|facts| facts.references());
            for declaration in references.filter(|it| it.kind() == ReferenceKind::Module) {
                let target = home.declared(probe, declaration).target();
                let Some(file) = target.and_then(|it| probe.path_of(it)) else { continue };
                let Some((name, inline)) = declaration.names().split_last() else { continue };
                let parent =
                    inline.iter().fold(id, |at, name| self.inline_module(at, name.as_str()));
                let owns_folder =
                    file.name() == "mod.rs" || declaration.notation() == Notation::RustFile;
                let next = self.modules.len();
                let child =
                    self.add_file(Home { file: file.clone(), owns_folder }, Some(parent), root);
                self.modules[parent].children.entry(name.as_str().into()).or_default().push(child);
                waiting.extend((child == next).then_some(child));
            }
        }
        Some(first)
    }

    fn add_file(&mut self, home: Home, parent: Option<ModuleId>, root: ModuleId) -> ModuleId {
        *self.by_file.entry(home.file.clone()).or_insert_with(|| {
            self.modules.push(Module { home, parent, root, children: BTreeMap::new() });
            self.modules.len() - 1
        })
    }

    fn inline_module(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        let next = self.modules.len();
        let Module { home, root, children, .. } = &mut self.modules[parent];
        let id = children.entry(name.into()).or_insert_with(|| vec![next])[0];
        let module = Module {
            home: home.clone(),
            parent: Some(parent),
            root: *root,
            children: BTreeMap::new(),
        };
        self.modules.extend((id == next).then_some(module));
        id
    }
}

/// The crates that the manifest names, and those that Cargo finds by itself.
fn other_roots(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    manifest: &Manifest,
) -> Vec<WorkspacePath> {
    let named = ["src/main.rs", "main.rs", "build.rs"].into_iter().chain(manifest.targets());
    let mut roots: Vec<_> = named.filter_map(|path| probe.join(folder, path)).collect();
    for holder in
        ["src/bin", "tests", "examples", "benches"].iter().filter_map(|it| folder.join(it))
    {
        let entries = probe.under(Question::Children(holder.as_str())).map(|(_, it)| it);
        let mut found: Vec<_> = entries
            .filter_map(|entry| {
                if entry.is_folder() {
                    entry.path().join("main.rs")
                } else {
                    Some(entry.path().clone())
                }
            })
            .filter(|path| path.name().ends_with(".rs"))
            .collect();
        found.sort_unstable();
        roots.append(&mut found);
    }
    roots
}
