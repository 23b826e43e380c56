//! The names that the headers of ISO C and POSIX take, with GNU's additions. A `*` stands for any ending.

use aeromd_core::words::fits;

const DECLARATIONS: &str = include_str!("system_declarations.txt");
const MACROS: &str = include_str!("system_macros.txt");

/// Whether a header has a function, a type, a variable or a constant of this name.
pub(super) fn declares(name: &str) -> bool {
    DECLARATIONS.split_whitespace().any(|it| fits(it, name))
}

/// Whether a header has a macro of this name, which takes even a field's or a local variable's.
pub(super) fn has_macro(name: &str) -> bool {
    MACROS.split_whitespace().any(|it| fits(it, name))
}
