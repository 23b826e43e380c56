//! Resolves the `#include` lines of C and C++. The rules are set out in `docs/resolution.md`.

mod build;

use aeromd_core::{Language, Order, WorkspacePath};
use aeromd_parse::{Notation, Reference};
use build::Build;

use super::{Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought, is_explicitly_relative};
use crate::index::Question;

/// The folders of the system's headers, which a workspace's own can be named like.
const SYSTEM_FOLDERS: &[&str] =
    &["arpa", "asm", "bits", "linux", "machine", "net", "netinet", "sys"];

/// What a header is made from, by the ending that replaces its own.
const TEMPLATES: &[&str] =
    &["y", "yy", "l", "proto", "fbs", "idl", "ui", "xml", "td", "rl", "hin", "pyx"];

/// The parts of the names of headers that are usually made by a build.
const MADE_NAMES: &[&str] =
    &["build", "conf", "export", "gen", "moc_", ".pb.", ".tab.", "ui_", "version"];

/// C and C++.
pub(super) struct C;

impl Resolver for C {
    fn reads(&self, notation: Notation) -> bool {
        matches!(notation, Notation::QuotedHeader | Notation::BracketedHeader)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let build = Build::around(probe, &origin.folder);
        for (place, reference) in references.iter().enumerate() {
            let include = Include { origin, build: &build, reference };
            include.resolve(probe).into_iter().for_each(|outcome| add(place, None, outcome));
        }
    }

    /// From the folder that it started from, and else from its own file's.
    fn spell(&self, _: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let base = request.old.ancestors().nth(request.raw.split('/').count());
        let from_base =
            base.filter(|_| request.rule != Rule::Relative).and_then(|it| request.new.below(&it));
        from_base
            .map(String::from)
            .into_iter()
            .chain(request.new.relative_to(&request.origin.folder))
            .collect()
    }

    fn suggest(
        &self,
        _: &mut Probe<'_>,
        origin: &Origin<'_>,
        _: &Reference,
        text: &str,
    ) -> Option<Sought> {
        Some(Sought {
            path: origin.folder.join(text)?,
            rule: Rule::Relative,
            could_be: |_, name| {
                Language::of(name).is_some_and(|it| it.info().family == Language::C)
            },
        })
    }
}

struct Include<'a> {
    origin: &'a Origin<'a>,
    build: &'a Build,
    reference: &'a Reference,
}

impl Include<'_> {
    fn is_quoted(&self) -> bool {
        self.reference.notation() == Notation::QuotedHeader
    }

    /// It leads to several files where the build chooses among folders.
    fn resolve(&self, probe: &mut Probe<'_>) -> Vec<Outcome> {
        let target = self.reference.target();
        let own = self.is_quoted().then_some((&self.origin.folder, Rule::Relative));
        let listed = self.build.folders.iter().map(|it| (it, Rule::IncludeFolder));
        let mut found = Vec::new();
        for (folder, rule) in own.into_iter().chain(listed).filter(|_| !target.starts_with('/')) {
            // A header that wraps the system's has its name.
            let path = folder.join(target).filter(|it| it != self.origin.path);
            found.extend(path.and_then(|it| Some((probe.file(&it, rule)?, it))));
            if rule == Rule::Relative && !found.is_empty() {
                break;
            }
        }
        if found.is_empty() && !is_explicitly_relative(target) {
            found = self.by_ending(probe);
        }
        let shared = |path: &WorkspacePath| {
            path.descent().zip(self.origin.path.descent()).take_while(|(a, b)| a == b).count()
        };
        let nearest = found.iter().map(|it| shared(&it.1)).max();
        found.retain(|it| Some(shared(&it.1)) == nearest);
        found.order_by_key(|it| it.1.clone());
        found.dedup_by(|a, b| a.1 == b.1);
        match found.is_empty() {
            true => vec![self.absent(probe)],
            false => found.into_iter().map(|it| it.0).collect(),
        }
    }

    /// The files whose paths end in the target. In angle brackets, a bare name or a folder of the
    /// system's is the workspace's only below a folder called `include`.
    fn by_ending(&self, probe: &mut Probe<'_>) -> Vec<(Outcome, WorkspacePath)> {
        let target = self.reference.target();
        let is_distinct = self.is_quoted()
            || target.split_once('/').is_some_and(|it| !SYSTEM_FOLDERS.contains(&it.0));
        let fits = |path: &WorkspacePath| {
            let base = path.ancestors().nth(target.split('/').count());
            base.is_some_and(|it| {
                path.below(&it) == Some(target) && (is_distinct || it.name() == "include")
            })
        };
        let all = probe.under(Question::Ending(target));
        let all =
            all.filter(|(_, it)| it.is_file() && it.path() != self.origin.path && fits(it.path()));
        all.map(|(id, it)| (Outcome::resolved(id, Rule::UniqueName), it.path().clone())).collect()
    }

    fn absent(&self, probe: &mut Probe<'_>) -> Outcome {
        let target = self.reference.target();
        let Some(place) = self.is_quoted().then(|| self.own_place(probe)).flatten() else {
            let leaves =
                is_explicitly_relative(target) && self.origin.folder.join(target).is_none();
            return if leaves { Outcome::Outside } else { Outcome::External };
        };
        let (name, folder) = (place.name(), place.split().0);
        let stem = name.split('.').next().unwrap_or_default();
        let is_template = |other: &str| {
            let ending = other.strip_prefix(stem).and_then(|it| it.strip_prefix('.'));
            other.strip_prefix(name).is_some() || ending.is_some_and(|it| TEMPLATES.contains(&it))
        };
        let is_made = self.reference.is_guarded()
            || Language::of(name).is_none_or(|it| it.info().family != Language::C)
            || MADE_NAMES.iter().any(|it| name.to_ascii_lowercase().contains(it))
            || self.build.generates()
            || self.build.mentions(&format!("{name}.in"))
            || self.build.mentions(&format!("{name}:"))
            || probe.would_be_ignored(&place)
            || probe.under(Question::Children(folder)).any(|(_, it)| is_template(it.path().name()));
        if is_made { Outcome::Unchecked } else { Outcome::Missing }
    }

    /// Where the header should be, if it surely is the workspace's. Then its folder is there and has
    /// other headers, or it is named like the source that includes it.
    fn own_place(&self, probe: &mut Probe<'_>) -> Option<WorkspacePath> {
        let target = self.reference.target();
        let Some((folder, _)) = target.rsplit_once('/') else {
            let stem = |name: &str| name.split('.').next().map(String::from);
            return self
                .origin
                .folder
                .join(target)
                .filter(|_| stem(target) == stem(self.origin.path.name()));
        };
        let is_header =
            |name: &str| [".h", ".hh", ".hpp", ".hxx"].iter().any(|it| name.ends_with(it));
        let bases = [&self.origin.folder].into_iter().chain(&self.build.folders);
        bases.filter(|_| !SYSTEM_FOLDERS.contains(&folder)).find_map(|base| {
            let place = base.join(target)?;
            let has_headers = probe
                .under(Question::Children(place.split().0))
                .any(|(_, it)| is_header(it.path().name()));
            has_headers.then_some(place)
        })
    }
}
