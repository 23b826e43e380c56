//! Links whose starts a program replaces before it publishes them.
//!
//! `aeromd.toml` can declare such a rewrite. Where it does not, many failures that one rewrite would
//! mend show that there is one.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::{Notation, Reference};

use super::search::{at, ending_in};
use super::target::local_path;
use crate::Snapshot;
use crate::index::stem;
use crate::resolve::{Origin, Outcome, Probe, Respelling, Rule};

/// Fewer different targets than this can all be mistakes.
const MANY: usize = 8;
/// Of the failing targets with one start, a rewrite must mend this many in ten.
const NEARLY_ALL: usize = 8;
const LONGEST_START: usize = 3;

/// What starts with `from` means a path in the folder `to`, which is from the root if it starts with `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rewrite {
    pub(crate) from: String,
    pub(crate) to: String,
}

/// A rewrite that the failing links show, with the number of targets that it mends.
pub(crate) type Inferred = (Rewrite, usize);

fn folder(origin: &Origin<'_>, to: &str) -> Option<WorkspacePath> {
    if to.starts_with('/') { origin.path.root().join(to) } else { origin.folder.join(to) }
}

fn follow(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    (from, to): (&str, &str),
    path: &str,
) -> Option<Outcome> {
    let rest = path.strip_prefix(from).filter(|it| !it.starts_with(".."))?;
    let mut places = [rest, rest.trim_end_matches(".html")].into_iter();
    let found =
        places.find_map(|it| at(probe, &folder(origin, to)?.join(it)?, false, Rule::Rewrite));
    Some(found?.inexact(false))
}

/// Where a link leads by the longest rewrite of the configuration that mends it.
pub(super) fn declared(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
    path: &str,
) -> Option<Outcome> {
    (reference.notation() == Notation::Url).then_some(())?;
    let mut rewrites = probe.config(origin.path).rewrites.iter().rev();
    rewrites.find_map(|(from, to)| follow(probe, origin, (from, to), path))
}

pub(super) fn spellings(probe: &Probe<'_>, request: &Respelling<'_>, written: &str) -> Vec<String> {
    let spelling = |(from, to): (&String, &String)| {
        let rest = written.strip_prefix(from)?;
        let path = request.new.below(&folder(request.origin, to)?)?;
        let is_bare = LanguageInfo::is_page(path) && !LanguageInfo::is_page(rest);
        let ending = ["/", ".html"].into_iter().find(|it| rest.ends_with(it)).unwrap_or_default();
        Some(if is_bare {
            format!("{from}{}{ending}", stem(path))
        } else {
            format!("{from}{path}")
        })
    };
    probe.config(request.origin.path).rewrites.iter().rev().filter_map(spelling).collect()
}

/// The path of a link that has failed.
fn failure(reference: &Reference, outcome: &Outcome) -> Option<String> {
    let has_failed = matches!(outcome, Outcome::Missing | Outcome::Ambiguous(_) | Outcome::Outside);
    (has_failed && reference.notation() == Notation::Url)
        .then(|| Some(local_path(reference)?.into()))?
}

/// Each rewrite that would mend one path.
fn candidates(probe: &mut Probe<'_>, origin: &Origin<'_>, path: &str) -> Vec<Rewrite> {
    let mut found = Vec::new();
    let path = path.trim_end_matches('/').trim_end_matches(".html");
    for (slash, _) in path.match_indices('/').take(LONGEST_START) {
        let (from, rest) = path.split_at(slash + 1);
        if from == "./" || rest.starts_with(['.', '/']) {
            continue;
        }
        for file in ending_in(probe, rest) {
            let Some(base) = file.ancestors().nth(rest.split('/').count()) else { continue };
            let beside = (base == origin.folder).then(|| "./".to_owned());
            let rooted = format!("/{}/", base.relative()).replace("//", "/");
            found.extend(
                beside.into_iter().chain([rooted]).map(|to| Rewrite { from: from.into(), to }),
            );
        }
    }
    found
}

impl Snapshot {
    /// The rewrites that mend nearly all of many failures, the one that mends most first.
    pub(crate) fn infer_rewrites(&self) -> Vec<Inferred> {
        let (mut probe, mut failing) = (self.probe(), BTreeSet::new());
        let mut mended = BTreeMap::<Rewrite, BTreeSet<String>>::new();
        for (_, record) in self.index().records() {
            for path in
                record.links().filter_map(|(reference, link)| failure(reference, &link.outcome))
            {
                for rewrite in candidates(&mut probe, &Origin::new(record.path()), &path) {
                    mended.entry(rewrite).or_default().insert(path.clone());
                }
                failing.insert(path);
            }
        }
        let mut mended = Vec::from_iter(mended.into_iter().filter(|it| it.1.len() >= MANY));
        mended.sort_by_key(|(rewrite, paths)| std::cmp::Reverse((paths.len(), rewrite.from.len())));
        let mut inferred = Vec::new();
        for (rewrite, mut paths) in mended {
            paths.retain(|it| failing.contains(it));
            let alike = failing.iter().filter_map(|it| it.strip_prefix(&rewrite.from));
            let alike = alike.filter(|it| !it.starts_with("..")).count();
            if paths.len() >= MANY && paths.len() * 10 >= alike * NEARLY_ALL {
                failing.retain(|it| !paths.contains(it));
                inferred.push((rewrite, paths.len()));
            }
        }
        inferred
    }

    /// What a link that has failed comes to by an inferred rewrite, and which that is.
    pub(crate) fn rewritten(
        &self,
        source: &WorkspacePath,
        reference: &Reference,
        outcome: &Outcome,
    ) -> Option<(&Inferred, Outcome)> {
        let (path, origin) = (failure(reference, outcome)?, Origin::new(source));
        let mut probe = self.probe();
        // Only a link that some rewrite could bear on makes the whole workspace be looked at.
        let climbs = path.starts_with("../../");
        (climbs || !candidates(&mut probe, &origin, &path).is_empty()).then_some(())?;
        self.inferred_rewrites().iter().find_map(|inferred| {
            let Rewrite { from, to } = &inferred.0;
            // Where pages are served as folders, a link that climbs out of them is another program's.
            let leaves = climbs && from == "../" && !path.rsplit('/').next()?.contains('.');
            let found = follow(&mut probe, &origin, (from, to), &path);
            Some((inferred, found.or(leaves.then_some(Outcome::Unchecked))?))
        })
    }
}
