//! Chooses the folders that a first drawing opens.

use aeromd_core::{FileKind, Order};

use super::Part;
use crate::NodeKind;

/// A first drawing has about this many parts at most.
const ROOM: usize = 44;
/// One with fewer than this has room for any folder of code.
const BARE: usize = 16;
/// A folder with this share of the whole is no one part of it.
const LARGE_SHARE: f32 = 0.35;

/// Marks every folder if there is room for it, and else those that hold much of the whole.
pub(super) fn mark_main_folders(parts: &mut [Part]) {
    let mut weights: Vec<_> = parts.iter().map(own_weight).collect();
    for (place, part) in parts.iter().enumerate().rev() {
        if let Some(parent) = part.parent {
            weights[parent] += weights[place];
        }
    }
    let least = if parts.len() <= ROOM { 0.0 } else { weights[0] * LARGE_SHARE };
    let mut folders = Vec::from_iter(1..parts.len());
    folders.order_by(|&a, &b| weights[b].total_cmp(&weights[a]));

    parts[0].is_main = true;
    let mut shown = parts[0].children.len();
    for folder in folders {
        let Part { parent, children, nodes, .. } = &parts[folder];
        let is_code = weights[folder] > *nodes as f32 / 2.0;
        let room = match weights[folder] >= least {
            true => ROOM,
            false if is_code => BARE,
            false => 0,
        };
        let is_shown = parent.is_some_and(|parent| parts[parent].is_main);
        let has_parts = children.first().is_some_and(|&child| !parts[child].is_run);
        if is_shown && has_parts && shown + children.len() <= room {
            shown += children.len();
            parts[folder].is_main = true;
        }
    }
}

/// Beside code, pages, tests and the like are many and say little about how a repository is built.
fn own_weight(part: &Part) -> f32 {
    match part.kind {
        _ if part.is_test || part.aside.is_some() => 0.1,
        NodeKind::File(language) if language.info().kind == FileKind::Code => 1.0,
        NodeKind::Folder => 0.0,
        _ => 0.2,
    }
}
