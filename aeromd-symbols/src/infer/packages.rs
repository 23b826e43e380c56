//! Looks names up where a package is many files. The file graph says which of them declare a name,
//! so only those are parsed.

use std::cmp::Reverse;

use aeromd_parse::symbols::{Kind, ScopeId, Space};

use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::languages::Packages;
use crate::world::{Decl, FileId, Module};

impl<'a> Binder<'a> {
    /// What a name that its own file lacks means in its package, or the import of that name.
    pub(super) fn in_package(&mut self, file: FileId, name: &'a str) -> Meaning {
        if self.rules(file).packages == Packages::None || self.world.is_prelude(file) {
            return Meaning::default();
        }
        let module = self.module(file, name);
        let is_import = |binder: &mut Self| {
            binder.rules(file).packages == Packages::Flat
                && !matches!(binder.module(file, &format!("{name}.")), Module::Missing)
        };
        if module.files().is_empty() && is_import(self) {
            return Hit::Value(self.intern(Type::Module(file, name.into()))).into();
        }
        self.at_the_top(module.files(), name)
    }

    /// A name in the package that `file` calls `package`.
    pub(super) fn package_member(&mut self, file: FileId, package: &str, name: &'a str) -> Meaning {
        let (rules, spelling) = (self.rules(file), format!("{package}.{name}"));
        let is_nested = rules.packages == Packages::Nested;
        let shape = match self.module(file, &spelling) {
            Module::Files(files) => return self.at_the_top(&files, name),
            _ if is_nested && name.starts_with(char::is_lowercase) => {
                Type::Module(file, spelling.into())
            }
            Module::Missing | Module::Unknown if !is_nested => return Meaning::unknown(),
            _ if rules.is_library(package) => return self.library_member(file, name, Space::Type),
            _ => Type::Foreign(name),
        };
        Hit::Value(self.intern(shape)).into()
    }

    /// Orders what a type embeds, since the member that is embedded least deeply wins.
    pub(crate) fn deepest_first(&mut self, outer: Decl, embedded: &mut [Ty]) {
        let (mut reached, mut next) = (vec![(outer, 0)], 0);
        while let Some(&(decl, depth)) = reached.get(next) {
            for &base in &self.declaration(decl).bases {
                let base = self.evaluate(decl.file, base, Mode::Type);
                if let Type::Instance(base, _) = self.shape(base)
                    && reached.iter().all(|it| it.0 != base)
                {
                    reached.push((base, depth + 1));
                }
            }
            next += 1;
        }
        embedded.sort_by_cached_key(|&part| {
            let ty = match self.shape(part) {
                Type::Instance(it, _) if self.declaration(it).kind == Kind::Extension => {
                    self.extended(it)
                }
                _ => part,
            };
            let Type::Instance(decl, _) = self.shape(ty) else { return Reverse(usize::MAX) };
            Reverse(reached.iter().find(|it| it.0 == decl).map_or(usize::MAX, |it| it.1))
        });
    }

    fn at_the_top(&mut self, files: &[FileId], name: &str) -> Meaning {
        let mut found = Meaning::default();
        for &file in files {
            let symbols = self.file(file);
            let ids = symbols.name(name).map_or(&[][..], |it| symbols.declared(ScopeId::TOP, it));
            let own = ids.iter().filter(|&&id| symbols[id].kind != Kind::Alias);
            let hits: Vec<_> =
                own.map(|&id| Hit::Declared(Member::plain(Decl { file, id }))).collect();
            // The scanner saw it there, so the parser has lost it.
            found.add(Meaning { is_open: hits.is_empty(), hits, ..Meaning::default() });
        }
        found
    }
}
