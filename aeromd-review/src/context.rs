//! Freezes what a review is about.

use std::collections::BTreeSet;

use aeromd_changes::Changes;
use aeromd_core::{ContentVersion, Git, Order, ReadError, Task};
use aeromd_graph::{Error, Snapshot};
use serde::{Deserialize, Serialize};

use crate::error::{invalid, within};
use crate::input::{LARGEST_CONTEXT, LONGEST_TEXT, MOST_FILES, MOST_OMISSIONS};
use crate::symbols::Symbols;
use crate::{
    CONTEXT_VERSION, ChangedSymbol, FileChange, FileDiff, Guidance, Hunk, Input, Omission,
    OmissionReason, Reach, ReviewError, Rule, hunks, reach, resolve_rules,
};

/// All that a reviewer is given, bound by a fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReviewContext"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Context {
    /// The version of this format.
    pub version: u64,
    /// A hash of all the rest. A check names it, to say what it ran on.
    pub fingerprint: String,
    /// As in the [`Input`].
    pub base: Option<String>,
    /// As in the [`Input`].
    pub head: Option<String>,
    /// As in the [`Input`].
    pub prefix: String,
    /// Whether the workspace lacks the head's texts, so that they are read from Git.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub detached: bool,
    /// The changed files, by path. A context by hunks has `diffs` in their place.
    pub files: Vec<FrozenFile>,
    /// The changed lines, by path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diffs: Vec<FileDiff>,
    /// The changed symbols that no hunk has, such as those that are gone. Without hunks, that is all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_symbols: Vec<ChangedSymbol>,
    /// As in the [`Input`].
    pub omissions: Vec<Omission>,
    /// As in the [`Input`].
    pub inventory_complete: bool,
    /// As in the [`Input`].
    pub required_checks: Vec<String>,
    /// As in the [`Input`].
    pub guidance: Vec<Guidance>,
    /// The rules of each file that a finding can cite: those that changed, and those that the change
    /// breaks or that use a changed symbol.
    pub rule_sets: Vec<RuleSet>,
    /// What the graph knows about the change.
    pub reach: Reach,
}

/// A changed file, before and after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FrozenFile {
    /// Its id.
    pub path: String,
    /// Its id at the base, if that differs.
    pub previous_path: Option<String>,
    /// The version of its text at the head.
    pub version: ContentVersion,
    /// That text.
    pub head_text: String,
    /// Its text at the base, unless it is new.
    pub base_text: Option<String>,
}

/// The rules that some files share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleSet {
    /// The files.
    pub paths: Vec<String>,
    /// The rules.
    pub rules: Vec<Rule>,
}

impl Context {
    /// Reads the changed files from the workspace, and freezes them with the rest.
    ///
    /// # Errors
    /// If the input is invalid or past a limit, or the task is stopped.
    pub fn prepare(snapshot: &Snapshot, input: Input, task: &Task) -> Result<Self, ReviewError> {
        Self::unsealed(snapshot, input, None, task)?.sealed()
    }

    /// The snapshot to [finish](Self::finish) against: the workspace, or its head from Git.
    ///
    /// # Errors
    /// If Git cannot read the head.
    pub fn sources(
        &self,
        workspace: &Snapshot,
        git: &dyn Git,
        task: &Task,
    ) -> Result<Snapshot, ReviewError> {
        match self.head.as_ref().filter(|_| self.detached) {
            Some(head) => Ok(workspace.at(git, head, task)?),
            None => Ok(workspace.clone()),
        }
    }

