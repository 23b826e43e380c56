//! Finds a workspace's sites, by their markers and its configuration.

use std::collections::BTreeSet;

use aeromd_core::discovery::{Entry, Status};
use aeromd_core::{Language, Skipped, Sources, WorkspacePath};
use aeromd_parse::Generator;
use aeromd_parse::site::Flavor;

use super::address::Remote;
use super::reader::{Inputs, Reader};
use super::{Site, SiteMap, generators};
use crate::config::Declared;
use crate::setup::Setup;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sites {
    pub(super) all: Vec<SiteMap>,
    /// The folders that are declared to be in no site.
    plain: Vec<WorkspacePath>,
    pub(super) remotes: Vec<Remote>,
    markers: BTreeSet<WorkspacePath>,
    inputs: Inputs,
    pub(crate) notes: Vec<Skipped>,
}

impl Sites {
    /// The sites among all the entries of a walk.
    pub(crate) fn find(entries: &[Entry], sources: &Sources, setup: &Setup) -> Self {
        Self::read(
            entries.iter().filter(|it| is_marker(it)).map(|it| it.path.clone()).collect(),
            sources,
            setup,
        )
    }

    /// The sites once `new` entries have replaced the `old`, unless none of them can matter.
    pub(crate) fn after(
        &self,
        old: &[&Entry],
        new: &[Entry],
        sources: &Sources,
        setup: &Setup,
    ) -> Option<Self> {
        old.iter().copied().chain(new).any(|entry| self.depends_on(entry)).then(|| {
            let mut markers = self.markers.clone();
            for entry in old {
                markers.remove(&entry.path);
            }
            markers.extend(new.iter().filter(|it| is_marker(it)).map(|it| it.path.clone()));
            Self::read(markers, sources, setup)
        })
    }

    fn depends_on(&self, entry: &Entry) -> bool {
        let (Inputs { paths, listed }, path) = (&self.inputs, &entry.path);
        is_marker(entry)
            || paths.contains(path)
            || (!matches!(entry.status, Status::File) && listed.contains(path.split().0))
            || (matches!(entry.status, Status::LeftOut)
                && paths.iter().chain(listed).any(|it| it.below(path).is_some()))
    }

    fn read(markers: BTreeSet<WorkspacePath>, sources: &Sources, setup: &Setup) -> Self {
        let (inputs, notes) = Default::default();
        let mut reader =
            Reader { sources, budgets: &setup.walker.budgets, inputs, notes, read: Vec::new() };
        let mut homes: BTreeSet<_> = markers.iter().filter_map(generators::marked_by).collect();
        let mut sites = Self { markers, ..Self::default() };
        let declared: Vec<_> = sources
            .root_paths()
            .flat_map(|root| {
                setup
                    .config(&root)
                    .sites
                    .iter()
                    .filter_map(move |it| Some((root.join(&it.root.0)?, it)))
            })
            .collect();
        sites.plain =
            declared.iter().filter(|(_, it)| it.is_none()).map(|(root, _)| root.clone()).collect();
        // Obsidian leaves its folder wherever it was once opened, and the outer vault has those notes too.
        let is_in_a_vault = |home: &WorkspacePath| {
            home.ancestors()
                .skip(1)
                .filter_map(|it| it.join(".obsidian"))
                .any(|it| sites.markers.contains(&it))
        };
        homes.retain(|(home, generator)| *generator != Generator::Obsidian || !is_in_a_vault(home));
        for (home, generator) in homes {
            let noted = reader.notes.len();
            let mut configured = |generator| {
                let mut site = SiteMap::new(generator, &home)?;
                site.configure(&mut reader).map(|()| site)
            };
            // Astro is a site without Starlight too.
            let site = configured(generator)
                .or_else(|| {
                    (generator == Generator::Starlight).then(|| configured(Generator::Framework))?
                })
                .filter(|site| sites.plain.iter().all(|plain| site.root().below(plain).is_none()));
            // The user has answered for a site that is declared.
            if site.as_ref().is_none_or(|site| declared.iter().any(|(root, _)| site.is_at(root))) {
                reader.notes.truncate(noted);
            }
            sites.all.extend(site);
        }
        for (root, site) in declared.iter().filter(|(_, it)| !it.is_none()) {
            sites.declare(root, site, &mut reader);
        }
        sites.all.iter_mut().for_each(|site| site.read_redirects(&mut reader));
        let roots = sources.root_paths();
        sites.remotes = roots.flat_map(|root| Remote::all(&root, &mut reader)).collect();
        Self { inputs: reader.inputs, notes: reader.notes, ..sites }
    }

