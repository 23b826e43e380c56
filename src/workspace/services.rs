use std::sync::Arc;

use aeromd_edit::{Journal, PlanCache};
use aeromd_ide::{Providers, bundled_providers};
use aeromd_search::Searcher;
use aeromd_symbols::SymbolIndex;

use crate::editor::EditorAccess;
use crate::{Approval, Clock, Error, Git, MemoryFiles, MemoryStore, Snapshot, Store, Writer};

/// What a workspace and all of its snapshots share: the caches, and what the host has lent.
#[derive(Clone)]
pub(crate) struct Services {
    pub(crate) symbols: SymbolIndex,
    pub(crate) searcher: Searcher,
    pub(crate) providers: Providers,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) git: Option<Arc<dyn Git>>,
    pub(crate) clock: Option<Arc<dyn Clock>>,
    pub(crate) writer: Option<Arc<dyn Writer>>,
    /// The files of a workspace that was made from texts, which are their own writer.
    pub(crate) memory: Option<MemoryFiles>,
    pub(crate) approval: Option<Arc<dyn Approval>>,
    pub(crate) editor: EditorAccess,
    #[cfg(feature = "review")]
    pub(crate) review_approvals: Option<Arc<dyn Store>>,
    #[cfg(feature = "github")]
    pub(crate) github: Option<crate::github::GitHub>,
    #[cfg(feature = "github")]
    pub(crate) repositories: Vec<(usize, crate::github::Repository)>,
    #[cfg(feature = "codemap")]
    pub(crate) mapper: Option<crate::codemap::Mapper>,
}

impl Default for Services {
    fn default() -> Self {
        Self {
            symbols: SymbolIndex::default(),
            searcher: Searcher::default(),
            providers: bundled_providers(),
            store: Arc::new(MemoryStore::default()),
            git: cfg_select! { feature = "git" => Some(Arc::new(crate::GitCommand)), _ => None },
            clock: cfg_select! { feature = "disk" => Some(Arc::new(crate::SystemClock)), _ => None },
            writer: None,
            memory: None,
            approval: None,
            editor: EditorAccess::default(),
            #[cfg(feature = "review")]
            review_approvals: None,
            #[cfg(feature = "github")]
            github: None,
            #[cfg(feature = "github")]
            repositories: Vec::new(),
            #[cfg(feature = "codemap")]
            mapper: None,
        }
    }
}

impl Services {
    /// A root with what only Git knows of its files.
    pub(crate) fn complete(&self, root: crate::Root) -> crate::Root {
        cfg_select! {
        feature = "disk" => self.git.iter().cloned().fold(root, crate::Root::knowing_sparse_files),
        _ => root,
        }
    }
}

impl Snapshot {
    pub(crate) fn journal(&self) -> Journal {
        Journal::new(self.services.store.clone())
    }

    pub(crate) fn plans(&self) -> PlanCache {
        PlanCache::new(self.services.store.clone())
    }

    pub(crate) fn git(&self) -> Result<&dyn Git, Error> {
        let remedy =
            "this host has no Git; name the change itself, or build it with the `git` feature";
        self.services.git.as_deref().ok_or_else(|| Error::unavailable(remedy))
    }

    #[cfg(any(feature = "codemap", feature = "github"))]
    pub(crate) fn clock(&self) -> Result<&dyn Clock, Error> {
        let remedy = "this host has no clock; it must set one";
        self.services.clock.as_deref().ok_or_else(|| Error::unavailable(remedy))
    }

    /// The host's writer, or else the one that fits the roots.
    pub(crate) fn writer(&self) -> Result<Arc<dyn Writer>, Error> {
        if let Some(writer) = &self.services.writer {
            return Ok(writer.clone());
        } else if let Some(files) = &self.services.memory {
            return Ok(Arc::new(files.clone()));
        }
        #[cfg(feature = "disk")]
        if self.roots().all(crate::Root::is_on_disk) {
            return Ok(Arc::new(crate::DiskWriter::new(self.roots())));
        }
        Err(Error::unavailable("these roots cannot be written; give the workspace a writer"))
    }
}
