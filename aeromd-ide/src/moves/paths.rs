//! Respells links, wiki-links, mentions and JavaScript specifiers.

use aeromd_core::{Span, WorkspacePath};
use aeromd_graph::{Resolution, Rule};
use aeromd_parse::{Notation, Reference};
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use super::{Edit, Source};
use crate::links::spelling::UNSAFE;

pub(super) fn repair(
    source: &Source<'_>,
    reference: &Reference,
    before: &Resolution,
) -> Option<Edit> {
    let notation = reference.notation();
    let Span { start, end } = reference.target_span();
    let spelled = source.text.get(start as usize..end as usize)?;
    // A query and a fragment stay as they are.
    let (raw, written) = (path_part(spelled, notation), path_part(reference.target(), notation));
    let is_url = matches!(notation, Notation::Url | Notation::WikiDefinition);
    let written =
        if is_url { percent_decode_str(written).decode_utf8_lossy() } else { written.into() };

    let (target, rule) = match before {
        Resolution::Resolved { path, rule, .. } => (path.clone(), *rule),
        Resolution::Excluded => (source.old.parent()?.join(&written)?, Rule::Relative),
        _ => return None,
    };
    let style = Style { source, notation, written: &written, rule };
    let is_bracketed = source.text[..start as usize].ends_with('<');
    let mut spellings = style.spellings(&target).into_iter().filter_map(|path| match notation {
        Notation::WikiName => {
            (!path.contains(['#', '|', '[', ']', '"', '\n', '\r'])).then_some(path)
        }
        Notation::Specifier | Notation::BarePath => {
            (!path.contains(['"', '\'', '`', '\\', '\n', '\r'])).then_some(path)
        }
        _ => Some(encoded(&path, raw, is_bracketed)),
    });
    let leads_there = |spelling: &String| {
        let after = source.mover.after.resolve(&source.new, &reference.respelled(spelling));
        after.first().is_some_and(|target| source.mover.agrees(before, &target.resolution))
    };
    Some((Span { start, end: start + raw.len() as u32 }, spellings.find(leads_there)?))
}

fn path_part(target: &str, notation: Notation) -> &str {
    let ends: &[char] = match notation {
        Notation::BarePath => &[],
        Notation::WikiName => &['#'],
        Notation::Specifier => &['?'],
        _ => &['#', '?'],
    };
    target.split(ends).next().unwrap_or_default().trim_end()
}

/// Escapes what would end a link, and letters beyond ASCII only if the author did.
fn encoded(path: &str, old: &str, is_bracketed: bool) -> String {
    let escapes_letters = old.is_ascii() && !percent_decode_str(old).decode_utf8_lossy().is_ascii();
    let piece = |c: char| match c {
        ' ' | '(' | ')' if is_bracketed => c.to_string(),
        _ if !c.is_ascii() && !escapes_letters => c.to_string(),
        _ => utf8_percent_encode(c.encode_utf8(&mut [0; 4]), UNSAFE).to_string(),
    };
    path.chars().map(piece).collect()
}

/// How a reference was written.
struct Style<'a> {
    source: &'a Source<'a>,
    notation: Notation,
    written: &'a str,
    rule: Rule,
}

impl Style<'_> {
    /// Ways to name the moved `target`, the most like the old way first.
    fn spellings(&self, target: &WorkspacePath) -> Vec<String> {
        let old = self.endings(target, target).into_iter().next().unwrap_or_else(|| target.clone());
        let moved = self.source.mover.moved(target);
        let new = self.endings(target, &moved);
        let same_base = new.iter().flat_map(|new| self.as_before(&old, new));
        // A path out of one package and into another would hide that the manifest is wrong.
        let may_be_relative = !matches!(self.rule, Rule::WorkspacePackage | Rule::BuildSource);
        let relative = new.iter().filter(|_| may_be_relative).flat_map(|new| self.relative(new));
        let slash = |path: String| {
            let names_a_file = old != *target && path.ends_with(moved.name());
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
        let last = self.written.rsplit('/').next().unwrap_or_default().to_lowercase();
        let (old_name, old_stem) = (old.name().to_lowercase(), stem(old.name()).to_lowercase());
        let (bare, full) = (Some(stem(new.name()).to_owned()), Some(new.name().to_owned()));
        let is_index = |stem: &str| ["index", "readme"].contains(&&*stem.to_lowercase());
        let names = match last.strip_prefix(&old_stem) {
            _ if last == old_name => [None, None, full],
            Some("") => [None, bare, full],
            Some(emitted) if emitted.starts_with('.') => [None, bare.map(|it| it + emitted), full],
            _ if self.notation == Notation::Url => {
                [is_index(&old_stem).then(String::new), None, full]
            }
            _ => [is_index(&old_stem).then(String::new), bare, full],
        };
        names.into_iter().flatten().filter_map(|name| new.parent()?.join(&name)).collect()
    }

    /// `new` from the place that the old spelling started from.
    fn as_before(&self, old: &WorkspacePath, new: &WorkspacePath) -> Vec<String> {
        let segments: Vec<_> = self.written.trim_end_matches('/').split('/').collect();
        let is_bare_name = self.notation == Notation::WikiName
            && !segments[0].starts_with('.')
            && !segments[0].is_empty();
        match self.rule {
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
                with_alias.collect()
            }
        }
    }

    fn relative(&self, new: &WorkspacePath) -> Vec<String> {
        let Some(path) = self.source.new.parent().and_then(|folder| new.relative_to(&folder))
        else {
            return Vec::new();
        };
        match path.trim_end_matches('/') {
            // A file can have the name of a folder above the source.
            "" => vec![".".into(), format!("../{}", new.name())],
            path if path.ends_with("..") => vec![path.into(), format!("{path}/../{}", new.name())],
            path if path.split('/').next() == Some("..") => vec![path.into()],
            path if self.notation == Notation::Specifier || self.written.starts_with("./") => {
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
