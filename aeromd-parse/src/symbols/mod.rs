//! What one text says about its names, in terms that are the same for every language.
//!
//! A language's reader lowers its syntax tree to [`Declaration`]s in [`Scope`]s, and to [`Use`]s.
//! Each use points at an [`Expr`], which keeps just enough of the code to tell a receiver's type.
//! Nothing here looks a name up: that is `aeromd-symbols`' job.

mod builder;
mod declaration;
mod expression;
mod finish;
mod leaves;
mod namespaces;
mod narrowing;
mod node;
mod page;
mod passages;
mod scopes;

use std::ops::{Index, IndexMut};

use aeromd_core::{LineIndex, Range, Span, SyntaxLimits, Task};
pub(crate) use builder::Builder;
pub use declaration::{Declaration, Flag, Kind, Space};
pub use expression::{Expr, Usage, Use, UseKind};
pub use leaves::{Leaf, leaves};
pub(crate) use narrowing::Tests;
pub(crate) use node::{Fragment, Node, Nodes};
pub use page::{Form, PageName, page_names};
pub use passages::{Passage, Passages};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{Dialect, Notation, OutlineError, Reference, ReferenceKind, tree};

/// The member that is called when its owner is.
pub const CALL: &str = "()";
/// The member that `new` calls on a value that is no class.
pub const CONSTRUCT: &str = "new()";
/// The member that gives any element.
pub const ELEMENT: &str = "[]";
/// The export that stands for its whole module, as `module.exports` does.
pub const WHOLE: &str = "export=";
/// The export that an importer gives a name of its own.
pub const DEFAULT: &str = "default";
/// The member of a type that converts to or from another with no cast.
pub const CONVERSION: &str = "implicit()";
/// The member that gives what a pointer, plain or smart, points to.
pub const POINTEE: &str = "->";
/// The member that gives the key of a map, or what a loop takes first.
pub const KEY: &str = "__key";
/// The standard type of a test that, if true, shows the type of its first argument.
pub const GUARD: &str = "TypeGuard";

/// The declarations, scopes and uses of one text.
#[derive(Debug, Default)]
pub struct FileSymbols {
    names: Vec<SmolStr>,
    name_ids: FxHashMap<SmolStr, Name>,
    declarations: Vec<Declaration>,
    scopes: Vec<Scope>,
    expressions: Vec<Expr>,
    /// Each declaration's scope and name, sorted, and beside it the declaration.
    keys: Vec<(ScopeId, Name)>,
    keyed: Vec<DeclId>,
    /// By variable, and then by position.
    assignments: Vec<Assignment>,
    /// What is wanted of the calls that have a function or a shape among their arguments.
    expected: FxHashMap<ExprId, ExprId>,
    usages: FxHashMap<ExprId, Usage>,
    /// In the order of the text.
    pub uses: Vec<Use>,
    /// The declarations that are worth an id, in the order of the text. The rest are local.
    pub symbols: Vec<DeclId>,
    /// The dotted names of the namespaces that it opens, where those span files.
    pub namespaces: Vec<String>,
    /// What other files can import.
    pub exports: ScopeId,
    /// A hash of all but the bodies of functions.
    pub interface: u64,
    /// Where the parser first had to recover from an error, or code nests too deeply to be read.
    pub recovered_at: Option<Range>,
}

/// Where names are declared.
#[derive(Debug, Default)]
pub struct Scope {
    /// The scope around it.
    pub parent: Option<ScopeId>,
    /// The declaration whose members these are.
    pub owner: Option<DeclId>,
    /// The innermost function around it.
    pub function: Option<DeclId>,
    /// The modules of which it takes every name.
    pub globs: Vec<ExprId>,
    /// Whether it can have names that the text does not show.
    pub is_open: bool,
}

/// A value that a variable gets after its first.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    /// The variable.
    pub variable: DeclId,
    /// Its new value.
    pub value: ExprId,
    /// The code that cannot be reached except through it.
    pub dominates: Span,
    /// Where the outermost loop around it starts.
    pub loop_start: Option<u32>,
}

