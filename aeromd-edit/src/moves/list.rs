//! The moves of one plan.

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_graph::{Error, Snapshot};

use crate::languages;

/// Old and new paths, of which none lies below another.
#[derive(Clone, Debug)]
pub(crate) struct Moves {
    all: Vec<(WorkspacePath, WorkspacePath)>,
    /// How many at the end only go along with another.
    companions: usize,
    pub(super) adds_redirects: bool,
}

impl Moves {
    pub(crate) fn new(moves: Vec<(WorkspacePath, WorkspacePath)>) -> Self {
        Self { all: moves, companions: 0, adds_redirects: false }
    }

    /// How many at the start are no companions.
    pub(super) fn asked_for(&self) -> usize {
        self.all.len() - self.companions
    }

    pub(super) fn parse(
        snapshot: &Snapshot,
        moves: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Self, Error> {
        let parsed = moves.iter().map(|(from, to)| Ok((snapshot.path(from)?, snapshot.path(to)?)));
        parsed.collect::<Result<_, _>>().map(Self::new)
    }

    /// The moves that take these back.
    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.all.iter().map(|(from, to)| (to.clone(), from.clone())).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(WorkspacePath, WorkspacePath)> {
        self.all.iter()
    }

    pub(super) fn title(&self) -> String {
        match &self.all[..] {
            [(from, to)] => format!("Move `{from}` to `{to}`"),
            all => format!("Move {} paths", all.len()),
        }
    }

    /// Where a path is afterwards.
    pub(crate) fn moved(&self, path: &WorkspacePath) -> WorkspacePath {
        let moved = self.all.iter().find_map(|(from, to)| to.join(path.below(from)?));
        moved.unwrap_or_else(|| path.clone())
    }

    pub(crate) fn takes(&self, path: &WorkspacePath) -> bool {
        self.all.iter().any(|(from, _)| path.below(from).is_some())
    }

    /// The files that move, by their old paths.
    pub(crate) fn files(&self, snapshot: &Snapshot) -> Vec<WorkspacePath> {
        let mut files = if self.all.is_empty() { Vec::new() } else { snapshot.files() };
        files.retain(|it| self.takes(it));
        files
    }

    /// The words by which other files can name what moves.
    pub(crate) fn stems(&self) -> impl Iterator<Item = &str> {
        self.all.iter().flat_map(|(from, _)| {
            let (folder, name) = from.split();
            let own = name.split('.').find(|it| !it.is_empty());
            let folder = folder.rsplit(['/', ':']).next().filter(|_| LanguageInfo::is_entry(name));
            own.into_iter().chain(folder).filter(|it| !it.is_empty())
        })
    }

    /// Adds what must stay beside a module: its stub, its declarations, or the folder of its children.
    pub(super) fn with_companions(mut self, snapshot: &Snapshot) -> Self {
        for (from, to) in self.all.clone() {
            let all = languages::ALL.iter().flat_map(|it| it.companions(snapshot, &from, &to));
            let by_convention =
                snapshot.companions_of(&from).into_iter().zip(snapshot.companions_of(&to));
            let all = all.chain(snapshot.translated_moves(&from, &to));
            for (old, new) in all.chain(by_convention.filter(|it| snapshot.is_file(&it.0))) {
                let is_apart = self
                    .all
                    .iter()
                    .all(|(it, _)| it.below(&old).is_none() && old.below(it).is_none());
                self.companions += usize::from(is_apart);
                self.all.extend(is_apart.then_some((old, new)));
            }
        }
        self
    }
}
