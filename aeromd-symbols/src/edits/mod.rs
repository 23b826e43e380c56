//! What `aeromd-edit` needs to make and to prove an edit: every token of a name, local ones too,
//! with what it means.

mod doubts;
mod family;
mod hazards;
mod mentions;
mod occurrences;
mod suspect;
mod tokens;

use aeromd_core::{Interrupted, Range, Skipped, Span, Task, WorkspacePath};
use aeromd_parse::symbols::{Expr, Flag, Kind, Use};
use aeromd_parse::{SymbolKind, UseKind};
pub use family::Family;
pub(crate) use family::Search;
pub use hazards::Hazard;
pub(crate) use hazards::attributes;
pub(crate) use suspect::{InString, Suspect};
pub(crate) use tokens::{BoundToken, Role};

use crate::infer::Binder;
use crate::world::{Decl, FileId, World};
use crate::{Certainty, SymbolGraph};

/// One token of a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token {
    pub path: WorkspacePath,
    pub range: Range,
    pub half: Half,
}

/// What is meant of a token that can be both a key and a value, as in `{ total }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Half {
    Whole,
    Key,
    Value,
}

/// One declaration of a [`Family`].
#[derive(Clone, Debug)]
pub struct Declared {
    pub path: WorkspacePath,
    pub kind: SymbolKind,
    pub name_range: Range,
    /// The doc comment that speaks of it: its own, or a parameter's function's.
    pub doc: Option<Span>,
    pub reach: Reach,
    /// The file of a module that has one to itself.
    pub module: Option<WorkspacePath>,
}

/// How a declaration is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only by its bare name, within this stretch of its file.
    Local(Range),
    /// The same, or as the keyword of an argument.
    Keyword(Range),
    Member,
    Top,
}

/// A use with what it means.
#[derive(Clone, Debug)]
pub struct BoundName {
    pub name: String,
    pub range: Range,
    pub kind: UseKind,
    /// There is none for a module or a package that no one declares.
    pub certainty: Option<Certainty>,
    pub targets: Vec<Referent>,
    /// What gives those the name that the use has: themselves, or an alias.
    pub namers: Vec<Referent>,
    /// The imports and exports that it goes through, each by its file and its name there.
    pub aliases: Vec<(WorkspacePath, Range)>,
    /// Whether it stands by itself, and not after a dot or a path.
    pub is_bare: bool,
}

/// A declaration that a use means.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Referent {
    pub path: WorkspacePath,
    /// Its name. A module that is a whole file has none.
    pub range: Option<Range>,
    /// What it is. A module that is a whole file is a namespace.
    pub kind: Kind,
    /// The file that says who may use it, and what that says.
    pub access: (WorkspacePath, Access),
}

/// Who may use a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    /// Its Java package, or the Rust module above its own.
    Internal,
    /// Its Java class, its Go package or its Rust module.
    Private,
}

impl SymbolGraph {
    /// For each file, its uses of the names that `is_wanted` accepts, in order.
    #[doc(hidden)]
    pub fn meanings(
        &self,
        paths: &[WorkspacePath],
        is_wanted: impl Fn(&WorkspacePath, &str) -> bool + Sync,
        task: &Task,
    ) -> Result<Vec<Vec<BoundName>>, Interrupted> {
        let world = &*self.world;
        let in_file = |path: &WorkspacePath| {
            let Some(file) = world.find(path) else { return Vec::new() };
            let (symbols, mut binder) = (world.symbols(file, task), Binder::new(world, file, task));
            let wanted = symbols.uses.iter().filter(|it| is_wanted(path, &symbols[it.name]));
            let wanted = wanted.take_while(|_| task.check().is_ok());
            wanted.map(|it| world.meant(&mut binder, file, it, task)).collect()
        };
        let found = world.snapshot.threads().run(task, "symbols", paths, in_file)?;
        task.check().map(|()| found)
    }

    /// The names that a file declares or imports, but for those that no other file can use.
    pub fn shared_names(&self, path: &WorkspacePath, task: &Task) -> Vec<String> {
        let Some(file) = self.world.find(path) else { return Vec::new() };
        let symbols = self.world.symbols(file, task);
        let is_shared = |id| !matches!(self.world.reach(Decl { file, id }, task), Reach::Local(_));
        let shared = symbols.declarations().filter(|&(id, _)| is_shared(id));
        shared.map(|(_, it)| symbols[it.name].to_string()).collect()
    }

    /// The files of the module that a file spells like this.
    pub fn module_files(&self, path: &WorkspacePath, spelling: &str) -> Vec<WorkspacePath> {
        let module = self.world.find(path).map(|it| self.world.module(it, spelling).1);
        module
            .iter()
            .flat_map(|it| it.files())
            .map(|&it| self.world.file(it).path.clone())
            .collect()
    }

    /// Why a file of code is not wholly understood.
    pub fn gap(&self, path: &WorkspacePath, task: &Task) -> Option<Skipped> {
        let file = self.world.find(path)?;
        self.world.symbols(file, task);
        self.world.gap(file)
    }
}

