//! One row for each language: all that is known of it without reading a file.

use super::{Language, extension};

/// What there is to know about a [`Language`] without reading a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct LanguageInfo {
    /// The language.
    pub language: Language,
    /// The lower-case name that JSON uses.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// A CSS colour that shows on light and on dark.
    pub color: &'static str,
    /// What its files are for.
    pub kind: FileKind,
    /// Each extension, with the name that the Language Server Protocol gives such a file.
    pub extensions: &'static [(&'static str, &'static str)],
    /// Whole file names that are in this language, whatever their extension.
    pub file_names: &'static [&'static str],
    /// The names of the files that decide where its references lead.
    pub manifests: &'static [&'static str],
    /// The first of the languages that import one another.
    pub family: Language,
    /// The extensions that a reference leaves off, which names are filed without.
    pub implied_extensions: &'static [&'static str],
    /// The same for compiled modules, whose names carry tags: `_speed.cpython-313-darwin.so`.
    pub tagged_extensions: &'static [&'static str],
    /// The names, up to their first dot, of files that stand for their folder.
    pub entries: &'static [&'static str],
    /// The dot-separated parts of a name that mark a test, besides those of every language.
    pub test_marks: &'static [&'static str],
    /// What the name of a test can end in, before its extension.
    pub test_endings: &'static [&'static str],
    /// What a text holds if it has a test, and the line of that test or the one above it.
    pub test_signs: &'static [&'static str],
    /// Whether tests stand in the files of the code that they try.
    pub has_inline_tests: bool,
    /// The setting with which a runner tries the examples in its comments, and what such an example has.
    pub example_tests: Option<(&'static str, &'static str)>,
    /// The file in each folder that every test below it loads.
    pub test_setup: Option<&'static str>,
    /// The libraries with which a test runs code that it does not import: by its name, as a
    /// program, or through a framework's client. Each is the start of what an import says.
    pub loaders: &'static [&'static str],
    /// The libraries that only run tests, likewise.
    pub test_runners: &'static [&'static str],
    /// Whether its modules load one after another, so that a cycle among them matters.
    pub loads_in_order: bool,
    /// Whether its files are JSON that holds cells of prose and of code.
    pub has_cells: bool,
    /// The file that makes its folder an importable package.
    pub package_file: Option<&'static str>,
    /// The folders beside one of its manifests that its tools leave out.
    pub left_out_beside: &'static [&'static str],
    /// The folders at any depth below one of its manifests that its tools leave out.
    pub left_out_below: &'static [&'static str],
}

/// What the files of a language are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Prose, with headings that links can name.
    Page,
    /// A program.
    Code,
    /// An arrangement of pages, such as a site's navigation.
    Arrangement,
}

impl LanguageInfo {
    /// The row of a file's language, from its name or path.
    pub fn of(name: &str) -> Option<&'static Self> {
        let written = extension(name)?;
        let is_file_name = |known: &&str| {
            name.strip_suffix(known).is_some_and(|it| it.is_empty() || it.ends_with(['/', ':']))
        };
        // Compilers mind the case of an extension. Readers do not.
        let fits = |row: &Self, known: &str| match row.kind {
            FileKind::Code => known == written,
            _ => known.eq_ignore_ascii_case(written),
        };
        ROWS.iter().find(|row| {
            row.extensions.iter().any(|(known, _)| fits(row, known))
                || row.file_names.iter().any(is_file_name)
        })
    }

    /// Whether a file is prose, by its name or path.
    pub fn is_page(name: &str) -> bool {
        Self::of(name).is_some_and(|row| row.kind == FileKind::Page)
    }

    /// Whether a file stands for its folder, as `index.ts` does.
    pub fn is_entry(name: &str) -> bool {
        let stem = name.split('.').next().unwrap_or_default();
        Self::of(name).is_some_and(|row| row.entries.contains(&stem))
    }

    /// The family whose packages its imports name. A page imports what a site's bundler can.
    pub fn imported_family(&self) -> Language {
        if self.kind == FileKind::Page { Language::JavaScript } else { self.family }
    }

    /// Whether its files hold code among markup or cells, and not code alone.
    pub fn is_mixed(&self) -> bool {
        self.has_cells
            || matches!(self.language, Language::Vue | Language::Svelte | Language::Astro)
    }

    /// The extension of a name as this row spells it, and the protocol's name for such a file.
    pub fn extension_of(&self, name: &str) -> Option<(&'static str, &'static str)> {
        let written = extension(name)?;
        self.extensions.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(written))
    }
}

