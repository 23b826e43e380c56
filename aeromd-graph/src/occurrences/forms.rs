//! The ways in which a word can name a file or a folder.

use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, occurrences};
use aeromd_core::{FileKind, LanguageInfo, UnreadFormat, WorkspacePath, is_attachment};

use super::{Doubt, Text, is_configuration};
use crate::index::{Question, stem};

/// The sources of which a build makes programs and objects that it names without their endings.
const COMPILED: &[&str] = &[".c", ".cc", ".cpp", ".cxx"];
/// The endings of some sources, and those of what a build makes of them.
const BUILDS: &[(&[&str], &[&str])] = &[
    (COMPILED, &[".o", ".lo", ".obj"]),
    (&[".ts", ".tsx", ".mts", ".cts"], &[".js", ".mjs", ".cjs", ".d.ts"]),
    (&[".scss", ".sass", ".less"], &[".css"]),
];

/// A style sheet's partial is named without its underscore too.
pub(super) fn without_extension(name: &str) -> &str {
    let name = name.strip_prefix('_').filter(|_| name.ends_with("ss")).unwrap_or(name);
    name.rsplit_once('.').map(|it| it.0).filter(|it| !it.is_empty()).unwrap_or(name)
}

/// A word of a text that holds a subject's name.
pub(super) struct Word<'a> {
    /// The whole word.
    pub(super) bytes: Bytes<usize>,
    /// The folders before the name, with their last slash.
    pub(super) folders: &'a str,
    /// What follows the name without its extension.
    rest: &'a str,
    pub(super) is_quoted: bool,
}

impl Word<'_> {
    /// How a word could name a subject.
    pub(super) fn form(&self, text: &Text<'_>, subject: &WorkspacePath) -> Option<Form> {
        let (name, own) = (subject.name(), UnreadFormat::of(subject.name()));
        let extension = name.rsplit_once(without_extension(name)).map_or("", |it| it.1);
        let unread = UnreadFormat::of(text.path.name())
            .filter(|it| text.kind().is_none() && !it.has_only_paths());
        if unread.is_some_and(|it| {
            Some(it) == own || (LanguageInfo::of(name).is_some() && it.could_refer_to(name))
        }) {
            return Some(Form::Unread);
        }
        let fits = has_folders(subject, self.folders);
        if fits && is_a_choice(text.around(&self.bytes)) {
            return Some(Form::Address);
        }
        if text.snapshot().is_folder(subject) {
            return self
                .folder_form(text, subject, self.rest.strip_prefix(extension)?)
                .filter(|_| fits);
        }
        if self.rest == extension
            && (extension.len() > 1
                || self.folders.contains('/')
                || name.starts_with(['.'])
                || !name.starts_with(char::is_lowercase))
        {
            // A build can copy any other file to a folder that we do not know.
            let could_be_it = fits || !LanguageInfo::is_page(name);
            return (could_be_it && !self.folders.contains("node_modules/")).then_some(Form::Path);
        }
        let is_for_tools =
            !matches!(text.kind(), Some(FileKind::Code)) || is_configuration(text.path);
        let has_folder = self.folders.contains(|c: char| c.is_alphanumeric() || "~@".contains(c));
        let is_page = LanguageInfo::is_page(name);
        let is_built = BUILDS
            .iter()
            .any(|(sources, outputs)| sources.contains(&extension) && outputs.contains(&self.rest));
        // Only some kinds of file are ever asked for without their extensions.
        let can_be_bare = own.is_some()
            || aeromd_parse::data::Format::of(name).is_some()
            || matches!(extension, ".properties" | ".sql" | ".txt");
        match self.rest.trim_end_matches('/') {
            _ if is_built => Some(Form::Address).filter(|_| text.kind().is_none()),
            // Where a script has the whole name too, the rest is a target that is only called alike.
            "" if self.folders.is_empty() && COMPILED.contains(&extension) => {
                let is_bare = || occurrences(text.text, name).next().is_none();
                (text.is_build_script() && is_bare()).then_some(Form::Address)
            }
            _ if !can_be_bare => None,
            "" | ".html" if is_page => {
                let is_address =
                    !self.folders.is_empty() || text.around(&self.bytes).0.ends_with(":doc:`");
                let is_from_code = text.kind() == Some(FileKind::Code) && !self.is_quoted;
                (is_address && fits && (is_for_tools || is_from_code || self.folders.is_empty()))
                    .then_some(Form::Address)
            }
            "" if has_folder && fits => {
                let is_route =
                    self.folders.starts_with('/') && text.snapshot().loader_of(subject).is_none();
                (!is_route).then_some(Form::Address)
            }
            "" if self.folders.is_empty()
                && self.is_quoted
                && text.kind() == Some(FileKind::Code) =>
            {
                let is_looked_up = LanguageInfo::of(name).is_none()
                    && !is_attachment(name)
                    && own.is_none_or(UnreadFormat::is_markup);
                is_looked_up.then_some(Form::Stem)
            }
            _ => None,
        }
    }

    fn folder_form(&self, text: &Text<'_>, folder: &WorkspacePath, rest: &str) -> Option<Form> {
        let is_code = text.kind() == Some(FileKind::Code) && !is_configuration(text.path);
        let (before, after) = text.around(&self.bytes);
        if rest.is_empty() && self.folders.is_empty() {
            let line = format!("{before}{after}").to_ascii_lowercase();
            let is_about_files = ["path", "dir", "folder", "join", "cd ", "glob", "static"]
                .iter()
                .any(|it| line.contains(it));
            let is_key = after.trim_start_matches(['"', '\'']).trim_start().starts_with([':', '=']);
            let is_operand = text.kind().is_none()
                && !text.is_markup()
                && !self.is_quoted
                && before.contains([' ', '\t'])
                && text.doubt_at(self.bytes.start) == Doubt::Setting
                && aeromd_parse::data::Format::of(text.path.name()).is_none();
            return (!is_key && ((is_about_files && (self.is_quoted || !is_code)) || is_operand))
                .then_some(Form::Address);
        }
        let next = if rest.is_empty() { "" } else { rest.strip_prefix('/')?.split('/').next()? };
        let is_there = next.is_empty()
            || folder.join(next).is_some_and(|it| {
                text.snapshot().index().under(Question::Stem(stem(it.as_str()))).next().is_some()
            });
        let is_route = self.folders.starts_with('/') && !rest.contains('.');
        let holds_routes = || {
            let files = text.snapshot().files();
            let mut inside = files.iter().filter(|it| it.below(folder).is_some());
            inside.any(|it| {
                LanguageInfo::is_page(it.name()) || text.snapshot().loader_of(it).is_some()
            })
        };
        ((is_there || (!is_code && !rest.contains('@')))
            && (!is_route || (!is_code && !text.is_markup()) || holds_routes()))
        .then_some(Form::Path)
    }
}

