//! Finds a frontmatter block, bare or inside a comment.

use std::ops::Range;

use aeromd_core::FileKind;

use crate::Dialect;
use crate::bytes::lines;

pub(crate) struct Block {
    pub(crate) yaml: Range<usize>,
    /// The offset after the closing fence and its line break.
    pub(crate) end: usize,
}

/// The block that opens `text`. A rule that is never closed opens none.
pub(crate) fn fenced_block(text: &str) -> Option<Block> {
    between_fences(text).filter(|block| !is_ruled_off_prose(&text[block.yaml.clone()]))
}

/// The same, whatever it holds.
pub(crate) fn between_fences(text: &str) -> Option<Block> {
    let mut lines = lines(text);
    let (_, first) = lines.next().filter(|(line, _)| line.trim_end() == "---")?;
    let (_, last) = lines.find(|(line, _)| is_closing_fence(line))?;
    Some(Block { yaml: first.end..last.start, end: last.end })
}

/// A document can open with a rule. Then a blank line follows it, and no `key:` does.
fn is_ruled_off_prose(block: &str) -> bool {
    let has_key = |line: &str| line.contains(": ") || line.ends_with(':');
    let mut lines = lines(block).map(|(line, _)| line.trim_end());
    lines.next() == Some("") && !lines.any(has_key)
}

fn is_closing_fence(line: &str) -> bool {
    matches!(line.trim_end(), "---" | "...")
}

/// The YAML of the block in the leading comment, and the number of lines above it.
pub(super) fn in_leading_comment(text: &str, dialect: Dialect) -> Option<(String, usize)> {
    let is_preamble = |line: &str| {
        line.trim().is_empty()
            || (line.starts_with("#!") && dialect.language().info().kind == FileKind::Code)
    };
    let (above, (_, first)) = lines(text).enumerate().find(|(_, (line, _))| !is_preamble(line))?;
    let comment = comment_lines(text[first.start..].trim_start(), dialect)?;

    let fence = comment.iter().position(|line| line.trim() == "---")?;
    // Two rules in a licence or a banner are no frontmatter, so only directives may come first.
    let is_directive = |line: &&str| line.trim().is_empty() || line.contains("coding");
    comment[..fence].iter().all(is_directive).then_some(())?;

    let indent = comment[fence].trim_end().strip_suffix("---")?;
    let rest = comment[fence + 1..].iter().map(|line| line.strip_prefix(indent).unwrap_or(line));
    let length = rest.clone().position(|line| is_closing_fence(line) || line.trim() == "---")?;
    Some((rest.take(length).flat_map(|line| [line, "\n"]).collect(), above + fence + 1))
}

/// The lines of the comment that opens `text`, without their comment marks.
fn comment_lines(text: &str, dialect: Dialect) -> Option<Vec<&str>> {
    let comments = dialect.syntax().comments();
    let between = |&(open, close): &(&str, &str)| {
        let (inside, _) = text.strip_prefix(open)?.split_once(close)?;
        let bare = |line| if open.ends_with('*') { without_star(line) } else { line };
        Some(lines(inside).map(|(line, _)| bare(line)).collect())
    };
    let marked = |mark: &str| {
        lines(text).map_while(|(line, _)| line.trim_start().strip_prefix(mark)).collect()
    };
    comments.blocks.iter().find_map(between).or_else(|| comments.line.map(marked))
}

fn without_star(line: &str) -> &str {
    line.trim_start().strip_prefix('*').unwrap_or(line)
}
