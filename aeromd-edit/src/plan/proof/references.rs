//! Compares the links and imports of a file before a plan and after it.

use aeromd_core::{FileKind, LanguageInfo, Order, WorkspacePath};
use aeromd_graph::{Evidence, Resolution, Rule};
use aeromd_parse::ReferenceKind;

use super::shift::starts_in;
use super::{Promise, Proof, concern};
use crate::{Concern, ConcernCode, languages};

impl Proof<'_> {
    pub(super) fn broken_references(&self, file: &WorkspacePath) -> Vec<Concern> {
        let (before, after) = (self.before.snapshot(), self.after.snapshot());
        let is_node = before.facts(file).is_ok();
        let Some((old, new)) = is_node
            .then(|| {
                before
                    .references(file)
                    .ok()
                    .zip(after.references(self.shift.moves.moved(file)).ok())
            })
            .flatten()
        else {
            return Vec::new();
        };
        let (old, mut new) = (old.items, new.items);
        new.order_by_key(|it| it.range.start);
        let kept = old.iter().filter(|it| !crate::moves::tells_of_the_past(file, it.kind));
        let broken = kept.filter(|it| !self.holds(it, &new)).map(|it| (it.range, self.loss(it)));

        let is_missing = |it: &&Evidence| it.resolution == Resolution::Missing;
        let excused = old.iter().filter(is_missing).filter(|it| self.shift.touches(file, it.range));
        let written = new.iter().filter(is_missing).filter_map(|evidence| {
            let message = format!(
                "the new text refers to `{}`, which does not exist; mend it",
                evidence.text
            );
            Some((self.shift.author(file, evidence.range)?, message))
        });
        let all = broken.chain(written.skip(excused.count()));
        all.map(|(range, message)| concern(ConcernCode::Unrepaired, file, range, message)).collect()
    }

    fn holds(&self, old: &Evidence, new: &[Evidence]) -> bool {
        let (file, place) = (&old.source, self.shift.range(&old.source, old.range));
        let first = new.partition_point(|it| it.range.start < place.start);
        let mut there = new[first..].iter().take_while(|it| starts_in(it.range, place)).peekable();
        let is_touched = self.shift.touches(file, old.range);
        if is_touched
            && (self.promise == Promise::KeepsTheRest || old.kind == ReferenceKind::Module)
        {
            return true;
        }
        if old.resolution.target().is_none() {
            let was_broken =
                matches!(old.resolution, Resolution::Missing | Resolution::Ambiguous { .. });
            let is_captured = |evidence: &Evidence| {
                evidence.resolution.target().is_some() || evidence.resolution == Resolution::Missing
            };
            return was_broken || there.peek().is_none() || !there.all(is_captured);
        }
        // An import can be split, and of a name in code only the first use is a reference.
        let is_code = LanguageInfo::of(file.name()).is_some_and(|it| it.kind == FileKind::Code);
        let may_be_elsewhere = is_code && (is_touched || there.peek().is_none());
        // A name of the file's own package is a use too, and is proved with those.
        let is_a_use =
            matches!(old.resolution, Resolution::Resolved { rule: Rule::SamePackage, .. });
        let may_have_moved = is_touched || self.promise == Promise::KeepsTheRest;
        (is_a_use && may_have_moved && there.peek().is_none())
            || there.any(|it| self.leads_alike(old, it))
            || (may_be_elsewhere && new.iter().any(|it| self.leads_alike(old, it)))
            || languages::of(file).is_some_and(|it| it.is_false_import(self.before.snapshot(), old))
    }

    fn leads_alike(&self, old: &Evidence, new: &Evidence) -> bool {
        let (
            Resolution::Resolved { path, inexact, rule, .. },
            Resolution::Resolved { path: now, inexact: is_inexact, .. },
        ) = (&old.resolution, &new.resolution)
        else {
            return false;
        };
        let anchor = old.anchor.filter(|_| LanguageInfo::is_page(path.name()));
        let has_its_anchor = anchor.is_none_or(|anchor| {
            new.anchor.is_some_and(|it| starts_in(it, self.shift.range(path, anchor)))
        });
        // A Java package leads to any one of its folders.
        let is_package = |text: &str| text.ends_with(".*") && path.name().find('.').is_none();
        // A name that is looked up in a package can be in any of its files.
        let stays_in_package = self.promise == Promise::KeepsTheRest
            && rule.searches_a_package()
            && path.parent() == now.parent();
        let is_alike = (is_package(&old.text) || stays_in_package) && old.text == new.text;
        (self.shift.moves.moved(path) == *now || is_alike)
            && is_inexact <= inexact
            && has_its_anchor
    }

    fn loss(&self, old: &Evidence) -> String {
        let written = &old.text;
        match old.resolution.target().map(|it| self.shift.moves.moved(it)) {
            Some(target) if old.anchor.is_some() => {
                format!("`{written}` should lead to its place in `{target}`, and will not; mend it")
            }
            Some(target) => {
                format!(
                    "`{written}` should lead to `{target}`, and will not; mend it, or its configuration"
                )
            }
            None => format!(
                "`{written}` leads to no discovered file, and the plan changes what it means; check it"
            ),
        }
    }
}
