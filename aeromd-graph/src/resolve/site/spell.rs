//! The way back from a file to a link in a site.

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::{Generator, Notation};

use super::SiteMap;
use super::address::version_of;
use super::routes::{UNKNOWN_PART, below};
use crate::resolve::{Probe, Respelling, has_scheme, is_explicitly_relative};

/// The spellings that only a site has, in the style of `written`. Paths from the file's own folder
/// are left to the caller.
pub(in crate::resolve) fn spellings(
    probe: &mut Probe<'_>,
    request: &Respelling<'_>,
    written: &str,
) -> Vec<String> {
    let (sites, new) = (probe.sites(), request.new);
    let owner = if has_scheme(written) { new } else { request.origin.path };
    let Some(site) = sites.of(owner) else { return Vec::new() };
    let from = |folder: &WorkspacePath| new.relative_to(folder);
    let has_extension = LanguageInfo::is_page(written);
    let like_written = |path: String| match path.rsplit_once('.') {
        Some((stem, _)) if !has_extension && LanguageInfo::is_page(&path) => stem.into(),
        _ => path,
    };
    let lead = if written.starts_with('/') { "/" } else { "" };
    let in_content =
        site.content_of(new).and_then(|it| from(&it.folder)).map(|it| format!("{lead}{it}"));
    let in_content = in_content.map(like_written);
    match request.reference.notation() {
        Notation::Snippet => site.include_folders.iter().filter_map(from).collect(),
        Notation::Label | Notation::UndefinedLabel | Notation::BarePath => Vec::new(),
        _ if site.generator == Generator::Docsify && !has_scheme(written) => {
            let is_from_the_top = LanguageInfo::is_page(new.name()) || !lead.is_empty();
            Vec::from_iter(in_content.filter(|_| is_from_the_top))
        }
        _ if site.generator == Generator::Obsidian && !has_scheme(written) => {
            let old = request.old.below(site.root()).unwrap_or_default();
            let is_on_a_canvas = request.reference.notation() == Notation::FilePath;
            let is_whole_path = (written.contains('/') || is_on_a_canvas)
                && like_written(old.into()) == written.trim_start_matches('/');
            let is_name =
                !written.contains('/') && request.old.split().0 != request.origin.folder.as_str();
            let name = (is_name && request.reference.notation() == Notation::Url)
                .then(|| like_written(new.name().into()));
            in_content.filter(|_| is_whole_path).into_iter().chain(name).collect()
        }
        Notation::PageName => {
            let page = site.page(new, probe.facts(new));
            let named = page.and_then(|page| site.router().name(&page));
            let beside = from(&request.origin.folder)
                .map(like_written)
                .filter(|_| is_explicitly_relative(written));
            named.into_iter().chain(beside).chain(in_content).collect()
        }
        Notation::FilePath => {
            let alias = written
                .starts_with('@')
                .then(|| from(site.root()))
                .flatten()
                .map(|it| format!("@/{it}"));
            let rooted = from(site.root()).filter(|_| !lead.is_empty()).map(|it| format!("/{it}"));
            alias.into_iter().chain(rooted).collect()
        }
        _ => {
            let aliased = written
                .starts_with("@site/")
                .then(|| from(&site.home))
                .flatten()
                .map(|it| format!("@site/{it}"));
            let as_file = in_content.filter(|_| has_extension && !lead.is_empty());
            let is_modelled = !site.options.has_unmodelled_routes
                && site
                    .page(new, probe.facts(new))
                    .is_none_or(|it| site.router().models_route_of(&it));
            let as_route = site
                .spelled_route(probe, request, written)
                .filter(|it| is_modelled && !it.contains(UNKNOWN_PART))
                .filter(|_| !has_extension || !site.options.follows_file_links);
            aliased.into_iter().chain(as_file).chain(as_route).collect()
        }
    }
}

impl SiteMap {
    fn spelled_route(
        &self,
        probe: &mut Probe<'_>,
        request: &Respelling<'_>,
        written: &str,
    ) -> Option<String> {
        let new = request.new;
        let is_rooted = written.starts_with('/')
            || has_scheme(written)
            || request.reference.notation() == Notation::Route;
        let route = match self.route_of(probe, new) {
            Some(route) if written.ends_with(".html") || route.is_empty() => route,
            Some(route) => {
                let bare = route.strip_suffix(".html").unwrap_or(&route);
                let keeps_slash = written.ends_with('/')
                    || LanguageInfo::is_page(written)
                    || self.options.has_html_routes;
                if keeps_slash { bare.into() } else { bare.trim_end_matches('/').into() }
            }
            None if !(is_rooted
                || request.reference.is_html() && self.options.leaves_html_alone) =>
            {
                return None;
            }
            None => {
                let in_content =
                    || self.content_of(new).and_then(|it| Some(it.route(new.below(&it.folder)?)));
                self.statics
                    .iter()
                    .find_map(|folder| new.below(folder))
                    .map(String::from)
                    .or_else(in_content)?
            }
        };
        if let Some(address) = self.address.as_ref().filter(|_| has_scheme(written)) {
            let (scheme, rest) = written.split_once("//")?;
            let version = version_of(below(rest, address)?);
            return Some(format!("{scheme}//{address}/{version}{route}"));
        }
        if is_rooted {
            let has_base = !self.base.is_empty()
                && !self.options.adds_base
                && request.reference.notation() != Notation::Route;
            return Some(if has_base {
                format!("/{}/{route}", self.base)
            } else {
                format!("/{route}")
            });
        }
        let (top, own) = (WorkspacePath::of_root(0, 1), self.route_of(probe, request.origin.path)?);
        let relative = top
            .join(&route)?
            .relative_to(&top.join(own.rsplit_once('/').map_or("", |it| it.0))?)?;
        let dot = if written.starts_with("./") && !relative.starts_with("..") || relative.is_empty()
        {
            "./"
        } else {
            ""
        };
        let slash = if route.ends_with('/') && !relative.is_empty() && !relative.ends_with('/') {
            "/"
        } else {
            ""
        };
        Some(format!("{dot}{relative}{slash}"))
    }
}
