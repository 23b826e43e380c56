//! Sphinx's directives, roles and labels, as Markdown writes them.

use std::ops::Range;

use super::fences::Fence;
use crate::bytes::{lines, trimmed};
use crate::facts::Collector;
use crate::syntax::Region;
use crate::{Anchor, AnchorKind, Dialect, rst};

pub(super) enum Directive {
    /// It holds no Markdown, and has been read to its end.
    Read { end: usize },
    /// What follows is Markdown, up to this fence.
    Holder(Fence),
}

/// Reads the directive or the label on a line.
pub(super) fn directive(
    text: &str,
    line: Range<usize>,
    next: usize,
    found: &mut Collector,
) -> Option<Directive> {
    let content = text[line.clone()].trim_end();
    if let Some(label) = content.strip_prefix('(').and_then(|it| it.strip_suffix(")=")) {
        found.anchors.push(Anchor::new(AnchorKind::Label, label, "", line));
        return Some(Directive::Read { end: next });
    }
    let fence = Fence::opening(content, &['`', '~', ':'])?;
    let (name, argument) =
        content[fence.length..].trim_start().strip_prefix('{')?.split_once('}')?;
    let argument = trimmed(text, line.start + content.len() - argument.len()..line.end);
    if name != "eval-rst" && rst::holds_prose(name) {
        let options =
            lines(&text[next..]).take_while(|(line, _)| line.trim_start().starts_with(':'));
        let options = next..next + options.take(32).last().map_or(0, |(_, span)| span.end);
        rst::directive(text, name, argument, options, found);
        return Some(Directive::Holder(fence));
    }
    let closer = lines(&text[next..]).find(|(line, _)| fence.is_closed_by(line));
    let closer = closer.map_or(text.len()..text.len(), |(_, it)| next + it.start..next + it.end);
    match name {
        "eval-rst" => found.scan(
            &Region::slice(Dialect::ReStructuredText, text, next..closer.start),
            Default::default(),
        ),
        _ => rst::directive(text, name, argument, next..closer.start, found),
    }
    Some(Directive::Read { end: closer.end })
}

/// Reads a code span if a role such as `{doc}` stands before it.
pub(super) fn role(text: &str, code: Range<usize>, found: &mut Collector) -> Option<()> {
    let before = text[..code.start].strip_suffix('}')?;
    let open = before
        .trim_end_matches(|c: char| c.is_alphanumeric() || ":+-".contains(c))
        .strip_suffix('{')?
        .len();
    let inside = code.start + 1..code.end - 1;
    found.references.extend(rst::role(text, &before[open + 1..], open..code.end, inside));
    Some(())
}
