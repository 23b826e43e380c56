//! A Python project as a [`Package`].

use aeromd_core::words::fits;
use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::data::{Format, Literal};

use super::project::named_roots;
use crate::resolve::{Probe, nearest_file};
use crate::{Audience, Dependency, FileCategory, Package, Role};

pub(super) const MANIFESTS: &[&str] =
    &["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];

/// Well-known distributions whose modules have other names.
const MODULES: &str = "attrs=attr beautifulsoup4=bs4 djangorestframework=rest_framework \
    dnspython=dns gitpython=git grpcio=grpc opencv_python=cv2 pillow=PIL protobuf=google \
    pycryptodome=Crypto pyopenssl=OpenSSL scikit_image=skimage scikit_learn=sklearn setuptools=pkg_resources";
/// Servers, drivers, plugins and data, which nothing need import.
const IMPLICIT: &str = "*psycopg* *sql* *_plugin* *stubs asyncpg certifi colorama gevent gunicorn pip \
    pytest* setuptools types_* typing_extensions tzdata uvicorn uvloop uwsgi wheel";
/// The libraries that use others if those are installed.
const HOSTS: &str = "aiohttp celery django fastapi flask httpx matplotlib pandas pydantic pyjwt sqlalchemy \
    starlette transformers xarray";

pub(super) fn package(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Package> {
    let manifest = folder.join(MANIFESTS.iter().find(|it| probe.holds(folder, it))?)?;
    // A list of requirements below a project, as that of its docs, starts no project.
    let is_a_list = manifest.name() == "requirements.txt";
    let outer = folder.parent().and_then(|it| nearest_file(probe, &it, "pyproject.toml setup.py"));
    if (is_a_list && outer.is_some()) || probe.holds(folder, "__init__.py") {
        return None;
    }
    let text =
        probe.read(&manifest).filter(|_| manifest.name() == "pyproject.toml").unwrap_or_default();
    let data = Format::Toml.read(&text).value;
    let settings = folder.join("setup.cfg").and_then(|it| probe.read(&it)).unwrap_or_default();
    let settings = Format::Ini.read(&settings).value;
    let names =
        [data.get("project.name"), data.get("tool.poetry.name"), settings.get("metadata.name")];
    let name = names.into_iter().find_map(|it| it.text());
    let mut package = Package::new(manifest, Language::Python, name);
    package.lock_file = nearest_file(probe, folder, "uv.lock poetry.lock pdm.lock pylock.toml");
    package.dependencies = dependencies(probe, &package, &text, &data);

    let has_script = probe.holds(folder, "setup.py");
    let is_built = (name.is_some() || has_script || data.get("build-system").is_present())
        && !data.get("tool.poetry.package-mode").is(false)
        && !data.get("tool.uv.package").is(false)
        && !probe.holds(folder, "manage.py");
    if is_built {
        package.modules =
            modules(probe, &package, has_script || data.get("build-system").is_present());
    }
    let has_commands =
        ["project.scripts", "tool.poetry.scripts"].iter().any(|it| data.get(it).is_present());
    let mut tops = package.modules.iter().filter(|it| !it.0.contains('.'));
    let offers_names = tops.any(|(_, file)| {
        let imports = probe
            .facts(file)
            .is_some_and(|it| it.references().iter().any(|it| !it.names().is_empty()));
        imports || file.parent().is_some_and(|it| probe.holds(&it, "py.typed"))
    });
    if has_commands {
        package.audience = if offers_names { Audience::TopModules } else { Audience::Unknown };
    }
    Some(package)
}

fn normalized(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '.'], "_")
}

