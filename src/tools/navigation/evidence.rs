//! How far a provider's answer can be trusted: its concerns, as samples with exact counts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ide::{Category, Concern, ConcernCode};
use crate::tools::output::{Page, cut, first_units};
use crate::{Cap, Unread};

/// Whether to return longer samples of the evidence.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Detail(bool);

/// Whether a provider gave anything.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Yield {
    Empty,
    Returned,
}

impl Yield {
    pub(crate) fn of(total: usize) -> Self {
        if total == 0 { Self::Empty } else { Self::Returned }
    }
}

/// What stood in a language provider's way.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ConcernSummary {
    /// Whether every file that could hold a site was analysed.
    complete: bool,
    /// The source and document formats that were found and are not understood, most files first.
    unread: Vec<Unread>,
    /// The number of concerns with each code that occurs.
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, usize>"))]
    counts_by_code: BTreeMap<ConcernCode, usize>,
    /// The messages of `scopeConcerns`.
    concerns: Vec<String>,
    /// What could hide a site.
    scope_concerns: Vec<SampledConcern>,
    /// Syntax errors.
    diagnostics: Vec<SampledConcern>,
    /// Imports that lead nowhere.
    unresolved_dependencies: Vec<SampledConcern>,
    /// The whole length of each list.
    counts: EachList<usize>,
    /// Whether each list was cut.
    truncation: EachList<bool>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(inline))]
#[serde(rename_all = "camelCase")]
struct EachList<T> {
    concerns: T,
    scope_concerns: T,
    diagnostics: T,
    unresolved_dependencies: T,
}

/// Something that could make an answer or an edit wrong.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct SampledConcern {
    #[serde(flatten)]
    concern: Concern,
    /// Whether `message` was cut.
    message_truncated: bool,
}

impl Detail {
    pub(crate) fn analysis(
        self,
        complete: bool,
        concerns: &[Concern],
        unread: Vec<Unread>,
    ) -> ConcernSummary {
        let cap = if self.0 {
            Cap { entries: 50, bytes: 8 << 10 }
        } else {
            Cap { entries: 3, bytes: 2 << 10 }
        };
        let of = |category| {
            concerns.iter().filter(|it| it.code.category() == category).collect::<Vec<_>>()
        };
        let messages: Vec<_> = of(Category::Scope)
            .iter()
            .map(|it| first_units(&it.message, LONGEST_MESSAGE).to_owned())
            .collect();
        let messages = Page::of(messages, cap);
        let [scope, diagnostics, unresolved] =
            [Category::Scope, Category::Diagnostic, Category::UnresolvedDependency]
                .map(|category| sample(of(category), cap));
        ConcernSummary {
            complete,
            unread,
            counts_by_code: counts_by_code(concerns),
            counts: EachList {
                concerns: messages.total,
                scope_concerns: scope.total,
                diagnostics: diagnostics.total,
                unresolved_dependencies: unresolved.total,
            },
            truncation: EachList {
                concerns: messages.is_truncated(),
                scope_concerns: scope.is_truncated(),
                diagnostics: diagnostics.is_truncated(),
                unresolved_dependencies: unresolved.is_truncated(),
            },
            concerns: messages.items,
            scope_concerns: scope.items,
            diagnostics: diagnostics.items,
            unresolved_dependencies: unresolved.items,
        }
    }

    /// The details of a refusal.
    pub(crate) fn blockers(self, blockers: &[Concern]) -> [(&'static str, Value); 4] {
        let cap = if self.0 {
            Cap { entries: 100, bytes: 24 << 10 }
        } else {
            Cap { entries: 5, bytes: 4 << 10 }
        };
        let page = sample(blockers.iter().collect(), cap);
        [
            ("blockersTruncated", page.is_truncated().into()),
            ("totalBlockers", page.total.into()),
            ("blockerCountsByCode", json!(counts_by_code(blockers))),
            ("blockers", json!(page.items)),
        ]
    }
}

/// In UTF-16 units.
const LONGEST_MESSAGE: usize = 1024;

pub(crate) fn sample(concerns: Vec<&Concern>, cap: Cap) -> Page<SampledConcern> {
    let entry = |concern: &Concern| {
        let mut concern = concern.clone();
        SampledConcern { message_truncated: cut(&mut concern.message, LONGEST_MESSAGE), concern }
    };
    Page::of(concerns.into_iter().map(entry), cap)
}

fn counts_by_code(concerns: &[Concern]) -> BTreeMap<ConcernCode, usize> {
    let mut counts = BTreeMap::new();
    concerns.iter().for_each(|it| *counts.entry(it.code).or_insert(0) += 1);
    counts
}
