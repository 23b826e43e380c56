use std::sync::Arc;

use aeromd_core::{Skipped, WorkspacePath};
use aeromd_parse::Generator;
use serde::Serialize;

use super::{FileId, Index, Record};

/// How a reference ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Resolution {
    /// It names one discovered file or folder.
    Resolved {
        /// The target.
        path: WorkspacePath,
        /// The rule that found it.
        rule: Rule,
        /// Whether it is a standard link that its site, or else GitHub, would not follow.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        inexact: bool,
    },
    /// It fits several files equally well.
    Ambiguous {
        /// Those files, by path.
        candidates: Arc<Vec<WorkspacePath>>,
    },
    /// It should name something in the workspace, and nothing is there.
    Missing,
    /// Its target exists, but discovery leaves it out.
    Excluded,
    /// It leaves the roots.
    Outside,
    /// It names a URL, a standard-library module or a third-party package.
    External,
    /// Only a build can tell, as for a page that a plugin writes or code that is generated.
    Unchecked,
}

impl Resolution {
    /// The target, if the reference resolved.
    pub fn target(&self) -> Option<&WorkspacePath> {
        match self {
            Self::Resolved { path, .. } => Some(path),
            _ => None,
        }
    }
}

/// The rule by which a reference resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// A link definition gave the wiki name's target.
    Definition,
    /// From the folder of the source.
    Relative,
    /// From the root.
    Root,
    /// The one file whose path ends in the link's segments.
    UniqueName,
    /// From a Python source root that contains the importer.
    SourceRoot,
    /// From the folder of a Python script.
    ScriptFolder,
    /// From another Python source root.
    OtherSourceRoot,
    /// Through a tsconfig's `rootDirs`.
    RootDirs,
    /// Through a tsconfig's `paths`.
    TsconfigPaths,
    /// From a tsconfig's `baseUrl`.
    BaseUrl,
    /// Through a package's `imports`.
    PackageImports,
    /// A workspace package, or the importer's own.
    WorkspacePackage,
    /// The source of a package entry that points into build output.
    BuildSource,
    /// Through the `mod` declarations of the importer's own crate.
    ModuleTree,
    /// Through an alias in the configuration of a bundler, a framework, a test runner or the workspace.
    Alias,
    /// One of the files that a module has for different platforms.
    Platform,
    /// One of the files that a pattern names.
    Pattern,
    /// By the rules of [`Generator::MkDocs`].
    #[serde(rename = "mkdocs")]
    MkDocs,
    /// By the rules of [`Generator::Docusaurus`].
    Docusaurus,
    /// By the rules of [`Generator::VitePress`].
    #[serde(rename = "vitepress")]
    VitePress,
    /// By the rules of [`Generator::Starlight`].
    Starlight,
    /// By the rules of [`Generator::MdBook`].
    #[serde(rename = "mdbook")]
    MdBook,
    /// By the rules of [`Generator::Sphinx`].
    Sphinx,
    /// By the rules of [`Generator::Hugo`].
    Hugo,
    /// By the rules of [`Generator::Jekyll`].
    Jekyll,
    /// By the rules of [`Generator::Obsidian`].
    Obsidian,
    /// By the rules of [`Generator::Framework`].
    Framework,
    /// By the rules of [`Generator::Docsify`].
    Docsify,
    /// By the rules of [`Generator::Mintlify`].
    Mintlify,
    /// By the rules of [`Generator::GitBook`].
    #[serde(rename = "gitbook")]
    GitBook,
    /// By the address of the repository's own default branch.
    Repository,
    /// After a rewrite of its start.
    Rewrite,
    /// In the source's own Go or Java package.
    SamePackage,
    /// Through a `go.mod` or a `go.work`.
    GoModule,
    /// By the package that a Java file declares.
    JavaPackage,
    /// By the namespace that a C# file declares, in a project that the source can see.
    Namespace,
    /// From a folder that the build searches for headers.
    IncludeFolder,
    /// From where a framework or a format looks for such a file.
    Convention,
    /// The file that defines a task, as `package.json` does for `npm run`.
    Task,
}

