//! The examples in doc comments, which `cargo test` compiles as crates of their own.

use super::Reader;
use crate::Dialect;
use crate::symbols::{Flag, Fragment, Node, UseKind};

impl Reader<'_, '_> {
    pub(super) fn doctests(&mut self, root: Node<'_>) {
        if !root.text().contains("```") {
            return;
        }
        // Where the open example starts, and its code with spaces in place of the comments' marks.
        let mut open: Option<(u32, Option<String>)> = None;
        for comment in root.descendants().filter(|it| it.kind() == "line_comment") {
            let Some(line) = comment.field("doc") else { continue };
            let fence = line.text().trim().strip_prefix("```");
            match (&mut open, fence) {
                (None, Some(tags)) => {
                    open = Some((line.span().end, is_run(tags).then(String::new)))
                }
                (Some((start, code)), Some(_)) => {
                    code.as_ref().inspect(|code| self.example(*start, code));
                    open = None;
                }
                (Some((start, Some(code))), None) => {
                    let gap = (line.span().start - *start) as usize - code.len();
                    let is_hidden =
                        line.text().trim_start().starts_with("# ") || line.text().trim() == "#";
                    code.push_str(&" ".repeat(gap));
                    code.push_str(&if is_hidden {
                        line.text().replacen('#', " ", 1)
                    } else {
                        line.text().into()
                    });
                }
                _ => {}
            }
        }
    }

    /// What it declares is no symbol, and its uses are mentions, since a build does not run them.
    fn example(&mut self, start: u32, code: &str) {
        let Some(fragment) =
            Fragment::parse(["fn f(){", code, "\n}"], start, Dialect::Rust, self.out.task)
        else {
            return;
        };
        let (outer, first, uses) = (self.out.at, self.out.count(), self.out.file.uses.len());
        self.out.open_scope();
        let scope = self.out.at.scope;
        self.out.file[scope].parent = None;
        fragment.read(|root| root.first()?.field("body").map(|body| self.children(body)));
        self.out.at = outer;
        self.out.declared_since(first).for_each(|it| self.out.file[it].set(Flag::Implied, true));
        for found in &mut self.out.file.uses[uses..] {
            (found.kind, found.is_tentative) = (UseKind::Mention, true);
        }
    }
}

fn is_run(tags: &str) -> bool {
    tags.split([',', ' ']).all(|tag| {
        ["", "rust", "no_run", "should_panic"].contains(&tag) || tag.starts_with("edition")
    })
}
