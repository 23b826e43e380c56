//! A `package.json` as a [`crate::Package`].

use aeromd_core::words::fits;
use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::data::{Format, Literal};

use super::package::Package;
use crate::Dependency;
use crate::resolve::{Probe, Rule, nearest_file};

const LOCK_FILES: &str = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb";
/// What compilers and frameworks load by themselves.
const IMPLICIT: &str = "@babel/* @swc/* @types/* *plugin* *preset* *-loader *-cli core-js mysql2 pg \
    react react-dom reflect-metadata regenerator-runtime sass sharp sqlite3 tslib typescript vue zone.js";

pub(super) fn package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
    let (own, path) = (Package::at(probe, folder)?, folder.join("package.json")?);
    let text = probe.read(&path)?;
    let data = Format::Json.read(&text).value;
    let mut package = crate::Package::new(path, Language::JavaScript, data.field("name").text());
    package.has_exact_names = true;
    package.lock_file = nearest_file(probe, folder, LOCK_FILES);

    let exports = data.field("exports");
    let mut offered = Vec::from_iter(exports.entries().filter(|it| it.0.starts_with('.')));
    if offered.is_empty() {
        offered.push((".", exports));
    }
    let fields = ["main", "module", "browser", "source", "types", "typings"];
    offered.extend(fields.map(|it| (".", data.field(it))));
    for (subpath, targets) in offered {
        let written = Vec::from_iter(targets.all().into_iter().filter_map(Literal::text));
        let found = written.iter().flat_map(|it| sources(probe, &own, subpath, it));
        let mut found = Vec::from_iter(found);
        let is_code = |path: &&str| LanguageInfo::of(path).is_some() || !path.contains('.');
        if found.is_empty() && written.iter().any(is_code) {
            package.is_open = true;
            let usual = format!("src/{}", subpath.trim_start_matches('.'));
            found = sources(probe, &own, subpath, &usual);
        }
        let name = |subpath: &str| format!("{}{}", package.name, &subpath[1..]);
        let found = Vec::from_iter(found.into_iter().map(|(it, file)| (name(&it), file)));
        package.modules.extend(found);
    }
    if package.modules.is_empty() && !exports.is_present() {
        let index = sources(probe, &own, ".", "index.js").into_iter();
        package.modules.extend(index.map(|(_, file)| (package.name.clone(), file)));
    }
    package.modules.sort();
    package.modules.dedup();
    // With no `exports` and no build, any of its files can be imported by its path.
    let main = data.field("main").text().unwrap_or("index.js");
    package.is_open |= !exports.is_present()
        && !data.field("private").is(true)
        && folder.join(main).is_some_and(|it| {
            probe.file(&it, Rule::Relative).is_some_and(|it| it.target().is_some())
        });

    let programs = data.field("bin").all().into_iter().filter_map(Literal::text);
    for program in programs {
        let found = sources(probe, &own, ".", program);
        package.is_open |= found.is_empty();
        package.programs.extend(found.into_iter().map(|it| it.1));
    }
    package.dependencies = dependencies(probe, &package, &text, &data);
    Some(package)
}

/// The sources of what a manifest offers under a subpath, each with the subpath that leads to it.
fn sources(
    probe: &mut Probe<'_>,
    package: &Package,
    subpath: &str,
    target: &str,
) -> Vec<(String, WorkspacePath)> {
    let load = |probe: &mut Probe<'_>, path: &str| {
        let file = package.load(probe, path, Rule::Relative)?.target()?;
        probe.path_of(file).filter(|it| LanguageInfo::of(it.name()).is_some()).cloned()
    };
    if !target.contains('*') {
        return Vec::from_iter(load(probe, target).map(|file| (subpath.into(), file)));
    }
    // A pattern offers each file that some end of its own path leads back to.
    let files = probe.files_below(&package.folder);
    let files = Vec::from_iter(files.into_iter().map(|it| it.1.path().clone()));
    let offer = |file: WorkspacePath| {
        let path = file.below(&package.folder).filter(|it| LanguageInfo::of(it).is_some())?;
        let ends = [0].into_iter().chain(path.match_indices('/').map(|it| it.0 + 1));
        let stem = path.rsplit_once('.')?.0;
        let mut stars = ends.flat_map(|start| {
            let stem = stem.get(start..).unwrap_or_default();
            [stem, stem.trim_end_matches("/index"), &path[start..]]
        });
        let star =
            stars.find(|it| load(probe, &target.replace('*', it)).as_ref() == Some(&file))?;
        Some((subpath.replace('*', star), file.clone()))
    };
    files.into_iter().filter_map(offer).collect()
}

fn dependencies(
    probe: &mut Probe<'_>,
    package: &crate::Package,
    text: &str,
    data: &Literal,
) -> Vec<Dependency> {
    let lock = package.lock_file.as_ref().map(|it| probe.read(it));
    let peers = lock.as_ref().map(|text| text.as_deref().map(peers_in));
    let is_a_peer = |name: &str| match &peers {
        Some(Some(peers)) => peers.contains(&name),
        // The lock file is too large to read, or is no text.
        Some(None) => true,
        None => false,
    };
    let mut found = Vec::new();
    for list in ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"] {
        for (name, version) in data.field(list).entries() {
            let mut dependency = Dependency::keyed(name, &package.manifest, text, version.span);
            let described = name.strip_prefix("@types/").map(|it| match it.split_once("__") {
                Some((scope, name)) => format!("@{scope}/{name}"),
                None => it.into(),
            });
            dependency.imported_as.extend(described);
            dependency.is_for_development = list != "dependencies";
            dependency.is_implicit = list != "dependencies"
                || IMPLICIT.split_whitespace().any(|it| fits(it, name))
                || is_a_peer(name);
            found.push(dependency);
        }
    }
    found
}

/// The names in the `peerDependencies` blocks of a lock file, in any of its indented formats.
fn peers_in(lock: &str) -> Vec<&str> {
    let (mut peers, mut block) = (Vec::new(), None);
    for line in lock.lines() {
        let depth = line.len() - line.trim_start().len();
        block = block.filter(|&outer| depth > outer);
        if let Some((_, rest)) = line.split_once("peerDependencies") {
            block = Some(depth);
            peers.extend(rest.split('"').skip(1));
        } else if block.is_some() {
            peers.extend(line.split(':').next().map(|it| it.trim().trim_matches(['"', '\''])));
        }
    }
    peers
}
