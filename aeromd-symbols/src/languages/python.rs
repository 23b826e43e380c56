use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, occurrences, places};
use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Snapshot, Text};
use aeromd_parse::symbols::{DeclId, Expr, Flag, Kind, ScopeId};
use aeromd_parse::{Dialect, Notation, UseKind};
use memchr::{memchr, memrchr};

use super::{Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility};
use crate::edits::{BoundToken, Hazard, InString, Reach, Role, Search, Suspect};
use crate::infer::Binder;
use crate::source::Source;
use crate::world::{Decl, FileId, Head, Skim, World};

pub(super) static RULES: Rules = Rules {
    family: Language::Python,
    semantics: &Python,
    prelude: Prelude::new(include_str!("python.prelude"), Dialect::PythonStub),
    globals: "ArithmeticError AssertionError AttributeError BaseException ConnectionError \
        DeprecationWarning EOFError Ellipsis Exception FileExistsError FileNotFoundError \
        FutureWarning ImportError IndexError KeyError KeyboardInterrupt LookupError \
        ModuleNotFoundError NameError NotImplemented NotImplementedError OSError OverflowError \
        PermissionError RecursionError RuntimeError RuntimeWarning StopAsyncIteration StopIteration \
        SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError UnicodeEncodeError \
        UnicodeError UserWarning ValueError Warning ZeroDivisionError __doc__ __file__ __import__ \
        __builtins__ __dict__ __loader__ __name__ __package__ __path__ __spec__ \
        abs all any ascii bin bytearray callable chr classmethod compile \
        complex delattr dir divmod eval exec format getattr globals hasattr hash hex id input len \
        locals memoryview oct open ord pow print property range repr round setattr slice \
        staticmethod sum super vars",
    libraries: &[
        "abc",
        "asyncio",
        "builtins",
        "collections",
        "contextlib",
        "contextvars",
        "copy",
        "dataclasses",
        "functools",
        "itertools",
        "queue",
        "typing",
        "typing_extensions",
        "weakref",
    ],
    notation: Notation::PythonModule,
    submodule: Some(|module, name| {
        [module, if module.ends_with('.') { "" } else { "." }, name].concat()
    }),
    names_packages: false,
    lenient: &[],
    has_spaces: false,
    merges_declarations: false,
    keeps_types: false,
    bases_can_hide: true,
    packages: Packages::None,
    members_are_in_scope: false,
    spreads_results: false,
    untyped: &[Language::Python],
    templates: &[],
    stub_endings: &[".pyi"],
    extensions: Extensions::Beside,
    root: "object",
    list: "list",
    element: "__getitem__",
    constructor: Some("__init__"),
    call: Some("__call__"),
    dereferenced: None,
    declaring_words: (&["async", "class", "def", "type"], &[]),
    naming: Naming {
        keywords: "False None True and as assert async await break class continue def del elif \
            else except finally for from global if import in is lambda nonlocal not or \
            pass raise return try while with yield",
        marks: "_",
        entries: "pytestmark setup_function setup_module teardown_function teardown_module",
        special_members: "setup_class setup_method teardown_class teardown_method",
        hooks: "add append args clear close copy count default discard do_GET do_POST emit extend filter \
            format fromkeys generic_visit get handle index insert items keys pop popitem remove reverse \
            run setUp setUpClass setdefault sort tearDown tearDownClass update values",
        known_bases: &[
            (
                "Model",
                "DoesNotExist Meta _* asave adelete clean clean_fields delete from_db full_clean get_absolute_url \
                get_deferred_fields get_*_display natural_key objects pk refresh_from_db save save_base validate_*",
            ),
            (
                "TestCase SimpleTestCase TransactionTestCase IsolatedAsyncioTestCase",
                "_* assert* async* available_apps client client_class databases debug fail* fixtures id longMessage \
                maxDiff run runTest set* shortDescription skipTest subTest tear* urls",
            ),
        ],
        test_prefixes: "test Test pytest_",
        inert_attributes: "abstractmethod asynccontextmanager cache cached_property classmethod \
            contextmanager dataclass deleter deprecated filterwarnings final fixture \
            getter lru_cache no_type_check overload override parametrize property \
            runtime_checkable setter skip skipif staticmethod total_ordering usefixtures \
            wraps xfail",
        implied_ending: None,
        names_arguments: true,
        is_dynamic: true,
    },
    loading: Loading {
        program_signs: &["\nif __name__"],
        started: "",
        pure_calls: "Decimal NewType ParamSpec Path TypeVar bool compile dict dirname float frozenset get getLogger \
            getenv int join len list namedtuple object range set str timedelta tuple",
        loader_signs: &[
            "__import__(",
            "import_module(",
            "import_string(",
            "iter_modules(",
            "spec_from_file",
            "walk_packages(",
        ],
        reflection_signs: &[
            "getattr(",
            "getmembers(",
            "globals()",
            "eval(",
            "__subclasses__",
            "__init_subclass__",
            "metaclass=",
        ],
        heir_signs: &["__subclasses__"],
        keep_marks: &[],
        test_marks: &[],
        is_scanned: true,
    },
};

