use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::Problem;
use aeromd_parse::symbols::{Expr, ScopeId};
use aeromd_parse::{Dialect, Notation, UseKind};

use super::{Extensions, Naming, Packages, Prelude, Rules, Semantics};
use crate::edits::{Hazard, Occurrence, Reach, Role, Search};
use crate::world::{Decl, FileId, World};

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
        test_prefixes: "test Test pytest_",
        inert_attributes: "abstractmethod asynccontextmanager cache cached_property classmethod \
            contextmanager dataclass deleter deprecated filterwarnings final fixture \
            getter lru_cache no_type_check overload override parametrize property \
            runtime_checkable setter skip skipif staticmethod total_ordering usefixtures \
            wraps xfail",
        names_arguments: true,
        is_dynamic: true,
    },
};

struct Python;

impl Semantics for Python {
    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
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
            Reach::Member => None,
        }
    }

    /// `import *` leaves out a name that starts with an underscore.
    fn is_hidden_as(&self, search: &Search<'_>, used: &Occurrence, new_name: &str) -> bool {
        let Role::Uses(found, _) = &used.role else { return false };
        let symbols = search.world.symbols(used.file, search.task);
        new_name.starts_with('_')
            && matches!(symbols[found.expression], Expr::Name { .. })
            && found.kind != UseKind::Import
            && symbols.declarations().all(|(_, declaration)| declaration.name != found.name)
    }
}
