//! Imports and exports, of ES modules and through `require`.

use super::{Reader, is_function, unquoted};
use crate::Dialect;
use crate::symbols::{DEFAULT, DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId, UseKind, WHOLE};

impl Reader<'_, '_> {
    pub(super) fn start_module(&mut self, root: Node<'_>, dialect: Dialect) {
        if self.out.file.exports == ScopeId::TOP {
            self.out.file.exports = self.out.new_scope(None);
        }
        let exports = self.out.file.exports;
        self.out.file[exports].parent = None;
        // Without an `export` it is CommonJS or a script. JSDoc's types are exported too.
        let is_plain =
            root.has("export_statement") && (self.is_typed || !root.text().contains("@typedef"));
        // One that has no way to export a name still has a default, as an empty CommonJS module does.
        let exports_nothing = self.out.is_whole_file(root)
            && ["export", "module", "this", "@typedef"].iter().all(|it| !root.text().contains(it));
        if exports_nothing {
            self.export_as(exports, DEFAULT, ExprId::UNKNOWN, root);
        }
        self.out.file[exports].is_open |= !(is_plain || exports_nothing) || dialect.only_declares();
        if dialect.only_declares() {
            let top = self.out.add(Expr::Scope(ScopeId::TOP));
            self.out.file[exports].globs.push(top);
        }
    }

    fn source(&mut self, node: Node<'_>) -> Option<ExprId> {
        Some(self.out.module(unquoted(node.field("source")?)))
    }

    /// The export `name` of a module, which `token` stands for.
    fn imported(&mut self, module: ExprId, name: &str, token: Node<'_>) -> ExprId {
        let member = self.out.member(module, name);
        self.out.used(token, member, UseKind::Import)
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let scope = self.out.at.scope;
        if let Some(clause) = node.child("import_require_clause")
            && let Some((module, name)) = self.source(clause).zip(clause.first())
        {
            let whole = self.imported(module, WHOLE, name);
            self.out.alias(scope, name, whole);
        }
        let Some((module, clause)) = self.source(node).zip(node.child("import_clause")) else {
            return;
        };
        for part in clause.children() {
            match (part.kind(), part.first()) {
                ("identifier", _) => {
                    let default = self.imported(module, DEFAULT, part);
                    self.out.alias(scope, part, default);
                }
                ("namespace_import", Some(name)) => _ = self.out.alias(scope, name, module),
                _ => part.children().for_each(|it| self.specifier(it, Some(module), scope)),
            }
        }
    }

    /// `import Inner = Outer.Inner`.
    pub(super) fn import_alias(&mut self, node: Node<'_>) {
        if let Some((name, path)) = node.first().zip(node.children().nth(1)) {
            let value = self.reference(path, UseKind::Import);
            self.out.alias(self.out.at.scope, name, value);
        }
    }

    /// `name as alias`, in an import or an export.
    fn specifier(&mut self, node: Node<'_>, module: Option<ExprId>, scope: ScopeId) {
        let Some(name) = node.field("name") else { return };
        let value = match module {
            Some(module) => self.imported(module, unquoted(name), name),
            None => self.out.use_name(name, UseKind::Import),
        };
        self.out.alias(scope, node.field("alias").unwrap_or(name), value);
    }

    pub(super) fn export(&mut self, node: Node<'_>) {
        self.decorators(node);
        let (scope, first) = (self.out.at.scope, self.out.count());
        // All that a namespace declares is among its members.
        let exports = if scope == ScopeId::TOP { self.out.file.exports } else { scope };
        let module = self.source(node);
        if let Some(declaration) = node.field("declaration") {
            if !self.declaration(declaration, node) {
                self.read(declaration);
            }
            for id in self.out.declared_since(first) {
                let name = self.out.file[self.out.file[id].name].clone();
                let exported = if node.has("default") { DEFAULT } else { &name };
                let is_own = self.out.file[id].scope == scope && !name.is_empty();
                if is_own && self.out.latest(exports, exported).is_none() {
                    let value = self.out.named(&name, node.span().end);
                    self.export_as(exports, exported, value, node);
                }
            }
        } else if let Some((default, value)) = node.child("default").zip(node.field("value")) {
            self.exported_value(exports, default, value, node);
        } else if let Some(clause) = node.child("export_clause") {
            clause.children().for_each(|it| self.specifier(it, module, exports));
        } else if let Some(module) = module {
            match node.child("namespace_export").and_then(|it| it.tokens().last()) {
                Some(name) => _ = self.out.alias(exports, name, module),
                None => self.out.file[exports].globs.push(module),
            }
        } else if node.has("=") {
            let value = self.maybe(node.first());
            self.export_as(exports, WHOLE, value, node);
            self.out.file[exports].is_open = true;
        }
    }

    fn export_as(
        &mut self,
        exports: ScopeId,
        name: &str,
        value: ExprId,
        whole: Node<'_>,
    ) -> DeclId {
        let id = self.out.imply(exports, name, Kind::Alias, whole);
        self.out.file[id].value = Some(value);
        id
    }

