//! The files that something loads by their place, and that nothing need spell.

use aeromd_core::words::fits;
use aeromd_core::{FileKind, LanguageInfo, WorkspacePath, is_attachment};
use aeromd_parse::Dialect;

use crate::resolve::paths::{Followed, followed_in};
use crate::{FileCategory, Role, Snapshot};

/// What loads a file by its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loader {
    /// A framework's name, or `aeromd.toml` for one of its `entries`.
    pub name: &'static str,
    /// The part of the file's path by which it is found.
    pub place: String,
}

impl Snapshot {
    fn conventions_of(&self, file: &WorkspacePath) -> Vec<Followed> {
        followed_in(&mut self.probe(), &file.parent().unwrap_or_else(|| file.root())).to_vec()
    }

    /// What loads a file by its place, if a convention or the configuration says that something does.
    pub fn loader_of(&self, file: &WorkspacePath) -> Option<Loader> {
        if self.config(file).is_entry(file) {
            return Some(Loader { name: crate::Config::FILE, place: file.relative().into() });
        }
        self.conventions_of(file).iter().find_map(|followed| {
            let start = match followed.glob_for(file)?.strip_prefix("**/") {
                Some(end) => file.ancestors().nth(end.split('/').count())?,
                None => followed.top.clone(),
            };
            Some(Loader { name: followed.convention().name, place: file.below(&start)?.into() })
        })
    }

    /// The framework that looks for a name in the files that it loads, if there is one around a file.
    pub fn caller_of(&self, file: &WorkspacePath, name: &str) -> Option<&'static str> {
        let conventions = self.conventions_of(file).into_iter().map(|it| it.convention());
        conventions
            .into_iter()
            .find(|it| it.calls.split_whitespace().any(|it| it == name))
            .map(|it| it.name)
    }

    /// The framework that calls whatever has this decorator or annotation, if there is one around a file.
    pub fn registrar_of(&self, file: &WorkspacePath, attribute: &str) -> Option<&'static str> {
        let mut conventions = self.conventions_of(file).into_iter().map(|it| it.convention());
        let registers = |patterns: &str| patterns.split_whitespace().any(|it| fits(it, attribute));
        conventions.find(|it| registers(it.registers)).map(|it| it.name)
    }

    /// The paths of the files that would belong to this one, such as its mock and its snapshots.
    pub fn companions_of(&self, file: &WorkspacePath) -> Vec<WorkspacePath> {
        let conventions = self.conventions_of(file);
        let patterns =
            conventions.iter().flat_map(|it| it.convention().companions.split_whitespace());
        patterns.filter_map(|it| file.parent()?.join(&it.replace("{}", file.name()))).collect()
    }

    /// Whether a file configures every test in its folder and below it.
    pub fn configures_tests(&self, file: &WorkspacePath) -> bool {
        let conventions = self.conventions_of(file);
        let mut names =
            conventions.iter().flat_map(|it| it.convention().test_settings.split_whitespace());
        names.any(|pattern| fits(pattern, file.name()))
    }

    /// Whether a file that nothing refers to is likely to be loaded by its place: it is inside a
    /// package or a served folder, and is no script, test or page.
    pub fn may_be_loaded(&self, file: &WorkspacePath) -> bool {
        const SERVED: &[&str] = &["assets", "public", "resources", "static", "templates", "views"];
        let is_served = file.ancestors().skip(1).any(|it| SERVED.contains(&it.name()));
        let is_in_a_package = || {
            let mut folders = file.ancestors().skip(1);
            self.probe().package_of(file).is_some() || folders.any(|it| self.is_a_package(&it))
        };
        let is_script = || {
            let starts = ["app.", "main.", "index.", "cli.", "setup.", "__main__."];
            let is_run = |text: &str| text.starts_with("#!") || text.contains("\nif __name__");
            starts.iter().any(|it| file.name().starts_with(it))
                || file.ancestors().any(|it| matches!(it.name(), "bin" | "scripts" | "tools"))
                || self.read(file).is_ok_and(|it| is_run(it.as_str()))
        };
        match LanguageInfo::of(file.name()) {
            _ if FileCategory::of(file) == Some(FileCategory::Example) => false,
            _ if !is_served && file.ancestors().any(|it| it.name() == "contrib") => false,
            Some(language) if language.kind == FileKind::Code => {
                // A compiler takes in a file whatever its name, or says that it is missing.
                language.loads_in_order
                    && Role::of(file) == Role::Code
                    && !language.has_cells
                    && !Dialect::of(file.name()).is_some_and(Dialect::only_declares)
                    && !file.name().contains(".stories.")
                    && (is_served || is_in_a_package())
                    && !is_script()
            }
            Some(_) => false,
            None if is_attachment(file.name()) => is_served && self.site_of(file).is_none(),
            None => (is_served || is_in_a_package()) && !is_script(),
        }
    }

    fn is_a_package(&self, folder: &WorkspacePath) -> bool {
        let names = aeromd_core::Language::ALL.iter().filter_map(|it| it.info().package_file);
        names.filter_map(|it| folder.join(it)).any(|it| self.is_file(&it))
    }
}
