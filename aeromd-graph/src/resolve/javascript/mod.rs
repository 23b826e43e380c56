//! Resolves JavaScript and TypeScript specifiers, in the order of TypeScript's bundler mode.

mod aliases;
mod config;
mod describe;
mod exports;
mod fallbacks;
mod files;
mod package;
mod tsconfig;
mod workspaces;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Notation, Reference, ReferenceKind};
use package::Package;
use tsconfig::Project;

use super::spelling::Style;
use super::{
    Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought, has_scheme, is_explicitly_relative,
};

pub(super) struct JavaScript;

impl Resolver for JavaScript {
    fn reads(&self, notation: Notation) -> bool {
        matches!(notation, Notation::Specifier | Notation::ScriptPath | Notation::ScriptGlob)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        for (place, reference) in references.iter().enumerate() {
            let outcomes = match reference.notation() {
                Notation::ScriptPath => Vec::from_iter(fallbacks::path(probe, origin, reference)),
                Notation::ScriptGlob => fallbacks::glob(probe, origin, reference),
                _ => match import(probe, origin.path, &origin.folder, reference) {
                    Outcome::Missing => fallbacks::missing(probe, origin, reference),
                    found => {
                        add(place, None, found);
                        continue;
                    }
                },
            };
            outcomes.into_iter().for_each(|outcome| add(place, None, outcome));
        }
    }

    /// A bundler's `?raw` or `?worker` says how to load a file, not which.
    fn path_part<'t>(&self, _: Notation, target: &'t str) -> &'t str {
        target.split('?').next().unwrap_or_default()
    }

    fn spell(&self, _: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let (notation, written) = (
            request.reference.notation(),
            self.path_part(Notation::Specifier, request.reference.target()).into(),
        );
        let mut spellings =
            Style { request, written, needs_dot: notation == Notation::Specifier }.spellings();
        spellings.retain(|_| notation != Notation::ScriptGlob);
        spellings.retain(|path| !path.contains(['"', '\'', '`', '\\', '\n', '\r']));
        spellings
    }

    fn suggest(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        text: &str,
    ) -> Option<Sought> {
        let written = self.path_part(reference.notation(), text);
        // A path into a package is no way to mend its entry.
        workspaces::named(probe, &origin.folder, package::split_name(written).0)
            .is_empty()
            .then_some(())?;
        Some(Sought {
            path: origin.folder.join(written)?,
            rule: if is_explicitly_relative(written) {
                Rule::Relative
            } else {
                Rule::TsconfigPaths
            },
            could_be: |_, name| {
                Language::of(name).is_none_or(|it| it.info().family == Language::JavaScript)
            },
        })
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == "package.json"
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
        describe::package(probe, folder)
    }

    fn outside_package<'r>(&self, import: &'r Reference) -> Option<&'r str> {
        let name = package::split_name(import.target()).0;
        let is_a_name = name.trim_start_matches('@').starts_with(char::is_alphanumeric)
            && !name.contains([':', '!', '$']);
        (import.notation() == Notation::Specifier && is_a_name && !is_built_in(name))
            .then_some(name)
    }

    fn fault(&self, reference: &Reference) -> &'static str {
        match is_explicitly_relative(reference.target())
            || reference.notation() != Notation::Specifier
        {
            true => "does not exist",
            false => "is not exported, or its alias or package entry leads to no file",
        }
    }
}

fn import(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    reference: &Reference,
) -> Outcome {
    let written = JavaScript.path_part(reference.notation(), reference.target());
    let with_slashes = written.contains('\\').then(|| written.replace("\\\\", "/"));
    let specifier = with_slashes.as_deref().unwrap_or(written);
    if is_explicitly_relative(specifier) {
        return relative(probe, source, folder, specifier);
    }
    let project = Project::of(probe, source, folder);
    let mut conditions = vec!["default", "types"];
    let follows_node = project.as_ref().is_some_and(|it| it.follows_node);
    let is_required = match reference.kind() {
        ReferenceKind::Require => true,
        ReferenceKind::DynamicImport => false,
        _ => follows_node && is_common_js(probe, source, folder),
    };
    conditions.push(if is_required { "require" } else { "import" });
    conditions.extend(follows_node.then_some("node"));
    conditions.extend(project.iter().flat_map(|it| &it.conditions).map(String::as_str));

    let aliased = match project.as_ref().and_then(|project| project.load(probe, folder, specifier))
    {
        unsettled @ (None | Some(Outcome::Missing)) => {
            aliases::load(probe, source, folder, specifier).or(unsettled)
        }
        settled => settled,
    };
    match aliased {
        Some(Outcome::Missing) => match package(probe, folder, specifier, &conditions) {
            Outcome::External if package::dependency(probe, folder, specifier).is_none() => {
                Outcome::Missing
            }
            outcome => outcome,
        },
        Some(outcome) => outcome,
        None => package(probe, folder, specifier, &conditions),
    }
}

fn relative(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    specifier: &str,
) -> Outcome {
    files::load(probe, folder, specifier, Rule::Relative)
        .or_else(|| Project::of(probe, source, folder)?.load_in_root_dirs(probe, folder, specifier))
        .unwrap_or_else(|| match probe.join(folder, specifier) {
            Some(_) => Outcome::Missing,
            None => Outcome::Outside,
        })
}

fn package(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    specifier: &str,
    conditions: &[&str],
) -> Outcome {
    if specifier.starts_with('/') || has_scheme(specifier) || is_built_in(specifier) {
        return Outcome::External;
    }
    let own = Package::nearest(probe, folder);
    if specifier.starts_with('#') {
        let Some(own) = own else { return Outcome::External };
        return own.import(probe, specifier, conditions);
    }
    let (name, subpath) = package::split_name(specifier);
    match own.filter(|own| own.exports_itself_as(name)) {
        Some(own) => own.entry(probe, subpath, conditions),
        None => workspaces::load(probe, folder, specifier, conditions),
    }
}

/// Node loads its own module of such a name, even if a package has it too.
fn is_built_in(specifier: &str) -> bool {
    #[rustfmt::skip]
    const MODULES: &[&str] = &[
        "assert", "assert/strict", "async_hooks", "buffer", "child_process", "cluster", "console",
        "constants", "crypto", "dgram", "diagnostics_channel", "dns", "dns/promises", "domain",
        "events", "fs", "fs/promises", "http", "http2", "https", "inspector", "module", "net", "os",
        "path", "path/posix", "path/win32", "perf_hooks", "process", "punycode", "querystring",
        "readline", "readline/promises", "repl", "stream", "stream/consumers", "stream/promises",
        "stream/web", "string_decoder", "timers", "timers/promises", "tls", "tty", "url", "util",
        "util/types", "v8", "vm", "wasi", "worker_threads", "zlib",
    ];
    MODULES.contains(&specifier)
}

/// Whether a file's imports are compiled to `require`, by its extension or else by its package.
fn is_common_js(probe: &mut Probe<'_>, source: &WorkspacePath, folder: &WorkspacePath) -> bool {
    match source.name().rsplit('.').next() {
        Some("cjs" | "cts") => true,
        Some("mjs" | "mts") => false,
        _ => Package::nearest(probe, folder)
            .is_none_or(|it| it.manifest.module_type.as_deref() != Some("module")),
    }
}