/// The public modules of the package that is named for the project or, if it `is_packaged` under other names, of all.
fn modules(
    probe: &mut Probe<'_>,
    package: &Package,
    is_packaged: bool,
) -> Vec<(String, WorkspacePath)> {
    let folder = package.folder();
    let mut roots = named_roots(probe, &folder).roots.clone();
    roots.extend(["src", "lib", "."].iter().filter_map(|it| folder.join(it)));
    roots.sort_by_key(|it| std::cmp::Reverse(it.as_str().len()));
    let mut found = Vec::new();
    for (_, record) in probe.files_below(&folder) {
        let file = record.path();
        let path = roots.iter().find_map(|it| file.below(it)).and_then(|it| it.strip_suffix(".py"));
        let Some(name) = path.map(|it| it.trim_end_matches("/__init__").replace('/', ".")) else {
            continue;
        };
        let is_public = name.split('.').all(|it| !it.starts_with('_') && !it.contains('-'));
        // A library's own helpers for tests, as in `shop/test/client.py`, are offered too.
        let is_offered = Role::of(file) == Role::Code || !name.split('.').any(|it| it == "tests");
        if is_public && is_offered && FileCategory::of(file) != Some(FileCategory::Vendored) {
            found.push((name, file.clone()));
        }
    }
    found.sort();
    let top = |name: &str| normalized(name.split('.').next().unwrap_or_default());
    let own = normalized(&package.name);
    let is_named = found.iter().any(|it| top(&it.0) == own);
    let is_a_source = |name: &str, file: &WorkspacePath| {
        let others =
            "bin conftest doc docs example examples noxfile scripts setup tasks test tests tools";
        !others.split(' ').any(|it| it == top(name)) && FileCategory::of(file).is_none()
    };
    let packages = Vec::from_iter(
        found.iter().filter(|it| it.1.name() == "__init__.py").map(|it| it.0.clone()),
    );
    found.retain(|(name, file)| match top(name) {
        top if top == own => true,
        top => is_packaged && is_a_source(name, file) && (!is_named || packages.contains(&top)),
    });
    found
}

fn dependencies(
    probe: &mut Probe<'_>,
    package: &Package,
    text: &str,
    data: &Literal,
) -> Vec<Dependency> {
    let name_in = |requirement: &str| {
        let name = requirement.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next();
        name.filter(|it| it.starts_with(char::is_alphanumeric)).map(String::from)
    };
    let listed = |item: &Literal| {
        let (bytes, requirement) = (item.span.bytes(), item.text()?);
        let quoted = bytes.start.checked_sub(1)?..bytes.end + 1;
        let dependency = Dependency::new(&name_in(requirement)?, &package.manifest, quoted);
        // A marker or an extra says that it is there for another library's sake.
        Some(Dependency { is_implicit: requirement.contains([';', '[']), ..dependency })
    };
    let keyed = |table: &Literal| {
        let entries = table.entries().filter(|it| it.0 != "python");
        Vec::from_iter(
            entries.map(|(name, it)| Dependency::keyed(name, &package.manifest, text, it.span)),
        )
    };
    let mut found =
        Vec::from_iter(data.get("project.dependencies").items().iter().filter_map(listed));
    found.extend(keyed(data.get("tool.poetry.dependencies")));
    let required = found.len();
    for key in ["project.optional-dependencies", "dependency-groups", "tool.uv.dev-dependencies"] {
        found.extend(data.get(key).all().into_iter().filter_map(listed));
    }
    found.extend(data.get("tool.poetry.group").anywhere("dependencies").flat_map(keyed));
    found.extend(keyed(data.get("tool.poetry.dev-dependencies")));
    found[required..].iter_mut().for_each(|it| it.is_for_development = true);

    let list =
        package.folder().join("requirements.txt").and_then(|it| Some((probe.read(&it)?, it)));
    if let Some((text, file)) = list {
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let entry = name_in(line)
                .map(|it| Dependency::new(&it, &file, start..start + line.trim_end().len()));
            // Such a list often pins what the others need too.
            found.extend(entry.map(|it| Dependency { is_implicit: true, ..it }));
            start += line.len();
        }
    }
    let has_a_host =
        found.iter().any(|it| HOSTS.split_whitespace().any(|host| host == normalized(&it.name)));
    for dependency in &mut found {
        let name = normalized(&dependency.name);
        dependency.is_implicit |= has_a_host
            || dependency.is_for_development
            || IMPLICIT.split_whitespace().any(|it| fits(it, &name));
        let known =
            MODULES.split_whitespace().filter_map(|it| it.strip_prefix(&name)?.strip_prefix('='));
        let bare =
            ["python_", "py", "django_"].map(|it| name.strip_prefix(it)).into_iter().flatten();
        let bare = bare.chain(
            ["_python", "_py", "_binary"].map(|it| name.strip_suffix(it)).into_iter().flatten(),
        );
        let names =
            known.chain(bare).map(String::from).chain([name.replace('_', "."), name.clone()]);
        dependency.imported_as = names.collect();
    }
    found
}
