//! The references outside code and pages. They are read when a question needs them.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{
    FileKind, Found, Language, LanguageInfo, Scope, Span, Task, WorkspacePath, words,
};
use aeromd_parse::ReferenceKind;
use aeromd_parse::paths::{self, Reading, Rest, Start, WrittenPath};

use crate::occurrences::Text;
use crate::resolve::paths::{Base, Located, Lookups, Method, locate};
use crate::{Edge, Error, Evidence, Graph, KindSet, Node, Resolution, Rule, Snapshot};

/// A path in a template, a style sheet, a manifest, a script, a string or a page's code.
#[derive(Clone, Debug)]
pub struct PathReference {
    /// Where it stands and where it leads.
    pub evidence: Evidence,
    written: WrittenPath,
    method: Method,
    located: Located,
}

impl PathReference {
    /// The bytes that spell it. Of a pattern, they are its fixed folders.
    pub fn span(&self) -> Span {
        self.written.span
    }

    pub(crate) fn written(&self) -> &WrittenPath {
        &self.written
    }

    /// What it names, whether or not that is there.
    pub fn place(&self) -> Option<&WorkspacePath> {
        self.located.place.as_ref()
    }

    /// Whether it is a name that a language or a tool looks up, such as a dotted one, and no path.
    pub fn is_a_name(&self) -> bool {
        self.located.base == Base::Name
    }

    /// Whether it is a test runner's setting, so that every test below its file loads what it names.
    pub fn is_for_tests(&self) -> bool {
        self.method.is_for_tests()
    }

    /// Whether it leads there from the folder of its own file.
    pub fn starts_in_own_folder(&self) -> bool {
        self.located.base == Base::OwnFolder
    }

    /// Whether a convention or the code says where it starts, so that this is no guess.
    pub fn has_known_start(&self) -> bool {
        self.method.has_cue() || self.written.start == Start::OwnFolder
    }

    /// Whether it is the source of a command such as `COPY`, which gives it another path.
    pub fn is_copied(&self) -> bool {
        self.method.copies()
    }

    /// Resolves it again, for a probe that records its steps.
    pub(crate) fn retrace(&self, probe: &mut crate::resolve::Probe<'_>, text: &str) {
        locate(probe, &self.evidence.source, &self.written, &self.method, text);
    }

    /// Whether syntax says that it is a path, and not only its look.
    pub fn is_hard(&self) -> bool {
        self.method.is_hard() || self.written.start == Start::OwnFolder
    }

    /// The path with `*` for each value that is put in when it runs, if it has any.
    pub fn computed(&self) -> Option<&str> {
        if let Some(Rest::Computed(pattern)) = &self.written.rest { Some(pattern) } else { None }
    }

    /// What the values that are put into it could make it name, if it says enough to tell.
    pub fn pattern(&self) -> Option<PathPattern> {
        let written = self.computed()?;
        let pattern = written.trim_start_matches(['.', '/', '*']);
        let (fixed, has_extension) = match pattern.rsplit_once('.') {
            Some((fixed, extension)) if !extension.contains(['/', '*']) => (fixed, true),
            _ => (pattern, false),
        };
        // With no extension it is as likely the address of a page as the path of a file.
        let is_specific = match has_extension {
            true => fixed.chars().filter(|it| it.is_alphanumeric()).count() > 1,
            false => fixed.contains("/*") && !written.starts_with('/'),
        };
        // A value is taken to be one name, unless the path starts with it.
        let start = if written.starts_with('*') && !written.starts_with("*/") { "*" } else { "" };
        let parts = || format!("{start}{pattern}").rsplit('/').map(String::from).collect();
        let extension = has_extension.then(|| pattern[fixed.len() + 1..].into());
        is_specific.then(|| PathPattern { parts: parts(), extension })
    }
}

/// The files that a computed path could name.
#[derive(Clone, Debug)]
pub struct PathPattern {
    /// The pattern of each name, from the file's own outwards.
    parts: Vec<String>,
    /// What follows its last dot, if that is fixed. With none, it names no code and no page.
    pub(crate) extension: Option<String>,
}

impl PathPattern {
    /// Whether a file is one of them.
    pub fn fits(&self, file: &WorkspacePath) -> bool {
        let mut names = file.relative().rsplit('/');
        self.parts.iter().all(|part| names.next().is_some_and(|name| words::fits(part, name)))
            && (self.extension.is_some() || LanguageInfo::of(file.name()).is_none())
    }
}

impl Snapshot {
    /// The paths in one text that are no references of the graph, in order. They lead somewhere,
    /// should do so, or are computed.
    pub fn paths_in(&self, text: &Text<'_>) -> Vec<PathReference> {
        self.some_paths_in(text, false, |_| true)
    }

