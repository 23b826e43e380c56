//! Conditional compilation, as C, C++ and C# have it.
//!
//! Every branch of an `#if` counts. Where each holds whole statements, the parser gets them one
//! after another. Otherwise it gets the first, and the others are read as [words](Words).

mod words;

use std::ops::Range;

pub(crate) use words::Words;

use crate::bytes::{is_name_byte, skip_while};
use crate::facts::Collector;
use crate::symbols::Builder;
use crate::tokens::{Lexicon, Token, Tokens};

/// One line that starts with `#`.
#[derive(Clone)]
pub(crate) struct Directive<'a> {
    pub(crate) span: Range<usize>,
    pub(crate) keyword: &'a str,
    /// The word after the keyword, which can be empty.
    pub(crate) name: Range<usize>,
}

impl<'a> Directive<'a> {
    pub(crate) fn new(text: &'a str, span: Range<usize>) -> Self {
        let word = |from| {
            let bytes = &text.as_bytes()[..span.end];
            let start = skip_while(bytes, from, |it| matches!(it, b' ' | b'\t'));
            start..skip_while(bytes, start, is_name_byte)
        };
        let keyword = word(span.start + 1);
        Self { name: word(keyword.end), keyword: &text[keyword], span }
    }

    pub(crate) fn opens_a_conditional(&self) -> bool {
        matches!(self.keyword, "if" | "ifdef" | "ifndef")
    }

    /// The macro that it asks to be undefined, if that is its whole condition.
    pub(crate) fn undefined_macro<'t>(&self, text: &'t str) -> Option<&'t str> {
        let condition = text[self.name.start..self.span.end].trim_end();
        match self.keyword {
            "ifndef" => Some(&text[self.name.clone()]),
            "if" => Some(condition.strip_prefix("!defined")?.trim_matches([' ', '(', ')'])),
            _ => None,
        }
    }
}

/// The directives of a text, and what they make of it.
#[derive(Default)]
pub(crate) struct Branches<'a> {
    pub(crate) directives: Vec<Directive<'a>>,
    /// The branches that the parser does not get, in order.
    pub(crate) dropped: Vec<Range<usize>>,
    /// Each offset from which on another branch is the innermost, with that branch's start.
    innermost: Vec<(usize, Option<u32>)>,
}

/// An `#if` whose end has not been met.
struct Conditional {
    /// The branches so far, each with how many more brackets it opens than it closes.
    branches: Vec<(Range<usize>, isize)>,
    /// Whether the branches so far can follow one another.
    are_whole: bool,
    is_never_built: bool,
    /// The branch that its present one counts as. A header's guard makes none.
    counts_as: Option<u32>,
}

impl<'a> Branches<'a> {
    pub(crate) fn new(text: &'a str, tokens: &Tokens<'_>) -> Self {
        let directives = tokens.directives.iter().map(|it| Directive::new(text, it.clone()));
        let directives = Vec::from_iter(directives);
        let (mut found, mut open, mut place) = (Self::default(), Vec::<Conditional>::new(), 0);
        for (index, directive) in directives.iter().enumerate() {
            let (first, Range { start, end }) = (place, directive.span.clone());
            while place < tokens.len() && tokens.span(place).start < start {
                place += 1;
            }
            if let Some(branch) = open.last_mut().and_then(|it| it.branches.last_mut()) {
                branch.0.end = start;
                branch.1 += (first..place).map(|it| nesting(tokens.at(it))).sum::<isize>();
            }
            let is_at_a_boundary = matches!(
                tokens.before(place, 1),
                Token::End | Token::Symbol(b';' | b'{' | b'}' | b',' | b':' | b']')
            );
            match directive.keyword {
                _ if directive.opens_a_conditional() => {
                    let defined = directives.get(index + 1).filter(|it| it.keyword == "define");
                    let is_guard = place == 0
                        && open.is_empty()
                        && defined.is_some_and(|it| {
                            directive.undefined_macro(text) == Some(&text[it.name.clone()])
                        });
                    open.push(Conditional {
                        branches: vec![(end..end, 0)],
                        are_whole: is_at_a_boundary,
                        is_never_built: directive.keyword == "if"
                            && matches!(&text[directive.name.clone()], "0" | "false"),
                        counts_as: (!is_guard).then_some(start as u32),
                    });
                }
                "else" | "elif" | "elifdef" | "elifndef"
                    if let Some(conditional) = open.last_mut() =>
                {
                    conditional.branches.push((end..end, 0));
                    conditional.are_whole &= is_at_a_boundary;
                    conditional.counts_as = Some(start as u32);
                }
                "endif" if let Some(closed) = open.pop() => {
                    let nesting = found.close(&closed);
                    if let Some(outer) = open.last_mut().and_then(|it| it.branches.last_mut()) {
                        outer.1 += nesting;
                    }
                }
                _ => continue,
            }
            found.innermost.push((end, open.last().and_then(|it| it.counts_as)));
        }
        found.dropped.sort_by_key(|it| it.start);
        found.dropped.dedup_by(|inner, outer| inner.start < outer.end);
        Self { directives, ..found }
    }

    /// Drops what the parser cannot take, and gives the nesting of what is left.
    fn close(&mut self, conditional: &Conditional) -> isize {
        let (never, built) = conditional.branches.split_at(usize::from(conditional.is_never_built));
        let keeps_all = conditional.are_whole && built.iter().all(|it| it.1 == 0);
        let others = built.iter().skip(1).filter(|_| !keeps_all);
        self.dropped.extend(never.iter().chain(others).map(|it| it.0.clone()));
        built.first().map_or(0, |it| it.1)
    }

    pub(crate) fn read(text: &'a str, lexicon: &'static Lexicon) -> Self {
        match text.contains('#') {
            true => Self::new(text, &Tokens::new(text, lexicon, &mut Collector::default())),
            false => Self::default(),
        }
    }

    /// The start of the innermost branch around an offset.
    pub(crate) fn branch_at(&self, offset: usize) -> Option<u32> {
        self.innermost[..self.innermost.partition_point(|it| it.0 <= offset)].last()?.1
    }

    pub(crate) fn is_dropped(&self, offset: usize) -> bool {
        let next = self.dropped.partition_point(|it| it.end <= offset);
        self.dropped.get(next).is_some_and(|it| it.contains(&offset))
    }

    /// All that the parser must not see.
    pub(crate) fn hidden(&self) -> Vec<Range<usize>> {
        self.directives.iter().map(|it| it.span.clone()).chain(self.dropped.clone()).collect()
    }

    /// Gives each declaration its branch.
    pub(crate) fn mark(&self, out: &mut Builder<'_>) {
        for id in out.declared_since(0) {
            out.file[id].branch = self.branch_at(out.file[id].span.bytes().start);
        }
    }
}

fn nesting(token: Token<'_>) -> isize {
    match token {
        Token::Symbol(b'{' | b'(') => 1,
        Token::Symbol(b'}' | b')') => -1,
        _ => 0,
    }
}

/// Turns a stretch into spaces, keeping its line breaks.
pub(crate) fn blank(source: &mut [u8], stretch: Range<usize>) {
    let bytes = source.get_mut(stretch).unwrap_or_default().iter_mut();
    bytes.filter(|it| !matches!(it, b'\n' | b'\r')).for_each(|it| *it = b' ');
}
