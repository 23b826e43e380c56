//! Looks a path up from each place that it can start.

use std::cell::LazyCell;

use aeromd_core::words::is_word;
use aeromd_core::{Language, LanguageInfo, UnreadFormat, WorkspacePath};
use percent_encoding::percent_decode_str;

use super::convention::{Cue, Lookup, Place};
use super::defines_task;
use crate::FileCategory;
use crate::index::{Question, Record, stem};
use crate::resolve::{Outcome, Probe, Rule, dotted_name, is_explicitly_relative};

/// More files of one name than this are not compared.
const MOST_NAMESAKES: usize = 500;

/// Where a path leads.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub(crate) outcome: Outcome,
    /// What it names, whether or not that is there.
    pub(crate) place: Option<WorkspacePath>,
    pub(crate) base: Base,
}

/// What a path starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    OwnFolder,
    Folder(WorkspacePath),
    /// It is a name that a language or a tool looks up, and no path.
    Name,
}

impl Located {
    pub(super) fn unknown() -> Self {
        Self { outcome: Outcome::Unchecked, place: None, base: Base::Name }
    }

    pub(super) fn exists(&self) -> bool {
        matches!(self.outcome, Outcome::Resolved { .. } | Outcome::Excluded)
    }
}

pub(super) struct Search<'a, 'probe> {
    pub(super) probe: &'a mut Probe<'probe>,
    pub(super) file: &'a WorkspacePath,
    pub(super) top: &'a WorkspacePath,
    pub(super) path: &'a str,
}

