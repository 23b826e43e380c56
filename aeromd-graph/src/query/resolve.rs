use aeromd_core::{Span, WorkspacePath};
use aeromd_parse::Reference;

use crate::Snapshot;
use crate::check::suggest::without_extension;
use crate::resolve::{Origin, Resolution, Respelling, Rule, resolve, resolver_of};

/// Where a reference, or one name of a Python `from` import, leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destination {
    /// The place in [`Reference::names`] of a name that is itself a module.
    pub name: Option<usize>,
    /// Where it leads.
    pub resolution: Resolution,
}

impl Snapshot {
    /// Where a reference would lead if it stood in the file `source`, which need not exist. A
    /// mention of no file leads nowhere.
    pub fn resolve(&self, source: &WorkspacePath, reference: &Reference) -> Vec<Destination> {
        let mut probe = self.probe();
        let links = resolve(&mut probe, source, std::slice::from_ref(reference)).all.into_iter();
        links
            .map(|link| Destination {
                name: link.name.map(|it| it as usize),
                resolution: link.outcome.describe(self.index()),
            })
            .collect()
    }

    /// The part of a reference in `text` that names its file, and ways to write that part in
    /// `source` so that it names `new` as it named `old`, the likeliest first. They are guesses:
    /// [`resolve`](Self::resolve) has the last word.
    pub fn spellings(
        &self,
        (source, text): (&WorkspacePath, &str),
        reference: &Reference,
        (old, rule): (&WorkspacePath, Rule),
        new: &WorkspacePath,
    ) -> Option<(Span, Vec<String>)> {
        let (resolver, bytes) = (resolver_of(reference)?, reference.target_span().bytes());
        let spelled = text.get(bytes.clone()).unwrap_or(reference.target());
        let raw = resolver.path_part(reference.notation(), spelled);
        let is_bracketed = text.get(..bytes.start).is_some_and(|before| before.ends_with('<'));
        let origin = &Origin::new(source);
        let request = Respelling { origin, reference, raw, is_bracketed, old, rule, new };
        let span = (bytes.start..bytes.start + raw.len()).into();
        Some((span, resolver.spell(&mut self.probe(), &request)))
    }

    /// The first of the [`spellings`](Self::spellings) that leads to `new` exactly. `old` can lack
    /// its extension, as what a broken reference seeks often does.
    pub fn spelled(
        &self,
        (source, text): (&WorkspacePath, &str),
        reference: &Reference,
        (old, rule): (&WorkspacePath, Rule),
        new: &WorkspacePath,
    ) -> Option<(Span, String)> {
        // The style of a reference is told from the file that it named, had that been of this kind.
        let extension = new.name().rfind('.').map_or("", |dot| &new.name()[dot..]);
        let alike = || old.parent()?.join(&format!("{}{extension}", without_extension(old.name())));
        let old = if old.name().ends_with(extension) { old.clone() } else { alike()? };
        let (span, spellings) = self.spellings((source, text), reference, (&old, rule), new)?;
        let is_exact = |target: &Destination| matches!(&target.resolution, Resolution::Resolved { path, inexact: false, .. } if path == new);
        let leads_there = |spelling: &String| {
            self.resolve(source, &reference.respelled(spelling).without_names())
                .iter()
                .any(is_exact)
        };
        Some((span, spellings.into_iter().find(leads_there)?))
    }

    /// Where a reference in `source` expects its file, whether or not that is discovered.
    pub fn sought(
        &self,
        source: &WorkspacePath,
        reference: &Reference,
    ) -> Option<(WorkspacePath, Rule)> {
        let (resolver, origin) = (resolver_of(reference)?, Origin::new(source));
        let sought = resolver.suggest(&mut self.probe(), &origin, reference, reference.target())?;
        Some((sought.path, sought.rule))
    }
}
