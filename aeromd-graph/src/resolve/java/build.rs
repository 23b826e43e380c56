//! What Maven's and Gradle's files say of a module. Nothing is built or downloaded.

use std::sync::Arc;

use aeromd_core::WorkspacePath;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::resolve::Probe;

pub(super) const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts"];

/// The builds whose dependencies and generators are not read.
const OTHER_BUILDS: &[&str] =
    &["BUILD", "BUILD.bazel", "BUCK", "build.xml", "build.sbt", "Android.bp"];

/// Whether a generator can make a type of some name.
type Makes = fn(&str) -> bool;

/// Each kind of generator, after the words in a build file that show it.
#[rustfmt::skip]
const GENERATORS: &[(&str, Makes)] = &[
    ("protobuf protoc antlr javacc jflex avro thrift jooq openapi swagger jaxb xjc wsdl jsonschema2pojo \
      graphql codegen <goal>generate add-source add-test-source srcdir buildconfig sqldelight", |_| true),
    ("android", |name| matches!(name, "R" | "BR" | "BuildConfig" | "Manifest")
        || ["Binding", "Args", "Directions"].iter().any(|it| name.ends_with(it))),
    ("annotationprocessor kapt ksp auto-value auto-factory dagger immutables mapstruct querydsl modelgen", |name| name.contains('_')
        || ["Dagger", "Immutable", "Modifiable", "Q"].iter().any(|it| name.starts_with(it))
        || ["Impl", "Builder", "Factory"].iter().any(|it| name.ends_with(it))),
];

/// A folder with a build file, with what it inherits from those above it.
#[derive(Clone, Default)]
pub(super) struct Module {
    /// None for the sources that no build file is above.
    pub(super) folder: Option<WorkspacePath>,
    pub(super) name: String,
    pub(super) dependencies: Vec<Dependency>,
    generators: Vec<Makes>,
}

#[derive(Clone, Default)]
pub(super) struct Dependency {
    pub(super) group: String,
    pub(super) name: String,
}

impl Module {
    pub(super) fn around(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        struct Nearest(Arc<Module>);
        let nearest = probe.remember(folder, |probe| {
            let mut builds: Vec<_> = folder
                .ancestors()
                .filter(|above| {
                    BUILD_FILES.iter().chain(OTHER_BUILDS).any(|name| probe.holds(above, name))
                })
                .collect();
            builds.reverse();
            let inherit = |outer: Arc<Self>, it| probe.remember(it, |probe| outer.inner(probe, it));
            Nearest(builds.iter().fold(Arc::default(), inherit))
        });
        nearest.0.clone()
    }

    /// The module in a folder below this one.
    fn inner(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Self {
        let mut module =
            Self { folder: Some(folder.clone()), name: folder.name().into(), ..self.clone() };
        if OTHER_BUILDS.iter().any(|name| probe.holds(folder, name)) {
            module.generators.push(|_| true);
        }
        for name in BUILD_FILES.iter().chain(&["gradle/libs.versions.toml"]) {
            let Some((text, path)) = folder.join(name).and_then(|it| Some((probe.read(&it)?, it)))
            else {
                continue;
            };
            if *name != "pom.xml" {
                module.read_gradle(&text);
            } else if let Err(cause) = module.read_pom(&text) {
                probe.bad_config(
                    &path,
                    format!("is not valid XML ({cause}), so a dependency may be missed; mend it"),
                );
                module.generators.push(|_| true);
            }
            let text = text.to_ascii_lowercase();
            let shown = GENERATORS
                .iter()
                .filter(|(marks, _)| marks.split_whitespace().any(|it| text.contains(it)));
            module.generators.extend(shown.map(|&(_, makes)| makes));
        }
        module
    }

    fn read_pom(&mut self, text: &str) -> Result<(), String> {
        let (mut reader, mut open, mut has_project) = (Reader::from_str(text), Vec::new(), false);
        loop {
            match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) => {
                    let name = ["project", "dependency", "groupId", "artifactId"]
                        .into_iter()
                        .find(|it| *it == tag.local_name().as_ref());
                    self.dependencies
                        .extend((name == Some("dependency")).then(Dependency::default));
                    has_project |= name == Some("project");
                    open.push(name.unwrap_or_default());
                }
                Event::Empty(_) => has_project |= open.is_empty(),
                Event::End(_) => _ = open.pop(),
                Event::Text(value) => {
                    let field = match (&open[..], self.dependencies.last_mut()) {
                        (["project", "artifactId"], _) => &mut self.name,
                        ([.., "dependency", "groupId"], Some(it)) => &mut it.group,
                        ([.., "dependency", "artifactId"], Some(it)) => &mut it.name,
                        _ => continue,
                    };
                    *field = value.trim().into();
                }
                Event::Eof if has_project && open.is_empty() => return Ok(()),
                Event::Eof => return Err("it has no whole `<project>`".into()),
                _ => {}
            }
        }
    }

    /// A script is read for its strings: `'group:name:1.0'`, `':project'` and `'a.group'`.
    fn read_gradle(&mut self, text: &str) {
        let is_part = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
        for line in text.lines().map(str::trim_start) {
            for string in line.split(['"', '\'']).skip(1).step_by(2) {
                let string = string.split(|c| !is_part(c)).next().unwrap_or_default();
                let (group, name) = match string.split_once(':') {
                    Some(("", project)) => ("", project.rsplit(':').next().unwrap_or(project)),
                    Some((group, rest)) => (group, rest.split(':').next().unwrap_or(rest)),
                    None if line.contains("group") && line.contains("name") => (string, ""),
                    None => continue,
                };
                self.dependencies.push(Dependency { group: group.into(), name: name.into() });
            }
        }
    }

    pub(super) fn depends_on(&self, other: &Self) -> bool {
        self.dependencies.iter().any(|it| it.name == other.name && !it.name.is_empty())
    }

    pub(super) fn can_generate(&self, name: &str) -> bool {
        self.generators.iter().any(|makes| makes(name))
    }
}
