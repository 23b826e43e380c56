//! `aeromd rename` and `aeromd mv`, which show a plan and can write it.

mod doubts;
pub(crate) mod journal;
mod verify;

use std::process::ExitCode;

use aeromd::ide::{Concern, Doubts, Include, Preview};
use aeromd::{Edit, Range, Snapshot, Workspace, WorkspacePath};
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
    /// Also rename doubts: all, or those of a reason, a file, a folder or `PATH:LINE`
    #[arg(long, value_name = "DOUBTS", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    include: Vec<String>,
    #[command(flatten)]
    judgement: Judgement,
}

#[derive(Args)]
pub(crate) struct MoveOptions {
    /// Files, folders, or declarations as `FILE#NAME`. If files have moved already, only the repairs are made
    #[arg(required = true)]
    from: Vec<String>,
    /// The new path, or a folder to move them into
    to: String,
    /// Add a redirect from the old address of each published page, as its site writes them
    #[arg(long)]
    redirect: bool,
    #[command(flatten)]
    judgement: Judgement,
}

#[derive(Args)]
pub(crate) struct Judgement {
    /// Take doubts as looked at, and leave them: all, or those of a reason, a file, a folder or `PATH:LINE`
    #[arg(long, value_name = "DOUBTS", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    accept: Vec<String>,
    /// Ask about each doubt in turn
    #[arg(long, short)]
    interactive: bool,
    /// After writing, run this shell command, and take the plan back if it fails
    #[arg(long, value_name = "COMMAND", requires = "write")]
    verify: Option<String>,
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
    let typed = options
        .include
        .iter()
        .map(|it| doubts::chosen(it, &preview, &snapshot, &working_directory));
    let mut included = typed.collect::<Result<Vec<_>, _>>()?;
    let [more, accepted] =
        options.judgement.choices(&preview, &included, true, (&snapshot, &working_directory))?;
    included.extend(more);
    if !included.is_empty() {
        let wanted = preview
            .concerns
            .iter()
            .filter(|concern| included.iter().any(|it| it.contains(concern)));
        preview = plan(Include::At(
            wanted.filter_map(|it| Some((it.path.clone(), it.range?.start))).collect(),
        ))?;
    }
    options.judgement.conclude(workspace, &working_directory, preview, &accepted)
}

pub(crate) fn relocate(
    workspace: &workspace::Options,
    options: &MoveOptions,
) -> Result<ExitCode, Failure> {
    let (workspace, working_directory) = workspace.open()?;
    let snapshot = workspace.snapshot();
    let to = snapshot.path(working_directory.path(&options.to))?;
    let is_a_symbol = |typed: &String| {
        typed.contains('#')
            && !snapshot.path(working_directory.path(typed)).is_ok_and(|it| snapshot.exists(&it))
    };
    if options.from.iter().all(is_a_symbol) && !snapshot.is_folder(&to) {
        let symbols = options.from.iter().map(|it| working_directory.target(&snapshot, it));
        let edit = Edit::symbol_moves(symbols, &to);
        return options.judgement.judge(
            workspace,
            &working_directory,
            Bar::during(&snapshot, |it| it.plan(edit))?,
        );
    }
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
    let edit = match (are_made, options.redirect) {
        (true, false) => Edit::made_moves(moves),
        (_, true) => Edit::redirected_moves(moves),
        (false, false) => Edit::moves(moves),
    };
    options.judgement.judge(
        workspace,
        &working_directory,
        Bar::during(&snapshot, |it| it.plan(edit))?,
    )
}

impl Judgement {
    pub(crate) fn format(&self) -> Format {
        self.outcome.format
    }

    /// Shows or writes a plan whose doubts can only be accepted.
    pub(crate) fn judge(
        &self,
        workspace: &mut Workspace,
        working_directory: &WorkingDirectory,
        preview: Preview,
    ) -> Result<ExitCode, Failure> {
        let [_, accepted] =
            self.choices(&preview, &[], false, (&workspace.snapshot(), working_directory))?;
        self.conclude(workspace, working_directory, preview, &accepted)
    }

    /// The doubts to change too, and those to leave. None that is `included` is asked about.
    fn choices(
        &self,
        preview: &Preview,
        included: &[Doubts],
        can_change: bool,
        (snapshot, working_directory): (&Snapshot, &WorkingDirectory),
    ) -> Result<[Vec<Doubts>; 2], Failure> {
        let typed =
            self.accept.iter().map(|it| doubts::chosen(it, preview, snapshot, working_directory));
        let accepted = typed.collect::<Result<Vec<_>, _>>()?;
        if !self.interactive {
            return Ok([Vec::new(), accepted]);
        }
        let mut open = preview.clone();
        open.concerns
            .retain(|concern| !included.iter().chain(&accepted).any(|it| it.contains(concern)));
        let [changed, left] = doubts::ask(&open, can_change, working_directory)?;
        Ok([changed, [accepted, left].concat()])
    }

    fn conclude(
        &self,
        workspace: &mut Workspace,
        working_directory: &WorkingDirectory,
        mut preview: Preview,
        accepted: &[Doubts],
    ) -> Result<ExitCode, Failure> {
        accepted.iter().try_for_each(|it| preview.accept(it)).map_err(aeromd::Error::from)?;
        let (outcome, is_refused) = (&self.outcome, self.outcome.refuses(&preview.concerns));
        let written = (outcome.write && !is_refused).then(|| workspace.write(&preview.plan));
        let mut applied = written.transpose()?.map(|it| it.files);
        let command = self.verify.as_ref().filter(|_| applied.is_some());
        let verified = command.map(|it| verify::passes(it, workspace)).transpose()?;
        applied.take_if(|_| verified == Some(false));
        let code = if is_refused || verified == Some(false) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        };
        if let Format::Json = outcome.format {
            output::print_json(&json!({
                "plan": preview.plan, "diff": preview.diff, "complete": preview.is_complete(),
                "concerns": preview.concerns, "accepted": preview.accepted, "unconfirmed": preview.unconfirmed,
                "mentions": preview.mentions, "applied": applied, "verified": verified,
            }))?;
            return Ok(code);
        }
        print_diff(&preview.diff)?;
        print_what_is_left(&preview, working_directory);
        let files = counted(
            preview.diff.lines().filter(|it| it.starts_with("diff --git ")).count(),
            "file",
        );
        let left = completeness(&preview);
        output::note(match applied {
            Some(_) => format!("changed {files}; {left}; `aeromd undo --write` takes it back"),
            None if verified.is_some() => "nothing is left changed".into(),
            None => {
                format!("would change {files}; {left}; {}", outcome.how_to_write(&preview.concerns))
            }
        });
        Ok(code)
    }
}

impl Outcome {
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

fn completeness(preview: &Preview) -> String {
    let accepted = match preview.accepted.len() {
        0 => String::new(),
        count => format!(", with {} accepted and not proved", counted(count, "doubt")),
    };
    match preview.concerns.len() {
        0 => format!("complete{accepted}"),
        count => format!("incomplete: {} to look at{accepted}", counted(count, "place")),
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

fn print_what_is_left(preview: &Preview, working_directory: &WorkingDirectory) {
    const MENTIONS_SHOWN: usize = 10;
    doubts::print(&preview.concerns, working_directory);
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