    /// A name is exported as what it means. Any other value is declared by its export.
    fn exported_value(
        &mut self,
        exports: ScopeId,
        name: Node<'_>,
        value: Node<'_>,
        whole: Node<'_>,
    ) -> DeclId {
        let is_named =
            value.field("name").is_some() && (is_function(value) || value.kind() == "class");
        if value.kind() == "identifier" || is_named || required_module(value).is_some() {
            let value = self.read(value);
            self.label(name, value, whole);
            return self.out.alias(exports, name, value);
        }
        self.valued((exports, name, Kind::Variable), (None, Some(value)), whole)
    }

    /// `module.exports = ...`, `module.exports.name = ...` or `exports.name = ...`.
    pub(super) fn common_js_export(
        &mut self,
        whole: Node<'_>,
        left: Node<'_>,
        right: Node<'_>,
    ) -> Option<DeclId> {
        let (exports, name) = (self.out.file.exports, left.field("property")?);
        let id = if left.text() == "module.exports" {
            let (first, value) = (self.out.count(), self.read(right));
            let object = if let Expr::Declared(it) = self.out.file[value] {
                self.out.file[it].members
            } else {
                None
            };
            for key in self.out.declared_since(first).filter(|_| right.kind() == "object") {
                let is_own = Some(self.out.file[key].scope) == object;
                self.out.file[key].set(Flag::Exports, is_own);
            }
            self.label(name, value, whole);
            self.export_as(exports, WHOLE, value, whole)
        } else if matches!(left.field("object")?.text(), "exports" | "module.exports") {
            self.exported_value(exports, name, right, whole)
        } else {
            return None;
        };
        self.out.file[exports].is_open = true;
        Some(id)
    }

    /// The value of `require("m")` or of `import("m")`.
    pub(super) fn loaded_module(&mut self, call: Node<'_>) -> Option<ExprId> {
        if let Some(spelling) = required_module(call) {
            let module = self.out.module(spelling);
            return Some(self.out.member(module, WHOLE));
        }
        let module = self.out.module(argument_of(call, "import")?);
        Some(self.out.standard("Promise", &[module]))
    }

    /// The keys of the object in `vi.mock("m", () => ({ total }))` are the exports of that module.
    pub(super) fn mock_factory(&mut self, call: Node<'_>, arguments: &[ExprId]) {
        const MOCKERS: &[&str] =
            &["jest.doMock", "jest.mock", "jest.unstable_mockModule", "vi.doMock", "vi.mock"];
        let callee = call.field("function").map(Node::text).filter(|it| MOCKERS.contains(it));
        let Some((spelling, &factory)) =
            callee.and_then(|it| argument_of(call, it)).zip(arguments.get(1))
        else {
            return;
        };
        let Expr::Declared(factory) = self.out.file[factory] else { return };
        let mut made = self.out.file[factory].value.unwrap_or_default();
        // An asynchronous factory returns a promise of it.
        if let Expr::Standard { arguments, .. } = &self.out.file[made]
            && let Some(&Expr::Awaited(inner)) = arguments.first().map(|&it| &self.out.file[it])
        {
            made = inner;
        }
        let module = Expr::Module(self.out.name(spelling));
        self.out.expect(made, module);
    }

    /// What `declare module "m" { interface Pot {} }` declares is a part of that module's own.
    pub(super) fn augment(&mut self, name: Node<'_>, body: Node<'_>) {
        let module = self.out.module(unquoted(name));
        let declarations = body.children().map(|it| it.field("declaration").unwrap_or(it));
        for own in declarations
            .filter(|it| it.kind() == "interface_declaration")
            .filter_map(|it| it.field("name"))
        {
            let member = self.out.member(module, own.text());
            self.out.used(own, member, UseKind::Mention);
            self.out.amend(|found| found.kind = UseKind::Import);
        }
    }

    /// In a type, `import("m")` is the module itself.
    pub(super) fn module_as_type(&mut self, call: Node<'_>) -> Option<ExprId> {
        Some(self.out.module(argument_of(call, "import")?))
    }

    /// Reads a variable as an import, if its value is a module or a part of one.
    pub(super) fn required(&mut self, pattern: Node<'_>, value: Node<'_>, scope: ScopeId) -> bool {
        let awaited = value.first().filter(|_| value.kind() == "await_expression");
        let is_module = required_module(value.field("object").unwrap_or(value)).is_some()
            || awaited.is_some_and(|it| argument_of(it, "import").is_some());
        let is_plain = |part: Node<'_>| match part.field("value") {
            Some(local) => local.kind() == "identifier",
            None => part.kind() == "shorthand_property_identifier_pattern",
        };
        let is_list = pattern.kind() == "object_pattern" && pattern.children().all(is_plain);
        if !is_module || !(is_list || pattern.kind() == "identifier") {
            return false;
        }
        let module = self.reference(value, UseKind::Import);
        if !is_list {
            self.out.alias(scope, pattern, module);
        }
        for part in pattern.children() {
            let key = part.field("key").unwrap_or(part);
            let value = self.imported(module, unquoted(key), key);
            self.out.alias(scope, part.field("value").unwrap_or(part), value);
        }
        true
    }
}

fn required_module(call: Node<'_>) -> Option<&str> {
    argument_of(call, "require")
}

/// The literal string that a function of this name is called with.
fn argument_of<'t>(call: Node<'t>, function: &str) -> Option<&'t str> {
    call.field("function").filter(|it| it.text() == function)?;
    call.field("arguments")?.first().filter(|it| it.kind() == "string").map(unquoted)
}
