//! Every declaration and use of one name in a file.

use aeromd_core::{Order, Range, Task};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{DeclId, Expr, FileSymbols, Flag, Kind, Space, Use};

use crate::infer::{Binder, Binding};
use crate::world::{Decl, FileId, World};

/// One thing that a token does. In `{ total }` it does two.
pub(crate) struct BoundToken {
    pub(crate) file: FileId,
    pub(crate) range: Range,
    /// Whether it names a member, as the first half of `{ total: total }` does.
    pub(super) is_key: bool,
    /// The declarations whose name it has.
    pub(crate) namers: Vec<Decl>,
    pub(crate) role: Role,
}

pub(crate) enum Role {
    Declares(DeclId),
    Uses(Use, Binding),
}

impl BoundToken {
    /// Whether it is a word of a comment that may be a name, and whose meaning is not known.
    pub(super) fn is_open_mention(&self) -> bool {
        self.is_mention()
            && matches!(&self.role, Role::Uses(_, binding) if binding.is_open || binding.certainty == Some(crate::Certainty::Unresolved))
    }

    pub(super) fn is_mention(&self) -> bool {
        matches!(&self.role, Role::Uses(found, _) if found.kind == UseKind::Mention)
    }
}

impl World {
    /// In the order of the text. Of one token's, the value comes first.
    pub(super) fn bound_tokens(&self, file: FileId, name: &str, task: &Task) -> Vec<BoundToken> {
        let (symbols, mut binder) = (self.symbols(file, task), Binder::new(self, file, task));
        let Some(name) = symbols.name(name) else { return Vec::new() };
        let mut all = Vec::new();
        for (id, declaration) in symbols.declarations().filter(|(_, it)| it.name == name) {
            let namers = match declaration.kind {
                _ if declaration.is(Flag::Implied) => continue,
                Kind::Extension => continue,
                Kind::Alias if !symbols.is_new_name(id) => binder.patiently(|binder| {
                    let meaning = binder.alias(Decl { file, id }, Space::Any);
                    binder.judge(&meaning).namers
                }),
                _ => vec![Decl { file, id }],
            };
            let (range, is_key) = (declaration.name_range, symbols.is_in_shape(id));
            all.push(BoundToken { file, range, is_key, namers, role: Role::Declares(id) });
        }
        // In `import total from "./sum"`, the token looks up another name than its own.
        let is_wanted = |found: &&Use| {
            found.name == name && symbols[found.expression].name().is_none_or(|it| it == name)
        };
        for found in symbols.uses.iter().filter(is_wanted) {
            let binding = binder.bind(file, found);
            let mut namers = binding.namers.clone();
            if namers.is_empty() {
                namers.extend(own_alias(symbols, found).map(|id| Decl { file, id }));
            }
            let is_bare = matches!(
                symbols[found.expression],
                Expr::Name { .. } | Expr::Fixture { .. } | Expr::Declared(_)
            );
            let is_key = !is_bare && found.kind != UseKind::Import;
            let role = Role::Uses(found.clone(), binding);
            all.push(BoundToken { file, range: found.range, is_key, namers, role });
        }
        all.order_by_key(|it| (it.range, it.is_key));
        all
    }
}

/// The alias that a bare name means, where that is a file's own name for a module or for something
/// from outside.
fn own_alias(symbols: &FileSymbols, found: &Use) -> Option<DeclId> {
    let Expr::Name { name, scope, .. } = symbols[found.expression] else { return None };
    let id = *symbols.outwards(scope).find_map(|it| symbols.declared(it, name).first())?;
    let alias = &symbols[id];
    (alias.kind == Kind::Alias && symbols.is_new_name(id) && !alias.is(Flag::Implied)).then_some(id)
}
