use std::fmt;

use super::{Git, GitError, GitHandle};
use crate::{MemoryFiles, ProviderError, Root, Task};

/// Overrides that every call has. The file monitor and hooks are programs, as is what fetches.
const OVERRIDES: [&str; 4] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "protocol.allow=never",
];

/// The checkout that a root lies in, at its top or below. Paths are from the root, and what lies
/// outside the root is left out.
#[derive(Clone)]
pub struct Repository<G> {
    pub(super) git: G,
    pub(super) root: Root,
    pub(super) task: Task,
    overrides: Vec<String>,
    prefix: String,
    pub(super) is_shallow: bool,
    pub(super) is_partial: bool,
    is_sparse: bool,
}

/// Another repository that a checkout knows.
#[derive(Clone, Debug)]
pub struct Remote {
    /// Its name, such as `origin`.
    pub name: String,
    /// Where it fetches from.
    pub address: String,
    /// What `gh repo set-default` stored with it.
    pub gh_resolved: Option<String>,
}

impl<G: GitHandle> Repository<G> {
    /// Finds the root's checkout. Every later question stops when `task` does.
    ///
    /// # Errors
    /// If the root is in no checkout, Git does not trust it, or Git cannot be run.
    pub fn open(git: G, root: &Root, task: &Task) -> Result<Self, GitError> {
        let place =
            git.text(root, &["rev-parse", "--is-shallow-repository", "--show-prefix"], task);
        let place = place.map_err(|error| refusal(root, error))?;
        let (is_shallow, prefix) = place.split_once('\n').unwrap_or((&place, ""));
        let names = git.text(root, &["config", "-z", "--list", "--name-only"], task)?;
        let names: Vec<_> = names.split('\0').collect();
        let configured = names.iter().filter_map(|name| switched_off(name));
        let overrides = OVERRIDES.into_iter().map(|it| Ok(it.into())).chain(configured);
        Ok(Self {
            overrides: overrides.collect::<Result<_, _>>()?,
            prefix: prefix.into(),
            is_shallow: is_shallow == "true",
            is_partial: names
                .iter()
                .any(|name| name.ends_with(".promisor") || *name == "extensions.partialclone"),
            is_sparse: names.contains(&"core.sparsecheckout"),
            git,
            root: root.clone(),
            task: task.clone(),
        })
    }

    /// The root's path in the repository, with a final `/`, or nothing for its top.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Whether the clone lacks its older history.
    pub fn is_shallow(&self) -> bool {
        self.is_shallow
    }

    /// The full id of the commit that a revision names.
    ///
    /// # Errors
    /// If it names no commit, or Git fails.
    pub fn commit(&self, revision: &str) -> Result<String, GitError> {
        self.object(revision, "commit")
    }

    /// The id of a tree that holds what is staged, which can stand for a commit in
    /// [`files`](Self::files) and [`changes`](Self::changes).
    ///
    /// # Errors
    /// If a merge has left conflicts, or Git fails.
    pub fn staged_tree(&self) -> Result<String, GitError> {
        self.text(&["write-tree"])
    }

    /// The submodule at a path, if it is checked out.
    ///
    /// # Errors
    /// If Git fails.
    pub fn submodule(&self, path: &str) -> Result<Option<Self>, GitError> {
        let Some(folder) = self.root.location() else { return Ok(None) };
        let root = Root::new(path, MemoryFiles::default()).located_at(&format!("{folder}/{path}"));
        Ok(Some(Self::open(self.git.clone(), &root, &self.task)?).filter(|it| it.prefix.is_empty()))
    }

    /// An id that stands for a revision's files. A partial clone can have a commit without its tree.
    pub(super) fn tree(&self, revision: &str) -> Result<String, GitError> {
        match self.commit(revision) {
            Err(GitError::UnknownRevision { .. }) => self.object(revision, "tree"),
            found => found,
        }
    }

    fn object(&self, revision: &str, kind: &str) -> Result<String, GitError> {
        let object = format!("{revision}^{{{kind}}}");
        let unknown =
            || GitError::UnknownRevision { revision: revision.into(), is_shallow: self.is_shallow };
        let id = self.answer(&["rev-parse", "--verify", "--end-of-options", &object])?;
        // Git verifies `^main` too, and gives it back with its sign.
        id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or_else(unknown)
    }

