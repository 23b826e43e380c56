use super::Reader;
use crate::symbols::{CALL, DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a declaration.
    pub(super) fn declaration(&mut self, node: Node<'_>) -> bool {
        match (node.kind(), node.field("name")) {
            ("package_clause" | "import_declaration", _) => {}
            ("function_declaration", Some(name)) => {
                let id = self.declare(ScopeId::TOP, name, Kind::Function, node);
                self.function(id, node);
            }
            ("method_declaration", Some(name)) => {
                let scope = self.method_scope(node);
                let id = self.declare(scope, name, Kind::Function, node);
                self.function(id, node);
            }
            ("type_declaration", _) => {
                node.children().for_each(|spec| self.named_type(spec, whole(node, spec)));
            }
            ("var_declaration" | "const_declaration", _) => {
                let mut repeated = None;
                for spec in node.child("var_spec_list").unwrap_or(node).children() {
                    self.variables(spec, whole(node, spec), &mut repeated);
                }
            }
            _ => return false,
        }
        true
    }

    /// Its doc comment is the run of comments on the lines just above it.
    pub(super) fn declare(
        &mut self,
        scope: ScopeId,
        name: Node<'_>,
        kind: Kind,
        node: Node<'_>,
    ) -> DeclId {
        let id = match name.text() {
            "_" => self.out.imply(scope, "", kind, node),
            _ => self.out.declare(scope, name, kind, node),
        };
        let is_doc = |comment: &Node<'_>| {
            let (before, after) = comment.surroundings();
            let gap = &after[..after.len() - after.trim_start().len()];
            let before = before.trim_end_matches([' ', '\t']);
            comment.is_comment()
                && gap.matches('\n').count() <= 1
                && (before.is_empty() || before.ends_with('\n'))
        };
        let declaration = &mut self.out.file[id];
        for comment in
            node.earlier().take_while(is_doc).filter(|it| !it.text().starts_with("//go:"))
        {
            declaration.doc.get_or_insert(comment.span()).start = comment.span().start;
        }
        declaration.set(Flag::Private, !name.text().starts_with(char::is_uppercase));
        id
    }

    /// The members of a method's type if that stands above it, and otherwise of an extension.
    fn method_scope(&mut self, method: Node<'_>) -> ScopeId {
        let mut names = method.field("receiver").into_iter().flat_map(Node::descendants);
        let Some(owner) = names.find(|it| it.kind() == "type_identifier") else {
            return self.out.new_scope(None);
        };
        if let Some(&scope) = self.method_scopes.get(owner.text()) {
            return scope;
        }
        // It has a scope to itself, so that its name still means the type.
        let apart = self.out.new_scope(None);
        let id = self.out.declare(apart, owner, Kind::Extension, method);
        self.out.file[id].annotation = Some(self.out.named(owner.text(), 0));
        self.out.file[id].signature.end = method.field("receiver").unwrap_or(owner).span().end;
        let scope = self.out.new_scope(Some(id));
        self.method_scopes.insert(owner.text().into(), scope);
        scope
    }

    fn named_type(&mut self, spec: Node<'_>, whole: Node<'_>) {
        let Some((name, written)) = spec.field("name").zip(spec.field("type")) else {
            self.children(spec);
            return;
        };
        let kind = match (spec.kind(), written.kind()) {
            ("type_alias", _) => Kind::TypeAlias,
            (_, "interface_type") => Kind::Interface,
            _ => Kind::Struct,
        };
        let id = self.declare(self.out.at.scope, name, kind, whole);
        let is_top = self.out.at.scope == ScopeId::TOP;
        self.scoped(|reader| {
            reader.type_parameters(id, spec);
            if kind == Kind::TypeAlias {
                reader.out.file[id].annotation = Some(reader.written(written));
                return;
            }
            let members = reader.out.new_scope(Some(id));
            reader.method_scopes.extend(is_top.then(|| (name.text().into(), members)));
            match written.kind() {
                "struct_type" | "interface_type" => reader.members(id, members, written),
                "function_type" => {
                    let call = reader.out.imply(members, CALL, Kind::Function, written);
                    reader.function(call, written);
                }
                _ => reader.out.file[id].bases = [reader.written(written)].into(),
            }
        });
    }

    fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let mut all = Vec::new();
        for group in node.field("type_parameters").into_iter().flat_map(Node::children) {
            let bound = group.field("type").map(|it| self.written(it));
            for name in group.fields("name") {
                let id = self.out.declare(self.out.at.scope, name, Kind::TypeParameter, name);
                self.out.file[id].bases = bound.into_iter().collect();
                all.push(id);
            }
        }
        self.out.file[owner].type_parameters = all.into();
    }

    /// Reads a function, a method, a function literal or a function's type.
    pub(super) fn function(&mut self, id: DeclId, node: Node<'_>) {
        let outer = self.out.at;
        self.out.enter_function(id);
        self.type_parameters(id, node);
        let receiver = node.field("receiver");
        // In `(s *Stack[T])`, `T` is declared and not used.
        let generic = receiver
            .into_iter()
            .flat_map(Node::descendants)
            .find(|it| it.kind() == "type_arguments");
        if let Some(arguments) = generic {
            let declare = |it| self.out.declare(self.out.at.scope, it, Kind::TypeParameter, it);
            self.out.file[id].type_parameters = arguments.children().map(declare).collect();
        }
        let from = node.field("body").map_or(u32::MAX, |body| body.span().start);
        let mut parameters = self.parameters(receiver, from);
        parameters.iter().for_each(|&it| self.out.file[it].set(Flag::Receiver, true));
        parameters.extend(self.parameters(node.field("parameters"), from));
        self.out.file[id].parameters = parameters.into();

        let results: Vec<_> = match node.field("result") {
            Some(only) if only.kind() != "parameter_list" => vec![self.written(only)],
            list => self
                .parameters(list, from)
                .iter()
                .filter_map(|&it| self.out.file[it].annotation)
                .collect(),
        };
        self.out.file[id].annotation = Some(match results[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.out.add(Expr::Tuple(results.into())),
        });
        if let Some(body) = node.field("body") {
            self.out.enter_body(id, body);
            self.children(body);
        }
        self.out.at = outer;
    }

    /// They are visible `from` the body on, so one can be named like its type's package.
    fn parameters(&mut self, list: Option<Node<'_>>, from: u32) -> Vec<DeclId> {
        let (scope, mut all) = (self.out.at.scope, Vec::new());
        for group in list.into_iter().flat_map(Node::children) {
            let is_rest = group.kind() == "variadic_parameter_declaration";
            let written = group.field("type").map_or(ExprId::UNKNOWN, |it| self.written(it));
            let written = if is_rest { self.out.standard("__Slice", &[written]) } else { written };
            let declare = |name| self.out.declare(scope, name, Kind::Parameter, group);
            let mut ids: Vec<_> = group.fields("name").map(declare).collect();
            if ids.is_empty() {
                ids.push(self.out.anonymous(Kind::Parameter, group));
            }
            for &id in &ids {
                let parameter = &mut self.out.file[id];
                (parameter.annotation, parameter.visible_from) = (Some(written), from);
                parameter.set(Flag::Rest, is_rest);
            }
            all.append(&mut ids);
        }
        all
    }

    /// A constant with no value has the type or the value that is `repeated` from the one before.
    fn variables(&mut self, spec: Node<'_>, whole: Node<'_>, repeated: &mut Option<ExprId>) {
        let (scope, names) = (self.out.at.scope, Vec::from_iter(spec.fields("name")));
        let annotation = spec.field("type").map(|it| self.written(it));
        let values = self.values(spec.field("value"), names.len());
        if spec.field("value").is_some() {
            *repeated =
                annotation.map(|it| self.out.add(Expr::Typed(it))).or(values.first().copied());
        }
        for (place, &name) in names.iter().enumerate() {
            let id = self.declare(
                scope,
                name,
                Kind::Variable,
                if names.len() > 1 { name } else { whole },
            );
            let variable = &mut self.out.file[id];
            variable.annotation = annotation;
            variable.value = values.get(place).copied().or(*repeated).or(Some(ExprId::UNKNOWN));
            variable.visible_from = if scope == ScopeId::TOP { 0 } else { spec.span().end };
        }
    }
}

/// A declaration that is alone after its keyword takes the keyword in.
fn whole<'t>(declaration: Node<'t>, spec: Node<'t>) -> Node<'t> {
    if declaration.has("(") || declaration.has("var_spec_list") { spec } else { declaration }
}
