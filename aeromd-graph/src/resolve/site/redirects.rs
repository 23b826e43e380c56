//! Writes a redirect in the form that a site already uses.

use aeromd_core::WorkspacePath;
use aeromd_parse::Generator;

use super::SiteMap;
use super::routes::UNKNOWN_PART;
use crate::{Snapshot, encode_path};

/// A text to insert, so that a page's old address leads to its new one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Redirect {
    /// The file that holds the site's redirects, or the page itself.
    pub file: WorkspacePath,
    /// The byte at which it goes.
    pub offset: usize,
    /// What goes there.
    pub text: String,
}

/// A page loses this address, and its site has no list to which a redirect could be added.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` will lead nowhere, and the site has no list of redirects to extend; add one by hand"
)]
pub struct NoRedirects(String);

/// What opens a list of redirects, and an entry of it. `OLD` and `NEW` are quoted routes.
const FORMS: &[(&str, &str)] = &[
    ("redirect_maps:", "OLD_FILE: NEW_FILE"),
    ("[output.html.redirect]", "OLD = NEW"),
    ("\"redirects\": [", "{ \"source\": OLD, \"destination\": NEW },"),
    ("redirects: [", "{ from: OLD, to: NEW },"),
    ("redirects: {", "OLD: NEW,"),
    ("[[redirects]]", "from = OLD\nto = NEW\n\n[[redirects]]"),
];

impl Snapshot {
    /// What keeps the address of a page that is at `new` in `after`. It is `Ok(None)` if the page
    /// has no address to lose.
    ///
    /// # Errors
    /// If the site has no redirects to add one to.
    pub fn redirect(
        &self,
        after: &Self,
        (old, new): (&WorkspacePath, &WorkspacePath),
    ) -> Result<Option<Redirect>, NoRedirects> {
        let route = |snapshot: &Self, page| {
            let site = snapshot.setup().sites.of(page)?;
            site.publishes(&mut snapshot.probe(), page).then_some(())?;
            let route = site.route_of(&mut snapshot.probe(), page)?;
            (!route.contains(UNKNOWN_PART)).then(|| format!("/{}", encode_path(&route)))
        };
        let routes = route(self, old).zip(route(after, new)).filter(|(old, new)| old != new);
        let (Some(site), Some((from, to))) = (self.setup().sites.of(old), routes) else {
            return Ok(None);
        };
        let found = self.listed_redirect(site, (old, new), (&from, &to));
        found.or_else(|| self.alias(site, old, &from)).map(Some).ok_or(NoRedirects(from))
    }

    fn listed_redirect(
        &self,
        site: &SiteMap,
        (old, new): (&WorkspacePath, &WorkspacePath),
        (from, to): (&str, &str),
    ) -> Option<Redirect> {
        let hosts = ["vercel.json", "netlify.toml"].into_iter().filter_map(|it| site.home.join(it));
        let plain = site.statics.iter().chain([site.root()]).filter_map(|it| it.join("_redirects"));
        site.configuration.iter().cloned().chain(hosts).chain(plain).find_map(|file| {
            let source = self.read(&file).ok()?;
            let is_the_hosts = !site.configuration.contains(&file) && !site.base.is_empty();
            let base = if is_the_hosts { format!("/{}", site.base) } else { String::new() };
            let (from, to) = (format!("{base}{from}"), format!("{base}{to}"));
            if file.name() == "_redirects" {
                return Some(Redirect { file, offset: 0, text: format!("{from} {to} 301\n") });
            }
            let (offset, entry) = FORMS.iter().find_map(|(opening, entry)| {
                Some((source.as_str().find(opening)? + opening.len(), entry))
            })?;
            // The entries that are there must stand on lines of their own.
            let rest =
                source.as_str()[offset..].trim_start_matches([' ', '\r']).strip_prefix('\n')?;
            let first = rest.lines().find(|it| !it.trim().is_empty())?;
            let indent = &first[..first.len() - first.trim_start().len()];
            let value = |word: &str| {
                Some(quoted(match word {
                    "OLD" => &from,
                    "NEW" => &to,
                    "OLD_FILE" => old.below(site.root())?,
                    "NEW_FILE" => new.below(site.root())?,
                    _ => return None,
                }))
            };
            let filled = entry.split_inclusive([' ', ',', ':', '\n']).map(|part| {
                let word = part.trim_end_matches([' ', ',', ':', '\n']);
                value(word).map_or(part.into(), |it| it + &part[word.len()..])
            });
            let text = format!("\n{indent}{}", String::from_iter(filled));
            (!first.trim_start().starts_with([']', '}'])).then_some(Redirect { file, offset, text })
        })
    }

    /// Hugo and Jekyll take a page's old addresses from its frontmatter.
    fn alias(&self, site: &SiteMap, page: &WorkspacePath, route: &str) -> Option<Redirect> {
        let has_plugin = |file: &WorkspacePath| {
            self.read(file).is_ok_and(|it| it.as_str().contains("jekyll-redirect-from"))
        };
        let key = match site.generator {
            Generator::Hugo => "aliases",
            Generator::Jekyll if site.configuration.iter().any(has_plugin) => "redirect_from",
            _ => return None,
        };
        let (source, route) = (self.read(page).ok()?, quoted(route));
        let fence = source.as_str().lines().next()?;
        let sign = [("---", ":"), ("+++", " =")].into_iter().find(|it| it.0 == fence)?.1;
        let (offset, text) = match source.as_str().split_once(&format!("\n{key}{sign}")) {
            None => (fence.len(), format!("\n{key}{sign} [{route}]")),
            Some((_, rest)) => {
                let offset = source.as_str().len() - rest.len();
                match rest.trim_start_matches(' ').strip_prefix('[') {
                    Some(items) => (source.as_str().len() - items.len(), format!("{route}, ")),
                    None => {
                        let (indent, _) = rest.lines().nth(1)?.split_once("- ")?;
                        (offset, format!("\n{indent}- {route}"))
                    }
                }
            }
        };
        Some(Redirect { file: page.clone(), offset, text })
    }
}

/// JSON's strings mean the same in YAML, TOML and scripts.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
