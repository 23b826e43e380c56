//! What a review looks for.

use std::collections::BTreeMap;

use aeromd_core::{Order, Scope, WorkspacePath};
use aeromd_parse::Dialect;
use serde::{Deserialize, Serialize};

use crate::ReviewError;
use crate::error::{invalid, within};
use crate::input::{LONGEST_TEXT, MOST_GUIDANCE};

const BUILT_IN: [(&str, Level, &str); 5] = [
    (
        "correctness",
        Level::Error,
        "Find inputs or states for which the changed code gives a wrong result, loses data or fails.",
    ),
    (
        "security",
        Level::Error,
        "Follow untrusted input and secrets through the change, to where they could do harm.",
    ),
    (
        "compatibility",
        Level::Warning,
        "Find callers, stored data and documented behaviour that the change breaks.",
    ),
    ("tests", Level::Warning, "Find changed behaviour that no test would notice going wrong."),
    (
        "maintainability",
        Level::Note,
        "Find duplication or needless complexity that will make the next change riskier.",
    ),
];

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It must be mended.
    Error,
    /// It should be.
    Warning,
    /// It could be.
    Note,
}

/// One thing to look for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReviewRule"))]
#[non_exhaustive]
pub struct Rule {
    /// Its name.
    pub id: String,
    /// Whether findings may cite it.
    pub enabled: bool,
    /// The level of a finding that gives none.
    pub severity: Level,
    /// What to do.
    pub instructions: String,
    /// Where each of those three came from.
    pub sources: Origins,
}

/// For each setting: `built-in`, `repository:FILE`, `path:FILE` or `request`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Origins {
    /// Of `enabled`.
    pub enabled: String,
    /// Of `severity`.
    pub severity: String,
    /// Of `instructions`.
    pub instructions: String,
}

/// Changes to a rule. With `instructions`, it can add one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Override {
    /// Whether findings may cite it.
    pub enabled: Option<bool>,
    /// Its level.
    pub severity: Option<Level>,
    /// What to do.
    pub instructions: Option<String>,
}

/// A Markdown file that tells reviewers something, as it is at the base revision. The `review`
/// key of its frontmatter maps rule ids to [`Override`]s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Guidance {
    /// Its id. It applies to its own folder, or to the glob in its frontmatter's `applyTo`.
    pub path: String,
    /// Its text.
    pub text: String,
}

impl Guidance {
    /// A file and its text.
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.into(), text: text.into() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frontmatter {
    apply_to: Option<String>,
    review: BTreeMap<String, Override>,
}

/// The rules for a file, or with no file for the repository as a whole. Later steps win:
///
/// 1. The five built-in rules.
/// 2. Guidance for the whole repository, in the order given.
/// 3. Guidance whose scope holds the file, from the outermost folder in.
/// 4. The request.
///
/// # Errors
/// If a rule or a scope is invalid, or there are too many.
pub fn resolve_rules(
    guidance: &[Guidance],
    request: &BTreeMap<String, Override>,
    file: Option<&WorkspacePath>,
) -> Result<Vec<Rule>, ReviewError> {
    within("the number of guidance entries", guidance.len(), MOST_GUIDANCE)?;
    let mut layers = Vec::new();
    for Guidance { path, text } in guidance {
        within(format!("the length of `{path}`"), text.chars().count(), LONGEST_TEXT)?;
        let unusable = |cause: &dyn std::fmt::Display| {
            invalid("guidance", format!("the frontmatter of `{path}` cannot be used: {cause}"))
        };
        let metadata = aeromd_parse::metadata(
            text.trim_start_matches('\u{feff}'),
            Dialect::Markdown,
            Default::default(),
        )
        .map_err(|it| unusable(&it))?;
        let Frontmatter { apply_to, review } =
            serde_json::from_value(metadata.unwrap_or_default().into())
                .map_err(|it| unusable(&it))?;
        let scope = Scope::new(apply_to).map_err(|it| unusable(&it))?;
        let folder = path.rfind('/').map_or("", |end| &path[..=end]);
        let is_scoped = !scope.is_everything() || !folder.is_empty();
        if !is_scoped
            || file.is_some_and(|path| {
                if scope.is_everything() {
                    path.as_str().starts_with(folder)
                } else {
                    scope.contains(path)
                }
            })
        {
            let source = format!("{}:{path}", if is_scoped { "path" } else { "repository" });
            layers.push(((is_scoped, folder.matches('/').count()), source, review));
        }
    }
    layers.order_by_key(|&(order, ..)| order);

    let mut rules = Vec::from(
        BUILT_IN
            .map(|(id, severity, instructions)| Rule::new(id, severity, instructions, "built-in")),
    );
    for (source, overrides) in
        layers.iter().map(|(_, source, it)| (source.as_str(), it)).chain([("request", request)])
    {
        for (id, change) in overrides {
            if rules.iter().all(|rule| rule.id != *id) {
                let unknown = || {
                    invalid(
                        "rules",
                        format!(
                            "`{id}`, from {source}, is no rule; check its spelling, or give it `instructions`"
                        ),
                    )
                };
                rules.push(Rule::new(
                    id,
                    Level::Warning,
                    change.instructions.as_ref().ok_or_else(unknown)?,
                    source,
                ));
            }
            rules
                .iter_mut()
                .filter(|rule| rule.id == *id)
                .for_each(|rule| rule.apply(change, source));
        }
    }
    Ok(rules)
}

impl Rule {
    fn new(id: &str, severity: Level, instructions: &str, source: &str) -> Self {
        let sources = Origins {
            enabled: source.into(),
            severity: source.into(),
            instructions: source.into(),
        };
        Self { id: id.into(), enabled: true, severity, instructions: instructions.into(), sources }
    }

    fn apply(&mut self, change: &Override, source: &str) {
        if let Some(enabled) = change.enabled {
            (self.enabled, self.sources.enabled) = (enabled, source.into());
        }
        if let Some(severity) = change.severity {
            (self.severity, self.sources.severity) = (severity, source.into());
        }
        if let Some(instructions) = &change.instructions {
            (self.instructions, self.sources.instructions) = (instructions.clone(), source.into());
        }
    }
}
