//! A `go.mod` as a [`Package`].

use aeromd_core::{Language, WorkspacePath};

use super::modules::Manifest;
use super::package::is_test;
use crate::resolve::{Probe, nearest_file};
use crate::{Audience, Dependency, Package};

pub(super) fn package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Package> {
    let path = folder.join("go.mod")?;
    let text = probe.read(&path)?;
    let Manifest { module, required, .. } = Manifest::read(probe, folder, "go.mod");
    let mut package = Package::new(path, Language::Go, module.as_deref());
    package.has_exact_names = true;
    package.lock_file = nearest_file(probe, folder, "go.sum");

    for (_, record) in probe.files_below(folder) {
        let (file, home) = (record.path(), record.path().parent()?);
        let clause = probe.facts(file).and_then(|it| it.package_clause());
        let Some(clause) = clause.filter(|_| file.name().ends_with(".go") && !is_test(file)) else {
            continue;
        };
        let inside = home.below(folder).unwrap_or_default();
        if nearest_file(probe, &home, "go.mod").as_ref() != Some(&package.manifest) {
            continue;
        } else if clause.target() == "main" && inside.is_empty() {
            package.audience = Audience::Unknown;
        } else if clause.target() != "main" && !inside.split('/').any(|it| it == "internal") {
            let name = format!("{}/{inside}", package.name);
            package.modules.push((name.trim_end_matches('/').into(), file.clone()));
        }
    }
    package.modules.sort();

    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let name = line.split_whitespace().find(|it| *it != "require").unwrap_or_default();
        if required.iter().any(|it| it == name) && !line.contains("=>") {
            let entry = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
            let is_indirect = line.contains("// indirect");
            package.dependencies.push(Dependency {
                // Go has one list, for its tests too.
                is_for_development: true,
                is_implicit: is_indirect,
                ..Dependency::new(name, &package.manifest, entry)
            });
        }
        start += line.len();
    }
    Some(package)
}
