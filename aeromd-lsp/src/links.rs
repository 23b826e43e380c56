//! The answers about links.

use aeromd::ide::{self, CompletionKind, Place};
use aeromd::{Evidence, Resolution, WorkspacePath};
use serde_json::json;

use super::requests::{Answer, Call, MOST};

impl Call<'_> {
    pub(super) fn targets(&mut self, link: &Evidence) -> Answer {
        let targets = match &link.resolution {
            Resolution::Ambiguous { candidates, .. } => candidates.iter().collect(),
            other => Vec::from_iter(other.target()),
        };
        self.locations(targets.into_iter().map(|it| (it, link.anchor.unwrap_or_default())))
    }

    pub(super) fn completion(&mut self, at: &Place) -> Answer {
        let found = ide::complete(at, MOST)?;
        let range = self.columns.range(&at.path, found.range)?;
        let items = found.items.iter().enumerate().map(|(rank, item)| {
            let (kind, detail) = match item.kind {
                CompletionKind::File => (17, item.target.as_str()),
                CompletionKind::Tag => (14, "tag"),
                _ => (18, item.target.as_str()),
            };
            json!({
                "label": item.label,
                "kind": kind,
                "detail": detail,
                // The library has filtered and sorted, so the editor must not.
                "filterText": found.typed.clone() + &item.label,
                "sortText": format!("{rank:03}"),
                "textEdit": {"range": range, "newText": item.text},
            })
        });
        Ok(json!({"isIncomplete": true, "items": Vec::from_iter(items)}))
    }

    pub(super) fn links(&mut self, path: &WorkspacePath) -> Answer {
        let (snapshot, links) = (self.snapshot, self.snapshot.references(path)?.items);
        let targets =
            links.iter().filter_map(|it| Some((it, snapshot.uri(it.resolution.target()?)?)));
        let link = |(link, uri): (&Evidence, String)| {
            let line = link.anchor.map_or(String::new(), |it| format!("#L{}", it.start.line + 1));
            Ok(json!({"range": self.columns.range(path, link.range)?, "target": uri + &line}))
        };
        targets.map(link).collect()
    }
}
