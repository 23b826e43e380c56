//! Lowers C# to declarations and uses.

mod declarations;
mod expressions;
mod functions;
mod objects;
mod patterns;
mod statements;
mod types;

use super::{LEXICON, is_keyword};
use crate::UseKind;
use crate::preprocessor::{Branches, Words};
use crate::symbols::{Builder, Expr, ExprId, Node};
use crate::walk::Walk;

pub(super) fn lower(root: Node<'_>, out: &mut Builder<'_>) {
    let (branches, words) =
        (Branches::read(out.text(), &LEXICON), Words::new(&LEXICON, is_keyword));
    let (subject, receiver) = Default::default();
    let mut reader = Reader { out, words, subject, receiver, extended: None };
    reader.file(root);
    for stretch in &branches.dropped {
        reader.words.read_in_place(reader.out, stretch.clone());
    }
    branches.mark(reader.out);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    words: Words,
    /// What the innermost `switch` is about.
    subject: ExprId,
    /// What stands before the innermost `?.`.
    receiver: ExprId,
    /// The type that the present `extension` block adds to.
    extended: Option<ExprId>,
}

impl<'b> Walk<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn read(&mut self, node: Node<'_>) -> ExprId {
        self.words.note_scope(node.span().start, self.out.at.scope);
        let value =
            self.nested(node, |reader| match reader.declaration(node) || reader.statement(node) {
                true => ExprId::UNKNOWN,
                false => reader.expression(node),
            });
        self.words.note_scope(node.span().end, self.out.at.scope);
        value
    }
}

impl Reader<'_, '_> {
    /// The statements at the top of a program are the body of a function.
    fn file(&mut self, root: Node<'_>) {
        let (top, mut program) = (self.out.at, None);
        for node in root.children() {
            if node.kind() == "global_statement" {
                self.out.at = *program.get_or_insert_with(|| {
                    let main = self.out.anonymous(crate::symbols::Kind::Function, root);
                    self.out.enter_function(main);
                    self.out.at
                });
            }
            self.read(node);
            self.out.at = top;
        }
    }

    fn namespace(&mut self, node: Node<'_>, name: Node<'_>) {
        let parts = Vec::from_iter(name.descendants().filter(|it| it.kind() == "identifier"));
        parts.iter().for_each(|&it| self.out.dismiss(it));
        let outer = self.out.at;
        self.out.enter_namespace(&Vec::from_iter(parts.iter().map(|it| it.text())).join("."), node);
        node.children().filter(|it| it.role() != "name").for_each(|it| _ = self.read(it));
        self.out.at = outer;
    }

    fn using(&mut self, node: Node<'_>) {
        let (Some(target), scope) = (node.last(), self.out.at.scope) else { return };
        self.out.at.scope = self.out.without_directives();
        let value = self.type_as(target, UseKind::Import);
        self.out.qualifies(value, "");
        self.out.at.scope = scope;
        match node.field("name") {
            Some(alias) if matches!(self.out.file[value], Expr::Apply { .. }) => {
                let id = self.out.declare(scope, alias, crate::symbols::Kind::TypeAlias, node);
                self.out.file[id].annotation = Some(value);
            }
            Some(alias) => _ = self.out.alias(scope, alias, value),
            None => self.out.file[scope].globs.push(value),
        }
    }

    /// The links in a doc comment, such as `cref="Cart{T}.Add(Item)"`.
    fn doc_links(&mut self, comment: aeromd_core::Span) {
        let text = self.out.text().get(comment.bytes()).unwrap_or_default();
        let openers = ["cref=\"", "param name=\"", "paramref name=\""].into_iter();
        for (start, opener) in openers.flat_map(|it| text.match_indices(it)) {
            let start = start + opener.len();
            let link = text[start..].split(['"', '\n']).next().unwrap_or_default();
            // A prefix such as `T:` gives the kind.
            let mut at = start + if link.get(1..2) == Some(":") { 2 } else { 0 };
            // The latest name outside braces, and inside them.
            let (mut latest, mut depth) = ([ExprId::UNKNOWN; 2], 0);
            for piece in text[at..start + link.len()].split_inclusive(|c| !is_in_name(c)) {
                let word = piece.trim_end_matches(|c| !is_in_name(c));
                let offset = comment.bytes().start + at;
                if !word.is_empty() && !is_keyword(word) {
                    let span = aeromd_core::Span::from(offset..offset + word.len());
                    latest[depth] = match text[..at].ends_with('.') {
                        true => self.out.qualified(latest[depth], word),
                        false => self.out.named(word, u32::MAX),
                    };
                    self.out.used_at(word, span, latest[depth], UseKind::Mention);
                }
                if let Some(arguments) = text[at + word.len()..].strip_prefix('{') {
                    let list = arguments.split(['}', '"']).next().unwrap_or_default();
                    let count = list.split(',').count();
                    self.out.with_type_arguments(latest[depth], vec![ExprId::UNKNOWN; count]);
                    depth = 1;
                } else if piece.ends_with('}') {
                    depth = 0;
                }
                at += piece.len();
            }
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn has_modifier(node: Node<'_>, modifier: &str) -> bool {
    node.children().any(|it| it.kind() == "modifier" && it.text() == modifier)
}
