//! Derives what follows from a reader's declarations and uses, whatever the language.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use aeromd_core::Position;
use rustc_hash::FxHashMap;

use super::{Assignment, Builder, DeclId, Expr, ExprId, FileSymbols, Flag, Kind, Name};

/// Deeper symbols are listed beside their holders, which keeps qualified names short.
const DEEPEST: usize = 32;

impl Builder<'_> {
    pub(super) fn finish(self, text: &str) -> FileSymbols {
        let Self { mut file, lines, assigned, mut bodies, .. } = self;
        file.declarations.iter_mut().for_each(|it| it.range = lines.range(it.span));
        file.uses.sort_by_key(|it| it.range.start);

        let named = file.declarations().filter(|(_, it)| it.name != Name::NONE);
        let mut keyed: Vec<_> = named.map(|(id, it)| ((it.scope, it.name), id)).collect();
        keyed.sort_unstable();
        (file.keys, file.keyed) = keyed.into_iter().unzip();

        let to_variable = |(scope, name, assignment): (_, _, Assignment)| {
            let variable = *file.outwards(scope).find_map(|it| file.declared(it, name).last())?;
            Some(Assignment { variable, ..assignment })
        };
        file.assignments = assigned.into_iter().filter_map(to_variable).collect();
        file.assignments.sort_by_key(|it| (it.variable, it.dominates.start));

        file.choose_symbols();
        file.place_uses();

        let mut hasher = DefaultHasher::new();
        bodies.sort_unstable();
        let rest = bodies.iter().fold(0, |start, body| {
            text.get(start..body.bytes().start).hash(&mut hasher);
            body.bytes().end
        });
        text.get(rest..).hash(&mut hasher);
        file.hash_names(&mut hasher);
        file.interface = hasher.finish();

        file.declarations.shrink_to_fit();
        file.expressions.shrink_to_fit();
        file.uses.shrink_to_fit();
        file.scopes.shrink_to_fit();
        file
    }
}

impl FileSymbols {
    fn choose_symbols(&mut self) {
        let mut order: Vec<_> = self.declarations().map(|(id, _)| id).collect();
        order.sort_by_key(|&id| (self[id].span.start, Reverse(self[id].span.end)));
        let mut open: Vec<DeclId> = Vec::new();
        for id in order {
            let span = self[id].span;
            while open.pop_if(|holder| self[*holder].span.end < span.end).is_some() {}
            let holder = open.last().copied();
            let owner = self[self[id].scope].owner.filter(|&it| self[it].ordinal.is_some());
            self[id].parent = owner.filter(|_| open.len() < DEEPEST).or(holder);
            if self.is_symbol(id) {
                self[id].ordinal = Some(self.symbols.len() as u32);
                self.symbols.push(id);
                open.extend((self.can_hold(id) && open.len() < DEEPEST).then_some(id));
            }
        }
    }

    fn is_symbol(&self, id: DeclId) -> bool {
        let (declaration, scope) = (&self[id], &self[self[id].scope]);

        match declaration.kind {
            _ if declaration.is(Flag::Implied) => false,
            Kind::Alias | Kind::Parameter | Kind::Shape => false,
            Kind::TypeParameter => scope.owner.is_some() || declaration.scope == Default::default(),
            _ if declaration.is(Flag::Callable) => true,
            Kind::Variable => scope.parent.is_none() || scope.owner.is_some(),
            Kind::Field if self.is_in_shape(id) => {
                let holder = declaration.parent.map(|it| self[it].kind);
                scope.function.is_none() && matches!(holder, Some(Kind::Variable | Kind::TypeAlias))
            }
            _ => true,
        }
    }

    /// The code that gives `self.total` its value belongs to the method.
    fn can_hold(&self, id: DeclId) -> bool {
        let declaration = &self[id];
        !declaration.kind.is_variable()
            || !declaration.is(Flag::InBody)
            || declaration.is(Flag::Callable)
    }

    /// Gives each use its call and the symbol around it.
    fn place_uses(&mut self) {
        let callee_of = |mut callee: ExprId| loop {
            match self[callee] {
                Expr::Apply { base: inner, .. } | Expr::Narrowed { value: inner, .. } => {
                    callee = inner
                }
                _ => return callee,
            }
        };
        let mut calls = FxHashMap::default();
        for (id, expression) in (0..).map(ExprId).zip(&self.expressions) {
            if let Expr::Call { callee, .. } | Expr::New { callee, .. } = *expression {
                calls.insert(callee_of(callee), id);
            }
        }

        let mut uses = std::mem::take(&mut self.uses);
        let mut holders = self.symbols.iter().copied().filter(|&it| self.can_hold(it)).peekable();
        let mut open = Vec::new();
        for found in &mut uses {
            let at: Position = found.range.start;
            open.extend(std::iter::from_fn(|| holders.next_if(|&it| self[it].range.start <= at)));
            while open.pop_if(|holder| self[*holder].range.end <= at).is_some() {}
            found.within = open.last().copied();
            found.call = calls.get(&found.expression).copied().filter(|_| found.kind.is_call());
        }
        drop(holders);
        self.uses = uses;
    }

    /// A body can declare what other files see, as `self.total = 0` does.
    fn hash_names(&self, hasher: &mut DefaultHasher) {
        let is_seen = |id: DeclId| self[id].ordinal.is_some() || self[id].scope == self.exports;
        for (_, declaration) in self.declarations().filter(|&(id, _)| is_seen(id)) {
            let parent = declaration.parent.map(|it| self[it].ordinal);
            (&self[declaration.name], declaration.kind, declaration.ordinal, parent).hash(hasher);
        }
        self[self.exports].is_open.hash(hasher);
    }
}
