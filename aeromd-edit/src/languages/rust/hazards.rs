//! What a move of Rust items can break, though every name follows.

use super::declarations::{parent_of, path_of};
use super::tree::{Declaration, conditions, is_public};
use super::{Rust, attributes, visibility};
use crate::languages::Relocating;
use crate::relocation::Relocation;
use crate::text::Text;

pub(super) fn list(relocation: &mut Relocation<'_>) {
    list_module_differences(relocation);
    attributes::list_parted_names(relocation);
    list_includes(relocation);
}

/// The new module can be in other builds than the old one, or hidden from other crates.
fn list_module_differences(relocation: &mut Relocation<'_>) {
    let (from, to, snapshot) =
        (relocation.from.clone(), relocation.to.clone(), relocation.graph.snapshot());
    let is_declared = Declaration::of(snapshot, &to).is_some();
    if is_declared && conditions(snapshot, &from) != conditions(snapshot, &to) {
        let message = "its module has other `cfg` conditions than the old one; check each build";
        relocation.doubt(&to, 0..0, message);
    }
    // A new module can be seen as far as its parent.
    let parent = parent_of(snapshot, &from, &to).filter(|_| !is_declared).map(|it| it.0);
    let leaves_the_api = path_of(relocation, &from).root.name() == "lib.rs"
        && !Rust.is_front(snapshot, &from)
        && is_public(snapshot, &from)
        && !is_public(snapshot, parent.as_ref().unwrap_or(&to))
        && relocation.names().iter().any(|it| visibility::is_public(relocation, it));
    if leaves_the_api {
        let message =
            "other crates cannot name this module; make it public, or re-export what moves";
        relocation.doubt(&to, 0..0, message);
    }
}

/// A file that takes in the text of one of the two compiles it elsewhere, as a build script does.
fn list_includes(relocation: &mut Relocation<'_>) {
    let (graph, files) = (relocation.graph, [relocation.from.clone(), relocation.to.clone()]);
    for includer in graph.holders("include", relocation.task) {
        // The search for the moved names has listed each file that cannot be read.
        let Ok(source) = graph.snapshot().read(includer) else { continue };
        let text = Text::new(graph.snapshot(), includer, source.as_str(), relocation.task);
        for path in graph.snapshot().paths_in(&text) {
            let bytes = path.span().bytes();
            if path.place().is_some_and(|it| files.contains(it))
                && text.before(bytes.start).trim_end_matches('"').trim_end().ends_with("include!(")
            {
                let message = "this compiles the file a second time; check that it still builds";
                relocation.doubt(includer, bytes, message);
            }
        }
    }
}
