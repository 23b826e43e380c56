//! Finds what a name means, and the types that it takes to know. It is one algorithm for every
//! language: what differs is in its [`Rules`] and its [`Semantics`].
//!
//! Everything is worked out on demand and remembered. A cycle, a chain that is too long and a use
//! that takes too many steps all end as "unknown".

mod ancestors;
mod arguments;
mod calls;
mod classes;
mod expected;
mod extensions;
mod faults;
mod inherited;
mod interfaces;
mod linkage;
mod meaning;
mod members;
mod modules;
mod names;
mod namespaces;
mod overloads;
mod packages;
mod receivers;
mod types;
mod unify;
mod values;
mod variables;
mod written;

use std::hash::Hash;
use std::rc::Rc;

use aeromd_core::Task;
use aeromd_parse::symbols::{
    Declaration, Expr, ExprId, FileSymbols, Flag, Kind, ScopeId, Space, Use,
};
pub(crate) use inherited::Outside;
pub(crate) use meaning::{Binding, Meaning};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use types::Ty;
use types::Types;

use crate::languages::{Rules, Semantics};
use crate::world::{Decl, FileId, Head, Question, World};

/// How deeply questions nest. It keeps the stack under a megabyte.
const DEEPEST: usize = 96;
/// Each use earns this many steps, and those that it leaves are saved up to a limit. So one use can
/// be hard, while a whole file takes time in proportion to its length.
const STEPS_EARNED: usize = 400;
const STEPS_SAVED: usize = 100_000;
/// A name with more declarations in one place is unknown.
const MOST_DECLARATIONS: usize = 64;
/// How often a use is tried again, after its deepest part has been worked out by itself.
const ROUNDS: usize = 32;

/// Binds the uses of one file. Files share no binder, so no answer depends on their order.
pub(crate) struct Binder<'a> {
    world: &'a World,
    task: &'a Task,
    /// A file in the language that is being bound.
    home: FileId,
    /// All that the answers so far depend on.
    pub(crate) asked: FxHashSet<Question>,
    types: Types<'a>,
    values: Memo<Key, Ty>,
    aliases: Memo<(Decl, Space), Meaning>,
    globs: Memo<(FileId, ScopeId, &'a str, Space), Meaning>,
    outer_names: Memo<(ScopeId, namespaces::Sought<'a>), Meaning>,
    parts: Memo<Decl, Rc<[Decl]>>,
    lineages: Memo<Decl, Rc<[Ty]>>,
    generics: Memo<Decl, Rc<[Decl]>>,
    depth: usize,
    steps: usize,
    /// The shallowest open question that an answer has had to do without.
    cut_at: usize,
    /// Answers that did without another count only while this stays the same.
    generation: usize,
    too_deep: Option<(FileId, ExprId, Mode)>,
}

/// Whether an expression is read as a value or as a written type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Value,
    Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Expression(FileId, ExprId, Mode),
    Variable(Decl),
}

type Memo<K, V> = FxHashMap<K, Slot<V>>;

enum Slot<V> {
    Open { depth: usize },
    Provisional { answer: V, cut_at: usize, generation: usize },
    Known(V),
}

impl<'a> Binder<'a> {
    pub(crate) fn new(world: &'a World, home: FileId, task: &'a Task) -> Self {
        let (asked, values, aliases, globs, lineages, generics) = Default::default();
        let (outer_names, parts) = Default::default();
        let (types, steps, cut_at) = (Types::new(), STEPS_SAVED, usize::MAX);
        let (depth, generation, too_deep) = Default::default();
        Self {
            world,
            task,
            home,
            asked,
            types,
            values,
            aliases,
            globs,
            outer_names,
            parts,
            lineages,
            generics,
            depth,
            steps,
            cut_at,
            generation,
            too_deep,
        }
    }

    /// What a use in `file` means.
    pub(crate) fn bind(&mut self, file: FileId, found: &Use) -> Binding {
        self.patiently(|binder| {
            let keyword = binder.keyword(file, found).or_else(|| binder.map_key(file, found));
            let mut meaning =
                keyword.unwrap_or_else(|| binder.meaning(file, found.expression, found.space));
            // That it leads outside can be for want of what a limit has cut off.
            meaning.is_open |= binder.cut_at == 0 && meaning.members().next().is_none();
            // A macro can put a bare word after a dot, whatever crate or macro has its name.
            let is_a_word = found.is_loose_token()
                && binder.file(file)[found.name].starts_with(char::is_lowercase)
                && matches!(binder.file(file)[found.expression], Expr::Name { .. });
            meaning.is_open |= is_a_word
                && meaning.members().all(|it| binder.declaration(it.decl).kind == Kind::Macro);
            binder.choose_overloads(&mut meaning, file, found);
            binder.judge(&meaning)
        })
    }

