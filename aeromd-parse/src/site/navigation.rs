//! Finds the pages that a site's navigation lists, in YAML, TOML or a script.

use aeromd_core::{FrontmatterLimits, Order, Span, SyntaxLimits, Task};

use super::Generator;
use crate::data::{Format, Literal, Value, literals};
use crate::facts::{Collector, Flaw};
use crate::outline::Declared;
use crate::syntax::{Region, Syntax};
use crate::{Dialect, Notation, OutlineError, Reference, ReferenceKind};

pub(crate) struct Navigation(pub(crate) Format);

impl Syntax for Navigation {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        let is_mintlify = found.flavor.is(Generator::Mintlify);
        // Other programs have a `docs.json` too.
        if self.0 == Format::Json && !is_mintlify {
            return;
        }
        let data = self.0.read(&region.text);
        if let Some(error) = &data.error {
            found.flaw(Flaw::Settings, error.offset);
        }
        let settings = &data.value;
        let entries: Vec<_> = if found.flavor.is(Generator::Sphinx) {
            settings.anywhere("root").chain(settings.anywhere("file")).collect()
        } else if is_mintlify {
            let pages = settings.get("navigation").anywhere("pages").flat_map(Literal::items);
            // An entry such as `GET /pots` is made from an API's description.
            pages.filter(|it| it.text().is_some_and(|it| !it.contains(' '))).collect()
        } else {
            [settings.get("nav"), settings.get("project.nav")]
                .into_iter()
                .flat_map(menu_items)
                .collect()
        };
        let listed =
            entries.into_iter().filter_map(|it| page(ReferenceKind::Nav, it.text()?, it.span));
        let redirects = settings.anywhere("redirect_maps").flat_map(Literal::entries);
        let targets = redirects.filter_map(|(_, target)| {
            let name = target.text()?.split('#').next().filter(|it| it.ends_with(".md"))?;
            let span = Span {
                end: target.span.end.min(target.span.start + name.len() as u32),
                ..target.span
            };
            page(ReferenceKind::Link, name, span)
        });
        let mut references = Vec::from_iter(listed.chain(targets));
        references.order_by_key(|reference| reference.span());
        references.dedup_by_key(|reference| reference.span());
        found.references.append(&mut references);
    }

    fn symbols(
        &self,
        _: &Region<'_>,
        _: SyntaxLimits,
        _: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        Ok((Vec::new(), None))
    }
}

/// The values at the ends of a menu's lists and titles. A key beside the first is a plugin's option.
fn menu_items(menu: &Literal) -> Vec<&Literal> {
    match &menu.value {
        Value::List(items) => items.iter().flat_map(menu_items).collect(),
        Value::Table(entries) => entries.first().map_or(Vec::new(), |(_, it)| menu_items(it)),
        _ => vec![menu],
    }
}

/// An address, a pattern and a plugin's directive name no page.
fn page(kind: ReferenceKind, name: &str, span: Span) -> Option<Reference> {
    let is_page = !name.is_empty()
        && !name.starts_with(['/', '!'])
        && !name.contains(['*', ':', '\n'])
        && !name.contains("...");
    is_page.then(|| Reference::new(kind, Notation::PageName, name, span, span))
}

