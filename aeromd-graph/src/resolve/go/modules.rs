//! Which folder an import path means, by `go.mod` and `go.work`.

use std::cmp::Reverse;
use std::sync::Arc;

use aeromd_core::{Order, WorkspacePath};

use super::package::Folder;
use crate::resolve::{Outcome, Probe, is_explicitly_relative};

/// The name of the standard library's module, whose import paths leave it off.
const STANDARD: &str = "std";

/// The modules that one module can import from, the longest path first.
#[derive(Default)]
pub(super) struct Modules(Vec<(String, Place)>);

enum Place {
    Folder(WorkspacePath),
    Outside,
    Downloaded,
}

/// What a `go.mod` or a `go.work` says.
#[derive(Default)]
pub(super) struct Manifest {
    pub(super) module: Option<String>,
    pub(super) required: Vec<String>,
    /// A module, and the folder that stands in for it.
    replaced: Vec<(String, String)>,
    used: Vec<String>,
    ignored: Vec<String>,
}

impl Modules {
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        struct Nearest(Arc<Modules>);
        let nearest = probe.remember(folder, |probe| {
            let home = folder.ancestors().find(|it| probe.holds(it, "go.mod"));
            Nearest(home.map_or_else(Arc::default, |home| {
                probe.remember(&home, |probe| Self::of(probe, &home))
            }))
        });
        nearest.0.clone()
    }

    fn of(probe: &mut Probe<'_>, home: &WorkspacePath) -> Self {
        let (mut all, mut members) = (Vec::new(), vec![home.clone()]);
        if let Some(top) = home.ancestors().find(|it| probe.holds(it, "go.work")) {
            let work = Manifest::read(probe, &top, "go.work");
            let used: Vec<_> = work.used.iter().filter_map(|it| probe.join(&top, it)).collect();
            if used.contains(home) {
                all.extend(work.replacements(probe, &top));
                members.extend(used.into_iter().filter(|it| it != home));
            }
        }
        let manifests: Vec<_> =
            members.iter().map(|it| (Manifest::read(probe, it, "go.mod"), it)).collect();
        let named = manifests.iter().filter_map(|(manifest, folder)| {
            Some((manifest.module.clone()?, Place::Folder((*folder).clone())))
        });
        all.splice(..0, named);
        all.extend(manifests.iter().flat_map(|(it, folder)| it.replacements(probe, folder)));
        all.extend(
            manifests
                .iter()
                .flat_map(|(it, _)| &it.required)
                .map(|it| (it.clone(), Place::Downloaded)),
        );
        let is_standard = |folder: &WorkspacePath| {
            Manifest::read(probe, folder, "go.mod").module.as_deref() == Some(STANDARD)
        };
        all.extend(home.ancestors().find(is_standard).map(|it| (String::new(), Place::Folder(it))));
        // The first word on a module counts.
        all.order_by(|a, b| (Reverse(a.0.len()), &a.0).cmp(&(Reverse(b.0.len()), &b.0)));
        all.dedup_by(|a, b| a.0 == b.0);
        Self(all)
    }

    /// The import path of a folder in each module that holds it.
    pub(super) fn paths_of(&self, folder: &WorkspacePath) -> Vec<String> {
        let path = |(module, place): &(String, Place)| {
            let Place::Folder(top) = place else { return None };
            Some(format!("{module}/{}", folder.below(top)?).trim_matches('/').into())
        };
        self.0.iter().filter_map(path).collect()
    }

    /// The folder of the package that a file in `from` imports.
    pub(super) fn find(
        &self,
        probe: &mut Probe<'_>,
        from: &WorkspacePath,
        path: &str,
    ) -> Result<Arc<Folder>, Outcome> {
        if is_explicitly_relative(path) {
            return package_at(probe, &probe.join(from, path).ok_or(Outcome::Outside)?);
        }
        let has_host = path.split('/').next().is_some_and(|it| it.contains('.'));
        let mut verdict = None;
        for (module, place) in &self.0 {
            let rest = match path.strip_prefix(module) {
                Some(_) if module.is_empty() && has_host => continue,
                Some(rest) if module.is_empty() || rest.is_empty() || rest.starts_with('/') => rest,
                _ => continue,
            };
            let outcome = match place {
                Place::Downloaded => Outcome::External,
                Place::Outside => Outcome::Outside,
                Place::Folder(top) => match in_module(probe, top, rest) {
                    Ok(found) => return Ok(found),
                    Err(Outcome::Missing) if module.is_empty() => Outcome::External,
                    Err(outcome) => outcome,
                },
            };
            verdict.get_or_insert(outcome);
        }
        // With no module to tell, a path that ends like a folder here may or may not mean it.
        let mut endings =
            path.match_indices('/').filter_map(|(at, _)| from.root().join(&path[at..]));
        if self.0.is_empty()
            && has_host
            && endings.any(|it| Folder::at(probe, &it).imported().is_some())
        {
            return Err(Outcome::Unchecked);
        }
        Err(verdict.unwrap_or(Outcome::External))
    }
}

