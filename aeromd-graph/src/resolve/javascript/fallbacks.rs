//! What a bundler finds where the compiler would find nothing.

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Reference, ReferenceKind};

use super::tsconfig::Project;
use super::{aliases, files, package};
use crate::resolve::pattern::files_like;
use crate::resolve::{Origin, Outcome, Probe, Rule, has_scheme, is_explicitly_relative};

const PLATFORMS: &[&str] = &[".ios", ".android", ".native", ".web", ".macos", ".windows"];

/// An import that names no module: a component, a file for each platform, or what a build writes.
pub(super) fn missing(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
) -> Vec<Outcome> {
    let specifier =
        reference.target().split(['?', '#']).find(|it| !it.is_empty()).unwrap_or_default();
    let specifier =
        if reference.target().starts_with('#') { reference.target() } else { specifier };
    let project = Project::of(probe, origin.path, &origin.folder);
    let places = places(probe, origin, project.as_deref(), specifier);
    let mut suffixes: Vec<_> =
        project.iter().flat_map(|it| &it.suffixes).map(String::as_str).collect();
    if ["react-native", "expo"]
        .iter()
        .any(|it| package::dependency(probe, &origin.folder, it).is_some())
    {
        suffixes = PLATFORMS
            .iter()
            .copied()
            .chain(suffixes.into_iter().filter(|it| !PLATFORMS.contains(it)))
            .collect();
    }
    for (place, rule) in &places {
        // Where a whole folder is absent, each of its many importers would try every ending in vain.
        if place.parent().and_then(|folder| probe.find(folder)).is_none() {
            continue;
        }
        let beside = |probe: &mut Probe<'_>, ending: &str, rule| {
            files::load(probe, &place.parent()?, &format!("{}{ending}", place.name()), rule)
        };
        let mut found: Vec<_> = suffixes
            .iter()
            .filter_map(|suffix| {
                beside(probe, suffix, Rule::Platform)
                    .or_else(|| beside(probe, &format!("/index{suffix}"), Rule::Platform))
            })
            .collect();
        if found.is_empty() {
            found.extend(
                ["", ".vue", "/index.vue", ".mjs", ".mts"]
                    .iter()
                    .skip(usize::from(specifier == reference.target()))
                    .find_map(|ending| beside(probe, ending, *rule)),
            );
        }
        if !found.is_empty() {
            return found;
        }
    }
    // SvelteKit and React Router write the types of each route.
    let is_generated = specifier.contains("/$types")
        || specifier.contains("/+types/")
        || places.iter().any(|(place, _)| is_ignored(probe, place));
    vec![if is_generated || reference.is_guarded() { Outcome::Unchecked } else { Outcome::Missing }]
}

/// Where a specifier points, each with the rule that says so.
fn places(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    project: Option<&Project>,
    specifier: &str,
) -> Vec<(WorkspacePath, Rule)> {
    if is_explicitly_relative(specifier) {
        return Vec::from_iter(origin.folder.join(specifier).map(|place| (place, Rule::Relative)));
    }
    let by_paths = project
        .into_iter()
        .flat_map(|it| it.places(specifier))
        .map(|place| (place, Rule::TsconfigPaths));
    by_paths
        .chain(
            aliases::place(probe, origin.path, &origin.folder, specifier)
                .map(|place| (place, Rule::Alias)),
        )
        .collect()
}

/// A module is ignored by its folder or its name. A rule for all `.js` files says nothing of a source.
fn is_ignored(probe: &mut Probe<'_>, module: &WorkspacePath) -> bool {
    let ignores = |probe: &mut Probe<'_>, name: &str| {
        module.join(&format!("../{name}")).is_some_and(|it| probe.would_be_ignored(&it))
    };
    let name = module.name();
    let stem = name
        .rsplit_once('.')
        .filter(|_| Language::of(name).is_some())
        .map_or(name, |(stem, _)| stem);
    let is_named = |probe: &mut Probe<'_>, ending| {
        ignores(probe, &format!("{stem}{ending}")) && !ignores(probe, &format!("\u{1}{ending}"))
    };
    ignores(probe, stem)
        || ignores(probe, &format!("{stem}/index"))
        || [".ts", ".tsx", ".js", ".mjs", ".d.ts"].into_iter().any(|it| is_named(probe, it))
}

/// A path from the script's own folder. A URL can name what the program will write, so only a
/// module that is absent is missing.
pub(super) fn path(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
) -> Option<Outcome> {
    let written = reference
        .target()
        .split(['?', '#'])
        .next()
        .filter(|it| !has_scheme(it) && !it.starts_with('/'))?;
    let place = probe.join(&origin.folder, written)?;
    let is_module =
        Language::of(place.name()).is_some_and(|it| it.info().family == Language::JavaScript);
    let is_needed = reference.kind() != ReferenceKind::Resource
        || (is_module && is_explicitly_relative(written));
    let as_module = |probe: &mut Probe<'_>| {
        files::load(probe, &origin.folder, written, Rule::Relative)
            .filter(|_| is_module || is_needed)
    };
    let found = probe.file(&place, Rule::Relative).or_else(|| as_module(probe));
    found.or_else(|| {
        is_needed
            .then(|| if is_ignored(probe, &place) { Outcome::Unchecked } else { Outcome::Missing })
    })
}

/// The files that `import.meta.glob` takes. None is no fault.
pub(super) fn glob(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
) -> Vec<Outcome> {
    let pattern = reference.target();
    let (base, pattern) = if is_explicitly_relative(pattern) {
        (origin.folder.clone(), pattern.to_owned())
    } else if pattern.starts_with(['/', '*']) {
        let package = package::Package::nearest(probe, &origin.folder);
        (package.map_or_else(|| origin.folder.root(), |it| it.folder.clone()), pattern.to_owned())
    } else {
        let project = Project::of(probe, origin.path, &origin.folder);
        let Some((place, _)) =
            places(probe, origin, project.as_deref(), pattern).into_iter().next()
        else {
            return Vec::new();
        };
        (place.root(), place.relative().to_owned())
    };
    let unwanted: Vec<_> = reference.names().iter().map(|name| name.as_str().to_owned()).collect();
    let files = files_like(probe, &base, &[pattern], &unwanted)
        .into_iter()
        .filter(|(_, it)| it.path() != origin.path);
    files.map(|(id, _)| Outcome::resolved(id, Rule::Pattern)).collect()
}
