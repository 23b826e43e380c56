//! `aeromd view`: the graph as one HTML file. The page only draws; every place is computed here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

use aeromd::github::{ItemFilter, WorkGraph};
use aeromd::tools::Fetch;
use aeromd::view::{Arrangement, Layout, Lens, Preset, Projection, Simulation, View, ViewNode};
use aeromd::{CheckOptions, Graph, ProblemCode, Severity, Snapshot};
use clap::Args;

use serde_json::{Value, json};

use crate::failure::Failure;
use crate::{output, workspace};

const PAGE: &str = include_str!("../viewer/page.html");
const STYLE: &str = include_str!("../viewer/style.css");
const MODULES: [&str; 7] = [
    include_str!("../viewer/model.js"),
    include_str!("../viewer/camera.js"),
    include_str!("../viewer/draw.js"),
    include_str!("../viewer/inspector.js"),
    include_str!("../viewer/gestures.js"),
    include_str!("../viewer/controls.js"),
    include_str!("../viewer/main.js"),
];

#[derive(Args)]
pub(crate) struct Options {
    /// Where to write the page; `-` is standard output
    #[arg(long, short, value_name = "FILE", default_value = "aeromd-graph.html")]
    output: PathBuf,
    /// What comes before a file's absolute path in its link, such as `vscode://file`
    #[arg(long, value_name = "PREFIX", default_value = "file://")]
    open_with: String,
    /// The layout to start in: grouped, network, radial or hierarchical
    #[arg(long, default_value_t)]
    layout: Arrangement,
    /// Start at this file, and keep its surroundings first
    #[arg(long, value_name = "PATH")]
    active: Option<String>,
    /// Fetch the open issues and pull requests. Without this, the last capture is shown, if any
    #[arg(long)]
    work: bool,
    /// Show recently closed and merged ones too
    #[arg(long)]
    recent: bool,
    /// Fetch even if the last capture is fresh
    #[arg(long, requires = "work")]
    refresh: bool,
    #[command(flatten)]
    size: Size,
}

/// How much to draw.
#[derive(Args)]
pub(crate) struct Size {
    /// Past this many nodes in a drawing, fold files into their folders
    #[arg(long, value_name = "COUNT", default_value_t = 3000)]
    max_nodes: usize,
}

impl Size {
    pub(crate) fn project(&self, view: &View, lens: Lens) -> Projection {
        let lens =
            lens.fold(true).max_nodes(self.max_nodes).max_edges(self.max_nodes.saturating_mul(8));
        let projection = view.project(&lens);
        if let Some(omitted) = omissions(&projection) {
            output::note(format_args!(
                "warning: {omitted}; raise `--max-nodes` or narrow `--scope`"
            ));
        }
        projection
    }
}

fn omissions(projection: &Projection) -> Option<String> {
    let omitted = projection.omitted;
    let (nodes, edges) = (
        output::counted(omitted.folded + omitted.nodes, "node"),
        output::counted(omitted.edges, "edge"),
    );
    projection.is_truncated().then(|| format!("{nodes} and {edges} are folded or left out"))
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let snapshot = workspace.snapshot()?;
    let graph = snapshot.graph();
    output::warn_if_incomplete(&graph.coverage);
    let active = options
        .active
        .as_ref()
        .map(|it| snapshot.facts(it).and_then(|_| snapshot.path(it)))
        .transpose()?;
    let fetch = match (options.work, options.refresh) {
        (false, _) => Fetch::Never,
        (true, false) => Fetch::IfStale,
        (true, true) => Fetch::Always,
    };
    let filter = if options.recent { ItemFilter::Recent } else { ItemFilter::Open };
    let (work, failures) = match workspace.context(snapshot.clone()).work_graph(filter, fetch) {
        Err(_) if !options.work => Default::default(),
        found => found?,
    };
    failures.iter().for_each(|it| output::note(format_args!("warning: {}", it.message)));
    if options.work && failures.is_empty() && work.captures().is_empty() {
        output::note("warning: no root has a GitHub remote; name one with `--repository`");
    }
    let projection = options.size.project(
        &work.extend(View::from(&graph)),
        active.iter().fold(Lens::default(), Lens::active),
    );
    let mut data = data(&snapshot, &graph, &projection, &options.open_with);
    describe_work(&mut data, &projection.view, &work);
    data["start"] = json!({"layout": options.layout, "active": active});

    let page = page(&data);
    if options.output.as_os_str() == "-" {
        output::print(|out| out.write_all(page.as_bytes()))?;
    } else {
        std::fs::write(&options.output, page)?;
        output::note(format_args!("wrote {}; open it in a browser", options.output.display()));
    }
    Ok(ExitCode::SUCCESS)
}

