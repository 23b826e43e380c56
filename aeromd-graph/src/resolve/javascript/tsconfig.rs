//! A `tsconfig.json` or `jsconfig.json`, with what it extends folded in.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::{Language, WorkspacePath};
use serde::Deserialize;

use super::config::{self, best_pattern};
use super::package::{dependency, split_name};
use super::{files, workspaces};
use crate::resolve::pattern::Globs;
use crate::resolve::{Outcome, Probe, Rule, is_explicitly_relative};

/// The most files that one config may extend or refer to, which also ends a cycle.
const MAX_FILES: usize = 256;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct Config {
    extends: Option<OneOrMany>,
    compiler_options: Option<Options>,
    files: Option<Vec<String>>,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    references: Option<Vec<ProjectReference>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    base_url: Setting<String>,
    paths: Setting<BTreeMap<String, Vec<String>>>,
    root_dir: Setting<String>,
    root_dirs: Setting<Vec<String>>,
    out_dir: Setting<String>,
    declaration_dir: Setting<String>,
    custom_conditions: Setting<Vec<String>>,
    module: Setting<String>,
    module_resolution: Setting<String>,
    module_suffixes: Setting<Vec<String>>,
}

/// An option that is inherited, or stated. Stating `null` unsets an inherited one.
#[derive(Default, Deserialize)]
#[serde(from = "Option<T>")]
enum Setting<T> {
    #[default]
    Inherited,
    Stated(Option<T>),
}

impl<T> From<Option<T>> for Setting<T> {
    fn from(value: Option<T>) -> Self {
        Self::Stated(value)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`extends` must be a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

#[derive(Deserialize)]
struct ProjectReference {
    path: String,
}

/// The settings in force for one config, with every path made an id.
pub(super) struct Project {
    pub(super) conditions: Vec<String>,
    pub(super) suffixes: Vec<String>,
    /// Whether it resolves as Node does, where a file's own module format chooses the conditions.
    pub(super) follows_node: bool,
    folder: WorkspacePath,
    /// It looks everywhere for TypeScript, installed packages too, before it looks for JavaScript.
    is_node10: bool,
    base_url: Option<WorkspacePath>,
    paths: BTreeMap<String, Vec<String>>,
    /// The folder of the config that states `paths`.
    paths_folder: WorkspacePath,
    root_dir: Option<WorkspacePath>,
    root_dirs: Vec<WorkspacePath>,
    out_dirs: Vec<WorkspacePath>,
    included: Globs,
    excluded: Globs,
    references: Vec<WorkspacePath>,
}

/// A config and all that it extends, each with its folder, in order of precedence.
struct Chain<'a> {
    own_folder: &'a WorkspacePath,
    configs: Vec<(WorkspacePath, Config)>,
}

impl Project {
    /// The project that compiles `source`: the nearest that includes it, else the nearest.
    pub(super) fn of(
        probe: &mut Probe<'_>,
        source: &WorkspacePath,
        folder: &WorkspacePath,
    ) -> Option<Arc<Self>> {
        /// For each config at or above a folder, that project last and its references before it.
        struct Around(Vec<Vec<Arc<Project>>>);

        let around = probe.remember(folder, |probe| {
            let configs = folder
                .ancestors()
                .flat_map(|it| ["tsconfig.json", "jsconfig.json"].map(|name| it.join(name)));
            let groups = configs.flatten().map(|config| Self::with_references(probe, &config));
            Around(groups.filter(|group| !group.is_empty()).collect())
        });
        let includes =
            |it: &&Arc<Self>| it.included.matches(source) && !it.excluded.matches(source);
        around.0.iter().flatten().find(includes).or_else(|| around.0.first()?.last()).cloned()
    }

    /// The projects that `config` refers to, directly or not, and then its own.
    pub(super) fn with_references(probe: &mut Probe<'_>, config: &WorkspacePath) -> Vec<Arc<Self>> {
        let mut configs = vec![config.clone()];
        let mut projects = Vec::new();
        let mut next = 0;
        while let Some(config) = configs.get(next).filter(|_| next < MAX_FILES).cloned() {
            let project = probe.remember(&config, |probe| Self::read(probe, &config).map(Arc::new));
            for reference in project.iter().flat_map(|it| &it.references) {
                if !configs.contains(reference) {
                    configs.push(reference.clone());
                }
            }
            projects.extend((*project).clone());
            next += 1;
        }
        let own = projects.len().min(1);
        projects.rotate_left(own);
        projects
    }

