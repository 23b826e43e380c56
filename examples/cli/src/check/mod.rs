pub(crate) mod baseline;
mod full;
mod pre_commit;
mod print;
mod scope;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aeromd::ide::PlanError;
use aeromd::{
    CheckOptions, CheckReport, Edit, Error, GitCommand, ProblemCode, Scope, Severity, Snapshot,
    Task, ide,
};
use clap::{ArgGroup, Args};
use print::Format;

use crate::failure::Failure;
use crate::output::{self, counted};
use crate::working_directory::WorkingDirectory;
use crate::{edits, workspace};

#[derive(Args)]
#[command(group = ArgGroup::new("repairs").multiple(true))]
pub(crate) struct Options {
    /// Report only on these files, folders or globs, given from where you stand, or from the root with `-C`;
    /// `!GLOB` leaves some out
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Set a code to error, warning, note or off. It beats `aeromd.toml`. A problem ends with its code
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity_setting, value_delimiter = ',')]
    severity: Vec<(ProblemCode, Severity)>,
    /// Fail when coverage is incomplete
    #[arg(long)]
    strict: bool,
    /// List the problems in fixtures, which are otherwise only counted
    #[arg(long)]
    fixtures: bool,
    /// Report only what is new since this branch, tag or commit
    #[arg(long, value_name = "REV", group = "known")]
    since: Option<String>,
    /// Judge what is staged, and not the working tree. Alone, it reports what is new since `HEAD`
    #[arg(long, conflicts_with_all = ["repairs", "watch"])]
    staged: bool,
    /// Judge what pre-commit asks for: the staged files, a range of commits, or all the files given
    #[arg(long, conflicts_with_all = ["staged", "since", "write_baseline", "repairs", "watch"])]
    pre_commit: bool,
    /// Report only what this file does not list
    #[arg(long, value_name = "FILE", group = "known")]
    baseline: Option<PathBuf>,
    /// List every present problem in this file, for `--baseline`
    #[arg(long, value_name = "FILE", group = "known", conflicts_with = "format")]
    write_baseline: Option<PathBuf>,
    /// Make the repairs that are certain, and report what is left
    #[arg(long, groups = ["action", "repairs"])]
    fix: bool,
    /// Show those repairs and change nothing; exit 1 if there are any
    #[arg(long, group = "repairs", conflicts_with_all = ["format", "write_baseline", "watch"])]
    diff: bool,
    /// Make or show the repairs that rest on a name alone too. They can break a link that works
    #[arg(long, requires = "repairs")]
    unsafe_fixes: bool,
    /// Stay running, and report again after each change
    #[arg(long, group = "action", conflicts_with = "write_baseline")]
    watch: bool,
}

