use std::fmt;

use serde::{Deserialize, Serialize};

/// A language whose files are graph nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// `.md` and `.markdown`, in any letter case.
    Markdown,
    /// `.py` and `.pyi`.
    Python,
    /// `.js`, `.jsx`, `.mjs` and `.cjs`.
    JavaScript,
    /// `.ts`, `.tsx`, `.mts` and `.cts`.
    TypeScript,
    /// `.rs`.
    Rust,
}

impl Language {
    /// Every language, in the order that summaries list them.
    pub const ALL: &[Self] =
        &[Self::Markdown, Self::Python, Self::JavaScript, Self::TypeScript, Self::Rust];

    /// The language of a file, from its name or path.
    pub fn of(name: &str) -> Option<Self> {
        match &name[name.bytes().rposition(|byte| byte == b'.')? + 1..] {
            "py" | "pyi" => Some(Self::Python),
            "js" | "jsx" | "mjs" | "cjs" => Some(Self::JavaScript),
            "ts" | "tsx" | "mts" | "cts" => Some(Self::TypeScript),
            "rs" => Some(Self::Rust),
            other => is_one_of(other, &["md", "markdown"]).then_some(Self::Markdown),
        }
    }

    /// The lower-case name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Markdown => "markdown",
            Self::Python => "python",
            Self::JavaScript => "javascript",
            Self::TypeScript => "typescript",
            Self::Rust => "rust",
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Whether a name has the extension of a known binary format. Such a file can be linked to, but
/// text scans pass over it without calling that a gap.
#[doc(hidden)]
pub fn is_binary_format(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, BINARY_EXTENSIONS))
}

fn is_one_of(extension: &str, known: &[&str]) -> bool {
    known.iter().any(|candidate| candidate.eq_ignore_ascii_case(extension))
}

#[rustfmt::skip]
const BINARY_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "icns", "tif", "tiff", "heic", "psd",
    "mp3", "mp4", "m4a", "mov", "avi", "mkv", "webm", "wav", "ogg", "flac",
    "woff", "woff2", "ttf", "otf", "eot",
    "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "epub",
    "zip", "gz", "tgz", "bz2", "xz", "lzma", "zst", "br", "7z", "rar", "tar", "jar", "whl", "egg", "vsix",
    "so", "dylib", "dll", "exe", "o", "a", "lib", "class", "wasm", "node", "pyc", "pyo", "pyd", "bin",
    "mo", "db", "sqlite", "sqlite3", "parquet", "npy", "npz", "pkl", "h5", "onnx", "safetensors", "gguf",
    "shp", "shx", "dbf", "lockb", "ds_store",
];