    /// Those of every text file in a scope, by file and position.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn path_references(
        &self,
        scope: &Scope,
        task: &Task,
    ) -> Result<Found<PathReference>, Error> {
        self.select(scope, task)?.search(task, |text| self.paths_in(text))
    }

    /// The [graph](Self::graph) with those paths as edges, and with the files at the ends of all
    /// references as nodes.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn whole_graph(&self, task: &Task) -> Result<Graph, Error> {
        let (mut graph, paths) = (self.graph(), self.path_references(&Scope::default(), task)?);
        let mut links = Vec::from_iter(paths.items.into_iter().map(|it| it.evidence));
        for node in &graph.nodes {
            links.extend(self.references(&node.id)?.items);
        }
        let mut edges = BTreeMap::<_, KindSet>::new();
        for link in &links {
            let target =
                link.resolution.target().filter(|it| self.is_file(it) && **it != link.source);
            if let Some(target) = target {
                edges.entry((&link.source, target)).or_default().add(link.kind.into());
            }
        }
        let ends: BTreeSet<_> =
            edges.keys().flat_map(|&(source, target)| [source, target]).collect();
        let others = ends.into_iter().filter(|it| !self.is_node(it));
        graph.nodes.extend(others.map(|it| Node { id: it.clone(), kind: Language::Other }));
        graph.nodes.sort_by(|a, b| a.id.cmp(&b.id));
        let edge = |((source, target), kinds): ((&WorkspacePath, &WorkspacePath), _)| Edge {
            source: source.clone(),
            target: target.clone(),
            kinds,
        };
        graph.edges = edges.into_iter().map(edge).collect();
        graph.coverage.analysis =
            graph.coverage.analysis.skipping(paths.coverage.analysis.skipped).reading_paths();
        Ok(graph)
    }

    pub(crate) fn some_paths_in(
        &self,
        text: &Text<'_>,
        only_hard: bool,
        is_wanted: impl Fn(&WrittenPath) -> bool,
    ) -> Vec<PathReference> {
        if text.is_record() || text.lists_patterns() {
            return Vec::new();
        }
        let mut probe = self.probe();
        let is_page = text.kind() == Some(FileKind::Page);
        let is_free = |written: &WrittenPath| {
            let start = written.span.bytes().start;
            is_wanted(written)
                && text.reference_at(start).is_none()
                && (!is_page || !text.is_running_text(start) || text.is_in_tag(start))
        };
        let lookups = Lookups::of(&mut probe, text.path);
        let mut found = lookups.resolve(&mut probe, (text.path, text.text), is_free, only_hard);
        if is_page && !only_hard {
            found.extend(self.imported_instructions(text));
        }
        let reference = |(written, method, located): (WrittenPath, Method, Located)| {
            let resolution = located.outcome.describe(self.index());
            let kind = match resolution {
                Resolution::Resolved { rule: Rule::Task, .. } => ReferenceKind::Mention,
                _ if is_page => ReferenceKind::Mention,
                _ => ReferenceKind::Path,
            };
            let (range, source) = (text.range(&written.span.bytes()), text.path.clone());
            let text = written.path.clone();
            let evidence = Evidence { source, range, kind, text, resolution, anchor: None };
            PathReference { evidence, written, method, located }
        };
        found.into_iter().map(reference).collect()
    }

    /// The `@path` imports of a page of instructions for an agent.
    fn imported_instructions(&self, text: &Text<'_>) -> Vec<(WrittenPath, Method, Located)> {
        if !text.instructs_an_agent() {
            return Vec::new();
        }
        let all = paths::scan(text.text, Reading::Words, |_| true);
        let imports = all.into_iter().filter_map(|mut written| {
            written.path = written.path.strip_prefix('@')?.into();
            (written.span.start, written.start) = (written.span.start + 1, Start::Variable);
            let method = Method::plain(text.path);
            let located = locate(&mut self.probe(), text.path, &written, &method, "")?;
            Some((written, method, located))
        });
        imports.collect()
    }

    /// How to write a path so that it names the same thing in this snapshot, where files have
    /// `moved`. It is the old text if that still holds, and there is none if no spelling does.
    pub fn respelled_path(
        &self,
        reference: &PathReference,
        moved: impl Fn(&WorkspacePath) -> WorkspacePath,
    ) -> Option<String> {
        let PathReference { evidence, written, method, located } = reference;
        let (source, old) = (moved(&evidence.source), located.place.as_ref()?);
        let leads_there = |path: &String| {
            let mut written = written.clone();
            written.path.clone_from(path);
            let now = locate(&mut self.probe(), &source, &written, method, "");
            // A tool that starts from the file's own folder will not try the root.
            let keeps_its_start = |base: &Base| {
                located.base != Base::OwnFolder
                    || *base == Base::OwnFolder
                    || LanguageInfo::is_page(source.name())
            };
            now.is_some_and(|it| it.place == Some(moved(old)) && keeps_its_start(&it.base))
        };
        let base = match &located.base {
            Base::OwnFolder => source.parent(),
            Base::Folder(folder) => Some(moved(folder)),
            Base::Name => None,
        };
        let spellings = base.map(|it| spellings(&written.path, (old, &moved(old)), &it));
        let path = [written.path.clone()]
            .into_iter()
            .chain(spellings.into_iter().flatten())
            .find(leads_there)?;
        Some(written.separator.as_ref().map_or(path.clone(), |it| path.replace('/', it)))
    }
}

/// Ways to write `new` as `written` names `old`: from a folder, and else by the ends of its path.
fn spellings(
    written: &str,
    (old, new): (&WorkspacePath, &WorkspacePath),
    base: &WorkspacePath,
) -> Vec<String> {
    let from_base = new.relative_to(base).map(|it| if it.is_empty() { ".".into() } else { it });
    let ends = new.ancestors().skip(1).filter_map(|it| new.below(&it)).map(String::from);
    // What the old spelling left off its file's name, as the `_` and `.scss` of a partial.
    let last = written.rsplit('/').next().unwrap_or_default();
    let (prefix, suffix) =
        old.name().split_once(last).filter(|_| !last.is_empty()).unwrap_or_default();
    let styled = |path: String| {
        let path = path.trim_end_matches('/');
        let (folders, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let name = name.strip_prefix(prefix).unwrap_or(name);
        let name = name.strip_suffix(suffix).unwrap_or(name);
        let lead = ["./", "/"].into_iter().find(|it| written.starts_with(it));
        let lead = lead
            .or(written.starts_with("../").then_some("./"))
            .filter(|_| !path.starts_with("..") && path != ".");
        let slash = if written.ends_with('/') { "/" } else { "" };
        format!("{}{folders}{name}{slash}", lead.unwrap_or_default())
    };
    from_base.into_iter().chain(ends).map(styled).collect()
}
