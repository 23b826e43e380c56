//! `aeromd rename` and `aeromd mv`, which show a plan and can write it.

pub(crate) mod journal;

use std::process::ExitCode;

use aeromd::ide::{self, Concern, Include, Preview};
use aeromd::{Edit, Range, Workspace, WorkspacePath};
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;

use crate::failure::Failure;
use crate::output::{self, Format, counted};
use crate::progress::Bar;
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct RenameOptions {
    /// A name such as `Cart.add`, an id, `PAGE#HEADING`, or the `PATH:LINE:COLUMN` of a name or a link
    name: String,
    new_name: String,
    /// Also rename the unconfirmed sites: all, or those in this file or on this line
    #[arg(long, value_name = "PATH[:LINE]", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    include: Vec<String>,
    #[command(flatten)]
    outcome: Outcome,
}

#[derive(Args)]
pub(crate) struct MoveOptions {
    /// Files or folders. If they have moved already, only the repairs are made
    #[arg(required = true)]
    from: Vec<String>,
    /// The new path, or a folder to move them into
    to: String,
    #[command(flatten)]
    outcome: Outcome,
}

#[derive(Args)]
pub(crate) struct Outcome {
    /// Change the files, and do not only show the diff
    #[arg(long)]
    write: bool,
    /// Write the plan even if it is incomplete
    #[arg(long, requires = "write")]
    allow_incomplete: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn rename(
    workspace: &workspace::Options,
    options: &RenameOptions,
) -> Result<ExitCode, Failure> {
    let (workspace, working_directory) = workspace.open()?;
    let snapshot = workspace.snapshot();
    let name = working_directory.target(&snapshot, &options.name);
    let plan = |include| {
        Bar::during(&snapshot, |it| {
            it.plan(Edit::rename_including(&name, &options.new_name, include))
        })
    };

    let mut preview = plan(Include::None)?;
    if !options.include.is_empty() {
        let is_wanted = |path: &WorkspacePath, line: u32| {
            let names = [
                String::new(),
                working_directory.shown(path),
                format!("{}:{}", working_directory.shown(path), line + 1),
            ];
            options.include.iter().any(|it| names.contains(it))
        };
        let wanted = preview.unconfirmed.iter().filter_map(|site| match &site.document {
            ide::Document::Path(path) if is_wanted(path, site.range.start.line) => {
                Some((path.clone(), site.range.start))
            }
            _ => None,
        });
        preview = plan(Include::At(wanted.collect()))?;
    }
    options.outcome.conclude(workspace, &working_directory, &preview)
}

pub(crate) fn relocate(
    workspace: &workspace::Options,
    options: &MoveOptions,
) -> Result<ExitCode, Failure> {
    let (workspace, working_directory) = workspace.open()?;
    let snapshot = workspace.snapshot();
    let to = snapshot.path(working_directory.path(&options.to))?;
    let is_folder = snapshot.is_folder(&to);
    let mut moves = Vec::new();
    for typed in &options.from {
        let from = snapshot.path(working_directory.path(typed))?;
        let inside = to.join(from.name()).unwrap_or_else(|| to.clone());
        let goes_inside = options.from.len() > 1
            || (snapshot.exists(&from) && (is_folder || options.to.ends_with('/')))
            || (is_folder && snapshot.exists(&inside));
        moves.push((from, if goes_inside { inside } else { to.clone() }));
    }
    let are_made = moves.iter().all(|(from, to)| !snapshot.exists(from) && snapshot.exists(to));
    let edit = if are_made { Edit::made_moves(moves) } else { Edit::moves(moves) };
    let preview = Bar::during(&snapshot, |it| it.plan(edit))?;
    options.outcome.conclude(workspace, &working_directory, &preview)
}

impl Outcome {
    fn conclude(
        &self,
        workspace: &mut Workspace,
        working_directory: &WorkingDirectory,
        preview: &Preview,
    ) -> Result<ExitCode, Failure> {
        let is_refused = self.refuses(&preview.concerns);
        let written = (self.write && !is_refused).then(|| workspace.write(&preview.plan));
        let applied = written.transpose()?.map(|it| it.files);
        let code = if is_refused { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        if let Format::Json = self.format {
            output::print_json(&json!({
                "plan": preview.plan, "diff": preview.diff, "complete": preview.is_complete(),
                "concerns": preview.concerns, "unconfirmed": preview.unconfirmed,
                "mentions": preview.mentions, "applied": applied,
            }))?;
            return Ok(code);
        }
        print_diff(&preview.diff)?;
        print_what_is_left(preview, working_directory);
        let files = counted(
            preview.diff.lines().filter(|it| it.starts_with("diff --git ")).count(),
            "file",
        );
        let left = completeness(&preview.concerns);
        output::note(match applied {
            Some(_) => format!("changed {files}; {left}; `aeromd undo --write` takes it back"),
            None => {
                format!("would change {files}; {left}; {}", self.how_to_write(&preview.concerns))
            }
        });
        Ok(code)
    }

    /// Whether a write was asked for, and these concerns stop it.
    fn refuses(&self, concerns: &[Concern]) -> bool {
        self.write && !self.allow_incomplete && !concerns.is_empty()
    }

    fn how_to_write(&self, concerns: &[Concern]) -> &'static str {
        match concerns {
            [] => "add `--write` to do it",
            _ if self.write => {
                "nothing was written; add `--allow-incomplete` to do it all the same"
            }
            _ => "add `--write --allow-incomplete` to do it all the same",
        }
    }
}

fn completeness(concerns: &[Concern]) -> String {
    match concerns.len() {
        0 => "complete".into(),
        count => format!("incomplete: {} to look at", counted(count, "place")),
    }
}

/// A terminal is spared the control characters of the files, and a pipe gets what `git apply` reads.
pub(crate) fn print_diff(diff: &str) -> std::io::Result<()> {
    if !std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        return output::print(|out| out.write_all(diff.as_bytes()));
    }
    let shown = |line: &str| Vec::from_iter(line.split('\t').map(output::printable)).join("\t");
    let coloured = |line: &str| {
        let colour = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => Style::new().bold(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{colour}{}{colour:#}\n", shown(line))
    };
    output::print_coloured(&String::from_iter(diff.lines().map(coloured)))
}

fn place(
    working_directory: &WorkingDirectory,
    path: &WorkspacePath,
    range: Option<Range>,
) -> String {
    let at = range.map(|it| format!(":{}:{}", it.start.line + 1, it.start.character + 1));
    let path = working_directory.shown(path);
    format!("{}{}", if path.is_empty() { "." } else { &path }, at.unwrap_or_default())
}

fn print_concerns(concerns: &[Concern], working_directory: &WorkingDirectory) {
    for Concern { path, range, message, .. } in concerns {
        output::note(format_args!(
            "{}: warning: {message}",
            place(working_directory, path, *range)
        ));
    }
}

fn print_what_is_left(preview: &Preview, working_directory: &WorkingDirectory) {
    const MENTIONS_SHOWN: usize = 10;
    print_concerns(&preview.concerns, working_directory);
    for mention in preview.mentions.iter().take(MENTIONS_SHOWN) {
        output::note(format_args!(
            "{}: note: still says `{}`",
            place(working_directory, &mention.path, Some(mention.range)),
            mention.text
        ));
    }
    if preview.mentions.len() > MENTIONS_SHOWN {
        output::note(format_args!(
            "note: and {} more; `--format json` lists them all",
            preview.mentions.len() - MENTIONS_SHOWN
        ));
    }
}
