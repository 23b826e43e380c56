use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Context, Descriptor, Effect, Envelope, ErrorCode, Tool, ToolError, input, schema};

type Handler = dyn Fn(Value, &Context) -> Result<Value, ToolError> + Send + Sync;

/// A list of tools, and the way to call them. It holds no workspace, so tools can be listed
/// before one is open.
#[derive(Clone)]
pub struct Registry {
    tools: Vec<(Descriptor, Arc<Handler>)>,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// Every built-in tool.
    pub fn new() -> Self {
        let mut registry = Self { tools: Vec::new() };
        super::add_built_in(&mut registry);
        registry
    }

    /// Adds a tool, in place of any other of that name. Input that does not fit `I` is refused
    /// before `run` sees it.
    pub fn add<I: DeserializeOwned, O: Serialize>(
        &mut self,
        descriptor: Descriptor,
        run: impl Fn(I, &Context) -> Result<O, ToolError> + Send + Sync + 'static,
    ) {
        self.retain(|other| other.name != descriptor.name);
        let handler = move |input, context: &Context| {
            let output = run(input::parse(input)?, context)?;
            serde_json::to_value(output).map_err(|error| ToolError::new(ErrorCode::Internal, error))
        };
        self.tools.push((descriptor, Arc::new(handler)));
    }

    /// Keeps only some tools, such as those of one [`Area`](super::Area) or the read-only ones.
    /// The others can be neither listed nor called.
    pub fn retain(&mut self, mut keep: impl FnMut(&Descriptor) -> bool) {
        self.tools.retain(|(descriptor, _)| keep(descriptor));
    }

    /// The tools, in a fixed order.
    pub fn descriptors(&self) -> impl Iterator<Item = &Descriptor> {
        self.tools.iter().map(|(descriptor, _)| descriptor)
    }

    /// Calls a tool, and blocks until it is done. `null` stands for empty input.
    pub fn invoke(&self, name: &str, input: Value, context: &Context) -> Envelope {
        let result = match self.tools.iter().find(|(descriptor, _)| descriptor.name == name) {
            Some((_, run)) => {
                context.task().check().map_err(Into::into).and_then(|()| run(input, context))
            }
            None => {
                let names: Vec<_> = self.descriptors().map(|it| it.name.as_str()).collect();
                let message = format!("there is no tool `{name}`; use one of {}", names.join(", "));
                Err(ToolError::new(ErrorCode::UnknownTool, message).with("tools", names))
            }
        };
        Envelope::new(name, result)
    }

    pub(super) fn add_built_in<T: Tool>(&mut self) {
        let mut descriptor = Descriptor::new(T::NAME, T::TITLE, T::DESCRIPTION, schema::of::<T>());
        if matches!(T::EFFECT, Effect::Reads | Effect::Fetches) {
            descriptor = descriptor.read_only();
        }
        descriptor.annotations.open_world_hint =
            matches!(T::EFFECT, Effect::Fetches | Effect::WritesAndFetches);
        self.add(Descriptor { area: T::AREA, uses_graph: T::USES_GRAPH, ..descriptor }, T::run);
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.descriptors().map(|descriptor| &descriptor.name)).finish()
    }
}
