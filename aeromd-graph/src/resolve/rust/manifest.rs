//! What a `Cargo.toml` says about where a package's crates are, and which others it can name.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::WorkspacePath;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::resolve::Probe;

pub(super) const FILE: &str = "Cargo.toml";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Manifest {
    package: Package,
    lib: Target,
    bin: Vec<Target>,
    test: Vec<Target>,
    bench: Vec<Target>,
    example: Vec<Target>,
    dependencies: Dependencies,
    #[serde(alias = "dev_dependencies")]
    dev_dependencies: Dependencies,
    #[serde(alias = "build_dependencies")]
    build_dependencies: Dependencies,
    /// These tables hold dependencies as a manifest does.
    target: BTreeMap<String, Manifest>,
    workspace: Option<Box<Manifest>>,
    patch: BTreeMap<String, Dependencies>,
}

type Dependencies = BTreeMap<String, Lenient<Dependency>>;

/// A value that has other forms too, which say nothing about files.
#[derive(Deserialize)]
#[serde(untagged)]
enum Lenient<T> {
    Known(T),
    Other(IgnoredAny),
}

impl<T> Lenient<T> {
    fn get(&self) -> Option<&T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    name: String,
    edition: Option<Lenient<String>>,
    build: Option<Lenient<String>>,
    workspace: Option<String>,
}

#[derive(Default, Deserialize)]
struct Target {
    name: Option<String>,
    path: Option<String>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<String>,
    package: Option<String>,
}

impl Manifest {
    /// The manifest in `folder`. One that is absent or invalid says nothing.
    pub(super) fn of(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        probe.remember(folder, |probe| {
            let parse = |path: WorkspacePath| {
                let parsed = toml::from_str(&probe.read(&path)?);
                let note = |error: toml::de::Error| {
                    let cause = error.message();
                    probe.bad_config(&path, format_args!("is no valid manifest: {cause}; mend it"));
                };
                parsed.map_err(note).ok()
            };
            folder.join(FILE).and_then(parse).unwrap_or_default()
        })
    }

    pub(super) fn library(&self) -> &str {
        self.lib.path.as_deref().unwrap_or("src/lib.rs")
    }

    /// The name by which other crates know the library.
    pub(super) fn library_name(&self) -> String {
        self.lib.name.as_ref().unwrap_or(&self.package.name).replace('-', "_")
    }

    /// The roots of the other crates that it names.
    pub(super) fn targets(&self) -> impl Iterator<Item = &str> {
        let named = [&self.bin, &self.test, &self.bench, &self.example].into_iter().flatten();
        let script = self.package.build.as_ref().and_then(Lenient::get);
        named.filter_map(|it| it.path.as_ref()).chain(script).map(String::as_str)
    }

    /// Whether `use a::b` starts at the crate's root.
    pub(super) fn is_2015(&self) -> bool {
        self.package.edition.as_ref().is_none_or(|it| it.get().is_some_and(|it| it == "2015"))
    }

    /// The folder of each dependency that has one, by the name that code knows it by.
    pub(super) fn local_dependencies(
        &self,
        probe: &mut Probe<'_>,
        folder: &WorkspacePath,
    ) -> BTreeMap<String, Option<WorkspacePath>> {
        let named = self.package.workspace.as_ref().and_then(|it| probe.join(folder, it));
        let mut above =
            named.into_iter().chain(folder.ancestors()).map(|it| (Self::of(probe, &it), it));
        let top = above.find(|(manifest, _)| manifest.workspace.is_some());
        let (top, top_folder) = top.as_ref().map_or((self, folder), |(it, at)| (&**it, at));
        let shared = top.workspace.iter().map(|it| &it.dependencies).chain(top.patch.values());

        let tables = std::iter::once(self).chain(self.target.values());
        let tables =
            tables.flat_map(|it| [&it.dependencies, &it.dev_dependencies, &it.build_dependencies]);
        let mut found = BTreeMap::new();
        for (key, own) in tables.flatten() {
            let inherited = shared.clone().filter_map(|it| Some((it.get(key)?.get()?, top_folder)));
            let mut entries = own.get().map(|it| (it, folder)).into_iter().chain(inherited);
            let Some((entry, base)) = entries.find(|(it, _)| it.path.is_some()) else { continue };
            let place = entry.path.as_ref().and_then(|path| probe.join(base, path));
            let own_name = place.iter().map(|it| Self::of(probe, it).library_name()).next();
            let name = own_name.filter(|it| entry.package.is_none() && !it.is_empty());
            found.insert(name.unwrap_or_else(|| key.replace('-', "_")), place);
        }
        found
    }
}
