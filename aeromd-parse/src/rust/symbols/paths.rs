//! Paths and `use` trees.

use super::Reader;
use crate::symbols::{Expr, ExprId, Flag, Node, ScopeId, UseKind};

impl Reader<'_, '_> {
    /// Reads a path, whose last name is a use of this kind.
    pub(super) fn path(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        self.path_from(None, node, kind)
    }

    /// The same after the prefix that a `use` tree gives it.
    fn path_from(&mut self, prefix: Option<ExprId>, node: Node<'_>, kind: UseKind) -> ExprId {
        let is_scoped =
            |it: &Node<'_>| matches!(it.kind(), "scoped_identifier" | "scoped_type_identifier");
        let nested =
            std::iter::successors(Some(node), |it| it.field("path").filter(|_| is_scoped(it)));
        let segments: Vec<_> = nested
            .filter_map(|it| if is_scoped(&it) { it.field("name") } else { Some(it) })
            .collect();
        let mut path = prefix;
        for (left, &segment) in segments.iter().enumerate().rev() {
            path = Some(self.segment(
                path,
                segment,
                if left == 0 || kind == UseKind::Import { kind } else { UseKind::Type },
            ));
        }
        path.unwrap_or_default()
    }

    pub(super) fn segment(
        &mut self,
        parent: Option<ExprId>,
        node: Node<'_>,
        kind: UseKind,
    ) -> ExprId {
        let name = node.text();
        match parent {
            Some(parent) if name == "self" => parent,
            Some(parent) if name == "super" => self.above(parent),
            Some(parent) => {
                let path = self.out.path(parent, name);
                self.out.used(node, path, kind)
            }
            None if let Some(path) = self.keyword_path(name) => path,
            None if node.first().is_some() || node.kind() == "primitive_type" => {
                self.type_as(node, kind)
            }
            None if node.kind() == "metavariable" => ExprId::UNKNOWN,
            None => self.out.use_name(node, kind),
        }
    }

    /// What a path that starts with this keyword starts from.
    pub(super) fn keyword_path(&mut self, keyword: &str) -> Option<ExprId> {
        let own = self.modules.last().map_or(ScopeId::TOP, |it| it.1);
        Some(match keyword {
            "crate" | "$crate" => self.out.module("crate"),
            "self" => self.out.add(Expr::Scope(own)),
            "super" => {
                let own = self.out.add(Expr::Scope(own));
                self.above(own)
            }
            "Self" => {
                let this =
                    self.out.at.class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::This(it)));
                return Some(this);
            }
            _ => return None,
        })
    }

    fn above(&mut self, module: ExprId) -> ExprId {
        match self.out.file[module] {
            Expr::Scope(ScopeId::TOP) => self.out.module("super"),
            Expr::Scope(scope) => {
                let outer = self.modules.iter().take_while(|it| it.1 != scope).last();
                self.out.add(Expr::Scope(outer.map_or(ScopeId::TOP, |it| it.1)))
            }
            Expr::Module(name) if self.out.file[name].len() < 200 => {
                self.out.module(&format!("{}::super", self.out.file[name]))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn use_tree(&mut self, prefix: Option<ExprId>, node: Node<'_>, is_private: bool) {
        if !self.out.descend(node) {
            return;
        }
        let scope = self.out.at.scope;
        match node.kind() {
            "use_list" => node.children().for_each(|it| self.use_tree(prefix, it, is_private)),
            "scoped_use_list" => {
                let prefix = node
                    .field("path")
                    .map(|it| self.path_from(prefix, it, UseKind::Import))
                    .or(prefix);
                node.field("list").inspect(|&list| self.use_tree(prefix, list, is_private));
            }
            "use_wildcard" => {
                let module =
                    node.first().map(|it| self.path_from(prefix, it, UseKind::Import)).or(prefix);
                self.out.file[scope].globs.extend(module);
            }
            _ => {
                let path =
                    node.field("path").filter(|_| node.kind() == "use_as_clause").unwrap_or(node);
                let value = self.path_from(prefix, path, UseKind::Import);
                let local = node.field("alias").or(path.field("name")).unwrap_or(path);
                let id = self.out.alias(scope, local, value);
                // `use a::{self}` gives a name to `a`.
                if let Some(name) = self.out.file[value].name().filter(|_| local.text() == "self") {
                    self.out.file[id].name = name;
                }
                self.out.file[id].set(Flag::Private, is_private);
            }
        }
        self.out.ascend();
    }
}
