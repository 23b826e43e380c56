use std::collections::BTreeSet;

use aeromd_core::{Budgets, EntryKind, SkipReason, Skipped, Sources, WorkspacePath};
use aeromd_parse::Dialect;
use aeromd_parse::data::{Format, Literal, Value, literals};

/// Reads the configurations of sites, and notes all that it looked at.
pub(super) struct Reader<'a> {
    pub(super) sources: &'a Sources,
    pub(super) budgets: &'a Budgets,
    pub(super) inputs: Inputs,
    pub(super) notes: Vec<Skipped>,
    /// The files whose text was asked for.
    pub(super) read: Vec<WorkspacePath>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    /// The paths that were read or looked for.
    pub(super) paths: BTreeSet<WorkspacePath>,
    /// The folders whose own folders were listed.
    pub(super) listed: BTreeSet<WorkspacePath>,
}

/// What a configuration file says.
pub(super) struct Settings {
    pub(super) file: WorkspacePath,
    pub(super) values: Literal,
}

impl Reader<'_> {
    pub(super) fn exists(&mut self, path: &WorkspacePath) -> bool {
        self.inputs.paths.insert(path.clone());
        self.sources.kind(path).is_some()
    }

    /// The first of these names that is in a folder.
    pub(super) fn first(
        &mut self,
        folder: &WorkspacePath,
        names: &[&str],
    ) -> Option<WorkspacePath> {
        names.iter().filter_map(|name| folder.join(name)).find(|path| self.exists(path))
    }

    pub(super) fn script(&mut self, folder: &WorkspacePath, stem: &str) -> Option<WorkspacePath> {
        let names =
            ["ts", "mts", "js", "mjs", "cjs"].map(|extension| format!("{stem}.{extension}"));
        self.first(folder, &names.each_ref().map(String::as_str))
    }

    pub(super) fn text(&mut self, file: &WorkspacePath) -> Option<String> {
        self.exists(file).then_some(())?;
        self.read.push(file.clone());
        let read = self.sources.read(file, self.budgets.file_bytes);
        read.map(|(text, _)| text.into_string())
            .map_err(|error| self.notes.push(error.skipping(file)))
            .ok()
    }

    /// The folders in a folder, by name.
    pub(super) fn folders(&mut self, folder: &WorkspacePath) -> Vec<WorkspacePath> {
        self.inputs.listed.insert(folder.clone());
        let entries = self
            .sources
            .list(folder)
            .into_iter()
            .flatten()
            .filter(|it| it.kind == EntryKind::Folder);
        Vec::from_iter(BTreeSet::from_iter(entries.filter_map(|entry| folder.join(&entry.name))))
    }

    /// What a file says: for a script its default export, or in Python its variables. With no file,
    /// or one that cannot be read, that is nothing.
    pub(super) fn settings(
        &mut self,
        file: Option<WorkspacePath>,
        home: &WorkspacePath,
    ) -> Settings {
        let values = file.as_ref().and_then(|file| {
            let text = self.text(file)?;
            Self::parse(file, &text)
                .map_err(|cause| self.note(file, &format!("cannot be read ({cause})")))
                .ok()
        });
        Settings { file: file.unwrap_or_else(|| home.clone()), values: values.unwrap_or_default() }
    }

    fn parse(file: &WorkspacePath, text: &str) -> Result<Literal, String> {
        if let Some(format) = Format::of(file.name()) {
            return format.read(text).into_result().map_err(|error| error.to_string());
        }
        let dialect = Dialect::of(file.name()).ok_or("it is in no known format")?;
        let (script, is_broken) = literals(text, dialect).map_err(|error| format!("it {error}"))?;
        let values = if file.name().ends_with(".py") { &script } else { script.get("default") };
        if is_broken && values.entries().len() == 0 {
            return Err("it has a syntax error".into());
        } else if !values.all().iter().any(|it| matches!(it.value, Value::Table(_))) {
            return Err("it is computed".into());
        }
        Ok(values.clone())
    }

    /// The text or path of a setting. One that is computed is noted, and counts as absent.
    pub(super) fn value(
        &mut self,
        settings: &Settings,
        value: &Literal,
        key: &str,
    ) -> Option<String> {
        let value = value.get(key);
        let path = value.path();
        if path.is_none() && matches!(value.value, Value::Computed(..)) {
            self.note(&settings.file, &format!("computes `{key}`"));
        }
        path
    }

    fn note(&mut self, file: &WorkspacePath, fault: &str) {
        let message = format!(
            "{fault}, so its generator's defaults are used; mend it, or declare the site in `aeromd.toml`"
        );
        self.notes.push(Skipped::new(file.clone(), SkipReason::Config, message));
    }
}
