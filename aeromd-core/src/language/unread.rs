//! The formats that are no nodes: those that can hold references, and binary ones.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{FileKind, Language, LanguageInfo, extension};

/// A source or document format whose references are not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadFormat {
    /// Its extension, in lower case.
    pub extension: &'static str,
    reach: Reach,
}

/// What a format's references can lead to, besides other unread files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nothing,
    /// The code of one family.
    Only(Language),
    /// Images and other files in no language.
    Assets,
    /// Those, and the code of one family.
    Code(Language),
    /// Those, pages and scripts.
    Web,
    Everything,
}

#[rustfmt::skip]
const FORMATS: &[(Reach, &str)] = &[
    (Reach::Everything, "adoc asciidoc org tex typ qmd rmd textile mediawiki pod rdoc mdoc svx"),
    (Reach::Web, "html htm xhtml njk liquid hbs ejs pug erb jinja jinja2 j2 twig tmpl gohtml ftlh mustache"),
    (Reach::Code(Language::JavaScript), "coffee marko gjs gts res elm"),
    (Reach::Code(Language::Python), "pyx pxd pxi pyw"),
    (Reach::Assets, "css scss sass less styl php dart zig"),
    (Reach::Only(Language::Java), "kt scala groovy clj aj jsp"),
    (Reach::Only(Language::CSharp), "fs vb csx razor cshtml xaml axaml aspx ascx"),
    (Reach::Only(Language::C), "cu cuh m mm ino cppm ixx s asm y"),
    (Reach::Nothing, "kts cljs swift rb \
        pl pm lua r jl ex exs erl hrl hs ml mli nim cr d f90 sol sh bash zsh fish ps1 proto tf nix"),
];

impl UnreadFormat {
    /// The format of a file that is no node, if it can hold references. That includes a file in a
    /// language that the host chose not to parse.
    pub fn of(name: &str) -> Option<Self> {
        static BY_EXTENSION: LazyLock<BTreeMap<&str, Reach>> = LazyLock::new(|| {
            let each = |&(reach, extensions): &(Reach, &'static str)| {
                extensions.split_whitespace().map(move |extension| (extension, reach))
            };
            FORMATS.iter().flat_map(each).collect()
        });
        if let Some(info) = LanguageInfo::of(name) {
            let is_code = info.kind == FileKind::Code;
            let reach = if is_code { Reach::Code(info.family) } else { Reach::Everything };
            return Some(Self { extension: info.extension_of(name)?.0, reach });
        }
        let (&extension, &reach) =
            BY_EXTENSION.get_key_value(&*extension(name)?.to_ascii_lowercase())?;
        Some(Self { extension, reach })
    }

    /// Whether it is a programming language whose files use one another by names, and not by paths.
    pub fn is_program(self) -> bool {
        self.reach != Reach::Everything && !self.has_only_paths()
    }

    /// Whether it is HTML or a template of it.
    pub fn is_markup(self) -> bool {
        self.reach == Reach::Web
    }

    /// Whether it is that or a style sheet.
    pub fn is_of_the_web(self) -> bool {
        self.is_markup() || matches!(self.extension, "css" | "scss" | "sass" | "less" | "styl")
    }

    /// Whether it names other files only by their paths, so that a search for paths reads it.
    pub fn has_only_paths(self) -> bool {
        self.is_of_the_web() || matches!(self.extension, "sh" | "bash" | "zsh" | "fish" | "ps1")
    }

    /// Whether it is built together with a language, so that each can use what the other declares.
    pub fn is_built_with(self, language: Language) -> bool {
        self.reach == Reach::Only(language)
    }

    /// Whether a file of this format could refer to a file of that name.
    pub fn could_refer_to(self, name: &str) -> bool {
        match (self.reach, LanguageInfo::of(name)) {
            (Reach::Everything, _) => true,
            (Reach::Nothing, _) | (Reach::Only(_), None) | (Reach::Assets, Some(_)) => false,
            (_, None) => true,
            (Reach::Code(family) | Reach::Only(family), Some(info)) => info.family == family,
            (Reach::Web, Some(info)) => {
                info.kind == FileKind::Page || info.family == Language::JavaScript
            }
        }
    }
}

/// Whether a name has the extension of a known binary format. Such a file can be linked to, but
/// text scans pass over it without calling that a gap.
pub fn is_binary_format(name: &str) -> bool {
    has_extension(name, MEDIA_EXTENSIONS) || has_extension(name, OTHER_BINARY_EXTENSIONS)
}

/// Whether a name is that of a picture, a recording or a document that is there to be linked to.
pub fn is_attachment(name: &str) -> bool {
    has_extension(name, MEDIA_EXTENSIONS) || has_extension(name, &["svg"])
}

fn has_extension(name: &str, known: &[&str]) -> bool {
    extension(name).is_some_and(|written| known.iter().any(|it| it.eq_ignore_ascii_case(written)))
}

#[rustfmt::skip]
const MEDIA_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "icns", "tif", "tiff", "heic", "psd",
    "mp3", "mp4", "m4a", "mov", "avi", "mkv", "webm", "wav", "ogg", "flac",
    "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "epub",
];

#[rustfmt::skip]
const OTHER_BINARY_EXTENSIONS: &[&str] = &[
    "woff", "woff2", "ttf", "otf", "eot",
    "zip", "gz", "tgz", "bz2", "xz", "lzma", "zst", "br", "7z", "rar", "tar", "jar", "whl", "egg", "vsix",
    "so", "dylib", "dll", "exe", "o", "a", "lib", "class", "wasm", "node", "pyc", "pyo", "pyd", "bin",
    "mo", "db", "sqlite", "sqlite3", "parquet", "npy", "npz", "pkl", "h5", "onnx", "safetensors", "gguf",
    "shp", "shx", "dbf", "lockb", "ds_store",
];
