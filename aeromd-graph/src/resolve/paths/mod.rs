//! Resolves the paths in templates, style sheets, manifests, scripts and strings.
//!
//! 1. A path that follows a cue of a [convention](table) is looked for where that says.
//! 2. Any other is tried from its own folder, its package and the root. Outside pages, one with a
//!    folder in it can also be the end of exactly one file's path.
//! 3. In code and in pages a name alone is no path, and nor is one that any project could have,
//!    such as `src/index.js`, outside a tool's configuration.

mod convention;
mod cues;
mod places;
mod table;
mod tasks;

use std::sync::Arc;

use aeromd_core::words::fits;
use aeromd_core::{FileKind, LanguageInfo, Span, WorkspacePath};
use aeromd_parse::paths::{self, Reading, Rest, Start, WrittenPath};
use convention::{Cue, Lookup, Place};
pub(crate) use convention::{Followed, followed_in};
use cues::Cues;
pub(crate) use places::{Base, Located};
pub(crate) use tasks::{could_run_a_task, defines_task, task_files};

use super::{Probe, is_explicitly_relative};
use crate::HostPath;
use crate::extensions::Scan;

/// How a path is looked up.
#[derive(Clone, Debug)]
pub(crate) struct Method {
    lookup: Option<&'static Lookup>,
    /// The top folder of the project whose convention that is.
    top: WorkspacePath,
}

impl Method {
    /// For a path that follows no cue.
    pub(crate) fn plain(file: &WorkspacePath) -> Self {
        Self { lookup: None, top: file.root() }
    }

    pub(crate) fn is_for_tests(&self) -> bool {
        self.lookup.is_some_and(|it| it.is_for_tests)
    }

    pub(crate) fn has_cue(&self) -> bool {
        self.lookup.is_some()
    }

    pub(crate) fn copies(&self) -> bool {
        self.lookup.is_some_and(|it| matches!(it.cue, Cue::Operand(_)))
    }

    pub(crate) fn is_hard(&self) -> bool {
        self.lookup.is_some_and(|it| it.is_hard)
    }
}

/// The look-ups that count in one file.
pub(crate) struct Lookups {
    methods: Vec<Method>,
    scanner: Option<Arc<Scan>>,
}

impl Lookups {
    pub(crate) fn of(probe: &mut Probe<'_>, file: &WorkspacePath) -> Self {
        let followed = followed_in(probe, &file.parent().unwrap_or_else(|| file.root()));
        let name = file.name();
        let all = followed.iter().flat_map(|followed| {
            let counts = |it: &&Lookup| it.files.split_ascii_whitespace().any(|it| fits(it, name));
            let lookups = followed.convention().lookups.iter().filter(counts);
            lookups.map(|it| Method { lookup: Some(it), top: followed.top.clone() })
        });
        Self { methods: all.collect(), scanner: probe.scanner_for(file) }
    }

    pub(crate) fn has_hard(&self) -> bool {
        self.scanner.is_some() || self.methods.iter().any(Method::is_hard)
    }

    /// The paths of a text that `is_wanted` accepts, and that lead somewhere or should.
    pub(crate) fn resolve(
        &self,
        probe: &mut Probe<'_>,
        (file, text): (&WorkspacePath, &str),
        is_wanted: impl Fn(&WrittenPath) -> bool,
        only_hard: bool,
    ) -> Vec<(WrittenPath, Method, Located)> {
        if let Some(scan) = &self.scanner {
            return resolve_host_paths(probe, (file, text), scan(text), is_wanted);
        }
        let reading =
            if kind_of(file) == Some(FileKind::Code) { Reading::Strings } else { Reading::Words };
        let cues = Vec::from_iter(self.methods.iter().filter_map(|it| Some(it.lookup?.cue)));
        let cues = Cues::of(probe, &cues);
        let around = cues.search(file.name(), text, |it| self.methods[it].is_hard() || !only_hard);
        let (plain, mut found, mut taken) = (Method::plain(file), Vec::new(), 0);
        if only_hard && around.stretches.is_empty() {
            return found;
        }
        let is_cued = |word: Span| around.lookup_for(word).is_some();
        for mut written in paths::scan_near(text, reading, &around.stretches, is_cued) {
            if written.span.start < taken || !is_wanted(&written) {
                continue;
            }
            let cued = around.lookup_for(written.span).map(|it| &self.methods[it]);
            if cued.is_some_and(|it| it.lookup.is_some_and(Lookup::names_a_task)) {
                extend_task_name(&mut written, text);
            }
            let located = |method: &Method| {
                Some((method.clone(), locate(probe, file, &written, method, text)?))
            };
            let methods = cued.into_iter().chain((!only_hard).then_some(&plain));
            let mut tried = methods.filter_map(located).peekable();
            let first = tried.next();
            let better = first.as_ref().filter(|it| !it.1.exists()).and_then(|_| tried.next());
            if let Some((method, located)) = better.filter(|it| it.1.exists()).or(first) {
                taken = if located.exists() { written.span.end } else { taken };
                found.push((written, method, located));
            }
        }
        found
    }
}

