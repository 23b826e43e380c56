use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::{Choice, following};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Direction, Edge, ReferenceKind, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct FindPath {
    /// The file to start from.
    from: String,
    /// The file to reach.
    to: String,
    /// `outgoing` goes to what a file refers to.
    #[serde(default)]
    direction: Choice<Direction>,
    /// Follow only these kinds of edge.
    #[serde(default)]
    kinds: Vec<Choice<ReferenceKind>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Route {
    found: bool,
    /// The number of edges, if there is a chain.
    length: Option<usize>,
    /// The files, in order.
    path: Vec<WorkspacePath>,
    edges: Vec<Edge>,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for FindPath {
    const NAME: &str = "aeromd_find_path";
    const TITLE: &str = "Path between files";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Finds a shortest chain of links and imports between two files. To ask whether one \
        depends on the other, set direction to outgoing.";
    type Output = Route;

    fn run(self, context: &Context) -> Result<Route, ToolError> {
        let (snapshot, from) = context.file(&self.from)?;
        let snapshot = snapshot.including(&self.to, context.task())?;
        let to = snapshot.path(&self.to)?;
        let coverage = snapshot.coverage_about([&from, &to]);
        let traversal = following(&self.kinds).direction(self.direction.0);
        let route = snapshot.shortest_path(&from, &to, traversal)?;

        let length = route.as_ref().map(Vec::len);
        let edges = Page::of(route.unwrap_or_default(), context.list_cap(usize::MAX));
        let mut files = Vec::from_iter(length.map(|_| from));
        for Edge { source, target, .. } in &edges.items {
            files.push(if files.last() == Some(source) { target } else { source }.clone());
        }
        Ok(Route {
            found: length.is_some(),
            length,
            path: files,
            truncated: edges.is_truncated(),
            edges: edges.items,
            coverage: context.covered(&coverage),
        })
    }
}
