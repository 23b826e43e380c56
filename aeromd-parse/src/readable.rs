//! A part of a page as its reader sees it, for an editor's tooltip.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::markdown::DIALECT;
use crate::{Dialect, escape_markdown, frontmatter};

/// Where a page's text starts, after its frontmatter.
pub fn body_start(text: &str) -> usize {
    let toml = || Some(text.strip_prefix("+++")?.split_once("\n+++")?.0.len() + "+++\n+++".len());
    frontmatter::fenced_block(text).map(|block| block.end).or_else(toml).unwrap_or(0)
}

/// Markdown that shows `code` as it is.
pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = language.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let lines = String::from_iter(code.trim_end().lines().flat_map(|it| [it, "\n"]));
    format!("{fence}{language}\n{lines}{fence}")
}

/// The words, lists and code of some lines of a page, as plain Markdown. It holds no picture or HTML,
/// so showing it fetches and runs nothing.
pub fn readable(text: &str, dialect: Dialect, generator: Option<crate::Generator>) -> String {
    let source = without_directives(text, dialect, generator == Some(crate::Generator::Obsidian));
    let (mut shown, mut prose) = (String::new(), String::new());
    let (mut numbers, mut code) = (Vec::<Option<u64>>::new(), None::<(String, String)>);
    for event in Parser::new_ext(&source, DIALECT) {
        match (&event, &mut code) {
            (Event::Text(text), Some((_, lines))) => lines.push_str(text),
            (Event::Text(text), None) => prose.push_str(text),
            _ => shown += &escape_markdown(&without_marks(&std::mem::take(&mut prose))),
        }
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                code = Some((language.to_string(), String::new()));
            }
            Event::Start(Tag::CodeBlock(_)) => code = Some(Default::default()),
            Event::End(TagEnd::CodeBlock) => {
                let (language, lines) = code.take().unwrap_or_default();
                shown = format!("{}\n\n{}\n\n", shown.trim_end(), fenced(&language, &lines));
            }
            Event::Code(span) => {
                let mark =
                    "`".repeat(span.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
                let gap = if span.contains('`') { " " } else { "" };
                // A backtick just before would lengthen the mark.
                let apart = if shown.ends_with('`') { " " } else { "" };
                shown += &format!("{apart}{mark}{gap}{span}{gap}{mark}");
            }
            Event::Start(Tag::Heading { .. } | Tag::Strong) | Event::End(TagEnd::Strong) => {
                shown += "**"
            }
            Event::End(TagEnd::Heading(_)) => shown = format!("{}**\n\n", shown.trim_end()),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => shown += "*",
            Event::Start(Tag::List(first)) => numbers.push(first),
            Event::End(TagEnd::List(_)) => {
                numbers.pop();
                shown += if numbers.is_empty() { "\n\n" } else { "" };
            }
            Event::Start(Tag::Item) => {
                let is_first = numbers.len() == 1 && shown.ends_with("\n\n");
                shown.truncate(shown.trim_end().len());
                shown += if is_first { "\n\n" } else { "\n" };
                shown += &"   ".repeat(numbers.len().saturating_sub(1));
                shown += if matches!(numbers.last(), Some(Some(_))) { "1. " } else { "- " };
            }
            Event::TaskListMarker(is_done) => shown += if is_done { "☑ " } else { "☐ " },
            Event::End(TagEnd::TableCell) => shown += " · ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                shown = format!("{}\n\n", shown.trim_end_matches(" · "));
            }
            Event::End(TagEnd::Paragraph) => shown = format!("{}\n\n", shown.trim_end()),
            Event::SoftBreak | Event::HardBreak => shown += " ",
            _ => {}
        }
    }
    shown.trim().into()
}

/// Drops the lines that only speak to a generator, and gives reStructuredText Markdown's headings.
fn without_directives(text: &str, dialect: Dialect, is_in_a_vault: bool) -> String {
    const OPENERS: &[&str] =
        &[":::", "///", "!!!", "???", "=== ", "--8<--", "{!", "{*", "{%", "{{<", "{/*"];
    let is_rst = dialect == Dialect::ReStructuredText;
    let (mut kept, mut is_fenced, mut is_comment, mut is_inset) =
        (Vec::<String>::new(), false, false, false);
    for line in text.lines() {
        let bare = line.trim();
        is_inset &= bare.is_empty() || line.starts_with(' ');
        let line = line.strip_prefix("    ").filter(|_| is_inset).unwrap_or(line);
        let is_underline = bare.len() >= 3
            && bare.starts_with(|mark: char| {
                mark.is_ascii_punctuation() && bare.chars().all(|c| c == mark)
            });
        is_fenced ^= !is_rst && (bare.starts_with("```") || bare.starts_with("~~~"));
        let is_script =
            dialect == Dialect::Mdx && (line.starts_with("import ") || line.starts_with("export "));
        if is_fenced {
            kept.push(line.into());
        } else if is_rst && is_underline {
            kept.last_mut()
                .filter(|it| !it.is_empty())
                .into_iter()
                .for_each(|it| it.insert_str(0, "# "));
        } else if is_script
            || (is_rst && bare.starts_with(".. "))
            || OPENERS.iter().any(|it| bare.starts_with(it))
        {
            is_inset |= bare.starts_with(['!', '?', '=']);
            kept.push(String::new());
        } else if is_rst {
            kept.push(crate::rst::without_roles(line));
        } else if !is_in_a_vault {
            kept.push(line.into());
        } else {
            let mut visible = String::new();
            for (place, part) in line.split("%%").enumerate() {
                is_comment ^= place > 0;
                visible += if is_comment { "" } else { part };
            }
            kept.push(visible);
        }
    }
    kept.join("\n")
}

/// Prose with each wiki-link as its words, and without ids and the marks of callouts.
fn without_marks(prose: &str) -> String {
    let (mut plain, mut rest) = (String::new(), prose);
    if let Some((_, after)) = rest.strip_prefix("[!").and_then(|it| it.split_once(']')) {
        rest = after.trim_start_matches(['+', '-', ' ']);
    }
    while let Some((before, opened)) = rest.split_once("[[")
        && let Some((link, after)) = opened.split_once("]]")
    {
        plain += before.strip_suffix('!').unwrap_or(before);
        plain +=
            &link.rsplit('|').next().unwrap_or(link).trim_start_matches('#').replace('#', " › ");
        rest = after;
    }
    let is_block_id = |id: &str| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_heading_id =
        |id: &str| id.trim_start_matches([' ', ':']).starts_with('#') && id.ends_with('}');
    let rest = rest.rsplit_once(" ^").filter(|it| is_block_id(it.1)).map_or(rest, |it| it.0);
    plain + rest.rsplit_once('{').filter(|it| is_heading_id(it.1)).map_or(rest, |it| it.0)
}
