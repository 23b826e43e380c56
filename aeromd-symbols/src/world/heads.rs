//! Which files can have a name in the head of a declaration.
//!
//! Most files that hold a name only use it. A glance at their text tells so, and spares the parse.

use std::sync::Arc;

use aeromd_core::Task;
use aeromd_parse::symbols::{DeclId, FileSymbols, Kind};

use super::{Decl, FileId, World, locked};
use crate::text::{Word, Words};

/// A part that a name can have in the head of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    /// It is a type that an extension adds to, or that is declared once more.
    Type,
    /// It is a member of an extension or a trait.
    Added,
    /// It is a member of an interface.
    Required,
    Macro,
    /// It is a type's base, or gets another name under which it can be one.
    Base,
}

/// Gives stretches of a text. Every name that has a certain part there is a word of one of them.
pub(crate) type Skim = fn(&str) -> Vec<&str>;

impl Head {
    pub(crate) const COUNT: usize = 5;

    fn is_of(self, symbols: &FileSymbols, id: DeclId) -> bool {
        let (kind, owner) = (symbols[id].kind, symbols[symbols[id].scope].owner);
        let owner = owner.map(|it| symbols[it].kind);
        match self {
            Self::Type => kind == Kind::Extension || kind.has_instances(),
            Self::Added => matches!(owner, Some(Kind::Extension | Kind::Trait)),
            Self::Required => owner == Some(Kind::Interface),
            Self::Macro => kind == Kind::Macro,
            Self::Base => false,
        }
    }
}

impl World {
    /// The files whose text may have a name in this part, and those that cannot be read.
    pub(crate) fn holders_as(&self, head: Head, name: &str, task: &Task) -> Vec<FileId> {
        let mut files = self.holders(name, task);
        files.retain(|&it| !self.is_page(it));
        let Some(word) = Word::of(name) else { return files };
        let may_have = |file: FileId| {
            let skim = self.rules(file).semantics.skim_for(head);
            let Some(skim) = skim.filter(|_| !self.is_notebook(file)) else { return true };
            let index = |text: &str| Some(Words::new(&skim(text).join(" ")));
            let words = self.derived(file, |it| &it.heads[head as usize], index);
            words.is_none_or(|it| it.may_hold(word))
        };
        files.retain(|&it| may_have(it));
        files
    }

    /// The symbols that have a name in this part, in every file.
    pub(crate) fn declared_as(&self, head: Head, name: &str, task: &Task) -> Arc<[Decl]> {
        let key = (head, Box::from(name));
        if let Some(known) = locked(&self.declared_as).get(&key) {
            return known.clone();
        }
        let mut found = match self.is_indexed.get() {
            Some(()) => self.declared(name, task).to_vec(),
            None => self.declared_in(&self.holders_as(head, name, task), name, task),
        };
        if task.check().is_err() {
            return Arc::default();
        }
        found.retain(|it| head.is_of(self.symbols(it.file, task), it.id));
        locked(&self.declared_as).entry(key).or_insert(found.into()).clone()
    }
}

#[test]
fn a_skim_finds_all_that_a_parse_does() {
    use aeromd_core::Scope;

    let (root, task) = (concat!(env!("CARGO_MANIFEST_DIR"), "/.."), Task::default());
    let mut texts = vec![
        (
            "odd.rs".to_owned(),
            "impl<const N: usize> From<[u8; N]> for Kiln<{ N }> { const HOT: u8 = 1; type Out = u8; }\n\
            impl Shelf<{ 3 }, { 4 }> for\n  Oven where Self: Sized { pub async fn\nr#fire() {} }\n\
            impl /* { */ Fired for Pot {}\nmacro_rules ! glaze { () => {} }\nunion Slip { a: u8 }"
                .to_owned(),
        ),
        (
            "odd.py".to_owned(),
            "class Kiln[T: Hot](\n  base.Oven[T],  # or: )\n  Shelf,\n): ...\nclass\\\n Pot (Clay): pass"
                .to_owned(),
        ),
    ];
    for folder in ["aeromd-core/src", "aeromd-symbols/src/infer", "benches"] {
        for entry in std::fs::read_dir(format!("{root}/{folder}")).unwrap().flatten() {
            let name = format!("{folder}/{}", entry.file_name().display());
            texts.extend(std::fs::read_to_string(entry.path()).map(|text| (name, text)));
        }
    }
    let files = texts.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let world = World::new(&aeromd_graph::Workspace::from_files(files).unwrap().snapshot(), None);
    let mut count = 0;
    for file in world.files_in(&Scope::default()).into_iter().filter(|&it| !world.is_page(it)) {
        let symbols = world.symbols(file, &task);
        let declared = [Head::Type, Head::Added, Head::Macro].into_iter().flat_map(|head| {
            let ids = symbols.symbols.iter().filter(move |&&id| head.is_of(symbols, id));
            ids.map(move |&id| (head, symbols[id].name))
        });
        let bases = symbols.uses.iter().filter(|it| it.kind == aeromd_parse::UseKind::Extends);
        for (head, name) in declared.chain(bases.map(|it| (Head::Base, it.name))) {
            let (name, path) = (&symbols[name], &world.file(file).path);
            assert!(world.holders_as(head, name, &task).contains(&file), "{head:?} {name} {path}");
            count += 1;
        }
    }
    assert!(count > 300, "{count}");
}
