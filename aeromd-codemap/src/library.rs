//! The saved maps of a workspace.

use std::collections::HashSet;
use std::io::{self, ErrorKind};

use aeromd_core::stored;
use aeromd_core::{Clock, ContentVersion, EntryKind, Git, Order, Task, WorkspacePath, Writer};
use aeromd_graph::Snapshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::anchors::{self, Anchors};
use crate::tree::{Tree, check_size};
use crate::verify::Memory;
use crate::{
    Codemap, CodemapError, Diagram, ModelInfo, Report, Support, TraceStatus, cited, verify,
};

const MAPS: &str = ".roots/codemaps";
/// Beside the maps and not among them, where roots would list it.
const ANCHORS: &str = ".roots/aeromd";
/// Maps from roots quote files in their logs, so this is more than a source file's limit.
const LARGEST: usize = 4 << 20;

/// The maps in `.roots/codemaps` of a workspace's first root, ignored by Git or not.
#[derive(Clone, Copy)]
pub struct Library<'a> {
    snapshot: &'a Snapshot,
    git: Option<&'a dyn Git>,
}

impl std::fmt::Debug for Library<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Library").field(self.snapshot).finish()
    }
}

/// What a [`Library`] holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The maps, newest first.
    pub maps: Vec<Summary>,
    /// Why each of the other files is not listed.
    pub unreadable: Vec<String>,
}

/// One saved map, as it stands now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// What was asked.
    pub query: String,
    /// When it was saved.
    pub created_at: String,
    /// Who wrote it.
    pub model: ModelInfo,
    /// How many traces it has.
    pub traces: usize,
    /// How many of them are verified.
    pub verified: usize,
    /// How many are stale.
    pub stale: usize,
    /// How many of its claims a model found in their lines.
    pub supported: usize,
    /// How many are in doubt.
    pub doubted: usize,
    /// What else is amiss, such as that changed lines cannot be noticed.
    pub warnings: Vec<String>,
}

