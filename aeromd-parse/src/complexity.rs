//! Cyclomatic complexity: one, plus the decisions in a function. They are its branches,
//! loops, cases, `catch` clauses and logical operators.

use aeromd_core::{LineIndex, Range, SyntaxLimits, Task};
use serde::Serialize;

use crate::syntax::Region;
use crate::{Dialect, OutlineError, tree};

/// One function of a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Function {
    /// Its name, after those of the classes and functions that hold it: `Cart.add`.
    pub name: String,
    /// Its complexity, without that of the functions inside it.
    pub complexity: u32,
    /// Its whole declaration.
    pub range: Range,
}

/// The functions of a text of code, in order.
///
/// ```
/// let text = "def sign(n):\n    return 1 if n > 0 or n == 0 else -1\n";
/// let found = aeromd_parse::functions(text, aeromd_parse::Dialect::Python, Default::default(), &Default::default())?;
/// assert_eq!((&*found[0].name, found[0].complexity), ("sign", 3));
/// # Ok::<(), aeromd_parse::OutlineError>(())
/// ```
///
/// # Errors
/// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
/// stopped.
pub fn functions(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Vec<Function>, OutlineError> {
    let (lines, mut found) = (LineIndex::new(text), Vec::new());
    for region in dialect.syntax().regions(text, dialect).iter().filter(|it| it.is_code()) {
        let tree = tree::parse(&region.text, region.dialect, limits, task)?;
        found.append(&mut in_region(region, &tree, &lines));
    }
    Ok(found)
}

fn in_region(
    region: &Region<'_>,
    tree: &tree_sitter::Tree,
    lines: &LineIndex<'_>,
) -> Vec<Function> {
    let (mut found, mut open) = (Vec::<Function>::new(), Vec::<Holder>::new());
    tree::find_all(tree, |node, above| -> Option<()> {
        while open.pop_if(|holder| holder.end <= node.start_byte()).is_some() {}
        let role = region.dialect.syntax().role(node, above, &region.text);
        let mut holder =
            Holder { name: String::new(), end: node.end_byte(), counted: 0..0, function: None };
        let full_name = |name: &str| {
            // Generated code can nest without end.
            let outer = open.last().map(|it| &it.name).filter(|it| (1..200).contains(&it.len()));
            outer.map_or(name.into(), |outer| format!("{outer}.{name}"))
        };
        match role {
            Role::Decisions(0) => return None,
            Role::Decisions(count) => {
                found[open
                    .last()
                    .filter(|it| it.counted.contains(&node.start_byte()))?
                    .function?]
                    .complexity += count;
                return None;
            }
            Role::Assertion => {
                if let Some(place) = open.last().and_then(|it| it.function) {
                    found[place].complexity += 1;
                }
            }
            Role::Class(name) => holder.name = full_name(name),
            Role::Function(name, counted) => {
                holder = Holder {
                    name: full_name(name),
                    counted,
                    function: Some(found.len()),
                    ..holder
                };
                found.push(Function {
                    name: holder.name.clone(),
                    complexity: 1,
                    range: lines.range(region.in_file(node.byte_range().into())),
                });
            }
        }
        open.push(holder);
        None
    });
    found
}

/// Something whose decisions are not those of the function around it.
struct Holder {
    name: String,
    end: usize,
    counted: std::ops::Range<usize>,
    function: Option<usize>,
}

/// What a node of a syntax tree means for complexity.
pub(crate) enum Role<'a> {
    /// A name, and the bytes whose decisions count.
    Function(&'a str, std::ops::Range<usize>),
    Class(&'a str),
    /// It is one decision, whatever it holds.
    Assertion,
    Decisions(u32),
}
