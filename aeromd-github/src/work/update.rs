//! Changes to a document. One that fails leaves it as it was.

use aeromd_core::Task;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::document::Stored;
use super::{Document, LocalLink, Parts, WorkError};
use crate::{ApiError, Capture, GitHub, ItemFilter, ItemId, Repository};

/// The most repositories that one refresh fetches.
const MOST_REFRESHED: usize = 10;

/// What to take out of a document.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Removal {
    /// These go with their snapshots, and out of every group.
    pub repositories: Vec<Repository>,
    /// By name.
    pub groups: Vec<String>,
    /// By prefix.
    pub ticket_prefixes: Vec<String>,
    /// By their ends and kind.
    pub links: Vec<LocalLink>,
    /// By item.
    pub estimates: Vec<ItemId>,
}

fn is_same_link(a: &LocalLink, b: &LocalLink) -> bool {
    (&a.from, a.kind) == (&b.from, b.kind) && a.to.eq_ignore_ascii_case(&b.to)
}

/// Replaces the entries that are the `same`, keeping their `unknown` fields, and adds the rest.
fn merge<T>(
    list: &mut Vec<T>,
    new: Vec<T>,
    same: fn(&T, &T) -> bool,
    unknown: fn(&mut T) -> Option<&mut Map<String, Value>>,
) {
    for mut entry in new {
        let Some(old) = list.iter_mut().find(|old| same(old, &entry)) else {
            list.push(entry);
            continue;
        };
        if let Some((kept, new)) = unknown(old).zip(unknown(&mut entry)) {
            kept.append(new);
            std::mem::swap(kept, new);
        }
        *old = entry;
    }
}

impl Document {
    /// Takes out `remove`, and then adds `set`, whose entries replace those of the same name.
    ///
    /// # Errors
    /// If the result would be no valid document.
    pub fn update(&mut self, set: Parts, remove: &Removal) -> Result<(), WorkError> {
        if let Some(unknown) = set.other.keys().next() {
            let known = "title, repositories, groups, ticketPrefixes, links, estimates or schedule";
            return Err(WorkError::Invalid(format!("`{unknown}` cannot be set; use {known}")));
        }
        let mut parts = self.parts.clone();
        for list in
            parts.groups.iter_mut().map(|it| &mut it.repositories).chain([&mut parts.repositories])
        {
            list.retain(|it| !remove.repositories.contains(it));
        }
        parts.groups.retain(|it| !remove.groups.contains(&it.name));
        parts.ticket_prefixes.retain(|it| !remove.ticket_prefixes.contains(&it.prefix));
        parts.links.retain(|it| !remove.links.iter().any(|other| is_same_link(it, other)));
        parts.estimates.retain(|it| !remove.estimates.contains(&it.item));

        parts.title = set.title.or(parts.title);
        let mut calendars = Vec::from_iter(parts.schedule.take());
        merge(&mut calendars, Vec::from_iter(set.schedule), |_, _| true, |it| Some(&mut it.other));
        parts.schedule = calendars.pop();
        merge(&mut parts.repositories, set.repositories, |a, b| a == b, |_| None);
        merge(&mut parts.groups, set.groups, |a, b| a.name == b.name, |it| Some(&mut it.other));
        merge(
            &mut parts.ticket_prefixes,
            set.ticket_prefixes,
            |a, b| a.prefix == b.prefix,
            |it| Some(&mut it.other),
        );
        merge(&mut parts.links, set.links, is_same_link, |it| Some(&mut it.other));
        merge(
            &mut parts.estimates,
            set.estimates,
            |a, b| a.item == b.item,
            |it| Some(&mut it.other),
        );
        parts.check()?;
        self.parts = parts;
        self.snapshots.retain(|it, _| !remove.repositories.contains(it));
        Ok(())
    }

    /// The repositories of a group, or all of them.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn repositories_in(&self, group: Option<&str>) -> Result<&[Repository], WorkError> {
        let Some(name) = group else { return Ok(&self.parts.repositories) };
        let found = self.parts.groups.iter().find(|it| it.name == name);
        found
            .map(|it| &it.repositories[..])
            .ok_or_else(|| WorkError::Invalid(format!("there is no group `{name}`; add it first")))
    }

    /// Stores a capture that someone else fetched, unless the stored one is newer.
    ///
    /// # Errors
    /// If the document does not list the repository, or the capture is invalid.
    pub fn import(&mut self, capture: Capture) -> Result<(), WorkError> {
        let repository = capture.repository.clone();
        if !self.parts.repositories.contains(&repository) {
            return Err(WorkError::UnknownRepository(repository));
        }
        let is_older =
            self.snapshots.get(&repository).is_some_and(|it| it.0.fetched_at > capture.fetched_at);
        if let Some(fault) = capture
            .fault()
            .or(is_older.then(|| "is older than the stored one; fetch it again".into()))
        {
            return Err(WorkError::Invalid(format!("the snapshot of `{repository}` {fault}")));
        }
        self.store(Capture { complete: capture.complete && capture.notes.is_empty(), ..capture });
        Ok(())
    }

    /// Fetches up to ten of the repositories. It returns those that failed, which keep their
    /// snapshots.
    ///
    /// # Errors
    /// If there are too many, or the document does not list one of them.
    pub fn refresh(
        &mut self,
        github: &GitHub,
        repositories: &[Repository],
        selection: ItemFilter,
        task: &Task,
    ) -> Result<Vec<(Repository, ApiError)>, WorkError> {
        if let Some(unknown) = repositories.iter().find(|it| !self.parts.repositories.contains(it))
        {
            return Err(WorkError::UnknownRepository(unknown.clone()));
        }
        if repositories.len() > MOST_REFRESHED {
            return Err(WorkError::Invalid(format!(
                "one refresh fetches at most {MOST_REFRESHED} repositories; name a group, or some of them"
            )));
        }
        let mut failures = Vec::new();
        for repository in repositories {
            match github
                .refresh(repository, selection, task)
                .and_then(|it| it.failure.map_or(Ok(it.capture), Err))
            {
                Ok(capture) => self.store(capture),
                Err(error) => failures.push((repository.clone(), error)),
            }
        }
        Ok(failures)
    }

    fn store(&mut self, capture: Capture) {
        let json = json!(capture);
        self.snapshots.insert(capture.repository.clone(), Stored(capture, json));
    }
}
