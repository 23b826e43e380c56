use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, Flag, Kind};
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility};
use crate::edits::{BoundToken, Hazard, InString, Role, Search, Suspect};
use crate::infer::{Binder, Ty};
use crate::source::Source;
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::Go,
    semantics: &Go,
    prelude: Prelude::new(include_str!("go.prelude"), Dialect::Go),
    globals: "bool cap clear close comparable complex complex128 complex64 copy delete float32 float64 \
        imag int int16 int32 int64 int8 len make new panic print println real recover string uint \
        uint16 uint32 uint64 uint8 uintptr",
    libraries: &["atomic", "iter", "maps", "slices"],
    notation: Notation::GoName,
    submodule: None,
    names_packages: false,
    lenient: &[],
    has_spaces: false,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    packages: Packages::Flat,
    members_are_in_scope: false,
    spreads_results: true,
    untyped: &[],
    templates: &[],
    stub_endings: &[],
    extensions: Extensions::InPackage,
    root: "any",
    list: "__Slice",
    element: "__element",
    constructor: None,
    call: None,
    dereferenced: None,
    declaring_words: (&[], &[]),
    naming: Naming {
        keywords: "_ break case chan const continue default defer else fallthrough for func go \
            goto if import interface map package range return select struct switch type \
            var",
        marks: "_",
        entries: "TestMain init main",
        special_members: "As Close Error Format GoString Is Len Less MarshalBinary MarshalJSON \
            MarshalText MarshalXML MarshalYAML Read ReadAt ReadByte ReadFrom ReadRune \
            RoundTrip Scan Seek ServeHTTP String Swap UnmarshalBinary UnmarshalJSON \
            UnmarshalText UnmarshalXML UnmarshalYAML Unwrap Write WriteTo",
        hooks: "",
        known_bases: &[],
        test_prefixes: "Test Benchmark Example Fuzz",
        inert_attributes: "",
        implied_ending: None,
        names_arguments: false,
        is_dynamic: false,
    },
    loading: Loading {
        program_signs: &["\nfunc main("],
        started: "init main",
        pure_calls: "Duration Errorf MustCompile New NewReplacer Sprintf append byte len make new string",
        loader_signs: &[],
        reflection_signs: &[],
        heir_signs: &[],
        keep_marks: &["//export ", "//go:", "nolint:unused", "U1000"],
        test_marks: &[],
        is_scanned: false,
    },
};

struct Go;

impl Semantics for Go {
    fn libraries_return_any_type(&self) -> bool {
        false
    }

    fn order_ancestors(&self, binder: &mut Binder<'_>, ty: Decl, ancestors: &mut [Ty]) {
        binder.deepest_first(ty, ancestors);
    }

    fn overridden(&self, binder: &mut Binder<'_>, member: Decl) -> Vec<Decl> {
        binder.implemented(member)
    }

    fn converts(&self, search: &Search<'_>, structs: [Decl; 2]) -> bool {
        structs.into_iter().map(|it| search.name_of(it)).any(|name| {
            let mut files = search.world.holders(name, search.task).into_iter();
            files.any(|it| {
                search.has_text(it, &format!("{name}("))
                    || search.has_text(it, &format!("{name})("))
            })
        })
    }

    fn unstated_implementors(&self, binder: &mut Binder<'_>, interface: Decl) -> BTreeSet<Decl> {
        binder.implementors(interface)
    }

    fn unstated_interfaces(&self, binder: &mut Binder<'_>, ty: Decl) -> BTreeSet<Decl> {
        binder.satisfied(ty)
    }

    /// The file graph checks every name that is taken from a package.
    fn missing_names(&self, _: &World, _: FileId, _: &Task) -> Vec<Problem> {
        Vec::new()
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        if source.name(id).starts_with(char::is_uppercase) {
            Visibility::Public
        } else {
            Visibility::Hidden
        }
    }

    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        home.parent() == user.parent()
    }

    fn can_override(&self, _: &Search<'_>, _: Decl, _: &str) -> bool {
        false
    }

    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        const ENCODERS: &[&str] =
            &["encoding/json", "encoding/xml", "encoding/gob", "text/template", "html/template"];
        let declaration = search.declaration(decl);
        search.owner(decl).filter(|_| !declaration.is(Flag::Private))?;
        match declaration.kind {
            // Any package can have an interface that an exported method is there for.
            Kind::Function => (!search.is_used()).then_some(Hazard::MayOverride),
            Kind::Field => {
                let is_imported = |it: &&&str| search.has_text(decl.file, &format!("\"{it}\""));
                ENCODERS.iter().find(is_imported).map(|&it| Hazard::Registered(it.into()))
            }
            _ => None,
        }
    }

    /// Only a name that starts with a capital is exported.
    fn hazard_of_name(
        &self,
        search: &Search<'_>,
        used: &BoundToken,
        new_name: &str,
    ) -> Option<Hazard> {
        let package = |file: FileId| {
            let path = &search.world.file(file).path;
            let facts = search.world.snapshot.facts(path).ok();
            (path.parent(), facts.and_then(|it| it.package_clause()).map(|it| it.target()))
        };
        let is_hidden = matches!(used.role, Role::Uses(..))
            && !new_name.starts_with(char::is_uppercase)
            && used.namers.iter().any(|home| package(home.file) != package(used.file));
        is_hidden.then(|| Hazard::Hidden(new_name.into()))
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let is_reflected = found.is_quoted && found.text.text.contains("ByName(");
        suspect.is_member()
            && suspect.name().starts_with(char::is_uppercase)
            && (is_reflected || found.is_in_template)
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    /// `go vet` wants an example to be called after something that exists.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let openers = text.text.match_indices("\nfunc Example");
        let examples = openers.map(|(at, opener)| at + 1..at + opener.len());
        let is_of_it = |opener: &Bytes<usize>| {
            let rest = text.around(opener).1.split('(').next().unwrap_or_default();
            rest.split('_').any(|part| part == suspect.name())
        };
        examples.filter(|it| text.path.name().ends_with("_test.go") && is_of_it(it)).collect()
    }
}
