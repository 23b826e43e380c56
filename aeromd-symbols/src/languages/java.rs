use std::ops::Range as Bytes;

use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, ExprId, Flag, Kind, Space, Use};
use aeromd_parse::{Dialect, Notation, Reference, UseKind};

use super::{Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility};
use crate::edits::{BoundToken, Hazard, InString, Search, Suspect};
use crate::infer::{Binder, Meaning};
use crate::missing::{Glance, is_in_name};
use crate::source::Source;
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::Java,
    semantics: &Java,
    prelude: Prelude::new(include_str!("java.prelude"), Dialect::Java),
    globals: "",
    libraries: &["java"],
    notation: Notation::JavaName,
    submodule: None,
    names_packages: false,
    lenient: &[],
    has_spaces: true,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    packages: Packages::Nested,
    members_are_in_scope: true,
    spreads_results: false,
    untyped: &[],
    templates: &[],
    stub_endings: &[],
    extensions: Extensions::Beside,
    root: "Object",
    list: "__Array",
    element: "__element",
    constructor: None,
    call: None,
    dereferenced: None,
    declaring_words: (&[], &[]),
    naming: Naming {
        keywords: "_ abstract assert boolean break byte case catch char class const continue \
            default do double else enum extends false final finally float for goto if \
            implements import instanceof int interface long native new null package \
            private protected public return short static strictfp super switch \
            synchronized this throw throws transient true try var void volatile while",
        marks: "_$",
        entries: "",
        special_members: "clone equals finalize hashCode main readObject readResolve serialVersionUID \
            toString writeObject writeReplace",
        hooks: "call close compare compareTo getCause getMessage run",
        known_bases: &[],
        test_prefixes: "test",
        inert_attributes: "After AfterClass AfterEach Before BeforeClass BeforeEach CanIgnoreReturnValue \
            Deprecated Documented FunctionalInterface Ignore NonNull Nullable Override \
            Retention SafeVarargs SerializedName SuppressWarnings Target Test interface",
        implied_ending: None,
        names_arguments: false,
        is_dynamic: false,
    },
    loading: Loading {
        program_signs: &["void main("],
        started: "main",
        pure_calls: "ArrayList HashMap HashSet Object asList compile getLogger of ofMinutes ofSeconds",
        loader_signs: &["Class.forName(", ".loadClass("],
        reflection_signs: &[
            "getMethod",
            "getDeclaredMethod",
            "getDeclaredField",
            "getFields(",
            " native ",
        ],
        heir_signs: &[],
        keep_marks: &["\"unused\"", "@Keep"],
        test_marks: &[],
        is_scanned: true,
    },
};

struct Java;

impl Semantics for Java {
    fn look_up(
        &self,
        binder: &mut Binder<'_>,
        file: FileId,
        expression: ExprId,
        space: Space,
    ) -> Option<Meaning> {
        binder.among_classes(file, expression, space)
    }

    fn overloads_by_type(&self) -> bool {
        true
    }

    /// The imports of a member or a nested type that its class lacks. Only a name that the class's
    /// file does not spell is bound.
    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        let mut binder = Binder::new(world, file, task);
        let path = &world.file(file).path;
        let references = world.snapshot.facts(path).map_or(&[][..], |it| it.references());
        let names_a_member = |import: &&Reference| {
            let outer = import.target().rsplit('.').nth(1).unwrap_or_default();
            import.notation() == Notation::JavaImport
                && outer.starts_with(char::is_uppercase)
                && !import.target().ends_with('*')
        };
        let problem = |import: &Reference| {
            let name = import.target().rsplit('.').next()?;
            let targets = world.snapshot.resolve(path, import);
            let [class] = &targets[..] else { return None };
            let class = world.find(class.resolution.target()?)?;
            let words = |text: &str| Some(text.split(|c| !is_in_name(c)).map(Into::into).collect());
            let glance = |text: &str| Some(Glance { imports: Vec::new(), declared: words(text)? });
            let spelled = &world.derived(class, |it| &it.glance, glance)?.declared;
            // Lombok writes members that no text has.
            if spelled.contains(name) || spelled.contains("lombok") {
                return None;
            }
            let symbols = world.symbols(file, task);
            let is_it = |found: &&Use| {
                found.kind == UseKind::Import
                    && found.range.end.line == import.range().end.line
                    && &*symbols[found.name] == name
            };
            let found = symbols.uses.iter().find(is_it)?;
            let is_absent =
                binder.patiently(|it| it.meaning(file, found.expression, Space::Any)).is_absent();
            is_absent.then(|| world.not_in(class, name, path, found.range))
        };
        references.iter().filter(names_a_member).filter_map(problem).collect()
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let declaration = &source.symbols[id];
        let is_public = !declaration.is(Flag::Internal) && !declaration.is(Flag::Private);
        match declaration.kind != Kind::Alias && (is_public || source.has_modifier(id, "protected"))
        {
            true => Visibility::Public,
            false => Visibility::Hidden,
        }
    }

    fn sees_private(&self, _: &WorkspacePath, _: &WorkspacePath) -> bool {
        false
    }

    fn can_override(&self, search: &Search<'_>, member: Decl, _: &str) -> bool {
        let declaration = search.declaration(member);
        let is_constructor =
            search.owner(member).is_some_and(|it| search.name_of(it) == search.name);
        declaration.kind == Kind::Function && !declaration.is(Flag::Private) && !is_constructor
    }

    /// `@Role("admin")` fills `value` without naming it.
    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        let is_an_annotation = |owner| search.preamble(owner).contains("@interface");
        (search.name == "value" && search.owner(decl).is_some_and(is_an_annotation))
            .then_some(Hazard::Reserved)
    }

    fn hazard_of_name(&self, _: &Search<'_>, _: &BoundToken, _: &str) -> Option<Hazard> {
        None
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        found.is_qualified
            || (suspect.is_member() && (found.is_quoted || found.is_in_template))
            || is_in_query(found.before, suspect.is_member())
    }

    /// `getAge` is the bean property `age`, and `getURL` is `URL`.
    fn property_name(&self, member: &str) -> Option<String> {
        let rest = ["get", "set", "is"].iter().find_map(|it| member.strip_prefix(it))?;
        let mut letters = rest.chars();
        let first = letters.next().filter(|it| it.is_uppercase())?;
        Some(match letters.as_str().starts_with(char::is_uppercase) {
            true => rest.into(),
            false => first.to_lowercase().chain(letters).collect(),
        })
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    fn other_spellings(&self, _: &Suspect<'_>, _: &Text<'_>) -> Vec<Bytes<usize>> {
        Vec::new()
    }
}

/// Whether what stands before a name is JPQL that asks for an entity, or for one of its fields.
fn is_in_query(before: &str, is_member: bool) -> bool {
    let mut words = before.rsplit([' ', '\t', '"', '(']).filter(|it| !it.is_empty());
    let is_among =
        |keywords: &str, word: &str| keywords.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    match is_member {
        true => before.ends_with('.') && words.any(|it| is_among("select join where set by", it)),
        false => {
            words.next().is_some_and(|it| is_among("from join update", it))
                && (before.ends_with("FROM ")
                    || before.trim_start().starts_with("from ")
                    || words.any(|it| is_among("select delete @query createquery", it)))
        }
    }
}
