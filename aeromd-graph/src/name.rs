use std::fmt;

/// A name that is not one of an enum's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not known; use one of {known}")]
pub struct UnknownName {
    name: String,
    known: String,
}

pub(crate) fn by_name<T: Copy + fmt::Display>(all: &[T], name: &str) -> Result<T, UnknownName> {
    all.iter().copied().find(|it| it.to_string() == name).ok_or_else(|| UnknownName {
        name: name.into(),
        known: all.iter().map(T::to_string).collect::<Vec<_>>().join(", "),
    })
}
