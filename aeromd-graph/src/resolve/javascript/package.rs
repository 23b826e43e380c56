//! A `package.json`, and the files that it offers.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::WorkspacePath;
use serde::Deserialize;

use super::config::{self, lenient};
use super::exports::Target;
use super::files;
use super::tsconfig::Project;
use super::workspaces::{self, Declared};
use crate::resolve::{Outcome, Probe, Rule};

pub(super) struct Package {
    pub(super) folder: WorkspacePath,
    pub(super) manifest: Manifest,
}

type Dependencies = BTreeMap<String, serde_json::Value>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct Manifest {
    #[serde(deserialize_with = "lenient")]
    pub(super) name: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub(super) workspaces: Option<Declared>,
    pub(super) jest: serde_json::Value,
    #[serde(deserialize_with = "lenient", rename = "type")]
    pub(super) module_type: Option<String>,
    #[serde(deserialize_with = "lenient")]
    exports: Option<Target>,
    #[serde(deserialize_with = "lenient")]
    imports: Option<Target>,
    #[serde(deserialize_with = "lenient")]
    main: Option<String>,
    #[serde(deserialize_with = "lenient")]
    module: Option<String>,
    #[serde(deserialize_with = "lenient")]
    source: Option<String>,
    #[serde(deserialize_with = "lenient")]
    types: Option<String>,
    #[serde(deserialize_with = "lenient")]
    typings: Option<String>,
    #[serde(deserialize_with = "lenient")]
    dependencies: Dependencies,
    #[serde(deserialize_with = "lenient")]
    dev_dependencies: Dependencies,
    #[serde(deserialize_with = "lenient")]
    peer_dependencies: Dependencies,
}