fn severity_setting(
    text: &str,
) -> Result<(ProblemCode, Severity), Box<dyn std::error::Error + Send + Sync>> {
    let (code, level) = text.split_once('=').ok_or("write it like `cycle=off`")?;
    Ok((code.parse()?, level.parse()?))
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    if options.watch {
        return watch::run(workspace, options);
    }
    let (workspace, working_directory) = workspace.open()?;
    let mut snapshot = workspace.snapshot();
    let (mut report, scope) = options.check(&snapshot, &working_directory)?;
    if options.fix || options.diff {
        let edit = if options.unsafe_fixes { Edit::unsafe_fixes } else { Edit::fixes };
        let fixes = match snapshot.plan(edit(report.problems.clone(), scope.clone())) {
            Err(Error::Plan(PlanError::Empty)) => None,
            fixes => Some(fixes?),
        };
        let (places, files) = fixes
            .iter()
            .flat_map(|it| &it.plan.edits)
            .fold((0, 0), |sum, it| (sum.0 + it.edits.len(), sum.1 + 1));
        let repairs = format!("{} in {}", counted(places, "repair"), counted(files, "file"));
        match fixes {
            None if options.diff => {
                output::note("no repair is certain; `aeromd check` lists the problems");
                return Ok(ExitCode::SUCCESS);
            }
            None => output::note("no repair is certain"),
            Some(fixes) if options.diff => {
                edits::print_diff(&fixes.diff)?;
                let flags = if options.unsafe_fixes { "--fix --unsafe-fixes" } else { "--fix" };
                output::note(format_args!(
                    "would make {repairs}; `aeromd check {flags}` makes them"
                ));
                return Ok(ExitCode::FAILURE);
            }
            Some(fixes) => {
                workspace.write(&fixes.plan)?;
                output::note(format_args!("made {repairs}; `aeromd undo --write` takes them back"));
                snapshot = workspace.snapshot();
                report = options.check(&snapshot, &working_directory)?.0;
            }
        }
    }
    match &options.write_baseline {
        Some(file) => write_baseline(file, &report, &snapshot, &scope)?,
        None => options.print(&report, &snapshot, &working_directory)?,
    }
    let passed = report.passed || options.write_baseline.is_some();
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Options {
    /// The report, and the files that it is about.
    fn check(
        &self,
        snapshot: &Snapshot,
        working_directory: &WorkingDirectory,
    ) -> Result<(CheckReport, Scope), Failure> {
        let mut check = CheckOptions::default().strict(self.strict).fixtures(self.fixtures);
        for &(code, severity) in &self.severity {
            check = check.severity(code, severity);
        }
        if let Some(file) = &self.baseline {
            check = check.baseline(baseline::read(file)?);
        }
        if self.pre_commit {
            let is_against_history = self.baseline.is_none();
            let report = pre_commit::check(snapshot, &self.paths, &check, is_against_history)?;
            return Ok((report, Scope::default()));
        }
        let past = self.since.as_ref().filter(|_| !self.staged);
        let past = past.map(|it| snapshot.past(&GitCommand, it, snapshot.task())).transpose()?;
        let scope = scope::scope(snapshot, past.clone(), working_directory, &self.paths)?;
        check = working_directory
            .0
            .iter()
            .cloned()
            .fold(check.scope(scope.clone()), CheckOptions::seen_from);
        let report = match &past {
            _ if self.staged => {
                let staged = snapshot.staged_since(self.since.as_deref().unwrap_or("HEAD"))?;
                match self.baseline.is_some() || self.write_baseline.is_some() {
                    true => staged.head().try_check(&check)?,
                    false => staged.check(&check)?,
                }
            }
            Some(past) => snapshot.since_past(past)?.check(&check)?,
            None => snapshot.try_check(&check)?,
        };
        Ok((report, scope))
    }

    fn print(
        &self,
        report: &CheckReport,
        snapshot: &Snapshot,
        working_directory: &WorkingDirectory,
    ) -> std::io::Result<()> {
        // The lines that `full` would quote are those of the working tree.
        if !self.format.is_full() || self.staged || self.pre_commit {
            print::print(report, self.format, snapshot, working_directory)?;
            output::warn_of_gaps(&report.coverage, working_directory);
            return Ok(());
        }
        full::print(&report.problems, snapshot, working_directory)?;
        output::warn_of_gaps(&report.coverage, working_directory);
        output::note(print::totals(report));
        output::note(self.advice(report, snapshot));
        Ok(())
    }

    /// What to do next. Git is not asked, so `--fix` can find more than this counts.
    fn advice(&self, report: &CheckReport, snapshot: &Snapshot) -> String {
        const MANY: usize = 20;
        let certain =
            ide::plan_fixes(snapshot, &report.problems, &Scope::default(), None, &Task::default());
        let repairs: usize =
            certain.iter().flatten().flat_map(|it| &it.plan.edits).map(|it| it.edits.len()).sum();
        let errors = report.count(Severity::Error);
        match () {
() if repairs > 0 => format!("`aeromd check --fix` makes {}; `--diff` shows them first.", counted(repairs, "certain repair")),
            () if report.passed => "Nothing here fails the check.".into(),
            () if errors == 0 => "`--strict` fails on the gaps above; mend them, or exclude those files in `aeromd.toml`.".into(),
            () if errors > MANY && self.baseline.is_none() && self.since.is_none() => {
                "To accept these and fail only on new ones, run `aeromd check --write-baseline .aeromd-baseline`.".into()
            }
            () if self.fix => "Mend the errors, or silence one with an `aeromd-ignore` comment on its line.".into(),
            () => "`aeromd check --fix` repairs what Git saw move. Mend the rest, or silence one with an `aeromd-ignore` comment.".into(),
        }
    }
}

/// What the file lists for other files than those that were checked stays in it.
fn write_baseline(
    file: &Path,
    report: &CheckReport,
    snapshot: &Snapshot,
    scope: &Scope,
) -> Result<(), Failure> {
    let was_checked = |path: &str| snapshot.path(path).is_ok_and(|it| scope.contains(&it));
    baseline::write(file, scope, |it| it.update(&report.problems, was_checked))?;
    let problems = counted(report.problems.len(), "problem");
    let file = file.display();
    output::note(format_args!(
        "listed {problems} in {file}; commit it, and run `aeromd check --baseline {file}`"
    ));
    Ok(())
}
