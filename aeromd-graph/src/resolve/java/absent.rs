//! Whether an import that no file answers is a fault.

use std::sync::Arc;

use aeromd_core::{Language, UnreadFormat, WorkspacePath};

use super::build::{BUILD_FILES, Dependency, Module};
use super::package::{self, Package, Unit};
use super::{Source, source_set};
use crate::index::{Question, Record};
use crate::resolve::{Outcome, Probe};

/// The platform's packages are spread over many modules, of which a workspace can be a few.
const PLATFORM: &[&str] = &["java", "javax", "jakarta", "jdk", "sun", "com.sun", "android"];

pub(super) fn import(probe: &mut Probe<'_>, file: &Source<'_>, target: &str) -> Outcome {
    let (package, name) = split(target);
    let is_served = |it: &&Unit| file.sees(&it.path) && source_set(&it.path) != Some("test");
    // The nearest package at or above it that the workspace makes. A test can join a library's.
    let mut holders = package.rmatch_indices('.').map(|(dot, _)| &package[..dot]);
    let found = std::iter::once(package).chain(&mut holders).find_map(|holder| {
        let found = match holder == file.package {
            true => Package::around(probe, &file.origin.folder, holder),
            false => Package::named(probe, holder),
        };
        let is_made = found.units.iter().any(|it| is_served(&it));
        is_made.then_some((holder == package, found))
    });
    let Some((is_known, holder)) = found else { return Outcome::External };

    let all = modules(probe);
    let is_foreign = |it: &&Dependency| !all.iter().any(|module| module.name == it.name);
    let mut groups = file.module.dependencies.iter().filter(is_foreign).map(|it| &*it.group);
    if is_known && groups.clone().any(|group| is_within(package, group)) {
        return Outcome::Unchecked;
    }
    let is_platform = PLATFORM.iter().any(|it| is_within(package, it));
    if !is_known && (is_platform || groups.any(|group| is_within(package, organisation(group)))) {
        return Outcome::External;
    }

    let is_near = |module: &Module| {
        !is_known
            || file.module.depends_on(module)
            || holder.units.iter().any(|unit| unit.module.folder == module.folder)
    };
    let is_generated =
        file.module.can_generate(name) || all.iter().any(|it| is_near(it) && it.can_generate(name));
    let mut folders = package::folders_of(probe, package);
    folders.extend(holder.units.iter().filter(|_| is_known).filter_map(|it| it.path.parent()));
    folders.dedup();
    if is_generated || folders.iter().any(|it| may_hold(probe, it, name)) {
        Outcome::Unchecked
    } else {
        Outcome::Missing
    }
}

/// The package and the type in an import, going by their capitals.
fn split(target: &str) -> (&str, &str) {
    let mut dots = target.match_indices('.').map(|(dot, _)| dot);
    let is_type = |&dot: &usize| !target[dot + 1..].starts_with(char::is_lowercase);
    let dot = dots.clone().find(is_type).or(dots.next_back());
    dot.map_or((target, ""), |dot| {
        (&target[..dot], target[dot + 1..].split('.').next().unwrap_or_default())
    })
}

fn is_within(package: &str, outer: &str) -> bool {
    package.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The first two parts of a group.
fn organisation(group: &str) -> &str {
    group.match_indices('.').nth(1).map_or(group, |(dot, _)| &group[..dot])
}

fn modules(probe: &mut Probe<'_>) -> Arc<Vec<Arc<Module>>> {
    probe.remember("", |probe| {
        let files = BUILD_FILES.iter().flat_map(|name| probe.under(Question::Ending(name)));
        let folders: Vec<_> = files.filter_map(|(_, it)| it.path().parent()).collect();
        folders.iter().map(|it| Module::around(probe, it)).collect()
    })
}

/// Whether a folder can give a type that it does not show: from another language, a template, a
/// file that is ignored, or one that could not be read.
fn may_hold(probe: &mut Probe<'_>, folder: &WorkspacePath, name: &str) -> bool {
    let Some(file) = folder.join(&format!("{name}.java")) else { return false };
    let is_unread = |record: &Record| {
        let name = record.path().name();
        name.contains(".java.")
            || (Language::of(name).is_none()
                && UnreadFormat::of(name).is_some_and(|it| it.is_built_with(Language::Java)))
    };
    probe.under(Question::Children(folder.as_str())).any(|(_, it)| is_unread(it))
        || probe.would_be_ignored(&file)
        || (probe.find(&file).is_some()
            && probe
                .all_facts(&file)
                .is_none_or(|it| it.syntax_issue().is_some() || it.references().is_empty()))
}
