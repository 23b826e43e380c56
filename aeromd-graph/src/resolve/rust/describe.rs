//! A `Cargo.toml` as a [`Package`].

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::data::{Format, Literal};

use super::manifest::{FILE, Manifest};
use super::tree::Tree;
use crate::resolve::{Probe, nearest_file};
use crate::{Audience, Dependency, Package};

pub(super) fn package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Package> {
    let path = folder.join(FILE)?;
    let text = probe.read(&path)?;
    let data = Format::Toml.read(&text).value;
    let mut package = Package::new(path, Language::Rust, Some(data.get("package.name").text()?));
    package.lock_file = nearest_file(probe, folder, "Cargo.lock");
    if data.get("package.publish").is(false) {
        package.audience = Audience::Unknown;
    }
    let tree = Tree::at(probe, folder);
    for (id, root) in tree.modules.iter().enumerate().filter(|(id, it)| it.root == *id) {
        let file = root.home.file.clone();
        match tree.library == Some(id) {
            true => package.modules.push((Manifest::of(probe, folder).library_name(), file)),
            false => package.programs.push(file),
        }
    }

    let features = Vec::from_iter(data.get("features").all().into_iter().filter_map(Literal::text));
    let targets = data.get("target").entries().map(|it| it.1);
    for holder in [&data].into_iter().chain(targets) {
        for list in ["dependencies", "build-dependencies", "dev-dependencies"] {
            for (name, entry) in holder.field(list).entries() {
                let mut dependency = Dependency::keyed(name, &package.manifest, &text, entry.span);
                dependency.imported_as = vec![name.replace('-', "_"), name.replace('-', "")];
                dependency.is_for_development = list == "dev-dependencies";
                let is_one_line = !text[dependency.span.bytes()].contains('\n')
                    && text[dependency.span.bytes()].contains('=');
                // It can be there to be linked, or to choose the features of another's dependency.
                dependency.is_implicit = !is_one_line
                    || name.ends_with("-sys")
                    || ["features", "optional"].iter().any(|it| entry.field(it).is_present())
                    || features.iter().any(|it| it.contains(name));
                package.dependencies.push(dependency);
            }
        }
    }
    Some(package)
}
