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
    tools: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    descriptor: Descriptor,
    handler: Arc<Handler>,
    /// It is derived only when it is asked for.
    #[cfg(feature = "schema")]
    result_schema: Option<fn() -> Value>,
}

impl Entry {
    fn new<I: DeserializeOwned, O: Serialize>(
        descriptor: Descriptor,
        run: impl Fn(I, &Context) -> Result<O, ToolError> + Send + Sync + 'static,
    ) -> Self {
        let handler = move |input, context: &Context| {
            let output = run(input::parse(input)?, context)?;
            serde_json::to_value(output).map_err(|error| ToolError::new(ErrorCode::Internal, error))
        };
        Self {
            descriptor,
            handler: Arc::new(handler),
            #[cfg(feature = "schema")]
            result_schema: None,
        }
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// Every built-in tool.
    pub fn new() -> Self {
        let mut registry = Self::empty();
        super::add_built_in(&mut registry);
        registry
    }

    pub(super) fn empty() -> Self {
        Self { tools: Vec::new() }
    }

    /// Adds a tool, in place of any other of that name. Input that does not fit `I` is refused
    /// before `run` sees it.
    pub fn add<I: DeserializeOwned, O: Serialize>(
        &mut self,
        descriptor: Descriptor,
        run: impl Fn(I, &Context) -> Result<O, ToolError> + Send + Sync + 'static,
    ) {
        self.retain(|other| other.name != descriptor.name);
        self.tools.push(Entry::new(descriptor, run));
    }

    /// Keeps only some tools, such as those of one [`Area`](super::Area) or the read-only ones.
    /// The others can be neither listed nor called.
    pub fn retain(&mut self, mut keep: impl FnMut(&Descriptor) -> bool) {
        self.tools.retain(|tool| keep(&tool.descriptor));
    }

    /// The tools, in a fixed order.
    pub fn descriptors(&self) -> impl Iterator<Item = &Descriptor> {
        self.tools.iter().map(|tool| &tool.descriptor)
    }

    /// The JSON Schema (2020-12) of the `data` that a built-in tool returns. It is no part of the
    /// [`Descriptor`], since a model pays for every byte of those. Later versions may add fields,
    /// and values to enums.
    ///
    /// ```
    /// let schema = aeromd::tools::Registry::new().result_schema("aeromd_check").unwrap();
    /// assert_eq!(schema["properties"]["passed"]["type"], "boolean");
    /// ```
    #[cfg(feature = "schema")]
    pub fn result_schema(&self, name: &str) -> Option<Value> {
        self.find(name)?.result_schema.map(|derive| derive())
    }

    /// Calls a tool, and blocks until it is done. `null` stands for empty input.
    pub fn invoke(&self, name: &str, input: Value, context: &Context) -> Envelope {
        let result = match self.find(name) {
            Some(Entry { handler, .. }) => {
                context.task().check().map_err(Into::into).and_then(|()| handler(input, context))
            }
            None => {
                let names: Vec<_> = self.descriptors().map(|it| it.name.as_str()).collect();
                let message = format!("there is no tool `{name}`; use one of {}", names.join(", "));
                Err(ToolError::new(ErrorCode::UnknownTool, message).with("tools", names))
            }
        };
        Envelope::new(name, result)
    }

    fn find(&self, name: &str) -> Option<&Entry> {
        self.tools.iter().find(|tool| tool.descriptor.name == name)
    }

    pub(super) fn add_built_in<T: Tool>(&mut self) {
        let mut descriptor = Descriptor::new(T::NAME, T::TITLE, T::DESCRIPTION, schema::of::<T>());
        if matches!(T::EFFECT, Effect::Reads | Effect::Fetches) {
            descriptor = descriptor.read_only();
        }
        descriptor.annotations.open_world_hint =
            matches!(T::EFFECT, Effect::Fetches | Effect::WritesAndFetches);
        (descriptor.area, descriptor.uses_graph) = (T::AREA, T::USES_GRAPH);
        self.tools.push(Entry {
            #[cfg(feature = "schema")]
            result_schema: Some(super::result_schema::of::<T::Output>),
            ..Entry::new(descriptor, T::run)
        });
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.descriptors().map(|descriptor| &descriptor.name)).finish()
    }
}