    /// Asks a question from the top. A chain that is too deep is worked out from its far end.
    pub(crate) fn patiently<T>(&mut self, ask: impl Fn(&mut Self) -> T) -> T {
        let mut waiting = Vec::new();
        self.steps = STEPS_SAVED.min(self.steps + STEPS_EARNED);
        for _ in 0..ROUNDS {
            self.start();
            match waiting.last() {
                Some(&(file, expression, mode)) => _ = self.evaluate(file, expression, mode),
                None => match ask(self) {
                    answer if self.too_deep.is_none() => return answer,
                    _ => {}
                },
            }
            match self.too_deep.take() {
                Some(deeper) => waiting.push(deeper),
                None => _ = waiting.pop(),
            }
        }
        self.start();
        ask(self)
    }

    fn start(&mut self) {
        (self.cut_at, self.too_deep) = (usize::MAX, None);
        self.generation += 1;
    }

    /// Spends steps on a piece of work, if there are enough.
    fn can_afford(&mut self, steps: usize) -> bool {
        let left = self.steps.checked_sub(steps);
        self.steps = left.unwrap_or(self.steps);
        self.cut_at = left.map_or(0, |_| self.cut_at);
        left.is_some()
    }

    /// Takes a step down, unless the limits forbid it.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= DEEPEST || !self.can_afford(1) {
            self.cut_at = 0;
            return None;
        }
        self.depth += 1;
        let answer = work(self);
        self.depth -= 1;
        Some(answer)
    }

    /// Answers a question once. It gives `in_cycle` to one that is asked while it is open, and
    /// nothing past the limits.
    fn remember<K: Copy + Eq + Hash, V: Clone>(
        &mut self,
        memo: fn(&mut Self) -> &mut Memo<K, V>,
        key: K,
        in_cycle: impl FnOnce() -> V,
        work: impl FnOnce(&mut Self) -> V,
    ) -> Option<V> {
        let (present, depth) = (self.generation, self.depth + 1);
        let early = match memo(self).get(&key) {
            Some(Slot::Known(answer)) => return Some(answer.clone()),
            Some(&Slot::Open { depth }) => Some((in_cycle(), depth)),
            Some(Slot::Provisional { answer, cut_at, generation }) if *generation == present => {
                Some((answer.clone(), *cut_at))
            }
            _ => None,
        };
        if let Some((answer, cut_at)) = early {
            self.cut_at = self.cut_at.min(cut_at);
            return Some(answer);
        }
        self.nested(|binder| {
            memo(binder).insert(key, Slot::Open { depth });
            let outer = std::mem::replace(&mut binder.cut_at, usize::MAX);
            let answer = work(binder);
            let (cut_at, generation) = (binder.cut_at, binder.generation);
            binder.generation += usize::from(cut_at == depth);
            binder.cut_at = if cut_at < depth { outer.min(cut_at) } else { outer };
            let slot = match cut_at < depth {
                true => Slot::Provisional { answer: answer.clone(), cut_at, generation },
                false => Slot::Known(answer.clone()),
            };
            memo(binder).insert(key, slot);
            answer
        })
    }

    /// A file, of which only what is outside the bodies of functions may be looked at.
    fn file(&mut self, file: FileId) -> &'a FileSymbols {
        self.asked.insert(Question::Interface(file));
        self.world.symbols(file, self.task)
    }

    /// Notes that an answer depends on the bodies of a file's functions.
    fn look_inside(&mut self, file: FileId) {
        self.asked.insert(Question::Text(file));
    }

    fn declaration(&mut self, decl: Decl) -> &'a Declaration {
        let declaration = &self.file(decl.file)[decl.id];
        if declaration.is(Flag::InBody) {
            self.look_inside(decl.file);
        }
        declaration
    }

    pub(crate) fn name_of(&mut self, decl: Decl) -> &'a str {
        let file = self.file(decl.file);
        &file[file[decl.id].name]
    }

    /// The declaration whose member this is.
    pub(crate) fn owner(&mut self, decl: Decl) -> Option<Decl> {
        let file = self.file(decl.file);
        Some(decl.beside(file[file[decl.id].scope].owner?))
    }

    fn rules(&self, file: FileId) -> &'static Rules {
        self.world.rules(file)
    }

    pub(crate) fn semantics(&self, file: FileId) -> &'static dyn Semantics {
        self.rules(file).semantics
    }

    /// The symbols of this name in all of the workspace's files that `file` could import.
    fn declared_anywhere(&mut self, file: FileId, name: &str) -> Option<Vec<Decl>> {
        self.asked.insert(Question::Declared(name.into()));
        self.in_family(file, &self.world.declared(name, self.task))
    }

    /// Those of them that have the name in this part.
    fn declared_as(&mut self, head: Head, file: FileId, name: &str) -> Option<Vec<Decl>> {
        self.asked.insert(Question::DeclaredAs(head, name.into()));
        self.in_family(file, &self.world.declared_as(head, name, self.task))
    }

    fn in_family(&mut self, file: FileId, all: &[Decl]) -> Option<Vec<Decl>> {
        let family = self.rules(file).family;
        self.can_afford(all.len() / 4).then(|| {
            all.iter().copied().filter(|it| self.rules(it.file).family == family).collect()
        })
    }
}
