use smol_str::SmolStr;

/// A name that an import takes from a module. [`bindings`](crate::bindings) lists them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub(crate) reference: usize,
    name: SmolStr,
    local: SmolStr,
}

impl Binding {
    pub(crate) fn new(reference: usize, name: &str, local: &str) -> Self {
        Self { reference, name: name.into(), local: local.into() }
    }

    /// Whether this is one of the names of `reference`.
    pub fn belongs_to(&self, reference: &crate::Reference) -> bool {
        self.reference == reference.span().bytes().start
    }

    /// Whether its reference comes after this one.
    pub fn follows(&self, reference: &crate::Reference) -> bool {
        self.reference > reference.span().bytes().start
    }

    /// The name in the module: `default` for a default import, and `*` for all of it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that the importer gives it, or exports it under. It is `*` where every name keeps
    /// its own, and empty for a Rust path that is used in place.
    pub fn local(&self) -> &str {
        &self.local
    }
}
