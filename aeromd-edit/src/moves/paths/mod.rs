//! Paths that are no references of the graph: in configuration, manifests, strings and prose.
//!
//! One is repaired where it is known what it starts from. Any other that goes stale is listed.

mod addresses;
mod anchored;
mod patterns;
mod unplaced;

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{Language, LanguageInfo, Scope, WorkspacePath};
use aeromd_parse::symbols::Passage;

use self::addresses::Addresses;
use self::unplaced::Unplaced;
use super::undiscovered::SUBMODULES;
use super::{Mover, Repairs, is_ignore_file};
use crate::mentions::occurrences;
use crate::text::{Edits, Text};
use crate::{EditError, Mention};

/// The settings whose values are paths, so that a bare word there is one.
#[rustfmt::skip]
const PATH_SETTINGS: &[&str] = &[
    "baseUrl", "context", "default-members", "directory", "docs_dir", "exclude", "extraPaths", "file",
    "files", "include", "members", "module", "mypy_path", "packages", "path", "paths", "pythonpath", "root",
    "rootDir", "rootDirs", "roots", "source", "source_roots", "src", "srcDir", "testpaths", "typeRoots",
    "where", "working-directory", "workspaces",
];

enum Finding {
    Edit(WorkspacePath, Bytes<usize>, String),
    Mention(Mention),
    /// A mention that the program or its build may act on.
    Stale(Mention),
    /// A pattern that will no longer hold a file.
    LeftPattern(Mention),
}

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    let files = mover.before.files();
    let without_ending =
        files.iter().filter_map(|it| it.parent()?.join(it.name().rsplit_once('.')?.0));
    let search = Search {
        mover,
        moving: mover.moves.files(mover.before),
        modules: without_ending.collect(),
        addresses: Addresses::new(mover),
        unplaced: Unplaced::new(mover),
        known: files.iter().cloned().chain(mover.before.folders()).collect(),
        edits: &repairs.edits,
    };
    let found =
        mover.before.select(&Scope::default(), mover.task)?.scan(mover.task, |path, source| {
            Ok(search.in_text(&Text::new(mover.before, path, source.as_str(), mover.task)))
        })?;
    for finding in found.items {
        match finding {
            Finding::Edit(file, bytes, new) => repairs.edits.add(&file, bytes, new),
            Finding::Mention(mention) => repairs.draft.mentions.push(mention),
            Finding::Stale(mention) => {
                let message =
                    format!("`{}` may be a path that the move makes stale; check it", mention.text);
                repairs.leave(&mention.path, mention.range, message);
                repairs.draft.mentions.push(mention);
            }
            Finding::LeftPattern(Mention { path, range, text }) => {
                let message = format!("a file that moves will no longer fit `{text}`; check it");
                repairs.leave(&path, range, message);
            }
        }
    }
    Ok(())
}

/// Whether the paths in a file are there for a tool to follow.
pub(super) fn is_configuration(path: &WorkspacePath) -> bool {
    #[rustfmt::skip]
    const ENDINGS: &[&str] = &[
        "bash", "bnd", "cfg", "css", "gradle", "htm", "html", "in", "ini", "json", "json5", "jsonc", "kts",
        "less", "mod", "properties", "sass", "scss", "sh", "toml", "work", "xml", "yaml", "yml",
    ];
    const NAMES: &[&str] =
        &["CODEOWNERS", "Dockerfile", "Justfile", "Makefile", "conf.py", "justfile", "setup.py"];
    let name = path.name();
    let has_ending = name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending));
    let is_hidden = name.starts_with('.') && !LanguageInfo::is_page(name);
    has_ending
        || is_hidden
        || NAMES.contains(&name)
        || (name.contains(".config.") && crate::languages::is_script(path))
}

struct Search<'a> {
    mover: Mover<'a>,
    /// The files that move.
    moving: Vec<WorkspacePath>,
    /// The files and folders.
    known: BTreeSet<WorkspacePath>,
    /// The files without their extensions.
    modules: BTreeSet<WorkspacePath>,
    addresses: Addresses,
    unplaced: Unplaced<'a>,
    edits: &'a Edits,
}

/// What a written path leads to.
struct Reading {
    /// The folder that it will start from.
    base: WorkspacePath,
    target: WorkspacePath,
    exists: bool,
}