    /// Without `known`, what the change is follows from the input's texts.
    pub(crate) fn unsealed(
        snapshot: &Snapshot,
        input: Input,
        known: Option<(Changes, &dyn Git)>,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        let Input {
            base,
            head,
            prefix,
            changes,
            mut omissions,
            inventory_complete,
            guidance,
            rules,
            required_checks,
            by_hunks,
            is_sparse,
        } = input;
        within("the number of changed files", changes.len(), MOST_FILES)?;
        within("the number of omissions", omissions.len(), MOST_OMISSIONS)?;
        if changes.is_empty() && (omissions.is_empty() || inventory_complete) {
            return Err(invalid(
                "changes",
                "there is nothing to review; if every file is omitted, list the omissions and set `inventoryComplete` to false",
            ));
        }
        let mut files = changes
            .into_iter()
            .map(|change| {
                freeze(
                    snapshot,
                    change,
                    &omissions,
                    if by_hunks { usize::MAX } else { LONGEST_TEXT },
                )
            })
            .collect::<Result<Vec<_>, _>>()?;
        files.order_by(|a, b| a.path.cmp(&b.path));
        let is_listed_twice = |pair: &&[FrozenFile]| pair[0].path == pair[1].path;
        if let Some(pair) = files.windows(2).find(is_listed_twice) {
            return Err(invalid(
                "changes",
                format!("`{}` is listed twice; list it once", pair[0].path),
            ));
        }
        for entry in &guidance {
            let id = snapshot.path(&entry.path)?;
            let changed = files.iter().find(|it| id == *it.path);
            if changed.is_some_and(|change| {
                change.previous_path.is_some()
                    || change
                        .base_text
                        .as_ref()
                        .is_none_or(|base| !has_same_lines(base, &entry.text))
            }) {
                return Err(invalid(
                    "guidance",
                    format!(
                        "`{id}` is part of the change; give its text at the base, or leave it out if it is new"
                    ),
                ));
            }
        }

        resolve_rules(&guidance, &rules, None)?;
        let (changes, git, mut is_partial) = match known {
            Some((changes, git)) => (changes, Some(git), false),
            None => {
                let (changes, is_partial) = reach::changes(snapshot, &files, &omissions, task)?;
                (changes, None, is_partial)
            }
        };
        is_partial |= is_sparse || !inventory_complete;
        let mut reach = Reach::of(&changes, git, if by_hunks { 10 } else { 50 }, task)?;

        let (mut diffs, mut symbols) = (Vec::new(), Symbols::new(&changes, task));
        if by_hunks {
            let (fitting, left_out) = hunks::diffs(snapshot, &files, &mut symbols);
            (diffs, files) = (fitting, Vec::new());
            omissions.extend(left_out);
        }
        let other_symbols = symbols.rest();
        reach.partial |= is_partial || symbols.is_cut;
        let callers = diffs.iter().flat_map(|it| &it.hunks).flat_map(Hunk::uses);
        let callers = callers.chain(other_symbols.iter().flat_map(ChangedSymbol::uses));
        let citable: BTreeSet<_> = (files.iter().map(|it| &it.path))
            .chain(diffs.iter().map(|it| &it.path))
            .chain(callers.map(|it| &it.path))
            .chain(reach.broken.iter().map(|it| &it.path))
            .collect();
        let mut rule_sets: Vec<RuleSet> = Vec::new();
        for path in citable {
            let rules = resolve_rules(&guidance, &rules, Some(&snapshot.path(path)?))?;
            match rule_sets.iter_mut().find(|set| set.rules == rules) {
                Some(set) => set.paths.push(path.clone()),
                None => rule_sets.push(RuleSet { paths: vec![path.clone()], rules }),
            }
        }
        task.check().map_err(Error::from)?;
        Ok(Self {
            version: 1,
            fingerprint: String::new(),
            base,
            head,
            prefix,
            detached: false,
            files,
            diffs,
            other_symbols,
            omissions,
            inventory_complete,
            required_checks,
            guidance,
            rule_sets,
            reach,
        })
    }

    pub(crate) fn sealed(mut self) -> Result<Self, ReviewError> {
        let mut hunks = self.diffs.iter().flat_map(|it| &it.hunks);
        let has_others =
            !self.other_symbols.is_empty() || hunks.any(|it| !it.other_symbols.is_empty());
        if has_others || self.reach.totals.is_some() {
            self.version = CONTEXT_VERSION;
        } else if self.detached || !self.diffs.is_empty() {
            self.version = 2;
        }
        self.fingerprint = self.expected_fingerprint();
        let size = crate::json_characters(&self);
        within("the size of the context, in characters,", size, LARGEST_CONTEXT).map(|()| self)
    }

    pub(crate) fn expected_fingerprint(&self) -> String {
        crate::fingerprint(&Self { fingerprint: String::new(), ..self.clone() })
    }
}

impl FrozenFile {
    /// Its texts at the base and at the head, with one kind of line ending.
    pub(crate) fn plain_texts(&self) -> [String; 2] {
        [self.base_text.as_deref().unwrap_or_default(), &self.head_text]
            .map(|it| it.replace("\r\n", "\n"))
    }
}

fn freeze(
    snapshot: &Snapshot,
    change: FileChange,
    omissions: &[Omission],
    longest: usize,
) -> Result<FrozenFile, ReviewError> {
    let FileChange { path, base_text, head_text, previous_path } = change;
    let to_omit = |reason: &str| {
        invalid("changes", format!("`{path}` is {reason}; list it among the omissions instead"))
    };
    let source = snapshot.read(&path).map_err(|error| match error {
        Error::NotFound(_) if head_text.is_some() => ReviewError::Stale(path.clone()),
        Error::NotFound(_) => to_omit("deleted"),
        Error::Read { source: ReadError::Binary, .. } => to_omit("binary"),
        Error::Read { source: ReadError::TooLarge { .. }, .. } => to_omit("oversized"),
        other => other.into(),
    })?;
    if base_text
        .iter()
        .map(String::as_str)
        .chain([source.as_str()])
        .any(|text| text.chars().count() > longest)
    {
        return Err(to_omit(&format!("oversized, at more than {LONGEST_TEXT} characters")));
    }
    if head_text.is_some_and(|text| !has_same_lines(&text, source.as_str())) {
        return Err(ReviewError::Stale(path));
    }
    if let Some(old) = previous_path.as_ref().filter(|&old| {
        !omissions.iter().any(|it| it.path == *old && it.reason == OmissionReason::RenamedFrom)
    }) {
        return Err(invalid(
            "omissions",
            format!("`{old}` was renamed; list it with the reason `renamed-from`"),
        ));
    }
    Ok(FrozenFile {
        path: snapshot.path(&path)?.to_string(),
        previous_path,
        version: source.version(),
        head_text: source.into_string(),
        base_text,
    })
}

/// Git can change line endings on checkout.
pub(crate) fn has_same_lines(a: &str, b: &str) -> bool {
    a.trim_start_matches('\u{feff}').lines().eq(b.trim_start_matches('\u{feff}').lines())
}