impl Package {
    pub(super) fn at(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Arc<Self>> {
        let package = probe.remember(folder, |probe| {
            let manifest = config::read(probe, &folder.join("package.json")?)?;
            Some(Arc::new(Self { folder: folder.clone(), manifest }))
        });
        (*package).clone()
    }

    pub(super) fn nearest(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Arc<Self>> {
        Self::around(probe, folder).first().cloned()
    }

    /// The packages at and above a folder, nearest first.
    fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Vec<Arc<Self>>> {
        probe.remember(folder, |probe| {
            folder.ancestors().filter_map(|it| Self::at(probe, &it)).collect()
        })
    }

    /// Only a package with `exports` can import itself by name.
    pub(super) fn exports_itself_as(&self, name: &str) -> bool {
        self.manifest.name.as_deref() == Some(name) && self.manifest.exports.is_some()
    }

    /// The path that its `exports` give to a subpath such as `./base`.
    pub(super) fn exported_path(&self, subpath: &str) -> Option<String> {
        self.manifest
            .exports
            .as_ref()?
            .lookup(subpath, &["default", "require", "node"])?
            .into_iter()
            .next()
    }

    pub(super) fn unbuilt_main(&self, probe: &mut Probe<'_>) -> Option<Outcome> {
        self.unbuilt(probe, self.manifest.main.as_ref()?)
    }

    /// The file that the package offers under `subpath`, which is empty or starts with `/`.
    pub(super) fn entry(
        &self,
        probe: &mut Probe<'_>,
        subpath: &str,
        conditions: &[&str],
    ) -> Outcome {
        let rule = Rule::WorkspacePackage;
        let subpath = format!(".{subpath}");
        match &self.manifest.exports {
            Some(exports) => match exports.lookup(&subpath, conditions) {
                // It is offered only under conditions that we cannot know, such as `browser`.
                Some(paths) if paths.is_empty() => Some(Outcome::External),
                paths => {
                    let paths = paths.unwrap_or_default();
                    // A pattern would vouch for any name, so only an entry of its own can be unbuilt.
                    let found = self.load_best(probe, &paths, rule);
                    found.or_else(|| {
                        self.unbuilt(probe, paths.first().filter(|_| exports.states(&subpath))?)
                    })
                }
            },
            None => files::load(probe, &self.folder, &subpath, rule)
                .filter(|found| found.target().is_some())
                .or_else(|| self.load(probe, &subpath, rule))
                .or_else(|| self.main(probe, rule).filter(|_| subpath == "."))
                .or_else(|| self.unbuilt_main(probe).filter(|_| subpath == ".")),
        }
        .unwrap_or(Outcome::Missing)
    }

    /// The file that the package's own code means by `#alias`.
    pub(super) fn import(
        &self,
        probe: &mut Probe<'_>,
        alias: &str,
        conditions: &[&str],
    ) -> Outcome {
        // Frameworks add aliases of their own, such as Nuxt's `#app`.
        let targets = self.manifest.imports.as_ref().and_then(|it| it.lookup(alias, conditions));
        match targets.unwrap_or_default().as_slice() {
            [] => Outcome::External,
            [package, ..] if !package.starts_with('.') => {
                workspaces::load(probe, &self.folder, package, conditions)
            }
            paths => self.load_best(probe, paths, Rule::PackageImports).unwrap_or(Outcome::Missing),
        }
    }

    /// The file that stands for the package's folder.
    pub(super) fn main(&self, probe: &mut Probe<'_>, rule: Rule) -> Option<Outcome> {
        let Manifest { typings, types, main, module, source, .. } = &self.manifest;
        self.load_best(probe, [typings, types, main, module, source].into_iter().flatten(), rule)
    }

    fn load_best(
        &self,
        probe: &mut Probe<'_>,
        paths: impl IntoIterator<Item: AsRef<str>>,
        rule: Rule,
    ) -> Option<Outcome> {
        let found =
            paths.into_iter().filter_map(|it| self.load(probe, it.as_ref(), rule)).collect();
        files::preferred(probe, found)
    }

    /// An entry that only the build makes, and whose source cannot be told.
    fn unbuilt(&self, probe: &mut Probe<'_>, entry: &str) -> Option<Outcome> {
        probe.would_be_ignored(&self.folder.join(entry)?).then_some(Outcome::Unchecked)
    }

    /// Build output is absent or left out, so its source stands in for it.
    pub(super) fn load(
        &self,
        probe: &mut Probe<'_>,
        relative: &str,
        rule: Rule,
    ) -> Option<Outcome> {
        let path = self.folder.join(relative)?;
        match files::load_entry(probe, &path, rule) {
            found @ Some(Outcome::Resolved { .. }) => found,
            unbuilt => self.source_of(probe, &path).or(unbuilt),
        }
    }

    fn source_of(&self, probe: &mut Probe<'_>, output: &WorkspacePath) -> Option<Outcome> {
        let mut layouts = Vec::new();
        for config in ["tsconfig.build.json", "tsconfig.json"] {
            let projects = Project::with_references(probe, &self.folder.join(config)?);
            layouts.extend(projects.iter().flat_map(|project| project.output_layouts()));
        }
        let src = self.folder.join("src")?;
        for usual in ["dist/esm", "dist/cjs", "dist/types", "dist", "build", "lib"] {
            layouts.push((self.folder.join(usual)?, src.clone()));
        }
        layouts.iter().find_map(|(outputs, sources)| {
            let built = output.below(outputs)?;
            let mut endings = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"].into_iter();
            let bare = endings.find_map(|ending| built.strip_suffix(ending)).unwrap_or(built);
            [bare, built].into_iter().find_map(|name| {
                let found = files::load_entry(probe, &sources.join(name)?, Rule::BuildSource);
                found.filter(|found| found.target().is_some())
            })
        })
    }
}

/// Splits `@scope/name/sub` into `@scope/name` and `/sub`.
pub(super) fn split_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

/// The version that the nearest manifest at or above `folder` asks of the package that `specifier` names.
pub(super) fn dependency(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    specifier: &str,
) -> Option<(WorkspacePath, String)> {
    let (name, _) = split_name(specifier);
    let around = Package::around(probe, folder);
    around.iter().find_map(|package| {
        let Manifest { dependencies, dev_dependencies, peer_dependencies, .. } = &package.manifest;
        let version = [dependencies, dev_dependencies, peer_dependencies]
            .iter()
            .find_map(|it| it.get(name))?;
        Some((package.folder.clone(), version.as_str().unwrap_or_default().into()))
    })
}