struct Python;

/// Each class has such a name to itself, since the compiler puts the class's name before it.
fn is_private(name: &str) -> bool {
    name.starts_with("__") && !name.ends_with("__")
}

/// The heads of classes, and the lines that give a name to something else.
fn class_heads(text: &str) -> Vec<&str> {
    let line_of = |at: usize| {
        let start = memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |it| it + 1);
        start..memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |it| at + it)
    };
    let (mut found, mut taken) = (Vec::new(), 0);
    for at in places(text, " as ").map(|it| it.start) {
        if at >= taken {
            let line = line_of(at);
            taken = line.end;
            found.push(&text[line]);
        }
    }
    taken = 0;
    for at in occurrences(text, "class").map(|it| it.start) {
        if at < taken {
            continue;
        }
        taken = line_of(at).start;
        for line in text[taken..].split_inclusive('\n') {
            taken += line.len();
            found.push(line);
            if line.trim_ascii_end().ends_with(':') && !line.contains('#') {
                break;
            }
        }
    }
    found
}

impl Semantics for Python {
    fn skim_for(&self, head: Head) -> Option<Skim> {
        matches!(head, Head::Base | Head::Type).then_some(class_heads)
    }

    fn is_inherited(&self, name: &str) -> bool {
        !is_private(name)
    }

