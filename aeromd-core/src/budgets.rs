use serde::Serialize;

/// How much a workspace may discover and read. Passing a limit is reported in the
/// [`Coverage`](crate::Coverage); it is never silent.
///
/// ```
/// let mut budgets = aeromd_core::Budgets::default();
/// budgets.file_bytes = 4 << 20;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Budgets {
    /// Most files to discover. Ignored files and files outside the scope do not count.
    pub files: usize,
    /// Most folders to enter.
    pub folders: usize,
    /// Most folder entries to look at, whether they are kept or not.
    pub entries: usize,
    /// Largest file to read as text, in bytes.
    pub file_bytes: usize,
    /// Limits on one frontmatter block.
    pub frontmatter: FrontmatterLimits,
    /// Most bytes of text that one scan of the workspace reads.
    pub scan_bytes: usize,
    /// Limits on one syntax tree.
    pub syntax: SyntaxLimits,
    /// Limits on what tools return. They never cut the index, a typed query or an export.
    pub responses: ResponseLimits,
}

impl Budgets {
    /// Limits for a host that shares its memory with an editor: 2,000 files.
    pub const fn editor() -> Self {
        Self::for_files(2_000)
    }

    const fn for_files(files: usize) -> Self {
        Self {
            files,
            folders: files * 2,
            entries: files * 25,
            file_bytes: 1 << 20,
            frontmatter: FrontmatterLimits::DEFAULT,
            scan_bytes: 512 << 20,
            syntax: SyntaxLimits::DEFAULT,
            responses: ResponseLimits::DEFAULT,
        }
    }
}

impl Default for Budgets {
    /// The editor's limits, with discovery raised to 250,000 files.
    fn default() -> Self {
        Self::for_files(250_000)
    }
}

/// Limits on a frontmatter block, counted after its aliases are expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FrontmatterLimits {
    /// Deepest nesting of lists and mappings.
    pub depth: usize,
    /// Most values, lists and mappings included.
    pub values: usize,
    /// Most bytes of keys and strings.
    pub bytes: usize,
}

impl FrontmatterLimits {
    const DEFAULT: Self = Self { depth: 32, values: 10_000, bytes: 1 << 20 };
}

impl Default for FrontmatterLimits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Limits on a file whose whole syntax tree is built, as for an outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SyntaxLimits {
    /// Largest text, in bytes.
    pub bytes: usize,
    /// Most nodes in its tree.
    pub nodes: usize,
}

impl SyntaxLimits {
    const DEFAULT: Self = Self { bytes: 256 << 10, nodes: 200_000 };

    /// The limits for finding and binding symbols, which are eight times those of an outline. A file
    /// that is too large to list can still declare what others use.
    #[must_use]
    pub fn for_symbols(self) -> Self {
        Self { bytes: self.bytes.saturating_mul(8), nodes: self.nodes.saturating_mul(8) }
    }
}

impl Default for SyntaxLimits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Limits on the lists in tool results. Totals are counted before they apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResponseLimits {
    /// The references of one file. Backlinks have the same bytes, and the count that is asked for.
    pub references: Cap,
    /// The sections of one file.
    pub sections: Cap,
    /// The gaps listed under `discovery`, and those under `analysis`.
    pub diagnostics: Cap,
    /// One file's metadata, or one value of it, in bytes.
    pub metadata_bytes: usize,
    /// The matches of a metadata search, in bytes.
    pub metadata_matches_bytes: usize,
    /// Any other list, in bytes.
    pub list_bytes: usize,
    /// A whole graph or diagram, in bytes.
    pub graph_bytes: usize,
}

impl ResponseLimits {
    const DEFAULT: Self = Self {
        references: Cap { entries: 200, bytes: 24 << 10 },
        sections: Cap { entries: 200, bytes: 12 << 10 },
        diagnostics: Cap { entries: 100, bytes: 8 << 10 },
        metadata_bytes: 8 << 10,
        metadata_matches_bytes: 24 << 10,
        list_bytes: 48 << 10,
        graph_bytes: 256 << 10,
    };
}

/// The most that one list may hold. It is closed: no release will add a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Cap {
    /// Most entries.
    pub entries: usize,
    /// Most bytes, as compact JSON with its brackets.
    pub bytes: usize,
}
