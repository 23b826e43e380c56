//! The rules by which a place only speaks of a name. Each is positive: what fits none is no prose.

use std::ops::Range as Bytes;

use aeromd_core::discovery::Patterns;
use aeromd_core::words::{fits, places};
use aeromd_core::{FileKind, Language, UnreadFormat, WorkspacePath};
use aeromd_parse::symbols::Passage;

use super::{Doubt, Text};
use crate::FileCategory;

/// Words that sentences have, and that commands and queries do not.
const SENTENCE_WORDS: &str = "a an are be been but can cannot could did does failed has have invalid \
    it its may must no of please see should that the this to unable was we were will you your";
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Whether a file tells of the past, or a tool wrote it.
pub fn is_record(path: &WorkspacePath) -> bool {
    const NAMES: &str = "changelog changes history migrating migration news release-notes release_notes releases upgrading";
    const FOLDERS: &str =
        ".changeset _posts changelog changelog.d changelogs newsfragments release-notes";
    let is_among =
        |names: &str, name: &str| names.split(' ').any(|it| it.eq_ignore_ascii_case(name));
    let (folders, name) = path.split();
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let is_text = Language::of(name).map_or(matches!(extension, "" | "txt" | "adoc"), |language| {
        language.info().kind == FileKind::Page
    });
    let is_in = |names| folders.split('/').any(|folder| is_among(names, folder));
    let migration = path.relative().split_once("migrations/").map(|it| it.1);
    (is_text && (is_among(NAMES, stem) || name.starts_with("CHANGELOG") || is_in(FOLDERS)))
        || migration.is_some_and(|it| it.contains(|c: char| c.is_ascii_digit()))
        || matches!(extension, "po" | "pot" | "xlf" | "xliff" | "patch" | "diff")
        || name.ends_with(".xlf")
        || FileCategory::of(path) == Some(FileCategory::Generated)
}

/// Whether a file holds rows or shapes, in a format that no program takes names or paths from.
pub(super) fn is_bulk_data(path: &WorkspacePath) -> bool {
    let extension = path.name().rsplit('.').next().unwrap_or_default();
    matches!(extension, "csv" | "tsv" | "svg" | "geojson" | "jsonl" | "log")
}