macro_rules! id {
    ($id:ident: $list:ident of $item:ty) => {
        /// A place in one of the lists of a [`FileSymbols`], which it indexes.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl Index<$id> for FileSymbols {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for FileSymbols {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    };
}

id!(Name: names of SmolStr);
id!(DeclId: declarations of Declaration);
id!(ScopeId: scopes of Scope);
id!(ExprId: expressions of Expr);

impl Name {
    /// The empty name.
    pub const NONE: Self = Self(0);
}

impl ScopeId {
    /// The top of the text.
    pub const TOP: Self = Self(0);
}

impl ExprId {
    /// [`Expr::Unknown`].
    pub const UNKNOWN: Self = Self(0);
    /// [`Expr::Nothing`].
    pub const NOTHING: Self = Self(1);
}

impl FileSymbols {
    /// Reads the code of a text. Half-typed code gives what can be read.
    ///
    /// # Errors
    /// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
    /// stopped.
    pub fn read(
        text: &str,
        dialect: Dialect,
        limits: SyntaxLimits,
        task: &Task,
    ) -> Result<Self, OutlineError> {
        if text.len() > limits.bytes {
            return Err(OutlineError::TooLarge(limits.bytes));
        }
        let lines = LineIndex::new(text);
        let mut builder = Builder::new(&lines, task);
        let (mut error, mut is_whole) = (None, false);
        for region in dialect.syntax().regions(text, dialect).iter().filter(|it| it.is_code()) {
            let tree = tree::parse(&region.text, region.dialect, limits, task)?;
            error = error.or(tree::first_error(&tree).map(|span| region.in_file(span)));
            is_whole = region.dialect == dialect;
            let place = |span| region.in_file(span);
            let nodes = Nodes::new(&tree, &region.text, &place);
            region.dialect.syntax().lower(nodes.root(), region.dialect, &mut builder);
        }
        dialect.syntax().lower_markup(text, dialect, &mut builder);
        task.check()?;
        // What a compiler makes of a component exports more than its scripts do.
        builder.file.recovered_at =
            error.map(|span| lines.range(span)).or(builder.file.recovered_at);
        if !is_whole || builder.file.recovered_at.is_some() {
            let exports = builder.file.exports;
            builder.file[exports].is_open = true;
        }
        Ok(builder.finish(text))
    }

    /// What stands for a text that cannot be read, and so might declare anything.
    pub fn unknown() -> Self {
        Self { scopes: vec![Scope { is_open: true, ..Scope::default() }], ..Self::default() }
    }

    /// The id of a name, if the text has it.
    pub fn name(&self, text: &str) -> Option<Name> {
        self.name_ids.get(text).copied()
    }

    /// Every declaration, local ones too.
    pub fn declarations(&self) -> impl Iterator<Item = (DeclId, &Declaration)> {
        (0..).map(DeclId).zip(&self.declarations)
    }

    /// The declarations of a name in one scope, in order.
    pub fn declared(&self, scope: ScopeId, name: Name) -> &[DeclId] {
        let start = self.keys.partition_point(|&key| key < (scope, name));
        let count = self.keys[start..].partition_point(|&key| key == (scope, name));
        &self.keyed[start..start + count]
    }

    /// All the declarations of one scope.
    pub fn members(&self, scope: ScopeId) -> &[DeclId] {
        let start = self.keys.partition_point(|key| key.0 < scope);
        &self.keyed[start..self.keys.partition_point(|key| key.0 <= scope)]
    }

    /// A scope and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&it| self[it].parent)
    }

    /// The values that a variable gets after its first, in the order of the text.
    pub fn assignments(&self, variable: DeclId) -> &[Assignment] {
        let start = self.assignments.partition_point(|it| it.variable < variable);
        &self.assignments[start..self.assignments.partition_point(|it| it.variable <= variable)]
    }

    /// Whether the types in an expression depend on what is wanted of it.
    pub fn takes_context(&self, expression: ExprId) -> bool {
        let is_in_place = |it: &ExprId| matches!(self[*it], Expr::Declared(_));
        match &self[expression] {
            Expr::Named { value, .. } => is_in_place(value),
            Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                arguments.iter().any(is_in_place)
            }
            _ => is_in_place(&expression),
        }
    }

    /// What is called, if a use is the keyword of an argument.
    pub fn keyword_callee(&self, found: &Use) -> Option<ExprId> {
        let Expr::Member { receiver, .. } = self[found.expression] else { return None };
        let Expr::InstanceOf(callee) = self[receiver] else { return None };
        (found.is_tentative && found.kind == UseKind::Write).then_some(callee)
    }

    /// What follows a name.
    pub fn usage(&self, name: ExprId) -> Usage {
        self.usages.get(&name).copied().unwrap_or_default()
    }

    /// The namespaces around a scope, outermost first and between dots.
    pub fn namespace(&self, scope: ScopeId) -> String {
        let owners = self.outwards(scope).filter_map(|it| self[it].owner).map(|it| &self[it]);
        let named = owners.filter(|it| it.kind == Kind::Namespace && it.name != Name::NONE);
        let mut names = Vec::from_iter(named.map(|it| &*self[it.name]));
        names.reverse();
        names.join(".")
    }

    /// Whether a scope is the top of the text or a namespace.
    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        self[scope]
            .owner
            .map_or(self[scope].parent.is_none(), |it| self[it].kind == Kind::Namespace)
    }

    /// A value of the type that is wanted of a call.
    pub fn expected_of(&self, call: ExprId) -> Option<ExprId> {
        self.expected.get(&call).copied()
    }

    /// A declaration's name after those of the symbols that hold it: `Cart.add`.
    pub fn qualified_name(&self, id: DeclId) -> String {
        let holders = std::iter::successors(Some(id), |&it| self[it].parent);
        let mut names: Vec<&str> = holders.map(|it| &*self[self[it].name]).collect();
        names.reverse();
        names.join(".")
    }
}

/// A reference to a module, to ask where it would lead.
pub fn module_reference(notation: Notation, module: &str) -> Reference {
    Reference::new(ReferenceKind::Import, notation, module, 0..0, 0..0)
}
