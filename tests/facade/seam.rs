//! A programming language is named only in its own files, and in the lists that register languages.

use aeromd::Workspace;

const LANGUAGES: &[&str] =
    &["cpp", "csharp", "go", "java", "javascript", "python", "rust", "typescript"];

/// The formats that hold code, and so say in which language.
const HOSTS: &[&str] = &["component", "markdown", "notebook"];

const REGISTRATION_LISTS: &[&str] = &[
    "aeromd-core/src/language/mod.rs",
    "aeromd-core/src/language/table.rs",
    "aeromd-core/src/language/unread.rs",
    "aeromd-edit/src/languages/mod.rs",
    "aeromd-graph/src/index/outcome.rs",
    "aeromd-graph/src/resolve/mod.rs",
    "aeromd-ide/src/lib.rs",
    "aeromd-parse/src/dialect.rs",
    "aeromd-parse/src/lib.rs",
    "aeromd-parse/src/reference.rs",
    "aeromd-search/src/passages/definitions/mod.rs",
    "aeromd-symbols/src/languages/mod.rs",
];

/// Whether a line of Rust has a language in an identifier, outside its strings and comments.
fn names_a_language(line: &str) -> bool {
    let code = String::from_iter(line.split('"').step_by(2));
    let code = code
        .split("//")
        .next()
        .unwrap()
        .replace("JavaScript", "Javascript")
        .replace("TypeScript", "Typescript")
        .replace("CSharp", "Csharp");
    let spaced = String::from_iter(
        code.chars().map(|it| if it.is_uppercase() { format!(" {it}") } else { it.into() }),
    );
    // `go` is a verb too, and a crate has `rust` in its name.
    let spaced = spaced
        .replace("go_", "")
        .replace("xxhash_rust", "")
        .replace("rust_stemmers", "")
        .to_lowercase();
    spaced.split(|it: char| !it.is_alphanumeric()).any(|word| LANGUAGES.contains(&word))
}

#[test]
fn a_language_is_seen_in_any_kind_of_name() {
    for line in
        ["Language::Go => 1", "if is_python(file) {", "java::source_set(x)", "Rule::RustModule"]
    {
        assert!(names_a_language(line), "{line}");
    }
    assert!(!names_a_language("history.go_back(\"a.go\") // As in Go."));
}

#[test]
fn no_shared_file_names_a_language() {
    let builder = Workspace::builder().folder(env!("CARGO_MANIFEST_DIR")).unwrap();
    let snapshot = builder.languages(&[]).open().unwrap().snapshot();
    let (mut shared, mut faults) = (snapshot.files(), Vec::new());
    shared.retain(|path| {
        let steps: Vec<_> = path.as_str().split(['/', '.']).collect();
        let is_a_languages = steps
            .iter()
            .any(|step| LANGUAGES.contains(step) || *step == "c" || HOSTS.contains(step));
        steps.contains(&"src")
            && steps.ends_with(&["rs"])
            && !is_a_languages
            && !REGISTRATION_LISTS.contains(&path.as_str())
    });
    assert!(shared.len() > 300);
    for path in shared {
        let text = snapshot.read(&path).unwrap();
        let lines =
            text.as_str().lines().take_while(|line| !matches!(*line, "#[cfg(test)]" | "#[test]"));
        // A string that goes on over several lines ends each with a backslash.
        let code = lines.zip(1..).filter(|(line, _)| {
            !line.ends_with('\\') && line.matches('"').count().is_multiple_of(2)
        });
        faults.extend(
            code.filter(|it| names_a_language(it.0))
                .map(|(line, number)| format!("{path}:{number}: {line}")),
        );
    }
    assert!(faults.is_empty(), "move these behind a seam:\n{}", faults.join("\n"));
}
