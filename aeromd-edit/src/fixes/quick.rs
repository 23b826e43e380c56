//! The repairs that an editor offers for one problem.

use std::ops::Range as Bytes;

use aeromd_core::{Language, LanguageInfo, Range, Task, WorkspacePath};
use aeromd_graph::{Problem, ProblemCode, Resolution, Rule, Snapshot};
use aeromd_parse::{Dialect, Reference, ReferenceKind};
use aeromd_symbols::SymbolGraph;

use crate::heading::fragment_of;
use crate::languages::Style;
use crate::text::{Text, indentation, line_start};
use crate::{Draft, EditError, Preview};

const MOST_CANDIDATES: usize = 8;
const MOST_PROBLEMS: usize = 10;

/// One way to be rid of a problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuickFix {
    /// The problem.
    pub problem: Problem,
    /// Whether it is the check's own suggestion.
    pub is_preferred: bool,
    /// The change. Its plan's title is for the editor's menu.
    pub preview: Preview,
}

/// For the first problems on some lines of a file: the suggestion, each file that an ambiguous link could
/// mean, a new page for a link to none, and a comment that ignores it. Each is tried before it is offered.
///
/// # Errors
/// If a file cannot be read, or the task is stopped.
pub fn quick_fixes(
    graph: impl Into<SymbolGraph>,
    path: impl AsRef<str>,
    lines: Range,
    task: &Task,
) -> Result<Vec<QuickFix>, EditError> {
    let graph = graph.into();
    let snapshot = graph.snapshot();
    let (path, source) = (snapshot.path(&path)?, snapshot.read(&path)?);
    let (text, problems) =
        (Text::new(snapshot, &path, source.as_str(), task), graph.problems(&path, task)?.items);
    let count = |all: &[Problem], code| all.iter().filter(|it| it.code == code).count();
    let is_there = |problem: &&Problem| {
        problem.range.start.line <= lines.end.line && lines.start.line <= problem.range.end.line
    };
    let mut fixes = Vec::new();
    for problem in problems.iter().filter(is_there).take(MOST_PROBLEMS) {
        let offers =
            Offers { snapshot, text: &text, problem, reference: snapshot.reference_of(problem) };
        let suggested = offers.suggestion().map(|it| (it, true));
        let others =
            offers.candidates().into_iter().chain(offers.new_page()).chain(offers.ignore());
        for ((title, draft), is_preferred) in
            suggested.into_iter().chain(others.map(|it| (it, false)))
        {
            let Ok(preview) = draft.unproved(snapshot, &title, task) else { continue };
            let after = snapshot.with_changes(preview.plan.changes(snapshot, task)?, task)?;
            let keeps_links =
                after.facts(&path)?.references().len() == snapshot.facts(&path)?.references().len();
            if keeps_links
                && count(&graph.at(&after).problems(&path, task)?.items, problem.code)
                    < count(&problems, problem.code)
            {
                fixes.push(QuickFix { problem: problem.clone(), is_preferred, preview });
            }
        }
    }
    task.check()?;
    Ok(fixes)
}

/// A title and a change.
type Offer = (String, Draft);

struct Offers<'a> {
    snapshot: &'a Snapshot,
    text: &'a Text<'a>,
    problem: &'a Problem,
    reference: Option<&'a Reference>,
}

