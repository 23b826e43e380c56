//! The aliases that bundlers, frameworks and test runners state as literals.

use aeromd_core::WorkspacePath;
use aeromd_parse::data::{Literal, Value, literals};
use aeromd_parse::{Dialect, Generator};

use super::files;
use super::package::Package;
use crate::index::Question;
use crate::resolve::{Outcome, Probe, Rule};

#[derive(Clone)]
struct Alias {
    name: String,
    /// Whether more segments can follow the name.
    is_prefix: bool,
    /// It is `None` where that is computed, or is another package.
    target: Option<WorkspacePath>,
}

/// The aliases in force in a folder, the nearest configuration's first.
struct Aliases(Vec<Alias>);

/// It is `Missing` if an alias fits and leads nowhere.
pub(super) fn load(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    specifier: &str,
) -> Option<Outcome> {
    let place = place(probe, source, folder, specifier)?;
    Some(
        files::load(probe, &place.root(), place.relative(), Rule::Alias)
            .unwrap_or(Outcome::Missing),
    )
}

/// The path that an alias gives a specifier.
pub(super) fn place(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    specifier: &str,
) -> Option<WorkspacePath> {
    let after = |name: &str, is_prefix: bool| {
        let rest = specifier.strip_prefix(name)?;
        (rest.is_empty() || (is_prefix && (rest.starts_with('/') || name.ends_with('/'))))
            .then_some(rest)
    };
    let mut declared = probe.config(source).aliases.iter().rev();
    if let Some((target, rest)) =
        declared.find_map(|(name, target)| Some((target, after(name, true)?)))
    {
        return source.root().join(target)?.join(rest);
    }
    if let Some(rest) = after("@site", true) {
        return probe
            .sites()
            .around(source)
            .find(|site| site.generator == Generator::Docusaurus)?
            .home()
            .join(rest);
    }
    let aliases = around(probe, folder);
    let (alias, rest) =
        aliases.0.iter().find_map(|it| Some((it, after(&it.name, it.is_prefix)?)))?;
    alias.target.as_ref()?.join(rest)
}

fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> std::sync::Arc<Aliases> {
    struct Stated(Vec<Alias>);
    probe.remember(folder, |probe| {
        let of = |folder: WorkspacePath| {
            probe.remember(&folder, |probe| Stated(stated_in(probe, &folder))).0.clone()
        };
        Aliases(folder.ancestors().flat_map(of).collect())
    })
}

fn stated_in(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Vec<Alias> {
    let mut files: Vec<_> =
        probe.under(Question::ConfigsIn(folder.as_str())).map(|(_, it)| it.path()).collect();
    files.sort_unstable();
    let (mut aliases, mut usual) = (Vec::new(), Vec::new());
    for file in files {
        let tool = file.name().split('.').next().unwrap_or_default();
        let tools = [
            "vite", "vitest", "webpack", "rspack", "rollup", "jest", "svelte", "nuxt", "astro",
            "vue",
        ];
        let Some(text) = tools.contains(&tool).then(|| probe.read(file)).flatten() else {
            continue;
        };
        let is_worth_parsing =
            tool == "nuxt" || ["alias", "moduleNameMapper"].iter().any(|key| text.contains(key));
        let script = Dialect::of(file.name())
            .filter(|_| is_worth_parsing)
            .and_then(|it| literals(&text, it).ok());
        let script = script.map(|(script, _)| script).unwrap_or_default();
        aliases
            .extend(script.anywhere("alias").flat_map(|it| listed(it, folder, tool == "svelte")));
        aliases.extend(script.anywhere("moduleNameMapper").flat_map(|it| mapped(it, folder)));
        match tool {
            "svelte" => usual.push(("$lib", "src/lib".into())),
            "vue" => usual.push(("@", "src".into())),
            "nuxt" => {
                let has_app = folder
                    .join("app")
                    .and_then(|it| probe.find(it))
                    .is_some_and(|(_, it)| it.is_folder());
                let source = script
                    .get("default.srcDir")
                    .path()
                    .unwrap_or(if has_app { "app" } else { "." }.into());
                usual.extend([
                    ("~~", ".".into()),
                    ("@@", ".".into()),
                    ("~", source.clone()),
                    ("@", source),
                    ("#shared", "shared".into()),
                ]);
            }
            _ => {}
        }
    }
    if let Some(package) = Package::at(probe, folder) {
        aliases.extend(mapped(
            Literal::from(package.manifest.jest.clone()).get("moduleNameMapper"),
            folder,
        ));
    }
    aliases.extend(usual.into_iter().map(|(name, path)| Alias {
        name: name.into(),
        is_prefix: true,
        target: folder.join(&path),
    }));
    aliases
}

/// A table of names, or Vite's list of `find` and `replacement`.
fn listed(aliases: &Literal, folder: &WorkspacePath, takes_bare_paths: bool) -> Vec<Alias> {
    let target = |value: &Literal| {
        let path = value.path().filter(|path| {
            (takes_bare_paths || path.starts_with(['.', '/'])) && !path.contains("node_modules")
        })?;
        // `require.resolve("name")` is a package.
        let is_package = matches!(&value.value, Value::Computed(name, parts) if name == "resolve" && parts.len() == 1 && !parts[0].text().is_some_and(|it| it.starts_with('.') || it.starts_with("src")));
        folder.join(path.trim_end_matches("$1").trim_end_matches('*')).filter(|_| !is_package)
    };
    let named = |name: &str, value| Alias {
        name: name.trim_end_matches(['$', '*']).into(),
        is_prefix: !name.ends_with('$'),
        target: target(value),
    };
    let entry = |item: &Literal| {
        let replacement = item.get("replacement");
        match &item.get("find").value {
            Value::Text(name) => {
                Some(Alias { name: name.clone(), is_prefix: true, target: target(replacement) })
            }
            Value::Pattern(pattern) => from_pattern(pattern, target(replacement)),
            _ => None,
        }
    };
    match &aliases.value {
        Value::List(items) => items.iter().filter_map(entry).collect(),
        _ => aliases.entries().map(|(name, value)| named(name, value)).collect(),
    }
}

/// Jest's patterns, such as `^@/(.*)$` for `<rootDir>/src/$1`.
fn mapped(mapper: &Literal, folder: &WorkspacePath) -> Vec<Alias> {
    let alias = |(pattern, value): (&str, &Literal)| {
        let path = value
            .texts()
            .next()?
            .strip_prefix("<rootDir>")
            .filter(|it| !it.contains("node_modules"))?;
        let is_plain = pattern.contains('(') == path.ends_with("$1");
        from_pattern(pattern, folder.join(path.trim_end_matches("$1"))).filter(|_| is_plain)
    };
    mapper.entries().filter_map(alias).collect()
}

/// An alias, if the regular expression is only a name and perhaps the rest of the specifier.
fn from_pattern(pattern: &str, target: Option<WorkspacePath>) -> Option<Alias> {
    let whole = pattern.trim_start_matches('^').trim_end_matches('$');
    let name = whole.trim_end_matches("(.*)").trim_end_matches("(.+)");
    let is_plain = !name.is_empty() && !name.contains(['(', '[', '*', '+', '?', '|']);
    is_plain.then(|| Alias {
        name: name.replace('\\', ""),
        is_prefix: name != whole || !pattern.ends_with('$'),
        target,
    })
}
