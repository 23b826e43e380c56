//! Compares where each symbolic link leads before a plan and after it.

use aeromd_core::{Sources, WorkspacePath};

use super::{Proof, concern};
use crate::{Concern, ConcernCode};

/// Linux gives up on a path after this many links.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
enum Destination {
    Inside(WorkspacePath),
    /// A path from the root, or an absolute one.
    Outside(String),
}

impl Proof<'_> {
    pub(super) fn broken_symbolic_links(&self) -> Vec<Concern> {
        if self.plan.moves.is_empty() && self.plan.deletions.is_empty() {
            return Vec::new();
        }
        let (before, after, moves) =
            (self.before.snapshot(), self.after.snapshot(), &self.shift.moves);
        let broken = |link: WorkspacePath| {
            let written = before.sources().link_target(&link)?;
            let expected = match destination(before.sources(), &link)? {
                Destination::Inside(path) => Destination::Inside(moves.moved(&path)),
                outside @ Destination::Outside(_) => outside,
            };
            let message = format!(
                "this symbolic link to `{written}` will not lead where it did; make it anew afterwards"
            );
            (destination(after.sources(), &moves.moved(&link)) != Some(expected))
                .then(|| concern(ConcernCode::Unrepaired, &link, None, message))
        };
        before.left_out().into_iter().filter_map(broken).collect()
    }
}

/// What a link leads to through any others, unless it dangles.
fn destination(sources: &Sources, link: &WorkspacePath) -> Option<Destination> {
    let backwards = |path: &str| Vec::from_iter(path.rsplit('/').map(String::from));
    let (mut here, mut ahead, mut links) = (link.parent()?, backwards(link.name()), 0);
    while let Some(step) = ahead.pop() {
        let Some(next) = here.join(&step) else {
            ahead.reverse();
            return Some(Destination::Outside(format!("{step}/{}", ahead.join("/"))));
        };
        let Some(target) = sources.link_target(&next) else {
            here = next;
            continue;
        };
        links += 1;
        if links > MOST_LINKS {
            return None;
        } else if !std::path::Path::new(&target).has_root() {
            ahead.extend(backwards(&target));
        } else if let Some(inside) = sources.path_at(&target) {
            here = inside.root();
            ahead.extend(backwards(inside.relative()));
        } else {
            return Some(Destination::Outside(target));
        }
    }
    sources.kind(&here).map(|_| Destination::Inside(here))
}
