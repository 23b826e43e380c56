//! How the public names of two snapshots differ.

use std::collections::BTreeMap;

use aeromd_core::{Coverage, Range, Task, WorkspacePath};
use aeromd_parse::escape_for_github;
use aeromd_symbols::SymbolKind;
use aeromd_symbols::api::{Parameter, PublicName, Signature};
use serde::Serialize;

use crate::{ChangeError, Changes};

/// What the users of each library gain and lose.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ApiDiff {
    /// By package, then breaks first, and then by name.
    pub changes: Vec<ApiChange>,
    /// The packages that offer names in either snapshot.
    pub packages: Vec<String>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// One public name that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ApiChange {
    /// The name of its package.
    pub package: String,
    /// The name as users write it.
    pub name: String,
    /// What it means for them.
    pub effect: ApiEffect,
    /// What became of it, as a phrase such as `was removed`.
    pub message: String,
    /// The file that declares it, or that did.
    pub path: WorkspacePath,
    /// Its name there.
    pub range: Range,
}

/// What a change to a public name means for its users, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ApiEffect {
    /// Code that worked can stop working.
    Break,
    /// A type differs, and only a type checker can tell whether that is a break.
    Change,
    /// There is more to use.
    Addition,
}

impl ApiEffect {
    /// The heading of such changes.
    pub fn title(self) -> &'static str {
        match self {
            Self::Break => "Breaks",
            Self::Change => "Changed types",
            Self::Addition => "Additions",
        }
    }
}

type Names = BTreeMap<String, PublicName>;
type Verdict = (ApiEffect, String);

impl Changes {
    /// The public names and signatures in which the two snapshots differ. A name that has moved and
    /// is still exported is no change.
    ///
    /// # Errors
    /// If a snapshot is stale, or the task is stopped.
    pub fn api(&self, task: &Task) -> Result<ApiDiff, ChangeError> {
        let (mut before, after, none) = (self.base.api(task)?, self.head.api(task)?, Names::new());
        follow_renamed(&mut before.packages, &after.packages);
        let mut packages =
            Vec::from_iter(before.packages.keys().chain(after.packages.keys()).cloned());
        packages.sort();
        packages.dedup();
        let mut changes = Vec::new();
        for package in &packages {
            let [old, new] = [&before, &after].map(|it| it.packages.get(package).unwrap_or(&none));
            let change = |name: &String, at: &PublicName, (effect, message): Verdict| ApiChange {
                package: package.clone(),
                name: name.clone(),
                effect,
                message,
                path: at.path.clone(),
                range: at.range,
            };
            // The members of what came or went are left out.
            let has_holder = |name: &PublicName, names: &Names| {
                name.holder.as_ref().is_none_or(|it| names.contains_key(it))
            };
            let first = changes.len();
            for (name, was) in old.iter().filter(|it| it.1.is_listed && has_holder(it.1, new)) {
                changes.extend(match new.get(name) {
                    Some(is) => compare(was, is).map(|it| change(name, is, it)),
                    None => Some(change(name, was, (ApiEffect::Break, "was removed".into()))),
                });
            }
            for (name, is) in new
                .iter()
                .filter(|it| it.1.is_listed && !old.contains_key(it.0) && has_holder(it.1, old))
            {
                changes.push(change(
                    name,
                    is,
                    match is.is_demanded {
                        true => (
                            ApiEffect::Break,
                            "is new, and users must implement or handle it".into(),
                        ),
                        false => (ApiEffect::Addition, "is new".into()),
                    },
                ));
            }
            drop_repeats(&mut changes, first);
        }
        let mut coverage = after.coverage;
        coverage.analysis = coverage.analysis.skipping(before.coverage.analysis.skipped);
        Ok(ApiDiff { changes, packages, coverage })
    }
}

/// A manifest can give a package a new name, while users import it by the old one.
fn follow_renamed(before: &mut BTreeMap<String, Names>, after: &BTreeMap<String, Names>) {
    for (package, names) in after {
        let is_its_old_name = |(old, old_names): &(&String, &Names)| {
            !after.contains_key(*old) && old_names.keys().any(|it| names.contains_key(it))
        };
        let old = before.iter().find(is_its_old_name).filter(|_| !before.contains_key(package));
        if let Some(old_names) = old.map(|it| it.0.clone()).and_then(|it| before.remove(&it)) {
            before.insert(package.clone(), old_names);
        }
    }
}

/// One declaration can be exported, or inherited, under several names. Its shortest stands for all.
fn drop_repeats(changes: &mut Vec<ApiChange>, first: usize) {
    let mut own = changes.split_off(first);
    let last = |it: &ApiChange| it.name.rsplit(['.', ':']).next().map(String::from);
    let key = |it: &ApiChange| (it.path.clone(), it.range, it.message.clone(), last(it));
    own.sort_by_cached_key(|it| (key(it), it.name.matches(['.', ':', '/']).count(), it.name.len()));
    own.dedup_by(|a, b| key(a) == key(b));
    own.sort_by(|a, b| (a.effect, &a.name).cmp(&(b.effect, &b.name)));
    changes.append(&mut own);
}

fn compare(was: &PublicName, is: &PublicName) -> Option<Verdict> {
    let is_called = |kind| matches!(kind, SymbolKind::Function | SymbolKind::Method);
    let (old, new) = was.kind.zip(is.kind)?;
    // A variable can hold anything, and an alias can stand for any type.
    let is_open = |kind| matches!(kind, SymbolKind::Variable | SymbolKind::Type);
    if old != new && !(is_called(old) && is_called(new)) {
        let effect =
            if is_open(old) || is_open(new) { ApiEffect::Change } else { ApiEffect::Break };
        return Some((
            effect,
            format!("is now a {}, and was a {}", new.as_str(), old.as_str())
                .replace("a e", "an e")
                .replace("a i", "an i"),
        ));
    }
    // Each old overload needs a new one that takes its calls.
    let of_one = |old: &Signature| {
        let verdicts = Vec::from_iter(is.signatures.iter().map(|new| compare_signatures(old, new)));
        verdicts
            .into_iter()
            .max_by_key(|it| it.as_ref().map_or((1, ApiEffect::Break), |it| (0, it.0)))
            .flatten()
    };
    was.signatures.iter().filter_map(of_one).min()
}

