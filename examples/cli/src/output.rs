//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use aeromd::{Coverage, Site, SkipReason};
use serde::Serialize;

use crate::working_directory::WorkingDirectory;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// Writes a result. A reader that stops early, such as `head`, is no failure.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = buffer();
    unless_closed(write(&mut out).and_then(|()| out.flush()))
}

/// The colours are left out for a pipe, and for those who set `NO_COLOR`.
pub(crate) fn print_coloured(text: &str) -> io::Result<()> {
    unless_closed(anstream::stdout().write_all(text.as_bytes()))
}

/// JSON comes in many small writes, which are only quick to a buffer of a known type.
pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = buffer();
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    unless_closed(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

fn buffer() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result,
    }
}

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of the results has gone.
pub(crate) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

pub(crate) fn note(message: impl Display) {
    // With standard error closed there is nowhere left to complain.
    writeln!(io::stderr(), "{}", printable(message)).ok();
}

/// `MkDocs in docs, mdBook in guide/src`, and how many more.
pub(crate) fn sites(sites: &[Site]) -> String {
    const SHOWN: usize = 6;
    let named = |site: &Site| {
        format!("{} in {}", site.generator, if site.root == "" { "." } else { site.root.as_str() })
    };
    let more = (sites.len() > SHOWN).then(|| format!("and {} more", sites.len() - SHOWN));
    Vec::from_iter(sites.iter().take(SHOWN).map(named).chain(more)).join(", ")
}

/// `708 .rb, 3 .sh`, if any format is not read.
pub(crate) fn unread(coverage: &Coverage) -> Option<String> {
    const SHOWN: usize = 3;
    let unread = &coverage.analysis.unread;
    let more = (unread.len() > SHOWN).then(|| "and more".into());
    let formats = Vec::from_iter(unread.iter().take(SHOWN).map(ToString::to_string).chain(more));
    (!formats.is_empty()).then(|| formats.join(", "))
}

pub(crate) fn warn_if_incomplete(coverage: &Coverage) {
    warn_of_gaps(coverage, &WorkingDirectory(None));
}

pub(crate) fn warn_of_gaps(coverage: &Coverage, working_directory: &WorkingDirectory) {
    warn_of_first_gaps(10, coverage, working_directory);
}

/// Unread formats come first, since they alone bear on this very answer.
pub(crate) fn warn_of_first_gaps(
    count: usize,
    coverage: &Coverage,
    working_directory: &WorkingDirectory,
) {
    let mut gaps = Vec::from_iter(coverage.skipped());
    gaps.sort_by_key(|gap| gap.reason != SkipReason::Unread);
    for gap in gaps.iter().take(count) {
        let path = if gap.path.is_root() && gap.reason == SkipReason::Unread {
            String::new()
        } else {
            Some(working_directory.shown(&gap.path))
                .filter(|it| !it.is_empty())
                .unwrap_or(".".into())
                + ": "
        };
        note(format_args!("warning: coverage is incomplete: {path}{}", gap.message));
    }
    if gaps.len() > count {
        note(format_args!(
            "warning: and {} more; `--format json` lists them all",
            gaps.len() - count
        ));
    }
}

/// File names and link text must not move the cursor or start a line of their own.
pub(crate) fn printable(text: impl Display) -> String {
    let (text, mut safe) = (text.to_string(), String::new());
    if !text.contains(char::is_control) {
        return text;
    }
    for c in text.chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The word that JSON has for a variant.
pub(crate) fn word(variant: impl Serialize) -> String {
    match serde_json::json!(variant) {
        serde_json::Value::String(word) => word,
        other => other.to_string(),
    }
}