#[rustfmt::skip]
const SITE_RULES: &[(Generator, Rule)] = &[
    (Generator::MkDocs, Rule::MkDocs),
    (Generator::Docusaurus, Rule::Docusaurus),
    (Generator::VitePress, Rule::VitePress),
    (Generator::Starlight, Rule::Starlight),
    (Generator::MdBook, Rule::MdBook),
    (Generator::Sphinx, Rule::Sphinx),
    (Generator::Hugo, Rule::Hugo),
    (Generator::Jekyll, Rule::Jekyll),
    (Generator::Obsidian, Rule::Obsidian),
    (Generator::Framework, Rule::Framework),
    (Generator::Docsify, Rule::Docsify),
    (Generator::Mintlify, Rule::Mintlify),
    (Generator::GitBook, Rule::GitBook),
];

impl Rule {
    /// The generator whose rule it is, if it is a site's.
    pub fn generator(self) -> Option<Generator> {
        SITE_RULES.iter().find(|(_, rule)| *rule == self).map(|&(generator, _)| generator)
    }

    /// Whether it finds a name in whichever file of a package declares it.
    pub fn searches_a_package(self) -> bool {
        matches!(self, Self::SamePackage | Self::GoModule)
    }

    pub(crate) fn of(generator: Generator) -> Self {
        SITE_RULES.iter().find(|(it, _)| *it == generator).map_or(Self::Relative, |&(_, rule)| rule)
    }
}

/// A [`Resolution`] as the index stores it.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    /// It is `past_end` if its fragment names lines that the target does not have.
    Resolved {
        target: FileId,
        rule: Rule,
        inexact: bool,
        past_end: bool,
    },
    Ambiguous(Arc<Vec<WorkspacePath>>),
    Missing,
    Excluded,
    Outside,
    External,
    Unchecked,
}

impl Outcome {
    pub(crate) fn resolved(target: FileId, rule: Rule) -> Self {
        Self::Resolved { target, rule, inexact: false, past_end: false }
    }

    /// If it is resolved, the same under another rule.
    pub(crate) fn by(mut self, other: Rule) -> Self {
        if let Self::Resolved { rule, .. } = &mut self {
            *rule = other;
        }
        self
    }

    /// If it is resolved, the same with this verdict on its spelling.
    pub(crate) fn inexact(mut self, verdict: bool) -> Self {
        if let Self::Resolved { inexact, .. } = &mut self {
            *inexact = verdict;
        }
        self
    }

    /// Resolved to a record, unless discovery left that out.
    pub(crate) fn at((id, record): (FileId, &Record), rule: Rule) -> Self {
        if record.is_left_out() { Self::Excluded } else { Self::resolved(id, rule) }
    }

    pub(crate) fn ambiguous(candidates: impl IntoIterator<Item = WorkspacePath>) -> Self {
        let mut candidates = Vec::from_iter(candidates);
        candidates.sort_unstable();
        candidates.dedup();
        Self::Ambiguous(candidates.into())
    }

    pub(crate) fn target(&self) -> Option<FileId> {
        match self {
            Self::Resolved { target, .. } => Some(*target),
            _ => None,
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        matches!(self, Self::Resolved { inexact: false, .. })
    }

    pub(crate) fn describe(&self, index: &Index) -> Resolution {
        match *self {
            Self::Resolved { target, rule, inexact, .. } => match index.get(target) {
                Some(record) => Resolution::Resolved { path: record.path().clone(), rule, inexact },
                None => Resolution::Missing,
            },
            Self::Ambiguous(ref candidates) => {
                Resolution::Ambiguous { candidates: candidates.clone() }
            }
            Self::Missing => Resolution::Missing,
            Self::Excluded => Resolution::Excluded,
            Self::Outside => Resolution::Outside,
            Self::External => Resolution::External,
            Self::Unchecked => Resolution::Unchecked,
        }
    }
}

/// Where one reference leads.
#[derive(Clone)]
pub(crate) struct Link {
    /// The reference's place among its file's.
    pub(crate) reference: u32,
    /// The place of the imported name that this link is for, if that name is a module.
    pub(crate) name: Option<u32>,
    pub(crate) outcome: Outcome,
}

#[derive(Clone, Default)]
pub(crate) struct Links {
    pub(crate) all: Box<[Link]>,
    /// Configuration that these links needed and that could not be used.
    pub(crate) gaps: Box<[Skipped]>,
}