fn compare_signatures(old: &Signature, new: &Signature) -> Option<Verdict> {
    // `cmp::Ordering` and `Ordering` are most likely one type.
    let is_another_type = old.is_strict && unqualified(&old.text).ne(unqualified(&new.text));
    let retyped = (
        if is_another_type { ApiEffect::Break } else { ApiEffect::Change },
        format!("is now `{}`, and was `{}`", new.text, old.text),
    );
    let Some((was, is)) = old.parameters.as_ref().zip(new.parameters.as_ref()) else {
        return (old.rest != new.rest).then_some((ApiEffect::Change, retyped.1));
    };
    if let Some(message) = broken_call(was, is) {
        return Some((ApiEffect::Break, if old.is_strict { retyped.1 } else { message }));
    }
    let is_retyped = |(place, old): (usize, &Parameter)| {
        counterpart(place, old, is)
            .is_some_and(|it| it.1.annotation != old.annotation && !old.annotation.is_empty())
    };
    if was.iter().enumerate().any(is_retyped)
        || (old.rest != new.rest && (old.is_strict || !old.rest.is_empty()))
    {
        return Some(retyped);
    }
    let added = is.iter().enumerate().filter(|(place, it)| counterpart(*place, it, was).is_none());
    let added = Vec::from_iter(added.map(|it| &*it.1.name));
    (!added.is_empty())
        .then(|| (ApiEffect::Addition, format!("now also takes `{}`", added.join("`, `"))))
}

/// The pieces of a signature, without the modules that stand before its names.
fn unqualified(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    pieces.filter_map(|it| it.rsplit("::").next())
}

/// The parameter that takes what one did, with its place.
fn counterpart<'a>(
    place: usize,
    own: &Parameter,
    others: &'a [Parameter],
) -> Option<(usize, &'a Parameter)> {
    let is_it = |&(other_place, other): &(usize, &Parameter)| match own.is_rest {
        true => other.is_rest && other.is_positional == own.is_positional,
        false if own.is_named => other.name == own.name && !other.is_rest,
        false => other_place == place && other.is_positional,
    };
    others.iter().enumerate().find(is_it)
}

/// Why a call that fitted the old parameters may not fit the new.
fn broken_call(was: &[Parameter], is: &[Parameter]) -> Option<String> {
    let takes_any = |by_place: bool| is.iter().any(|it| it.is_rest && it.is_positional == by_place);
    let mut faults = Vec::new();
    for (place, old) in was.iter().enumerate() {
        let name = &old.name;
        faults.extend(match counterpart(place, old, is) {
            None if !old.is_rest
                && (!old.is_named || takes_any(false))
                && (!old.is_positional || takes_any(true)) =>
            {
                None
            }
            None => Some(format!("no longer takes `{name}`")),
            Some((_, new)) if old.is_optional && !new.is_optional => {
                Some(format!("now needs `{name}`"))
            }
            Some((_, new)) if old.is_positional && !new.is_positional => {
                Some(format!("now takes `{name}` only by its name"))
            }
            Some((_, new)) if old.is_named && !new.is_named => {
                Some(format!("now takes `{name}` only by its place"))
            }
            Some((now, _)) if old.is_positional && !old.is_rest && now != place => {
                Some(format!("now takes `{name}` in another place"))
            }
            Some((_, new))
                if old.default != new.default
                    && !old.default.is_empty()
                    && !new.default.is_empty() =>
            {
                Some(format!(
                    "now has `{}` as the default of `{name}`, and had `{}`",
                    new.default, old.default
                ))
            }
            Some(_) => None,
        });
    }
    let needed = is
        .iter()
        .enumerate()
        .filter(|(place, it)| !it.is_optional && counterpart(*place, it, was).is_none());
    faults.extend(needed.map(|it| format!("now needs `{}`", it.1.name)));
    (!faults.is_empty()).then(|| faults.join(", and "))
}

impl ApiDiff {
    /// Whether code that worked can stop working.
    pub fn has_breaks(&self) -> bool {
        self.changes.iter().any(|it| it.effect == ApiEffect::Break)
    }

    /// The changes as lists, for release notes.
    pub fn to_markdown(&self) -> String {
        // What the repository spells stands between backticks, and stays text there.
        let phrase = |text: &str| {
            let parts = text.split('`').enumerate();
            String::from_iter(parts.map(|(place, it)| {
                if place % 2 == 1 {
                    format!("`{}`", it.replace(['\n', '\r'], " "))
                } else {
                    escape_for_github(it)
                }
            }))
        };
        let mut page = String::new();
        for in_package in self.changes.chunk_by(|a, b| a.package == b.package) {
            page += &format!("## {}\n\n", escape_for_github(&in_package[0].package));
            for group in in_package.chunk_by(|a, b| a.effect == b.effect) {
                let rows = group.iter().map(|it| {
                    format!(
                        "- {}\n",
                        phrase(&format!("`{}` {}.", it.name.replace('`', "'"), it.message))
                    )
                });
                page +=
                    &format!("### {}\n\n{}\n", group[0].effect.title(), String::from_iter(rows));
            }
        }
        if page.is_empty() {
            "The public API is the same.\n".into()
        } else {
            page.trim_end().to_owned() + "\n"
        }
    }
}
