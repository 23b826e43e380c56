//! The references outside code and pages: one case for each row of the table of conventions.

use aeromd_core::{Scope, Task};
use aeromd_graph::{CheckOptions, ProblemCode, Verdict};

use crate::open;

/// The last file is the target, and the one before it must be all that refers to it.
#[track_caller]
fn leads(files: &[(&str, &str)]) {
    let [.., (source, text), (target, _)] = files else { unreachable!("a case has two files") };
    let found = open(files).path_references(&Scope::default(), &Task::default()).unwrap().items;
    let links = found.iter().map(|it| &it.evidence);
    let sources = links.filter(|it| it.resolution.target().is_some_and(|it| it == target));
    assert_eq!(Vec::from_iter(sources.map(|it| it.source.as_str())), [*source], "{text}");
}

fn depending_on(name: &str) -> String {
    format!(r#"{{"dependencies": {{"{name}": "1"}}}}"#)
}

#[test]
fn a_path_in_each_format_leads_to_its_file() {
    for (source, text, target) in [
        ("web/index.html", "<img src=\"img/a.png\">", "web/img/a.png"),
        ("web/a.css", "a { background: url(../img/a.png?v=2) }", "img/a.png"),
        ("web/a.scss", "@use 'parts/grid';", "web/parts/_grid.scss"),
        ("web/a.less", "@import 'grid';", "web/grid.less"),
        ("app/templates/a.j2", "{% extends 'base.j2' %}", "app/templates/base.j2"),
        ("sections/a.liquid", "{% render 'card' %}", "snippets/card.liquid"),
        ("layouts/a.html", "{{ partial \"head\" . }}", "layouts/partials/head.html"),
        (
            "r/templates/a.html",
            "<p th:replace=\"~{parts/top :: x}\">",
            "r/templates/parts/top.html",
        ),
        ("run.sh", "python \"$ROOT/tools/gen.py\"", "tools/gen.py"),
        ("Makefile", "all:\n\tsh tools/gen.sh", "tools/gen.sh"),
        ("justfile", "all:\n  sh tools/gen.sh", "tools/gen.sh"),
        ("docker/Dockerfile", "COPY --chown=1 deps.txt /app/", "deps.txt"),
        ("compose.yml", "services:\n  a:\n    env_file: a.env", "a.env"),
        (".github/workflows/a.yml", "jobs:\n  a:\n    steps:\n    - run: ./ci/t.sh", "ci/t.sh"),
        (".github/CODEOWNERS", "/src/tax.py @a", "src/tax.py"),
        ("package.json", r#"{"bin": {"a": "./bin/a"}}"#, "bin/a.js"),
        ("pyproject.toml", "[project.scripts]\na = 'tool:main'", "tool.py"),
        ("Cargo.toml", "[[bin]]\npath = 'cmd/a.rs'", "cmd/a.rs"),
        ("docs/conf.py", "html_css_files = ['a.css']", "docs/_static/a.css"),
        ("A.java", "class A { Object a = load(\"classpath:a.sql\"); }", "src/resources/a.sql"),
        ("a.js", "read(path.join(__dirname, 'data', 'a.json'))", "data/a.json"),
        ("AGENTS.md", "Follow @rules/style.md.", "rules/style.md"),
    ] {
        leads(&[(source, text), (target, "")]);
    }
}

#[test]
fn a_framework_says_where_its_calls_look() {
    let (angular, django) = (depending_on("@angular/core"), ("manage.py", ""));
    leads(&[django, ("a/views.py", "render(r, 'a/x.html')"), ("a/templates/a/x.html", "")]);
    leads(&[django, ("templates/x.html", "{% static 'a.js' %}"), ("a/static/a.js", "")]);
    leads(&[django, ("templates/x.html", "{% load x y %}"), ("a/templatetags/y.py", "")]);
    leads(&[django, ("a.sh", "./manage.py sweep"), ("a/management/commands/sweep.py", "")]);
    leads(&[("a/__init__.py", ""), ("settings.py", "X = ['a.auth.Backend']"), ("a/auth.py", "")]);
    leads(&[
        ("requirements.txt", "flask"),
        ("a/views.py", "url_for('static', filename='a.css')"),
        ("a/static/a.css", ""),
    ]);
    leads(&[
        ("pom.xml", "<groupId>org.springframework.boot</groupId>"),
        ("src/main/java/A.java", "class A { String a() { return \"list\"; } }"),
        ("src/main/resources/templates/list.html", ""),
    ]);
    leads(&[
        ("pom.xml", "<groupId>org.springframework.boot</groupId>"),
        ("src/main/java/A.java", "class A { String FORM = \"pets/form\"; }"),
        ("src/main/resources/templates/pets/form.html", ""),
    ]);
    leads(&[("package.json", &angular), ("a.ts", "C({ templateUrl: 'b.html' })"), ("b.html", "")]);
    leads(&[
        ("package.json", "{}"),
        ("vitest.config.ts", "export default { setupFiles: ['test/start'] }"),
        ("test/start.ts", ""),
    ]);
    leads(&[("pytest.ini", "[pytest]\nDJANGO_SETTINGS_MODULE = base"), ("base.py", "")]);
}

#[test]
fn a_framework_loads_files_by_their_places_only_where_it_is_used() {
    for (dependency, file, loader) in [
        ("next", "src/app/shop/page.tsx", Some("Next")),
        ("next", "src/app/shop/card.tsx", None),
        ("react", "src/app/shop/page.tsx", None),
        ("nuxt", "app/composables/cart.ts", Some("Nuxt")),
        ("@sveltejs/kit", "src/routes/a/+page.svelte", Some("SvelteKit")),
        ("vite", "index.html", Some("Vite")),
        ("jest", "src/__mocks__/a.js", Some("Jest and Vitest")),
        ("none", "tests/conftest.py", Some("pytest")),
        ("none", "jobs/nightly.js", Some("aeromd.toml")),
    ] {
        let config = ("aeromd.toml", "entries = ['jobs/*.js']");
        let snapshot = open(&[("package.json", &depending_on(dependency)), config, (file, "")]);
        let found = snapshot.loader_of(&snapshot.path(file).unwrap());
        assert_eq!(found.map(|it| it.name), loader, "{file}");
    }
}

#[test]
fn only_a_path_that_is_surely_ours_is_missing() {
    let missing = |file, text| {
        let others = [("manage.py", ""), ("templates/base.html", ""), ("web/img/a.png", "")];
        let report = open(&[&others[..], &[(file, text)]].concat()).check(&CheckOptions::default());
        report.problems.iter().any(|it| it.code == ProblemCode::Missing)
    };
    assert!(missing("views.py", "render(r, 'gone.html')"));
    assert!(missing("templates/a.html", "{% extends 'gone.html' %}"));
    assert!(missing("web/a.css", "a { background: url(img/gone.png) }"));
    assert!(missing("Dockerfile", "COPY web/gone.txt /app/"));
    for (file, text) in [
        ("views.py", "render(r, f'{name}.html')"),
        ("templates/a.html", "{% extends 'admin/gone.html' %} {% include part.name %}"),
        ("templates/a.html", "{{ title }} <img src=\"gone.png\">"),
        ("Dockerfile", "COPY --from=build web/gone.txt /app/\nRUN cat /etc/gone.conf"),
        ("templates/a.html", "{% include 'gone.html' ignore missing %}"),
        ("overrides/main.html", "{% extends 'theme.html' %}"),
        ("run.sh", "python tools/gone.py"),
        ("AGENTS.md", "Put it in `web/your-page.html`."),
    ] {
        assert!(!missing(file, text), "{text}");
    }
}

#[test]
fn a_place_that_spells_a_file_and_leads_nowhere_is_prose_or_a_doubt() {
    let snapshot = open(&[
        ("CHANGELOG.md", "Moved `old/logo.svg`."),
        ("a.py", "# logo.svg is drawn by hand.\nload('theme:logo.svg')\nicon = f'img/{name}.svg'"),
        ("img/logo.svg", ""),
        ("site/a.yml", "icon: logo.svg"),
        ("site/logo.svg", ""),
    ]);
    let (task, subject) = (Task::default(), snapshot.path("img/logo.svg").unwrap());
    let everything = snapshot.select(&Scope::default(), &task).unwrap();
    let found = everything.file_occurrences(std::slice::from_ref(&subject), &task).unwrap();
    let places = found.others[&subject].iter().map(|it| match it.verdict {
        Verdict::Doubt(reason) => format!("{}:{} {reason}", it.path, it.range.start.line + 1),
        other => format!("{}:{} {other:?}", it.path, it.range.start.line + 1),
    });
    assert_eq!(
        Vec::from_iter(places),
        ["CHANGELOG.md:1 Prose", "a.py:1 Prose", "a.py:2 string", "a.py:3 computed"]
    );
}

#[test]
fn a_path_in_a_template_is_checked_and_explained() {
    let snapshot = open(&[
        ("requirements.txt", "flask"),
        ("templates/a.html", "{% extends 'base.html' %}\n{% include 'gone.html' %}"),
        ("templates/base.html", ""),
    ]);
    let problems = snapshot.check(&CheckOptions::default()).problems;
    assert_eq!(Vec::from_iter(problems.iter().map(|it| it.target.as_deref())), [Some("gone.html")]);
    let (page, at) =
        (snapshot.path("templates/a.html").unwrap(), aeromd_core::Position::new(0, 14));
    let explained = snapshot.explain(&page, aeromd_core::Range { start: at, end: at }).unwrap();
    assert_eq!(explained[0].reference.resolution.target().unwrap(), "templates/base.html");
}
