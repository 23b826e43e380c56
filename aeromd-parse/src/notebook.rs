//! Finds the Markdown and Python cells of a Jupyter notebook.

use aeromd_core::{FrontmatterLimits, Span, SyntaxLimits, Task};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::facts::{Collector, Flaw};
use crate::json::JsonText;
use crate::outline::Declared;
use crate::syntax::{Region, Syntax};
use crate::{Dialect, OutlineError};

pub(crate) struct Notebook;

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    /// A string, or a list of them.
    #[serde(borrow)]
    source: &'a RawValue,
}

impl Syntax for Notebook {
    fn regions<'a>(&self, text: &'a str, dialect: Dialect) -> Vec<Region<'a>> {
        let Ok(Document { cells, metadata }) = serde_json::from_str(text) else {
            return vec![Region::slice(dialect, text, 0..text.len())];
        };
        let kernel = metadata["kernelspec"]["language"].as_str();
        let kernel = kernel.or(metadata["language_info"]["name"].as_str());
        let is_python = kernel.is_none_or(|it| it.eq_ignore_ascii_case("python"));
        let region = |cell: &Cell<'_>| {
            let source = JsonText::new(text, cell.source);
            match &*cell.cell_type {
                "markdown" => Some(source.region(Dialect::Markdown)),
                "code" if is_python => without_magics(source.region(Dialect::Python)),
                _ => None,
            }
        };
        cells.iter().filter_map(region).collect()
    }

    fn symbols(
        &self,
        _: &Region<'_>,
        _: SyntaxLimits,
        _: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        Ok((Vec::new(), Some(Span::default())))
    }

    /// Only a file that has no cells to give is a region of this dialect.
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        if !region.text.trim().is_empty() {
            found.flaw(Flaw::Json, 0);
        }
    }
}

/// Turns `%` and `!` commands into comments. A cell for another program is no Python.
fn without_magics(mut cell: Region<'_>) -> Option<Region<'_>> {
    let magic = cell.text.trim_start().strip_prefix("%%");
    if magic.is_some_and(|it| !["time", "capture", "prun"].iter().any(|name| it.starts_with(name)))
    {
        return None;
    }
    let commented = |line: &str| {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        let command = code.strip_prefix(['%', '!', '?']).filter(|it| !it.starts_with([' ', '=']));
        command.map_or(line.into(), |command| format!("{indent}#{command}"))
    };
    cell.text = cell.text.split_inclusive('\n').map(commented).collect::<String>().into();
    Some(cell)
}
