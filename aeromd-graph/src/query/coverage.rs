//! What an answer covered.

use aeromd_core::{
    Analysis, Coverage, Discovery, SkipReason, Skipped, UnreadFormat, WorkspacePath,
};

use crate::Snapshot;
use crate::index::{Question, Record};

impl Snapshot {
    /// What was found and understood, for an answer about the whole workspace. Analysis covers
    /// graph nodes and their configuration, and names the formats that are not read.
    pub fn coverage(&self) -> Coverage {
        let index = self.index();
        let unlisted =
            index.under(Question::DiscoveryGaps).filter_map(|(_, it)| it.entry.gap.as_deref());
        let troubled = index.under(Question::AnalysisGaps).filter_map(|(_, it)| it.node.as_deref());
        let gaps = troubled.flat_map(|node| node.gaps()).cloned().chain(self.setup().gaps());
        let unread = index.counts.unread().map(|(format, files)| (format.extension, files));
        Coverage::new(
            Discovery::new(
                index.counts.files,
                unlisted.cloned().chain(self.partial_roots()).collect(),
            ),
            Analysis::new(index.counts.nodes_read, gaps.collect()).not_reading(unread),
        )
    }

    /// Whether a sparse checkout or a submodule keeps a whole folder of the project off the disk.
    pub(crate) fn is_partly_absent(&self) -> bool {
        let mut gaps = self
            .index()
            .under(Question::DiscoveryGaps)
            .filter_map(|(_, it)| it.entry.gap.as_deref());
        let mut lists = self.sources().root_paths().filter_map(|root| root.join(".gitmodules"));
        gaps.any(|gap| gap.reason == SkipReason::PartOfProject)
            || lists.any(|list| {
                self.sources()
                    .submodules(&list)
                    .iter()
                    .any(|it| self.sources().is_absent_submodule(it))
            })
    }

    fn partial_roots(&self) -> impl Iterator<Item = Skipped> {
        let roots = self.roots().zip(self.sources().root_paths());
        roots.filter(|(root, _)| root.depth_in_project() > 0).map(|(root, path)| {
            let top = vec![".."; root.depth_in_project()].join("/");
            let message = format!(
                "this root is only a part of its project, and the rest is not read; open `{top}` instead"
            );
            Skipped::new(path, SkipReason::PartOfProject, message)
        })
    }

    /// The same for an answer about what refers to some files. It is not complete if one of them
    /// is in a format that is not read, or if a file in such a format could refer to one.
    pub fn coverage_about<'a>(
        &self,
        subjects: impl IntoIterator<Item = &'a WorkspacePath>,
    ) -> Coverage {
        self.coverage_about_each(&mut subjects.into_iter())
    }

    fn coverage_about_each(&self, subjects: &mut dyn Iterator<Item = &WorkspacePath>) -> Coverage {
        let mut unread: Vec<_> = self.index().counts.unread().collect();
        let mut gaps = Vec::new();
        for (_, record) in subjects.filter_map(|it| self.index().find(it.as_str())) {
            // Each format is named once, at the first subject that it bears on.
            let bearing = unread.extract_if(.., |(format, _)| bears_on(*format, record));
            gaps.extend(unread_around(record, bearing));
        }
        self.coverage_with(gaps)
    }

    /// The gap in what is known to use a file, if its language is not read. Other files can use
    /// what it declares without spelling its own name.
    pub fn unread_language(&self, file: &WorkspacePath) -> Option<Skipped> {
        let (_, record) = self.index().find(file.as_str())?;
        record.unread_format().filter(|it| it.is_program())?;
        unread_around(record, self.index().counts.unread())
    }

    /// The same for an answer about what one file refers to.
    pub(crate) fn coverage_of(&self, source: &Record) -> Coverage {
        self.coverage_with(unread_itself(source))
    }

    fn coverage_with(&self, gaps: impl IntoIterator<Item = Skipped>) -> Coverage {
        let Coverage { discovery, analysis, .. } = self.coverage();
        Coverage::new(discovery, analysis.skipping(gaps))
    }
}

fn bears_on(format: UnreadFormat, subject: &Record) -> bool {
    format.could_refer_to(subject.path().name()) || subject.unread_format() == Some(format)
}

/// The gap that unread files leave in what is known to refer to `subject`.
fn unread_around(
    subject: &Record,
    unread: impl Iterator<Item = (UnreadFormat, usize)>,
) -> Option<Skipped> {
    unread_gap(
        subject.path().clone(),
        "it",
        unread.filter(|&(format, _)| bears_on(format, subject)),
    )
}

fn unread_gap(
    path: WorkspacePath,
    subject: &str,
    formats: impl Iterator<Item = (UnreadFormat, usize)>,
) -> Option<Skipped> {
    let named =
        Vec::from_iter(formats.map(|(it, files)| format!("{files} .{}", it.extension))).join(", ");
    let message =
        format!("files that are not read could refer to {subject} ({named}); search their text");
    (!named.is_empty()).then(|| Skipped::new(path, SkipReason::Unread, message))
}

pub(super) fn unread_itself(source: &Record) -> Option<Skipped> {
    let extension = source.unread_format()?.extension;
    let message = format!("the references of `.{extension}` files are not read; read its text");
    Some(Skipped::new(source.path().clone(), SkipReason::Unread, message))
}
