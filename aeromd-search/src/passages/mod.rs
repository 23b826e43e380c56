//! Cuts a file into passages along its headings and declarations.

mod definitions;

use std::ops::Range as Bytes;

pub(crate) use definitions::{Definition, definitions};

/// A shorter declaration is joined to the next: a one-line method says too little alone.
const SHORTEST: usize = 200;
/// A passage ends at the first line break past this many bytes, about what a small model reads.
const LONGEST: usize = 1200;

/// Passages that hold all of `text`, in order, each with the names of the definitions that hold
/// most of it, outermost first.
pub(crate) fn split<'a>(
    text: &str,
    definitions: &[Definition<'a>],
) -> impl Iterator<Item = (Bytes<usize>, Vec<&'a str>)> {
    /// Deeper nesting is generated code, whose names would outweigh its text.
    const DEEPEST: usize = 6;
    let (mut ahead, mut open) = (definitions.iter().peekable(), Vec::<&Definition<'a>>::new());
    stretches(text, definitions).into_iter().map(move |bytes| {
        while let Some(next) = ahead.next_if(|it| it.start <= bytes.start.midpoint(bytes.end)) {
            while open.pop_if(|it| it.depth >= next.depth).is_some() {}
            open.push(next);
        }
        let names =
            open.iter().take(DEEPEST).map(|it| &it.name[..it.name.floor_char_boundary(SHORTEST)]);
        (bytes, names.collect())
    })
}

fn stretches(text: &str, definitions: &[Definition<'_>]) -> Vec<Bytes<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    let boundaries =
        definitions.iter().map(|it| (text.floor_char_boundary(it.start), it.is_heading));
    for (boundary, is_firm) in boundaries.chain([(text.len(), true)]) {
        while boundary.saturating_sub(start) > LONGEST + SHORTEST {
            let end = start + cut(&text[start..boundary]);
            found.push(std::mem::replace(&mut start, end)..end);
        }
        if boundary >= start + SHORTEST || (is_firm && boundary > start) {
            found.push(std::mem::replace(&mut start, boundary)..boundary);
        }
    }
    found
}

/// Where a passage that starts a long `text` ends: after a line if possible, else after a word.
fn cut(text: &str) -> usize {
    let head = &text[..text.floor_char_boundary(LONGEST)];
    let after = |marks: &[char]| head.rfind(marks).map(|at| at + 1).filter(|&end| end >= SHORTEST);
    after(&['\n'])
        .or_else(|| after(&['\r']))
        .or_else(|| after(&[' ', ',', ';']))
        .unwrap_or(head.len())
}

/// Each line of `text`, with its line break.
fn lines(text: &str) -> impl Iterator<Item = Bytes<usize>> {
    let bytes = text.as_bytes();
    let breaks =
        memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    let ends = breaks.map(|at| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}
