//! Where this host keeps what outlives a run.

use std::path::PathBuf;

use aeromd::{ContentVersion, DiskStore, Snapshot};

use crate::failure::Failure;

/// `AEROMD_CACHE`, or `aeromd` in the user's cache folder.
pub(crate) fn folder() -> Result<PathBuf, Failure> {
    let set = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let users = || set("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    set("AEROMD_CACHE").or_else(|| Some(users()?.join("aeromd"))).ok_or(Failure::NoCacheFolder)
}

/// The store of one workspace, told apart by its roots.
pub(crate) fn of_workspace(snapshot: &Snapshot) -> Result<DiskStore, Failure> {
    let roots: Vec<_> = snapshot.roots().filter_map(|root| root.location()).collect();
    let name = ContentVersion::of(&roots.join("\n")).to_string();
    Ok(DiskStore::new(folder()?.join("workspaces").join(name)))
}

/// Approvals are kept outside the workspace, where no tool writes.
pub(crate) fn approvals() -> Result<DiskStore, Failure> {
    Ok(DiskStore::new(folder()?.join("approvals")))
}
