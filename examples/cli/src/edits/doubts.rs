//! Shows the doubts of a plan, and takes a person's choices among them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal};

use aeromd::ide::{Concern, Doubts, Preview};
use aeromd::{Doubt, Snapshot};

use crate::failure::Failure;
use crate::output::{self, counted};
use crate::working_directory::WorkingDirectory;

/// How many places of one reason are shown.
const PLACES_SHOWN: usize = 20;

/// What a typed choice means: nothing is all, and otherwise it is a reason, a path or `PATH:LINE`.
pub(super) fn chosen(
    typed: &str,
    preview: &Preview,
    snapshot: &Snapshot,
    working_directory: &WorkingDirectory,
) -> Result<Doubts, Failure> {
    let path = |typed: &str| snapshot.path(working_directory.path(typed)).ok();
    let line = typed
        .rsplit_once(':')
        .and_then(|(file, line)| Some(Doubts::OnLine(path(file)?, line.parse().ok()?)));
    let reason = Doubt::ALL.iter().find(|it| it.as_str() == typed).map(|&it| Doubts::Because(it));
    let mut readings = match typed {
        "" => vec![Doubts::All],
        _ => [reason, path(typed).map(Doubts::Below), line].into_iter().flatten().collect(),
    };
    readings.retain(|doubts| {
        preview.concerns.iter().chain(&preview.accepted).any(|it| doubts.contains(it))
    });
    readings.into_iter().next().ok_or_else(|| match typed {
        "" => Failure::NoDoubts,
        _ => Failure::NoSuchDoubt(typed.into()),
    })
}

/// The doubts that a person at the terminal chose to change, and those that are to stay as they are.
pub(super) fn ask(
    preview: &Preview,
    can_change: bool,
    working_directory: &WorkingDirectory,
) -> io::Result<[Vec<Doubts>; 2]> {
    let (mut included, mut accepted) = (Vec::new(), Vec::new());
    let mut answers = io::stdin().lock().lines();
    for doubt in preview.concerns.iter().filter(|it| it.is_doubt()) {
        output::note(describe(doubt, working_directory));
        let can_change = can_change && doubt.code == aeromd::ide::ConcernCode::Unconfirmed;
        let change = if can_change { "[c]hange it too, " } else { "" };
        if io::stdin().is_terminal() {
            output::note(format_args!("{change}[l]eave it as it is, [s]kip or [q]uit?"));
        }
        let place = Doubts::At(doubt.path.clone(), doubt.range);
        match answers.next().transpose()?.as_deref().map(str::trim) {
            Some("c") if can_change => included.push(place),
            Some("l") => accepted.push(place),
            Some("q") | None => break,
            Some(_) => {}
        }
    }
    Ok([included, accepted])
}

/// What is certain comes first, and then the doubts by their reasons.
pub(super) fn print(concerns: &[Concern], working_directory: &WorkingDirectory) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    concerns.iter().for_each(|it| groups.entry(it.reason).or_default().push(it));
    for (reason, group) in groups {
        if let Some(reason) = reason {
            output::note(format_args!(
                "{} {} [{reason}]:",
                counted(group.len(), "doubt"),
                reason.description()
            ));
        }
        group
            .iter()
            .take(PLACES_SHOWN)
            .for_each(|it| output::note(describe(it, working_directory)));
        if group.len() > PLACES_SHOWN {
            output::note(format_args!(
                "note: and {} more; `--format json` lists them all",
                group.len() - PLACES_SHOWN
            ));
        }
    }
}

fn describe(concern: &Concern, working_directory: &WorkingDirectory) -> String {
    let place = super::place(working_directory, &concern.path, concern.range);
    match concern.line.as_ref().filter(|_| concern.reason.is_some()) {
        Some(line) => format!("{place}: warning: {}", line.replace('\t', " ")),
        None => format!("{place}: warning: {}", concern.message),
    }
}
