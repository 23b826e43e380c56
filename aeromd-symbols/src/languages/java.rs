use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Naming, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::Java,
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
    lookup: Lookup::Classes,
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
        test_prefixes: "test",
        inert_attributes: "After AfterClass AfterEach Before BeforeClass BeforeEach CanIgnoreReturnValue \
            Deprecated Documented FunctionalInterface Ignore NonNull Nullable Override \
            Retention SafeVarargs SerializedName SuppressWarnings Target Test interface",
        names_arguments: false,
        is_dynamic: false,
    },
};