impl Offers<'_> {
    fn edit(&self, title: String, bytes: &Bytes<usize>, new: &str) -> Offer {
        let mut draft = Draft::default();
        draft.edit(self.text.path, self.text.range(bytes), new);
        (title, draft)
    }

    fn suggestion(&self) -> Option<Offer> {
        let (suggestion, reference) = (self.problem.suggestion.as_deref()?, self.reference?);
        if let Some(name) =
            suggestion.strip_prefix('#').filter(|_| self.problem.code == ProblemCode::MissingAnchor)
        {
            let (bytes, is_wiki) = fragment_of(self.text.text, reference)?;
            let name = if is_wiki { name.into() } else { aeromd_graph::encode_path(name) };
            return Some(self.edit(format!("Change to `{suggestion}`"), &bytes, &name));
        }
        let path = self.text.path;
        let (span, _) = self.snapshot.spellings(
            (path, self.text.text),
            reference,
            (path, Rule::Relative),
            path,
        )?;
        Some(self.edit(format!("Change to `{suggestion}`"), &span.bytes(), suggestion))
    }

    fn candidates(&self) -> Vec<Offer> {
        let offers = || {
            let (reference, source) = (self.reference?, (self.text.path, self.text.text));
            let Resolution::Ambiguous { candidates, .. } =
                self.snapshot.resolve(source.0, reference).pop()?.resolution
            else {
                return None;
            };
            let offer = |file: &WorkspacePath| {
                let (span, spelling) =
                    self.snapshot.spelled(source, reference, (file, Rule::UniqueName), file)?;
                Some(self.edit(format!("Link to `{file}`"), &span.bytes(), &spelling))
            };
            Some(candidates.iter().filter_map(offer).take(MOST_CANDIDATES).collect())
        };
        offers().unwrap_or_default()
    }

    fn new_page(&self) -> Option<Offer> {
        let (path, reference) =
            (self.text.path, self.reference.filter(|_| self.problem.code == ProblemCode::Missing)?);
        let (sought, _) =
            self.snapshot.sought(path, reference).filter(|_| !reference.kind().loads_code())?;
        let is_rst = Language::of(path.name()) == Some(Language::ReStructuredText);
        // `v1.2 notes` is the name of a note, and `a.png` is not.
        let is_extension = |ending: &str| {
            ending.len() <= 5 && ending.starts_with(char::is_alphabetic) && !ending.contains(' ')
        };
        let (title, extension) = match sought.name().rsplit_once('.') {
            Some(parts) if LanguageInfo::is_page(sought.name()) => parts,
            Some((_, ending))
                if is_extension(ending) || reference.kind() == ReferenceKind::Include =>
            {
                return None;
            }
            _ => (sought.name(), if is_rst { "rst" } else { "md" }),
        };
        let page = sought.parent()?.join(&format!("{title}.{extension}"))?;
        let text = match extension {
            "rst" => format!("{title}\n{}\n", "=".repeat(title.chars().count().max(3))),
            _ => format!("# {}\n", aeromd_parse::escape_markdown(title)),
        };
        let mut draft = Draft::default();
        draft.create(page.clone(), &text);
        Some((format!("Create `{page}`"), draft))
    }

    /// In Markdown the comment ends the line, where it parts no paragraph, list or table.
    fn ignore(&self) -> Option<Offer> {
        let (text, code) = (self.text.text, self.problem.code);
        let at = self.text.bytes(self.problem.range).start;
        let (start, (_, rest)) = (line_start(text, at), self.text.around(&(at..at)));
        let (end, indent) =
            (at + rest.trim_end().trim_end_matches('\\').len(), indentation(&text[start..]));
        let (place, comment) = match Dialect::of(self.text.path.name())? {
            Dialect::Markdown => (end, format!(" <!-- aeromd-ignore: {code} -->")),
            Dialect::Mdx if !text[start..].starts_with("import ") => {
                (end, format!(" {{/* aeromd-ignore: {code} */}}"))
            }
            Dialect::ReStructuredText
                if start == 0 || text[..start].lines().last()?.trim().is_empty() =>
            {
                (start, format!("{indent}.. aeromd-ignore: {code}\n\n"))
            }
            Dialect::Navigation => (start, format!("{indent}# aeromd-ignore: {code}\n")),
            _ if LanguageInfo::is_page(self.text.path.name()) => return None,
            _ => {
                let mark = Style::of(self.text.path).comment;
                (start, format!("{indent}{mark} aeromd-ignore: {code}\n"))
            }
        };
        Some(self.edit(format!("Ignore `{code}` on this line"), &(place..place), &comment))
    }
}
