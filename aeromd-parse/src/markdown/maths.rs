//! Finds `$...$` and `$$...$$` as GitHub does: in plain text, after links and code spans have had
//! their turn. pulldown-cmark's own option would let `US$5, [see](a.md), US$9` swallow the link.

use std::ops::Range;

/// The stretches of maths, in order, given the stretches of plain text.
pub(super) fn find(text: &str, prose: &[Range<usize>]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let dollars = prose
        .iter()
        .flat_map(|it| memchr::memchr_iter(b'$', &bytes[it.clone()]).map(|at| it.start + at));
    let (mut found, mut open, mut passed) = (Vec::new(), None::<Range<usize>>, 0);
    for at in dollars {
        let before = bytes[..at].last().copied().unwrap_or(b' ');
        if at < passed || before == b'\\' {
            continue;
        }
        let is_display = bytes.get(at + 1) == Some(&b'$');
        let mark = at..at + 1 + usize::from(is_display);
        let after = bytes.get(mark.end).copied().unwrap_or(b' ');

        // Inline maths ends with its line, and display maths with its paragraph.
        let gap = &text[passed..at];
        open.take_if(|open| {
            if open.len() == 1 { gap.contains(['\n', '\r']) } else { has_blank_line(gap) }
        });
        passed = mark.end;
        let can_close =
            is_display || (!before.is_ascii_whitespace() && !after.is_ascii_alphanumeric());
        let can_open = is_display
            || ((before.is_ascii_whitespace() || before == b'(') && !after.is_ascii_whitespace());
        match open.take_if(|open| open.len() == mark.len() && can_close) {
            Some(opener) => found.push(opener.start..mark.end),
            None if can_open && open.as_ref().is_none_or(|open| open.len() == 1) => {
                open = Some(mark)
            }
            None => {}
        }
    }
    found
}

fn has_blank_line(text: &str) -> bool {
    let mut lines = text.split('\n');
    lines.next();
    lines.next_back();
    lines.any(|line| line.trim().is_empty())
}
