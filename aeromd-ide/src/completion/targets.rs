//! The files, aliases, routes and anchors that a link can be finished with.

use aeromd_core::{LanguageInfo, Order, WorkspacePath};
use aeromd_graph::Rule;
use aeromd_parse::{AnchorKind, Generator, Notation, Reference};

use super::{Completion, CompletionKind, Fit, fit};
use crate::Place;
use aeromd_edit::{LinkStyle, Speller, link_fragment};

pub(super) struct Targets<'a> {
    pub(super) at: &'a Place,
    pub(super) speller: &'a Speller<'a>,
    pub(super) reference: &'a Reference,
    pub(super) style: LinkStyle,
    /// What was typed, in lower case.
    pub(super) wanted: &'a str,
}

impl Targets<'_> {
    /// Only the best are spelled, since each spelling is tried.
    pub(super) fn files(&self, count: usize, with_aliases: bool) -> Vec<Completion> {
        let (snapshot, is_wiki) = (&self.at.snapshot, self.style == LinkStyle::Wiki);
        let has_routes = self.style == LinkStyle::Rooted && self.is_in_a_site();
        let base = self.base();
        let mut ranked = Vec::new();
        for path in snapshot.files().into_iter().filter(|it| *it != self.at.path) {
            let is_page = LanguageInfo::is_page(path.name());
            let route = (has_routes && is_page).then(|| self.route(&path)).flatten();
            let own = match route {
                Some(route) => fit(&route.to_lowercase(), self.wanted).map(|it| (it, route.len())),
                None if self.reference.notation() == Notation::PageName && !is_page => None,
                None => self.by_path(&path, base.as_deref()),
            };
            let comes_later = (is_wiki || has_routes) && !is_page;
            ranked.extend(
                own.map(|(fit, distance)| (fit, comes_later, None, distance, path.clone())),
            );
            let facts = (is_wiki && with_aliases).then(|| snapshot.facts(&path).ok()).flatten();
            for alias in facts
                .iter()
                .flat_map(|it| it.aliases())
                .filter(|it| !it.contains(['[', ']', '|', '\n']))
            {
                let fit = fit(&alias.to_lowercase(), self.wanted);
                ranked.extend(fit.map(|fit| (fit, false, Some(alias), 0, path.clone())));
            }
        }
        ranked.sort_unstable();
        let spell = |(_, _, alias, _, target): (_, _, Option<&str>, _, WorkspacePath)| {
            let name = self.spell(&target, has_routes)?;
            Some(match alias {
                None => Completion::new(CompletionKind::File, name, target),
                Some(alias) => Completion {
                    text: format!("{name}|{alias}"),
                    ..Completion::new(CompletionKind::Alias, alias.into(), target)
                },
            })
        };
        ranked.into_iter().filter_map(spell).take(count).collect()
    }

    pub(super) fn anchors(&self, target: &WorkspacePath) -> Vec<Completion> {
        let Ok(anchors) = self.at.snapshot.facts(target).map(|facts| facts.anchors()) else {
            return Vec::new();
        };
        let ranked = anchors.all().iter().filter_map(|anchor| {
            let label = link_fragment(anchors, anchor, self.style == LinkStyle::Wiki)?;
            let fit = [&label, anchor.text()]
                .iter()
                .filter_map(|it| fit(&it.to_lowercase(), self.wanted))
                .min()?;
            let item = Completion::new(CompletionKind::Anchor, label, target.clone());
            Some((fit, Completion { anchor: Some(anchor.range()), ..item }))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.order_by_key(|(fit, _)| *fit);
        ranked.into_iter().map(|(_, item)| item).collect()
    }

    /// The labels of a Sphinx site.
    pub(super) fn labels(&self, count: usize) -> Vec<Completion> {
        let (snapshot, mut ranked) = (&self.at.snapshot, Vec::new());
        for path in snapshot.files() {
            let anchors = snapshot.facts(&path).map_or(&[][..], |facts| facts.anchors().all());
            for label in anchors.iter().filter(|it| it.kind() == AnchorKind::Label) {
                let fit = fit(&label.id().to_lowercase(), self.wanted);
                ranked.extend(fit.map(|fit| (fit, label.id(), path.clone(), label.range())));
            }
        }
        ranked.sort_unstable();
        let offered = ranked.into_iter().filter(|(_, id, path, _)| {
            let found = snapshot.resolve(&self.at.path, &self.reference.respelled(id));
            found.iter().any(|it| it.resolution.target() == Some(path))
        });
        let item = |(_, id, path, range): (_, &str, _, _)| Completion {
            anchor: Some(range),
            ..Completion::new(CompletionKind::Anchor, id.into(), path)
        };
        offered.take(count).map(item).collect()
    }

    fn is_in_a_site(&self) -> bool {
        self.at
            .snapshot
            .site_of(&self.at.path)
            .is_some_and(|it| it.generator != Generator::Obsidian)
    }

    /// The folder that the typed path has come to, in lower case.
    fn base(&self) -> Option<String> {
        let path = &self.at.path;
        let start = if self.wanted.starts_with('/') { path.root() } else { path.parent()? };
        Some(
            start.join(self.wanted.rsplit_once('/').map_or("", |it| it.0))?.as_str().to_lowercase(),
        )
    }

    /// How well a file fits, and how many folders below `base` it is.
    fn by_path(&self, path: &WorkspacePath, base: Option<&str>) -> Option<(Fit, usize)> {
        let lower = path.as_str().to_lowercase();
        let below = base.and_then(|base| {
            let rest = lower.strip_prefix(base)?;
            if base.is_empty() || base.ends_with(':') { Some(rest) } else { rest.strip_prefix('/') }
        });
        let with_stem = |name: &str, wanted: &str| match name.rsplit_once('.') {
            Some((stem, _)) if stem == wanted => Some(Fit::Exact),
            _ => fit(name, wanted),
        };
        let fit = match self.wanted.rsplit_once('/') {
            None => with_stem(lower.rsplit('/').next()?, self.wanted)
                .or(fit(&lower, self.wanted).map(|_| Fit::ByPath)),
            Some((_, name)) => below
                .and_then(|rest| with_stem(rest, name))
                .or(lower.contains(self.wanted).then_some(Fit::ByPath)),
        };
        Some((fit?, below.map_or(usize::MAX, |rest| rest.matches('/').count())))
    }

    /// A page's route, which is yet to be tried.
    fn route(&self, page: &WorkspacePath) -> Option<String> {
        let rooted = self.reference.respelled("/~");
        let (_, spellings) =
            self.at.snapshot.spellings((&self.at.path, ""), &rooted, (page, Rule::Root), page)?;
        spellings.into_iter().next()
    }

    /// A site's own spelling comes first where a route was begun, and else where a path will not do.
    fn spell(&self, target: &WorkspacePath, has_routes: bool) -> Option<String> {
        let like = |sample: &str| {
            let (source, reference) = ((&self.at.path, ""), self.reference.respelled(sample));
            let old = self
                .at
                .path
                .parent()?
                .join(&format!("~{}", &target.name()[target.name().rfind('.')?..]))?;
            Some(self.at.snapshot.spelled(source, &reference, (&old, Rule::Relative), target)?.1)
        };
        let as_path = || self.speller.file(target, self.style);
        match self.reference.notation() {
            Notation::PageName if !has_routes => like("~").or_else(|| like("/~")),
            _ if has_routes => like("/~").or_else(as_path),
            Notation::Url if self.is_in_a_site() => as_path().or_else(|| like("~/")),
            _ => as_path(),
        }
    }
}
