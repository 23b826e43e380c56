//! Follows the blocks that change what an import means.

use super::imports::is_type_checking_test;
use crate::bytes::line_end;
use crate::reference::Manner;
use crate::{Reference, ReferenceKind};

/// The indentation of the outermost open block of each kind.
#[derive(Default)]
pub(super) struct Blocks {
    type_checking: Option<usize>,
    function: Option<usize>,
    /// One that expects an import to fail.
    guard: Option<usize>,
    /// Each open `try`, with the number of references before it.
    tries: Vec<(usize, usize)>,
}

impl Blocks {
    /// Takes the statement that opens a line.
    pub(super) fn line(
        &mut self,
        text: &str,
        at: usize,
        indent: usize,
        references: &mut [Reference],
    ) {
        for block in [&mut self.type_checking, &mut self.function, &mut self.guard] {
            block.take_if(|opener| indent <= *opener);
        }
        let rest = &text.as_bytes()[at..];
        let is_handler = rest.starts_with(b"except");
        while self
            .tries
            .pop_if(|(opener, _)| indent < *opener || (indent == *opener && !is_handler))
            .is_some()
        {}
        let line = || &text[at..line_end(text.as_bytes(), at)];
        match rest {
            [b'd', b'e', b'f', b' ', ..] => self.function = self.function.or(Some(indent)),
            [b'a', ..] if rest.starts_with(b"async def ") => {
                self.function = self.function.or(Some(indent))
            }
            [b't', b'r', b'y', b':' | b' ', ..] => self.tries.push((indent, references.len())),
            [b'e', ..] if is_handler && catches_a_failed_import(line()) => {
                if let Some((_, first)) = self.tries.last_mut() {
                    references[*first..].iter_mut().for_each(|it| it.manner.is_guarded = true);
                    *first = references.len();
                }
                self.guard.get_or_insert(indent);
            }
            [b'w', b'i', b't', b'h', b' ', ..] if catches_a_failed_import(line()) => {
                self.guard = self.guard.or(Some(indent))
            }
            [b'i' | b'e', ..] if is_type_checking_test(text, at) => {
                self.type_checking = self.type_checking.or(Some(indent))
            }
            _ => {}
        }
    }

    /// Whether a handler can still show that imports above it are guarded.
    pub(super) fn is_in_try(&self) -> bool {
        !self.tries.is_empty()
    }

    pub(super) fn kind(&self) -> ReferenceKind {
        if self.type_checking.is_some() { ReferenceKind::TypeImport } else { ReferenceKind::Import }
    }

    pub(super) fn manner(&self) -> Manner {
        Manner {
            is_deferred: self.function.is_some(),
            is_guarded: self.guard.is_some(),
            ..Manner::default()
        }
    }
}

fn catches_a_failed_import(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric());
    let is_open = |rest: &str| rest.trim_start().starts_with(':') || rest.trim() == "(";
    line.strip_prefix("except").is_some_and(is_open)
        || words.any(|word| {
            matches!(word, "ImportError" | "ModuleNotFoundError" | "Exception" | "BaseException")
        })
}
