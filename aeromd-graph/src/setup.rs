//! All that decides which files are found and how they are read.

use std::sync::{Arc, LazyLock};

use aeromd_core::discovery::Walker;
use aeromd_core::{EntryKind, SkipReason, Skipped, Sources, WorkspacePath};

use crate::resolve::site::Sites;
use crate::{Config, ConfigError};

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) walker: Walker,
    /// The host's configuration, which stands in for that of every root.
    pub(crate) given: Option<Arc<Config>>,
    pub(crate) hash_bits: u32,
    pub(crate) extensions: crate::extensions::Extensions,
    /// The last good configuration of each root.
    pub(crate) configs: Vec<Arc<Config>>,
    pub(crate) sites: Arc<Sites>,
    /// The configuration files that cannot be used as they are now.
    pub(crate) refused: Vec<(WorkspacePath, ConfigError)>,
}

impl Default for Setup {
    fn default() -> Self {
        let (walker, given, extensions, configs, sites, refused) = Default::default();
        Self { walker, given, hash_bits: u64::BITS, extensions, configs, sites, refused }
    }
}

impl Setup {
    pub(crate) fn config(&self, path: &WorkspacePath) -> &Config {
        static NONE: LazyLock<Config> = LazyLock::new(Config::default);
        self.configs.get(path.root_index()).map_or(&NONE, |config| config)
    }

    /// Whether a change at `path` can alter a configuration file.
    pub(crate) fn is_configured_at(path: &WorkspacePath) -> bool {
        path.is_root() || path.relative() == Config::FILE
    }

    /// This set-up with each root's configuration as it is now, unless that cannot be used.
    pub(crate) fn reread(&self, sources: &Sources) -> Self {
        let (mut configs, mut refused) = (Vec::new(), Vec::new());
        for file in sources.root_paths().filter_map(|root| root.join(Config::FILE)) {
            let read =
                self.given.clone().map_or_else(|| self.read(sources, &file).map(Arc::new), Ok);
            configs.push(read.unwrap_or_else(|error| {
                let last_good = self.configs.get(file.root_index()).cloned();
                refused.push((file, error));
                last_good.unwrap_or_default()
            }));
        }
        let mut walker = self.walker.clone();
        walker.excluded = configs.iter().map(|config| config.excluded()).collect();
        Self { walker, configs, refused, ..self.clone() }
    }

    /// Discovery has no say here, since the file decides what is discovered.
    fn read(&self, sources: &Sources, file: &WorkspacePath) -> Result<Config, ConfigError> {
        if matches!(sources.kind(file), None | Some(EntryKind::Folder)) {
            return Ok(Config::default());
        }
        let read = sources.read(file, self.walker.budgets.file_bytes);
        read.map_err(ConfigError::unreadable)?.0.as_str().parse()
    }

    pub(crate) fn with_sites(&self, sites: Sites) -> Arc<Self> {
        Arc::new(Self { sites: sites.into(), ..self.clone() })
    }

    pub(crate) fn gaps(&self) -> impl Iterator<Item = Skipped> {
        let refused = self
            .refused
            .iter()
            .map(|(file, error)| Skipped::new(file.clone(), SkipReason::Config, error));
        refused.chain(self.sites.notes.iter().cloned())
    }
}
