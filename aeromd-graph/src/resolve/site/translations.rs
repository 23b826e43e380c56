//! Which pages are translations of one another.

use aeromd_core::{LanguageInfo, WorkspacePath};

use super::{Content, Kind, Reader, SiteMap};
use crate::Snapshot;
use crate::index::Question;

/// Those of ISO 639-1 that sites are translated into, and the countries that some write in their
/// place. Others, such as `ts`, are likelier to mean something else.
const LANGUAGES: &str = "af am ar az be bg bn br bs ca cn cs cy da de el en eo es et eu fa fi fr ga gl gu he \
    hi hr hu hy id is it ja jp ka kk km kn ko kr ku ky lt lv mk ml mn mr ms my nb ne nl nn no pa pl \
    pt ro ru si sk sl sq sr sv sw ta te th tl tr tw ua uk ur uz vi yo zh";

/// As in `de`, `pt-br` and `zh-Hant`.
pub(super) fn is_language_code(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, "xx"));
    (2..=4).contains(&region.len()) && LANGUAGES.split_whitespace().any(|it| it == language)
}

pub(super) fn is_english(code: &str) -> bool {
    code.starts_with("en")
}

/// The `de` of `page.de.md`.
pub(super) fn language_suffix(name: &str) -> Option<&str> {
    let (stem, _) = name.rsplit_once('.')?;
    Some(stem.rsplit_once('.')?.1).filter(|it| is_language_code(it))
}

/// A page's path with another language's suffix.
fn with_suffix(page: &WorkspacePath, code: &str) -> Option<WorkspacePath> {
    let (stem, extension) = page.name().rsplit_once('.')?;
    let length = language_suffix(page.name()).map_or(0, |it| it.len() + 1);
    page.parent()?.join(&format!("{}.{code}.{extension}", &stem[..stem.len() - length]))
}

impl SiteMap {
    /// The page that a translation stands in for.
    pub(crate) fn original_of(&self, page: &WorkspacePath) -> Option<WorkspacePath> {
        let content = self.content_of(page)?;
        self.contents.get(content.fallback?)?.folder.join(page.below(&content.folder)?)
    }

    /// Where a page would be in the language of a translation.
    pub(super) fn in_language_of(
        &self,
        translation: &WorkspacePath,
        page: &WorkspacePath,
    ) -> Option<WorkspacePath> {
        if let Some(code) = language_suffix(translation.name()) {
            return with_suffix(page, code);
        }
        let content = self.content_of(translation)?;
        content.folder.join(page.below(&self.contents.get(content.fallback?)?.folder)?)
    }

    /// Adds a content for each folder in `parent` that is named like a language, with `inner` below it.
    pub(super) fn add_translations(
        &mut self,
        reader: &mut Reader<'_>,
        parent: &WorkspacePath,
        inner: &str,
        original: usize,
    ) {
        let mut languages = reader.folders(parent);
        languages.retain(|it| is_language_code(it.name()));
        for language in languages {
            let Some(folder) = language.join(inner).filter(|it| reader.exists(it)) else {
                continue;
            };
            if self.contents.iter().all(|known| known.folder != folder) {
                let Content { prefix, kind, .. } = &self.contents[original];
                let prefix = format!("{}/{prefix}", language.name());
                let kind = if *kind == Kind::Docs { Kind::Copy } else { *kind };
                self.contents.push(Content {
                    fallback: Some(original),
                    ..Content::new(folder, &prefix, kind)
                });
            }
        }
    }
}

impl Snapshot {
    /// The moves that keep the translations of a site's page, or of a folder of them, beside it.
    pub fn translated_moves(
        &self,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> Vec<(WorkspacePath, WorkspacePath)> {
        let site = self.setup().sites.of(from);
        let Some((site, content)) = site.and_then(|it| Some((it, it.content_of(from)?))) else {
            return Vec::new();
        };
        let is_page = LanguageInfo::is_page(from.name());
        let is_default =
            |code: &str| site.languages.first().map_or(is_english(code), |it| it == code);
        let inside = |folder: Option<WorkspacePath>| {
            let children =
                folder.iter().flat_map(|it| self.index().under(Question::Children(it.as_str())));
            Vec::from_iter(children.map(|it| it.1.path().clone()))
        };
        let language = from.ancestors().skip(1).find(|it| is_language_code(it.name()));
        let is_an_original = content.fallback.is_none()
            && language.as_ref().is_none_or(|it| is_default(it.name()))
            && language_suffix(from.name()).is_none_or(is_default);
        if !is_an_original || !(is_page || self.is_folder(from)) {
            return Vec::new();
        }
        // Each pair is the folder of the originals, and that of one translation.
        let top = language.clone().unwrap_or_else(|| content.folder.clone());
        let beside = inside(language.map_or(Some(top.clone()), |it| it.parent()));
        let beside = beside.into_iter().filter(|it| is_language_code(it.name()) && *it != top);
        let stated = site
            .contents
            .iter()
            .filter(|it| it.fallback.and_then(|place| site.contents.get(place)) == Some(content));
        let folders = (beside.map(|it| (top.clone(), it)))
            .chain(stated.map(|it| (content.folder.clone(), it.folder.clone())));
        let by_folder = folders.filter_map(|(original, other)| {
            other.join(from.below(&original)?).zip(other.join(to.below(&original)?))
        });
        let by_suffix = inside(from.parent().filter(|_| is_page)).into_iter().filter_map(|other| {
            let code = language_suffix(other.name())?;
            let new = with_suffix(to, code)
                .filter(|_| with_suffix(from, code).as_ref() == Some(&other))?;
            Some((other, new))
        });
        by_folder.chain(by_suffix).filter(|(old, _)| old != from && self.exists(old)).collect()
    }
}
