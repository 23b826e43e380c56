//! Holds what a map says to the lines that it cites, with no model.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::cited::{self, Files};
use crate::{Location, prose};

/// The least grade at which a claim counts as supported.
const WELL_GROUNDED: f64 = 0.6;

/// What is known of whether a summary or an overview is true.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Claim {
    /// The verdict.
    pub support: Support,
    /// The names of code that it has, and that its lines do not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen_names: Vec<String>,
    /// How far a model found it in its lines, from 0 to 1, if one was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<f64>,
}

/// Whether a [`Claim`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Support {
    /// A model found it in its lines, and they have all its names.
    Supported,
    /// Its lines lack one of its names, or a model did not find it in them.
    Doubted,
    /// No model has judged it.
    #[default]
    Ungraded,
}

impl Claim {
    /// Looks for the names of some texts in some lines, which must exist.
    pub(crate) fn check(files: &mut Files<'_>, texts: &[&str], locations: &[Location]) -> Self {
        let evidence = String::from_iter(locations.iter().map(|it| evidence(files, it)));
        let lowercase = evidence.to_lowercase();
        // A plain word can be part of a name, as `GET` is of `MethodGet`.
        let is_seen = |name: &&str| match is_compound(name) {
            true => cited::names(&evidence, name),
            false => lowercase.contains(&name.to_lowercase()),
        };
        let names = BTreeSet::from_iter(texts.iter().copied().flat_map(code_names));
        let unseen_names = names.into_iter().filter(|it| !is_seen(it)).map(String::from).collect();
        Self { unseen_names, ..Self::default() }.graded(None)
    }

    pub(crate) fn graded(self, grade: Option<f64>) -> Self {
        let support = match grade {
            _ if !self.unseen_names.is_empty() => Support::Doubted,
            Some(WELL_GROUNDED..) => Support::Supported,
            Some(_) => Support::Doubted,
            None => Support::Ungraded,
        };
        Self { support, grade, ..self }
    }

    /// Why it is doubted, as sentences of Markdown.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = String> {
        let names = Vec::from_iter(self.unseen_names.iter().map(|it| format!("`{it}`"))).join(", ");
        let unseen = (!names.is_empty()).then(|| format!("The cited lines do not have {names}."));
        let grade = self.grade.filter(|&it| it < WELL_GROUNDED);
        unseen
            .into_iter()
            .chain(grade.map(|it| format!("A model rated it {it:.1} of 1 against its lines.")))
    }
}

/// What a reader of some lines sees: their path, the declarations around them, and the comments above.
fn evidence(files: &mut Files<'_>, location: &Location) -> String {
    let Ok(file) = files.get(&location.file) else { return String::new() };
    let before = Location::new("", 1, location.start_line.saturating_sub(1)).lines();
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '*', '#', '@']);
    let above = file.lines(before).rev().map(|it| it.1).take_while(is_comment);
    let holders = files.symbols_at(location);
    let lines = above.chain(file.lines(location.lines()).map(|it| it.1));
    let names = holders.iter().map(|it| it.name.as_str()).chain([location.file.as_str()]);
    lines.chain(names).flat_map(|it| [it, "\n"]).collect()
}

/// Whether a name is made of several words, as `get_rate` and `GetRate` are.
fn is_compound(name: &str) -> bool {
    let is_a_hump = |it: &[u8]| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase();
    name.trim_matches('_').contains('_') || name.as_bytes().windows(2).any(is_a_hump)
}

/// The words in code spans, and those outside that only code would spell so.
fn code_names(text: &str) -> impl Iterator<Item = &str> {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    prose::stretches(text).flat_map(move |(stretch, is_code)| {
        stretch.split_inclusive(is_outside).filter_map(move |piece| {
            let word = piece.trim_end_matches(is_outside);
            // `GitHub` and `macOS` are names, and no code.
            let is_camel =
                word.starts_with(char::is_lowercase) && word.ends_with(char::is_lowercase);
            let is_spelled = is_compound(word) && (word.contains('_') || is_camel);
            let is_a_name = word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit());
            (is_a_name && (is_code || is_spelled)).then_some(word)
        })
    })
}
