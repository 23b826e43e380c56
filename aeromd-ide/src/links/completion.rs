//! Finishes half-typed links in Markdown.

use aeromd_core::{LineIndex, Range, WorkspacePath};
use percent_encoding::percent_decode_str;

use super::half_link::HalfLink;
use super::is_markdown;
use super::spelling::{LinkStyle, Speller, fragment};
use crate::{IdeError, Place};

/// The ways to finish a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// What each replaces: the name or fragment around the cursor.
    pub range: Range,
    /// The part of that before the cursor.
    pub typed: String,
    /// Best first.
    pub items: Vec<Completion>,
    /// Whether more would fit.
    pub truncated: bool,
}

/// One way to finish a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The name, path or fragment.
    pub label: String,
    /// What to put in the range: the label, and the link's closing brackets if it lacks them.
    pub text: String,
    /// The file that the link then leads to.
    pub target: WorkspacePath,
    /// The place in that file, for a fragment.
    pub anchor: Option<Range>,
}

/// Up to `count` ways to finish the wiki name, path or fragment at a place. Outside a link, and in
/// code, there are none.
pub fn complete(at: &Place, count: usize) -> Result<Completions, IdeError> {
    let source = at.snapshot.read(&at.path)?;
    let (text, cursor) = (source.as_str(), at.offset as usize);
    let Some(link) = HalfLink::at(text, cursor).filter(|_| is_markdown(at.path.name())) else {
        return Ok(Completions::default());
    };
    let (speller, written) = (Speller::new(&at.snapshot, &at.path), &text[link.start..cursor]);
    let (file, typed) =
        written.split_once('#').map_or((None, written), |(file, typed)| (Some(file), typed));
    let style = match link.closer {
        "]]" => LinkStyle::Wiki,
        _ if written.starts_with('/') => LinkStyle::Rooted,
        _ => LinkStyle::Relative,
    };
    let wanted = if style == LinkStyle::Wiki {
        typed.into()
    } else {
        percent_decode_str(typed).decode_utf8_lossy()
    };
    let wanted = wanted.trim().to_lowercase();

    let found = match file {
        None => files(at, &speller, style, &wanted, count.saturating_add(1)),
        Some(file) => {
            let target = if file.is_empty() {
                Some(at.path.clone())
            } else {
                speller.target(file, style).map(|it| it.0)
            };
            target.map_or(Vec::new(), |target| anchors(at, &target, style, &wanted))
        }
    };
    let (end, closer) = link.rest(text, cursor, file.is_none());
    let dot = if typed.starts_with("./") && style == LinkStyle::Relative && file.is_none() {
        "./"
    } else {
        ""
    };
    let finish = |it: Completion| {
        let dot = if it.label.starts_with("../") { "" } else { dot };
        Completion { text: format!("{dot}{}{closer}", it.label), ..it }
    };
    Ok(Completions {
        range: LineIndex::new(text).range((cursor - typed.len()..end).into()),
        typed: typed.into(),
        truncated: found.len() > count,
        items: found.into_iter().take(count).map(finish).collect(),
    })
}

fn files(
    at: &Place,
    speller: &Speller<'_>,
    style: LinkStyle,
    wanted: &str,
    count: usize,
) -> Vec<Completion> {
    let (folder, name) =
        wanted.rsplit_once('/').map_or((None, wanted), |(folder, name)| (Some(folder), name));
    let start = if wanted.starts_with('/') { Some(at.path.root()) } else { at.path.parent() };
    let base = start
        .and_then(|it| it.join(folder.unwrap_or_default()))
        .map(|it| it.as_str().to_lowercase());
    let rank = |path: WorkspacePath| {
        let lower = path.as_str().to_lowercase();
        let below = base.as_ref().and_then(|base| {
            let rest = lower.strip_prefix(base)?;
            if base.is_empty() || base.ends_with(':') { Some(rest) } else { rest.strip_prefix('/') }
        });
        let own_name = lower.rsplit('/').next()?;
        let fit = match folder {
            None => fit(own_name, name).or(fit(&lower, name).map(|it| it + 3))?,
            Some(_) => {
                below.and_then(|rest| fit(rest, name)).or(lower.contains(wanted).then_some(3))?
            }
        };
        let distance = below.map_or(usize::MAX, |rest| rest.matches('/').count());
        Some((fit, style == LinkStyle::Wiki && !is_markdown(own_name), distance, path))
    };
    let mut ranked: Vec<_> =
        at.snapshot.files().into_iter().filter(|it| *it != at.path).filter_map(rank).collect();
    ranked.sort_unstable();
    let spell = |target| {
        Some(Completion {
            label: speller.file(&target, style)?,
            text: String::new(),
            target,
            anchor: None,
        })
    };
    ranked.into_iter().map(|(.., path)| path).filter_map(spell).take(count).collect()
}

fn anchors(at: &Place, target: &WorkspacePath, style: LinkStyle, wanted: &str) -> Vec<Completion> {
    let Ok(anchors) = at.snapshot.facts(target).map(|facts| facts.anchors()) else {
        return Vec::new();
    };
    let ranked = anchors.all().iter().filter_map(|anchor| {
        let label = fragment(anchors, anchor, style == LinkStyle::Wiki)?;
        let fit = [&label, anchor.text()]
            .iter()
            .filter_map(|it| fit(&it.to_lowercase(), wanted))
            .min()?;
        Some((
            fit,
            Completion {
                label,
                text: String::new(),
                target: target.clone(),
                anchor: Some(anchor.range()),
            },
        ))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(fit, _)| *fit);
    ranked.into_iter().map(|(_, it)| it).collect()
}

/// 0 if `name` starts with `wanted`, 1 if it holds it, and 2 if it holds its letters in order.
fn fit(name: &str, wanted: &str) -> Option<u8> {
    let mut letters = name.chars();
    let in_order = wanted.chars().all(|c| letters.any(|it| it == c));
    in_order.then(|| name.find(wanted).map_or(2, |at| u8::from(at > 0)))
}
