//! The `--language-server` flag.

use std::str::FromStr;

use aeromd::{Language, WorkspaceBuilder};

use crate::failure::Failure;

#[derive(Clone)]
#[cfg_attr(
    not(feature = "lsp"),
    expect(dead_code, reason = "the flag is still read, to name the feature")
)]
pub(crate) struct LanguageServer {
    languages: Vec<Language>,
    program: String,
    arguments: Vec<String>,
}

impl FromStr for LanguageServer {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(setting: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write it like `typescript=tsc --lsp --stdio`";
        let (names, command) = setting.split_once('=').ok_or(FORM)?;
        let languages =
            names.split(',').map(|name| serde_json::from_value(name.trim().to_lowercase().into()));
        let mut words = words(command, cfg!(windows)).ok_or(FORM)?.into_iter();
        let mut program = words.next().ok_or(FORM)?;
        // The server starts in the root, which need not be the current folder.
        if program.contains(std::path::is_separator) {
            program = std::path::absolute(program)?.to_string_lossy().into();
        }
        Ok(Self {
            languages: languages.collect::<Result<_, _>>()?,
            program,
            arguments: words.collect(),
        })
    }
}

/// Splits a command as a shell would, except that on Windows a backslash parts folders.
fn words(command: &str, is_windows: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one can stand in.
    let command = if is_windows { command.replace('\\', "\0") } else { command.into() };
    Some(shlex::split(&command)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl LanguageServer {
    #[cfg(feature = "lsp")]
    pub(crate) fn add(
        builder: WorkspaceBuilder,
        setting: &Self,
    ) -> Result<WorkspaceBuilder, Failure> {
        let server = std::sync::Arc::new(aeromd::ide::LanguageServer::new(
            &setting.program,
            &setting.arguments,
        ));
        Ok(setting
            .languages
            .iter()
            .fold(builder, |it, &language| it.provider(language, server.clone())))
    }

    #[cfg(not(feature = "lsp"))]
    pub(crate) fn add(_: WorkspaceBuilder, _: &Self) -> Result<WorkspaceBuilder, Failure> {
        Err(Failure::NoFeature("lsp"))
    }
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn only_windows_keeps_backslashes() {
        let command = r#""C:\Program Files\tsc" \\nas\a '.\b c\'"#;
        assert_eq!(words(command, true).unwrap(), [r"C:\Program Files\tsc", r"\\nas\a", r".\b c\"]);
        assert_eq!(words(r"my\ server -x", false).unwrap(), ["my server", "-x"]);
    }
}