impl World {
    fn meant(&self, binder: &mut Binder<'_>, file: FileId, found: &Use, task: &Task) -> BoundName {
        let binding = binder.bind(file, found);
        let mut targets = |all: &[Decl]| {
            let target = |&decl: &Decl| {
                let (home, module) =
                    (&self.file(decl.file).path, self.module_file(binder, decl, task));
                let range = self.symbols(decl.file, task)[decl.id].name_range;
                let access = match self.is_open_to_heir(binder, (file, found), decl, task) {
                    true => Access::Public,
                    false => self.access(decl, found.kind, task),
                };
                Referent {
                    kind: self.symbols(decl.file, task)[decl.id].kind,
                    range: module.is_none().then_some(range),
                    path: module.unwrap_or_else(|| home.clone()),
                    access: (home.clone(), access),
                }
            };
            // Which part of a partial type a use finds first depends on the names of their files.
            let whole = |&decl: &Decl| match self.symbols(decl.file, task)[decl.id].members {
                Some(_) => self.with_other_files(decl, task),
                None => vec![decl],
            };
            Vec::from_iter(all.iter().flat_map(whole)).iter().map(target).collect()
        };
        let place = |it: &Decl| {
            (self.file(it.file).path.clone(), self.symbols(it.file, task)[it.id].name_range)
        };
        BoundName {
            name: self.symbols(file, task)[found.name].to_string(),
            range: found.range,
            kind: found.kind,
            certainty: binding.certainty,
            targets: targets(&binding.targets),
            namers: targets(&binding.namers),
            aliases: binding.aliases.iter().map(place).collect(),
            is_bare: matches!(self.symbols(file, task)[found.expression], Expr::Name { .. }),
        }
    }

    fn module_file(
        &self,
        binder: &mut Binder<'_>,
        decl: Decl,
        task: &Task,
    ) -> Option<WorkspacePath> {
        let declaration = &self.symbols(decl.file, task)[decl.id];
        let value = declaration.value.filter(|_| declaration.kind == Kind::Namespace)?;
        let file = binder.patiently(|it| it.module_file(decl.file, value))?;
        Some(self.file(file).path.clone())
    }

    /// Whether a use is of a protected member that its own class inherits.
    fn is_open_to_heir(
        &self,
        binder: &mut Binder<'_>,
        (file, found): (FileId, &Use),
        member: Decl,
        task: &Task,
    ) -> bool {
        let (home, symbols) = (self.symbols(member.file, task), self.symbols(file, task));
        let declaration = &home[member.id];
        let is_protected = declaration.is(Flag::Protected) && found.kind != UseKind::Construction;
        let Some(owner) = home[declaration.scope].owner.filter(|_| is_protected) else {
            return false;
        };
        let holder = match symbols[found.expression] {
            Expr::Member { receiver, .. } | Expr::Field { receiver, .. } => receiver,
            _ => found.expression,
        };
        match symbols[holder] {
            Expr::This(_) | Expr::Super(_) => true,
            // A name before a dot is another object.
            Expr::Name { .. } if holder != found.expression => false,
            // A bare name can also come from a static import.
            Expr::Name { scope, .. } | Expr::Scope(scope) => {
                let mut classes = symbols.outwards(scope).filter_map(|it| symbols[it].owner);
                classes.any(|id| {
                    let bases = binder.patiently(|it| it.supertypes(Decl { file, id }));
                    bases.contains(&member.beside(owner))
                })
            }
            _ => false,
        }
    }

    /// To make or extend a class, one needs its constructors too.
    fn access(&self, decl: Decl, kind: UseKind, task: &Task) -> Access {
        let symbols = self.symbols(decl.file, task);
        let declaration = &symbols[decl.id];
        let owner = symbols[declaration.scope].owner.map(|it| &symbols[it]);
        let is_of_a_trait = owner.is_some_and(|owner| match owner.kind {
            Kind::Extension => !owner.bases.is_empty(),
            kind => matches!(kind, Kind::Trait | Kind::Variant),
        });
        let mut members =
            declaration.members.iter().flat_map(|&it| symbols.members(it)).map(|&it| &symbols[it]);
        let needs_an_internal = members.any(|member| {
            let is_needed = (kind == UseKind::Extends && !member.is(Flag::Protected))
                || (kind == UseKind::Construction && member.name == declaration.name);
            is_needed
                && member.kind == Kind::Function
                && member.is(Flag::Internal)
                && !member.is(Flag::Private)
        });
        if is_of_a_trait || declaration.kind == Kind::Macro {
            Access::Public
        } else if declaration.is(Flag::Private) {
            Access::Private
        } else if declaration.is(Flag::Internal) || needs_an_internal {
            Access::Internal
        } else {
            Access::Public
        }
    }

    pub(crate) fn reach(&self, decl: Decl, task: &Task) -> Reach {
        let symbols = self.symbols(decl.file, task);
        let (declaration, scope) = (&symbols[decl.id], &symbols[symbols[decl.id].scope]);
        let around = scope.function.or(declaration.parent.filter(|_| scope.parent.is_some()));
        let is_keyword =
            declaration.kind == Kind::Parameter && self.rules(decl.file).naming.names_arguments;
        match (scope.owner.map(|it| symbols[it].kind), around) {
            (Some(Kind::Namespace), _) | (None, None) => Reach::Top,
            (Some(_), _) => Reach::Member,
            (None, Some(around)) if is_keyword => Reach::Keyword(symbols[around].range),
            (None, Some(around)) => Reach::Local(symbols[around].range),
        }
    }
}
