mod macros;
mod system;

use std::ops::Range as Bytes;

use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, ExprId, Flag, Kind, Space};
use aeromd_parse::{Dialect, Notation};

use super::{
    Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility, is_among,
};
use crate::edits::{BoundToken, Hazard, InString, Reach, Search, Suspect};
use crate::infer::{Binder, Meaning};
use crate::source::Source;
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::C,
    semantics: &C,
    prelude: Prelude::new(include_str!("cpp.prelude"), Dialect::Cpp),
    libraries: &["std"],
    notation: Notation::QuotedHeader,
    packages: Packages::Included,
    root: "__Root",
    list: "__Pointer",
    element: "operator[]",
    call: Some("operator()"),
    // A workspace declares these for the systems that lack them.
    globals: "accept4 asprintf basename bcopy bzero calloc clock_gettime close closedir dirname dlsym \
        dlclose dlerror dlopen epoll_* explicit_bzero fopen free fstat fsync ftruncate getaddrinfo getdelim \
        getenv getline getopt getopt_long getpid gettimeofday gmtime_r inet_* isatty localtime_r lseek lstat \
        malloc memchr memcmp memcpy memmem memmove memrchr memset mkdir mkdtemp mkstemp mmap munmap nanosleep \
        open opendir pipe2 poll pread printf pthread_* pwrite qsort qsort_r read readdir readlink realloc \
        reallocarray realpath scandir sem_* setenv sleep snprintf sprintf stat strcasecmp strcasestr strchr \
        strcmp strcpy strdup strerror strerror_r strlcat strlcpy strlen strncasecmp strncmp strncpy strndup \
        strnlen strptime strsep strtok_r strtoll strtoull timegm unlink unsetenv usleep vasprintf vsnprintf write",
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
        keywords: "alignas alignof and asm auto bool break case catch char class const constexpr \
            continue decltype default delete do double else enum explicit export extern false float \
            for friend goto if inline int long mutable namespace new noexcept not nullptr operator \
            or private protected public register restrict return short signed sizeof static struct \
            switch template this throw true try typedef typeid typename union unsigned using \
            virtual void volatile while",
        marks: "_",
        entries: "DllMain LLVMFuzzerTestOneInput WinMain main wmain",
        special_members: "",
        hooks: "what",
        known_bases: &[("enable_shared_from_this false_type true_type", "")],
        test_prefixes: "",
        inert_attributes: "deprecated maybe_unused nodiscard noreturn",
        implied_ending: None,
        names_arguments: false,
        is_dynamic: false,
    },
    loading: Loading {
        program_signs: &["main("],
        started: "main",
        pure_calls: "*",
        loader_signs: &[],
        reflection_signs: &[],
        heir_signs: &[],
        keep_marks: &["UNUSED", "unused", "attribute", "NOLINT"],
        test_marks: &[],
        is_scanned: false,
    },
};

/// The members that the language and its library's templates ask a type for.
const REQUIRED_MEMBERS: &str = "allocate begin const_iterator const_reference data deallocate difference_type \
    empty end get insert is_transparent iterator iterator_category lock max min pointer promise_type \
    push_back reference result_type size size_type swap try_lock type unlock value value_type";

/// C and C++.
struct C;

impl Semantics for C {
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

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let declaration = &source.symbols[id];
        let is_hidden = declaration.is(Flag::Private) || declaration.is(Flag::Internal);
        match is_hidden || matches!(declaration.kind, Kind::Alias | Kind::Namespace) {
            true => Visibility::Hidden,
            false => Visibility::Public,
        }
    }

    /// A header can use what its includer keeps to itself, and the reverse.
    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        let is_source = |path: &WorkspacePath| {
            [".c", ".cc", ".cpp", ".cxx"].iter().any(|it| path.name().ends_with(it))
        };
        !is_source(user) || !is_source(home)
    }

    /// An author who marks overrides would have marked this one.
    fn can_override(&self, search: &Search<'_>, member: Decl, modifiers: &str) -> bool {
        let declaration = search.declaration(member);
        let owner =
            search.owner(member).filter(|&it| search.declaration(it).kind != Kind::Extension);
        let signature = macros::text_at(search, member.file, declaration.signature);
        let is_marked = ["override", "virtual", "final"].iter().any(|it| signature.contains(it));
        declaration.kind == Kind::Function
            && owner.is_some_and(|it| search.name_of(it) != search.name)
            && !modifiers.contains("static ")
            && (is_marked || !search.has_text(member.file, " override"))
    }

    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        let (symbols, declaration) =
            (search.world.symbols(decl.file, search.task), search.declaration(decl));
        let is_at_the_top = symbols.is_namespace(declaration.scope);
        let is_undefined = || {
            search
                .world
                .parts(decl, search.task)
                .iter()
                .all(|&it| search.declaration(it).is(Flag::Prototype))
        };
        let is_for_templates = || {
            let is_a_member =
                symbols[declaration.scope].owner.is_some() && declaration.kind != Kind::Field;
            is_a_member && is_among(REQUIRED_MEMBERS, search.name)
        };
        if declaration.is(Flag::Wrapped) || !search.name.chars().all(aeromd_core::words::is_word) {
            Some(Hazard::Reserved)
        } else if is_at_the_top && is_undefined() {
            Some(Hazard::Undefined)
        } else if is_for_templates() {
            Some(Hazard::HandedOutside)
        } else if declaration.kind == Kind::Macro
            && (!search.is_used() || search.name.starts_with('_'))
        {
            // A header from outside can read it.
            Some(Hazard::HandedOutside)
        } else if macros::text_at(search, decl.file, declaration.signature).contains("structor")
            && declaration.is(Flag::Private)
            && !search.is_used()
        {
            Some(Hazard::Loaded)
        } else {
            macros::reaching_a_local(search, decl, search.name).map(Hazard::Registered)
        }
    }

    /// The headers of the system are not read, and macros are not expanded.
    fn hazard_of_name(
        &self,
        search: &Search<'_>,
        at: &BoundToken,
        new_name: &str,
    ) -> Option<Hazard> {
        let decl = Search::declared_by(at).filter(|it| search.members.first() == Some(it))?;
        let is_captured = system::has_macro(new_name)
            || (system::declares(new_name) && search.reach(decl) == Reach::Top)
            || macros::reaching_a_local(search, decl, new_name).is_some()
            || macros::meets_a_local(search, new_name);
        is_captured.then(|| Hazard::Captured(new_name.into()))
    }

    /// `dlsym` finds a function by a string.
    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let is_for_the_linker = ["alias", "asm"].iter().any(|it| found.before.contains(it));
        is_for_the_linker || (found.is_quoted && suspect.is_linked())
    }

    /// The names in directives are all bound, so what is left there is a path or a comment.
    fn is_inert(&self, text: &Text<'_>, word: &Bytes<usize>) -> bool {
        let line = text.around(word).0.trim_start();
        line.strip_prefix('#').is_some_and(|it| !it.trim_start().starts_with("pragma"))
    }

    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        macros::making(suspect.search, text.text)
    }
}