impl<'a> Library<'a> {
    /// The library of this workspace.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, git: None }
    }

    /// Follows the files that Git has seen renamed since the commit that a map was saved at.
    #[must_use]
    pub fn with_git(self, git: &'a dyn Git) -> Self {
        Self { git: Some(git), ..self }
    }

    /// Verifies every map.
    ///
    /// # Errors
    /// If the store cannot be listed, or the task is stopped.
    pub fn list(self, task: &Task) -> Result<Listing, CodemapError> {
        let (sources, folder) = (self.snapshot.sources(), self.path(MAPS)?);
        let entries = match sources.kind(&folder) {
            None => Vec::new(),
            Some(EntryKind::Folder) => sources.list(&folder)?,
            Some(_) => return Err(io::Error::from(ErrorKind::NotADirectory).into()),
        };
        let mut listing = Listing::default();
        for id in entries.iter().filter_map(|it| it.name.strip_suffix(".json")) {
            match self.get(id, task) {
                Ok(report) => listing.maps.push(Summary::of(report)),
                Err(error @ CodemapError::Workspace(_)) => return Err(error),
                Err(error) => listing.unreadable.push(error.to_string()),
            }
        }
        listing.maps.order_by(|a, b| (&b.created_at, &b.id).cmp(&(&a.created_at, &a.id)));
        listing.unreadable.sort();
        Ok(listing)
    }

    /// A map as it stands now: traces whose lines have changed are stale, and lines that only
    /// moved are followed. The file is not rewritten.
    ///
    /// # Errors
    /// If no map has this id, or its file is damaged.
    pub fn get(self, id: &str, task: &Task) -> Result<Report, CodemapError> {
        let file = self.file(MAPS, id)?;
        let mut map: Codemap = self
            .read(&file, |version| version == crate::FORMAT_VERSION)?
            .ok_or_else(|| CodemapError::NotFound(id.into()))?;
        check_size(&map).map_err(|error| damaged(&file, format_args!("is refused: {error}")))?;
        map.id = id.into();
        let (anchors, warning) = match self.anchors(id) {
            Ok(Some(anchors)) => (anchors, None),
            Ok(None) => (Anchors::default(), Some("another program saved this map, so changed lines cannot be told from current ones".into())),
            Err(error) => (Anchors::default(), Some(unremembered(&error))),
        };
        // A grade holds only for the lines that were graded.
        let remembered: HashSet<_> = anchors.anchors.iter().map(|it| &it.location).collect();
        for trace in &mut map.traces {
            trace.confidence.take_if(|_| trace.locations.iter().any(|it| !remembered.contains(it)));
        }
        let mut cited = map.traces.iter().flat_map(|it| &it.locations);
        let added = cited.find(|it| !remembered.contains(it)).map(|location| {
            format!(
                "{location} was added since the map was saved, so a change there goes unnoticed"
            )
        });
        let warning = warning.or(added);
        let overview = map.overview.as_deref().map(ContentVersion::of);
        let graded = anchors.overview.filter(|it| Some(it.0) == overview && warning.is_none());
        let mut report = self.against(map, anchors, task)?;
        let is_current = report.count(TraceStatus::Stale) == 0;
        report.set_grade(None, graded.map(|it| it.1).filter(|_| is_current));
        report.warnings.extend(warning);
        Ok(report)
    }

    /// As [`verify`](crate::verify). If a map of the same id is saved, the locations that both
    /// have are also held to what they said then.
    ///
    /// # Errors
    /// If the traces are no tree or are too many, or the task is stopped.
    pub fn verify(self, map: Codemap, task: &Task) -> Result<Report, CodemapError> {
        let (anchors, warning) = match self.anchors(&map.id) {
            Err(error @ CodemapError::Damaged { .. }) => (None, Some(unremembered(&error))),
            anchors => (anchors.ok().flatten(), None),
        };
        let map = verify::as_claimed(map)?;
        let mut report = self.against(map, anchors.unwrap_or_default(), task)?;
        report.warnings.extend(warning);
        Ok(report)
    }

    /// Saves a map under a new id, and returns it as saved: with our diagram, and with no
    /// absolute path or excerpt.
    ///
    /// # Errors
    /// If the map is invalid, or the store cannot be written.
    pub fn save(
        self,
        mut report: Report,
        writer: &dyn Writer,
        clock: &dyn Clock,
    ) -> Result<Report, CodemapError> {
        let now = jiff::Timestamp::from_second(clock.now().as_secs() as i64)
            .unwrap_or_default()
            .to_string();
        let stem = format!(
            "{}-{}",
            slug(&report.codemap.query),
            now.split('T').next().unwrap_or_default()
        );
        self.make_portable(&mut report);
        report.codemap.created_at = now;
        let overview = report.codemap.overview.as_deref().map(ContentVersion::of);
        let overview = overview.zip(report.overview().and_then(|it| it.grade));
        let anchors = pretty(&Anchors {
            version: anchors::VERSION,
            anchors: report.anchors.clone(),
            overview,
        })?;

        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        for id in std::iter::once(stem.clone()).chain(numbered).take(10_000) {
            let (file, beside) = (self.file(MAPS, &id)?, self.file(ANCHORS, &id)?);
            report.codemap.id = id;
            if [&file, &beside]
                .iter()
                .any(|it| self.snapshot.sources().kind(it) == Some(EntryKind::File))
            {
                continue;
            }
            let map = pretty(&report.codemap)?;
            // The anchors come first, so that no reader finds the map without them.
            match writer.create(&beside, &anchors).and_then(|()| writer.create(&file, &map)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                result => return Ok(result.map(|()| report)?),
            }
        }
        Err(io::Error::from(ErrorKind::AlreadyExists).into())
    }

    /// Deletes a map, even one that cannot be read.
    ///
    /// # Errors
    /// If no map has this id, or the store cannot be written.
    pub fn delete(self, id: &str, writer: &dyn Writer) -> Result<(), CodemapError> {
        let remove = |folder| match writer.remove(&self.file(folder, id)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            result => result.map(|()| true).map_err(CodemapError::from),
        };
        let existed = remove(MAPS)?;
        remove(ANCHORS)?;
        existed.then_some(()).ok_or_else(|| CodemapError::NotFound(id.into()))
    }

    /// Where a map is kept.
    ///
    /// # Errors
    /// If no map can have this id.
    pub fn path_of(self, id: &str) -> Result<WorkspacePath, CodemapError> {
        self.file(MAPS, id)
    }

    fn make_portable(self, report: &mut Report) {
        let map = &mut report.codemap;
        Tree::new(&map.traces).prune(&mut map.traces);
        let cited = map.traces.iter_mut().flat_map(|it| &mut it.locations);
        for location in cited.chain(report.anchors.iter_mut().map(|it| &mut it.location)) {
            if let Ok(path) = cited::path_of(self.snapshot, &location.file) {
                location.file = cited::spelled(&path).into();
            }
        }
        map.repo.root = ".".into();
        map.log.iter_mut().for_each(|entry| entry.rest.clear());
        report.diagram = crate::diagram::draw(map, &report.steps);
        map.diagram =
            Some(Diagram { format: "mermaid".into(), content: report.diagram.content.clone() });
    }

    fn against(self, map: Codemap, anchors: Anchors, task: &Task) -> Result<Report, CodemapError> {
        let is_gone =
            |file| !cited::path_of(self.snapshot, file).is_ok_and(|it| self.snapshot.exists(&it));
        let has_lost_a_file = anchors.anchors.iter().any(|it| is_gone(&it.location.file));
        let history = self.git.zip(map.repo.commit.as_ref()).filter(|_| has_lost_a_file);
        // A clone can lack that commit. The lines of a lost file are then reported as stale.
        let past = history.and_then(|(git, commit)| self.snapshot.past(git, commit, task).ok());
        let renamed = past.map(|it| it.renamed).unwrap_or_default();
        verify::against(self.snapshot, map, &Memory { anchors: anchors.anchors, renamed }, task)
    }

    fn anchors(self, id: &str) -> Result<Option<Anchors>, CodemapError> {
        self.read(&self.file(ANCHORS, id)?, |version| version == anchors::VERSION)
    }

    /// The version is looked at first, since a newer format may have any shape.
    fn read<T: DeserializeOwned>(
        self,
        file: &WorkspacePath,
        is_known: fn(&serde_json::Value) -> bool,
    ) -> Result<Option<T>, CodemapError> {
        if !self.snapshot.exists(file) {
            return Ok(None);
        }
        let (text, _) =
            self.snapshot.sources().read(file, LARGEST).map_err(|error| damaged(file, error))?;
        if let Some(gap) = text.encoding_gap(file) {
            return Err(damaged(file, gap.message));
        }
        let invalid =
            |error| damaged(file, format_args!("is damaged: {error}; mend, restore or delete it"));
        let version = stored::from_text::<Versioned>(text.as_str()).map_err(invalid)?.version;
        if !is_known(&version) {
            return Err(damaged(
                file,
                format_args!("has the unknown format version {version}; upgrade AeroMD"),
            ));
        }
        stored::from_text(text.as_str()).map(Some).map_err(invalid)
    }

    fn file(self, folder: &str, id: &str) -> Result<WorkspacePath, CodemapError> {
        if id.is_empty() || id.contains(['/', '\\', ':', '\0']) {
            return Err(CodemapError::NotFound(id.into()));
        }
        self.path(&format!("{folder}/{id}.json"))
    }

    fn path(self, relative: &str) -> Result<WorkspacePath, CodemapError> {
        Ok(cited::path_of(self.snapshot, relative)?)
    }
}

