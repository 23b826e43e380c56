use std::fmt;

/// A name that is not one of an enum's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not known; use one of {known}")]
pub struct UnknownName {
    name: String,
    known: String,
}

impl UnknownName {
    /// The value that displays as `name`.
    ///
    /// # Errors
    /// If none does. The message lists them all.
    pub fn find_in<T: Copy + fmt::Display>(all: &[T], name: &str) -> Result<T, Self> {
        all.iter().copied().find(|it| it.to_string() == name).ok_or_else(|| Self {
            name: name.into(),
            known: all.iter().map(T::to_string).collect::<Vec<_>>().join(", "),
        })
    }
}