    fn declare(
        &mut self,
        root: &WorkspacePath,
        declared: &Declared,
        reader: &mut Reader<'_>,
    ) -> Option<()> {
        let generator = declared.generator();
        self.all
            .retain(|site| !site.is_at(root) || generator.is_none_or(|it| it == site.generator));
        if !self.all.iter().any(|site| site.is_at(root)) {
            let generator = generator?;
            let depth = generators::router(generator).usual_root().split_terminator('/').count();
            let home = root.ancestors().nth(depth).unwrap_or_else(|| root.root());
            self.all.retain(|site| site.home != home || site.generator != generator);
            reader.notes.retain(|note| note.path.split().0 != home.as_str());
            let (mut site, noted) = (SiteMap::new(generator, &home)?, reader.notes.len());
            site.configure(reader);
            reader.notes.truncate(noted);
            site.contents[0].folder = root.clone();
            self.all.push(site);
        }
        let site = self.all.iter_mut().find(|site| site.is_at(root))?;
        let address = declared.url.as_ref()?.without_scheme();
        site.base = address.split_once('/').map_or("", |(_, base)| base).into();
        site.address = Some(address.into());
        Some(())
    }

    /// Whether files are read and links resolved alike under the two.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.all == other.all && self.plain == other.plain && self.remotes == other.remotes
    }

    /// The site that reads a file.
    pub(crate) fn of(&self, file: &WorkspacePath) -> Option<&SiteMap> {
        let claims = self.all.iter().rev().filter_map(|site| Some((site.claim(file)?, site)));
        let (_, site) = claims.max_by_key(|&(claim, _)| claim)?;
        self.plain.iter().all(|plain| file.below(plain).is_none()).then_some(site)
    }

    /// The folder of the vault that a file is in.
    pub(crate) fn vault_of(&self, file: &WorkspacePath) -> Option<&WorkspacePath> {
        let vaults =
            self.all.iter().filter(|site| site.generator == Generator::Obsidian).map(SiteMap::root);
        vaults.filter(|root| file.below(root).is_some()).max_by_key(|root| root.as_str().len())
    }

    /// The sites whose configuration is in a folder above a file.
    pub(crate) fn around(&self, file: &WorkspacePath) -> impl Iterator<Item = &SiteMap> {
        self.all.iter().rev().filter(move |site| file.below(&site.home).is_some())
    }

    /// The files that the site of a page was read from.
    pub(crate) fn configuration(&self, page: &WorkspacePath) -> &[WorkspacePath] {
        self.of(page).map_or(&[], |site| &site.configuration)
    }

    pub(crate) fn flavor(&self, file: &WorkspacePath, language: Language) -> Flavor {
        let Some(site) = self.of(file) else { return Flavor::default() };
        let is_navigation = site.is_navigation(file);
        let is_read = is_navigation
            || language.info().family == Language::Markdown
            || language.info().has_cells
            || (language == Language::ReStructuredText && site.flavor.has_default_role);
        if is_read { Flavor { is_navigation, ..site.flavor } } else { Flavor::default() }
    }

    /// Each site once, by root.
    pub(crate) fn listed(&self) -> Vec<Site> {
        let distinct: BTreeSet<_> =
            self.all.iter().map(|site| (site.root(), site.generator)).collect();
        distinct
            .into_iter()
            .map(|(root, generator)| Site { generator, root: root.clone() })
            .collect()
    }
}

impl SiteMap {
    fn is_at(&self, folder: &WorkspacePath) -> bool {
        self.root() == folder || self.home == *folder
    }

    /// Adds the redirects of Netlify, Cloudflare and Vercel.
    fn read_redirects(&mut self, reader: &mut Reader<'_>) {
        if self.generator == Generator::Obsidian {
            return;
        }
        let folders = self.statics.iter().chain([&self.contents[0].folder]);
        for text in folders.filter_map(|folder| reader.text(&folder.join("_redirects")?)) {
            let pair = |line: &str| {
                let mut words = line.split_whitespace().map(String::from);
                words.next().zip(words.next()).filter(|_| line.starts_with('/'))
            };
            self.redirects.extend(text.lines().filter_map(pair));
        }
        for (name, from, to) in
            [("vercel.json", "source", "destination"), ("netlify.toml", "from", "to")]
        {
            let file = reader.first(&self.home, &[name]);
            let values = reader.settings(file, &self.home).values;
            let rules =
                values.get("redirects").items().iter().chain(values.get("rewrites").items());
            let pair = |rule: &aeromd_parse::data::Literal| {
                Some((rule.get(from).text()?.into(), rule.get(to).text()?.into()))
                    .filter(|_| !rule.get("has").is_present())
            };
            self.redirects.extend(rules.filter_map(pair));
        }
    }
}

/// An ignored `.obsidian` still marks its vault. Any other marker that is left out marks nothing.
fn is_marker(entry: &Entry) -> bool {
    let is_left_out = matches!(entry.status, Status::LeftOut) && entry.path.name() != ".obsidian";
    !is_left_out && generators::marked_by(&entry.path).is_some()
}