    /// The commit at which two revisions branched off.
    ///
    /// # Errors
    /// If a revision is unknown, or the two share no history.
    pub fn merge_base(&self, first: &str, second: &str) -> Result<String, GitError> {
        let revisions = [first.into(), second.into()];
        self.answer(&["merge-base", &self.commit(first)?, &self.commit(second)?])?
            .ok_or(GitError::Unrelated { revisions, is_shallow: self.is_shallow })
    }

    /// The tracked files that a sparse checkout keeps off the disk, in order.
    ///
    /// # Errors
    /// If Git fails.
    pub fn sparse_files(&self) -> Result<Vec<String>, GitError> {
        if !self.is_sparse {
            return Ok(Vec::new());
        }
        let listed = self.text(&["ls-files", "-z", "-t"])?;
        Ok(listed.split('\0').filter_map(|it| Some(it.strip_prefix("S ")?.into())).collect())
    }

    /// The remotes, by name.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn remotes(&self) -> Result<Vec<Remote>, GitError> {
        let listed = self.text(&["remote", "--verbose"])?;
        let settings = self.answer(&["config", "--get-regexp", r"^remote\..*\.gh-resolved$"])?;
        let settings = settings.unwrap_or_default();
        // A partial clone's filter follows the word.
        let remotes = listed.lines().filter_map(|it| it.split_once(" (fetch)")?.0.split_once('\t'));
        let remote = |(name, address): (&str, &str)| {
            let key = format!("remote.{name}.gh-resolved ");
            let gh_resolved = settings.lines().find_map(|it| Some(it.strip_prefix(&key)?.into()));
            Remote { name: name.into(), address: address.into(), gh_resolved }
        };
        Ok(remotes.map(remote).collect())
    }

    /// The paths of the regular files of a commit.
    ///
    /// # Errors
    /// If the commit is unknown, Git fails, or the task is stopped.
    pub fn paths(&self, commit: &str) -> Result<Vec<String>, GitError> {
        let tree = self.text(&["ls-tree", "-r", "-z", &self.commit(commit)?])?;
        let files = tree.split('\0').filter(|entry| entry.starts_with("100"));
        Ok(files.filter_map(|entry| Some(entry.split_once('\t')?.1.into())).collect())
    }

    pub(super) fn arguments<'a>(&'a self, command: &[&'a str]) -> Vec<&'a str> {
        let overrides = self.overrides.iter().flat_map(|setting| ["-c", setting]);
        overrides.chain(command.iter().copied()).collect()
    }

    pub(super) fn text(&self, command: &[&str]) -> Result<String, GitError> {
        match self.git.text(&self.root, &self.arguments(command), &self.task) {
            Err(ProviderError::Failed(cause)) if self.is_partial => {
                Err(GitError::NotFetched(cause))
            }
            other => Ok(other?),
        }
    }

    /// For a command that fails to say no.
    fn answer(&self, command: &[&str]) -> Result<Option<String>, GitError> {
        match self.git.text(&self.root, &self.arguments(command), &self.task) {
            Err(ProviderError::Failed(_)) => Ok(None),
            other => Ok(Some(other?)),
        }
    }
}

fn refusal(root: &Root, error: ProviderError) -> GitError {
    let folder = root.location().unwrap_or(root.name()).into();
    match &error {
        ProviderError::Failed(said) if said.contains("safe.directory") => {
            GitError::Untrusted(folder)
        }
        ProviderError::Failed(said) if said.contains("not a git repository") => {
            GitError::NoCheckout(folder)
        }
        _ => error.into(),
    }
}

/// The override for a setting that would run a filter or allow a fetch.
fn switched_off(name: &str) -> Option<Result<String, GitError>> {
    let value = match (name.split_once('.')?.0, name.rsplit_once('.')?.1) {
        ("filter", "clean" | "smudge" | "process") => "",
        ("filter", "required") => "false",
        ("protocol", "allow") => "never",
        _ => return None,
    };
    // Git ends the name of an override at its first `=`.
    let is_spellable = !name.contains(['=', char::REPLACEMENT_CHARACTER]);
    Some(is_spellable.then(|| format!("{name}={value}")).ok_or(GitError::Setting(name.into())))
}

impl<G> fmt::Debug for Repository<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Repository").field(&self.root).finish()
    }
}
