//! Turns references into targets. The rules are set out in `docs/resolution.md`, and each
//! language's module follows them in order.

mod javascript;
mod markdown;
mod memo;
mod outcome;
mod probe;
mod python;
mod rust;

use aeromd_core::{Skipped, WorkspacePath};
use aeromd_parse::{Notation, Reference};
pub(crate) use markdown::{LocalTarget, named_anchor};
pub(crate) use memo::Memo;
pub(crate) use outcome::Outcome;
pub use outcome::{Resolution, Rule};
pub(crate) use probe::Probe;

/// Where one reference leads.
#[derive(Clone)]
pub(crate) struct Link {
    /// The reference's place among its file's.
    pub(crate) reference: u32,
    /// The place of the imported name that this link is for, if that name is a module.
    pub(crate) name: Option<u32>,
    pub(crate) outcome: Outcome,
}

#[derive(Clone, Default)]
pub(crate) struct Links {
    pub(crate) all: Box<[Link]>,
    /// Configuration that these links needed and that could not be used.
    pub(crate) gaps: Box<[Skipped]>,
}

/// Resolves the references of the file at `source`.
pub(crate) fn resolve(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    references: &[Reference],
) -> Links {
    let folder = source.parent().unwrap_or_else(|| source.root());
    let mut all = Vec::with_capacity(references.len());
    let mut python = python::Importer::new(&folder);
    for (reference, number) in references.iter().zip(0..) {
        let mut add = |name, outcome| all.push(Link { reference: number, name, outcome });
        match reference.notation() {
            Notation::PythonModule => {
                for (name, outcome) in python.import(probe, reference) {
                    add(name, outcome);
                }
            }
            Notation::Specifier => add(None, javascript::import(probe, source, &folder, reference)),
            Notation::RustPath
            | Notation::RustModule
            | Notation::RustFile
            | Notation::RustFallback => {
                for outcome in rust::link(probe, source, &folder, reference) {
                    add(None, outcome);
                }
            }
            Notation::BarePath => {
                if let Some(outcome) = mention(probe, &folder, reference.target()) {
                    add(None, outcome);
                }
            }
            _ => add(None, markdown::link(probe, source, &folder, reference)),
        }
    }
    Links { all: all.into(), gaps: probe.take_gaps().into() }
}

/// The discovered file that `text` is the exact path of, from `folder` or from its root.
pub(crate) fn mention(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    text: &str,
) -> Option<Outcome> {
    let from_folder = (!text.starts_with('/')).then(|| (folder.clone(), Rule::Relative));
    let from_root = (!is_explicitly_relative(text)).then(|| (folder.root(), Rule::Root));
    from_folder.into_iter().chain(from_root).find_map(|(base, rule)| {
        let (id, record) = probe.find(base.join(text)?)?;
        (record.is_file() && !text.ends_with('/')).then(|| Outcome::resolved(id, rule))
    })
}

pub(crate) fn is_explicitly_relative(path: &str) -> bool {
    matches!(path.split('/').next(), Some("." | ".."))
}

/// Whether `text` starts with a URL scheme such as `https:` or `node:`.
fn has_scheme(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    })
}
