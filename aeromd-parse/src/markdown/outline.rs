use aeromd_core::Span;
use tree_sitter::{Node, Tree};

use crate::outline::{Declared, SymbolKind};
use crate::{Dialect, frontmatter, tree};

/// Blanks the frontmatter, so that it is the same block as everywhere else, and ends the last line.
pub(super) fn prepare(source: &mut Vec<u8>) {
    let text = str::from_utf8(source).unwrap_or_default();
    let body = frontmatter::fenced_block(text).map_or(0, |block| block.end);
    source[..body].fill(b'\n');
    source.push(b'\n');
}

pub(super) fn headings(tree: &Tree, text: &str) -> Vec<Declared> {
    let mut found = tree::find_all(tree, |node, _| heading(node, text));

    // The block grammar does not read inline markup, so plain names come from the fast path.
    let facts = crate::scan(text, Dialect::Markdown, Default::default());
    let anchors = facts.anchors().all();
    for (_, heading) in &mut found {
        let first = anchors.partition_point(|anchor| anchor.span().start < heading.span.start);
        let plain = anchors
            .get(first)
            .filter(|it| it.span().start < heading.span.end && !it.text().is_empty());
        if let Some(anchor) = plain {
            heading.name = anchor.text().into();
        }
    }

    // Where the next heading of each level or above starts, going backwards.
    let mut section_ends = [Span::from(0..text.len()).end; 6];
    for (level, heading) in found.iter_mut().rev() {
        heading.section = Some(Span { start: heading.span.start, end: section_ends[*level - 1] });
        section_ends[*level - 1..].fill(heading.span.start);
    }
    found.into_iter().map(|(_, heading)| heading).collect()
}

fn heading(node: Node<'_>, text: &str) -> Option<(usize, Declared)> {
    if !matches!(node.kind(), "atx_heading" | "setext_heading") {
        return None;
    }
    let (level, marker) = node.children(&mut node.walk()).find_map(|child| {
        let kind = child.kind();
        let numbered = kind.strip_prefix("atx_h").or_else(|| kind.strip_prefix("setext_h"))?;
        Some((numbered.get(..1)?.parse().ok().filter(|level| (1..=6).contains(level))?, child))
    })?;
    let trimmed = |bytes: std::ops::Range<usize>| {
        let written = text.get(bytes.start..bytes.end.min(text.len()))?;
        let start = bytes.start + written.len() - written.trim_start().len();
        Some(start..start + written.trim().len())
    };
    let content = node.child_by_field_name("heading_content").unwrap_or(marker);
    let name = trimmed(content.byte_range())?;
    let span = trimmed(node.start_byte()..content.end_byte().max(marker.end_byte()))?;
    let (name, name_span) = (text[name.clone()].into(), name.into());
    Some((
        level,
        Declared { name, kind: SymbolKind::Heading, span: span.into(), name_span, section: None },
    ))
}