impl Search<'_> {
    fn in_text(&self, text: &Text<'_>) -> Vec<Finding> {
        // Ignore files have a syntax of their own, and Git keeps its list of submodules itself.
        if is_ignore_file(text.path) || text.path.name() == SUBMODULES {
            return Vec::new();
        }
        let mut found = Vec::new();
        if is_configuration(text.path) {
            let left = patterns::left(self.mover, &self.moving, text);
            found.extend(left.iter().map(|it| Finding::LeftPattern(text.mention(it))));
        }
        if !self.can_go_stale(text.path, text.text) {
            return found;
        }
        let moves = self.mover.moves;
        let references = self.mover.before.facts(text.path).map_or(&[][..], |it| it.references());
        let references = references.iter().filter(|reference| {
            reference.notation() != aeromd_parse::Notation::BarePath
                || !self.mover.before.resolve(text.path, reference).is_empty()
        });
        let mut taken = Edits::default();
        references
            .flat_map(|it| [it.span(), it.target_span()])
            .for_each(|it| taken.add(text.path, it.bytes(), ""));

        for (bytes, finding) in anchored::find(self, text) {
            if !taken.overlap(text.path, &bytes) {
                found.extend(finding);
                taken.add(text.path, bytes, "");
            }
        }
        for bytes in self.addresses.stale(text) {
            if !taken.overlap(text.path, &bytes) {
                found.push(Finding::Stale(text.mention(&bytes)));
                taken.add(text.path, bytes, "");
            }
        }
        let base_url = setting(text.text, "\"baseUrl\"");
        let whole_paths =
            moves.iter().map(|(from, _)| from.relative()).filter(|it| it.contains(['.', '/']));
        let whole_paths =
            whole_paths.flat_map(|path| occurrences(text.text, path)).map(|it| (it, true));
        for (bytes, is_whole) in
            candidates(text.text).into_iter().map(|it| (it, false)).chain(whole_paths)
        {
            if taken.overlap(text.path, &bytes) || self.edits.overlap(text.path, &bytes) {
                continue;
            }
            let finding = if is_whole {
                Some(Finding::Mention(text.mention(&bytes)))
            } else {
                self.judge(text, &bytes, base_url)
            };
            if let Some(finding) = finding {
                found.push(finding);
                taken.add(text.path, bytes, "");
            }
        }
        found
    }

    /// A quick test that spares most files and words the search.
    fn can_go_stale(&self, file: &WorkspacePath, written: &str) -> bool {
        self.mover.moves.takes(file)
            || self.unplaced.may_show(file)
            || self.mover.moves.stems().any(|it| written.contains(it))
    }

    fn judge(
        &self,
        text: &Text<'_>,
        bytes: &Bytes<usize>,
        base_url: Option<&str>,
    ) -> Option<Finding> {
        let written = &text.text[bytes.clone()];
        if !self.can_go_stale(text.path, written) {
            return None;
        }
        let is_setting = is_configuration(text.path);
        let is_path = (written.contains(['.', '/'])
            && (is_setting || written.contains(char::is_alphanumeric)))
            || (is_setting && is_value_of_a_path(text.text, bytes.start));
        let reading = is_path.then(|| self.read(text, written, base_url))?;
        if reading.as_ref().is_none_or(|it| !it.exists) && self.unplaced.is_stale(text, bytes) {
            return Some(Finding::Stale(text.mention(bytes)));
        }
        let Reading { base, target, exists } = reading?;
        let respelled = self.respelled(written, &base, &target)?;
        let is_code = LanguageInfo::of(text.path.name())
            .is_some_and(|it| it.kind == aeromd_core::FileKind::Code);
        // A component's markup and style sheet name files as a string does.
        let is_string =
            || !is_code || matches!(text.passage(bytes.start).0, Passage::String | Passage::Markup);
        let is_exact = self.known.contains(&target)
            || written.starts_with("../")
            || (exists && written.starts_with("./"));
        let is_safe = !respelled.contains(['"', '\'', '`', '\\', '\n'])
            && (!respelled.contains(' ') || is_quoted(text.text, bytes));
        Some(match text.mention(bytes) {
            _ if is_setting && is_exact && is_safe && is_string() => {
                Finding::Edit(text.path.clone(), bytes.clone(), respelled)
            }
            _ if is_code
                && matches!(text.passage(bytes.start).0, Passage::Name | Passage::Inert) =>
            {
                return None;
            }
            mention if exists && (is_setting || is_code) && is_string() => Finding::Stale(mention),
            mention => Finding::Mention(mention),
        })
    }

    /// A path starts from its file's folder, or else from that of its package or from the root.
    fn read(&self, text: &Text<'_>, written: &str, base_url: Option<&str>) -> Option<Reading> {
        let folder = text.path.parent()?;
        let is_explicit = matches!(written.split('/').next(), Some("." | ".."));
        let has_manifest = |folder: &WorkspacePath| {
            let names = Language::ALL.iter().flat_map(|it| it.info().manifests);
            names.filter_map(|it| folder.join(it)).any(|it| self.known.contains(&it))
        };
        let base_url = base_url.filter(|it| *it != written).and_then(|it| folder.join(it));
        // Saved codemaps and workflows name files from the root.
        let is_about_the_root = text.path.relative().starts_with('.');
        let further =
            [folder.ancestors().find(has_manifest), Some(folder.root())].into_iter().flatten();
        let further = further.filter(|_| {
            is_about_the_root || (written.contains('/') && !written.starts_with("../"))
        });
        let reading = |base: WorkspacePath| {
            let target = base.join(written)?;
            let exists = self.known.contains(&target)
                || (written.contains('/') && self.modules.contains(&target));
            let base = if base == folder {
                self.mover.moved(text.path).parent()?
            } else {
                self.mover.moved(&base)
            };
            Some(Reading { base, target, exists })
        };
        let mut readings =
            [folder.clone()].into_iter().chain(base_url).chain(further).filter_map(reading);
        readings.find(|it| it.exists).or_else(|| reading(folder.clone()).filter(|_| is_explicit))
    }

    /// The path afterwards, in the same style, if it is another.
    fn respelled(
        &self,
        written: &str,
        base: &WorkspacePath,
        target: &WorkspacePath,
    ) -> Option<String> {
        let mover = self.mover;
        let without_ending =
            |path: &WorkspacePath| path.parent()?.join(path.name().rsplit_once('.')?.0);
        let mut modules = mover.moves.iter().filter(|(from, _)| {
            !self.known.contains(target) && without_ending(from).as_ref() == Some(target)
        });
        let new =
            modules.find_map(|(_, to)| without_ending(to)).unwrap_or_else(|| mover.moved(target));

        if base.join(written).as_ref() == Some(&new) {
            return None;
        }
        let path = new.relative_to(base)?;
        let path = if path.is_empty() { "." } else { path.trim_end_matches('/') };
        let dot = if written.starts_with('.') && written.contains("./") && !path.starts_with('.') {
            "./"
        } else {
            ""
        };
        Some(format!("{dot}{path}{}", if written.ends_with('/') { "/" } else { "" }))
    }
}