    fn read(probe: &mut Probe<'_>, path: &WorkspacePath) -> Option<Self> {
        let folder = path.parent()?;
        let chain = Chain { own_folder: &folder, configs: read_chain(probe, path)? };
        let dir = |pick: fn(&Options) -> &Setting<String>| {
            let (base, value) = chain.option(pick)?;
            chain.locate(base, value)
        };
        let patterns = |pick: fn(&Config) -> &Option<Vec<String>>| {
            let stated =
                chain.configs.iter().find_map(|(base, it)| Some((base, pick(it).as_ref()?)));
            stated.map(|(base, patterns)| chain.locate_all(base, patterns))
        };
        let included = match (patterns(|it| &it.files), patterns(|it| &it.include)) {
            (None, None) => vec![folder.clone()],
            (files, include) => files.into_iter().chain(include).flatten().collect(),
        };
        let references =
            chain.configs.first()?.1.references.iter().flatten().filter_map(|reference| {
                let target = folder.join(&reference.path)?;
                if reference.path.ends_with(".json") {
                    Some(target)
                } else {
                    target.join("tsconfig.json")
                }
            });
        let paths = chain.option(|it| &it.paths);
        let root_dirs = chain.option(|it| &it.root_dirs);
        Some(Self {
            conditions: chain
                .option(|it| &it.custom_conditions)
                .map_or(vec![], |(_, it)| it.clone()),
            suffixes: chain.option(|it| &it.module_suffixes).map_or(vec![], |(_, it)| it.clone()),
            is_node10: chain
                .option(|it| &it.module_resolution)
                .is_some_and(|(_, mode)| matches!(mode.to_lowercase().as_str(), "node" | "node10")),
            follows_node: (chain
                .option(|it| &it.module_resolution)
                .or(chain.option(|it| &it.module)))
            .is_some_and(|(_, mode)| {
                matches!(mode.to_lowercase().as_str(), "node16" | "node18" | "node20" | "nodenext")
            }),
            base_url: dir(|it| &it.base_url),
            paths: paths.map(|(_, paths)| paths.clone()).unwrap_or_default(),
            paths_folder: paths.map_or(&folder, |(base, _)| base).clone(),
            root_dir: dir(|it| &it.root_dir),
            root_dirs: root_dirs.map_or(vec![], |(base, dirs)| chain.locate_all(base, dirs)),
            out_dirs: [dir(|it| &it.declaration_dir), dir(|it| &it.out_dir)]
                .into_iter()
                .flatten()
                .collect(),
            included: with_contents(included),
            excluded: with_contents(patterns(|it| &it.exclude).unwrap_or_default()),
            references: references.collect(),
            folder: folder.clone(),
        })
    }

    /// Applies `paths`, else `baseUrl`. It is `Missing` if an alias fits and leads nowhere.
    pub(super) fn load(
        &self,
        probe: &mut Probe<'_>,
        from: &WorkspacePath,
        specifier: &str,
    ) -> Option<Outcome> {
        let Some((key, targets, star)) = best_pattern(&self.paths, specifier) else {
            let base = self.base_url.as_ref().filter(|_| !specifier.starts_with('/'))?;
            let found = files::load(probe, base, specifier, Rule::BaseUrl)?;
            let language = |id| Language::of(probe.path_of(id)?.name());
            // A path below a package's name, as in `redux/actions`, is seldom the package's.
            let is_a_package = self.is_node10
                && split_name(specifier).0 == specifier
                && found.target().and_then(language) == Some(Language::JavaScript)
                && dependency(probe, from, specifier).is_some();
            return (!is_a_package).then_some(found);
        };
        let base = self.base_url.as_ref().unwrap_or(&self.paths_folder);
        let mut is_installed = false;
        for target in targets {
            let (rule, names_a_file) = (Rule::TsconfigPaths, Language::of(target).is_some());
            let (base, target) = anchor(&self.folder, base, &target.replacen('*', star, 1));
            let as_written =
                base.join(&target).filter(|_| names_a_file).and_then(|it| probe.file(&it, rule));
            if let Some(found) = as_written.or_else(|| files::load(probe, base, &target, rule)) {
                return Some(found);
            }
            is_installed |= target.contains("node_modules") || probe.join(base, &target).is_none();
        }
        // A bare `*` fits every package name too, so its failure shows nothing.
        let is_local = key != "*" && !is_installed;
        is_local.then_some(Outcome::Missing)
    }

    /// The paths that `paths` gives a specifier.
    pub(super) fn places(&self, specifier: &str) -> Vec<WorkspacePath> {
        let Some((_, targets, star)) = best_pattern(&self.paths, specifier) else {
            return Vec::new();
        };
        let place = |target: &String| {
            let (base, target) = anchor(
                &self.folder,
                self.base_url.as_ref().unwrap_or(&self.paths_folder),
                &target.replacen('*', star, 1),
            );
            base.join(&target)
        };
        targets.iter().filter_map(place).collect()
    }

