//! The packages in one folder, and which of their files declares what.

use std::cmp::Reverse;
use std::sync::Arc;

use aeromd_core::{Language, Order, WorkspacePath};
use aeromd_parse::{Facts, Notation};
use rustc_hash::FxHashMap;

use crate::index::{FileId, Question};
use crate::resolve::Probe;

pub(super) type File = (FileId, WorkspacePath);

pub(super) struct Folder {
    pub(super) path: WorkspacePath,
    pub(super) id: Option<FileId>,
    /// The one that an import means comes first.
    packages: Vec<Package>,
}

/// Each list is by path, and has several files where build constraints choose among them.
#[derive(Default)]
pub(super) struct Package {
    pub(super) name: Box<str>,
    files: Vec<File>,
    declared: FxHashMap<Box<str>, Vec<File>>,
    extended: FxHashMap<Box<str>, Vec<File>>,
}

/// Whether a build, or a file that could not be read, can give a folder more names.
struct MayHaveMore(bool);

impl Folder {
    pub(super) fn at(probe: &mut Probe<'_>, path: &WorkspacePath) -> Arc<Self> {
        probe.remember(path, |probe| {
            let children = probe.under(Question::Children(path.as_str()));
            let sources = children.filter(|(_, it)| it.is_file() && is_source(it.path()));
            let mut files: Vec<_> = sources.map(|(id, it)| (id, it.path().clone())).collect();
            files.order_by(|a, b| a.1.cmp(&b.1));
            let mut by_name = FxHashMap::<&str, Package>::default();
            for file in files {
                let Some(facts) = probe.facts(&file.1) else { continue };
                let clause =
                    facts.references().iter().find(|it| it.notation() == Notation::GoPackage);
                if let Some(name) = clause.map(|it| it.target()) {
                    let new = || Package { name: name.into(), ..Package::default() };
                    by_name.entry(name).or_insert_with(new).add(file, facts);
                }
            }
            // Programs that generate a package's code often lie beside it.
            let mut packages = Vec::from_iter(by_name.into_values());
            packages.sort_by_cached_key(|package| {
                let is_apart = (package.name.ends_with("_test"), &*package.name == "main");
                (
                    is_apart,
                    *package.name != *path.name(),
                    Reverse(package.files.len()),
                    package.name.clone(),
                )
            });
            Self { path: path.clone(), id: probe.find(path).map(|(id, _)| id), packages }
        })
    }

    pub(super) fn imported(&self) -> Option<&Package> {
        self.packages.first()
    }

    pub(super) fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|it| *it.name == *name)
    }

    pub(super) fn may_have_more(&self, probe: &mut Probe<'_>) -> bool {
        probe.remember(&self.path, |probe| MayHaveMore(is_unfinished(probe, &self.path))).0
    }
}

impl Package {
    fn add(&mut self, file: File, facts: &Facts) {
        let note = |table: &mut FxHashMap<Box<str>, Vec<File>>, name: &str| {
            let files = table.entry(name.into()).or_default();
            if files.last() != Some(&file) {
                files.push(file.clone());
            }
        };
        for reference in facts.references() {
            match reference.notation() {
                Notation::GoReceiver => note(&mut self.extended, reference.target()),
                Notation::GoPackage => {
                    reference.names().iter().for_each(|it| note(&mut self.declared, it.as_str()));
                }
                _ => {}
            }
        }
        self.files.push(file);
    }

    pub(super) fn files(&self) -> &[File] {
        &self.files
    }

    pub(super) fn declaring(&self, name: &str) -> &[File] {
        self.declared.get(name).map_or(&[], Vec::as_slice)
    }

    /// The files that give methods to a type.
    pub(super) fn extending(&self, name: &str) -> &[File] {
        self.extended.get(name).map_or(&[], Vec::as_slice)
    }

    /// The files that run when a program starts.
    pub(super) fn starting(&self) -> &[File] {
        self.declaring("init")
    }
}

pub(super) fn is_test(path: &WorkspacePath) -> bool {
    path.name().ends_with("_test.go")
}

fn is_source(path: &WorkspacePath) -> bool {
    Language::of(path.name()) == Some(Language::Go) && !path.name().starts_with(['_', '.'])
}

/// A generator counts unless what it wrote is there, as it is in most repositories.
fn is_unfinished(probe: &mut Probe<'_>, folder: &WorkspacePath) -> bool {
    const USUAL_OUTPUTS: &[&str] = &[
        "a.pb.go",
        "a_gen.go",
        "a.gen.go",
        "a_generated.go",
        "generated.go",
        "zz_generated.go",
        "mock_a.go",
        "a_mock.go",
        "a_templ.go",
        "a.sql.go",
    ];
    const INPUTS: &[&str] = &[".proto", ".y", ".templ", ".thrift", ".fbs", ".swig"];
    let (mut has_generator, mut has_output) = (false, false);
    for (_, record) in probe.under(Question::Children(folder.as_str())) {
        let path = record.path();
        has_generator |= INPUTS.iter().any(|it| path.name().ends_with(it));
        if is_source(path) && !record.is_folder() {
            let is_whole = probe.all_facts(path).is_some_and(|it| it.syntax_issue().is_none());
            let Some(Ok(text)) = probe.text(path).filter(|_| is_whole) else { return true };
            has_generator |= text.contains("//go:generate");
            has_output |= text.lines().any(|it| it.starts_with("// Code generated"));
        }
    }
    (has_generator && !has_output)
        || USUAL_OUTPUTS
            .iter()
            .filter_map(|it| folder.join(it))
            .any(|it| probe.would_be_ignored(&it))
}
