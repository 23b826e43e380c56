use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Naming, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::Python,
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
    lookup: Lookup::Modules,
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
