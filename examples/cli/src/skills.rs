//! `aeromd skills`.

use std::path::Path;
use std::process::ExitCode;

use aeromd::{ContentVersion, DiskStore, Store};

use crate::failure::Failure;
use crate::own_file::OwnFile;
use crate::{cache, output};

/// A skill that the user has edited stays. The cache knows each text that was installed, so an
/// older one that nobody has edited is brought up to date.
pub(crate) fn install(folder: &Path) -> Result<ExitCode, Failure> {
    let installed = cache::folder().map(|it| DiskStore::new(it.join("skills"))).ok();
    let name = |text: &str| ContentVersion::of(text).to_string();
    let was_installed =
        |text: &str| installed.iter().any(|it| it.read(&name(text)).is_ok_and(|it| it.is_some()));
    let mut code = ExitCode::SUCCESS;
    for skill in aeromd::skills::ALL {
        let path = folder.join(skill.name).join("SKILL.md");
        match OwnFile::open(&path)?
            .only_if("skill", |text| text == skill.text || was_installed(text))
        {
            Ok(file) => file.write(skill.text)?,
            Err(edited) => {
                output::note(format_args!("error: {edited}"));
                code = ExitCode::FAILURE;
                continue;
            }
        }
        output::note(format_args!("wrote {}", path.display()));
        if let Some(Err(error)) = installed.as_ref().map(|it| it.write(&name(skill.text), b"")) {
            output::note(format_args!("warning: {}", Failure::Cache(error)));
        }
    }
    Ok(code)
}
