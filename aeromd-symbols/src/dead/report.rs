//! Turns what was reached into answers.

use std::collections::BTreeSet;

use aeromd_core::{Order, Range, Task, WorkspacePath};
use aeromd_parse::symbols::{DeclId, FileSymbols, Kind, ScopeId, WHOLE};

use super::reach::{Node, Reached};
use super::units::Purpose;
use super::{Cut, DeadCode, DeadItem, ItemKind, Life, Liveness, Step};
use crate::languages::Packages;
use crate::world::{Decl, FileId};
use crate::{Subject, SymbolError};

/// The exports of a file, where a language declares them apart from what they stand for.
pub(super) fn exports_of(symbols: &FileSymbols, file: FileId) -> impl Iterator<Item = Decl> {
    let all = symbols.members(symbols.exports).iter().filter(|_| symbols.exports != ScopeId::TOP);
    let is_export =
        |id: DeclId| symbols[id].kind == Kind::Alias && &*symbols[symbols[id].name] != WHOLE;
    all.copied()
        .filter(move |&id| is_export(id) && !symbols[id].span.bytes().is_empty())
        .map(move |id| Decl { file, id })
}

impl Liveness {
    /// The graph that it describes.
    pub fn symbol_graph(&self) -> &crate::SymbolGraph {
        &self.graph
    }

