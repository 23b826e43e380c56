//! The `--language-server` flag.

use std::str::FromStr;

use aeromd::Language;
use aeromd::ide::Navigator;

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
        const FORM: &str = "write it like `typescript=typescript-language-server --stdio`";
        let (names, command) = setting.split_once('=').ok_or(FORM)?;
        let languages =
            names.split(',').map(|name| serde_json::from_value(name.trim().to_lowercase().into()));
        let mut words = shlex::split(command).ok_or(FORM)?.into_iter();
        let mut program = words.next().ok_or(FORM)?;
        // The server starts in the root, which need not be the current folder.
        if program.contains('/') {
            program = std::path::absolute(program)?.to_string_lossy().into();
        }
        Ok(Self {
            languages: languages.collect::<Result<_, _>>()?,
            program,
            arguments: words.collect(),
        })
    }
}

impl LanguageServer {
    #[cfg(feature = "lsp")]
    pub(crate) fn add(navigator: Navigator, setting: &Self) -> Result<Navigator, Failure> {
        let server = std::sync::Arc::new(aeromd::ide::LanguageServer::new(
            &setting.program,
            &setting.arguments,
        ));
        Ok(setting
            .languages
            .iter()
            .fold(navigator, |it, &language| it.with_provider(language, server.clone())))
    }

    #[cfg(not(feature = "lsp"))]
    pub(crate) fn add(_: Navigator, _: &Self) -> Result<Navigator, Failure> {
        Err(Failure::NoFeature("lsp"))
    }
}
