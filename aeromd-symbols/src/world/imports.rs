//! The imports of a file and where they lead, with no parse.

use aeromd_core::Range;
use aeromd_parse::{Binding, Reference};

use super::{FileId, World};

/// One name that a file takes from another, or the whole of that.
#[derive(Clone, Copy)]
pub(crate) struct Import<'a> {
    pub(crate) reference: &'a Reference,
    /// There is none for `import a.b` and its like.
    pub(crate) binding: Option<&'a Binding>,
    pub(crate) target: Option<FileId>,
    /// Whether the name is that of a module, which is then the target.
    pub(crate) is_of_a_module: bool,
}

impl World {
    /// Those with no binding, and those whose binding `is_wanted` accepts. A file has none if it has
    /// no [glance](Self::glance).
    pub(crate) fn imports_of(
        &self,
        file: FileId,
        is_wanted: fn(&Binding) -> bool,
    ) -> Vec<Import<'_>> {
        let path = &self.file(file).path;
        let (Some(glance), Ok(facts)) = (self.glance(file), self.snapshot.facts(path)) else {
            return Vec::new();
        };
        let evidence = self.snapshot.references(path).map(|it| it.items).unwrap_or_default();
        let target_at = |range: Range| {
            let found = evidence
                .get(evidence.partition_point(|it| it.range.start < range.start))
                .filter(|it| it.range == range)?;
            self.find(found.resolution.target()?).filter(|&it| !self.is_page(it))
        };
        let references = facts.references();
        let (mut imports, mut has_binding) = (Vec::new(), vec![false; references.len()]);
        for binding in &glance.imports {
            let place = references.partition_point(|it| binding.follows(it));
            let Some(reference) = references.get(place) else { continue };
            has_binding[place] = true;
            if !is_wanted(binding) {
                continue;
            }
            let mut namesakes = reference.names().iter().filter(|it| it.as_str() == binding.name());
            let submodule = namesakes.find_map(|it| target_at(it.range()));
            let target = submodule.or_else(|| target_at(reference.range()));
            let is_named_so = |target: FileId| {
                let mut names = self.file(target).path.as_str().rsplit('/').take(3);
                names.any(|it| it.split('.').next() == Some(binding.name()))
            };
            let is_of_a_module = submodule.is_some()
                || (self.rules(file).names_packages && target.is_some_and(is_named_so));
            imports.push(Import { reference, binding: Some(binding), target, is_of_a_module });
        }
        for (reference, _) in references.iter().zip(has_binding).filter(|it| !it.1) {
            let target = target_at(reference.range());
            imports.push(Import { reference, binding: None, target, is_of_a_module: true });
        }
        imports
    }
}
