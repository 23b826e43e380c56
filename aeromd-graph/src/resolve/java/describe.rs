//! A Maven or Gradle module as a [`Package`].

use aeromd_core::{Language, WorkspacePath};

use super::build::{BUILD_FILES, Module};
use super::source_set;
use crate::resolve::Probe;
use crate::{Dependency, Package};

/// The words of a build file that makes a program.
const PROGRAM_SIGNS: &[&str] = &[
    "spring-boot-maven-plugin",
    "id 'org.springframework.boot'",
    "id(\"org.springframework.boot\")",
    "id 'application'",
    "id(\"application\")",
    "com.android.application",
    "<packaging>war",
];

pub(super) fn package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Package> {
    let path = folder.join(BUILD_FILES.iter().find(|it| probe.holds(folder, it))?)?;
    let (text, module) = (probe.read(&path)?, Module::around(probe, folder));
    let mut package = Package::new(path, Language::Java, Some(&module.name));

    let is_program = PROGRAM_SIGNS.iter().any(|it| text.contains(it));
    for (_, record) in probe.files_below(folder).into_iter().filter(|_| !is_program) {
        let file = record.path();
        let is_own = file.name().ends_with(".java")
            && source_set(file).is_none_or(|it| !it.to_ascii_lowercase().contains("test"))
            && Module::around(probe, &file.parent()?).folder == module.folder;
        let clause = probe.facts(file).and_then(|it| it.package_clause()).filter(|_| is_own);
        package.modules.extend(clause.map(|it| (it.target().into(), file.clone())));
    }
    package.modules.sort();

    for declared in
        module.dependencies.iter().filter(|it| !it.name.is_empty() && !it.group.is_empty())
    {
        let written = [format!(">{}<", declared.name), format!(":{}", declared.name)];
        let Some(start) = written.iter().find_map(|it| text.find(it)) else { continue };
        if package.dependencies.iter().any(|it| it.name == declared.name) {
            continue;
        }
        let name = start + 1..start + 1 + declared.name.len();
        // Only the jar says which packages it has, so its group is a guess.
        let group = Vec::from_iter(declared.group.split('.').take(2)).join(".");
        package.dependencies.push(Dependency {
            imported_as: vec![group],
            is_implicit: true,
            ..Dependency::new(&declared.name, &package.manifest, name)
        });
    }
    Some(package)
}
