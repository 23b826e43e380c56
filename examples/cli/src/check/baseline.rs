//! The file of known problems, which `check` and `dead` share.

use std::path::Path;

use aeromd::{Baseline, BaselineError, Scope, SourceText};

use crate::failure::Failure;
use crate::own_file::OwnFile;

pub(crate) fn read(file: &Path) -> Result<Baseline, Failure> {
    let refused = |cause: String| Failure::Baseline(file.into(), cause);
    let bytes = std::fs::read(file)
        .map_err(|error| refused(format!("{error}; `--write-baseline` makes one")))?;
    let text = SourceText::decode(&bytes).map_err(|error| refused(format!("it {error}")))?;
    text.as_str().parse::<Baseline>().map_err(|error| refused(error.to_string()))
}

/// A damaged file is replaced only if all files were looked at.
pub(crate) fn write(
    file: &Path,
    scope: &Scope,
    update: impl FnOnce(&mut Baseline),
) -> Result<(), Failure> {
    let saved = OwnFile::open(file)?.only_if("baseline", Baseline::is_one)?;
    let mut baseline = match saved.text().parse() {
        Ok(baseline) => baseline,
        Err(error @ BaselineError::Newer(_)) => {
            return Err(Failure::Baseline(file.into(), error.to_string()));
        }
        Err(_) if scope.is_everything() || saved.text().trim().is_empty() => Baseline::default(),
        Err(error) => return Err(Failure::Baseline(file.into(), error.to_string())),
    };
    update(&mut baseline);
    saved.write(&baseline.to_string())?;
    Ok(())
}
