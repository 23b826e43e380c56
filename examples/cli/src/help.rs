//! What a newcomer is told: `--help`, the bare command, and a shell's completions.

use std::process::ExitCode;

use aeromd::{CheckOptions, FileKind, LanguageInfo, Role, Severity, Snapshot};
use clap::CommandFactory;

use crate::failure::Failure;
use crate::output::{self, counted, printable};
use crate::working_directory::WorkingDirectory;
use crate::{Cli, project, workspace};

const GROUPS: &[(&str, &str)] = &[
    ("Check", "check dead explain stale"),
    ("Pages and notes", "backlinks orphans unused tags urls"),
    ("Explore", "overview context search read symbols refs graph view codemap"),
    ("Change", "rename mv undo finish"),
    ("History and review", "diff impact hotspots review work"),
    ("Editors and agents", "setup hook mcp lsp skills tools tool semantic completions"),
];

/// The first are for the whole program.
const EXAMPLES: &[(&str, &[(&str, &str)])] = &[
    (
        "",
        &[
            ("check", "Find broken links and imports"),
            ("backlinks README.md", "See what links to a page"),
            ("refs Cart.add --callers", "See what calls a method"),
            ("mv setup.md guides/ --write", "Move a page, and mend the links to it"),
        ],
    ),
    (
        "check",
        &[
            ("check docs", "Report on one folder"),
            ("check --diff", "Show the repairs that are certain"),
            ("check --fix", "Make them"),
            ("check --since origin/main", "Fail only on what a branch broke"),
            ("check --write-baseline .aeromd-baseline", "Accept the present problems"),
        ],
    ),
    (
        "backlinks",
        &[("backlinks docs/setup.md#linux", "To a heading"), ("backlinks '#draft'", "To a tag")],
    ),
    (
        "explain",
        &[("explain src/app.ts:3", "The settings that were read, and each path that was tried")],
    ),
    ("urls", &[("urls docs | lychee -", "Check them with lychee")]),
    ("refs", &[("refs Cart.add", "Every use"), ("refs src/cart.py:12:9 --callers", "By position")]),
    (
        "rename",
        &[
            ("rename Cart.add put", "Show the diff"),
            ("rename setup.md#unix Linux --write", "A heading"),
        ],
    ),
    (
        "mv",
        &[
            ("mv a.md b.md notes/", "Show the diff"),
            ("mv src/util src/common --write", "Do it"),
            ("mv tax.py#rate util.py", "A function"),
        ],
    ),
    (
        "dead",
        &[
            ("dead --why Cart.add", "The way to it from an entry"),
            ("dead --since origin/main", "What a branch leaves unused"),
            ("dead --delete --write", "Delete what is certain"),
        ],
    ),
    (
        "impact",
        &[
            ("impact", "Of what is not committed"),
            ("impact --since main --tests", "The tests to run"),
        ],
    ),
    ("context", &[("context 'how are sessions signed?'", "The lines to read")]),
    (
        "completions",
        &[("completions bash > ~/.local/share/bash-completion/completions/aeromd", "")],
    ),
];

/// clap has no groups of commands, so the list is written into its template.
pub(crate) fn command() -> clap::Command {
    let mut command = Cli::command();
    let style = *command.get_styles().get_header();
    let mut list = String::new();
    for (heading, names) in GROUPS {
        list += &format!("{style}{heading}:{style:#}\n");
        for member in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            let about = member.get_about().map(ToString::to_string).unwrap_or_default();
            list += &format!("  {:<12} {about}\n", member.get_name());
        }
        list += "\n";
    }
    for &(name, examples) in EXAMPLES {
        let text = format!("{style}Examples:{style:#}\n{}", in_columns(examples));
        command = match name {
            "" => command.after_help(text),
            _ => command.mut_subcommand(name, |it| it.after_help(text)),
        };
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{style}Options:{style:#}\n{{options}}{{after-help}}"
    ))
}

fn in_columns(examples: &[(impl AsRef<str>, &str)]) -> String {
    let width = examples.iter().map(|it| it.0.as_ref().chars().count()).max().unwrap_or(0);
    let line = |(arguments, effect): &(_, &str)| {
        format!("  aeromd {:<width$}  {effect}", AsRef::<str>::as_ref(arguments))
            .trim_end()
            .to_owned()
    };
    Vec::from_iter(examples.iter().map(line)).join("\n")
}

pub(crate) fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "aeromd", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// Says what is here, and what to try.
pub(crate) fn welcome(workspace: &workspace::Options) -> Result<ExitCode, Failure> {
    // A home folder would take long to read, for a question that was not asked.
    let root = workspace.first_root()?;
    if project::top_of(&root).is_none() && project::is_shared(&root) {
        output::print(|out| write!(out, "{}", command().render_help()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let (snapshot, working_directory) = workspace.project()?;
    let files = snapshot.files();
    let count = |kind| {
        files
            .iter()
            .filter(|it| LanguageInfo::of(it.name()).is_some_and(|it| it.kind == kind))
            .count()
    };
    let (pages, code) = (count(FileKind::Page), count(FileKind::Code));
    if pages + code == 0 {
        let advice =
            "There is no page or code here. Go to a repository, or name one with `-C DIR`.";
        output::print(|out| writeln!(out, "{advice}\n`aeromd --help` lists the commands."))?;
        return Ok(ExitCode::SUCCESS);
    }

    let report = snapshot.check(&CheckOptions::default());
    let broken = report.count(Severity::Error) + report.count(Severity::Warning);
    let mut found =
        format!("Found {} and {} of code", counted(pages, "page"), counted(code, "file"));
    if !report.sites.is_empty() {
        found += &format!(" ({})", output::sites(&report.sites));
    }
    found += &format!(", with {} among their links and imports.", counted(broken, "problem"));
    let next = [
        ("check".into(), if broken > 0 { "List the problems" } else { "Check again" }),
        second_step(&snapshot, &working_directory, pages > code),
        ("view --serve".into(), "Explore it in a browser"),
    ];
    let (found, next) = (printable(found), in_columns(&next));
    output::print(|out| {
        writeln!(out, "{found}\n\n{next}\n\n`aeromd --help` lists the other commands.")
    })?;
    Ok(ExitCode::SUCCESS)
}

fn second_step(
    snapshot: &Snapshot,
    working_directory: &WorkingDirectory,
    is_mostly_prose: bool,
) -> (String, &'static str) {
    let graph = snapshot.graph();
    let linked = graph.most_linked(usize::MAX).into_iter().map(|it| &it.0.id);
    let pages = linked.filter(|it| is_mostly_prose && Role::of(it) == Role::Document).take(20);
    let page = pages.map(|it| printable(working_directory.shown(it))).find(|it| it.len() <= 40);
    match page.as_deref().and_then(|it| shlex::try_quote(it).ok()) {
        Some(page) => (format!("backlinks {page}"), "See what links to a much linked page"),
        None if is_mostly_prose => ("orphans".into(), "List the pages that nothing links to"),
        None => ("overview".into(), "See its parts and most used symbols"),
    }
}