#[derive(serde::Deserialize)]
struct Versioned {
    version: serde_json::Value,
}

impl Summary {
    fn of(report: Report) -> Self {
        let [verified, stale] =
            [TraceStatus::Verified, TraceStatus::Stale].map(|it| report.count(it));
        let [supported, doubted] =
            [Support::Supported, Support::Doubted].map(|it| report.claims(it));
        let Codemap { id, query, created_at, model, traces, .. } = report.codemap;
        Self {
            id,
            query,
            created_at,
            model,
            traces: traces.len(),
            verified,
            stale,
            supported,
            doubted,
            warnings: report.warnings,
        }
    }
}

fn unremembered(cause: &CodemapError) -> String {
    format!("changed lines cannot be told from current ones: {cause}")
}

fn damaged(file: &WorkspacePath, fault: impl std::fmt::Display) -> CodemapError {
    CodemapError::Damaged { file: file.to_string(), fault: fault.to_string() }
}

fn pretty(value: &impl Serialize) -> Result<Vec<u8>, CodemapError> {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from)? + "\n";
    if text.len() > LARGEST {
        return Err(CodemapError::Invalid(format!("is larger than {LARGEST} bytes; shorten it")));
    }
    Ok(text.into())
}

fn slug(query: &str) -> String {
    let words: Vec<_> =
        query.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let mut slug = if words.is_empty() { "codemap".into() } else { words.join("-").to_lowercase() };
    slug.truncate(48);
    slug.trim_end_matches('-').into()
}
