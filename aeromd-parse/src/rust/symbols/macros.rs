//! The arguments of macros. They are not expanded, but most are ordinary code.

use std::ops::Range;

use super::Reader;
use crate::Dialect;
use crate::symbols::{ExprId, Flag, Fragment, Kind, Node, Space, UseKind};

/// Each level of macro calls parses all that is inside it again.
const DEEPEST: usize = 6;

impl Reader<'_, '_> {
    pub(super) fn macro_call(&mut self, node: Node<'_>) -> ExprId {
        let Some((path, arguments)) = node.field("macro").zip(node.child("token_tree")) else {
            return ExprId::UNKNOWN;
        };
        let (scope, name) = (self.out.at.scope, path.field("name").unwrap_or(path).text());
        self.out.file[scope].is_open |= self.out.at.function.is_none();
        self.path(path, UseKind::Call);
        self.out.amend(|found| found.space = Space::Macro);

        self.captures(name, arguments);
        self.macro_depth += 1;
        let has_names =
            arguments.descendants().any(|it| it.kind() == "identifier" || it.kind() == "self");
        let first = if has_names && name != "cfg" { self.arguments(arguments) } else { None };
        self.macro_depth -= 1;
        match name {
            "vec" => self.out.standard("Vec", &[first.unwrap_or_default()]),
            "format" => self.out.standard("String", &[]),
            "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => ExprId::NOTHING,
            _ => ExprId::UNKNOWN,
        }
    }

    /// The variables that a format string names: `{total}` and `{:width$}`.
    fn captures(&mut self, macro_name: &str, arguments: Node<'_>) {
        let Some(place) = format_string_place(macro_name) else { return };
        let mut commas = 0;
        let argument = arguments.tokens().skip(1).filter(|it| !it.is_comment()).find(|token| {
            commas += usize::from(token.kind() == ",");
            commas == place && token.kind() != ","
        });
        let Some(string) = argument.filter(|it| it.kind().ends_with("string_literal")) else {
            return;
        };
        for bytes in captured_names(string.text()) {
            let (name, span) = (&string.text()[bytes.clone()], string.span_of(bytes));
            let variable = self.out.named(name, span.start);
            self.out.used_at(name, span, variable, UseKind::Read);
            self.out.amend(|found| found.is_tentative = true);
        }
    }

    /// Reads them as expressions, or as statements, or else as tokens. It gives the first expression.
    fn arguments(&mut self, tree: Node<'_>) -> Option<ExprId> {
        let code =
            tree.text().get(1..tree.text().len() - 1).filter(|_| self.macro_depth <= DEEPEST);
        let (start, task) = (tree.span().start + 1, self.out.task);
        let parse =
            |before, after| Fragment::parse([before, code?, after], start, Dialect::Rust, task);
        // A parse that fails is slow, so only the likelier form is tried.
        if tree.text().starts_with('{') {
            // Items are still themselves if the macro has marks of its own inside them.
            let read = |fragment: Fragment| {
                fragment.read(|root| {
                    let body =
                        root.first()?.field("body").filter(|_| root.children().count() == 1)?;
                    let are_items = body.children().all(|it| it.kind().ends_with("_item"));
                    (fragment.is_whole() || are_items).then(|| self.statements(body))
                })
            };
            if let Some(value) = parse("fn f(){", "\n}").and_then(read) {
                return Some(value);
            }
        } else if let Some(list) = parse("const _:_=[", "\n];").filter(Fragment::is_whole) {
            return list.read(|root| Some(self.elements(root.first()?.field("value")?)));
        }
        self.tokens(tree);
        None
    }

