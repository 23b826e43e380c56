//! The seam between the one way to move declarations and each language.

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::Import;
use aeromd_symbols::SymbolGraph;

use crate::EditError;
use crate::relocation::Relocation;

/// A name at the top of one file that another is to use.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) user: &'a WorkspacePath,
    pub(crate) home: &'a WorkspacePath,
    pub(crate) name: &'a str,
    /// Whether it is gone once the code is compiled.
    pub(crate) is_type: bool,
    /// The import whose manner the new one follows.
    pub(crate) like: Option<&'a Import>,
    /// Whether it was written after its module.
    pub(crate) is_qualified: bool,
}

/// What a move of declarations must know of a language. What decides that it is safe has no default.
pub(crate) trait Relocating: Sync {
    /// The first of the languages that it serves.
    fn family(&self) -> Language;

    /// How to write a name, with the import that this takes. There is none if it is out of reach.
    fn reference(
        &self,
        relocation: &Relocation<'_>,
        wanted: &Wanted<'_>,
    ) -> Option<(String, Option<Import>)>;

    /// How the new file spells the module of one of the imports of `file`.
    fn carried_module(
        &self,
        relocation: &Relocation<'_>,
        file: &WorkspacePath,
        import: &Import,
    ) -> Option<String>;

    /// The words whose meaning depends on their file, each with whether only its folder matters.
    fn place_words(&self) -> &'static [(&'static str, bool)];

    /// Whether a file's import of a module is part of a cycle that matters.
    fn closes_a_cycle(&self, graph: &SymbolGraph, file: &WorkspacePath, module: &str) -> bool;

    /// Does all else that the language needs, once the uses and the imports have followed.
    fn finish(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError>;

    /// What stands between a module and one of its names.
    fn separator(&self) -> &'static str {
        "."
    }

    /// The spelling of a module whose first name can be one that an import gives.
    fn expanded(&self, imports: &[Import], spelling: &str) -> String {
        let (first, rest) =
            spelling.split_at(spelling.find(self.separator()).unwrap_or(spelling.len()));
        let Some(import) = imports
            .iter()
            .find(|it| it.local == first && !first.is_empty() && !it.module.is_empty())
        else {
            return spelling.into();
        };
        match &*import.name {
            "" if import.module.starts_with(first) => spelling.into(),
            "" => format!("{}{rest}", import.module),
            name if import.module.ends_with('.') => format!("{}{name}{rest}", import.module),
            name => format!("{}{}{name}{rest}", import.module, self.separator()),
        }
    }

    /// What a file is called that holds one declaration.
    fn file_stem(&self, name: &str) -> String {
        let pairs = name.chars().zip(['_'].into_iter().chain(name.chars()));
        let letters = pairs.flat_map(|(own, before)| {
            (own.is_uppercase() && before.is_lowercase())
                .then_some('_')
                .into_iter()
                .chain(own.to_lowercase())
        });
        letters.collect()
    }

    /// What a new file starts with.
    fn header(&self, _: &Snapshot, _from: &WorkspacePath, _to: &WorkspacePath) -> String {
        String::new()
    }

    /// Makes a new file a part of its program.
    fn declare_file(&self, _: &mut Relocation<'_>) -> Result<(), EditError> {
        Ok(())
    }

    /// Lets other files import a name of the old file.
    fn expose(&self, _: &mut Relocation<'_>, _name: &str) {}

    /// Whether an import of all of the old file's names takes this one.
    fn is_taken_by_glob(&self, _: &Relocation<'_>, _name: &str) -> bool {
        true
    }

    /// Whether the moved code needs an import that it does not name.
    fn goes_along(&self, _: &Relocation<'_>, _: &Import) -> bool {
        false
    }

    /// Whether an import of the old file is of the package that the new one is in.
    fn is_own_package(&self, _: &Relocation<'_>, _: &Import) -> bool {
        false
    }

    /// Whether a file stands for its package, and so goes on offering what leaves it.
    fn is_front(&self, _: &Snapshot, _: &WorkspacePath) -> bool {
        false
    }

    /// The files that share their top-level names with one, and that one.
    fn package_files(&self, _: &Snapshot, file: &WorkspacePath) -> Vec<WorkspacePath> {
        vec![file.clone()]
    }

    /// The name by which pages and settings know a file's module.
    fn dotted_name(&self, _: &Snapshot, _: &WorkspacePath) -> Option<String> {
        None
    }

    /// How the parts of a file start that stay at its end, each after a line break.
    fn endings(&self) -> &'static [&'static str] {
        &[]
    }
}

/// Whether a file and a module that it imports load one another.
pub(super) fn load_each_other(graph: &SymbolGraph, file: &WorkspacePath, module: &str) -> bool {
    let (targets, cycles) = (graph.module_files(file, module), graph.snapshot().cycles().items);
    let references = graph.snapshot().facts(file).map_or(&[][..], |it| it.references());
    references.iter().any(|it| it.target() == module && it.loads_at_start())
        && cycles.iter().any(|it| {
            it.files.contains(file) && targets.iter().any(|target| it.files.contains(target))
        })
}

/// Imports in groups that one statement can hold, in the order of their first.
pub(super) fn by_statement(
    imports: &[Import],
    stands_alone: impl Fn(&Import) -> bool,
) -> Vec<Vec<&Import>> {
    let mut groups = Vec::<Vec<&Import>>::new();
    for import in imports {
        let takes_it = |group: &&mut Vec<&Import>| {
            (&group[0].module, &group[0].lead) == (&import.module, &import.lead)
                && !stands_alone(group[0])
                && !stands_alone(import)
        };
        match groups.iter_mut().find(takes_it) {
            Some(group) => group.push(import),
            None => groups.push(vec![import]),
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|it| &it.name));
    groups
}

/// The entries of one statement, such as `a, b as c`.
pub(super) fn entries(group: &[&Import], renaming: &str) -> String {
    let entry = |it: &&Import| {
        if it.local == it.name || it.local.is_empty() {
            it.name.clone()
        } else {
            format!("{}{renaming}{}", it.name, it.local)
        }
    };
    Vec::from_iter(group.iter().map(entry)).join(", ")
}