/// Whether a word between these texts is one of a pattern's choices, as in `{src,test}/*.js`.
fn is_a_choice((before, after): (&str, &str)) -> bool {
    let Some(((start, earlier), (later, end))) = before.rsplit_once('{').zip(after.split_once('}'))
    else {
        return false;
    };
    let is_a_list = |part: &str| part.chars().all(|c| is_word(c) || ",./-*".contains(c));
    (earlier.ends_with(',') || later.starts_with(','))
        && is_a_list(earlier)
        && is_a_list(later)
        && (start.ends_with('/') || end.starts_with(['/', '.']))
}

/// How a word could name a subject.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// It ends in its name, or goes through it.
    Path,
    /// It is its path with no extension, or with the one that a build gives it.
    Address,
    /// It is a string of its name with no extension.
    Stem,
    /// It is in a language whose imports are not read.
    Unread,
}

/// The word around some bytes, if they are a whole name in it or that up to a dot.
pub(super) fn word_around(text: &str, stem: Bytes<usize>) -> Option<Word<'_>> {
    const LONGEST: usize = 300;
    let is_part = |c: char| is_word(c) || "._-/@+~".contains(c);
    let before = &text[text.ceil_char_boundary(stem.start.saturating_sub(LONGEST))..stem.start];
    let after = &text[stem.end..text.floor_char_boundary(stem.end + LONGEST)];
    let is_joined = |c: char| is_word(c) || c == '-';
    let before = before.strip_suffix('_').filter(|it| !it.ends_with(is_joined)).unwrap_or(before);
    if before.ends_with(|c| is_joined(c) || c == '.' || c == '@') && !before.ends_with("\\n")
        || after.starts_with(is_joined)
    {
        return None;
    }
    let folders =
        if before.ends_with('/') { &before[before.trim_end_matches(is_part).len()..] } else { "" };
    let rest = after.split(|c| !is_part(c)).next().unwrap_or_default().trim_end_matches('.');
    let underscore = usize::from(text[..stem.start].ends_with('_'));
    let bytes = stem.start - underscore - folders.len()..stem.end + rest.len();
    let is_quoted = text[..bytes.start].ends_with(['"', '\'', '`'])
        && text[bytes.end..].starts_with(['"', '\'', '`']);
    Some(Word { bytes, folders, rest, is_quoted })
}

/// Whether the folders that are written before a name end those of a path.
pub(super) fn has_folders(path: &WorkspacePath, written: &str) -> bool {
    let written =
        written.rsplit('/').skip(1).take_while(|it| !matches!(*it, "" | "." | ".." | "@" | "~"));
    let mut own = path.relative().rsplit('/').skip(1);
    written.into_iter().all(|folder| own.next().is_none_or(|it| it == folder))
}
