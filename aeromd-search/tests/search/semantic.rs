use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use aeromd_core::{MemoryStore, ProviderError, Store, Task};
use aeromd_graph::{Snapshot, Workspace};
use aeromd_search::{Embedder, Mode, Query, Ranking, SearchError, Searcher, Semantic};

use crate::{ids, snapshot};

/// Knows two topics, and counts the texts that it is given.
#[derive(Default)]
struct Topics(AtomicUsize);

fn vector(text: &str) -> Vec<f32> {
    let count = |words: [&str; 2]| {
        words.iter().map(|word| text.matches(word).count()).sum::<usize>() as f32
    };
    vec![count(["dog", "puppy"]), count(["money", "invoice"]), 0.1]
}

impl Embedder for Topics {
    fn id(&self) -> &str {
        "topics"
    }

    fn embed(&self, texts: &[String], _: &Task) -> Result<Vec<Vec<f32>>, ProviderError> {
        self.0.fetch_add(texts.len(), Ordering::Relaxed);
        Ok(texts.iter().map(|text| vector(text)).collect())
    }
}

/// A semantic search by a new process, and how many passages it had to embed.
fn search(store: &MemoryStore, snapshot: &Snapshot, budget: usize) -> (Ranking, usize) {
    let model = Arc::new(Topics::default());
    let semantic = Semantic::new(model.clone()).with_store(Arc::new(store.clone())).budget(budget);
    let query = Query::new("puppy").mode(Mode::Semantic);
    let ranking =
        Searcher::default().with_semantic(semantic).search(snapshot, &query, &Task::default());
    (ranking.unwrap(), model.0.load(Ordering::Relaxed) - 1)
}

const FILES: [(&str, &str); 3] =
    [("a.md", "an invoice"), ("b.md", "a dog"), ("c.md", "puppy money")];

#[test]
fn embedding_is_budgeted_and_resumed_across_runs() {
    let (store, snapshot) = (MemoryStore::default(), snapshot(&FILES));
    let (first, embedded) = search(&store, &snapshot, 2);
    assert_eq!((ids(&first), embedded), (vec!["c.md"], 2), "what shares a word goes first");
    assert_eq!(first.semantic.map(|it| (it.embedded_passages, it.total_passages)), Some((2, 6)));
    assert!(!first.coverage.is_complete());

    let (second, embedded) = search(&store, &snapshot, 9);
    assert_eq!((ids(&second), embedded), (vec!["b.md", "c.md", "a.md"], 4));
    assert!(second.coverage.is_complete() && second.provider == "topics");
    assert_eq!(search(&store, &snapshot, 9), (second, 0));
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let (store, snapshot) = (MemoryStore::default(), snapshot(&FILES));
    let (sound, _) = search(&store, &snapshot, 9);
    let name = store.names().unwrap().remove(0);
    let bytes = store.read(&name).unwrap().unwrap();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x40;
        for damaged in [&flipped, &bytes[..at]] {
            store.write(&name, damaged).unwrap();
            assert_eq!(search(&store, &snapshot, 9), (sound.clone(), 6));
        }
    }
}

#[test]
fn vectors_of_old_texts_do_not_pile_up() {
    let store = MemoryStore::default();
    for edit in 0..50 {
        let workspace =
            Workspace::from_files([("a.md", format!("dog {edit}")), ("b.md", "money".into())]);
        assert_eq!(
            search(&store, &workspace.unwrap().snapshot(), 9).1,
            if edit == 0 { 4 } else { 1 }
        );
    }
    assert!(store.names().unwrap().len() <= 5);
}

#[test]
fn without_a_model_semantic_is_unavailable_and_hybrid_says_that_it_fell_back() {
    let searcher = Searcher::default()
        .with_semantic_loader(|_| Err(ProviderError::Unavailable("press F9".into())));
    let snapshot = snapshot(&FILES);
    let ask = |mode| searcher.search(&snapshot, &Query::new("dog").mode(mode), &Task::default());
    assert!(
        matches!(ask(Mode::Semantic), Err(SearchError::Provider(ProviderError::Unavailable(how))) if how == "press F9")
    );
    let hybrid = ask(Mode::Hybrid).unwrap();
    assert_eq!(
        (ids(&hybrid), hybrid.mode, hybrid.fallback.as_deref()),
        (vec!["b.md"], Mode::Relevance, Some("press F9"))
    );
}

#[test]
fn a_host_can_hand_in_its_vectors() {
    let (semantic, snapshot, task) =
        (Semantic::handed_in("worker"), snapshot(&FILES), Task::default());
    let searcher = Searcher::default().with_semantic(semantic.clone());
    let texts = searcher.unembedded(&snapshot, 9, &task).unwrap();
    semantic.insert(&texts, texts.iter().map(|it| vector(&it.text)).collect()).unwrap();
    let query = Query::new("puppy").mode(Mode::Hybrid).vector(vector("puppy"));
    assert_eq!(ids(&searcher.search(&snapshot, &query, &task).unwrap()), ["c.md", "b.md", "a.md"]);

    for wrong in [vec![], vec![vec![1.0]], vec![vec![f32::NAN; 3]]] {
        assert!(matches!(semantic.insert(&texts[..1], wrong), Err(ProviderError::Failed(_))));
    }
}
