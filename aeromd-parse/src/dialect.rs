use aeromd_core::Language;

/// A [`Language`], split further where the same characters mean different things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// GitHub's Markdown, with wiki-links and frontmatter.
    Markdown,
    /// Python 3.
    Python,
    /// A Python stub, where every import is type-only.
    PythonStub,
    /// JavaScript, with JSX.
    JavaScript,
    /// TypeScript, where `<T>x` is a type assertion.
    TypeScript,
    /// TypeScript with JSX.
    Tsx,
    /// A TypeScript declaration file, where every import is type-only.
    Declarations,
    /// Rust, of any edition.
    Rust,
}

impl Dialect {
    /// The dialect of a file, from its name or path.
    pub fn of(name: &str) -> Option<Self> {
        let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        match Language::of(name)? {
            Language::Markdown => Some(Self::Markdown),
            Language::Python if ends(&[".pyi"]) => Some(Self::PythonStub),
            Language::Python => Some(Self::Python),
            Language::JavaScript => Some(Self::JavaScript),
            Language::TypeScript if ends(&[".tsx"]) => Some(Self::Tsx),
            Language::TypeScript if ends(&[".d.ts", ".d.mts", ".d.cts"]) => {
                Some(Self::Declarations)
            }
            Language::TypeScript => Some(Self::TypeScript),
            Language::Rust => Some(Self::Rust),
            _ => None,
        }
    }
}
