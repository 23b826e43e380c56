//! SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{CheckReport, Problem};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// One result, at a path from the top of the repository.
pub fn result(rule: &str, level: &Value, text: &str, path: &str, region: &Value) -> Value {
    let file = json!({"uri": utf8_percent_encode(path, ESCAPED).to_string()});
    let location = json!({"physicalLocation": {"artifactLocation": file, "region": region}});
    json!({"ruleId": rule, "level": level, "message": message(text), "locations": [location]})
}

/// A log of one run. Its gaps are notifications, since an execution that is not successful is a crash.
pub fn log(results: &[Value], gaps: &[String], is_complete: bool) -> Value {
    let rules: BTreeSet<_> = results.iter().filter_map(|it| it["ruleId"].as_str()).collect();
    let rules: Vec<_> = rules.into_iter().map(|id| json!({"id": id})).collect();
    let notification = |gap: &String| json!({"level": "warning", "message": message(gap)});
    let notifications: Vec<_> = gaps.iter().map(notification).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "AeroMD", "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "properties": {"complete": is_complete},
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
            result["partialFingerprints"] = json!({"aeromd/v1": problem.fingerprint});
            result
        };
        let results: Vec<_> = self.problems.iter().map(as_result).collect();
        let gaps = self.coverage.skipped().map(|it| format!("{}: {}", place(&it.path), it.message));
        log(&results, &gaps.collect::<Vec<_>>(), self.coverage.is_complete())
    }
}
