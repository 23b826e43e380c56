//! Finds what the grammars would misread, which is mostly macros that stand where no expression does.
//!
//! Nothing is expanded, so a macro is told by its capitals and by its place.

use std::ops::Range;

use super::lexicon::{LEXICON, is_keyword, is_specifier, is_type_keyword};
use crate::Dialect;
use crate::facts::Collector;
use crate::preprocessor::{Branches, blank};
use crate::tokens::Token::{End, Quoted, Symbol, Word};
use crate::tokens::{Token, Tokens};

/// Deeper classes and namespaces are left as they are.
const DEEPEST: usize = 64;

#[derive(Default)]
pub(super) struct Masks<'a> {
    pub(super) branches: Branches<'a>,
    /// The macros that are hidden, with their arguments, in order.
    pub(super) macros: Vec<Range<usize>>,
    /// The stray tokens that are hidden.
    strays: Vec<Range<usize>>,
    /// The spaces that become semicolons, after a macro that heads a loop.
    semicolons: Vec<usize>,
    pub(super) is_cpp: bool,
}

impl<'a> Masks<'a> {
    pub(super) fn new(text: &'a str, dialect: Dialect) -> Self {
        let all = Tokens::new(text, &LEXICON, &mut Collector::default());
        let mut masks = Self { branches: Branches::new(text, &all), ..Self::default() };
        masks.is_cpp = dialect == Dialect::Cpp || (dialect == Dialect::Header && is_cpp(&all));
        if masks.branches.dropped.is_empty() {
            masks.search(text, &all);
        } else {
            let mut kept = text.as_bytes().to_vec();
            masks.branches.dropped.iter().for_each(|it| blank(&mut kept, it.clone()));
            let kept = String::from_utf8_lossy(&kept);
            masks.search(&kept, &Tokens::new(&kept, &LEXICON, &mut Collector::default()));
        }
        masks
    }

    fn search(&mut self, text: &str, tokens: &Tokens<'_>) {
        Finder { text, tokens, masks: self }.declarations(0..tokens.len(), None, 0);
    }

    pub(super) fn into_patch(self) -> impl FnOnce(&mut [u8]) + use<> {
        let hidden = self.branches.hidden().into_iter().chain(self.macros).chain(self.strays);
        let semicolons = self.semicolons;
        move |source| {
            hidden.for_each(|stretch| blank(source, stretch));
            semicolons.into_iter().for_each(|at| source[at] = b';');
        }
    }
}

/// Whether a header has something that C lacks.
fn is_cpp(tokens: &Tokens<'_>) -> bool {
    (0..tokens.len()).any(|place| {
        matches!(
            [0, 1, 2].map(|it| tokens.at(place + it)),
            [Symbol(b':'), Symbol(b':'), Word(_)]
                | [Word("template"), Symbol(b'<'), _]
                | [Word("namespace" | "class"), Word(_) | Symbol(b'{'), _]
                | [Word("public" | "private"), Symbol(b':'), _]
                | [Word("virtual" | "constexpr" | "using"), Word(_), _]
                | [Word("operator"), Symbol(b'=' | b'<' | b'+'), _]
        )
    })
}

/// As `API` and `__init` are.
pub(super) fn is_macro_name(word: &str) -> bool {
    let is_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    word.len() > 1 && (is_capitals || word.starts_with("__")) && !is_keyword(word)
}

struct Finder<'f, 'a> {
    text: &'f str,
    tokens: &'f Tokens<'f>,
    masks: &'f mut Masks<'a>,
}

/// What the tokens since the last declaration have shown.
#[derive(Default)]
struct Head<'f> {
    /// The first that is not hidden.
    start: usize,
    /// The place after the latest macro that was hidden.
    after_hidden: usize,
    is_namespace: bool,
    is_enum: bool,
    /// The name of the class, which is empty until it has been met.
    class: Option<&'f str>,
}

