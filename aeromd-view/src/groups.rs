use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::ViewNode;

/// A region of a drawing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// What its nodes call it.
    pub name: Arc<str>,
    /// The last two segments of that, if they tell it from the others.
    pub label: String,
    /// A hue in degrees, far from those of the groups next to it.
    pub hue: usize,
}

impl Group {
    pub(super) fn all(nodes: &[ViewNode]) -> Vec<Self> {
        let names: BTreeSet<_> =
            nodes.iter().map(|node| &node.group).filter(|it| !it.is_empty()).collect();
        let mut uses = BTreeMap::new();
        names.iter().for_each(|name| *uses.entry(ending(name)).or_insert(0) += 1);
        let group = |(n, name): (usize, &Arc<str>)| {
            let label = if uses[ending(name)] == 1 { ending(name) } else { name };
            Self { name: name.clone(), label: label.into(), hue: (210 + n * 137) % 360 }
        };
        names.iter().copied().enumerate().map(group).collect()
    }
}

fn ending(name: &str) -> &str {
    &name[name.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1)..]
}

/// For each path, the deepest folder above it that holds at least `least` of the paths that no
/// deeper one took. The rest get the empty name. So there are at most `len / least + 1` groups.
pub(super) fn by_folder<'a>(paths: &[&'a str], least: usize) -> Vec<&'a str> {
    let parent = |path: &'a str| path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut waiting: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (place, path) in paths.iter().enumerate() {
        waiting.entry(parent(path)).or_default().push(place);
    }
    let mut groups = vec![""; paths.len()];
    // A folder sorts before all that it holds, so this goes from the leaves up.
    while let Some((folder, places)) = waiting.pop_last().filter(|(folder, _)| !folder.is_empty()) {
        if places.len() >= least {
            places.into_iter().for_each(|place| groups[place] = folder);
        } else {
            waiting.entry(parent(folder)).or_default().extend(places);
        }
    }
    groups
}
