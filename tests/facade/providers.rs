use std::sync::Arc;

use aeromd::ide::{Document, Draft, IdeError, LanguageProvider, Located, Location, Place};
use aeromd::parse::{Symbol, SymbolKind};
use aeromd::{
    CancelToken, Edit, Error, FileGraph, Interrupted, Language, Position, ProviderError, Range,
    Snapshot, Task, WorkspacePath,
};
use serde_json::json;

use crate::{Host, builder, lines, open, place};

fn provided(
    files: &[(&str, &str)],
    language: Language,
    provider: impl LanguageProvider + 'static,
) -> Snapshot {
    builder(files.iter().copied()).provider(language, Arc::new(provider)).open().unwrap().snapshot()
}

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
        _: &FileGraph,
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
fn a_providers_failure_is_not_hidden() {
    let files = [("a.py", "def f(x): x.f()"), ("own.py", "def g(): ..."), ("b.ts", "x")];
    let cancel = CancelToken::default();
    let task = Task::default().cancelled_by(cancel.clone());
    let snapshot = provided(&files, Language::Python, Editor(cancel)).with_task(task);
    let outline = |path| {
        let (outline, provider) = snapshot.outline(path).unwrap();
        (outline.symbols[0].name.clone(), outline.symbols[0].parent, provider)
    };
    assert_eq!(
        [outline("own.py"), outline("a.py")],
        [("theirs".into(), None, "editor"), ("f".into(), None, "tree-sitter")]
    );
    let at = place(&snapshot, "a.py", "f(x");
    assert!(matches!(snapshot.definition(&at), Err(Error::Provider(ProviderError::Failed(_)))));
    assert!(matches!(
        snapshot.diagnostics("b.ts"),
        Err(Error::Provider(ProviderError::Unavailable(_)))
    ));
    // It offers no rename, so the graph makes one.
    assert_eq!(snapshot.plan(Edit::rename("g", "h")).unwrap().plan.edits.len(), 1);
    assert!(matches!(snapshot.uses(&at), Err(Error::Interrupted(Interrupted::Cancelled))));
}

#[test]
fn a_place_must_be_in_its_file() {
    let snapshot = open(&[("a.py", "'😀'")]);
    for position in [Position::new(0, 2), Position::new(0, 5), Position::new(1, 0)] {
        assert!(matches!(Place::new(&snapshot, "a.py", position), Err(IdeError::Position { .. })));
    }
}

const SHAPES: &str =
    "class A { go() {} }\nclass B extends A { go() {} }\nnew A().go()\nother.go()\nthird.go()";

#[test]
fn the_symbol_graph_answers_where_no_provider_is_set() {
    let host = Host::new(&[("a.ts", SHAPES)]);
    let lines = |tool, list: &str| {
        let found =
            host.call(tool, json!({"path": "a.ts", "position": {"line": 2, "character": 8}}));
        Vec::from_iter(
            found[list].as_array().unwrap().iter().map(|it| it["range"]["start"]["line"].clone()),
        )
    };
    assert_eq!(lines("get_definition", "locations"), [0]);
    assert_eq!(lines("get_implementations", "locations"), [1]);
    assert_eq!(lines("get_symbol_references", "locations"), [0, 2]);
    assert_eq!(lines("get_symbol_references", "unconfirmed"), [3, 4]);
}

/// Knows one use on the fourth line, and renames only where it is asked.
struct Hasty;

impl LanguageProvider for Hasty {
    fn name(&self) -> &str {
        "hasty"
    }

    fn references(&self, at: &Place, _: &Task) -> Result<Located, IdeError> {
        let range = Range { start: Position::new(3, 6), end: Position::new(3, 8) };
        Ok(vec![Location::new(Document::Path(at.path.clone()), range)].into())
    }

    fn rename(&self, at: &Place, new_name: &str, _: &Task) -> Result<Draft, IdeError> {
        let (mut draft, end) = (Draft::default(), Position::new(0, at.position.character + 2));
        draft.edit(&at.path, Range { start: at.position, end }, new_name);
        Ok(draft)
    }
}

#[test]
fn a_provider_settles_what_the_graph_leaves_unresolved_and_hides_nothing() {
    let found = provided(&[("a.ts", SHAPES)], Language::TypeScript, Hasty).uses("A.go").unwrap();
    let [certain, unresolved] = [found.sites, found.unresolved]
        .map(|sites| Vec::from_iter(sites.iter().map(|it| it.range.start.line)));
    assert_eq!((certain, unresolved), (vec![2, 3], vec![4]));
    assert_eq!(lines(&open(&[("a.ts", SHAPES)]).definition("A.go").unwrap().locations), "a.ts:1");
}

#[test]
fn a_providers_rename_is_proved_too() {
    let files = [("a.ts", "export function go() {}"), ("b.ts", "\nimport { go } from './a'")];
    let preview =
        provided(&files, Language::TypeScript, Hasty).plan(Edit::rename("go", "run")).unwrap();
    assert_eq!(Vec::from_iter(preview.concerns.iter().map(|it| it.path.as_str())), ["b.ts"]);
}