/// A folder with a `go.mod` of its own is no part of the module around it.
fn in_module(
    probe: &mut Probe<'_>,
    top: &WorkspacePath,
    rest: &str,
) -> Result<Arc<Folder>, Outcome> {
    let folder = top.join(rest).filter(|it| it.below(top).is_some()).ok_or(Outcome::Missing)?;
    if folder.ancestors().take_while(|it| it != top).any(|it| probe.holds(&it, "go.mod")) {
        return Err(Outcome::External);
    }
    package_at(probe, &folder)
}

fn package_at(probe: &mut Probe<'_>, path: &WorkspacePath) -> Result<Arc<Folder>, Outcome> {
    let folder = Folder::at(probe, path);
    if folder.imported().is_some() {
        Ok(folder)
    } else if probe.left_out(path).is_some() {
        Err(Outcome::Excluded)
    } else if folder.may_have_more(probe) {
        Err(Outcome::Unchecked)
    } else {
        Err(Outcome::Missing)
    }
}

impl Manifest {
    /// A line that makes no sense is a gap, and the others still count.
    pub(super) fn read(probe: &mut Probe<'_>, folder: &WorkspacePath, name: &str) -> Self {
        let mut manifest = Self::default();
        let Some((text, path)) = folder.join(name).and_then(|it| Some((probe.read(&it)?, it)))
        else {
            return manifest;
        };
        let (mut block, mut first_bad) = (None, None);
        for (number, line) in (1..).zip(text.lines()) {
            let line =
                line.split("//").next().unwrap_or_default().replace('(', " ( ").replace(')', " ) ");
            let words = words(&line);
            let is_sound = match (&words[..], block.as_ref().map(|(verb, _)| String::as_str(verb)))
            {
                ([] | [_, "(", ")"], _) => true,
                ([verb, "("], _) => block.replace((verb.to_string(), number)).is_none(),
                ([")"], _) => block.take().is_some(),
                (arguments, Some(verb)) => manifest.add(verb, arguments),
                ([verb, arguments @ ..], None) => manifest.add(verb, arguments),
            };
            first_bad = first_bad.or((!is_sound).then_some(number));
        }
        if let Some(line) = first_bad.or(block.map(|(_, number)| number)) {
            probe.bad_config(
                &path,
                format!("makes no sense on line {line}, so an import may be missed; mend it"),
            );
        } else if name == "go.mod" && manifest.module.is_none() {
            probe.bad_config(
                &path,
                "names no module, so its packages cannot be imported; add a `module` line",
            );
        }
        manifest
    }

    /// Whether the directive is well formed.
    fn add(&mut self, verb: &str, arguments: &[&str]) -> bool {
        match (verb, arguments) {
            ("module", [path]) => self.module = Some(path.to_string()),
            ("require", [path, _]) => self.required.push(path.to_string()),
            ("ignore", [folder]) => self.ignored.push(folder.to_string()),
            ("use", [folder]) => self.used.push(folder.replace('\\', "/")),
            ("replace", [path, "=>", folder] | [path, _, "=>", folder]) => {
                self.replaced.push((path.to_string(), folder.replace('\\', "/")));
            }
            ("replace", [_, "=>", _, _] | [_, _, "=>", _, _]) => {}
            ("go" | "toolchain" | "godebug" | "exclude" | "retract" | "tool", [_, ..]) => {}
            _ => return false,
        }
        true
    }

    fn replacements(&self, probe: &Probe<'_>, home: &WorkspacePath) -> Vec<(String, Place)> {
        let place =
            |folder: &str| probe.join(home, folder).filter(|_| is_explicitly_relative(folder));
        let each = self.replaced.iter();
        each.map(|(path, it)| (path.clone(), place(it).map_or(Place::Outside, Place::Folder)))
            .collect()
    }
}

/// A word in quotes can hold spaces.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (place, part) in line.split(['"', '`']).enumerate() {
        if place % 2 == 1 { words.push(part) } else { words.extend(part.split_whitespace()) }
    }
    words
}

/// Whether the `go` command passes over a file, by its name or by an `ignore` line of its module.
pub(super) fn is_ignored(probe: &mut Probe<'_>, file: &WorkspacePath) -> bool {
    let home = file.ancestors().skip(1).find(|it| probe.holds(it, "go.mod"));
    let Some((home, path)) = home.and_then(|it| Some((it.clone(), file.below(&it)?))) else {
        return false;
    };
    let is_named = |folder: &String| match folder.strip_prefix("./") {
        Some(from_the_top) => path.starts_with(&format!("{from_the_top}/")),
        None => format!("/{path}").contains(&format!("/{folder}/")),
    };
    file.name().starts_with(['_', '.'])
        || Manifest::read(probe, &home, "go.mod").ignored.iter().any(is_named)
}
