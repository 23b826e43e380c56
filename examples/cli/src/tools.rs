//! `aeromd tools` and `aeromd tool`.

use std::io::Read;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use aeromd::tools::{Area, Context, Descriptor, Envelope, ErrorCode, Registry, ToolError};
use aeromd::{SourceText, SystemClock, Task};
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;

use crate::failure::Failure;
use crate::{host, output, workspace};

const MAX_INPUT_BYTES: usize = 4 << 20;

// A doc comment on these options would replace the help of each command that takes them in.
#[derive(Args)]
pub(crate) struct Filter {
    /// Which set of tools
    #[arg(long, value_enum, default_value_t)]
    pub(crate) profile: Profile,
    /// Offer only the tools that change nothing
    #[arg(long)]
    read_only: bool,
    /// Offer only these areas, such as repository, graph or search, separated by commas
    #[arg(long, value_name = "AREAS", value_delimiter = ',', value_parser = area)]
    tools: Vec<Area>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Profile {
    /// Every tool, with results in JSON
    #[default]
    Full,
    /// A few tools for a model, with results in compact text
    Agent,
}

impl Profile {
    fn registry(self) -> Registry {
        if self == Self::Agent { Registry::agent() } else { Registry::new() }
    }
}

#[derive(Args)]
pub(crate) struct ListOptions {
    #[command(flatten)]
    filter: Filter,
    /// Add `resultSchema`, the JSON Schema of the `data` that each tool returns
    #[arg(long)]
    result_schemas: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed<'a> {
    #[serde(flatten)]
    descriptor: &'a Descriptor,
    #[serde(skip_serializing_if = "Option::is_none")]
    result_schema: Option<Value>,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Deadline {
    /// Stop a call after this many seconds [default: 60, and 600 for codemaps]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
}

#[derive(Args)]
pub(crate) struct CallOptions {
    /// The tool's name, as `aeromd tools` lists it
    name: String,
    /// A JSON object, or `-` to read up to 4 MiB of one from standard input
    #[arg(long, value_name = "JSON", default_value = "{}")]
    input: String,
    /// Which set the tool is in
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    #[command(flatten)]
    deadline: Deadline,
    #[command(flatten)]
    host: host::Options,
}

fn area(name: &str) -> Result<Area, String> {
    let found = Area::BUILT_IN.iter().find(|area| area.as_str().eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| {
        let known: Vec<_> = Area::BUILT_IN.iter().map(|area| area.as_str()).collect();
        format!("use one of {}", known.join(", "))
    })
}

impl Filter {
    pub(crate) fn registry(&self) -> Registry {
        let mut registry = self.profile.registry();
        registry.retain(|tool| self.tools.is_empty() || self.tools.contains(&tool.area));
        registry.retain(|tool| !self.read_only || tool.annotations.read_only_hint);
        registry
    }
}

impl Deadline {
    pub(crate) fn start(self, tool: &str, task: Task) -> Task {
        // A language model takes minutes.
        let usual = if tool.contains("codemap") { 600 } else { 60 };
        task.timeout(Arc::new(SystemClock), Duration::from_secs(self.timeout.unwrap_or(usual)))
    }
}

pub(crate) fn list(options: &ListOptions) -> Result<ExitCode, Failure> {
    let registry = options.filter.registry();
    let schema = |name| options.result_schemas.then(|| registry.result_schema(name)).flatten();
    let listed = registry
        .descriptors()
        .map(|descriptor| Listed { descriptor, result_schema: schema(&descriptor.name) });
    output::print_json(&listed.collect::<Vec<_>>())?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn call(
    workspace: &workspace::Options,
    options: &CallOptions,
) -> Result<ExitCode, Failure> {
    let envelope = match read_input(&options.input) {
        Ok(input) => {
            let (registry, builder) =
                (options.profile.registry(), options.host.lend(workspace.builder()?.0)?);
            let uses_graph =
                registry.descriptors().any(|it| it.name == options.name && it.uses_graph);
            let workspace =
                workspace::open_once(if uses_graph { builder } else { builder.languages(&[]) })?;
            let task = options.deadline.start(&options.name, Task::default());
            registry.invoke(
                &options.name,
                input,
                &Context::new(workspace.snapshot()).with_task(task),
            )
        }
        Err(error) => Envelope::new(&options.name, Err(error)),
    };
    match options.profile {
        Profile::Agent => {
            output::print(|out| writeln!(out, "{}", plain_text(&envelope).trim_end()))?
        }
        Profile::Full => output::print_json(&envelope)?,
    }
    let Ok(data) = &envelope.result else { return Ok(ExitCode::FAILURE) };
    for part in ["discovery", "resolutionDiscovery", "analysis"] {
        if data[part]["complete"] == false {
            output::note(format_args!("warning: coverage is incomplete; see `{part}`"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The answer of a tool of the agent profile, or why there is none.
pub(crate) fn plain_text(envelope: &Envelope) -> String {
    match &envelope.result {
        Ok(data) => data.as_str().unwrap_or_default().into(),
        Err(error) => aeromd::search::one_line(&error.message),
    }
}

pub(crate) fn read_input(argument: &str) -> Result<Value, ToolError> {
    let invalid = |cause: &dyn std::fmt::Display| {
        ToolError::new(ErrorCode::InvalidInput, format_args!("the input {cause}"))
    };
    let mut bytes = Vec::new();
    if argument == "-" {
        let mut input = std::io::stdin().take(MAX_INPUT_BYTES as u64 + 1);
        input.read_to_end(&mut bytes).map_err(|error| invalid(&aeromd::ReadError::from(error)))?;
    } else {
        bytes.extend(argument.bytes());
    }
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(invalid(&format_args!(
            "is larger than 4 MiB ({MAX_INPUT_BYTES} bytes); send less"
        )));
    }
    let text = SourceText::decode(&bytes).map_err(|error| invalid(&error))?;
    serde_json::from_str(text.as_str()).map_err(|error| {
        invalid(&format_args!("is not JSON: {error}; send one object, such as {{}}"))
    })
}
