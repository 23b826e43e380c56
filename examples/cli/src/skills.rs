use std::path::Path;
use std::process::ExitCode;

use crate::failure::Failure;
use crate::output;

pub(crate) fn install(folder: &Path) -> Result<ExitCode, Failure> {
    for skill in aeromd::skills::ALL {
        let folder = folder.join(skill.name);
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("SKILL.md"), skill.text)?;
        output::note(format_args!("wrote {}", folder.join("SKILL.md").display()));
    }
    Ok(ExitCode::SUCCESS)
}