impl Text<'_> {
    /// Whether the whole file is history or generated output.
    pub fn is_record(&self) -> bool {
        *self.is_record.get_or_init(|| {
            is_record(self.path)
                || (self.kind().is_none()
                    && (FileCategory::is_marked_as_generated(self.text)
                        || crate::Baseline::is_one(self.text)))
        })
    }

    /// Whether it is an ignore file, or Git's own list of submodules.
    pub fn lists_patterns(&self) -> bool {
        Patterns::is_ignore_file(self.path.name()) || self.path.name() == ".gitmodules"
    }

    /// Whether it is a shell script, or the script of a build tool that is given its files by name.
    pub fn is_build_script(&self) -> bool {
        const NAMES: &str = "*.am *.bash *.cmake *.mak *.mk *.sh *akefile *akefile.* CMakeLists.txt \
            meson.build";
        self.kind().is_none() && NAMES.split(' ').any(|it| fits(it, self.path.name()))
    }

    /// Whether it is a page that coding agents are given to follow.
    pub fn instructs_an_agent(&self) -> bool {
        const NAMES: &[&str] =
            &["AGENTS.md", "CLAUDE.md", "GEMINI.md", "SKILL.md", "copilot-instructions.md"];
        let is_in_its_folder =
            |it: &str| matches!(it, ".claude" | ".cursor" | ".windsurf" | ".agents");
        NAMES.contains(&self.path.name()) || self.path.relative().split('/').any(is_in_its_folder)
    }

    /// Whether some bytes are in history, running text, a comment or a sentence in a string.
    pub fn is_prose(&self, bytes: &Bytes<usize>) -> bool {
        match self.kind() {
            _ if self.is_record() => true,
            Some(FileKind::Page) => {
                bytes.start >= aeromd_parse::body_start(self.text) && !self.is_in_tag(bytes.start)
            }
            Some(FileKind::Code) => match self.passage(bytes.start).0 {
                Passage::Comment => true,
                Passage::String => self.is_in_sentence(bytes),
                Passage::Markup => self.is_in_comment(bytes) || self.is_between_tags(bytes.start),
                Passage::Name | Passage::Inert => false,
            },
            None if UnreadFormat::of(self.path.name()).is_some_and(UnreadFormat::is_program) => {
                let is_in_string = self.around(bytes).0.matches(QUOTES).count() % 2 == 1;
                self.is_in_comment(bytes) || (is_in_string && self.is_in_sentence(bytes))
            }
            _ => {
                self.is_in_comment(bytes)
                    || (!self.is_in_tag(bytes.start) && self.is_in_sentence(bytes))
                    || (self.is_markup() && self.is_between_tags(bytes.start))
            }
        }
    }

    /// Whether some bytes of a file of code are in a fenced example of a comment, which tests can run.
    pub fn is_in_code_example(&self, bytes: &Bytes<usize>) -> bool {
        self.kind() == Some(FileKind::Code) && self.is_in_fence(bytes.start)
    }

    /// Whether a byte follows three backticks that have not been closed.
    pub fn is_in_fence(&self, offset: usize) -> bool {
        places(&self.text[..offset], "```").count() % 2 == 1
    }

    /// Why a place that is no prose and no known use is in doubt.
    pub fn doubt_at(&self, offset: usize) -> Doubt {
        match (self.kind(), UnreadFormat::of(self.path.name())) {
            (Some(FileKind::Code), _) => match self.passage(offset).0 {
                Passage::String => Doubt::String,
                Passage::Markup => Doubt::Template,
                Passage::Comment => Doubt::Example,
                Passage::Name | Passage::Inert => Doubt::Unresolved,
            },
            _ if self.is_markup() || self.is_in_tag(offset) => Doubt::Template,
            (None, Some(format)) if !format.has_only_paths() => Doubt::Unread,
            _ => Doubt::Setting,
        }
    }

    /// Whether it is HTML or a template of it.
    pub fn is_markup(&self) -> bool {
        self.kind().is_none()
            && UnreadFormat::of(self.path.name()).is_some_and(UnreadFormat::is_markup)
    }

    /// Whether a byte is inside a template's `{{ }}` or `{% %}`.
    pub fn is_in_tag(&self, offset: usize) -> bool {
        let before = self.before(offset);
        let last = |marks: [&str; 2]| marks.iter().filter_map(|it| before.rfind(it)).max();
        before.contains('{') && last(["{{", "{%"]) > last(["}}", "%}"])
    }

    /// Whether a byte of a page is outside its code, its links and its frontmatter.
    pub(crate) fn is_running_text(&self, offset: usize) -> bool {
        let stretches = self.running_text.get_or_init(|| match Language::of(self.path.name()) {
            Some(Language::Markdown | Language::Mdx) => aeromd_parse::plain_text(self.text),
            _ => outside_literals(self.text),
        });
        let next = stretches.partition_point(|it| it.end <= offset);
        stretches.get(next).is_some_and(|it| it.contains(&offset))
    }

    /// Whether a byte is text that a browser shows as it is.
    fn is_between_tags(&self, offset: usize) -> bool {
        let before = self.before(offset);
        let Some((tag, text)) = before.rsplit_once('<').and_then(|it| it.1.split_once('>')) else {
            return false;
        };
        let is_code = ["script", "style", "%", "?"].iter().any(|it| tag.starts_with(it));
        // A `>` in a quoted attribute or in an arrow ends no tag.
        let is_ended = tag.matches('"').count().is_multiple_of(2) && !tag.ends_with('=');
        let is_tag = tag.starts_with(|c: char| c.is_alphabetic() || c == '/');
        let is_open = |open, close| text.matches(open).count() > text.matches(close).count();
        is_tag
            && is_ended
            && !is_code
            && !is_open('{', '}')
            && !is_open('(', ')')
            && !self.is_in_tag(offset)
    }

    /// By the marks that most formats share, since these have no grammar here.
    pub(crate) fn is_in_comment(&self, bytes: &Bytes<usize>) -> bool {
        const BLOCKS: &[(&str, &str)] =
            &[("<!--", "-->"), ("{#", "#}"), ("/* ", "*/"), ("/**\n", "*/"), ("/*\n", "*/")];
        let (line, near) = (self.around(bytes).0, self.before(bytes.start));
        let is_unquoted = |(code, _): (&str, &str)| code.matches(QUOTES).count().is_multiple_of(2);
        ["# ", "## ", "// ", "/// ", "-- ", "; "]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
            || [" # ", " // "].iter().any(|mark| line.split_once(mark).is_some_and(is_unquoted))
            || BLOCKS.iter().any(|(open, close)| near.rfind(open) > near.rfind(close))
    }

    /// Whether the words around some bytes, up to the nearest quotes, are those of a sentence.
    fn is_in_sentence(&self, bytes: &Bytes<usize>) -> bool {
        let (before, after) = self.around(bytes);
        // Quotes right around a name are a sentence's own, if more words stand outside them.
        let is_cited = before.trim_end_matches(QUOTES).ends_with(' ')
            && before.trim_end_matches(QUOTES).trim_end().ends_with(char::is_alphabetic)
            && self.kind().is_some()
            && self.passage(bytes.start).1.bytes().start + 2 < bytes.start;
        let (before, after) = match is_cited {
            true => (before.trim_end_matches(QUOTES), after.trim_start_matches(QUOTES)),
            false => (before, after),
        };
        let before = before.rsplit(['"', '`']).next().unwrap_or_default();
        let before = before
            .rsplit_once('\'')
            .filter(|it| !it.0.ends_with(char::is_alphabetic))
            .map_or(before, |it| it.1);
        let after = after.split(['"', '`']).next().unwrap_or_default();
        let is_placeholder = before.rfind(['{', '(']) > before.rfind(['}', ')', ' ']);
        let others = before.split_whitespace().rev().skip(usize::from(!before.ends_with(' ')));
        let others: Vec<_> = others
            .chain(after.split_whitespace().skip(usize::from(!after.starts_with(' '))))
            .collect();
        let is_telling = |word: &&str| {
            let word = word.trim_end_matches([',', '.', ':', '\'']);
            SENTENCE_WORDS.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
        };
        let is_command =
            others.iter().any(|it| it.starts_with("--") || matches!(*it, "&&" | "|" | "="));
        others.len() >= 2 && others.iter().any(is_telling) && !is_placeholder && !is_command
    }
}

/// The stretches of reStructuredText that are in no block of code, and not between double backticks.
fn outside_literals(text: &str) -> Vec<Bytes<usize>> {
    let (mut bounds, mut at, mut block) = (vec![0], 0, None);
    for line in text.split_inclusive('\n') {
        let (words, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !words.is_empty() && block.take_if(|opener| indent <= *opener).is_some() {
            bounds.push(at);
        }
        if block.is_none() {
            bounds.extend(places(line, "``").map(|it| at + it.start));
            let opens_a_block = match words.strip_prefix(".. ") {
                Some(directive) => {
                    directive.starts_with("code") || directive.starts_with("sourcecode")
                }
                None => words.ends_with("::"),
            };
            if opens_a_block && bounds.len() % 2 == 1 {
                block = Some(indent);
                bounds.push(at + line.len());
            }
        }
        at += line.len();
    }
    bounds.push(text.len());
    bounds.chunks_exact(2).map(|it| it[0]..it[1]).collect()
}
