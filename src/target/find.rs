//! From a target to what it names.

use std::cmp::Reverse;

use aeromd_ide::Place;
use aeromd_parse::{Anchor, AnchorKind};
use aeromd_symbols::{Symbol, SymbolError, SymbolKind};
use percent_encoding::percent_decode_str;

use super::{Declarations, Item, Kind, Target};
use crate::{
    Error, FileCategory, LanguageInfo, LineRange, Position, Role, Snapshot, WorkspaceError,
    WorkspacePath,
};

const NEAREST_HEADINGS: usize = 8;

/// What a bare word means if it is both a symbol and a path.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Preference {
    Symbol,
    Path,
}

impl Snapshot {
    /// What a target names.
    ///
    /// # Errors
    /// [`Error::NotFound`] has the nearest names, and [`Error::Ambiguous`] the choices.
    pub fn find(&self, target: impl Into<Target>) -> Result<Item, Error> {
        self.resolve(&target.into(), Preference::Symbol)
    }

    /// The same for a target that must be a symbol.
    ///
    /// # Errors
    /// If it is unknown, ambiguous or something else.
    pub fn symbol(&self, target: impl Into<Target>) -> Result<Declarations, Error> {
        let target = target.into();
        match self.find(&target)? {
            Item::Symbol(parts) => Ok(parts),
            _ => Err(target.is_not("a symbol")),
        }
    }

    pub(crate) fn resolve(&self, target: &Target, preference: Preference) -> Result<Item, Error> {
        if let Some(at) = self.place(target)? {
            return Ok(self.cursor(&at)?.ok_or_else(|| Error::not_found(target))?.item);
        }
        match &target.0 {
            Kind::Found(item) => Ok(item.clone()),
            Kind::Path(path) => self.at_path(path.as_str()).ok_or_else(|| self.miss(path.as_str())),
            Kind::Text(text) | Kind::Position(text, _) => self.named(text, preference),
        }
    }

    /// The place that a target gives, if it is a position.
    pub(crate) fn place(&self, target: &Target) -> Result<Option<Place>, Error> {
        let position = match &target.0 {
            Kind::Position(path, position) => Some((path.as_str(), *position)),
            Kind::Text(text) if self.at_path(text).is_none() => split_position(text.trim())
                .filter(|(path, _)| !path.contains('#') || self.at_path(path).is_some()),
            _ => None,
        };
        position.map(|(path, position)| self.hinted(Place::new(self, path, position))).transpose()
    }

    fn named(&self, typed: &str, preference: Preference) -> Result<Item, Error> {
        let text = if self.at_path(typed).is_some() { typed } else { typed.trim() };
        let (path, is_a_word) = (self.at_path(text), !text.contains(['/', '.', '\\']));
        if let Some(item) = path.clone().filter(|_| preference == Preference::Path || !is_a_word) {
            return Ok(item);
        } else if let Some(tag) = text.strip_prefix('#').filter(|_| path.is_none()) {
            return Ok(Item::Tag(tag.into()));
        } else if let Some((file, lines)) = split_lines(text) {
            let path = self.path(file)?;
            return if self.is_file(&path) {
                Ok(Item::Lines(path, lines))
            } else {
                Err(self.miss(file))
            };
        }
        let mut splits = text.match_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let page = splits.find_map(|(file, name)| {
            let path = self.path(file).ok()?;
            let has_anchors = self.facts(&path).is_ok_and(|it| !it.anchors().all().is_empty());
            (has_anchors || (self.is_node(&path) && LanguageInfo::is_page(path.name())))
                .then_some((path, name))
        });
        if let Some(anchor) =
            page.as_ref().map(|(path, name)| self.anchor(path, name)).transpose()?.flatten()
        {
            return Ok(anchor);
        }
        match (self.symbol_named(text)?.map(Item::Symbol).or(path), page) {
            (Some(item), _) => Ok(item),
            (None, Some((path, name))) => Err(Error::NotFound {
                target: text.into(),
                nearest: self.nearest_headings(&path, name),
            }),
            (None, None) => Err(self.miss(text)),
        }
    }

    fn at_path(&self, text: &str) -> Option<Item> {
        let path = self.path(text).ok().filter(|_| !text.trim().is_empty())?;
        match self.is_file(&path) {
            true => Some(Item::File(path)),
            false => self.is_folder(&path).then_some(Item::Folder(path)),
        }
    }

