use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::input::{Choice, following};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Direction, ReferenceKind};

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

impl Tool for FindPath {
    const NAME: &str = "aeromd_find_path";
    const TITLE: &str = "Path between files";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Finds a shortest chain of links and imports between two files. To ask whether one \
        depends on the other, set direction to outgoing.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let (snapshot, from) = context.file(&self.from)?;
        let snapshot = snapshot.including(&self.to, context.task())?;
        let traversal = following(&self.kinds).direction(self.direction.0);
        let route = snapshot.shortest_path(&from, &self.to, traversal)?;

        let edges = Page::of(route.as_deref().unwrap_or_default(), context.list_cap(usize::MAX));
        let mut files = Vec::from_iter(route.as_ref().map(|_| &from));
        for edge in route.iter().flatten().take(edges.items.len()) {
            files.push(if files.last() == Some(&&edge.source) {
                &edge.target
            } else {
                &edge.source
            });
        }
        let data = json!({
            "found": route.is_some(),
            "length": route.as_ref().map(Vec::len),
            "path": files,
            "edges": edges.items,
            "truncated": edges.is_truncated(),
        });
        Ok(context.with_coverage(data, &snapshot.coverage()))
    }
}
