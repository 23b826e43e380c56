//! Finds the module at a path, by trying extensions and index files.

use aeromd_core::WorkspacePath;
use aeromd_parse::Dialect;

use super::package::Package;
use crate::resolve::{Outcome, Probe, Rule};

const SOURCES: &[&str] = &[".ts", ".tsx", ".js", ".jsx"];

/// For a written extension, the extensions to try in its place. A declaration file comes last.
const SUBSTITUTES: &[(&[&str], &[&str])] = &[
    (&[".d.ts"], &[".d.ts", ".ts", ".tsx"]),
    (&[".js", ".ts"], &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (&[".jsx", ".tsx"], &[".tsx", ".ts", ".jsx", ".js", ".d.ts"]),
    (&[".mjs", ".mts"], &[".mts", ".mjs", ".d.mts"]),
    (&[".cjs", ".cts"], &[".cts", ".cjs", ".d.cts"]),
];

/// The module that `relative` names from `base`: a file, else a folder.
pub(super) fn load(
    probe: &mut Probe<'_>,
    base: &WorkspacePath,
    relative: &str,
    rule: Rule,
) -> Option<Outcome> {
    let path = probe.join(base, relative)?;
    if matches!(relative.rsplit('/').next(), Some("" | "." | "..")) {
        return folder(probe, &path, rule);
    }
    file(probe, &path, rule)
        .or_else(|| folder(probe, &path, rule))
        // Node tries these too. They are no nodes, so they change no edge.
        .or_else(|| first(probe, &path, path.name(), &[".json", ".node"], rule))
}

/// As [`load`], for a manifest's own entry: that manifest is not read again.
pub(super) fn load_entry(
    probe: &mut Probe<'_>,
    path: &WorkspacePath,
    rule: Rule,
) -> Option<Outcome> {
    file(probe, path, rule).or_else(|| index(probe, path, rule))
}

fn file(probe: &mut Probe<'_>, path: &WorkspacePath, rule: Rule) -> Option<Outcome> {
    let name = path.name();
    let substituted = SUBSTITUTES.iter().find_map(|(written, substitutes)| {
        Some((written.iter().find_map(|extension| name.strip_suffix(extension))?, substitutes))
    });
    substituted
        .and_then(|(stem, substitutes)| first(probe, path, stem, substitutes, rule))
        .or_else(|| first(probe, path, name, SOURCES, rule))
        .or_else(|| probe.file(path, rule).filter(|_| name.contains('.')))
        .or_else(|| first(probe, path, name, &[".d.ts"], rule))
        .or_else(|| {
            // `a.d.css.ts` declares `a.css`.
            let (stem, extension) = name.rsplit_once('.')?;
            first(probe, path, stem, &[&format!(".d.{extension}.ts")], rule)
        })
}

fn folder(probe: &mut Probe<'_>, path: &WorkspacePath, rule: Rule) -> Option<Outcome> {
    let package = Package::at(probe, path);
    let main = package.as_ref().and_then(|it| it.main(probe, rule));
    main.or_else(|| index(probe, path, rule)).or_else(|| package?.unbuilt_main(probe))
}

fn index(probe: &mut Probe<'_>, folder: &WorkspacePath, rule: Rule) -> Option<Outcome> {
    let path = folder.join("index")?;
    file(probe, &path, rule).or_else(|| first(probe, &path, "index", &[".json"], rule))
}

/// The first file beside `path` that is `stem` with one of `extensions`. Compiled output that is
/// ignored does not hide its discovered source.
fn first(
    probe: &mut Probe<'_>,
    path: &WorkspacePath,
    stem: &str,
    extensions: &[&str],
    rule: Rule,
) -> Option<Outcome> {
    let folder = (!path.is_root()).then(|| path.split().0)?;
    // Most tries fail, so they share one buffer, and only a left-out place is looked up on the disk.
    let is_listed = probe.find(folder).is_some_and(|(_, it)| it.is_folder());
    let mut id = [path.as_str().strip_suffix(path.name())?, stem].concat();
    let (base, mut excluded) = (id.len(), None);
    for extension in extensions {
        id.truncate(base);
        id.push_str(extension);
        match probe.find(&id) {
            Some((file, record)) if record.is_file() => return Some(Outcome::resolved(file, rule)),
            None if is_listed => {}
            _ if excluded.is_some() => {}
            _ => excluded = probe.file(&path.parent()?.join(&[stem, extension].concat())?, rule),
        }
    }
    excluded
}

/// The first implementation among a package's entries, else the first declaration, else the rest.
pub(super) fn preferred(probe: &Probe<'_>, found: Vec<Outcome>) -> Option<Outcome> {
    found.into_iter().min_by_key(|outcome| {
        match outcome.target().and_then(|id| probe.path_of(id)) {
            Some(path) => usize::from(Dialect::of(path.name()) == Some(Dialect::Declarations)),
            None => 2,
        }
    })
}