    /// An id names one anchor. A heading's text can name several.
    fn anchor(&self, path: &WorkspacePath, name: &str) -> Result<Option<Item>, Error> {
        let (anchors, name) =
            (self.facts(path)?.anchors(), percent_decode_str(name).decode_utf8_lossy());
        let exact = anchors.by_exact_id(&name);
        let namesakes: Vec<_> = headings(anchors.all()).filter(|it| it.text() == name).collect();
        if exact.is_none() && namesakes.len() > 1 {
            let choices = namesakes.iter().map(|it| format!("{path}#{}", it.id())).collect();
            return Err(Error::Ambiguous { target: format!("{path}#{name}"), choices });
        }
        let found = exact
            .or(namesakes.first().copied())
            .or_else(|| anchors.by_wiki_path(&name.replace(" > ", "#"))?.pop());
        Ok(found.map(|anchor| Item::Anchor(path.clone(), anchor.range())))
    }

    fn symbol_named(&self, name: &str) -> Result<Option<Declarations>, Error> {
        let parts = match self.symbol_graph().only(name, self.task()) {
            Err(SymbolError::NotFound(_)) => Vec::new(),
            Err(SymbolError::Ambiguous { ref choices, .. })
                if let Some(meant) = likeliest(choices) =>
            {
                self.symbol_graph().only(meant, self.task())?
            }
            parts => parts?,
        };
        Ok(Declarations::new(parts))
    }

    /// The error for a name that is not there. A path that is left out or outside says so.
    fn miss(&self, name: &str) -> Error {
        let file = name.split('#').next().unwrap_or(name);
        match self.facts(file) {
            Err(error @ WorkspaceError::Excluded(_)) => error.into(),
            Err(error @ WorkspaceError::Path(_)) if file.contains(['/', '\\']) => error.into(),
            _ => Error::NotFound {
                target: name.into(),
                nearest: self.searcher().nearest_names(self.symbol_graph(), name, self.task()),
            },
        }
    }

    fn nearest_headings(&self, path: &WorkspacePath, name: &str) -> Vec<String> {
        let anchors = self.facts(path).map_or(&[][..], |facts| facts.anchors().all());
        let mut ids: Vec<_> = headings(anchors).map(Anchor::id).collect();
        let name = name.to_lowercase();
        ids.sort_by_key(|id| {
            Reverse(id.chars().zip(name.chars()).take_while(|it| it.0 == it.1).count())
        });
        ids.into_iter().take(NEAREST_HEADINGS).map(|id| format!("{path}#{id}")).collect()
    }
}

fn headings(anchors: &[Anchor]) -> impl Iterator<Item = &Anchor> {
    anchors.iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_)))
}

/// The one choice in the project's own code. A class stands for its constructors.
fn likeliest(choices: &[Symbol]) -> Option<&Symbol> {
    let is_constructor = |member: &Symbol| {
        let holds = |class: &Symbol| {
            member.id.strip_prefix(&*class.id).is_some_and(|it| it.starts_with('.'))
        };
        member.kind == SymbolKind::Method && choices.iter().any(holds)
    };
    let is_own =
        |it: &&Symbol| FileCategory::of(&it.path).is_none() && Role::of(&it.path) == Role::Code;
    let candidates: Vec<_> = choices.iter().filter(|it| !is_constructor(it)).collect();
    match (&candidates[..], &Vec::from_iter(candidates.iter().copied().filter(is_own))[..]) {
        (&[only], _) | (_, &[only]) => Some(only),
        _ => None,
    }
}

/// Splits `path:line:column`, where both count from one.
fn split_position(text: &str) -> Option<(&str, Position)> {
    let (rest, column) = text.rsplit_once(':')?;
    let (path, line) = rest.rsplit_once(':')?;
    let number = |text: &str| text.parse::<u32>().ok()?.checked_sub(1);
    Some((path, Position::new(number(line)?, number(column)?)))
}

/// Splits `path:10`, `path:10-` or `path:10-40`. The id of a local variable ends alike.
fn split_lines(text: &str) -> Option<(&str, LineRange)> {
    let (path, lines) =
        text.rsplit_once(':').filter(|(path, _)| !(path.contains('#') && path.contains('@')))?;
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let end_line = if last.is_empty() { u32::MAX } else { last.parse().ok()? };
    Some((path, LineRange { start_line: first.parse().ok()?, end_line }))
}
