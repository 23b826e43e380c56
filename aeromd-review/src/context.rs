//! Freezes what a review is about.

use aeromd_core::{ContentVersion, ReadError, Task};
use aeromd_graph::{Error, Snapshot};
use serde::{Deserialize, Serialize};

use crate::error::{invalid, within};
use crate::input::{LARGEST_CONTEXT, LONGEST_TEXT, MOST_FILES, MOST_OMISSIONS};
use crate::{
    FORMAT_VERSION, FileChange, Guidance, Input, Omission, OmissionReason, Reach, ReviewError,
    Rule, resolve_rules,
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
    /// The changed files, by path.
    pub files: Vec<FrozenFile>,
    /// As in the [`Input`].
    pub omissions: Vec<Omission>,
    /// As in the [`Input`].
    pub inventory_complete: bool,
    /// As in the [`Input`].
    pub required_checks: Vec<String>,
    /// As in the [`Input`].
    pub guidance: Vec<Guidance>,
    /// The rules of each file.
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
    pub fn prepare(snapshot: &Snapshot, input: Input, task: &Task) -> Result<Self, ReviewError> {
        let Input {
            base,
            head,
            prefix,
            changes,
            omissions,
            inventory_complete,
            guidance,
            rules,
            required_checks,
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
            .map(|it| freeze(snapshot, it, &omissions))
            .collect::<Result<Vec<_>, _>>()?;
        files.sort_by(|a, b| a.path.cmp(&b.path));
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
            if changed.is_some_and(|it| {
                it.previous_path.is_some()
                    || it.base_text.as_ref().is_none_or(|base| !has_same_lines(base, &entry.text))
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
        let mut rule_sets: Vec<RuleSet> = Vec::new();
        for file in &files {
            let rules = resolve_rules(&guidance, &rules, Some(&snapshot.path(&file.path)?))?;
            match rule_sets.iter_mut().find(|set| set.rules == rules) {
                Some(set) => set.paths.push(file.path.clone()),
                None => rule_sets.push(RuleSet { paths: vec![file.path.clone()], rules }),
            }
        }
        let mut reach = Reach::of(snapshot, &files, &omissions, task)?;
        reach.partial |= is_sparse || !inventory_complete;
        let fingerprint = String::new();
        let mut context = Self {
            version: FORMAT_VERSION,
            fingerprint,
            base,
            head,
            prefix,
            files,
            omissions,
            inventory_complete,
            required_checks,
            guidance,
            rule_sets,
            reach,
        };
        context.fingerprint = context.expected_fingerprint();
        within(
            "the size of the context, in characters,",
            crate::json_characters(&context),
            LARGEST_CONTEXT,
        )
        .map(|()| context)
    }

    pub(crate) fn expected_fingerprint(&self) -> String {
        crate::fingerprint(&Self { fingerprint: String::new(), ..self.clone() })
    }
}

fn freeze(
    snapshot: &Snapshot,
    change: FileChange,
    omissions: &[Omission],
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
        .any(|text| text.chars().count() > LONGEST_TEXT)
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
