//! Turns references into targets. The rules are set out in `docs/resolution.md`, and each
//! language's module follows them in order.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod markdown;
mod memo;
pub(crate) mod paths;
mod pattern;
mod probe;
pub(crate) mod python;
mod rust;
pub(crate) mod site;
mod spelling;

use aeromd_core::{FileKind, Language, LanguageInfo, WorkspacePath};
use aeromd_parse::symbols::module_reference;
use aeromd_parse::{Facts, Notation, Reference};
pub(crate) use java::source_set;
pub(crate) use markdown::rewrites::Inferred;
pub(crate) use markdown::{fragment_of, named_anchor, numbered_lines};
pub(crate) use memo::Memo;
pub(crate) use probe::{Probe, Step};
pub(crate) use spelling::Respelling;
pub use spelling::encode_path;

use crate::ProblemCode;
pub(crate) use crate::index::{Link, Links, Outcome};
pub use crate::index::{Resolution, Rule};

/// The seam between this crate and each language.
pub(crate) trait Resolver: Sync {
    /// Whether references that are written this way are its own.
    fn reads(&self, notation: Notation) -> bool;

    /// Resolves a run of references from one file. `add` takes a reference's place in the run, the
    /// place of one of its names if the outcome is that name's, and the outcome.
    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    );

    /// The start of a written target that names the file, without a query or a fragment.
    fn path_part<'t>(&self, _notation: Notation, target: &'t str) -> &'t str {
        target
    }

    /// Ways to write that part so that it names another file, the most like the old way first.
    /// They are guesses, which the caller resolves.
    fn spell(&self, _probe: &mut Probe<'_>, _request: &Respelling<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Where a reference that says `text` expects its file, as the start of a suggestion.
    fn suggest(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        text: &str,
    ) -> Option<Sought>;

    /// What is wrong with a reference that is missing.
    fn fault(&self, _reference: &Reference) -> &'static str {
        "does not exist"
    }

    /// The code of that problem.
    fn missing_code(&self, _reference: &Reference) -> ProblemCode {
        ProblemCode::Missing
    }

    /// The part of a file that the resolution of other files reads through [`Probe::facts`].
    fn interface<'f>(&self, _facts: &'f Facts) -> Vec<&'f str> {
        Vec::new()
    }

    /// Whether a file of this name can make its folder a package.
    fn is_manifest(&self, _name: &str) -> bool {
        false
    }

    /// What a file in its language imports with no line of its own.
    fn implied_imports(
        &self,
        _: &mut Probe<'_>,
        _file: &WorkspacePath,
    ) -> Vec<crate::ImpliedImport> {
        Vec::new()
    }

    /// The package in a folder, if it has one.
    fn package(&self, _probe: &mut Probe<'_>, _folder: &WorkspacePath) -> Option<crate::Package> {
        None
    }

    /// The start of an import that names a dependency, unless the language itself supplies it.
    fn outside_package<'r>(&self, _import: &'r Reference) -> Option<&'r str> {
        None
    }
}

/// The nearest file with one of these names, in a folder or above it.
fn nearest_file(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    names: &str,
) -> Option<WorkspacePath> {
    folder.ancestors().find_map(|above| {
        above.join(names.split_whitespace().find(|name| probe.holds(&above, name))?)
    })
}

pub(crate) static RESOLVERS: &[&dyn Resolver] = &[
    &python::Python,
    &javascript::JavaScript,
    &markdown::Markdown,
    &rust::Rust,
    &go::Go,
    &java::Java,
    &csharp::CSharp,
    &c::C,
];

/// The file that holds a reference, which need not exist.
pub(crate) struct Origin<'a> {
    pub(crate) path: &'a WorkspacePath,
    pub(crate) folder: WorkspacePath,
}

impl<'a> Origin<'a> {
    pub(crate) fn new(path: &'a WorkspacePath) -> Self {
        Self { path, folder: path.parent().unwrap_or_else(|| path.root()) }
    }
}

/// The file that a reference was looking for.
pub(crate) struct Sought {
    pub(crate) path: WorkspacePath,
    /// The rule that would have found it there.
    pub(crate) rule: Rule,
    /// Whether a file of this name is of the kind that the reference can mean, given the sought name.
    pub(crate) could_be: fn(&str, &str) -> bool,
}

/// Resolves the references of the file at `source`.
pub(crate) fn resolve(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    references: &[Reference],
) -> Links {
    let (origin, mut all) = (Origin::new(source), Vec::with_capacity(references.len()));
    let mut first = 0;
    for run in references.chunk_by(|a, b| a.notation() == b.notation()) {
        let mut add = |place: usize, name, outcome| {
            all.push(Link { reference: (first + place) as u32, name, outcome });
        };
        if let Some(resolver) = resolver_of(&run[0]) {
            resolver.resolve(probe, &origin, run, &mut add);
        }
        first += run.len();
    }
    Links { all: all.into(), gaps: probe.take_gaps().into() }
}

pub(crate) fn resolver_of(reference: &Reference) -> Option<&'static dyn Resolver> {
    RESOLVERS.iter().copied().find(|resolver| resolver.reads(reference.notation()))
}

/// Whether other files resolve alike against two texts of one file.
pub(crate) fn have_same_interface(old: &Facts, new: &Facts) -> bool {
    RESOLVERS.iter().all(|resolver| resolver.interface(old) == resolver.interface(new))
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
pub(crate) fn has_scheme(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    })
}

/// The module or the class that a string in `source` names by a dotted name.
fn dotted_name(probe: &mut Probe<'_>, source: &WorkspacePath, name: &str) -> Option<Outcome> {
    const NOTATIONS: [(Language, Notation); 2] =
        [(Language::Python, Notation::PythonModule), (Language::Java, Notation::JavaImport)];
    let code = LanguageInfo::of(source.name()).filter(|it| it.kind == FileKind::Code);
    let mut notations =
        NOTATIONS.iter().filter(|(family, _)| code.is_none_or(|it| it.family == *family));
    notations.find_map(|&(_, notation)| {
        let links = resolve(probe, source, &[module_reference(notation, name)]).all;
        let is_a_file = |id| probe.path_of(id).is_some_and(|it| Language::of(it.name()).is_some());
        links.into_iter().map(|it| it.outcome).find(|it| it.target().is_some_and(is_a_file))
    })
}