impl<'f> Finder<'f, '_> {
    /// Goes through the top of a file, a namespace or a `class`.
    fn declarations(&mut self, within: Range<usize>, class: Option<&'f str>, depth: usize) {
        let (tokens, mut place) = (self.tokens, within.start);
        let mut head = Head { start: place, ..Head::default() };
        while place < within.end {
            let mut next = tokens.after(place);
            match (tokens.before(place, 1), tokens.at(place)) {
                (_, Symbol(b';')) | (Word("public" | "protected" | "private"), Symbol(b':')) => {
                    head = Head { start: next, ..Head::default() };
                }
                (_, Symbol(b'=')) => {
                    next = tokens.find(place..within.end, |it| it == Symbol(b';')).max(next);
                    self.code(place..next);
                }
                (before, Symbol(b'{')) => {
                    let is_namespace = head.is_namespace || matches!(before, Quoted(_));
                    match (is_namespace || head.class.is_some()) && depth < DEEPEST {
                        true => self.declarations(tokens.inside(place), head.class, depth + 1),
                        false if head.is_enum => self.enumerators(tokens.inside(place)),
                        false => self.code(tokens.inside(place)),
                    }
                    // The names after a type's brace belong to its declaration.
                    let goes_on = head.class.is_some() || head.is_enum;
                    head = Head { start: if goes_on { place } else { next }, ..Head::default() };
                }
                (Word("__attribute__" | "__declspec" | "alignas"), Symbol(b'(')) => {}
                (_, Symbol(b'(')) => {
                    (head.class, head.is_enum) = (None, false);
                    self.parameters(tokens.inside(place));
                }
                (_, Word("template")) if tokens.at(next) == Symbol(b'<') => {
                    next = self.after_angles(next..within.end);
                    head.start = next;
                }
                (_, Word("operator")) => {
                    next = tokens.find(next..within.end, |it| matches!(it, Symbol(b'(' | b';')));
                }
                (_, Word("namespace")) => head.is_namespace = true,
                (_, Word("enum")) => head.is_enum = true,
                (before, Word("class" | "struct" | "union")) if before != Word("enum") => {
                    head.class = Some("");
                }
                (_, Word(word))
                    if place == head.start
                        && is_macro_name(word)
                        && Some(word) != class
                        && self.wraps_a_function(next) =>
                {
                    self.masks.macros.push(tokens.span(place));
                    self.masks
                        .strays
                        .extend([next, tokens.inside(next).end].map(|it| tokens.span(it)));
                    next += 1;
                    head.start = next;
                }
                (_, Word(word))
                    if (is_macro_name(word)
                        || (word == "X"
                            && place == head.start
                            && tokens.at(next) == Symbol(b'(')))
                        && Some(word) != class
                        && let Some(hidden) = self.hidden_at(place, &head, class) =>
                {
                    self.hide(hidden.clone());
                    (next, head.after_hidden) = (hidden.end, hidden.end);
                    head.start = if hidden.start == head.start { next } else { head.start };
                }
                (_, Word(word)) if head.class == Some("") && !is_keyword(word) => {
                    head.class = Some(word);
                }
                _ => {}
            }
            place = next;
        }
    }

    /// As the bracket in `EXPORT(int total(void))` does.
    fn wraps_a_function(&self, open: usize) -> bool {
        let (tokens, inside) = (self.tokens, self.tokens.inside(open));
        let parameters = tokens.find(inside.clone(), |it| matches!(it, Symbol(b'(' | b',')));
        tokens.at(open) == Symbol(b'(')
            && self.is_typed_name(inside.start)
            && tokens.at(parameters) == Symbol(b'(')
            && tokens.after(parameters) == inside.end
    }

    /// Hides each macro that gives an enum some of its constants.
    fn enumerators(&mut self, within: Range<usize>) {
        let mut place = within.start;
        while place < within.end {
            let next = self.tokens.at(place + 1);
            if matches!((self.tokens.at(place), next), (Word(_), Symbol(b'(') | Word(_))) {
                let end =
                    if next == Symbol(b'(') { self.tokens.after(place + 1) } else { place + 1 };
                self.hide(place..end + usize::from(self.tokens.at(end) == Symbol(b',')));
                place = end + usize::from(self.tokens.at(end) == Symbol(b','));
            } else {
                place = self.tokens.find(place..within.end, |it| it == Symbol(b',')) + 1;
            }
        }
    }

    fn hide(&mut self, places: Range<usize>) {
        let (first, last) = (self.tokens.span(places.start), self.tokens.span(places.end - 1));
        self.masks.macros.push(first.start..last.end);
    }

    fn after_angles(&self, within: Range<usize>) -> usize {
        let depth = std::cell::Cell::new(0);
        let closes = |token| {
            depth.set(
                depth.get() + i32::from(token == Symbol(b'<')) - i32::from(token == Symbol(b'>')),
            );
            depth.get() <= 0 || token == Symbol(b';')
        };
        self.tokens.find(within, closes) + 1
    }

    fn starts_a_line(&self, place: usize) -> bool {
        let between = self.tokens.span(place - 1).end..self.tokens.span(place).start;
        self.text.get(between).is_some_and(|it| it.contains(['\n', '\r']))
    }

    /// Whether a type and then a name start at a place.
    fn is_typed_name(&self, place: usize) -> bool {
        match [self.tokens.at(place), self.tokens.at(place + 1)] {
            [Word("const" | "volatile"), Word(_)] => {
                matches!(self.tokens.at(place + 2), Word(_) | Symbol(b'*' | b'&' | b':' | b'<'))
            }
            [Word("const" | "volatile" | "operator"), _] => false,
            [Word(word), _] if is_type_keyword(word) || is_specifier(word) => true,
            [Word(_), Word(_) | Symbol(b'*' | b'&')] => true,
            // `DWORD Cart::total()` has no other type.
            [Word(_), Symbol(b':' | b'<')] => {
                let is_end = |it| matches!(it, Symbol(b'(' | b';' | b'{' | b'='));
                let end = self.tokens.find(place..place + 64, is_end);
                (place + 1..end).any(|it| {
                    matches!(self.tokens.at(it), Word(_))
                        && matches!(self.tokens.at(it - 1), Word(_) | Symbol(b'*' | b'&' | b'>'))
                })
            }
            _ => false,
        }
    }

    /// The places to hide of what may be a macro.
    fn hidden_at(
        &self,
        place: usize,
        head: &Head<'_>,
        class: Option<&str>,
    ) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let has_arguments = tokens.at(place + 1) == Symbol(b'(');
        let end = if has_arguments { tokens.after(place + 1) } else { place + 1 };
        let (previous, next) = (tokens.before(place, 1), tokens.at(end));
        let is_macro = |token| matches!(token, Word(word) if is_macro_name(word));
        let is_name = |token| matches!(token, Word(word) if !is_keyword(word));
        let follows_a_macro = head.after_hidden == place;
        let is_hidden = match previous {
            _ if place == head.start => return self.hidden_at_start(place..end, class),
            _ if head.class == Some("") => {
                is_name(next)
                    && (matches!(tokens.at(end + 1), Symbol(b'{' | b':') | Word("final"))
                        || (previous == Word("class") && !has_arguments))
            }
            // It annotates what stands before it.
            Symbol(b')' | b']') | Word("noexcept" | "override") => !is_name(next) || is_macro(next),
            Word("const") if tokens.before(place, 2) == Symbol(b')') => true,
            _ if matches!(next, Symbol(b';' | b'=' | b',' | b'{')) || is_macro(next) => {
                let has_a_type = match tokens.before(place, 2) {
                    Word("const") => tokens.before(place, 3) == Symbol(b'*'),
                    Word(word) => !is_specifier(word),
                    token => matches!(token, Symbol(b'*' | b'&' | b'>')),
                };
                let is_after_a_name = is_name(previous) && has_a_type && place > head.start + 1;
                (is_after_a_name && !follows_a_macro) || (is_macro(next) && self.is_typed_name(end))
            }
            _ if has_arguments => {
                return (is_name(next) || next == Symbol(b'*'))
                    .then_some(place + 1..end)
                    .filter(|_| matches!(previous, Word(word) if is_specifier(word)));
            }
            Word(word) if is_specifier(word) => self.is_typed_name(end),
            // A calling convention stands between the type and the name.
            Word(_) | Symbol(b'*' | b'&') => {
                is_name(next) && (!follows_a_macro || self.is_typed_name(end))
            }
            _ => false,
        };
        is_hidden.then_some(place..end)
    }

    /// The same for one that starts a declaration, or is one by itself.
    fn hidden_at_start(&self, whole: Range<usize>, class: Option<&str>) -> Option<Range<usize>> {
        let (tokens, end) = (self.tokens, whole.end);
        let (has_arguments, next) = (whole.len() > 1, tokens.at(end));
        let is_hidden = match next {
            Symbol(b';') => return Some(whole.start..end + 1),
            Symbol(b'{') => class.is_none(),
            End | Symbol(b'}' | b'~' | b'[') => true,
            Word(word) if Some(word) == class => true,
            Word(word) if is_macro_name(word) && self.starts_a_line(end) => true,
            _ => self.is_typed_name(end),
        };
        // A macro that gives a type stands for it.
        let gives_a_type = has_arguments && matches!(next, Word(_) | Symbol(b'*'));
        if is_hidden { Some(whole) } else { gives_a_type.then_some(whole.start + 1..end) }
    }

    /// Hides `WINAPI` in `(WINAPI *handler)`, and `UNUSED` in `(int count UNUSED)`.
    fn parameters(&mut self, within: Range<usize>) {
        let tokens = self.tokens;
        let is_pointer = tokens.at(within.end + 1) == Symbol(b'(');
        for place in
            within.clone().filter(|&it| matches!(tokens.at(it), Word(word) if is_macro_name(word)))
        {
            let is_hidden =
                match [tokens.before(place, 2), tokens.before(place, 1), tokens.at(place + 1)] {
                    [_, Symbol(b'('), Symbol(b'*')] => is_pointer && place == within.start,
                    [_, Symbol(b'(' | b','), _] => self.is_typed_name(place + 1),
                    [first, Word(name), Symbol(b')' | b',')] => {
                        !is_keyword(name)
                            && (first == Symbol(b'*')
                                || matches!(first, Word(word) if !is_specifier(word)))
                    }
                    _ => false,
                };
            if is_hidden {
                self.hide(place..place + 1);
            }
        }
    }

    /// Goes through statements, where a macro can take a type or head a block.
    fn code(&mut self, within: Range<usize>) {
        let tokens = self.tokens;
        // Whether each open bracket holds the arguments of a call.
        let mut open = Vec::new();
        for place in within {
            let (previous, next) = (tokens.before(place, 1), tokens.at(place + 1));
            let is_argument = open.last() == Some(&true);
            let is_stray = match tokens.at(place) {
                Symbol(b'(' | b'[' | b'{') => {
                    let is_call = tokens.at(place) == Symbol(b'(')
                        && matches!(previous, Word(word) if !is_keyword(word) && word != "offsetof");
                    open.push(is_call);
                    let heads_a_block = is_call && self.heads_a_statement(place);
                    let end = tokens.span(tokens.inside(place).end).end;
                    let is_free =
                        self.text.as_bytes().get(end).is_some_and(u8::is_ascii_whitespace);
                    self.masks.semicolons.extend((heads_a_block && is_free).then_some(end));
                    false
                }
                Symbol(b')' | b']' | b'}') => {
                    open.pop();
                    false
                }
                Word("struct" | "union" | "enum" | "const") => {
                    is_argument && matches!(previous, Symbol(b'(' | b',')) && !self.masks.is_cpp
                }
                Word(word) if is_argument && is_type_keyword(word) => {
                    matches!(next, Word(next) if is_type_keyword(next))
                }
                Symbol(b'*') if next == Symbol(b'[') => true,
                Symbol(b'*') => is_argument && matches!(next, Symbol(b')' | b',')),
                _ => false,
            };
            self.masks.strays.extend(is_stray.then(|| tokens.span(place)));
        }
    }

    /// Whether the call whose bracket opens here starts a statement, and another follows with no `;`.
    fn heads_a_statement(&self, open: usize) -> bool {
        let next: Token<'_> = self.tokens.at(self.tokens.after(open));
        matches!(self.tokens.before(open, 2), Symbol(b';' | b'{' | b'}' | b')' | b':'))
 && !matches!([3, 2].map(|it| self.tokens.before(open, it)), [Symbol(b':' | b')'), Symbol(b':')])
            // In C++ it can be the constructor of a local class.
            && (!self.masks.is_cpp || matches!(self.tokens.before(open, 1), Word(word) if is_macro_name(word) || word.contains("each")))
            && (matches!(next, Symbol(b'{') | Word(_)) || (next == Symbol(b'}') && self.tokens.before(open, 2) == Symbol(b';')))
            && !matches!(next, Word("const" | "override" | "noexcept"))
    }
}
