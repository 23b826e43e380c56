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

pub(super) struct NamedRoots(pub(super) Vec<WorkspacePath>);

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
        NamedRoots(paths.iter().filter_map(|path| folder.join(path)).collect())
    })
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
    let of_all = tool.get("setuptools.package-dir").field("").text();
    Some(listed.chain(of_packages).chain(above_packages).chain(of_all).map(String::from).collect())
}

/// `pythonpath`, `where`, and the `=src` of `package_dir`.
fn in_ini(text: &str) -> Vec<String> {
    let settings = Format::Ini.read(text).value;
    let lines = |key| settings.anywhere(key).flat_map(Literal::texts);
    let listed = lines("pythonpath").chain(lines("where")).flat_map(str::split_whitespace);
    let of_all = lines("package_dir").filter_map(|line| Some(line.strip_prefix('=')?.trim()));
    listed.chain(of_all).map(String::from).collect()
}
