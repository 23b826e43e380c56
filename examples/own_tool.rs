//! A host that offers the graph tools and one of its own: `cargo run --example own_tool`.
#![expect(clippy::print_stdout, reason = "an example prints what it finds")]

use aeromd::Workspace;
use aeromd::tools::{Area, Context, Descriptor, Registry};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CountWords {
    path: String,
}

#[derive(Serialize)]
struct WordCount {
    words: usize,
}

fn main() -> Result<(), aeromd::Error> {
    let mut registry = Registry::new();
    registry.retain(|tool| tool.area == Area::Graph);

    let schema =
        json!({"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]});
    let descriptor =
        Descriptor::new("count_words", "Count words", "Counts a file's words.", schema);
    registry.add(descriptor.read_only(), |input: CountWords, context| {
        let text = context.snapshot().read(&input.path)?;
        Ok(WordCount { words: text.as_str().split_whitespace().count() })
    });

    registry.descriptors().for_each(|tool| println!("{}", tool.name));
    let workspace = Workspace::from_files([("a.md", "Three short words")])?;
    for input in [json!({"path": "a.md"}), json!({"path": "../b.md"})] {
        println!(
            "{}",
            registry.invoke("count_words", input, &Context::new(workspace.snapshot())).to_json()
        );
    }
    Ok(())
}
