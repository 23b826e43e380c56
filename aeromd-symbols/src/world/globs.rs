//! Which of the globs that a file exports can give a name. A barrel can have thousands, and each importer would
//! otherwise look through them all.

use std::sync::Arc;

use aeromd_core::Task;
use aeromd_parse::symbols::{Expr, WHOLE};
use rustc_hash::FxHashMap;

use super::{FileId, World, locked};

/// The globs of one file, by their places.
#[derive(Default)]
pub(super) struct Givers {
    by_name: FxHashMap<Box<str>, Vec<usize>>,
    /// Those that can give what their own file does not declare.
    open: Vec<usize>,
}

impl World {
    /// The places of the globs that are worth asking for a name, in order.
    pub(crate) fn givers(&self, file: FileId, name: &str, task: &Task) -> Vec<usize> {
        let known = locked(&self.givers).get(&file).cloned();
        let givers = known.unwrap_or_else(|| {
            let givers = Arc::new(self.index_globs(file, task));
            locked(&self.givers).extend(task.check().is_ok().then(|| (file, givers.clone())));
            givers
        });
        let mut places =
            [givers.by_name.get(name).map_or(&[][..], Vec::as_slice), &givers.open].concat();
        places.sort_unstable();
        places.dedup();
        places
    }

    fn index_globs(&self, file: FileId, task: &Task) -> Givers {
        let (symbols, mut givers) = (self.symbols(file, task), Givers::default());
        for (place, &glob) in symbols[symbols.exports].globs.iter().enumerate() {
            let module = match symbols[glob] {
                Expr::Module(spelling) => Some(self.module(file, &symbols[spelling]).1),
                _ => None,
            };
            let targets = module.as_ref().map_or(&[][..], |it| it.files());
            givers.open.extend(targets.is_empty().then_some(place));
            for source in targets.iter().map(|&it| self.symbols(it, task)) {
                let exports = &source[source.exports];
                let is_open = exports.is_open
                    || !exports.globs.is_empty()
                    || source
                        .name(WHOLE)
                        .is_some_and(|it| !source.declared(source.exports, it).is_empty());
                givers.open.extend(is_open.then_some(place));
                for (_, declaration) in
                    source.declarations().filter(|it| it.1.scope == source.exports)
                {
                    givers
                        .by_name
                        .entry(Box::from(&*source[declaration.name]))
                        .or_default()
                        .push(place);
                }
            }
        }
        givers
    }
}
