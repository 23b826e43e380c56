//! SARIF 2.1.0, which code scanning services read.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::WorkspacePath;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{CheckReport, Problem};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;

/// One result, at a path from the top of the repository.
pub fn result(rule: &str, level: &Value, text: &str, path: &str, region: &Value) -> Value {
    let file = json!({"uri": utf8_percent_encode(path, ESCAPED).to_string()});
    let location = json!({"physicalLocation": {"artifactLocation": file, "region": region}});
    json!({"ruleId": rule, "level": level, "message": message(text), "locations": [location]})
}

/// A log of one run, in which `describe` says what a rule finds. Its gaps are notifications, since
/// an execution that is not successful is a crash.
pub fn log(
    mut results: Vec<Value>,
    describe: impl Fn(&str) -> String,
    gaps: &[String],
    is_complete: bool,
) -> Value {
    let cut = results.len().saturating_sub(MOST_RESULTS);
    if cut > 0 {
        results.sort_by_key(|it| ["error", "warning"].map(|level| it["level"] != level));
        results.truncate(MOST_RESULTS);
    }
    let cut = (cut > 0).then(|| {
        format!(
            "the {cut} least grave results are left out, since code scanning takes {MOST_RESULTS}"
        )
    });
    let rules: BTreeSet<_> = results.iter().filter_map(|it| it["ruleId"].as_str()).collect();
    let rule = |id| {
        let text = message(&describe(id));
        json!({"id": id, "shortDescription": text, "fullDescription": text, "help": text})
    };
    let rules = Vec::from_iter(rules.into_iter().map(rule));
    let notification = |gap: &String| json!({"level": "warning", "message": message(gap)});
    let notifications = Vec::from_iter(gaps.iter().chain(&cut).map(notification));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "AeroMD", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "columnKind": "utf16CodeUnits",
            "properties": {"complete": is_complete && cut.is_none()},
            "results": results,
        }],
    })
}

/// In a message, braces are placeholders and brackets are links, unless a backslash escapes them.
fn message(text: &str) -> Value {
    let text = text.replace('\\', r"\\").replace('{', "{{").replace('}', "}}");
    json!({"text": text.replace('[', "\\[").replace(']', "\\]")})
}

impl CheckReport {
    /// The report as SARIF 2.1.0. `place` gives a file's path from the top of its repository.
    pub fn to_sarif(&self, place: impl Fn(&WorkspacePath) -> String) -> Value {
        let mut repeats = BTreeMap::<String, usize>::new();
        let as_result = |problem: &Problem| {
            let Problem { path, range, code, severity, message, .. } = problem;
            let region = json!({
                "startLine": range.start.line + 1,
                "startColumn": range.start.character + 1,
                "endLine": range.end.line + 1,
                "endColumn": range.end.character + 1,
            });
            let mut result =
                result(code.as_str(), &json!(severity), message, &place(path), &region);
            let count = repeats.entry(problem.fingerprint.clone()).or_default();
            *count += 1;
            // GitHub reads no other key, and takes two results that share its value for one.
            let own = format!("{}:{count}", problem.fingerprint);
            result["partialFingerprints"] =
                json!({"aeromd/v1": problem.fingerprint, "primaryLocationLineHash": own});
            result
        };
        let results: Vec<_> = self.problems.iter().map(as_result).collect();
        let gaps = self.coverage.skipped().map(|it| format!("{}: {}", place(&it.path), it.message));
        let describe = |id: &str| {
            let code = self.problems.iter().map(|it| it.code).find(|it| it.as_str() == id);
            code.map_or(id, |code| code.description()).to_owned()
        };
        log(results, describe, &gaps.collect::<Vec<_>>(), self.coverage.is_complete())
    }
}
