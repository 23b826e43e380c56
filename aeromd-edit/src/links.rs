//! Spells links. Each spelling is read back and resolved before it is offered.

use aeromd_core::{Language, Order, WorkspacePath};
use aeromd_graph::{Resolution, Snapshot, encode_path};
use aeromd_parse::{Anchor, AnchorKind, Anchors, Dialect};

/// A way to name a file in a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkStyle {
    /// For `[[...]]`: as few segments as tell it from its namesakes, without `.md`.
    Wiki,
    /// For `[text](...)`: the path from the source's folder, which GitHub follows.
    Relative,
    /// For `[text](...)`: the path from the root, after a `/`.
    Rooted,
}

/// The shortest text that leads from the Markdown file `from`, which need not exist, to `to` and
/// to nothing else. There is none for a name that the style cannot spell, such as `a#b` in a wiki-link.
///
/// ```
/// use aeromd_edit::{LinkStyle, link_text};
///
/// let files = [("a/set up.md", ""), ("b/set up.md", "")];
/// let snapshot = aeromd_graph::Workspace::from_files(files)?.snapshot();
/// let (from, to) = (snapshot.path("c/new.md")?, snapshot.path("b/set up.md")?);
/// assert_eq!(link_text(&snapshot, &from, &to, LinkStyle::Wiki).unwrap(), "b/set up");
/// assert_eq!(link_text(&snapshot, &from, &to, LinkStyle::Relative).unwrap(), "../b/set%20up.md");
/// # Ok::<(), aeromd_graph::Error>(())
/// ```
pub fn link_text(
    snapshot: &Snapshot,
    from: &WorkspacePath,
    to: &WorkspacePath,
    style: LinkStyle,
) -> Option<String> {
    Speller::new(snapshot, from).file(to, style)
}

/// Spells many links from one Markdown file.
#[derive(Debug)]
pub struct Speller<'a> {
    snapshot: &'a Snapshot,
    from: &'a WorkspacePath,
    /// The source's link definitions, which can capture a wiki name.
    definitions: String,
}

impl<'a> Speller<'a> {
    /// A speller for a file, which need not exist.
    pub fn new(snapshot: &'a Snapshot, from: &'a WorkspacePath) -> Self {
        let text = snapshot.read(from).map(|it| it.into_string()).unwrap_or_default();
        let definitions = text
            .split(['\n', '\r'])
            .filter(|it| it.contains("]:"))
            .flat_map(|it| ["\n\n", it])
            .collect();
        Self { snapshot, from, definitions }
    }

    /// The [text of a link](link_text) to a file.
    pub fn file(&self, to: &WorkspacePath, style: LinkStyle) -> Option<String> {
        let (relative, rooted) = (self.path_to(to), format!("/{}", to.relative()));
        let spellings = match style {
            LinkStyle::Relative => vec![encode_path(&relative?)],
            LinkStyle::Rooted => vec![encode_path(&rooted)],
            LinkStyle::Wiki => {
                let endings = rooted.rmatch_indices('/').map(|(at, _)| rooted[at + 1..].to_owned());
                let explicit =
                    relative.map(|it| if it.starts_with("../") { it } else { format!("./{it}") });
                let paths: Vec<_> = endings.chain([rooted.clone()]).chain(explicit).collect();
                let bare = paths
                    .iter()
                    .filter(|_| is_markdown(to.name()))
                    .filter_map(|it| Some(it.rsplit_once('.')?.0.into()));
                let mut spellings: Vec<String> = bare.chain(paths.iter().cloned()).collect();
                spellings.order_by_key(String::len);
                spellings
            }
        };
        spellings.into_iter().find(|spelling| {
            self.target(spelling, style).is_some_and(|(path, is_exact)| path == *to && is_exact)
        })
    }

    /// Where `written` leads, and whether it does so exactly and in whole.
    pub fn target(&self, written: &str, style: LinkStyle) -> Option<(WorkspacePath, bool)> {
        let (open, close) = if style == LinkStyle::Wiki { ("[[", "]]") } else { ("[](", ")") };
        let definitions = if style == LinkStyle::Wiki { &self.definitions } else { "" };
        let facts = aeromd_parse::scan(
            &format!("{open}{written}{close}{definitions}"),
            Dialect::Markdown,
            Default::default(),
        );
        let link = facts.references().first().filter(|it| it.span().start == 0)?;
        // Before an alias, a backslash would escape the pipe.
        let is_cut = written.contains(['#', '|']) || written.ends_with('\\');
        let is_whole = style != LinkStyle::Wiki || !is_cut;
        match self.snapshot.resolve(self.from, link).pop()?.resolution {
            Resolution::Resolved { path, inexact, .. } => Some((path, !inexact && is_whole)),
            _ => None,
        }
    }

    /// Between two roots, a path goes by their locations.
    fn path_to(&self, to: &WorkspacePath) -> Option<String> {
        let folder = self.from.parent()?;
        let placed = |path| WorkspacePath::of_root(0, 1).join(&self.snapshot.location(path)?);
        to.relative_to(&folder).or_else(|| placed(to)?.relative_to(&placed(&folder)?))
    }
}

/// The fragment that names `anchor`: for a wiki-link a heading's text if that will do, else its id.
pub fn link_fragment(anchors: &Anchors, anchor: &Anchor, is_wiki: bool) -> Option<String> {
    if let Some(id) = anchor.spelled_id().filter(|_| !is_wiki) {
        return Some(encode_path(id));
    } else if !is_wiki {
        let is_named = !anchor.id().is_empty() && anchors.by_id(anchor.id()) == Some(anchor);
        return (is_named && anchor.kind() != AnchorKind::Block).then(|| encode_path(anchor.id()));
    }
    let fits = |name: &&str| {
        let is_inert = !name.is_empty()
            && !name.contains(['#', '|', '[', ']', '`', '$', '<', '"', '\\', '\n', '\r']);
        is_inert && anchors.by_wiki_name(name) == Some(anchor)
    };
    [anchor.text(), anchor.id()].into_iter().find(fits).map(String::from)
}

pub(crate) fn is_markdown(name: &str) -> bool {
    Language::of(name).is_some_and(|it| matches!(it, Language::Markdown | Language::Mdx))
}
