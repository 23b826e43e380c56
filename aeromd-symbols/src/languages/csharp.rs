use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, occurrences};
use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, ExprId, Flag, Kind, Passage, Space};
use aeromd_parse::{Dialect, Notation};

use super::{
    Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility, is_among,
};
use crate::edits::{BoundToken, Hazard, InString, Search, Suspect};
use crate::infer::{Binder, Meaning};
use crate::source::Source;
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::CSharp,
    semantics: &CSharp,
    prelude: Prelude::new(include_str!("csharp.prelude"), Dialect::CSharp),
    libraries: &["System"],
    notation: Notation::CSharpName,
    packages: Packages::Namespaces,
    root: "Object",
    list: "__Array",
    element: "this",
    call: Some("Invoke"),
    globals: "",
    submodule: None,
    names_packages: false,
    lenient: &[],
    has_spaces: true,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    members_are_in_scope: true,
    spreads_results: false,
    untyped: &[],
    templates: &[],
    stub_endings: &[],
    extensions: Extensions::Beside,
    constructor: None,
    dereferenced: None,
    declaring_words: (&[], &[]),
    naming: Naming {
        keywords: "_ abstract as base bool break byte case catch char checked class const continue \
            decimal default delegate do double else enum event explicit extern false finally fixed \
            float for foreach goto if implicit in int interface internal is lock long namespace new \
            null object operator out override params private protected public readonly ref return \
            sbyte sealed short sizeof stackalloc static string struct switch this throw true try \
            typeof uint ulong unchecked unsafe ushort using var virtual void volatile while",
        marks: "_",
        entries: "IsExternalInit",
        special_members: "Deconstruct Equals Finalize GetAsyncEnumerator GetAwaiter GetEnumerator \
            GetHashCode GetPinnableReference Main MoveNext MoveNextAsync PrintMembers ToString this",
        hooks: "",
        known_bases: &[
            ("Attribute Delegate Enum EventArgs IEquatable", ""),
            ("IEnumerable", "Add"),
            ("IDisposable IAsyncDisposable", "Dispose*"),
            ("IComparable IComparer", "Compare*"),
            ("ICloneable", "Clone"),
        ],
        test_prefixes: "",
        inert_attributes: "AllowNull Conditional DataRow DebuggerHidden DebuggerNonUserCode \
            DebuggerStepThrough DisallowNull DoesNotReturn EditorBrowsable ExcludeFromCodeCoverage \
            Fact InlineData JsonIgnore JsonPropertyName MaybeNull MemberNotNull MethodImpl NotNull \
            NotNullIfNotNull Obsolete Pure RequiresDynamicCode RequiresUnreferencedCode SetUp \
            SuppressMessage TearDown Test TestCase TestMethod Theory ThreadStatic Trait",
        implied_ending: Some(ATTRIBUTE),
        names_arguments: true,
        is_dynamic: false,
    },
    loading: Loading {
        program_signs: &[" Main("],
        started: "Main",
        pure_calls: "Dictionary Empty FromMinutes FromSeconds HashSet List Object Regex",
        loader_signs: &["Type.GetType(", "Assembly.Load", "GetTypes()", "FromAssembly"],
        reflection_signs: &["GetMethod", "GetProperty", "GetProperties(", "GetField", " dynamic "],
        heir_signs: &[],
        keep_marks: &["UsedImplicitly", "PublicAPI", "Preserve"],
        test_marks: &[],
        is_scanned: true,
    },
};

const ATTRIBUTE: &str = "Attribute";

/// The members that the language calls if a type has them, and that frameworks look for. With each
/// go the texts that show such a type in its file.
const PATTERN_MEMBERS: &[(&str, &[&str])] = &[
    ("Configure ConfigureServices", &["IApplicationBuilder", "IServiceCollection"]),
    ("Count Length Slice", &["this[", " Slice("]),
    ("Current", &["MoveNext"]),
    ("Dispose", &["ref struct"]),
    ("DisposeAsync", &["ValueTask"]),
    ("GetResult IsCompleted", &["OnCompleted"]),
    ("Invoke InvokeAsync", &["HttpContext", "ViewComponent"]),
];
/// The methods that the clauses of a query call, with the keywords of those clauses.
const QUERY_METHODS: &[(&str, &str)] = &[
    ("Cast SelectMany", "from"),
    ("GroupBy", "group"),
    ("GroupJoin Join", "join"),
    ("OrderBy OrderByDescending ThenBy ThenByDescending", "orderby"),
    ("Select", "let select"),
    ("Where", "where"),
];