/// Each word and each quoted text that could be a path. Of a pattern, its fixed start.
fn candidates(text: &str) -> Vec<Bytes<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || "._-/@+~".contains(c);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(is_part).map(|found| at + found) {
        at = text[start..].find(|c| !is_part(c)).map_or(text.len(), |length| start + length);
        let (word, before) = (&text[start..at], text[..start].chars().next_back());
        let quoted = before.filter(|it| matches!(it, '"' | '\'')).and_then(|quote| {
            let rest = &text[start..text.floor_char_boundary(start + 512)];
            Some(rest.split_once(quote)?.0)
                .filter(|it| it.len() > word.len() && !it.contains(['\n', '*']))
        });
        found.extend(quoted.map(|it| start..start + it.len()));
        let word = match word {
            _ if text[at..].starts_with(['*', '{', '$']) => {
                &word[..word.rfind('/').map_or(0, |it| it + 1)]
            }
            // A full stop after a path ends the sentence.
            _ if !word.ends_with("..") && word != "." => word.trim_end_matches('.'),
            _ => word,
        };
        // In `${root}/src` and `<rootDir>/src`, the variable is what the path starts from.
        let skipped = usize::from(word.starts_with('/') && matches!(before, Some('}' | '>' | ')')));
        let is_whole =
            !word[skipped..].starts_with('/') && before != Some('*') && word.len() > skipped;
        found.extend(is_whole.then(|| start + skipped..start + word.len()));
    }
    found
}

fn is_quoted(text: &str, bytes: &Bytes<usize>) -> bool {
    text[..bytes.start].ends_with(['"', '\'']) && text[bytes.end..].starts_with(['"', '\'', '*'])
}

/// The first string after a key.
fn setting<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.split_once(key)?.1.split('"').nth(1)
}

/// Whether the nearest key before an offset is one whose values are paths.
fn is_value_of_a_path(text: &str, at: usize) -> bool {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(1024))..at];
    let Some(key) =
        before.rfind([':', '=', '>']).map(|end| before[..end].trim_end_matches(['"', '\'', ' ']))
    else {
        return false;
    };
    let rest = text[at..].trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
    let is_alone = rest.is_empty() || rest.starts_with(['"', '\'', ',', ']', '<', '\n', '\r']);
    let is_key = rest.trim_start_matches(['"', '\'', ' ']).starts_with([':', '=']);
    let key =
        key.rsplit(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next().unwrap_or_default();
    is_alone && !is_key && PATH_SETTINGS.contains(&key)
}
