//! Where code starts.

use std::collections::BTreeMap;

use aeromd_core::{FileKind, SkipReason, Skipped, WorkspacePath};
use aeromd_graph::{Audience, FileCategory, ProblemCode, Role, Severity, Text, is_configuration};
use aeromd_parse::symbols::{DeclId, Flag, Kind};
use aeromd_parse::{Dialect, Ignore, ReferenceKind};

use super::Analysis;
use super::reach::{Edge, Edges, Node};
use super::units::Purpose;
use crate::SymbolError;
use crate::languages::Packages;
use crate::world::{Decl, FileId};

pub(super) fn silences_dead_code(ignore: &Ignore) -> bool {
    ignore.codes().is_empty() || ignore.codes().iter().any(|it| it == ProblemCode::Dead.as_str())
}

impl Analysis<'_> {
    /// It gives the files that could not be searched.
    pub(super) fn add_entries(&self, edges: &mut Edges) -> Result<Vec<Skipped>, SymbolError> {
        for package in self.packages.iter().filter(|it| FileCategory::of(&it.manifest).is_none()) {
            for file in package.programs.iter().filter_map(|it| self.world.find(it)) {
                let start = if self.units[file.place()].purpose == Purpose::Product {
                    Node::Entry
                } else {
                    self.start_of(self.path(file))
                };
                edges.extend([Edge::new(start, Node::File(file), "is a program")]);
            }
            for (name, file) in &package.modules {
                let Some(file) = self.world.find(file) else { continue };
                let is_offered = package.audience == Audience::Anyone
                    || (package.audience == Audience::TopModules && !name.contains('.'));
                edges.extend([match is_offered {
                    true => Edge::new(
                        Node::Entry,
                        Node::Exports(file),
                        format!("is public in `{}`", package.name),
                    ),
                    false => Edge::doubt(
                        Node::Entry,
                        Node::Exports(file),
                        format!("is public in `{}`, which others could import", package.name),
                    ),
                }]);
            }
        }
        edges.extend(
            self.world
                .each(&self.files, self.task, |file| self.starts_in(file))?
                .into_iter()
                .flatten(),
        );
        let everything = self.world.snapshot.select(&Default::default(), self.task)?;
        let paths = everything.search(self.task, |text| self.paths_in(text))?;
        edges.extend(paths.items);
        Ok(paths.coverage.analysis.skipped)
    }

    /// The start that a file which is no code, or is not judged, belongs to.
    pub(super) fn start_of(&self, path: &WorkspacePath) -> Node {
        let is_test =
            Role::of(path) == Role::Test || FileCategory::of(path) == Some(FileCategory::Fixture);
        if is_test { Node::Test } else { Node::Tool }
    }

    /// The node that a place in any text belongs to.
    pub(super) fn node_in(&self, text: &Text<'_>, offset: usize) -> Node {
        match self.world.find(text.path).filter(|&it| !self.world.is_page(it)) {
            Some(file) => {
                self.units[file.place()].node_at(file, text.range(&(offset..offset)).start)
            }
            None => self.start_of(text.path),
        }
    }

    fn starts_in(&self, file: FileId) -> Vec<Edge> {
        const SCRIPT_FOLDERS: &[&str] =
            &["bin", "doc", "docs", "hack", "script", "scripts", "tools"];
        let (snapshot, path, units) =
            (&self.world.snapshot, self.path(file), &self.units[file.place()]);
        let (symbols, rules) = (self.world.symbols(file, self.task), self.world.rules(file));
        let mut edges = Vec::new();
        if let Some(loader) = snapshot.loader_of(path).filter(|_| units.purpose != Purpose::Test) {
            let reason = format!("is loaded by {}", loader.name);
            edges.extend(self.loaded(Node::Entry, file, &reason));
            edges.extend(
                (loader.name == aeromd_graph::Config::FILE)
                    .then(|| Edge::new(Node::Entry, Node::Exports(file), reason)),
            );
        }
        if units.purpose != Purpose::Product {
            edges.push(Edge::new(
                self.start_of(path),
                Node::File(file),
                if units.purpose == Purpose::Test { "is a test" } else { "is not judged" },
            ));
            edges.push(Edge::new(Node::File(file), Node::Exports(file), "is exported"));
        }
        if rules.packages == Packages::Included {
            edges.extend(self.linked(file));
        }
        // A stub stands for the code that it describes.
        if Dialect::of(path.name()).is_some_and(Dialect::only_declares) {
            let named = symbols
                .symbols
                .iter()
                .map(|&it| (&symbols[symbols[it].name], symbols[symbols[it].scope].owner));
            let named = named.map(|(name, owner)| {
                Node::named(
                    rules.family,
                    name,
                    owner.is_some_and(|it| symbols[it].kind != Kind::Namespace),
                )
            });
            edges.extend(named.map(|it| Edge::doubt(Node::Tool, it, "")));
            let stem = path.name().split('.').next().unwrap_or_default();
            let twins = ["py", "js", "jsx", "mjs", "cjs"]
                .into_iter()
                .filter_map(|it| self.world.find(&path.parent()?.join(&format!("{stem}.{it}"))?));
            edges.extend(
                twins.map(|it| Edge::new(Node::File(file), Node::Exports(it), "has a stub")),
            );
        }
        let is_script = path.ancestors().skip(1).any(|it| SCRIPT_FOLDERS.contains(&it.name()));
        let is_imported =
            snapshot.backlinks(path).is_ok_and(|it| it.items.iter().any(|it| it.kind.is_import()));
        let is_in_a_package = rules
            .family
            .info()
            .package_file
            .and_then(|name| path.parent()?.join(name))
            .is_some_and(|it| snapshot.is_file(&it));
        // Nothing but a person runs a loose file that acts.
        let is_loose = rules.naming.is_dynamic
            && !is_imported
            && !is_in_a_package
            && (is_script
                || (units.acts && (rules.submodule.is_some() || self.is_beside_manifest(file))));
        if units.is_program || is_loose || path.name() == "__main__.py" {
            let start = if is_script && rules.naming.is_dynamic || units.purpose != Purpose::Product
            {
                self.start_of(path)
            } else {
                Node::Entry
            };
            edges.push(Edge::new(start, Node::File(file), "is a program"));
            edges.extend((is_loose && !units.is_program).then(|| {
                Edge::doubt(start, Node::Exports(file), "is in a script that a tool may read")
            }));
        }
        let is_ignored = snapshot.facts(path).is_ok_and(|it| {
            it.ignores().iter().any(|it| it.line().is_none() && silences_dead_code(it))
        });
        // A program that its manifest does not build is a sample.
        let is_a_sample = units.is_program
            && rules.names_packages
            && snapshot.referrers(path).next().is_none()
            && self.package_of(file).is_some_and(|it| !it.programs.contains(path));
        if is_ignored
            || is_a_sample
            || snapshot.config(path).severity(ProblemCode::Dead, path) == Severity::Off
        {
            let all = units
                .all
                .iter()
                .map(|&id| Node::Decl(Decl { file, id }))
                .chain([Node::Exports(file)]);
            edges.extend(all.map(|it| Edge::new(Node::Tool, it, "is marked to be kept")));
        }
        edges
    }

    /// Where a linker joins what a build compiles, all but a file's own functions can be needed with
    /// no use. A header in a folder called `include` is there for others.
    fn linked(&self, file: FileId) -> Vec<Edge> {
        let symbols = self.world.symbols(file, self.task);
        let is_offered = self.path(file).ancestors().any(|it| it.name() == "include");
        let is_own =
            |id: DeclId| symbols[id].kind == Kind::Function && symbols[id].is(Flag::Private);
        let is_a_header = is_offered || !self.world.includers(file).is_empty();
        let units = self.units[file.place()].all.iter().filter(|&&it| is_a_header || !is_own(it));
        let nodes = units.map(|&id| Node::Decl(Decl { file, id })).chain([Node::File(file)]);
        let edge = |node| match is_offered {
            true => Edge::new(Node::Entry, node, "is in a public header"),
            false => Edge::doubt(Node::Entry, node, "can be linked or compiled with no use of it"),
        };
        nodes.map(edge).collect()
    }

    pub(super) fn is_beside_manifest(&self, file: FileId) -> bool {
        let folder = self.package_of(file).map_or_else(|| self.path(file).root(), |it| it.folder());
        self.path(file).parent() == Some(folder)
    }

    /// What loads a file takes its default export and the names that a framework calls, and may take any other.
    pub(super) fn loaded(&self, from: Node, file: FileId, reason: &str) -> Vec<Edge> {
        let (symbols, path) = (self.world.symbols(file, self.task), self.path(file));
        let is_called = |&&id: &&_| {
            let declaration: &aeromd_parse::symbols::Declaration = &symbols[id];
            self.world.snapshot.caller_of(path, &symbols[declaration.name]).is_some()
        };
        let called = symbols
            .members(symbols.exports)
            .iter()
            .filter(is_called)
            .map(|&id| self.node(Decl { file, id }));
        let taken = [Node::File(file)].into_iter().chain(called).chain(self.default_export(file));
        let mut edges = Vec::from_iter(taken.map(|it| Edge::new(from, it, reason.to_owned())));
        edges.push(Edge::doubt(
            from,
            Node::Exports(file),
            format!("is exported by a file that {reason}"),
        ));
        edges
    }

    /// The code that a text names by a path, and that a page takes in.
    fn paths_in(&self, text: &Text<'_>) -> Vec<Edge> {
        let code = |path: Option<&WorkspacePath>| {
            self.world.find(path?).filter(|&it| !self.world.is_page(it))
        };
        let (snapshot, mut edges) = (&self.world.snapshot, Vec::new());
        if text.kind().is_some_and(|it| it != FileKind::Code) {
            let links = snapshot.references(text.path).map(|it| it.items).unwrap_or_default();
            let taken = links.iter().filter(|it| {
                it.kind.is_import()
                    || matches!(it.kind, ReferenceKind::Include | ReferenceKind::Embed)
            });
            for file in taken.filter_map(|it| code(it.resolution.target())) {
                edges.push(Edge::new(
                    Node::Tool,
                    Node::Exports(file),
                    format!("is taken in by `{}`", text.path),
                ));
            }
        }
        for reference in
            snapshot.paths_in(text).iter().filter(|it| it.evidence.kind != ReferenceKind::Mention)
        {
            let (target, bytes) =
                (code(reference.evidence.resolution.target()), reference.span().bytes());
            let Some(file) =
                target.filter(|&it| self.path(it) != text.path && !text.is_prose(&bytes))
            else {
                continue;
            };
            let from = match self.node_in(text, bytes.start) {
                _ if reference.is_for_tests() => Node::Test,
                Node::Tool => Node::Entry,
                _ if is_configuration(text.path) => Node::Entry,
                node => node,
            };
            // A dotted name that goes on past its module takes only what it names.
            let takes_one = reference.is_a_name() && text.text[bytes.end..].starts_with(':');
            let loaded =
                self.loaded(from, file, &format!("is named in `{}`", text.path)).into_iter();
            edges.extend(loaded.filter(|it| !takes_one || !it.is_doubt));
            // Compiled code that a program takes by its path, and never imports, is data.
            let is_data = text.kind() == Some(FileKind::Code)
                && !self.world.rules(file).naming.is_dynamic
                && snapshot.referrers(self.path(file)).next().is_none();
            let units = self.units[file.place()].all.iter().filter(|_| is_data);
            edges.extend(units.map(|&id| {
                Edge::doubt(
                    from,
                    Node::Decl(Decl { file, id }),
                    "is in a file that is read as data",
                )
            }));
        }
        edges
    }

    /// Keeps all the code of each package in which no entry was found, and gives a gap for each.
    pub(super) fn add_unstarted(&mut self, edges: &mut Edges) -> Result<Vec<Skipped>, SymbolError> {
        let started = edges.reach(&[Node::Entry], true);
        let mut by_package = BTreeMap::<_, Vec<FileId>>::new();
        for &file in
            self.files.iter().filter(|it| self.units[it.place()].purpose == Purpose::Product)
        {
            let folder =
                self.package_of(file).map_or_else(|| self.path(file).root(), |it| it.folder());
            by_package.entry((folder, self.world.rules(file).family)).or_default().push(file);
        }
        let (count, with_tools) = (by_package.len(), edges.reach(&[Node::Tool, Node::Test], false));
        by_package
            .retain(|_, files| !files.iter().any(|&it| started.contains_key(&Node::File(it))));
        if by_package.len() == count {
            return Err(SymbolError::NoEntry);
        }
        let mut gaps = Vec::new();
        for ((folder, family), files) in by_package {
            if files.iter().any(|&it| !with_tools.contains_key(&Node::File(it))) {
                let message = format!(
                    "no entry was found for its {}, which is not judged; name one in the `entries` of `aeromd.toml`",
                    family.info().title
                );
                gaps.push(Skipped::new(folder, SkipReason::Config, message));
            }
            for file in files {
                let units = &mut self.units[file.place()];
                units.purpose = Purpose::Tool;
                let all = units
                    .all
                    .iter()
                    .map(|&id| Node::Decl(Decl { file, id }))
                    .chain([Node::Exports(file)]);
                edges.extend(
                    all.map(|it| Edge::new(Node::Tool, it, "is in a package with no known entry")),
                );
            }
        }
        Ok(gaps)
    }
}
