//! An overview as text, and how it is cut to a budget.

use std::fmt;

use aeromd_core::WorkspacePath;

use super::{Overview, Part};
use crate::{BYTES_IN_A_TOKEN, one_line};

/// No budget lists more of anything.
const LONGEST_LIST: usize = 200;

fn shown(path: &WorkspacePath) -> String {
    if path.as_str().is_empty() { ".".into() } else { one_line(path.as_str()) }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Overview {
    /// Shortens the lists together, each in its own proportion, until the text fits.
    pub(super) fn fit(&mut self, bytes: usize) {
        for length in (0..=LONGEST_LIST).rev() {
            let short = length.div_ceil(4);
            self.truncated |= [
                cut(&mut self.symbols, length),
                cut(&mut self.parts, length),
                cut(&mut self.languages, length),
                cut(&mut self.entry_points, length.div_ceil(3)),
                cut(&mut self.sites, short),
                cut(&mut self.tests, short),
                cut(&mut self.documents, short),
                cut(&mut self.aside, short),
                length == 0 && self.about.take().is_some(),
            ]
            .contains(&true);
            self.tokens = self.to_string().len().div_ceil(BYTES_IN_A_TOKEN);
            if self.tokens * BYTES_IN_A_TOKEN <= bytes {
                break;
            }
        }
    }
}

fn cut<T>(list: &mut Vec<T>, length: usize) -> bool {
    list.drain(length.min(list.len())..).next().is_some()
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folders = |all: &[(WorkspacePath, usize)]| {
            joined(all.iter().map(|(it, files)| format!("{} ({files})", shown(it))))
        };
        let lines = [
            ("README|", self.about.as_deref().map(one_line).unwrap_or_default()),
            (
                "Files: ",
                joined(
                    self.languages.iter().map(|(it, files)| format!("{files} {}", it.info().title)),
                ),
            ),
            ("Entry points: ", joined(self.entry_points.iter().map(shown))),
            (
                "Sites: ",
                joined(
                    self.sites.iter().map(|it| format!("{} in {}", it.generator, shown(&it.root))),
                ),
            ),
            ("Tests: ", folders(&self.tests)),
            ("Pages: ", folders(&self.documents)),
            ("Fixtures, examples and generated: ", folders(&self.aside)),
        ];
        lines
            .iter()
            .filter(|it| !it.1.is_empty())
            .try_for_each(|(title, text)| writeln!(f, "{title}{text}"))?;
        if !self.parts.is_empty() {
            writeln!(f, "Parts (files), and the parts that they use:")?;
        }
        for Part { folder, manifest, files, uses } in &self.parts {
            let manifest = manifest.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
            let arrow = if uses.is_empty() { "" } else { " -> " };
            writeln!(
                f,
                "  {} ({files}{manifest}){arrow}{}",
                shown(folder),
                joined(uses.iter().map(|it| shown(&it.0)))
            )?;
        }
        if !self.symbols.is_empty() {
            writeln!(f, "Most used (by how many files):")?;
        }
        let mut files = Vec::new();
        for (file, _) in self.symbols.iter().filter_map(|it| it.id.split_once('#')) {
            files.extend((!files.contains(&file)).then_some(file));
        }
        for file in files {
            writeln!(f, "  {}", one_line(file))?;
            for symbol in self
                .symbols
                .iter()
                .filter(|it| it.id.split_once('#').is_some_and(|it| it.0 == file))
            {
                writeln!(
                    f,
                    "    ({}) {}|{}",
                    symbol.users,
                    symbol.line,
                    one_line(&symbol.signature)
                )?;
            }
        }
        Ok(())
    }
}
