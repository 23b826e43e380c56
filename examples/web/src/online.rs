//! GitHub, reviews and language models, which the small build lacks.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd::codemap::{ChatModel, Mapper};
use aeromd::github::{Access, Capture, GitHub, ItemFilter};
use aeromd::review::Draft;
use aeromd::tools::{ErrorCode, ToolError};
use aeromd::view::View;
use aeromd::view::page::Viewer;
use aeromd::{Fetch, Snapshot, WorkspaceBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::{Engine, invalid};

#[derive(Default, Deserialize)]
pub(crate) struct Options {
    /// The hosts that may be asked, each with its token.
    #[serde(default)]
    github: BTreeMap<String, HostOptions>,
    model: Option<ModelOptions>,
}

#[derive(Clone, Deserialize)]
struct HostOptions {
    #[serde(default)]
    token: String,
    api: Option<String>,
}

#[derive(Deserialize)]
struct ModelOptions {
    backend: String,
    name: String,
    #[serde(default)]
    key: String,
    url: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Call {
    AddCapture {
        capture: Box<Capture>,
    },
    /// It approves the draft only if that still has this payload.
    ApproveReview {
        path: String,
        payload: Option<Value>,
    },
}

impl Engine {
    fn github(&self) -> GitHub {
        let hosts = self.options.online.github.clone();
        let access = move |host: &str| {
            let HostOptions { token, api } = hosts.get(host)?;
            Some(api.as_deref().map_or_else(|| Access::to(host), Access::at).token(token))
        };
        GitHub::new(self.exchange.clone(), Arc::new(access), self.exchange.clone())
            .with_store(self.records.clone())
    }

    pub(crate) fn connect(
        &self,
        mut builder: WorkspaceBuilder,
    ) -> Result<WorkspaceBuilder, ToolError> {
        for (place, root) in self.options.roots.iter().enumerate() {
            if let Some(repository) = &root.repository {
                builder = builder.repository(place, repository.parse().map_err(invalid)?);
            }
        }
        if let Some(ModelOptions { backend, name, key, url }) = &self.options.online.model {
            let model = ChatModel::new(
                backend.parse().map_err(invalid)?,
                name,
                self.exchange.clone(),
                self.exchange.clone(),
            );
            let model = url.iter().fold(model.key(key), |model, url| model.address(url));
            builder = builder.mapper(Mapper::new(Arc::new(model), self.exchange.clone()));
        }
        Ok(builder.github(self.github()).review_approvals(self.approvals.clone()))
    }

    pub(crate) fn answer_online(
        &self,
        call: Call,
        snapshot: &Snapshot,
    ) -> Result<Value, ToolError> {
        let unkept = |error| ToolError::new(ErrorCode::Internal, error);
        match call {
            Call::AddCapture { capture } => {
                self.github().insert(&capture).map(|()| Value::Null).map_err(unkept)
            }
            Call::ApproveReview { path, payload } => {
                let text = aeromd::Writer::read(&*self.writer, &snapshot.path(path)?, usize::MAX)
                    .map_err(invalid)?;
                let draft = Draft::parse(&String::from_utf8_lossy(&text))?;
                match payload {
                    None => Ok(json!(draft.payload())),
                    Some(shown) if shown == json!(draft.payload()) => {
                        draft.approve(&*self.approvals).map(|()| true.into()).map_err(unkept)
                    }
                    Some(_) => Ok(false.into()),
                }
            }
        }
    }
}

/// A view with the issues and pull requests that have been captured.
pub(crate) fn with_work(
    view: View,
    snapshot: &Snapshot,
    viewer: &mut Viewer,
) -> Result<View, ToolError> {
    let (work, _) = snapshot.work_graph(ItemFilter::Open, Fetch::Never)?;
    viewer.options_mut().work = work.described();
    Ok(work.extend(view))
}