/// Whether the language or a framework may call a member, in code that does not name it.
fn is_called_by_pattern(search: &Search<'_>, member: Decl) -> bool {
    if QUERY_METHODS.iter().any(|it| is_among(it.0, search.name)) {
        return !search.is_used();
    }
    let signs = PATTERN_MEMBERS.iter().find(|it| is_among(it.0, search.name)).map(|it| it.1);
    signs.is_some_and(|signs| {
        !search.is_used() || signs.iter().any(|it| search.has_text(member.file, it))
    })
}

struct CSharp;

impl Semantics for CSharp {
    fn look_up(
        &self,
        binder: &mut Binder<'_>,
        file: FileId,
        expression: ExprId,
        space: Space,
    ) -> Option<Meaning> {
        binder.among_namespaces(file, expression, space)
    }

    fn overloads_by_type(&self) -> bool {
        true
    }

    /// No line imports a single name.
    fn missing_names(&self, _: &World, _: FileId, _: &Task) -> Vec<Problem> {
        Vec::new()
    }

    fn hazard_of_name(&self, _: &Search<'_>, _: &BoundToken, _: &str) -> Option<Hazard> {
        None
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let declaration = &source.symbols[id];
        match matches!(declaration.kind, Kind::Alias | Kind::Namespace)
            || declaration.is(Flag::Internal)
        {
            true => Visibility::Hidden,
            false => Visibility::Public,
        }
    }

    /// A type can have parts in other files.
    fn sees_private(&self, _: &WorkspacePath, _: &WorkspacePath) -> bool {
        true
    }

    /// An override says so. An interface or a framework takes a public member by its name alone.
    fn can_override(&self, search: &Search<'_>, member: Decl, _: &str) -> bool {
        let declaration = search.declaration(member);
        let is_constructor =
            search.owner(member).is_some_and(|it| search.name_of(it) == search.name);
        (!declaration.is(Flag::Internal) || declaration.is(Flag::Explicit))
            && matches!(declaration.kind, Kind::Function | Kind::Field)
            && !declaration.is(Flag::Unbound)
            && !is_constructor
    }

    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        let (declaration, preamble) = (search.declaration(decl), search.preamble(decl));
        let is_member =
            search.owner(decl).is_some_and(|it| search.declaration(it).kind.has_instances());
        let is_offered = is_member && !declaration.is(Flag::Private);
        // A generator writes the other part, and `extern` finds its code by its name.
        let is_generated =
            declaration.is(Flag::Partial) && search.world.parts(decl, search.task).len() == 1;
        let namespace = search.world.symbols(decl.file, search.task).namespace(declaration.scope);
        let is_polyfill = namespace.split('.').next() == Some("System")
            && (is_offered || declaration.kind.has_instances());
        if declaration.is(Flag::Explicit)
            && Binder::new(search.world, decl.file, search.task)
                .patiently(|it| it.overridden(decl))
                .is_empty()
        {
            Some(Hazard::ImplementsOutside)
        } else if (is_generated && (is_member || preamble.starts_with('[')))
            || preamble.contains("extern ")
        {
            Some(Hazard::Undefined)
        } else if search.name.ends_with("Controller") && declaration.kind == Kind::Class {
            Some(Hazard::Registered("ASP.NET".into()))
        } else {
            let is_called_unnamed = is_offered && is_called_by_pattern(search, decl);
            (is_polyfill || is_called_unnamed || search.name.starts_with("ShouldSerialize"))
                .then_some(Hazard::HandedOutside)
        }
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let is_in_a_hole = found.before.ends_with('{') && found.before.contains("Display(");
        found.is_qualified
            || (suspect.is_member() && (found.is_quoted || found.is_in_template || is_in_a_hole))
    }

    /// The clauses of a query call methods that they do not name.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let clauses =
            QUERY_METHODS.iter().find(|it| suspect.is_member() && is_among(it.0, suspect.name()));
        let Some((_, keywords)) = clauses else { return Vec::new() };
        let is_a_keyword = |word: &Bytes<usize>| text.passage(word.start).0 == Passage::Inert;
        let Some(first_query) = occurrences(text.text, "from").find(is_a_keyword) else {
            return Vec::new();
        };
        // The constraint of a type parameter starts like a clause: `where T : class`.
        let is_a_constraint = |word: &Bytes<usize>| {
            let rest = text.around(word).1.trim_start().trim_start_matches(is_word).trim_start();
            &text.text[word.clone()] == "where" && rest.starts_with(':') && !rest.starts_with("::")
        };
        let found = keywords.split(' ').flat_map(|it| occurrences(text.text, it));
        found
            .filter(|it| it.start >= first_query.start && is_a_keyword(it) && !is_a_constraint(it))
            .collect()
    }
}
