//! Jekyll's placeholders for the site's own address.

use std::ops::Range;

use crate::syntax::Region;

/// Copies a line without `{{ site.baseurl }}`, and with only the path of `{{ "/a" | relative_url }}`.
pub(super) fn without_site_address(text: &str, line: Range<usize>, plain: &mut Region<'_>) {
    let (mut copied, mut at) = (line.start, line.start);
    while let Some(open) = text[at..line.end].find("{{").map(|found| at + found) {
        let Some(close) = text[open..line.end].find("}}").map(|found| open + found) else { break };
        at = close + 2;
        let inside = &text[open + 2..close];
        let kept = match inside.split_once('|') {
            None if matches!(inside.trim(), "site.baseurl" | "site.url" | "site.github.url") => {
                Some(open..open)
            }
            Some((_, filter)) if filter.contains("_url") || filter.contains("site.baseurl") => {
                super::directives::quoted(text, open + 2..close)
                    .filter(|_| inside.trim_start().starts_with(['"', '\'']))
            }
            _ => None,
        };
        if let Some(kept) = kept {
            plain.push(&text[copied..open], copied);
            plain.push(&text[kept.clone()], kept.start);
            copied = at;
        }
    }
    plain.push(&text[copied..line.end], copied);
}

/// Whether the path that starts here came out of such a placeholder, or follows one.
pub(super) fn starts_at_base(text: &str, start: usize) -> bool {
    let before = &text[..start];
    before.ends_with("}}")
        || before.strip_suffix(['"', '\'']).is_some_and(|it| it.trim_end().ends_with("{{"))
}
