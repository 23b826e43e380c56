//! Concerns as bounded samples with exact counts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Cap;
use crate::ide::{Category, Concern};
use crate::tools::output::{Page, first_units};

/// Whether to return longer samples of the evidence.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Detail(bool);

impl Detail {
    pub(crate) fn analysis(self, complete: bool, concerns: &[Concern]) -> Value {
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
            .map(|it| first_units(&it.message, LONGEST_MESSAGE))
            .collect();
        let lists = [
            ("concerns", Page::of(messages, cap)),
            ("scopeConcerns", sample(of(Category::Scope), cap)),
            ("diagnostics", sample(of(Category::Diagnostic), cap)),
            ("unresolvedDependencies", sample(of(Category::UnresolvedDependency), cap)),
        ];
        let mut analysis = json!({"complete": complete, "countsByCode": counts_by_code(concerns)});
        for (name, page) in lists {
            analysis["counts"][name] = page.total.into();
            analysis["truncation"][name] = page.is_truncated().into();
            analysis[name] = page.items.into();
        }
        analysis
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
            ("blockerCountsByCode", counts_by_code(blockers)),
            ("blockers", page.items.into()),
        ]
    }
}

/// In UTF-16 units.
const LONGEST_MESSAGE: usize = 1024;

pub(crate) fn sample(concerns: Vec<&Concern>, cap: Cap) -> Page {
    let entry = |concern: &Concern| {
        let (mut entry, message) = (json!(concern), first_units(&concern.message, LONGEST_MESSAGE));
        entry["messageTruncated"] = (message.len() < concern.message.len()).into();
        entry["message"] = message.into();
        entry
    };
    Page::of(concerns.into_iter().map(entry), cap)
}

fn counts_by_code(concerns: &[Concern]) -> Value {
    let mut counts = BTreeMap::new();
    concerns.iter().for_each(|it| *counts.entry(it.code).or_insert(0) += 1);
    json!(counts)
}
