//! What a file is for, and whether it is the project's own work.

use std::sync::LazyLock;

use aeromd_core::{FileKind, LanguageInfo, WorkspacePath};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::resolve::source_set;

/// What a file is for, as far as its path tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Code that is no test.
    Code,
    /// Code in a folder called `test`, `tests`, `__tests__`, `spec`, `e2e` or `Shop.Tests`, or with a name such
    /// as `test_a.py`, `a_test.py`, `conftest.py`, `a.test.ts`, `a.spec.js` or `ATest.java`. Below
    /// `src/main/java` and its like, the folder after `src` decides.
    Test,
    /// Pages, and what arranges them.
    Document,
}

impl Role {
    /// The role of the file at `path`.
    pub fn of(path: &WorkspacePath) -> Self {
        let mut parts = path.name().split('.');
        let base = parts.next().unwrap_or_default();
        let info = LanguageInfo::of(path.name());
        let is_mark = |part| info.is_some_and(|it| it.test_marks.contains(&part));
        if info.is_some_and(|it| it.kind != FileKind::Code) {
            Self::Document
        } else if let Some(set) = source_set(path) {
            if set.to_ascii_lowercase().contains("test") || set == "it" {
                Self::Test
            } else {
                Self::Code
            }
        } else if path.relative().rsplit('/').skip(1).any(is_test_folder)
            || matches!(base, "tests" | "test")
            || is_mark(base)
            || info.is_some_and(|it| it.test_endings.iter().any(|end| base.ends_with(end)))
            || base.starts_with("test_")
            || base.ends_with("_test")
            || parts.any(|part| matches!(part, "test" | "spec") || is_mark(part))
        {
            Self::Test
        } else {
            Self::Code
        }
    }
}

pub(crate) fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "__tests__" | "spec" | "e2e")
        || name.split('.').skip(1).any(|it| it == "Test" || it.ends_with("Tests"))
}

/// Why a file, whatever its [`Role`], is not among those that a reader wants to see first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileCategory {
    /// A copy of another project, in a folder such as `vendor` or `third_party`.
    Vendored,
    /// A tool wrote it. Lock files are among these.
    Generated,
    /// An input of tests, in a folder such as `fixtures`, `testdata` or `playground`.
    Fixture,
    /// It is in a folder of examples, demos or benchmarks.
    Example,
}

const VENDORED: &str = "vendor vendored _vendor third_party third-party thirdparty node_modules";
const GENERATED: &str = "generated __generated__ _generated dist";
const FIXTURES: &str = "fixture fixtures __fixtures__ __testfixtures__ testdata test-data test_data \
    test_apps __snapshots__ snapshots __mocks__ playground playgrounds";
const EXAMPLES: &str = "example examples _examples demo demos samples docs_src bench benches \
    benchmark benchmarks";
const GENERATED_ENDINGS: &str = ".lock .lockb -lock.json -lock.yaml .lockfile .lock.hcl .lock.json \
    npm-shrinkwrap.json go.sum go.work.sum .bundle.js .min.js .min.css .map .snap .pb.go _pb2.py _pb2.pyi \
    _pb2_grpc.py .gen.go _gen.go .gen.ts .generated.ts";

static ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| GENERATED_ENDINGS.split(' ').collect());
static BY_FOLDER: LazyLock<FxHashMap<&str, FileCategory>> = LazyLock::new(|| {
    use FileCategory::{Example, Fixture, Generated, Vendored};
    let lists =
        [(VENDORED, Vendored), (GENERATED, Generated), (FIXTURES, Fixture), (EXAMPLES, Example)];
    lists.iter().flat_map(|&(names, kind)| names.split(' ').map(move |it| (it, kind))).collect()
});

impl FileCategory {
    /// What the path of a file tells.
    ///
    /// ```
    /// use aeromd_core::WorkspacePath;
    /// use aeromd_graph::FileCategory;
    ///
    /// let of = |path| FileCategory::of(&WorkspacePath::parse(path, 1).unwrap());
    /// assert_eq!(of("web/pnpm-lock.yaml"), Some(FileCategory::Generated));
    /// assert_eq!(of("tests/fixtures/app.py"), Some(FileCategory::Fixture));
    /// assert_eq!(of("src/main/java/com/example/App.java"), None);
    /// ```
    pub fn of(path: &WorkspacePath) -> Option<Self> {
        // The folders of a Java package are its name.
        let is_packaged = source_set(path).is_some();
        let folders = path.split().0.split('/').take_while(|&it| !(is_packaged && it == "java"));
        let of_folder = |folder: &str| BY_FOLDER.get(folder).copied();
        let is_generated = ENDINGS.iter().any(|it| path.name().ends_with(it));
        // The template of a scaffolder or a script is whole only once it has been copied.
        let is_a_tools = |it: &str| it.starts_with("create") || it == "scripts";
        let mut in_a_tool = folders.clone().skip_while(|it| !is_a_tools(it));
        let mut pairs = folders.clone().zip(folders.clone().skip(1));
        let holds_inputs = in_a_tool.any(|it| it.starts_with("template"))
            || pairs.any(|it| matches!(it, ("test" | "tests", "data")));
        let is_fixture = holds_inputs || path.name().ends_with(".example.md");
        let by_name =
            [is_generated.then_some(Self::Generated), is_fixture.then_some(Self::Fixture)];
        folders.filter_map(of_folder).chain(by_name.into_iter().flatten()).min()
    }

    /// Whether a comment at the start of a text says that a tool wrote it.
    pub fn is_marked_as_generated(text: &str) -> bool {
        let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#', '*', '<']);
        text.lines().take(10).filter(is_comment).map(str::to_ascii_lowercase).any(|line| {
            line.contains("@generated") || (line.contains("generated") && line.contains("not edit"))
        })
    }
}
