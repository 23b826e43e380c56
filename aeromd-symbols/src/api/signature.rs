//! What a declaration asks of its users.

use aeromd_parse::symbols::{DeclId, Expr, Flag, Kind};

use crate::languages::Rules;
use crate::source::Source;

/// One declaration of a public name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// What stands before its body, on one line.
    pub text: String,
    /// A function's parameters, without its receiver.
    pub parameters: Option<Vec<Parameter>>,
    /// What follows its parameters or its name, without spaces: a result, a type or its bases.
    pub rest: String,
    /// Whether a compiler holds its users to its types exactly.
    pub is_strict: bool,
}

/// One parameter of a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Whether a call can give it by its place.
    pub is_positional: bool,
    /// Whether a call can give it by its name.
    pub is_named: bool,
    /// Whether a call can leave it out.
    pub is_optional: bool,
    /// Whether it takes all the further arguments.
    pub is_rest: bool,
    /// Its type, without spaces.
    pub annotation: String,
    /// Its default, without spaces.
    pub default: String,
}

impl Signature {
    pub(super) fn of(source: &Source<'_>, id: DeclId, rules: &Rules) -> Self {
        let (symbols, text) = (source.symbols, source.text.text);
        let own = &symbols[id];
        let function = match own.value.map(|it| &symbols[it]) {
            Some(&Expr::Declared(inner)) if own.is(Flag::Callable) => Some(inner),
            _ => (own.kind == Kind::Function).then_some(id),
        };
        let name = source.name_bytes(id);
        let whole =
            own.signature.bytes().start.min(name.start)..own.signature.bytes().end.max(name.end);
        let mut rest = name.end;
        let mut parameters = Vec::new();
        for &parameter in function.iter().flat_map(|&it| &symbols[it].parameters) {
            let (declared, start) = (&symbols[parameter], symbols[parameter].span.bytes().start);
            // Only a parameter that shares its type with others spans less than its whole entry.
            let end = declared.span.bytes().end.max(start + entry_length(&text[start..]));
            rest = rest.max(end.min(whole.end));
            if declared.is(Flag::Receiver) && rules.naming.is_dynamic {
                continue;
            }
            let own_name = source.name_bytes(parameter);
            let written = match source.name(parameter) {
                _ if declared.is(Flag::Receiver) => {
                    text[start..end].replace("mut self", "self").replace("&self", "&")
                }
                _ => text[start..end].replacen(&text[own_name], "", 1).replacen("mut :", "", 1),
            };
            let (annotation, default) = written.replace("=>", "->").split_once('=').map_or_else(
                || (compact(&written), String::new()),
                |(annotation, default)| (compact(annotation), compact(default).replace('\'', "\"")),
            );
            let is_before_slash =
                text.get(end..whole.end).is_some_and(|it| compact(it).contains(",/"));
            parameters.push(Parameter {
                name: source.name(parameter).into(),
                is_positional: !declared.is(Flag::Keyword),
                is_named: rules.naming.names_arguments && !is_before_slash,
                is_optional: declared.is(Flag::Optional) || declared.is(Flag::Rest),
                is_rest: declared.is(Flag::Rest),
                annotation: annotation.trim_start_matches([':', '?', ',']).into(),
                default,
            });
        }
        let after = text.get(rest..whole.end).unwrap_or_default();
        let after = if own.kind.is_variable() && function.is_none() {
            after.split('=').next()
        } else {
            Some(after)
        };
        // Java writes a result or a type before the name.
        let before = text[whole.start..name.start]
            .split_whitespace()
            .next_back()
            .filter(|_| rules.members_are_in_scope);
        let words = Vec::from_iter(text[whole].split_whitespace());
        let line = words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")");
        Self {
            text: line[..line.floor_char_boundary(LONGEST)]
                .trim_end_matches([':', ';', '=', ' '])
                .into(),
            parameters: function.map(|_| parameters),
            rest: compact(&[before, after].map(Option::unwrap_or_default).concat())
                .trim_matches([',', ';', ':', '(', ')'])
                .into(),
            is_strict: !rules.naming.is_dynamic,
        }
    }
}

/// How much of a signature is kept to be shown.
const LONGEST: usize = 400;

/// Without its comments, its spaces and its needless commas.
fn compact(text: &str) -> String {
    let parts = text.split("/*").enumerate();
    let code = parts
        .map(|(place, it)| if place == 0 { it } else { it.split_once("*/").map_or("", |it| it.1) });
    let code = String::from_iter(code);
    let lines = code.lines().map(|line| {
        line.split(" //").next().unwrap_or_default().split("  #").next().unwrap_or_default()
    });
    String::from_iter(lines.flat_map(str::split_whitespace))
        .replace(",>", ">")
        .replace(",)", ")")
        .replace(",]", "]")
}

/// The length of a text up to the comma or the bracket that ends an entry of a list.
fn entry_length(text: &str) -> usize {
    let (mut depth, mut quote) = (0_usize, None);
    for (at, c) in text.char_indices() {
        match c {
            '"' if quote.is_none() => quote = Some(c),
            '\'' if quote.is_none() && text[..at].trim_end().ends_with('=') => quote = Some(c),
            _ if quote.is_some() => quote = quote.filter(|&it| it != c),
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if text[..at].ends_with(['-', '=']) => {}
            ',' | ')' | '|' if depth == 0 && (c != '|' || !text[..at].contains(':')) => return at,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    0
}
