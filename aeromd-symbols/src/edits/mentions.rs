//! Where pages and comments name a family.

use aeromd_core::{LineIndex, Range};
use aeromd_parse::symbols::{Form, PageName};

use super::Token;
use super::family::Search;
use crate::infer::Binder;
use crate::pages::Imported;
use crate::world::{Decl, FileId};

impl Search<'_> {
    /// The tokens in pages, and those in the code spans of other files.
    pub(super) fn mentions(&self) -> (Vec<Token>, Vec<Token>) {
        let (mut in_pages, mut in_code) = (Vec::new(), Vec::new());
        if self.members.iter().all(|&it| self.declaration(it).ordinal.is_none()) {
            return (in_pages, in_code);
        }
        for file in self.world.holders(self.name, self.task) {
            let found = match self.world.is_page(file) {
                true => &mut in_pages,
                false if self.world.rules(file).family == self.rules.family => &mut in_code,
                false => continue,
            };
            for written in self.world.page_names(file) {
                let Some(place) = written.path.iter().rposition(|it| it == self.name) else {
                    continue;
                };
                if self.is_meant(file, written, place) {
                    found.extend(self.part(file, written, place).map(|it| self.token(file, it)));
                }
            }
        }
        (in_pages, in_code)
    }

    /// Whether a dotted name, up to one of its parts, can mean nothing else.
    fn is_meant(&self, file: FileId, written: &PageName, place: usize) -> bool {
        let (world, task) = (self.world, self.task);
        let start = PageName { path: written.path[..=place].into(), ..written.clone() };
        let imported = match self.rules.submodule {
            Some(_) => world.imported(&mut Binder::new(world, file, task), file, &start, task),
            None => Imported::Unknown,
        };
        let targets = match imported {
            Imported::Found(targets) => targets,
            Imported::Absent | Imported::Outside => return false,
            // An example can import a namesake, so only a name with its module is safe to change.
            Imported::Unknown if written.form == Form::Example => return false,
            // By itself, the start of `cart.total` could be any word.
            Imported::Unknown if world.named(&written.path, task, false).is_empty() => {
                return false;
            }
            Imported::Unknown => world.named(&start.path, task, false).concat(),
        };
        !targets.is_empty() && targets.iter().all(|it: &Decl| self.members.contains(it))
    }

    /// The place of one part of a dotted name.
    fn part(&self, file: FileId, written: &PageName, place: usize) -> Option<Range> {
        if place + 1 == written.path.len() {
            return Some(written.range);
        }
        let source = self.world.read(file)?;
        let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
        let mut start = lines.offset(written.range.start)? as usize;
        for part in written.path[place..written.path.len() - 1].iter().rev() {
            start = text[..start].rfind(part.as_str())?;
        }
        Some(lines.range((start..start + self.name.len()).into()))
    }
}
