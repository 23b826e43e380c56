//! Why a reference leads where it does.

use aeromd_core::{Range, Task, WorkspacePath};
use serde::Serialize;

use crate::resolve::{Memo, Probe, Step, resolve};
use crate::{Config, Error, Evidence, Site, Snapshot, Text};

/// How one reference was resolved. Its outcome and rule are in the reference's `resolution`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// The reference, and where it leads.
    pub reference: Evidence,
    /// The site whose rules hold in its file.
    pub site: Option<Site>,
    /// The configuration files that were read for it.
    pub configuration: Vec<WorkspacePath>,
    /// What was looked for, in order.
    pub tried: Vec<Attempt>,
}

/// One thing that was looked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Candidate"))]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Attempt {
    /// A path from the root, with or without an extension that its language implies.
    Path(String),
    /// Any file whose path ends in this name.
    Name(String),
    /// What the site publishes at this route.
    Route(String),
}

impl Snapshot {
    /// Explains each reference of a file that touches a range, in the order of the text.
    ///
    /// # Errors
    /// If the file is not discovered, or is no text.
    pub fn explain(&self, path: &WorkspacePath, range: Range) -> Result<Vec<Explanation>, Error> {
        let (mut explanations, (_, source)) = (Vec::new(), self.file(path.as_str())?);
        let mut explain = |evidence: &Evidence, retrace: &dyn Fn(&mut Probe<'_>)| {
            if range.start <= evidence.range.end && evidence.range.start <= range.end {
                let memo = Memo::default();
                let mut probe =
                    Probe::new(self.index(), self.sources(), &memo, self.setup()).tracing();
                retrace(&mut probe);
                explanations.push(self.explanation(evidence.clone(), probe.into_steps()));
            }
        };
        for (reference, link) in source.links() {
            let evidence = Evidence::new(self.index(), source, reference, link);
            explain(&evidence, &|probe| _ = resolve(probe, path, std::slice::from_ref(reference)));
        }
        let (text, task) = (self.read(path)?, Task::default());
        for reference in self.paths_in(&Text::new(self, path, text.as_str(), &task)) {
            explain(&reference.evidence, &|probe| reference.retrace(probe, text.as_str()));
        }
        explanations.sort_by_key(|it| it.reference.range.start);
        Ok(explanations)
    }

    fn explanation(&self, reference: Evidence, steps: Vec<Step>) -> Explanation {
        let source = &reference.source;
        let own = source.root().join(Config::FILE).filter(|file| self.exists(file));
        let mut configuration = Vec::from_iter(own);
        let site = self.site_of(source).filter(|_| !reference.kind.loads_code());
        if site.is_some() {
            configuration.extend_from_slice(self.setup().sites.configuration(source));
        }
        let mut tried = Vec::new();
        for step in steps {
            match step {
                Step::Read(file) => add_once(&mut configuration, file),
                Step::Path(path) => add_once(&mut tried, Attempt::Path(path)),
                Step::Name(name) => add_once(&mut tried, Attempt::Name(name)),
                Step::Route(route) => add_once(&mut tried, Attempt::Route(route)),
            }
        }
        let is_read = |path: &String| configuration.iter().any(|file| file.as_str() == path);
        tried.retain(
            |attempt| !matches!(attempt, Attempt::Path(path) if path.is_empty() || is_read(path)),
        );
        Explanation { reference, site, configuration, tried }
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
