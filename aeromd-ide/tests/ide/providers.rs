use std::sync::Arc;

use aeromd_core::{
    CancelToken, Interrupted, Language, Position, ProviderError, Range, Task, WorkspacePath,
};
use aeromd_graph::Snapshot;
use aeromd_ide::{IdeError, LanguageProvider, Located, Navigator, Place};
use aeromd_parse::{Symbol, SymbolKind};

use crate::{open, place};

/// Fails at definitions, answers references too late, and outlines only `own.py`.
struct Editor(CancelToken);

impl LanguageProvider for Editor {
    fn name(&self) -> &str {
        "editor"
    }

    fn definitions(&self, _: &Place, _: &Task) -> Result<Located, IdeError> {
        Err(ProviderError::Failed("it crashed".into()).into())
    }

    fn references(&self, _: &Place, _: &Task) -> Result<Located, IdeError> {
        self.0.cancel();
        Ok(Located::default())
    }

    fn outline(
        &self,
        _: &Snapshot,
        file: &WorkspacePath,
        _: &Task,
    ) -> Result<Vec<Symbol>, IdeError> {
        let symbol = Symbol::new(
            "theirs".into(),
            SymbolKind::Class,
            Range::default(),
            Range::default(),
            Some(7),
        );
        Ok(Vec::from_iter((file == "own.py").then_some(symbol)))
    }
}

#[test]
fn a_hosts_provider_answers_alone() {
    let snapshot = open(&[("a.py", "def f(): f()"), ("own.py", "def g(): ..."), ("b.ts", "x")]);
    let cancel = CancelToken::default();
    let navigator =
        Navigator::default().with_provider(Language::Python, Arc::new(Editor(cancel.clone())));
    let (at, task) = (place(&snapshot, "a.py", "f()"), Task::default().cancelled_by(cancel));

    let outline = |path| {
        let (outline, provider) =
            navigator.outline(&snapshot, snapshot.path(path).unwrap(), &task).unwrap();
        (outline.symbols[0].name.clone(), outline.symbols[0].parent, provider)
    };
    assert_eq!(
        [outline("own.py"), outline("a.py")],
        [("theirs".into(), None, "editor"), ("f".into(), None, "tree-sitter")]
    );
    assert!(matches!(
        navigator.definitions(&at, &task),
        Err(IdeError::Provider(ProviderError::Failed(_)))
    ));
    assert!(matches!(
        navigator.plan_rename(&at, "g", &task),
        Err(IdeError::Provider(ProviderError::Unavailable(_)))
    ));
    let in_typescript = navigator.definitions(&place(&snapshot, "b.ts", "x"), &task);
    assert!(matches!(in_typescript, Err(IdeError::Provider(ProviderError::Unavailable(_)))));
    assert!(matches!(
        navigator.references(&at, &task),
        Err(IdeError::Provider(ProviderError::Interrupted(Interrupted::Cancelled)))
    ));
}

#[test]
fn a_place_must_be_in_its_file() {
    let snapshot = open(&[("a.py", "'😀'")]);
    for position in [Position::new(0, 2), Position::new(0, 5), Position::new(1, 0)] {
        assert!(matches!(Place::new(&snapshot, "a.py", position), Err(IdeError::Position { .. })));
    }
}
