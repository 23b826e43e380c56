//! A model's prose, as Markdown that keeps its code spans, maths and citations and nothing else.

use aeromd_parse::escape_markdown;

enum Piece<'a> {
    Text(&'a str),
    /// With its delimiters.
    Code(&'a str),
    Maths(&'a str),
    /// What stands between square brackets.
    Bracketed(&'a str),
}

/// Whether an id is like `t1` or `t2a`.
pub(crate) fn is_usual_id(id: &str) -> bool {
    let rest = id.strip_prefix('t').unwrap_or_default();
    rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.chars().all(|c| c.is_ascii_alphanumeric())
}

/// The ids in `[t1]` and `[t1, t2]`.
pub(crate) fn citations(text: &str) -> impl Iterator<Item = &str> {
    let inside =
        pieces(text).filter_map(|it| if let Piece::Bracketed(it) = it { Some(it) } else { None });
    inside.flat_map(|it| it.split(',')).map(str::trim).filter(|id| is_usual_id(id))
}

/// The text outside maths and brackets, each stretch with whether it is a code span.
pub(crate) fn stretches(text: &str) -> impl Iterator<Item = (&str, bool)> {
    pieces(text).filter_map(|piece| match piece {
        Piece::Text(text) => Some((text, false)),
        Piece::Code(code) => Some((code, true)),
        Piece::Maths(_) | Piece::Bracketed(_) => None,
    })
}

/// The same text, with what `cite` gives for each id in place of its citations.
pub(crate) fn with_citations(text: &str, cite: impl Fn(&str) -> Option<String>) -> String {
    let written = pieces(text).map(|piece| match piece {
        Piece::Text(text) | Piece::Code(text) | Piece::Maths(text) => text.into(),
        Piece::Bracketed(inside) => cited(inside, &cite).unwrap_or_else(|| format!("[{inside}]")),
    });
    written.collect()
}

fn cited(ids: &str, cite: impl Fn(&str) -> Option<String>) -> Option<String> {
    Some(ids.split(',').map(|id| cite(id.trim())).collect::<Option<Vec<_>>>()?.join(", "))
}

/// `cite` gives the Markdown for a trace's id, if there is such a trace.
pub(crate) fn to_markdown(text: &str, cite: impl Fn(&str) -> Option<String>) -> String {
    let paragraph = |text: &str| -> String {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let written = pieces(&text).map(|piece| match piece {
            Piece::Text(text) => escape_markdown(text),
            Piece::Code(code) => code.into(),
            Piece::Maths(maths) => inert(maths),
            Piece::Bracketed(inside) => {
                cited(inside, &cite).unwrap_or_else(|| escape_markdown(&format!("[{inside}]")))
            }
        });
        written.collect()
    };
    let text = text.replace("\r\n", "\n");
    let paragraphs: Vec<_> =
        text.split("\n\n").map(paragraph).filter(|it| !it.is_empty()).collect();
    paragraphs.join("\n\n")
}

/// Where maths is not rendered it is read as Markdown. TeX ignores these spaces, and they keep a
/// tag or a link from forming.
fn inert(maths: &str) -> String {
    let mut spaced = String::new();
    for c in maths.chars() {
        if (spaced.ends_with('<') && c != ' ' && c != '=' && !c.is_numeric())
            || (spaced.ends_with(']') && c == '(')
        {
            spaced.push(' ');
        }
        spaced.push(if c == '`' { '\'' } else { c });
    }
    spaced
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let (piece, length) = special(rest).unwrap_or_else(|| {
            let length = rest[first..].find(['`', '$', '[']).map_or(rest.len(), |at| first + at);
            (Piece::Text(&rest[..length]), length)
        });
        rest = &rest[length..];
        Some(piece)
    })
}

/// The code span, maths or brackets that `text` starts with, and its length.
fn special(text: &str) -> Option<(Piece<'_>, usize)> {
    /// So that many openers do not each search to the end.
    const LONGEST: usize = 2000;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let (opener, closer) = [("$$", "$$"), ("$", "$"), ("`", "`"), ("[", "]")]
        .into_iter()
        .find(|it| text.starts_with(it.0))?;
    let (inside, after) = text[opener.len()..].split_once(closer).filter(|it| !it.0.is_empty())?;
    let whole = &text[..text.len() - after.len()];
    let piece = match opener {
        "[" => Piece::Bracketed(inside),
        // Beside another backtick, the closer would be part of a longer run.
        "`" => Some(Piece::Code(whole)).filter(|_| !after.starts_with('`'))?,
        // As in `from $5 to $6`.
        "$" if inside.trim() != inside || after.starts_with(|c: char| c.is_ascii_digit()) => {
            return None;
        }
        _ => Piece::Maths(whole),
    };
    Some((piece, whole.len()))
}
