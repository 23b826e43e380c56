//! Finds the packages of an npm, Yarn or pnpm workspace, with nothing installed.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::WorkspacePath;
use aeromd_parse::data::Format;
use serde::Deserialize;

use super::package::{Package, dependency, split_name};
use crate::index::Question;
use crate::resolve::pattern::Globs;
use crate::resolve::{Outcome, Probe};

/// The globs that name a workspace's packages. Yarn and pnpm put them under `packages`.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(super) enum Declared {
    List(Vec<String>),
    Table { packages: Vec<String> },
}

/// The packages of the workspace that one folder declares, by name.
#[derive(Default)]
struct Members(BTreeMap<String, Vec<Arc<Package>>>);

pub(super) fn load(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    specifier: &str,
    conditions: &[&str],
) -> Outcome {
    let (name, subpath) = split_name(specifier);
    let (stating, version) =
        dependency(probe, folder, specifier).unwrap_or((folder.clone(), String::new()));
    let (protocol, wanted) = version.split_once(':').unwrap_or_default();
    let members = match protocol {
        // With a version, this asks for the published package, and matches no member's name.
        "npm" => named(probe, folder, wanted),
        "workspace" | "link" | "file" | "portal"
            if wanted.starts_with('.') || protocol != "workspace" =>
        {
            Vec::from_iter(stating.join(wanted).and_then(|place| Package::at(probe, &place)))
        }
        "workspace" => {
            let other = wanted.rsplit_once('@').map(|(other, _)| other).filter(|it| !it.is_empty());
            named(probe, folder, other.unwrap_or(name))
        }
        _ => named(probe, folder, name),
    };
    match members.as_slice() {
        [] => Outcome::External,
        [package] => package.entry(probe, subpath, conditions),
        several => {
            Outcome::ambiguous(several.iter().filter_map(|it| it.folder.join("package.json")))
        }
    }
}

/// The packages called `name` in the nearest workspace around `folder` that has any.
pub(super) fn named(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    name: &str,
) -> Vec<Arc<Package>> {
    let in_workspace = |top: WorkspacePath| {
        probe.remember(&top, |probe| members(probe, &top).unwrap_or_default()).0.get(name).cloned()
    };
    folder.ancestors().find_map(in_workspace).unwrap_or_default()
}

fn members(probe: &mut Probe<'_>, top: &WorkspacePath) -> Option<Members> {
    let declared =
        pnpm_workspace(probe, top).or_else(|| Package::at(probe, top)?.manifest.workspaces.clone());
    let (Declared::List(patterns) | Declared::Table { packages: patterns }) = declared?;
    let included = Globs::new(patterns.iter().filter_map(|it| top.join(it)?.join("package.json")));
    let excluded =
        patterns.iter().filter_map(|it| top.join(it.strip_prefix('!')?)?.join("package.json"));
    let excluded = Globs::new(excluded);

    let mut members = Members::default();
    for (_, manifest) in probe.under(Question::Ending("package.json")) {
        let path = manifest.path();
        if path.below(top).is_some()
            && included.matches(path)
            && !excluded.matches(path)
            && let Some(package) = path.parent().and_then(|folder| Package::at(probe, &folder))
            && let Some(name) = package.manifest.name.clone()
        {
            members.0.entry(name).or_default().push(package);
        }
    }
    Some(members)
}

fn pnpm_workspace(probe: &mut Probe<'_>, top: &WorkspacePath) -> Option<Declared> {
    let path = top.join("pnpm-workspace.yaml")?;
    match Format::Yaml.read(&probe.read(&path)?).into_result() {
        Ok(settings) => {
            let packages = Some(settings.get("packages")).filter(|it| it.is_present())?;
            Some(Declared::List(packages.texts().map(String::from).collect()))
        }
        Err(error) => {
            probe.bad_config(&path, format_args!("is not valid: {error}; mend it"));
            None
        }
    }
}
