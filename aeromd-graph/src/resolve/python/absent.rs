//! Whether a module that has no file is a fault.

use aeromd_core::WorkspacePath;
use aeromd_parse::Reference;

use crate::index::Question;
use crate::resolve::{Outcome, Probe};

/// What shows that a package finds modules by its own means when it runs.
const TRICKS: &[&str] = &["__path__", "declare_namespace", "meta_path"];
/// What shows that a project compiles modules.
const BUILDERS: &[&str] = &["Cargo.toml", "CMakeLists.txt", "meson.build"];

/// The verdict on the dotted name `module` below `base`, which matches no file.
pub(super) fn module(
    probe: &mut Probe<'_>,
    base: &WorkspacePath,
    module: &str,
    reference: &Reference,
) -> Outcome {
    let (mut folder, mut names) =
        (base.clone(), module.split('.').filter(|it| !it.is_empty()).peekable());
    while let Some(inner) = names
        .peek()
        .and_then(|name| folder.join(name))
        .filter(|it| probe.find(it).is_some_and(|it| it.1.is_folder()))
    {
        folder = inner;
        names.next();
    }
    // A folder with no `__init__.py` can be imported all the same.
    let Some(name) = names.next() else { return Outcome::External };
    let file = folder.join(&format!("{name}.py")).unwrap_or_else(|| folder.clone());
    // Below a module there is only what it puts there itself, as with `six.moves`.
    let holder =
        if probe.find(&file).is_some() { Some(file.clone()) } else { folder.join("__init__.py") };
    let is_made = reference.is_guarded()
        || name.contains("_pb2")
        || probe.would_be_ignored(&file)
        || folder
            .join(&format!("{name}/__init__.py"))
            .is_some_and(|it| probe.would_be_ignored(&it))
        || holder.and_then(|it| probe.text(&it)?.ok()).is_some_and(|text| makes_modules(&text))
        || is_built(probe, &folder, name);
    if is_made { Outcome::Unchecked } else { Outcome::Missing }
}

/// Reading `sys.modules` makes none.
fn makes_modules(text: &str) -> bool {
    let is_written = |rest: &str| {
        let line = rest.lines().next().unwrap_or_default();
        let is_assigned = |after: &str| after.starts_with('=') && !after.starts_with("==");
        let is_open = line.starts_with('[') && !line.contains(']');
        is_open
            || line.starts_with(".setdefault(")
            || line.starts_with(".update(")
            || line.split(']').skip(1).any(|after| is_assigned(after.trim_start()))
    };
    TRICKS.iter().any(|it| text.contains(it)) || text.split("sys.modules").skip(1).any(is_written)
}

/// Whether a source in another language is beside it, or a build file names it.
fn is_built(probe: &mut Probe<'_>, folder: &WorkspacePath, name: &str) -> bool {
    let is_source = |file: &str| {
        file.split_once('.')
            .is_some_and(|(stem, rest)| stem == name && !matches!(rest, "py" | "md" | "rst"))
    };
    let spellings = [format!(".{name}\""), format!(".{name}'"), format!("/{name}.py")];
    let is_output = |line: &str| {
        ["Extension(", "module-name", "version-file", "version_file", "write_to"]
            .iter()
            .any(|it| line.contains(it))
    };
    let names_it = |text: String| {
        let lines: Vec<_> = text.lines().collect();
        // The name can be on the line after the call.
        lines.iter().enumerate().any(|(at, line)| {
            spellings.iter().any(|it| line.contains(it))
                && lines[at.saturating_sub(1)..=at].iter().any(|it| is_output(it))
        })
    };
    probe.under(Question::Children(folder.as_str())).any(|(_, it)| is_source(it.path().name()))
        || folder.ancestors().any(|above| {
            ((name.starts_with('_') || name == folder.name())
                && BUILDERS.iter().any(|it| probe.holds(&above, it)))
                || ["setup.py", "pyproject.toml"]
                    .iter()
                    .filter_map(|it| probe.text(&above.join(it)?)?.ok())
                    .any(names_it)
        })
}
