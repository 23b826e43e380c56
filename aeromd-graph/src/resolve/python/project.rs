//! The source roots that a project's configuration names.

use std::sync::Arc;

use aeromd_core::WorkspacePath;
use aeromd_parse::data::{Format, Literal};

use crate::resolve::Probe;

/// The keys below `tool` whose values are source roots.
const KEYS: &[&str] = &[
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "setuptools.packages.find.where",
    "hatch.build.targets.wheel.sources",
    "maturin.python-source",
    "pdm.build.package-dir",
    "uv.build-backend.module-root",
    "pyright.extraPaths",
    "mypy.mypy_path",
];

pub(super) struct NamedRoots {
    pub(super) roots: Vec<WorkspacePath>,
    /// The packages whose folders have other names than they do.
    pub(super) packages: Vec<(String, WorkspacePath)>,
}

/// Those that the files in one folder name.
pub(super) fn named_roots(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<NamedRoots> {
    probe.remember(folder, |probe| {
        let mut paths =
            if folder.is_root() { probe.config(folder).source_roots.clone() } else { Vec::new() };
        paths.extend(
            folder
                .join("pyproject.toml")
                .and_then(|file| in_pyproject(probe, &file))
                .into_iter()
                .flatten(),
        );
        for name in ["setup.cfg", "pytest.ini", "tox.ini"] {
            paths.extend(
                folder
                    .join(name)
                    .and_then(|file| probe.read(&file))
                    .iter()
                    .flat_map(|text| in_ini(text)),
            );
        }
        let pytest = folder
            .join("pytest.toml")
            .and_then(|it| probe.read(&it))
            .map(|it| Format::Toml.read(&it).value);
        paths.extend(
            pytest.iter().flat_map(|it| it.get("pytest.pythonpath").texts()).map(String::from),
        );
        let (of_all, packages): (Vec<_>, Vec<_>) =
            package_folders(probe, folder).into_iter().partition(|it| it.0.is_empty());
        let roots = paths
            .iter()
            .filter_map(|path| folder.join(path))
            .chain(of_all.into_iter().map(|it| it.1));
        NamedRoots { roots: roots.collect(), packages }
    })
}

/// Setuptools' `package_dir`, in each of its three forms. The empty name stands for every package.
fn package_folders(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Vec<(String, WorkspacePath)> {
    let mut read = |name| probe.read(&folder.join(name)?);
    let project = read("pyproject.toml").map(|it| Format::Toml.read(&it).value).unwrap_or_default();
    let in_script = read("setup.py").and_then(|script| {
        let table =
            script.split_once("package_dir")?.1.trim_start_matches([' ', '=']).strip_prefix('{')?;
        Some(
            Format::Json
                .read(&format!("{{{}}}", table.split('}').next()?.replace('\'', "\"")))
                .value,
        )
    });
    let settings = read("setup.cfg").map(|it| Format::Ini.read(&it).value).unwrap_or_default();
    let tables = [project.get("tool.setuptools.package-dir")].into_iter().chain(&in_script);
    let pairs =
        tables.flat_map(Literal::entries).filter_map(|(name, path)| Some((name, path.text()?)));
    let lines = settings
        .anywhere("package_dir")
        .flat_map(Literal::texts)
        .filter_map(|it| it.split_once('='));
    pairs
        .chain(lines)
        .filter_map(|(name, path)| Some((name.trim().into(), folder.join(path.trim())?)))
        .collect()
}

fn in_pyproject(probe: &mut Probe<'_>, file: &WorkspacePath) -> Option<Vec<String>> {
    let parsed = Format::Toml.read(&probe.read(file)?).into_result();
    let note = |error| probe.bad_config(file, format_args!("is not valid: {error}; mend it"));
    let project = parsed.map_err(note).ok()?;
    let tool = project.get("tool");
    let listed = KEYS.iter().flat_map(|key| tool.get(key).texts()).flat_map(str::split_whitespace);
    let of_packages =
        tool.get("poetry.packages").items().iter().filter_map(|it| it.get("from").text());
    let above_packages = tool
        .get("hatch.build.targets.wheel.packages")
        .texts()
        .filter_map(|it| Some(it.rsplit_once('/')?.0));
    Some(listed.chain(of_packages).chain(above_packages).map(String::from).collect())
}

/// `pythonpath`, `where`, and the `=src` of `package_dir`.
fn in_ini(text: &str) -> Vec<String> {
    let settings = Format::Ini.read(text).value;
    let lines = |key| settings.anywhere(key).flat_map(Literal::texts);
    let listed = lines("pythonpath").chain(lines("where")).flat_map(str::split_whitespace);
    listed.map(String::from).collect()
}