fn page(data: &Value) -> String {
    // The modules share one inline script, where they need no imports.
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let script = lines.collect::<Vec<_>>().join("\n");
    // Without a `<`, no name can end the element. The data goes in last, so it is never searched.
    let data = data.to_string().replace('<', r"\u003c");
    PAGE.replace("/* style */", STYLE).replace("/* script */", &script).replace("/* data */", &data)
}

/// What `viewer/model.js` reads.
fn data(snapshot: &Snapshot, graph: &Graph, projection: &Projection, open_with: &str) -> Value {
    let view = &projection.view;
    let mut problems: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for problem in snapshot
        .check(&CheckOptions::default().severity(ProblemCode::Orphan, Severity::Off))
        .problems
    {
        let text = format!("Line {}: {}", problem.range.start.line + 1, problem.message);
        problems.entry(problem.path).or_default().push(text);
    }
    let node = |node: &ViewNode| {
        let mut entry = json!(node);
        entry["radius"] = json!(node.radius().round());
        entry["problems"] = json!(problems.get(&*node.id).map_or(&[][..], Vec::as_slice));
        entry["url"] = json!(link(snapshot, node, open_with));
        entry
    };
    let edges = view
        .ends()
        .iter()
        .zip(view.edges())
        .map(|(&(source, target), edge)| json!([source, target, edge.kinds.join(", ")]));

    let mut layouts = BTreeMap::new();
    for &arrangement in Arrangement::ALL.iter().filter(|&&it| it != Arrangement::Network) {
        layouts.insert(arrangement.to_string(), places(view, &Layout::new(view, arrangement)));
    }
    for &preset in Preset::ALL {
        layouts.insert(
            format!("network {preset}"),
            places(view, &Simulation::new(view, preset).settle()),
        );
    }
    let kinds: BTreeSet<_> = view.nodes().iter().map(|node| node.kind).collect();
    for &kind in &kinds {
        let alone = view.project(&Lens::default().only(&[kind])).view;
        layouts.insert(
            format!("grouped {kind}"),
            places(view, &Layout::new(&alone, Arrangement::Grouped)),
        );
    }

    let incomplete = (!graph.coverage.is_complete()).then(|| graph.coverage.to_string());
    json!({
        "title": snapshot.roots().map(|root| root.name()).collect::<Vec<_>>().join(", "),
        "notes": omissions(projection).into_iter().chain(incomplete).collect::<Vec<_>>(),
        "kinds": kinds.iter().map(|it| json!({"name": it, "title": it.title(), "color": it.color()})).collect::<Vec<_>>(),
        "groups": view.groups(),
        "nodes": view.nodes().iter().map(node).collect::<Vec<_>>(),
        "edges": edges.collect::<Vec<_>>(),
        "layouts": layouts,
    })
}

/// Gives each issue and pull request what its inspector shows.
fn describe_work(data: &mut Value, view: &View, work: &WorkGraph) {
    for capture in work.captures() {
        for item in &capture.items {
            let id = capture.repository.item(item.number);
            let Some(place) = view.position(&id.to_string()) else { continue };
            let standing = format!("{:?}, as of {}", item.state, capture.fetched_at);
            let links = work.links_of(&id).into_iter().map(|(holder, it)| {
                format!("{holder} {} {}: {}", it.relation.as_str(), it.item, it.evidence)
            });
            let unmatched = work
                .unmatched_files()
                .filter(|it| *it.id == id)
                .map(|it| format!("{} is {} here", it.path, it.reason));
            let details = [item.title.clone(), standing]
                .into_iter()
                .chain(item.attention().map(String::from))
                .chain(item.labels.iter().map(|it| format!("Label: {it}")));
            data["nodes"][place]["details"] = details.chain(links).chain(unmatched).collect();
            data["nodes"][place]["url"] = id.url().into();
        }
    }
}

fn places(view: &View, layout: &Layout) -> Value {
    let points =
        view.nodes().iter().map(|node| layout.point(&node.id).map(|point| point.rounded()));
    json!({"points": points.collect::<Vec<_>>(), "guides": layout.guides(), "bounds": layout.bounds()})
}

fn link(snapshot: &Snapshot, node: &ViewNode, open_with: &str) -> Option<String> {
    Some(snapshot.uri(&snapshot.path(&*node.id).ok()?)?.replacen("file://", open_with, 1))
}