const MARKDOWN: LanguageInfo = LanguageInfo {
    language: Language::Markdown,
    name: "markdown",
    title: "Markdown",
    color: "#d6519b",
    kind: FileKind::Page,
    extensions: &[("md", "markdown"), ("markdown", "markdown")],
    file_names: &[],
    manifests: &[],
    family: Language::Markdown,
    implied_extensions: &["md", "markdown"],
    tagged_extensions: &[],
    entries: &["README", "index"],
    test_marks: &[],
    test_endings: &[],
    test_signs: &[],
    example_tests: None,
    has_inline_tests: false,
    test_setup: None,
    test_runners: &[],
    loaders: &[],
    loads_in_order: false,
    has_cells: false,
    package_file: None,
    left_out_beside: &[],
    left_out_below: &[],
};

const ARRANGEMENT: LanguageInfo = LanguageInfo {
    kind: FileKind::Arrangement,
    extensions: &[],
    implied_extensions: &[],
    entries: &[],
    ..MARKDOWN
};

const PYTHON: LanguageInfo = LanguageInfo {
    language: Language::Python,
    name: "python",
    title: "Python",
    color: "#12a07c",
    kind: FileKind::Code,
    extensions: &[("py", "python"), ("pyi", "python")],
    file_names: &[],
    manifests: &["pyproject.toml", "setup.cfg", "pyrightconfig.json", "ty.toml"],
    family: Language::Python,
    implied_extensions: &["py", "pyi", "pyx"],
    tagged_extensions: &["so", "pyd"],
    entries: &["__init__"],
    test_marks: &["conftest"],
    test_endings: &[],
    test_signs: &["def test"],
    example_tests: Some(("--doctest-modules", ">>> ")),
    has_inline_tests: false,
    test_setup: Some("conftest.py"),
    test_runners: &["__future__", "pytest", "unittest"],
    loaders: &[
        "django",
        "doctest",
        "importlib",
        "pexpect",
        "pkgutil",
        "playwright",
        "rest_framework",
        "runpy",
        "selenium",
        "subprocess",
    ],
    loads_in_order: true,
    package_file: Some("__init__.py"),
    ..MARKDOWN
};

const JAVASCRIPT: LanguageInfo = LanguageInfo {
    language: Language::JavaScript,
    name: "javascript",
    title: "JavaScript",
    color: "#d9960a",
    kind: FileKind::Code,
    extensions: &[
        ("js", "javascript"),
        ("jsx", "javascriptreact"),
        ("mjs", "javascript"),
        ("cjs", "javascript"),
    ],
    file_names: &[],
    manifests: &["package.json", "tsconfig.json", "jsconfig.json"],
    family: Language::JavaScript,
    implied_extensions: &[],
    tagged_extensions: &[],
    entries: &["index"],
    test_marks: &["test-d"],
    test_endings: &[],
    test_signs: &["describe(", "describe.", "it(", "it.each", "test(", "test."],
    has_inline_tests: false,
    test_setup: None,
    test_runners: &["@jest", "assert", "chai", "mocha", "node:assert", "node:test", "vitest"],
    loaders: &[
        "@nuxt/test-utils",
        "@playwright",
        "child_process",
        "cross-spawn",
        "execa",
        "node:child_process",
        "node:worker_threads",
        "playwright",
        "puppeteer",
        "tinyexec",
        "worker_threads",
    ],
    loads_in_order: true,
    ..MARKDOWN
};

const GO: LanguageInfo = LanguageInfo {
    language: Language::Go,
    name: "go",
    title: "Go",
    color: "#00a3d9",
    kind: FileKind::Code,
    extensions: &[("go", "go")],
    manifests: &["go.mod", "go.work"],
    family: Language::Go,
    implied_extensions: &[],
    entries: &[],
    test_signs: &["func Test", "func Example", "func Fuzz"],
    test_runners: &["testing"],
    loaders: &["os/exec", "plugin"],
    left_out_beside: &["vendor"],
    left_out_below: &["testdata"],
    ..MARKDOWN
};

const C: LanguageInfo = LanguageInfo {
    language: Language::C,
    name: "c",
    title: "C",
    color: "#5f86a8",
    kind: FileKind::Code,
    extensions: &[("c", "c"), ("h", "c")],
    family: Language::C,
    implied_extensions: &[],
    entries: &[],
    test_endings: &["_unittest", "_tests", "Test", "Tests"],
    test_signs: &["TEST", "main("],
    test_runners: &["catch2", "cmocka.h", "doctest", "gmock", "gtest", "unity.h"],
    loaders: &["dlfcn.h", "spawn.h"],
    ..MARKDOWN
};

