use std::sync::Arc;

use aeromd_core::{
    CancelToken, Interrupted, Language, Position, ProviderError, Range, Task, WorkspacePath,
};
use aeromd_graph::Snapshot;
use aeromd_ide::{IdeError, LanguageProvider, Located, Location, Navigator, Place};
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
    let in_typescript = navigator.diagnostics(&snapshot, "b.ts", &task);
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

fn lines(locations: &[Location]) -> Vec<u32> {
    locations.iter().map(|it| it.range.start.line).collect()
}

#[test]
fn the_symbol_graph_answers_where_no_provider_is_set() {
    let text = "class A { go() {} }\nclass B extends A { go() {} }\nnew A().go()\nother.go()";
    let (snapshot, navigator, task) =
        (open(&[("a.ts", text)]), Navigator::default(), Task::default());
    let at = Place::new(&snapshot, "a.ts", Position::new(2, 8)).unwrap();
    assert_eq!(lines(&navigator.definitions(&at, &task).unwrap().locations), [0]);
    assert_eq!(lines(&navigator.implementations(&at, &task).unwrap().locations), [1]);
    let found = navigator.references(&at, &task).unwrap();
    assert_eq!(
        (lines(&found.locations), lines(&found.unconfirmed), found.complete),
        (vec![0, 2], vec![3], true)
    );
}

#[test]
fn a_use_that_a_provider_misses_makes_its_answer_incomplete() {
    struct Hasty;
    impl LanguageProvider for Hasty {
        fn name(&self) -> &str {
            "hasty"
        }

        fn references(&self, _: &Place, _: &Task) -> Result<Located, IdeError> {
            let mut found = Located::default();
            found.complete = true;
            Ok(found)
        }
    }
    let snapshot = open(&[("a.ts", "function go() {}\ngo()")]);
    let navigator = Navigator::default().with_provider(Language::TypeScript, Arc::new(Hasty));
    let found = navigator.references(&place(&snapshot, "a.ts", "go"), &Task::default()).unwrap();
    assert_eq!(
        (lines(&found.unconfirmed), found.complete, found.concerns.len()),
        (vec![1], false, 1)
    );
}