    fn overridden(&self, binder: &mut Binder<'_>, member: Decl) -> Vec<Decl> {
        if is_private(binder.name_of(member)) {
            Vec::new()
        } else {
            binder.inherited_namesakes(member)
        }
    }

    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
    }

    /// A module's `__all__` decides. Without one, an import is offered only by a package's `__init__`.
    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let (symbols, name) = (source.symbols, source.name(id));
        let is_top = symbols[id].scope == ScopeId::TOP;
        let has_list = is_top && symbols.name("__all__").is_some();
        let is_listed =
            || ['"', '\''].iter().any(|it| source.text.text.contains(&format!("{it}{name}{it}")));
        let is_passed_on = || {
            let after = source.text.around(&source.name_bytes(id)).0;
            let is_own = matches!(symbols[id].value.map(|it| &symbols[it]), Some(&Expr::Member { receiver, .. })
                if matches!(symbols[receiver], Expr::Module(it) if source.is_own_module(&symbols[it])));
            after.ends_with(&format!(" {name} as "))
                || (is_own && source.text.path.name() == "__init__.py")
        };
        match name {
            _ if has_list && is_listed() && name != "__all__" => Visibility::Public,
            _ if name.starts_with("__") && name.ends_with("__") && !is_top => Visibility::Public,
            _ if name.starts_with('_') => Visibility::Hidden,
            _ if has_list || (symbols[id].kind == Kind::Alias && !is_passed_on()) => {
                Visibility::Unlisted
            }
            _ => Visibility::Public,
        }
    }

    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        home.parent().is_some_and(|folder| user.below(&folder).is_some())
    }

    fn can_override(&self, _: &Search<'_>, _: Decl, _: &str) -> bool {
        true
    }

    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        let symbols = search.world.symbols(decl.file, search.task);
        match search.reach(decl) {
            Reach::Top => {
                let reads_globals = symbols.name("globals").or(symbols.name("exec")).is_some();
                (symbols[ScopeId::TOP].is_open && reads_globals).then_some(Hazard::OpenModule)
            }
            Reach::Local(function) | Reach::Keyword(function) => {
                let mut calls = symbols.uses.iter().filter(|it| symbols[it.name] == "locals");
                calls
                    .any(|call| {
                        function.start <= call.range.start && call.range.end <= function.end
                    })
                    .then(|| Hazard::Registered("locals()".into()))
            }
            // A base from outside can make a column or an input of what the body gives a name.
            Reach::Member => {
                let (field, class) = (&symbols[decl.id], search.owner(decl)?);
                let is_declared = field.kind == Kind::Field
                    && field.scope == symbols[class.id].members?
                    && !field.is(Flag::InBody)
                    && field.value.is_some_and(|it| matches!(symbols[it], Expr::Call { .. }));
                let mut bases = symbols[class.id].bases.iter().filter_map(|&it| symbols[it].name());
                let model =
                    bases.find(|&it| symbols[it].ends_with("Model")).filter(|_| is_declared)?;
                Some(Hazard::Registered(symbols[model].to_string()))
            }
        }
    }

    /// `import *` leaves out a name that starts with an underscore.
    fn hazard_of_name(
        &self,
        search: &Search<'_>,
        used: &BoundToken,
        new_name: &str,
    ) -> Option<Hazard> {
        let Role::Uses(found, _) = &used.role else { return None };
        let symbols = search.world.symbols(used.file, search.task);
        let is_outside = |&member: &Decl| {
            let class = search.owner(member).map(|it| search.declaration(it).range);
            class.is_some_and(|it| {
                member.file != used.file || !(it.start..it.end).contains(&used.range.start)
            })
        };
        let is_mangled = is_private(new_name) && used.namers.iter().any(is_outside);
        let leaves_its_glob = new_name.starts_with('_')
            && matches!(symbols[found.expression], Expr::Name { .. })
            && found.kind != UseKind::Import
            && symbols.declarations().all(|(_, declaration)| declaration.name != found.name);
        (is_mangled || leaves_its_glob).then(|| Hazard::Hidden(new_name.into()))
    }

    fn module_name(&self, snapshot: &Snapshot, file: &WorkspacePath) -> Option<String> {
        let stem = file.name().strip_suffix(".py")?;
        let module = if stem == "__init__" { file.parent()? } else { file.parent()?.join(stem)? };
        let top = module.ancestors().skip(1).find(|folder| !snapshot.is_python_package(folder))?;
        Some(module.below(&top)?.replace('/', "."))
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        if suspect.is_member() {
            // As in `{pot.glaze}`, and in `%(glaze)s` where an object's attributes fill the fields.
            let field =
                found.before.rsplit_once('{').map(|it| it.1).filter(|it| !it.contains(['}', ' ']));
            let takes_attributes =
                || ["__dict__", "vars("].iter().any(|it| found.text.text.contains(it));
            return found.could_name_a_member()
                || field.is_some_and(|it| it.ends_with('.'))
                || ((field == Some("") || found.before.ends_with("%(")) && takes_attributes());
        }
        let is_split = ["'.split()", "\".split()"].iter().any(|it| found.after.contains(it));
        found.is_quoted || found.is_qualified || is_split
    }

    fn is_in_example(&self, text: &Text<'_>, word: &Bytes<usize>, _: usize) -> bool {
        let line = text.around(word).0.trim_start();
        line.starts_with(">>> ") || line.starts_with("... ")
    }

    /// `getattr(module, name)` can reach any of a module's names.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let module = suspect.home().name().split('.').next().unwrap_or_default();
        let imports_it = |line: &str| {
            line.split_once("import ").is_some_and(|it| occurrences(it.1, module).next().is_some())
        };
        let is_computed = |call: &Bytes<usize>| {
            suspect.has_reach(Reach::Top)
                && !text.text[call.end..].starts_with(['"', '\''])
                && text.text.lines().any(imports_it)
        };
        let mut found = suspect.joined_names(text);
        // As in `_Pot__key`, and in the `owner__name` of a query.
        found.extend(places(text.text, suspect.name()).filter(|bytes| {
            let (before, after) = text.around(bytes);
            let is_joined =
                |rest: Option<&str>| rest.is_some_and(|it| it.starts_with(char::is_alphabetic));
            let follows =
                before.strip_suffix("__").is_some_and(|it| it.ends_with(char::is_alphanumeric))
                    || (is_private(suspect.name()) && before.ends_with(char::is_alphanumeric));
            let ends = !after.starts_with(is_word) || is_joined(after.strip_prefix("__"));
            suspect.is_stored()
                && ((follows && ends)
                    || (!before.ends_with(is_word) && is_joined(after.strip_prefix("__"))))
        }));
        found.extend(occurrences(text.text, &format!("getattr({module}, ")).filter(is_computed));
        found
    }
}