/// The host's word stands for all paths of its format. A span that is not in the text is none.
fn resolve_host_paths(
    probe: &mut Probe<'_>,
    (file, text): (&WorkspacePath, &str),
    paths: Vec<HostPath>,
    is_wanted: impl Fn(&WrittenPath) -> bool,
) -> Vec<(WrittenPath, Method, Located)> {
    static FROM_FOLDER: Lookup = Lookup::hard("*", Cue::Host, &[Place::Folder]);
    static FROM_ROOT: Lookup = Lookup::hard("*", Cue::Host, &[Place::Root]);
    let resolved = |path: HostPath| {
        let (span, lookup) = match path {
            HostPath::FromFolder(span) => (span, &FROM_FOLDER),
            HostPath::FromRoot(span) => (span, &FROM_ROOT),
        };
        let written = WrittenPath::exact(text, span).filter(&is_wanted)?;
        let method = Method { lookup: Some(lookup), top: file.root() };
        let located = locate(probe, file, &written, &method, text)?;
        Some((written, method, located))
    };
    let mut found = Vec::from_iter(paths.into_iter().filter_map(resolved));
    found.sort_by_key(|it| it.0.span.start);
    found
}

impl Lookup {
    fn names_a_task(&self) -> bool {
        matches!(self.places, [Place::Task(_), ..])
    }
}

/// A task's name can have colons, as in `test:unit`.
fn extend_task_name(written: &mut WrittenPath, text: &str) {
    let start = written.span.bytes().start;
    let mut words = text[start..].split(|c: char| !c.is_alphanumeric() && !"-_:.".contains(c));
    written.path = words.next().unwrap_or_default().trim_end_matches([':', '.']).into();
    written.span = Span::from(start..start + written.path.len());
}

/// Whether a convention looks for files in any folder of this name.
pub(crate) fn is_searched_folder(name: &str) -> bool {
    let lookups = table::CONVENTIONS.iter().flat_map(|it| it.lookups);
    lookups.flat_map(|it| it.places).any(|place| matches!(place, Place::Named(it) if *it == name))
}

fn kind_of(file: &WorkspacePath) -> Option<FileKind> {
    LanguageInfo::of(file.name()).map(|it| it.kind)
}

/// Where a path leads, if it is one. `text` is that of its file.
pub(crate) fn locate(
    probe: &mut Probe<'_>,
    file: &WorkspacePath,
    written: &WrittenPath,
    method: &Method,
    text: &str,
) -> Option<Located> {
    let mut search = places::Search { probe, file, top: &method.top, path: &written.path };
    // A sentence with a placeholder says nothing of a file.
    let is_telling = |pattern: &str| {
        pattern.contains('/')
            || pattern.split('.').skip(1).any(|it| !it.is_empty() && !it.starts_with(' '))
    };
    let is_computed = matches!(&written.rest, Some(Rest::Computed(it)) if is_telling(it));
    let found = match (method.lookup, written.start) {
        (_, Start::OwnFolder) => search.first(&[Place::Folder], "{}").or_else(|| search.absent()),
        (Some(lookup), Start::Unstated) if !written.path.is_empty() => {
            let found = search.first(lookup.places, lookup.forms);
            // Where a folder is searched, a word with no quotes is a variable.
            let is_exact = written.rest.is_none()
                && (written.is_quoted || !matches!(lookup.places, [Place::Named(_), ..]));
            found.or_else(|| search.lacking(lookup, text).filter(|_| is_exact))
        }
        _ => locate_plainly(&mut search, written),
    };
    found.or_else(|| is_computed.then(Located::unknown))
}

fn locate_plainly(search: &mut places::Search<'_, '_>, written: &WrittenPath) -> Option<Located> {
    const OUTWARDS: &[Place] = &[Place::Folder, Place::Package, Place::Root];
    const SERVED: &[Place] =
        &[Place::Named("public"), Place::Named("static"), Place::Package, Place::Anywhere];
    (written.path.contains(['.', '/']) || written.start == Start::Variable).then_some(())?;
    let (path, kind) = (&*written.path, kind_of(search.file));
    let is_for_tools = !matches!(kind, Some(FileKind::Code | FileKind::Page));
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let has_extension = name.rfind('.').is_some_and(|dot| dot + 1 < name.len());
    if !(path.contains(char::is_alphanumeric) || (is_for_tools && path.contains(".."))) {
        return None;
    }
    if is_explicitly_relative(path) {
        let places = if path.starts_with("..") { &OUTWARDS[..1] } else { OUTWARDS };
        let mut modules = ["{}.*", table::SCRIPT_FORMS].into_iter();
        let found = (search.first(places, "{}"))
            .or_else(|| modules.find_map(|forms| search.first(&OUTWARDS[..1], forms)));
        return found.or_else(|| search.absent().filter(|_| kind != Some(FileKind::Page)));
    }
    if path.starts_with('/') {
        // In a script or an image's recipe, such a path is the machine's.
        let is_of_the_web = kind.is_some() || places::is_web_format(search.file.name());
        return search.first(SERVED, "{}").filter(|_| is_of_the_web && has_extension);
    }
    let has_folder = path.trim_end_matches('/').contains('/');
    let is_plain = is_for_tools || written.start == Start::Variable;
    let is_distinct =
        has_folder && (!places::is_usual_name(name) || crate::is_configuration(search.file));
    let mut found = None;
    // In a style sheet, `.name` is a class.
    if path.starts_with('.') && !has_folder && places::is_web_format(search.file.name()) {
        return None;
    }
    if (is_plain && (has_extension || path.contains('/') || written.start == Start::Variable))
        || (is_distinct && (has_extension || kind == Some(FileKind::Page)))
    {
        found = search.first(OUTWARDS, "{}");
    }
    if has_extension && kind != Some(FileKind::Page) && (is_distinct || !has_folder) {
        let places = if has_folder { Place::Anywhere } else { Place::Named("templates") };
        found = found.or_else(|| search.first(&[places], "{}"));
    }
    found.or_else(|| search.dotted(2))
}