pub(super) const ROWS: &[LanguageInfo] = &[
    MARKDOWN,
    PYTHON,
    JAVASCRIPT,
    LanguageInfo {
        language: Language::TypeScript,
        name: "typescript",
        title: "TypeScript",
        color: "#3b82e6",
        extensions: &[
            ("ts", "typescript"),
            ("tsx", "typescriptreact"),
            ("mts", "typescript"),
            ("cts", "typescript"),
        ],
        ..JAVASCRIPT
    },
    LanguageInfo {
        language: Language::Rust,
        name: "rust",
        title: "Rust",
        color: "#c2571f",
        kind: FileKind::Code,
        extensions: &[("rs", "rust")],
        file_names: &[],
        manifests: &["Cargo.toml"],
        family: Language::Rust,
        implied_extensions: &[],
        tagged_extensions: &[],
        entries: &["mod", "lib"],
        test_marks: &[],
        test_endings: &[],
        test_signs: &["#[test]", "test!(", "::test]", "::test(", "#[rstest]", "#[test_case"],
        has_inline_tests: true,
        example_tests: None,
        test_setup: None,
        test_runners: &[],
        loaders: &["assert_cmd", "snapbox", "std::process", "trybuild", "trycmd"],
        has_cells: false,
        package_file: None,
        left_out_beside: &[],
        left_out_below: &[],
        loads_in_order: false,
    },
    LanguageInfo {
        language: Language::Vue,
        name: "vue",
        title: "Vue",
        color: "#5aa832",
        extensions: &[("vue", "vue")],
        ..JAVASCRIPT
    },
    LanguageInfo {
        language: Language::Svelte,
        name: "svelte",
        title: "Svelte",
        color: "#f2632e",
        extensions: &[("svelte", "svelte")],
        ..JAVASCRIPT
    },
    LanguageInfo {
        language: Language::Astro,
        name: "astro",
        title: "Astro",
        color: "#6a62d9",
        extensions: &[("astro", "astro")],
        ..JAVASCRIPT
    },
    LanguageInfo {
        language: Language::Notebook,
        name: "notebook",
        title: "Notebooks",
        color: "#1aa3b8",
        extensions: &[("ipynb", "jupyter")],
        has_cells: true,
        implied_extensions: &[],
        tagged_extensions: &[],
        entries: &[],
        ..PYTHON
    },
    LanguageInfo {
        language: Language::Mdx,
        name: "mdx",
        title: "MDX",
        color: "#b84fc4",
        extensions: &[("mdx", "mdx")],
        implied_extensions: &["mdx"],
        ..MARKDOWN
    },
    LanguageInfo {
        language: Language::ReStructuredText,
        name: "restructuredtext",
        title: "reStructuredText",
        color: "#c9577a",
        extensions: &[("rst", "restructuredtext")],
        implied_extensions: &[],
        ..MARKDOWN
    },
    LanguageInfo {
        language: Language::Canvas,
        name: "canvas",
        title: "Canvases",
        color: "#a67c52",
        extensions: &[("canvas", "json")],
        ..ARRANGEMENT
    },
    LanguageInfo {
        language: Language::Navigation,
        name: "navigation",
        title: "Navigation",
        color: "#7f9430",
        file_names: &[
            "mkdocs.yml",
            "mkdocs.yaml",
            "properdocs.yml",
            "zensical.yml",
            "zensical.toml",
            ".pages",
            ".nav.yml",
            "_toc.yml",
            "docs.json",
            "mint.json",
        ],
        ..ARRANGEMENT
    },
    GO,
    LanguageInfo {
        language: Language::Java,
        name: "java",
        title: "Java",
        color: "#b5403a",
        extensions: &[("java", "java")],
        manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
        family: Language::Java,
        test_endings: &["Test", "Tests", "TestCase", "IT"],
        test_signs: &["@Test", "@ParameterizedTest", "void test"],
        test_runners: &["junit", "org.junit"],
        loaders: &[
            "com.google.inject",
            "io.micronaut",
            "io.quarkus",
            "java.lang.reflect",
            "java.util.ServiceLoader",
            "org.springframework",
        ],
        ..GO
    },
    LanguageInfo {
        language: Language::CSharp,
        name: "csharp",
        title: "C#",
        color: "#8f55d6",
        extensions: &[("cs", "csharp")],
        family: Language::CSharp,
        test_endings: &["Test", "Tests"],
        test_signs: &["[Fact", "[Theory", "[Test", "[DataTestMethod"],
        test_runners: &["Microsoft.VisualStudio.TestTools", "NUnit", "Xunit"],
        loaders: &[
            "Autofac",
            "MediatR",
            "Microsoft.AspNetCore",
            "Microsoft.Extensions.DependencyInjection",
            "System.Reflection",
        ],
        ..C
    },
    C,
    LanguageInfo {
        language: Language::Cpp,
        name: "cpp",
        title: "C++",
        color: "#e0526e",
        extensions: &[
            ("cc", "cpp"),
            ("cpp", "cpp"),
            ("cxx", "cpp"),
            ("hh", "cpp"),
            ("hpp", "cpp"),
            ("hxx", "cpp"),
            ("inl", "cpp"),
            ("ipp", "cpp"),
            ("tpp", "cpp"),
        ],
        ..C
    },
    LanguageInfo {
        language: Language::Other,
        name: "other",
        title: "Other files",
        color: "#7d8590",
        extensions: &[],
        family: Language::Other,
        ..ARRANGEMENT
    },
];
