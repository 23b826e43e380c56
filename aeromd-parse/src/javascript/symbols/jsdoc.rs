//! The types that JSDoc gives to parameters, results and variables.

use aeromd_core::words::is_word;

use super::Reader;
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId, UseKind};

/// A type that nests more deeply is unknown.
const DEEPEST: usize = 8;
/// What these say of a value tells nothing of its members.
const VAGUE: &[&str] = &["Function", "Object", "any", "mixed", "object", "unknown"];

pub(super) enum Tag {
    Parameter(String, ExprId),
    Returns(ExprId),
    Type(ExprId),
}

/// A tag's word, the place and the text of what is between its braces, and the name after those.
fn tags(comment: &str) -> impl Iterator<Item = (&str, usize, &str, &str)> {
    comment.match_indices('@').filter_map(|(at, _)| {
        let rest = comment[at + 1..].trim_start_matches(char::is_alphabetic);
        let (written, after) = rest.strip_prefix(" {")?.split_once('}')?;
        let name =
            after.trim_start_matches([' ', '[']).split(|c| !is_word(c) && c != '.').next()?;
        let start = comment.len() - rest.len();
        Some((&comment[at + 1..start], start + 2, written, name)).filter(|_| !written.contains('{'))
    })
}

impl Reader<'_, '_> {
    pub(super) fn typed_tags(&mut self, comment: Node<'_>) -> Vec<Tag> {
        let typed = |(tag, start, written, name): (&str, _, _, &str)| {
            let make: fn(&str, ExprId) -> Tag = match tag {
                "param" | "arg" | "argument" => |name, ty| Tag::Parameter(name.into(), ty),
                "returns" | "return" => |_, ty| Tag::Returns(ty),
                "type" => |_, ty| Tag::Type(ty),
                _ => return None,
            };
            Some(make(name, self.doc_type(comment, (start, written), 0)?))
        };
        tags(comment.text()).filter_map(typed).collect()
    }

    /// Declares the `Pot` of `@typedef {import("./pot").Pot} Pot`.
    pub(super) fn imported_types(&mut self, comment: Node<'_>) {
        let text = comment.text();
        for (_, start, written, name) in
            tags(text).filter(|it| it.0 == "typedef" && it.2.starts_with("import("))
        {
            let Some(value) = self.doc_type(comment, (start, written), 0) else { continue };
            let end = start + written.len();
            let at = end + text[end..].find(name).unwrap_or_default();
            let span = comment.span_of(at..at + name.len());
            let id = self.out.declare_at(ScopeId::TOP, (name, span), Kind::Alias, span);
            self.out.file[id].value = Some(value);
        }
    }

    pub(super) fn documented_function(&mut self, id: DeclId, node: Node<'_>, this: ExprId) {
        self.function(id, node, this);
        self.apply_tags(id, id);
    }

    /// The type of a variable or a field. If its value is a function, the tags are that function's.
    pub(super) fn documented_type(&mut self, id: DeclId, value: Option<ExprId>) -> Option<ExprId> {
        let is_function = |it: &DeclId| self.out.file[*it].kind == Kind::Function;
        let function = value.and_then(|it| {
            if let Expr::Declared(it) = self.out.file[it] { Some(it) } else { None }
        });
        match function.filter(is_function) {
            Some(function) => {
                self.apply_tags(id, function);
                None
            }
            None => self
                .tags
                .remove(&id)?
                .into_iter()
                .find_map(|it| if let Tag::Type(ty) = it { Some(ty) } else { None }),
        }
    }

    fn apply_tags(&mut self, documented: DeclId, function: DeclId) {
        let file = &mut self.out.file;
        for tag in self.tags.remove(&documented).into_iter().flatten() {
            let (target, ty) = match tag {
                Tag::Parameter(name, ty) => {
                    let mut parameters = file[function].parameters.iter().copied();
                    (
                        parameters
                            .find(|&it| file[file[it].name] == name && !file[it].is(Flag::Rest)),
                        ty,
                    )
                }
                Tag::Returns(ty) => (Some(function), ty),
                Tag::Type(_) => continue,
            };
            target.map(|it| file[it].annotation.get_or_insert(ty));
        }
    }

    /// A name, an import, a union, an array or something generic. Any other type is not read.
    fn doc_type(
        &mut self,
        comment: Node<'_>,
        (start, written): (usize, &str),
        depth: usize,
    ) -> Option<ExprId> {
        let inner = written.trim_start_matches([' ', '?', '!']);
        let start = start + written.len() - inner.len();
        let written = Some(inner.trim_end_matches([' ', '=', '?'])).filter(|_| depth < DEEPEST)?;
        let all = |reader: &mut Self, parts: Vec<(usize, &str)>, start: usize| -> Option<Vec<_>> {
            parts
                .into_iter()
                .map(|(at, part)| reader.doc_type(comment, (start + at, part), depth + 1))
                .collect()
        };
        let choices = split_outside_brackets(written, '|');
        if choices.len() > 1 {
            let choices = all(self, choices, start)?;
            return Some(self.out.union(choices));
        }
        if let Some(element) = written.strip_suffix("[]") {
            let element = all(self, vec![(0, element)], start)?;
            return Some(self.out.standard("Array", &element));
        }
        if let Some(inside) = written.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
            return all(self, vec![(1, inside)], start)?.pop();
        }
        if let Some((name, list)) = written.strip_suffix('>').and_then(|it| it.split_once('<')) {
            let base = all(self, vec![(0, name.trim_end_matches('.'))], start)?.pop()?;
            let arguments =
                all(self, split_outside_brackets(list, ','), start + name.len() + 1)?.into();
            return Some(self.out.add(Expr::Apply { base, arguments }));
        }
        self.doc_name(comment, (start, written))
    }

    fn doc_name(&mut self, comment: Node<'_>, (start, written): (usize, &str)) -> Option<ExprId> {
        if let Some((module, name)) =
            written.strip_prefix("import(").and_then(|it| it.split_once(")."))
        {
            name.chars().all(is_word).then_some(())?;
            let module = self.out.module(module.trim_matches(['"', '\'']));
            let (path, end) = (self.out.path(module, name), start + written.len());
            self.out.used_at(name, comment.span_of(end - name.len()..end), path, UseKind::Mention);
            return Some(path);
        }
        match written {
            "null" | "undefined" | "void" => Some(ExprId::NOTHING),
            "string" => Some(self.out.standard("String", &[])),
            "number" => Some(self.out.standard("Number", &[])),
            "boolean" => Some(self.out.standard("Boolean", &[])),
            _ if written.is_empty()
                || VAGUE.contains(&written)
                || !written.chars().all(is_word) =>
            {
                None
            }
            name => Some(self.out.named(name, comment.span().end)),
        }
    }
}

/// The parts between the separators that no bracket holds, each with its offset.
fn split_outside_brackets(text: &str, separator: char) -> Vec<(usize, &str)> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in text.char_indices() {
        depth =
            (depth + usize::from("<([".contains(c))).saturating_sub(usize::from(">)]".contains(c)));
        if c == separator && depth == 0 {
            parts.push((start, &text[start..at]));
            start = at + 1;
        }
    }
    parts.push((start, &text[start..]));
    parts
}