    /// `rootDirs` are searched as if they were one folder.
    pub(super) fn load_in_root_dirs(
        &self,
        probe: &mut Probe<'_>,
        folder: &WorkspacePath,
        specifier: &str,
    ) -> Option<Outcome> {
        let path = folder.join(specifier)?;
        let rest =
            self.root_dirs.iter().filter_map(|dir| path.below(dir)).min_by_key(|it| it.len())?;
        self.root_dirs.iter().find_map(|dir| files::load(probe, dir, rest, Rule::RootDirs))
    }

    /// Each output folder, with a folder whose sources it may mirror.
    pub(super) fn output_layouts(&self) -> Vec<(WorkspacePath, WorkspacePath)> {
        let sources: Vec<_> = match &self.root_dir {
            Some(root_dir) => vec![root_dir.clone()],
            None => self.folder.join("src").into_iter().chain([self.folder.clone()]).collect(),
        };
        let pairs =
            self.out_dirs.iter().flat_map(|out| sources.iter().map(|it| (out.clone(), it.clone())));
        pairs.collect()
    }
}

/// A pattern that names a folder includes all in it.
fn with_contents(patterns: Vec<WorkspacePath>) -> Globs {
    Globs::new(patterns.into_iter().flat_map(|it| [it.join("**"), Some(it)]).flatten())
}

/// A path starts from the config that states it, or after `${configDir}` from the project's own.
fn anchor<'a>(
    own: &'a WorkspacePath,
    stating: &'a WorkspacePath,
    path: &str,
) -> (&'a WorkspacePath, String) {
    let path = path.replace('\\', "/");
    match path.strip_prefix("${configDir}") {
        Some(rest) => (own, format!(".{rest}")),
        None => (stating, path),
    }
}

impl Chain<'_> {
    fn option<T>(&self, pick: fn(&Options) -> &Setting<T>) -> Option<(&WorkspacePath, &T)> {
        self.configs.iter().find_map(|(folder, config)| {
            match pick(config.compiler_options.as_ref()?) {
                Setting::Inherited => None,
                Setting::Stated(value) => Some(value.as_ref().map(|value| (folder, value))),
            }
        })?
    }

    fn locate(&self, stating: &WorkspacePath, path: &str) -> Option<WorkspacePath> {
        let (base, path) = anchor(self.own_folder, stating, path);
        base.join(&path)
    }

    fn locate_all(&self, stating: &WorkspacePath, paths: &[String]) -> Vec<WorkspacePath> {
        paths.iter().filter_map(|path| self.locate(stating, path)).collect()
    }
}

fn read_chain(probe: &mut Probe<'_>, path: &WorkspacePath) -> Option<Vec<(WorkspacePath, Config)>> {
    let mut chain = Vec::new();
    let mut seen = Vec::new();
    let mut pending = vec![path.clone()];
    while let Some(path) = pending.pop().filter(|_| seen.len() < MAX_FILES) {
        if seen.contains(&path) {
            continue;
        }
        let (folder, mut config) = (path.parent()?, config::read::<Config>(probe, &path));
        let bases = match config.as_mut().and_then(|config| config.extends.take()) {
            Some(OneOrMany::One(base)) => vec![base],
            Some(OneOrMany::Many(bases)) => bases,
            None => Vec::new(),
        };
        // The last base has the last word, and it is taken off the stack first.
        pending.extend(bases.iter().filter_map(|base| locate_base(probe, &path, &folder, base)));
        chain.extend(config.map(|config| (folder, config)));
        seen.push(path);
    }
    (!chain.is_empty()).then_some(chain)
}

/// The file that `extends` names. Installed packages are not read, so that the graph is the same
/// before and after an install.
fn locate_base(
    probe: &mut Probe<'_>,
    config: &WorkspacePath,
    folder: &WorkspacePath,
    base: &str,
) -> Option<WorkspacePath> {
    let base = base.replace('\\', "/");
    let is_relative = is_explicitly_relative(&base);
    let (from, written) = if is_relative {
        (folder.clone(), base.clone())
    } else {
        let (name, subpath) = split_name(&base);
        let (package, subpath) =
            (workspaces::named(probe, folder, name).into_iter().next()?, format!(".{subpath}"));
        (
            package.folder.clone(),
            package.exported_path(&subpath).filter(|it| it.ends_with(".json")).unwrap_or(subpath),
        )
    };
    let mut candidates = ["", ".json", "/tsconfig.json"].into_iter();
    let found = candidates.find_map(|ending| {
        let path = probe.join(&from, &format!("{written}{ending}"))?;
        probe.file(&path, Rule::Relative).map(|_| path)
    });
    // What a framework writes there only repeats the aliases that its own configuration gives.
    let is_generated =
        ["node_modules", ".nuxt/", ".svelte-kit/"].iter().any(|it| base.contains(it));
    if found.is_none() && is_relative && !is_generated {
        let remedy = "create or generate it, or open a root that holds it";
        probe.bad_config(
            config,
            format_args!("extends `{base}`, which is not in the workspace; {remedy}"),
        );
    }
    found
}
