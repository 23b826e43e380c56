//! What MSBuild's files say of a project. Nothing is built or restored, and every condition holds.

use std::sync::Arc;

use aeromd_core::{Order, WorkspacePath};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::ImpliedImport;
use crate::index::Question;
use crate::resolve::Probe;

/// The files that hold for every project below their folder.
const SHARED_FILES: &[&str] = &["Directory.Build.props", "Directory.Build.targets"];

/// What `<ImplicitUsings>` gives.
const IMPLICIT_USINGS: &str = "System System.Collections.Generic System.IO System.Linq System.Net.Http \
    System.Threading System.Threading.Tasks";

/// A project reads at most so many files, which ends a loop of imports too.
const MOST_FILES: usize = 64;

pub(super) fn is_project_file(name: &str) -> bool {
    name.ends_with(".csproj")
}

/// The project files of one folder, as one.
#[derive(Default)]
pub(super) struct Project {
    /// None for the sources that no project file is above.
    pub(super) file: Option<WorkspacePath>,
    /// The folders of the projects that it refers to.
    pub(super) references: Vec<WorkspacePath>,
    /// The files and folders that it compiles besides its own.
    pub(super) linked: Vec<WorkspacePath>,
    pub(super) usings: Vec<ImpliedImport>,
    pub(super) is_program: bool,
}

impl Project {
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        struct Nearest(Arc<Project>);
        let nearest = probe.remember(folder, |probe| {
            let children = probe.under(Question::Children(folder.as_str())).map(|it| it.1.path());
            let mut files = Vec::from_iter(children.filter(|it| is_project_file(it.name())));
            files.order_by_key(|it| *it);
            Nearest(match folder.parent() {
                _ if !files.is_empty() => Arc::new(Self::read(probe, folder, &files)),
                Some(parent) => Self::around(probe, &parent),
                None => Arc::default(),
            })
        });
        nearest.0.clone()
    }

    pub(super) fn folder(&self) -> Option<WorkspacePath> {
        self.file.as_ref()?.parent()
    }

    fn read(probe: &mut Probe<'_>, folder: &WorkspacePath, files: &[&WorkspacePath]) -> Self {
        let mut project = Self { file: files.first().copied().cloned(), ..Self::default() };
        let shared = folder
            .ancestors()
            .flat_map(|it| SHARED_FILES.iter().filter_map(move |name| it.join(name)));
        let shared = Vec::from_iter(shared.filter(|it| probe.find(it).is_some()));
        let mut waiting = Vec::from_iter(files.iter().copied().cloned().chain(shared));
        for _ in 0..MOST_FILES {
            let Some(file) = waiting.pop() else { break };
            let Some(text) = probe.read(&file) else { continue };
            if let Err(cause) = project.read_file(probe, (&file, &text), &mut waiting) {
                let message =
                    format!("is not valid XML ({cause}), so a reference may be missed; mend it");
                probe.bad_config(&file, message);
            }
        }
        project
    }

    fn read_file(
        &mut self,
        probe: &mut Probe<'_>,
        (file, text): (&WorkspacePath, &str),
        imports: &mut Vec<WorkspacePath>,
    ) -> Result<(), quick_xml::Error> {
        let (mut reader, mut element) = (Reader::from_str(text), String::new());
        loop {
            match reader.read_event()? {
                Event::Start(tag) | Event::Empty(tag) => {
                    element = tag.local_name().as_ref().into();
                    let imported = attribute(&tag, "Project").filter(|_| element == "Import");
                    imports.extend(imported.and_then(|it| locate(file.parent(), file, &it)));
                    self.is_program |= attribute(&tag, "Sdk").is_some_and(|it| is_program_sdk(&it));
                    for item in attribute(&tag, "Include").iter().flat_map(|it| it.split(';')) {
                        self.add(probe, file, &tag, item.trim());
                    }
                }
                Event::Text(value) => match (&*element, &*value.trim().to_ascii_lowercase()) {
                    ("OutputType", "exe" | "winexe") => self.is_program = true,
                    ("ImplicitUsings", "enable" | "true") => {
                        let usings = IMPLICIT_USINGS.split_whitespace();
                        self.usings.extend(usings.map(|it| ImpliedImport::Namespace(it.into())));
                    }
                    _ => {}
                },
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn add(
        &mut self,
        probe: &mut Probe<'_>,
        file: &WorkspacePath,
        tag: &BytesStart<'_>,
        item: &str,
    ) {
        let path = locate(self.folder(), file, item);
        match tag.local_name().as_ref() {
            "Using" => {
                self.usings.push(match (attribute(tag, "Alias"), attribute(tag, "Static")) {
                    (Some(name), _) => ImpliedImport::Alias { name, target: item.into() },
                    (_, Some(flag)) if flag.eq_ignore_ascii_case("true") => {
                        ImpliedImport::Members(item.into())
                    }
                    _ => ImpliedImport::Namespace(item.into()),
                })
            }
            "Compile" => {
                let is_elsewhere =
                    |path: &WorkspacePath| self.folder().is_none_or(|it| path.below(&it).is_none());
                self.linked.extend(path.filter(is_elsewhere));
            }
            "ProjectReference" if item.contains('*') => self.linked.extend(path),
            "ProjectReference" if let Some(path) = path.filter(|it| probe.find(it).is_some()) => {
                self.references.extend(path.parent());
            }
            // A path with a property in it, or an assembly, leads to the project of its name.
            "ProjectReference" | "Reference" => {
                let name = item.split(',').next().and_then(|it| it.rsplit(['/', '\\', ')']).next());
                let name =
                    format!("{}.csproj", name.unwrap_or_default().trim_end_matches(".csproj"));
                let found = probe.under(Question::Ending(&name));
                self.references.extend(found.filter_map(|it| it.1.path().parent()));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

fn is_program_sdk(sdk: &str) -> bool {
    [".Web", ".Worker", ".BlazorWebAssembly"].iter().any(|it| sdk.ends_with(it))
}

/// What a path in `file` leads to from `base`. Of a pattern, that is the folder before its first wildcard.
fn locate(
    base: Option<WorkspacePath>,
    file: &WorkspacePath,
    written: &str,
) -> Option<WorkspacePath> {
    let written = written.replace('\\', "/");
    let (base, path) = match written.strip_prefix("$(MSBuildThisFileDirectory)") {
        Some(rest) => (file.parent(), rest.trim_start_matches('/')),
        None => (base, &*written),
    };
    let fixed = Vec::from_iter(path.split('/').take_while(|it| !it.contains('*')));
    base.filter(|_| !path.contains("$("))?.join(&fixed.join("/"))
}