    /// All that is dead or may be, and what only tests use.
    pub fn report(&self) -> DeadCode {
        let [items, only_tests, undeclared] = self.dependencies.clone();
        let mut report = DeadCode {
            items,
            only_tests,
            unused_exports: Vec::new(),
            undeclared,
            coverage: self.coverage.clone(),
        };
        for node in self.nodes().filter(|&it| self.is_listed(it)) {
            let list = if self.life(node) == Life::OnlyTests {
                &mut report.only_tests
            } else {
                &mut report.items
            };
            list.push(self.item(node));
        }
        for file in self.files().filter(|&it| self.life(Node::File(it)) == Life::Alive) {
            let idle = exports_of(self.symbols(file), file)
                .map(Node::Decl)
                .filter(|&it| self.life(it) >= Life::Doubtful);
            report.unused_exports.extend(idle.filter_map(|it| self.unused_export(it)));
        }
        report.lists_mut().into_iter().for_each(|list| {
            list.order_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)))
        });
        report
    }

    /// Whether a symbol is needed, and a shortest way to it from an entry.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn why<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<(Life, Vec<Step>), SymbolError> {
        let decl = self.graph.world.only(subject.into(), task)?[0];
        Ok(self.way_to(self.units[decl.file.place()].node(self.symbols(decl.file), decl)))
    }

    /// The same for a file of code.
    pub fn why_file(&self, path: &WorkspacePath) -> Option<(Life, Vec<Step>)> {
        let file = self.graph.world.find(path).filter(|&it| !self.graph.world.is_page(it))?;
        Some(self.way_to(Node::File(file)))
    }

    /// The same for every symbol of a file, in the order of its declarations.
    pub fn why_each(&self, path: &WorkspacePath) -> impl Iterator<Item = (Life, Vec<Step>)> {
        self.graph.world.find(path).into_iter().flat_map(move |file| {
            let (symbols, units) = (self.symbols(file), &self.units[file.place()]);
            let node = move |&id| units.node(symbols, Decl { file, id });
            symbols.symbols.iter().map(node).map(|it| self.way_to(it))
        })
    }

    /// What to take out to be rid of these items. One that is not certain, or that something left
    /// behind still uses, stays.
    pub fn cuts(&self, items: &[DeadItem]) -> Vec<Cut> {
        let chosen = items.iter().filter(|it| it.certain && it.kept.is_none());
        let (entries, chosen): (Vec<_>, Vec<_>) =
            chosen.partition(|it| it.kind == ItemKind::Dependency);
        let chosen = BTreeSet::from_iter(chosen.iter().map(|it| (&it.path, it.name.clone())));
        let dead = Vec::from_iter(self.nodes().filter(|&it| self.life(it) == Life::Dead));
        let is_chosen = |node: Node| {
            let mut holders = std::iter::successors(Some(node), |&it| self.holder(it)).take(64);
            holders
                .any(|it| self.is_extension(it) || chosen.contains(&(self.path(it), self.name(it))))
        };
        let mut starts = vec![Node::Entry, Node::Tool, Node::Test];
        starts.extend(dead.iter().filter(|&&it| !is_chosen(it)));
        let needed = self.edges.reach(&starts, true);

        let mut cuts =
            Vec::from_iter(entries.iter().map(|it| Cut::Entry(it.path.clone(), it.range)));
        for node in dead.into_iter().filter(|it| !needed.contains_key(it)) {
            match node {
                Node::Decl(decl) if needed.contains_key(&Node::File(decl.file)) => {
                    let symbols = self.symbols(decl.file);
                    let parts = self.units[decl.file.place()].parts(symbols, decl.id);
                    cuts.extend(
                        parts.map(|it| Cut::Declaration(self.path(node).clone(), symbols[it].span)),
                    );
                }
                Node::File(_) => cuts.push(Cut::File(self.path(node).clone())),
                _ => {}
            }
        }
        cuts
    }

    fn symbols(&self, file: FileId) -> &FileSymbols {
        self.graph.world.symbols(file, &Task::default())
    }

    fn files(&self) -> impl Iterator<Item = FileId> {
        let world = &self.graph.world;
        world
            .all()
            .filter(|&it| !world.is_page(it) && self.units[it.place()].purpose == Purpose::Product)
    }

    /// Every file and unit that is judged. Where packages are compiled, a file that declares nothing is none.
    fn nodes(&self) -> impl Iterator<Item = Node> {
        self.files().flat_map(|file| {
            let units = &self.units[file.place()].all;
            let is_judged =
                !units.is_empty() || self.graph.world.rules(file).packages == Packages::None;
            is_judged
                .then_some(Node::File(file))
                .into_iter()
                .chain(units.iter().map(move |&id| Node::Decl(Decl { file, id })))
        })
    }

    fn life(&self, node: Node) -> Life {
        let all = [
            (&self.alive[0], Life::Alive),
            (&self.tested[0], Life::OnlyTests),
            (&self.tested[1], Life::Doubtful),
        ];
        all.into_iter().find(|it| it.0.contains_key(&node)).map_or(Life::Dead, |it| it.1)
    }

    fn holder(&self, node: Node) -> Option<Node> {
        let Node::Decl(decl) = node else { return None };
        Some(self.owners.get(&decl).map_or(Node::File(decl.file), |&it| Node::Decl(it)))
    }

    fn is_extension(&self, node: Node) -> bool {
        matches!(node, Node::Decl(it) if self.symbols(it.file)[it.id].kind == Kind::Extension)
            && self.life(node) == Life::Dead
    }

    /// What goes with its holder is not listed, and neither is what only hangs on another's doubt.
    fn is_listed(&self, node: Node) -> bool {
        let (life, Node::Decl(decl)) = (self.life(node), node) else {
            let has_only_tests = |file: FileId| {
                let units = &self.units[file.place()];
                !units.tests.is_empty() && self.life(node) == Life::OnlyTests
            };
            return self.life(node) != Life::Alive
                && !matches!(node, Node::File(it) if has_only_tests(it));
        };
        let (symbols, units) = (self.symbols(decl.file), &self.units[decl.file.place()]);
        let is_apart = self.holder(node).is_some_and(|holder| {
            let is_compiled = !self.graph.world.rules(decl.file).naming.is_dynamic;
            let is_its_file =
                self.path(node).name().split('.').next() == Some(&*symbols[symbols[decl.id].name]);
            self.life(holder) != life
                || (matches!(holder, Node::File(_)) && is_compiled && !is_its_file)
        });
        let has_own_doubt = || self.doubt_of(&self.tested[1], node).is_some_and(|it| it.1);
        life != Life::Alive
            && is_apart
            && symbols[decl.id].kind != Kind::Extension
            && !units.tests.contains(&decl.id)
            && (life != Life::Doubtful || has_own_doubt())
    }

    /// The last doubt on the way to a node, and whether it is the node's own.
    fn doubt_of(&self, reached: &Reached, node: Node) -> Option<(String, bool)> {
        let mut subject = node;
        for edge in self.edges.way_back(reached, node) {
            if edge.is_doubt && !edge.reason.is_empty() {
                return Some(match self.name(subject) {
                    _ if subject == node => (format!("it {}", edge.reason), true),
                    Some(name) => (format!("it hangs on `{name}`, which {}", edge.reason), false),
                    None => (
                        format!("it hangs on `{}`, which {}", self.path(subject), edge.reason),
                        false,
                    ),
                });
            }
            let is_shown = |it: Node| {
                matches!(it, Node::File(_))
                    || matches!(it, Node::Decl(it) if self.symbols(it.file)[it.id].kind != Kind::Alias)
            };
            subject = Some(edge.from).filter(|&it| is_shown(it)).unwrap_or(subject);
        }
        None
    }

    fn path(&self, node: Node) -> &WorkspacePath {
        let file = match node {
            Node::File(file) | Node::Exports(file) | Node::Decl(Decl { file, .. }) => file,
            _ => self.graph.world.all().next().unwrap_or_default(),
        };
        &self.graph.world.file(file).path
    }

    fn name(&self, node: Node) -> Option<String> {
        let Node::Decl(decl) = node else { return None };
        Some(self.symbols(decl.file).qualified_name(decl.id))
    }

    fn item(&self, node: Node) -> DeadItem {
        let mut item =
            DeadItem::new(self.path(node), self.name(node), ItemKind::File, Range::default());
        if let Node::Decl(decl) = node {
            let symbols = self.symbols(decl.file);
            (item.kind, item.range) =
                (ItemKind::Symbol(symbols.symbol_kind(decl.id)), symbols[decl.id].range);
            let has_effect = self.units[decl.file.place()].with_effect.contains(&decl.id);
            item.kept = has_effect
                .then(|| "its value may have an effect; delete it by hand if it has none".into());
        }
        item.mentions = self.mentions.get(&node).cloned().unwrap_or_default();
        item.mentions.sort();
        item.mentions.dedup();
        let doubts =
            if self.life(node) == Life::OnlyTests { &self.alive[1] } else { &self.tested[1] };
        item.doubted(self.doubt_of(doubts, node).map(|it| it.0))
    }

    /// An export is listed if it passes a name on, or if its own file uses what it stands for.
    fn unused_export(&self, node: Node) -> Option<DeadItem> {
        let Node::Decl(alias) = node else { return None };
        let symbols = self.symbols(alias.file);
        let name = symbols[symbols[alias.id].value?].name();
        let is_local =
            matches!(symbols[symbols[alias.id].value?], aeromd_parse::symbols::Expr::Name { .. });
        let own =
            name.filter(|_| is_local).and_then(|it| symbols.declared(ScopeId::TOP, it).first());
        let own = own.copied().filter(|&it| symbols[it].kind != Kind::Alias);
        let units = &self.units[alias.file.place()];
        if own.is_some_and(|id| self.life(units.node(symbols, alias.beside(id))) > Life::OnlyTests)
        {
            return None;
        }
        let mut item = self.item(node);
        item.name = Some(symbols[symbols[alias.id].name].to_string());
        item.mentions.clear();
        item.kind = own.map_or(item.kind, |it| ItemKind::Symbol(symbols.symbol_kind(it)));
        Some(item)
    }

    fn way_to(&self, node: Node) -> (Life, Vec<Step>) {
        let life = self.life(node);
        let reached = match life {
            Life::Alive => &self.alive[0],
            Life::OnlyTests => &self.tested[0],
            _ => &self.tested[1],
        };
        let mut steps = Vec::<Step>::new();
        for edge in self.edges.way_back(reached, node) {
            let range = match edge.to {
                Node::File(_) => Some(Range::default()),
                Node::Decl(it) => Some(&self.symbols(it.file)[it.id])
                    .filter(|it| it.kind != Kind::Alias)
                    .map(|it| it.name_range),
                _ => None,
            };
            match (range, steps.last_mut()) {
                (Some(range), _) => steps.push(Step {
                    path: self.path(edge.to).clone(),
                    name: self.name(edge.to),
                    range,
                    reason: edge.reason.to_string(),
                    certain: !edge.is_doubt,
                }),
                // An import or an export is no step, and what led to it tells more.
                (None, Some(step)) if !edge.reason.is_empty() && step.certain => {
                    (step.reason, step.certain) = (edge.reason.to_string(), !edge.is_doubt);
                }
                (None, _) => {}
            }
        }
        steps.reverse();
        (life, steps)
    }
}