    /// Finds the paths, and the chains of calls, in tokens that have no known grammar.
    pub(super) fn tokens(&mut self, tree: Node<'_>) {
        if !self.out.descend(tree) {
            return;
        }
        let mut chain = None;
        for token in tree.children() {
            let (before, after) = token.surroundings();
            let (before, after) = (before.trim_end(), after.trim_start());
            let kind = match after.as_bytes() {
                [b'(', ..] | [b':', b':', b'<', ..] | [b'!', b'(' | b'[' | b'{', ..] => {
                    UseKind::Call
                }
                [b':', b':', ..] => UseKind::Type,
                _ => UseKind::Read,
            };
            let declares =
                ["fn", "let", "mut", "struct", "enum", "mod", "type", "const"].iter().any(|word| {
                    before.strip_suffix(word).is_some_and(|it| it.ends_with(char::is_whitespace))
                });
            let is_key = after.starts_with(':') && !after.starts_with("::");
            chain = match token.kind() {
                "token_tree" if is_condition(before, token.text()) => None,
                "token_tree" | "token_repetition" => {
                    self.tokens(token);
                    let is_call = token.text().starts_with('(')
                        && before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
                    chain.filter(|_| is_call).map(|callee| self.out.call(callee, &[], false))
                }
                "identifier" if before.ends_with('.') && !before.ends_with("..") => {
                    let receiver = chain.unwrap_or_default();
                    Some(if kind == UseKind::Call {
                        let method = self.out.member(receiver, token.text());
                        self.out.used(token, method, kind)
                    } else {
                        let field = self.field_of(receiver, None, token.text());
                        self.field_use(token, field, kind);
                        field
                    })
                }
                "self" if kind != UseKind::Type => Some(self.out.named("self", token.span().start)),
                "identifier"
                    if before.ends_with("mod")
                        && declares
                        && after.starts_with(';')
                        && self.macro_depth > 0 =>
                {
                    let id = self.out.declare(self.out.at.scope, token, Kind::Namespace, token);
                    self.out.file[id].set(Flag::Apart, true);
                    self.module(id, token, None);
                    None
                }
                "identifier" if declares || is_key || before.ends_with(['$', '#', '\'']) => None,
                "identifier" | "self" | "super" | "crate" | "metavariable" => {
                    let count = self.out.file.uses.len();
                    let path = self.segment(
                        before.ends_with("::").then(|| chain.unwrap_or_default()),
                        token,
                        kind,
                    );
                    if self.out.file.uses.len() > count && kind != UseKind::Type {
                        let is_macro = after.starts_with('!') && kind == UseKind::Call;
                        self.out.amend(|found| {
                            found.space = if is_macro { Space::Macro } else { Space::Any }
                        });
                    }
                    Some(path)
                }
                _ => None,
            };
        }
        self.out.ascend();
    }
}

/// Whether some tokens are a build condition, whose words name nothing in the code.
fn is_condition(before: &str, tree: &str) -> bool {
    let word =
        before.trim_end_matches('!').rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    tree.starts_with('(') && matches!(word, Some("cfg" | "cfg_attr")) && !before.ends_with(".cfg")
}

/// Which argument of a well-known macro is its format string.
fn format_string_place(macro_name: &str) -> Option<usize> {
    match macro_name.trim_start_matches("debug_") {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "todo" | "unreachable" | "unimplemented" | "anyhow" | "bail" | "eyre" | "trace"
        | "debug" | "info" | "warn" | "error" => Some(0),
        "write" | "writeln" | "assert" | "ensure" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

fn captured_names(format: &str) -> Vec<Range<usize>> {
    let (mut names, mut at) = (Vec::new(), 0);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(open) = format[at..].find('{').map(|found| at + found + 1) {
        if format[open..].starts_with('{') || format[..open].ends_with("\\u{") {
            at = format.ceil_char_boundary(open + 1);
            continue;
        }
        let Some((inside, _)) = format[open..].split_once('}') else { break };
        names.push(open..open + inside.find(|c| !is_word(c)).unwrap_or(inside.len()));
        for (dollar, _) in inside.match_indices('$') {
            let start = inside[..dollar].trim_end_matches(is_word).len();
            let zeros = inside[start..].bytes().take_while(|&it| it == b'0').count();
            names.push(open + start + zeros..open + dollar);
        }
        at = open + inside.len();
    }
    names.retain(|it| format[it.clone()].starts_with(|c: char| c.is_alphabetic() || c == '_'));
    names
}