impl<'probe> Search<'_, 'probe> {
    fn folder(&self) -> WorkspacePath {
        self.file.parent().unwrap_or_else(|| self.file.root())
    }

    /// What the path names from the first of the places that has it, in the first of the forms.
    pub(super) fn first(&mut self, places: &[Place], forms: &str) -> Option<Located> {
        let path = percent_decode_str(self.path).decode_utf8_lossy();
        let (folders, last) =
            path.rsplit_once('/').map_or(("", &*path), |it| (&path[..=it.0.len()], it.1));
        let paths = Vec::from_iter(
            forms.split_whitespace().map(|it| folders.to_owned() + &it.replace("{}", last)),
        );
        places.iter().find_map(|&place| paths.iter().find_map(|path| self.at(place, path)))
    }

    fn at(&mut self, place: Place, path: &str) -> Option<Located> {
        match place {
            Place::Folder if path.starts_with('/') && self.file.name() != "index.html" => None,
            Place::Folder => self.within(self.folder(), path, Rule::Relative),
            Place::Above => (self.file.ancestors().skip(1))
                .find_map(|folder| self.within(folder, path, Rule::Convention)),
            Place::Package => {
                let package = self.probe.package_of(self.file)?;
                self.within(package, path, Rule::Convention)
            }
            Place::Top => self.within(self.top.clone(), path, Rule::Convention),
            Place::Root => self.within(self.file.root(), path, Rule::Root),
            Place::Named(folder) if is_explicitly_relative(path) => {
                let is_inside = self.file.ancestors().any(|it| it.name() == folder);
                self.within(self.folder(), path, Rule::Relative).filter(|_| is_inside)
            }
            Place::Named(folder) => self.by_ending(path, Some(folder)),
            Place::Anywhere if path.trim_matches('/').contains('/') => self.by_ending(path, None),
            Place::Anywhere => None,
            Place::Module => self.dotted(1),
            Place::Task(name) => self.task(name),
        }
    }

    fn within(&mut self, folder: WorkspacePath, path: &str, rule: Rule) -> Option<Located> {
        let (outcome, place) = match path.strip_suffix(".*") {
            Some(module) => {
                let mut files = self.probe.with_stem(folder.join(module)?.to_string());
                let (id, record) = files.find(|(_, record)| record.is_file())?;
                (Outcome::resolved(id, rule), record.path().clone())
            }
            None => {
                let place = folder.join(path.trim_start_matches('/'))?;
                let found = self.probe.find(&place).map(|it| Outcome::at(it, rule));
                (found.or_else(|| self.probe.left_out(&place).map(|_| Outcome::Excluded))?, place)
            }
        };
        let base = if folder == self.folder() { Base::OwnFolder } else { Base::Folder(folder) };
        Some(Located { outcome, place: Some(place), base })
    }

    /// The files whose paths end in this one, each with the folder that it starts from. That folder
    /// must have the given name, if there is one.
    fn endings(
        &mut self,
        path: &str,
        folder: Option<&str>,
    ) -> Vec<(crate::index::FileId, &'probe Record, WorkspacePath)> {
        let path = path.trim_start_matches('/');
        let namesakes = self.probe.under(Question::Ending(stem(path))).take(MOST_NAMESAKES);
        let with_base = namesakes.filter_map(|(id, record)| {
            let start = record.path().as_str().strip_suffix(path)?;
            folder.is_none_or(|it| start.trim_end_matches('/').ends_with(it)).then_some(())?;
            let base = record.path().ancestors().nth(path.split('/').count())?;
            folder.is_none_or(|it| base.name() == it).then_some(())?;
            (record.is_file() && record.path().below(&base) == Some(path))
                .then_some((id, record, base))
        });
        with_base.collect()
    }

    /// The one such file that is nearest, of those that start in a folder of some name.
    fn by_ending(&mut self, path: &str, folder: Option<&str>) -> Option<Located> {
        let mut found = self.endings(path, folder);
        let own_category = LazyCell::new(|| FileCategory::of(self.file));
        found.retain(|it| folder.is_some() || FileCategory::of(it.1.path()) == *own_category);
        let nearest = self.file.ancestors().find_map(|above| {
            let inside =
                Vec::from_iter(found.iter().filter(|it| it.1.path().below(&above).is_some()));
            (!inside.is_empty()).then_some(inside)
        })?;
        let [&(id, record, ref base)] = nearest[..] else { return None };
        let rule = if folder.is_some() { Rule::Convention } else { Rule::UniqueName };
        let (place, base) = (Some(record.path().clone()), Base::Folder(base.clone()));
        Some(Located { outcome: Outcome::resolved(id, rule), place, base })
    }

    /// The module that a dotted name starts with, if that has at least so many parts.
    pub(super) fn dotted(&mut self, fewest_parts: usize) -> Option<Located> {
        let parts: Vec<_> = self.path.split('.').collect();
        let is_name =
            |part: &&str| part.starts_with(|c: char| !c.is_numeric()) && part.chars().all(is_word);
        parts.iter().all(is_name).then_some(())?;
        let outcome = (fewest_parts..=parts.len().min(16)).rev().find_map(|count| {
            self.probe.under(Question::Ending(parts[count - 1])).next()?;
            dotted_name(self.probe, self.file, &parts[..count].join("."))
        })?;
        let place = self.probe.path_of(outcome.target()?).cloned();
        Some(Located { outcome, place, base: Base::Name })
    }

    fn task(&mut self, file_name: &str) -> Option<Located> {
        let mut manifests = self.file.ancestors().skip(1).filter_map(|it| it.join(file_name));
        let (manifest, text) =
            manifests.find_map(|it| Some((it.clone(), self.probe.text(&it)?.ok()?)))?;
        let outcome = match defines_task(file_name, &text, self.path) {
            true => self.probe.file(&manifest, Rule::Task)?,
            false => Outcome::Unchecked,
        };
        Some(Located { outcome, place: Some(manifest), base: Base::Name })
    }

    /// What a path from the file's own folder would name.
    pub(super) fn absent(&mut self) -> Option<Located> {
        let place = self.folder().join(self.path);
        Some(Located { outcome: Outcome::Unchecked, place, base: Base::OwnFolder })
    }

    /// What a look-up gives if it finds nothing. `text` is that of the file.
    pub(super) fn lacking(&mut self, lookup: &Lookup, text: &str) -> Option<Located> {
        let is_from_own_folder = matches!(lookup.places, [Place::Folder | Place::Above, ..])
            && !self.path.starts_with('/');
        let mut located = if is_from_own_folder { self.absent()? } else { Located::unknown() };
        if !lookup.is_hard {
            return Some(located).filter(|_| is_explicitly_relative(self.path));
        }
        let is_the_hosts = matches!(lookup.cue, Cue::Host);
        if is_the_hosts && !is_from_own_folder {
            located.place = self.file.root().join(self.path.trim_start_matches('/'));
        }
        let is_built = |probe: &mut Probe<'_>| {
            located.place.as_ref().is_none_or(|it| probe.would_be_ignored(it))
        };
        if (is_the_hosts && !is_built(self.probe))
            || (!is_the_hosts && self.is_surely_missing(lookup, text))
        {
            located.outcome = Outcome::Missing;
        }
        Some(located)
    }

    /// Whether no build, library or server could be what supplies the file.
    fn is_surely_missing(&mut self, lookup: &Lookup, text: &str) -> bool {
        let path = self.path.trim_start_matches('/');
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_own_work = FileCategory::of(self.file).is_none()
            && crate::Role::of(self.file) != crate::Role::Test
            && self.probe.sites().of(self.file).is_none();
        let is_a_file = name.rfind('.').is_some_and(|dot| dot > 0) && !path.starts_with(['~', '@']);
        if !is_own_work || !is_a_file || self.has_a_namesake(name) {
            return false;
        }
        let folder = match lookup.places.first() {
            Some(&Place::Named(searched)) => {
                // A theme's override is rendered by another engine, from other folders.
                let is_a_template = self.file.ancestors().any(|it| it.name() == "templates");
                return (is_a_template || LanguageInfo::of(self.file.name()).is_some())
                    && !text.contains("ignore missing")
                    && self.is_own_folder(searched, folders);
            }
            // An address in a template starts from whichever route shows it.
            _ if is_web_format(self.file.name())
                && (text.contains("{{") || text.contains("{%")) =>
            {
                None
            }
            _ if self.path.starts_with('/') && self.folder() != *self.top => None,
            _ => self.folder().join(folders),
        };
        let Some(folder) =
            folder.filter(|it| self.probe.find(it).is_some_and(|it| it.1.is_folder()))
        else {
            return false;
        };
        let is_built = |it: &WorkspacePath| {
            self.probe.would_be_ignored(it) || FileCategory::of(it) == Some(FileCategory::Generated)
        };
        !folder.join(name).as_ref().is_none_or(is_built) && !self.is_named_by_a_build(name)
    }

    /// A file of that name elsewhere can be copied into place, and one of another format compiled.
    fn has_a_namesake(&mut self, name: &str) -> bool {
        const SOURCES: &str = "ts tsx mts cts jsx coffee scss sass less styl md";
        let base =
            name.strip_suffix(".d.ts").or(name.rsplit_once('.').map(|it| it.0)).unwrap_or(name);
        let is_compiled =
            [".js", ".mjs", ".cjs", ".d.ts", ".css"].iter().any(|it| name.ends_with(it));
        let sources = SOURCES.split(' ').filter(|_| is_compiled).map(|it| format!("{base}.{it}"));
        sources.chain([name.into()]).any(|it| !self.endings(&it, None).is_empty())
    }

    /// Whether a searched folder of the project has these folders for itself. A library can have
    /// templates below its own name, which the project overrides in a folder of that name.
    fn is_own_folder(&mut self, searched: &str, folders: &str) -> bool {
        let first = folders.split('/').next().unwrap_or_default();
        let is_beside = |probe: &mut Probe<'_>, name: &str| {
            let mut all = probe.under(Question::Ending(name)).take(MOST_NAMESAKES);
            Vec::from_iter(all.by_ref().filter(|it| it.1.is_folder()).map(|it| it.1.path().clone()))
        };
        let holders = is_beside(self.probe, searched);
        let mut there = holders.iter().filter_map(|it| it.join(folders));
        let Some(folder) = there.find(|it| self.probe.find(it).is_some()) else { return false };
        let is_an_own_name = is_beside(self.probe, first)
            .iter()
            .any(|it| holders.iter().all(|holder| it.below(holder).is_none()));
        let name = self.path.rsplit('/').next().unwrap_or_default();
        (first.is_empty() || is_an_own_name || matches!(first, "css" | "js" | "img" | "images"))
            && folder.join(name).is_some_and(|it| !self.probe.would_be_ignored(&it))
            && !self.is_named_by_a_build(name)
    }

    /// Whether a build script above the file spells a name, which it may then write.
    fn is_named_by_a_build(&mut self, name: &str) -> bool {
        const SCRIPTS: &str = "package.json Makefile justfile Gruntfile.js gulpfile.js build.sh \
            webpack.config.js rollup.config.js rollup.config.mjs";
        let folders = self.file.ancestors().skip(1);
        let mut scripts =
            folders.flat_map(|it| SCRIPTS.split_whitespace().filter_map(move |name| it.join(name)));
        scripts.any(|script| {
            let allowed = usize::from(script == *self.file);
            let text = self.probe.text(&script).and_then(Result::ok).unwrap_or_default();
            text.matches(name).count() > allowed
        })
    }
}

impl Probe<'_> {
    /// The nearest folder above a file that has a manifest.
    pub(crate) fn package_of(&mut self, file: &WorkspacePath) -> Option<WorkspacePath> {
        let folder = file.parent()?;
        let nearest = self.remember(&folder, |probe| {
            let has_one = manifests().any(|name| probe.holds(&folder, name));
            NearestPackage(if has_one { Some(folder.clone()) } else { probe.package_of(&folder) })
        });
        nearest.0.clone()
    }
}

struct NearestPackage(Option<WorkspacePath>);

fn manifests() -> impl Iterator<Item = &'static str> {
    Language::ALL.iter().flat_map(|it| it.info().manifests).copied()
}

/// Whether any project could have a file of this name.
pub(super) fn is_usual_name(name: &str) -> bool {
    LanguageInfo::is_entry(name) || name.starts_with("main.") || manifests().any(|it| it == name)
}

/// Whether a browser reads the addresses in a file of this name.
pub(super) fn is_web_format(name: &str) -> bool {
    UnreadFormat::of(name).is_some_and(UnreadFormat::is_of_the_web)
        || name.ends_with("manifest")
        || name.ends_with("manifest.json")
        || name == "browserconfig.xml"
}
