//! One module for each generator.

mod docsify;
mod docusaurus;
mod framework;
mod gitbook;
pub(super) mod hugo;
pub(super) mod jekyll;
mod mdbook;
mod mintlify;
mod mkdocs;
mod obsidian;
pub(super) mod sphinx;
mod starlight;
mod vitepress;

use aeromd_core::WorkspacePath;
use aeromd_parse::Generator;
use aeromd_parse::data::{Literal, Value};

use super::Router;

pub(super) fn router(generator: Generator) -> &'static dyn Router {
    match generator {
        Generator::MkDocs => &mkdocs::MkDocs,
        Generator::Docusaurus => &docusaurus::Docusaurus,
        Generator::VitePress => &vitepress::VitePress,
        Generator::Starlight => &starlight::Starlight,
        Generator::MdBook => &mdbook::MdBook,
        Generator::Sphinx => &sphinx::Sphinx,
        Generator::Hugo => &hugo::Hugo,
        Generator::Jekyll => &jekyll::Jekyll,
        Generator::Obsidian => &obsidian::Obsidian,
        Generator::Docsify => &docsify::Docsify,
        Generator::Mintlify => &mintlify::Mintlify,
        Generator::GitBook => &gitbook::GitBook,
        _ => &framework::Framework,
    }
}

/// The home and the generator of the site that a file or folder may mark.
pub(super) fn marked_by(path: &WorkspacePath) -> Option<(WorkspacePath, Generator)> {
    let (folder, name) = path.split();
    let generator = match name.rsplit_once('.')? {
        ("mkdocs" | "properdocs" | "zensical", "yml" | "yaml" | "toml") => Generator::MkDocs,
        ("docusaurus.config", _) => Generator::Docusaurus,
        ("", "vitepress") => Generator::VitePress,
        ("astro.config", _) => Generator::Starlight,
        ("nuxt.config" | "next.config" | "gatsby-config" | "eleventy.config" | ".eleventy", _) => {
            Generator::Framework
        }
        ("book", "toml") => Generator::MdBook,
        ("conf", "py") => Generator::Sphinx,
        ("hugo" | "config", "toml" | "yaml" | "yml") | ("hugo", "json") => Generator::Hugo,
        ("_config", "yml" | "yaml") => Generator::Jekyll,
        ("_toc", "yml") => Generator::Sphinx,
        ("", "obsidian") | ("publish", "css") => Generator::Obsidian,
        ("", "gitignore") if path.relative() == name => Generator::Obsidian,
        ("quartz.config", _) => {
            return Some((path.parent()?.join("content")?, Generator::Obsidian));
        }
        // Each copy of Quartz has its manual, which is built as the notes are.
        ("quartz.layout", _) => return Some((path.parent()?.join("docs")?, Generator::Obsidian)),
        ("", "nojekyll") | ("_sidebar" | "_coverpage" | "_navbar", "md") => Generator::Docsify,
        ("docs" | "mint", "json") => Generator::Mintlify,
        ("", "gitbook") | (".gitbook", "yaml" | "yml") => Generator::GitBook,
        _ => return None,
    };
    let depth =
        if generator == Generator::Hugo && folder.ends_with("config/_default") { 3 } else { 1 };
    Some((path.ancestors().nth(depth)?, generator))
}

/// The path of an address, or a path, without slashes at its ends.
fn base_of(address: &str) -> String {
    let path = address
        .split_once("//")
        .map_or(address, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
    path.trim_start_matches('.').trim_matches('/').into()
}

/// The base that a script sets. Where it chooses one, the longer is the public site's.
fn chosen_base(setting: &Literal) -> String {
    let choices = match &setting.value {
        Value::Computed(name, parts) if name == "?" => parts.get(1..).unwrap_or_default(),
        _ => std::slice::from_ref(setting),
    };
    choices
        .iter()
        .filter_map(Literal::text)
        .map(base_of)
        .max_by_key(String::len)
        .unwrap_or_default()
}

/// A public address without its scheme, with a base that it does not have already.
fn address_of(url: &Literal, base: &str) -> Option<String> {
    let address = url.text()?.split_once("://")?.1.trim_end_matches('/');
    let base = if address.ends_with(base) { String::new() } else { format!("/{base}") };
    (!address.starts_with("localhost")).then(|| format!("{address}{base}"))
}

/// The string that follows each use of a word, in a script whose settings are no plain literals.
fn strings_after<'a>(script: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    script.split(word).skip(1).filter_map(|rest| {
        let rest = rest.trim_start_matches([' ', '\n', '\r', ':', '=']);
        let quote = rest.chars().next().filter(|it| "\"'`".contains(*it))?;
        rest[1..].split(quote).next()
    })
}

/// The entries of a table whose values are texts.
fn pairs(table: &Literal) -> impl Iterator<Item = (String, String)> {
    table.entries().filter_map(|(key, value)| Some((key.into(), value.text()?.into())))
}

fn owned(routes: &[&str]) -> Vec<String> {
    routes.iter().map(ToString::to_string).collect()
}

/// A pattern such as `/:year/:slug/`, with each name filled in, unless the page lacks a value.
fn filled(pattern: &str, value: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut parts = pattern.split(':');
    let mut route = parts.next()?.to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        route += &(value(&part[..part.len() - rest.len()])? + rest);
    }
    let segments: Vec<_> = route.split('/').filter(|it| !it.is_empty()).collect();
    Some(segments.join("/") + if route.ends_with('/') { "/" } else { "" })
}

/// The year, month and day of a text that starts like `2024-05-23`, and the rest of it.
fn dated(text: &str) -> Option<([&str; 3], &str)> {
    let part =
        |bytes| text.get(bytes).filter(|it: &&str| it.bytes().all(|byte| byte.is_ascii_digit()));
    Some(([part(0..4)?, part(5..7)?, part(8..10)?], text[10..].trim_start_matches(['-', '/'])))
}
