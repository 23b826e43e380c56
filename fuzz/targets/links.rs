//! Markdown's links and anchors, and all that an editor can ask at a place among them.
#![no_main]

use aeromd::ide::{self, Place};
use aeromd::{CheckOptions, Edit, LineIndex, Workspace};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let snapshot =
        Workspace::from_files([("a.md", text), ("b/c.md", "# A\n[[a#a]]")]).unwrap().snapshot();
    let Ok(source) = snapshot.read("a.md") else { return };
    let (text, facts) = (source.as_str(), snapshot.facts("a.md").unwrap());
    let references = facts.references().iter().flat_map(|it| [it.span(), it.target_span()]);
    for span in references.chain(facts.anchors().all().iter().map(|it| it.span())) {
        assert!(text.get(span.bytes()).is_some(), "{span:?}");
    }
    snapshot.check(&CheckOptions::default());
    snapshot.plan(Edit::moves([("a.md", "b/d.md")])).ok();

    let cursor = text.find('@').unwrap_or(text.len() / 2);
    let at = Place::new(&snapshot, "a.md", LineIndex::new(text).position(cursor as u32)).unwrap();
    ide::hover(&at).unwrap();
    snapshot.uses(&at).ok();
    ide::complete(&at, 5).unwrap();
    snapshot.plan(Edit::rename(&at, "New")).ok();
});
