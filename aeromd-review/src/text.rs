//! A context as the shortest text that a reviewer can work from.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{Caller, ChangedSymbol, Context, Hunk, Rule, hunks};

impl Context {
    /// The rules, the guidance, the changed lines with their callers, and the reach, each once.
    /// Every line of a file stands after a sign, so none can pass for a heading.
    pub fn to_text(&self) -> String {
        let mut lines = self.rule_lines();
        for guidance in &self.guidance {
            lines.push(format!("# Guidance in {}", guidance.path));
            lines.extend(guidance.text.lines().map(|line| format!("|{line}")));
        }
        for file in &self.files {
            add_file(&mut lines, (&file.path, &file.previous_path), &hunks::of_file(file));
        }
        for file in &self.diffs {
            add_file(&mut lines, (&file.path, &file.previous_path), &file.hunks);
        }
        lines.extend(self.other_symbols.first().map(|_| "# Other changed symbols".into()));
        self.other_symbols.iter().for_each(|it| add_changed(&mut lines, it, ""));
        lines.extend(self.omissions.iter().map(|omission| {
            format!("# Not reviewed: {} ({})", omission.path, name(&omission.reason))
        }));
        lines.extend(self.reach_lines());
        // A file's name can hold a line break.
        lines.iter().map(|line| line.replace(['\n', '\r'], " ") + "\n").collect()
    }

    fn rule_lines(&self) -> Vec<String> {
        let mut paths = BTreeMap::<_, Vec<_>>::new();
        for set in &self.rule_sets {
            for Rule { id, severity, instructions, .. } in set.rules.iter().filter(|it| it.enabled)
            {
                let rule = format!("{id} ({}): {instructions}", name(severity));
                paths.entry(rule).or_default().extend(set.paths.iter().map(String::as_str));
            }
        }
        let all = self.rule_sets.iter().map(|it| it.paths.len()).sum::<usize>();
        let rules = paths.into_iter().map(|(rule, paths)| match paths.len() == all {
            true => rule,
            false => format!("{rule} (Only for {}.)", paths.join(", ")),
        });
        std::iter::once("# Rules".into()).chain(rules).collect()
    }

    fn reach_lines(&self) -> Vec<String> {
        let (reach, totals) = (&self.reach, self.reach.totals);
        let broken =
            reach.broken.iter().map(|it| format!("{}:{}: {}", it.path, it.line, it.message));
        let lists = [
            ("Broken", broken.collect(), totals.map(|it| it.broken)),
            ("Code that it reaches", reach.dependents.clone(), totals.map(|it| it.dependents)),
            ("Tests that it reaches", reach.tests.clone(), totals.map(|it| it.tests)),
            ("Pages that it reaches", reach.documents.clone(), totals.map(|it| it.documents)),
        ];
        let mut lines = Vec::new();
        for (title, items, total) in lists.into_iter().filter(|it| !it.1.is_empty()) {
            lines.push(format!("# {title} ({} of {})", items.len(), total.unwrap_or(items.len())));
            lines.extend(items);
        }
        lines.extend(reach.partial.then(|| "# The reach is partial".into()));
        lines
    }
}

/// The name that JSON uses for a variant.
pub(crate) fn name(variant: &impl serde::Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().into()
}

fn add_file(lines: &mut Vec<String>, (path, previous): (&str, &Option<String>), hunks: &[Hunk]) {
    let origin = previous.as_ref().map(|it| format!(", once {it}")).unwrap_or_default();
    lines.push(format!("# File {path}{origin}"));
    for hunk in hunks {
        lines.push(format!("@@ lines {}-{}", hunk.start_line, hunk.end_line));
        lines.extend(hunk.diff.lines().map(String::from));
        if let Some(symbol) = &hunk.symbol {
            add_symbol(
                lines,
                (symbol, path),
                hunk.total_uses,
                hunk.callers.iter().chain(&hunk.tests),
            );
        }
        hunk.other_symbols.iter().for_each(|it| add_changed(lines, it, path));
    }
}

fn add_changed(lines: &mut Vec<String>, changed: &ChangedSymbol, path: &str) {
    add_symbol(lines, (&changed.symbol, path), changed.total_uses, changed.uses());
}

fn add_symbol<'a>(
    lines: &mut Vec<String>,
    (id, path): (&str, &str),
    total: Option<usize>,
    uses: impl Iterator<Item = &'a Caller>,
) {
    let name = id.strip_prefix(path).and_then(|it| it.strip_prefix('#')).unwrap_or(id);
    lines.push(format!("= {name}{}", total.map(|it| format!(", uses: {it}")).unwrap_or_default()));
    lines.extend(uses.map(|it| format!("< {}:{}|{}", it.path, it.line, it.text)));
}
