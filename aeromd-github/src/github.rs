use std::fmt;
use std::sync::Arc;

use aeromd_core::http::Transport;
use aeromd_core::{Clock, ContentVersion, MemoryStore, Store, Task};

use crate::capture::LONGEST_BODY;
use crate::client::{Client, graphql, rest};
use crate::{
    ApiError, Capture, Credentials, ItemFilter, Relation, Repository, Timestamp, mentions,
};

/// How long a capture is used again, in seconds.
const FRESH_FOR: i64 = 300;
/// How long a capture is better than a newer one that GitHub answered only in part, in seconds.
const OUTRANKS_A_PART_FOR: i64 = 24 * 3600;
const CAPTURE_REQUESTS: usize = 32;

/// A host's connection to GitHub. It sends nothing until it is asked, and never polls.
#[derive(Clone)]
#[must_use]
pub struct GitHub {
    transport: Arc<dyn Transport>,
    credentials: Arc<dyn Credentials>,
    clock: Arc<dyn Clock>,
    store: Arc<dyn Store>,
}

/// A capture, and why it is not newer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Captured {
    /// The capture.
    pub capture: Capture,
    /// The failure of a refresh, after which this is the earlier capture, with its own time.
    pub failure: Option<ApiError>,
}

impl GitHub {
    /// A connection that caches in memory.
    pub fn new(
        transport: Arc<dyn Transport>,
        credentials: Arc<dyn Credentials>,
        clock: Arc<dyn Clock>,
    ) -> Self {
        Self { transport, credentials, clock, store: Arc::new(MemoryStore::default()) }
    }

    /// Keeps captures in a store, so that they outlive the process.
    pub fn with_store(self, store: Arc<dyn Store>) -> Self {
        Self { store, ..self }
    }

    /// Whether the repository's host may be asked.
    pub fn knows(&self, repository: &Repository) -> bool {
        self.credentials.access(repository.host()).is_some()
    }

    /// The last capture, however old. It uses no network.
    pub fn cached(&self, repository: &Repository, selection: ItemFilter) -> Option<Capture> {
        serde_json::from_slice(&self.store.read(&cache_name(repository, selection)).ok()??).ok()
    }

    /// Takes a capture that the host has got some other way, in place of the last one.
    ///
    /// # Errors
    /// If the store fails.
    pub fn insert(&self, capture: &Capture) -> std::io::Result<()> {
        self.store.write(
            &cache_name(&capture.repository, capture.selection),
            &serde_json::to_vec(capture)?,
        )
    }

    /// The last capture if it is under five minutes old, or else a new one.
    ///
    /// # Errors
    /// If the API refuses or cannot be reached, or the task is stopped.
    pub fn capture(
        &self,
        repository: &Repository,
        selection: ItemFilter,
        task: &Task,
    ) -> Result<Captured, ApiError> {
        let is_fresh = |it: &Capture| (0..FRESH_FOR).contains(&(self.now().0 - it.fetched_at.0));
        match self.cached(repository, selection).filter(is_fresh) {
            Some(capture) => Ok(Captured { capture, failure: None }),
            None => self.refresh(repository, selection, task),
        }
    }

    /// A new capture, within 32 requests and 60 seconds. If that fails, the last one stays.
    ///
    /// # Errors
    /// If the API refuses or cannot be reached, or the task is stopped.
    pub fn refresh(
        &self,
        repository: &Repository,
        selection: ItemFilter,
        task: &Task,
    ) -> Result<Captured, ApiError> {
        let earlier = self.cached(repository, selection);
        match self.fetch(repository, selection, earlier.as_ref(), task) {
            Ok(capture) => {
                // A cache that cannot be written only costs the next call its requests.
                self.insert(&capture).ok();
                Ok(Captured { capture, failure: None })
            }
            Err(stopped) if stopped.interrupted().is_some() => Err(stopped),
            Err(failure) => {
                let capture = earlier.ok_or_else(|| failure.clone())?;
                Ok(Captured { capture, failure: Some(failure) })
            }
        }
    }

    pub(crate) fn now(&self) -> Timestamp {
        Timestamp::now(&*self.clock)
    }

    pub(crate) fn client<'a>(
        &'a self,
        repository: &'a Repository,
        requests: usize,
        task: &'a Task,
    ) -> Result<Client<'a>, ApiError> {
        let access = self
            .credentials
            .access(repository.host())
            .ok_or_else(|| ApiError::UnknownHost(repository.host().into()))?;
        Ok(Client::new(&*self.transport, &*self.clock, access, repository, requests, task))
    }

    fn fetch(
        &self,
        repository: &Repository,
        selection: ItemFilter,
        earlier: Option<&Capture>,
        task: &Task,
    ) -> Result<Capture, ApiError> {
        let mut client = self.client(repository, CAPTURE_REQUESTS, task)?;
        let source = if client.has_token() { "graphql" } else { "rest" };
        let mut capture =
            Capture { selection, ..Capture::new(repository.clone(), source, self.now()) };
        if client.has_token() {
            let shortfall = graphql::fill(&mut client, &mut capture)?;
            if let Some(failure) =
                shortfall.filter(|_| earlier.is_some_and(|it| outranks(it, &capture)))
            {
                return Err(failure);
            }
        } else {
            rest::fill(&mut client, &mut capture, earlier)?
        }

        for item in &mut capture.items {
            item.links
                .extend(mentions::in_text(&format!("{}\n\n{}", item.title, item.body), repository));
            item.body.truncate(item.body.floor_char_boundary(LONGEST_BODY));
            // Within a capture, the repository goes by the name that it was asked for.
            for link in item
                .links
                .iter_mut()
                .filter(|it| Some(&it.item.repository) == capture.renamed_to.as_ref())
            {
                link.item.repository = repository.clone();
            }
            item.links.retain(|link| link.item != repository.item(item.number));
            item.links.sort();
            item.links.dedup_by(|later, first| {
                later.item == first.item && later.relation == Relation::Mention
            });
        }
        Ok(Capture { complete: capture.notes.is_empty(), ..capture })
    }
}

fn outranks(earlier: &Capture, part: &Capture) -> bool {
    part.fetched_at.0 - earlier.fetched_at.0 < OUTRANKS_A_PART_FOR
        && (earlier.items.len() > part.items.len() || earlier.notes.len() < part.notes.len())
}

/// The name holds the format's version.
fn cache_name(repository: &Repository, selection: ItemFilter) -> String {
    format!("capture-v1-{}.json", ContentVersion::of(&format!("{repository} {selection:?}")))
}

impl fmt::Debug for GitHub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GitHub").finish_non_exhaustive()
    }
}
