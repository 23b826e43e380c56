//! A diff as Markdown, for a pull request. Whatever the repository names stays text.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_parse::{escape_for_github, escape_mermaid};

use crate::{Diff, Edit, Status};

/// With these, a page fits a comment on GitHub and its diagram can be read.
const MOST_ROWS: usize = 60;
const MOST_ARROWS: usize = 20;

impl Diff {
    /// Tables of the files and the symbols, and a Mermaid diagram of the edges that came and went.
    pub fn to_markdown(&self) -> String {
        let edit = |edit: Option<Edit>| edit.map(|it| format!(": {it}")).unwrap_or_default();
        let from =
            |earlier: Option<&str>| earlier.map(|it| format!(" from {it}")).unwrap_or_default();
        let files = self.files.iter().map(|file| {
            let from = from(file.previous_path.as_ref().map(WorkspacePath::as_str));
            [file.path.to_string(), format!("{}{from}{}", file.status, edit(file.edit))]
        });
        let symbols = self.symbols.iter().map(|change| {
            let fate = format!(
                "{}{}{}",
                change.status,
                from(change.previous_id.as_deref()),
                edit(change.edit)
            );
            [change.symbol.id.name().into(), change.symbol.path.to_string(), fate]
        });
        let mut page =
            table(["File", "Change"], files) + &table(["Symbol", "File", "Change"], symbols);
        page += &self.diagram();
        if page.is_empty() {
            page += "Nothing changed.\n\n";
        }
        if !self.coverage.is_complete() {
            page += &format!("Note: {}\n\n", escape_for_github(&self.coverage.to_string()));
        }
        page.trim_end().to_owned() + "\n"
    }

    fn diagram(&self) -> String {
        let edges: Vec<_> = self.edges.iter().filter(|it| it.status != Status::Modified).collect();
        let shown = &edges[..edges.len().min(MOST_ARROWS)];
        let nodes =
            BTreeSet::from_iter(shown.iter().flat_map(|it| [&it.edge.source, &it.edge.target]));
        if nodes.is_empty() {
            return String::new();
        }
        let mut text = String::from("```mermaid\nflowchart LR\n");
        for (number, path) in nodes.iter().enumerate() {
            let has_namesake = nodes.iter().any(|it| it != path && it.name() == path.name());
            let label = if has_namesake { path.as_str() } else { path.name() };
            text += &format!("  n{number}(\"{}\")\n", escape_mermaid(label));
        }
        let number = |path| nodes.range::<&WorkspacePath, _>(..path).count();
        for change in shown {
            let arrow = if change.status == Status::Added { "-->|added|" } else { "-.->|removed|" };
            text += &format!(
                "  n{} {arrow} n{}\n",
                number(&change.edge.source),
                number(&change.edge.target)
            );
        }
        text + "```\n\n" + &rest(edges.len() - shown.len())
    }
}

fn table<const N: usize>(
    titles: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let count = rows.len();
    let body: String =
        rows.take(MOST_ROWS).map(|row| line(&row.map(|it| escape_for_github(&it)))).collect();
    let (head, rule) = (line(&titles.map(String::from)), line(&titles.map(|_| "---".into())));
    if count == 0 {
        body
    } else {
        format!("{head}{rule}{body}\n{}", rest(count.saturating_sub(MOST_ROWS)))
    }
}

fn rest(count: usize) -> String {
    if count == 0 { String::new() } else { format!("And {count} more.\n\n") }
}
