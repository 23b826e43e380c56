//! Spells a path the way that an older one was written.

use std::borrow::Cow;

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::{Notation, Reference};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Origin, Rule};

/// A reference that should name another file.
pub(crate) struct Respelling<'a> {
    pub(crate) origin: &'a Origin<'a>,
    pub(crate) reference: &'a Reference,
    /// The part that names the file, as it stands in the text.
    pub(crate) raw: &'a str,
    /// Whether it stands between `<` and `>`.
    pub(crate) is_bracketed: bool,
    /// The file that it named, and how.
    pub(crate) old: &'a WorkspacePath,
    pub(crate) rule: Rule,
    pub(crate) new: &'a WorkspacePath,
}

/// What would end a link, or change its meaning.
#[rustfmt::skip]
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'#').add(b'%').add(b'&').add(b'\'').add(b'(').add(b')').add(b':')
    .add(b'<').add(b'>').add(b'?').add(b'\\').add(b'`').add(b'|');

/// A path or a fragment as a link's destination. Letters beyond ASCII stay readable.
pub fn encode_path(path: &str) -> String {
    encoded(path, |c| !c.is_ascii())
}

fn encoded(path: &str, stays: impl Fn(char) -> bool) -> String {
    let escaped = |c: char| utf8_percent_encode(c.encode_utf8(&mut [0; 4]), UNSAFE).to_string();
    path.chars().map(|c| if stays(c) { c.into() } else { escaped(c) }).collect()
}

impl Respelling<'_> {
    /// Escapes what would end a link, and letters beyond ASCII only if the author did.
    pub(super) fn encoded(&self, path: &str) -> String {
        if let Some((scheme, rest)) = path.split_once("://").filter(|_| super::has_scheme(self.raw))
        {
            return format!("{scheme}://{}", self.encoded(rest));
        }
        let escapes_letters =
            self.raw.is_ascii() && !percent_decode_str(self.raw).decode_utf8_lossy().is_ascii();
        encoded(path, |c| match c {
            ' ' | '(' | ')' => self.is_bracketed,
            _ => !c.is_ascii() && !escapes_letters,
        })
    }
}

/// How a path was written.
pub(super) struct Style<'a> {
    pub(super) request: &'a Respelling<'a>,
    /// The old path, with its escapes undone.
    pub(super) written: Cow<'a, str>,
    /// Whether a relative path must start with a dot.
    pub(super) needs_dot: bool,
}

impl Style<'_> {
    fn notation(&self) -> Notation {
        self.request.reference.notation()
    }

    /// Ways to name the new file, the most like the old way first.
    pub(super) fn spellings(&self) -> Vec<String> {
        let Respelling { old: target, new: moved, .. } = *self.request;
        let old = self.endings(target, target).into_iter().next().unwrap_or_else(|| target.clone());
        let new = self.endings(target, moved);
        let same_base = new.iter().flat_map(|new| self.as_before(&old, new));
        // A path out of one package and into another would hide that the manifest is wrong.
        let may_be_relative =
            !matches!(self.request.rule, Rule::WorkspacePackage | Rule::BuildSource);
        let relative = new.iter().filter(|_| may_be_relative).flat_map(|new| self.relative(new));
        let slash = |path: String| {
            let names_a_file =
                (old != *target || LanguageInfo::is_page(&path)) && path.ends_with(moved.name());
            if self.written.ends_with('/') && !path.ends_with('/') && !names_a_file {
                vec![format!("{path}/"), path]
            } else {
                vec![path]
            }
        };
        same_base.chain(relative).flat_map(slash).collect()
    }

    /// `new` as the author would end it, who ended `old` as a folder, without its extension, with
    /// the extension that it compiles to, or in full. Plainer endings follow.
    fn endings(&self, old: &WorkspacePath, new: &WorkspacePath) -> Vec<WorkspacePath> {
        let last = self.written.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let last = last.to_lowercase();
        let (old_name, old_stem) = (old.name().to_lowercase(), stem(old.name()).to_lowercase());
        let (bare, full) = (Some(stem(new.name()).to_owned()), Some(new.name().to_owned()));
        let is_index = |stem: &str| ["index", "readme"].contains(&&*stem.to_lowercase());
        let names = match last.strip_prefix(&old_stem) {
            _ if last == old_name => [None, None, full],
            Some("") => [None, bare, full],
            Some(emitted) if emitted.starts_with('.') => [None, bare.map(|it| it + emitted), full],
            _ if self.notation() == Notation::Url => {
                [is_index(&old_stem).then(String::new), None, full]
            }
            _ => [is_index(&old_stem).then(String::new), bare, full],
        };
        names.into_iter().flatten().filter_map(|name| new.parent()?.join(&name)).collect()
    }

    /// `new` from the place that the old spelling started from.
    fn as_before(&self, old: &WorkspacePath, new: &WorkspacePath) -> Vec<String> {
        let segments: Vec<_> = self.written.trim_end_matches('/').split('/').collect();
        let is_bare_name = self.notation() == Notation::WikiName
            && !segments[0].starts_with('.')
            && !segments[0].is_empty();
        match self.request.rule {
            _ if self.written.starts_with('/') => vec![format!("/{}", new.relative())],
            Rule::Root if !is_bare_name || segments.len() > 1 => vec![new.relative().into()],
            Rule::UniqueName | Rule::Relative | Rule::Root if is_bare_name => {
                let all: Vec<_> = new.relative().split('/').collect();
                (segments.len().min(all.len())..=all.len())
                    .map(|count| all[all.len() - count..].join("/"))
                    .collect()
            }
            Rule::Relative | Rule::Definition | Rule::UniqueName => Vec::new(),
            // An alias stands for a folder. Each segment that ends both may be part of either.
            _ => {
                let splits = old.ancestors().zip((0..=segments.len()).rev());
                let with_alias = splits.filter_map(|(folder, kept)| {
                    let rest = Some(new.below(&folder)?).filter(|rest| !rest.is_empty());
                    Some(segments[..kept].iter().copied().chain(rest).collect::<Vec<_>>().join("/"))
                });
                // A broken reference does not tell which folder its alias stands for.
                let below_alias = new
                    .ancestors()
                    .skip(1)
                    .filter_map(|folder| Some(format!("{}/{}", segments[0], new.below(&folder)?)));
                with_alias.chain(below_alias).collect()
            }
        }
    }

    fn relative(&self, new: &WorkspacePath) -> Vec<String> {
        let Some(path) = new.relative_to(&self.request.origin.folder) else {
            return Vec::new();
        };
        match path.trim_end_matches('/') {
            // A file can have the name of a folder above the source.
            "" => vec![".".into(), format!("../{}", new.name())],
            path if path.ends_with("..") => vec![path.into(), format!("{path}/../{}", new.name())],
            path if path.split('/').next() == Some("..") => vec![path.into()],
            path if self.needs_dot || self.written.starts_with("./") => {
                vec![format!("./{path}")]
            }
            path => vec![path.into(), format!("./{path}")],
        }
    }
}

fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".d").filter(|_| name.ends_with("ts")).unwrap_or(stem)
}
