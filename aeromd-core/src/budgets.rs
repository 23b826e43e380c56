/// How much a workspace may discover and read. Passing a limit is reported in the
/// [`Coverage`](crate::Coverage); it is never silent.
///
/// ```
/// let mut budgets = aeromd_core::Budgets::default();
/// budgets.file_bytes = 4 << 20;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
