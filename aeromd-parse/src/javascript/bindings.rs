//! The names of an `import` or `export ... from` clause.

use super::tokens::Token::{End, Symbol, Word};
use super::tokens::Tokens;
use crate::Binding;

/// Reads a clause that is known to be whole, up to the specifier that starts at `specifier`.
pub(super) fn read(mut tokens: Tokens<'_>, specifier: usize, out: &mut Vec<Binding>) {
    let (mut words, mut in_list) = (Vec::new(), false);
    while tokens.at <= specifier {
        match tokens.next() {
            Word(word) => words.push(word),
            Symbol(b'*') => words.push("*"),
            End => return,
            token => {
                if tokens.at > specifier {
                    words.pop_if(|last| *last == "from");
                }
                let taken = match words[..] {
                    [.., name, "as", local] => Some((name, local)),
                    ["type"] if token == Symbol(b'{') => None,
                    [.., name] if in_list || name == "*" => Some((name, name)),
                    [.., local] if token != Symbol(b'(') => Some(("default", local)),
                    _ => None,
                };
                out.extend(taken.map(|(name, local)| Binding::new(specifier, name, local)));
                words.clear();
                in_list = token == Symbol(b'{') || (in_list && token != Symbol(b'}'));
            }
        }
    }
}
