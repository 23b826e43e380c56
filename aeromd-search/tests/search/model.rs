use std::io::Cursor;
use std::sync::Mutex;

use aeromd_core::Task;
use aeromd_core::http::{Request, Response, Transport, TransportError};
use aeromd_search::{Embedder, LocalModel, LocalModelError, PinnedModel};

/// Redirects once, and then sends the start of a file.
struct BrokenHub {
    location: &'static str,
    asked: Mutex<Vec<String>>,
}

impl Transport for BrokenHub {
    fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let mut asked = self.asked.lock().unwrap();
        asked.push(request.url.clone());
        let status = if asked.len() == 1 { 307 } else { 200 };
        Ok(Response::new(
            status,
            vec![("Location".into(), self.location.into())],
            Cursor::new("{\"vers"),
        ))
    }
}

#[test]
fn a_cut_download_leaves_nothing_to_trust() {
    let folder = tempfile::tempdir().unwrap();
    let model = PinnedModel::new(folder.path()).hub("https://hub.invalid/");
    let hub = BrokenHub { location: "/cdn", asked: Mutex::default() };
    assert!(matches!(
        model.download(&hub, &Task::default()),
        Err(LocalModelError::Checksum("tokenizer.json"))
    ));
    assert_eq!(hub.asked.lock().unwrap()[1], "https://hub.invalid/cdn");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let hub = BrokenHub { location: "http://plain.invalid/", asked: Mutex::default() };
    assert!(matches!(model.download(&hub, &Task::default()), Err(LocalModelError::Refused(307))));
}

#[test]
fn files_that_are_no_model_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(LocalModel::open(folder.path()), Err(LocalModelError::File { .. })));
    for name in ["model.onnx", "tokenizer.json"] {
        std::fs::write(folder.path().join(name), "{}").unwrap();
    }
    assert!(matches!(LocalModel::open(folder.path()), Err(LocalModelError::Unsupported(_))));
    assert!(matches!(PinnedModel::new(folder.path()).open(), Err(LocalModelError::Checksum(_))));
}

#[test]
#[ignore = "needs the model in `AEROMD_TEST_MODEL`, and Python with onnxruntime and tokenizers"]
fn embeddings_agree_with_the_reference_runtime() {
    let folder = std::env::var("AEROMD_TEST_MODEL").unwrap();
    let long = "def add_item(self, item):\n    self.items.append(item)\n".repeat(40);
    let texts =
        ["How do I renew a session?", "Crème brûlée, 数据库 & 😀", "", &long].map(String::from);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference_embeddings.py");
    let reference = std::process::Command::new("python3")
        .args([script, &folder])
        .args(&texts)
        .output()
        .unwrap();
    assert!(reference.status.success(), "{}", String::from_utf8_lossy(&reference.stderr));
    let expected: [Vec<f32>; 4] = serde_json::from_slice(&reference.stdout).unwrap();

    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for model in [PinnedModel::new(&folder).open().unwrap(), LocalModel::open(&folder).unwrap()] {
        for (ours, theirs) in model.embed(&texts, &Task::default()).unwrap().iter().zip(&expected) {
            let cosine = dot(ours, theirs) / (dot(ours, ours) * dot(theirs, theirs)).sqrt();
            assert!(ours.len() == 384 && cosine >= 0.999, "{cosine}");
        }
    }
}