/// Adds the entries of a script that its site reads as navigation.
pub(crate) fn scan_script(text: &str, dialect: Dialect, found: &mut Collector) {
    let Ok((script, _)) = literals(text, dialect) else { return found.flaw(Flaw::Script, 0) };
    let mut entries = Vec::new();
    match found.flavor.generator {
        Some(Generator::Docusaurus) => doc_ids(script.get("default"), &mut entries),
        Some(Generator::Starlight) => {
            script
                .get("default")
                .anywhere("sidebar")
                .for_each(|it| sidebar_pages(it, &mut entries));
        }
        _ => {
            let menus = script.anywhere("sidebar").chain(script.anywhere("nav"));
            menus.for_each(|menu| links(menu, "", &mut entries));
            // A module that the configuration imports has its entries under any name.
            if !script.get("default").get("themeConfig").is_present() && entries.is_empty() {
                let items = script.all().into_iter().filter(|it| it.get("text").is_present());
                let is_rooted = |it: &&Literal| it.text().is_some_and(|it| it.starts_with('/'));
                let routes = items.map(|it| it.get("link")).filter(is_rooted);
                let has_base = script.anywhere("base").next().is_some();
                let routes = routes.filter(|_| !has_base);
                entries.extend(routes.filter_map(|it| entry(Notation::Route, "", it)));
            }
        }
    }
    entries.order_by_key(|entry| entry.span());
    entries.dedup_by_key(|entry| entry.span());
    found.references.append(&mut entries);
}

/// Adds the links of a home page's buttons and cards, from its frontmatter.
pub(crate) fn scan_hero(text: &str, yaml: std::ops::Range<usize>, found: &mut Collector) {
    if !text[yaml.clone()].contains("link") {
        return;
    }
    let settings = Format::Yaml.read(&text[yaml.clone()]).value;
    let parts = ["hero.actions", "features", "prev", "next"].map(|key| settings.get(key));
    for link in parts.into_iter().flat_map(Literal::items).map(|it| it.get("link")) {
        let bytes = yaml.start + link.span.bytes().start..yaml.start + link.span.bytes().end;
        let is_written = link.text().is_some_and(|it| text.get(bytes.clone()) == Some(it));
        let link = || Reference::written(ReferenceKind::Link, Notation::Url, text, bytes);
        found.references.extend(is_written.then(link));
    }
}

fn entry(notation: Notation, base: &str, literal: &Literal) -> Option<Reference> {
    let written = literal.text().filter(|it| !it.contains(':') && !it.starts_with("//"))?;
    let written = if base.ends_with('/') { written.trim_start_matches('/') } else { written };
    Some(Reference::new(
        ReferenceKind::Nav,
        notation,
        [base, written].concat(),
        literal.span,
        literal.span,
    ))
}

/// The documents in a Docusaurus sidebar.
fn doc_ids(item: &Literal, out: &mut Vec<Reference>) {
    match (&item.value, item.get("type").text()) {
        (Value::Text(_), _) => out.extend(entry(Notation::PageName, "", item)),
        (Value::List(items), _) => items.iter().for_each(|it| doc_ids(it, out)),
        (Value::Table(_), Some("doc" | "ref")) => doc_ids(item.get("id"), out),
        (Value::Table(_), Some(_)) => {
            ["link", "items"].iter().for_each(|key| doc_ids(item.get(key), out))
        }
        (Value::Table(groups), None) => {
            groups
                .iter()
                .filter(|(_, it)| it.text().is_none())
                .for_each(|(_, it)| doc_ids(it, out));
        }
        _ => {}
    }
}

/// The slugs and links in a Starlight sidebar.
fn sidebar_pages(items: &Literal, out: &mut Vec<Reference>) {
    for item in items.items() {
        out.extend(
            [item, item.get("slug")].into_iter().filter_map(|it| entry(Notation::PageName, "", it)),
        );
        if let Value::Table(_) = item.value {
            out.extend(entry(Notation::Route, "", item.get("link")));
            sidebar_pages(item.get("items"), out);
        }
    }
}

/// The links in a menu, each after the nearest `base` around it.
fn links(menu: &Literal, base: &str, out: &mut Vec<Reference>) {
    match &menu.value {
        Value::List(items) | Value::Computed(_, items) => {
            items.iter().for_each(|it| links(it, base, out))
        }
        Value::Table(entries) => {
            let own = menu.get("base");
            let Some(base) = own.text().or((!own.is_present()).then_some(base)) else { return };
            out.extend(entry(Notation::Route, base, menu.get("link")));
            entries.iter().for_each(|(_, it)| links(it, base, out));
        }
        _ => {}
    }
}
