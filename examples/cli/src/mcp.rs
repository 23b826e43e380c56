//! `aeromd mcp`: the registry's tools over standard input and output.

mod transport;

use std::process::ExitCode;
use std::sync::Arc;

use aeromd::tools::{Context, Envelope, Registry};
use aeromd::{CancelToken, Progress, Task, WorkspacePath};
use clap::Args;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use crate::failure::Failure;
use crate::host::{self, Host};
use crate::live::Live;
use crate::tools::{Deadline, Filter, Profile, plain_text};
use crate::{output, workspace};

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    deadline: Deadline,
    #[command(flatten)]
    host: host::Options,
    /// Send each result once, as text, for clients that give the model its structured form too
    #[arg(long)]
    send_once: bool,
}

/// Claude Code moves a result of more than 50,000 characters to a file, unless its tool allows
/// more. This is the most that it takes.
const LARGEST_RESULT: usize = 500_000;

#[derive(Clone)]
struct Server {
    host: Arc<Host>,
    live: Arc<Live>,
    deadline: Deadline,
    sends_once: bool,
    profile: Profile,
    /// The client's own folder, if that is below the root.
    started_in: Option<WorkspacePath>,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (builder, working_directory) = workspace.builder()?;
    let live = Arc::new(Live::new(options.host.lend(builder)?));
    let server = Server {
        host: Host::new(options.filter.registry()).into(),
        live: live.clone(),
        deadline: options.deadline,
        sends_once: options.send_once,
        profile: options.filter.profile,
        started_in: working_directory.0,
    };
    let host = server.host.clone();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // Indexing starts now, and the handshake does not wait for it.
    let closing = CancelToken::default();
    let indexing = Task::default().cancelled_by(closing.clone());
    runtime.spawn_blocking(move || live.snapshot(indexing).map(drop));

    let result = runtime.block_on(async {
        match server.serve(transport::Stdio::new()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });
    closing.cancel();
    host.stop_writing();
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    result.map(|()| ExitCode::SUCCESS).map_err(Failure::Mcp)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let instructions = match self.profile {
            Profile::Agent => Registry::AGENT_INSTRUCTIONS,
            Profile::Full => {
                "Paths are given from the workspace root. Positions are zero-based; line ranges are \
                 one-based. An empty result proves absence only if its discovery and analysis are \
                 complete and it is not truncated."
            }
        };
        let place = self.started_in.as_ref().map(|folder| {
            format!(
                " The root is above your working directory, whose path from it is {}.",
                json!(folder)
            )
        });
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("aeromd", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions.to_owned() + &place.unwrap_or_default())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.host.registry.descriptors().map(|descriptor| {
            let mut tool = json!(descriptor);
            if self.profile == Profile::Full {
                tool["_meta"] = json!({"anthropic/maxResultSizeChars": LARGEST_RESULT});
            }
            serde_json::from_value(tool)
        });
        tools.collect::<Result<_, _>>().map(ListToolsResult::with_all_items).map_err(internal)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let cancel = CancelToken::default();
        let (report, mut progress) = tokio::sync::watch::channel(None);
        let task = Task::default().cancelled_by(cancel.clone()).on_progress(move |step| {
            report.send_replace(Some(step));
        });
        let server = self.clone();
        let mut work = tokio::task::spawn_blocking(move || server.invoke(request, task));

        let mut steps = 0;
        let envelope = loop {
            tokio::select! {
                envelope = &mut work => break envelope.map_err(internal)?,
                () = call.ct.cancelled(), if !cancel.is_cancelled() => cancel.cancel(),
                Ok(()) = progress.changed(), if !cancel.is_cancelled() => {
                    let step = *progress.borrow_and_update();
                    steps += 1;
                    notify(&call, steps, step).await;
                }
            }
        };
        let (text, structured) = if self.profile == Profile::Agent {
            (plain_text(&envelope), None)
        } else if self.sends_once {
            (envelope.to_json_without_text().to_string(), None)
        } else {
            (envelope.text(), Some(envelope.to_json()))
        };
        let content = vec![ContentBlock::text(text)];
        let mut result = if envelope.result.is_ok() {
            CallToolResult::success(content)
        } else {
            CallToolResult::error(content)
        };
        result.structured_content = structured;
        Ok(result.into())
    }
}

impl Server {
    fn invoke(&self, request: CallToolRequestParams, task: Task) -> Envelope {
        let input = request.arguments.unwrap_or_default().into();
        let envelope = match self.live.snapshot(self.deadline.start(&request.name, task)) {
            Ok(snapshot) => self.host.invoke(&request.name, input, &Context::new(snapshot)),
            Err(error) => Envelope::new(&request.name, Err(error.into())),
        };
        if let Err(error) = &envelope.result {
            output::note(format_args!("{}: {}", envelope.tool, error.code));
        }
        envelope
    }
}

/// MCP wants a number that only grows, and each of our stages counts from zero, so the counts go
/// in the message.
async fn notify(call: &RequestContext<RoleServer>, steps: u32, step: Option<Progress>) {
    let Some((token, Progress { stage, done, total, .. })) =
        call.meta.get_progress_token().zip(step)
    else {
        return;
    };
    let mut notification = ProgressNotificationParam::new(token, steps.into());
    notification.message =
        Some(format!("{stage}: {done}{}", total.map_or(String::new(), |it| format!(" of {it}"))));
    // A client that has gone will not read the result either.
    call.peer.notify_progress(notification).await.ok();
}

fn internal(error: impl std::fmt::Display) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}
