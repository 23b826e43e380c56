use aeromd_parse::escape_markdown;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Check, Claim, Drift, Location, Report, Step, Support, Trace, TraceStatus, prose};

impl Report {
    /// The map as a Markdown page. `base` goes before the path of each link: it is empty for a page
    /// at the root, and `../` one folder down. Only lines that were found are linked.
    pub fn to_markdown(&self, base: &str) -> String {
        let prose = |text: &str| prose::to_markdown(text, |id| self.citation(base, id));
        let map = &self.codemap;
        let mut blocks = vec![
            format!("# {}", escape_markdown(&map.query)),
            format!(
                "Written by {}.\n\n- Lines: {} of {} traces cite real lines, and {} are stale.\n\
                 - Claims: {} supported, {} in doubt, {} not graded.",
                escape_markdown(&format!("{} ({})", map.model.model_name, map.model.backend)),
                self.count(TraceStatus::Verified),
                self.steps.len(),
                self.count(TraceStatus::Stale),
                self.claims(Support::Supported),
                self.claims(Support::Doubted),
                self.claims(Support::Ungraded),
            ),
        ];
        blocks.extend(self.overview.as_ref().and_then(|it| doubt("overview", it)));
        blocks.extend(map.overview.as_deref().map(prose));
        for (step, trace) in self.traces() {
            let level = if step.parent.is_none() { "##" } else { "###" };
            blocks.push(format!(
                "{level} {}. {}",
                step.label,
                prose(&trace.title).replace("\n\n", " ")
            ));
            blocks.extend(caveat(step, trace));
            blocks.extend(
                [Some(&trace.summary), trace.motivation.as_ref(), trace.details.as_ref()]
                    .into_iter()
                    .flatten()
                    .map(|it| prose(it)),
            );
            let places =
                trace.locations.iter().zip(&step.checks).map(|(it, check)| place(base, it, check));
            blocks.push(places.collect::<Vec<_>>().join("\n"));
            blocks.extend(self.unconfirmed_links(step));
            blocks.extend(step.drift.iter().map(|it| drift(base, it)));
        }
        blocks.push(format!("## Diagram\n\n```mermaid\n{}```", self.diagram.content));
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }

    /// A trace's label, as a link to its first lines if those are real.
    pub(crate) fn citation(&self, base: &str, id: &str) -> Option<String> {
        let (step, trace) = self.traces().find(|(step, _)| step.id == id)?;
        Some(match trace.locations.first().filter(|_| trace.is_verified()) {
            Some(first) => format!("[\\[{}\\]]({})", step.label, link(base, first)),
            None => format!("\\[{}, not verified\\]", step.label),
        })
    }

    /// A reader who does not see the diagram still learns which of a step's arrows are only claims.
    /// One that says that it is a call stands apart, since a true one would most likely be found.
    fn unconfirmed_links(&self, step: &Step) -> Vec<String> {
        let edges = self.codemap.edges.iter();
        let claimed = edges.filter(|it| it.from == step.id && !step.confirmed.contains(&it.to));
        let links = claimed.filter_map(|edge| {
            let end = self.steps.iter().find(|it| it.id == edge.to)?;
            let words = escape_markdown(edge.label.as_deref().unwrap_or("leads to"));
            Some(format!("{words} {}", end.label))
        });
        let (calls, others): (Vec<_>, Vec<_>) = links.partition(|link| {
            ["call", "invoke"].iter().any(|it| link.to_lowercase().starts_with(it))
        });
        let groups = [("**No such call was found:**", calls), ("*Claimed:*", others)];
        let listed = groups.into_iter().filter(|it| !it.1.is_empty());
        listed.map(|(title, links)| format!("{title} {}.", links.join("; "))).collect()
    }
}

fn doubt(subject: &str, claim: &Claim) -> Option<String> {
    let reasons = Vec::from_iter(claim.doubts()).join(" ");
    (!reasons.is_empty()).then(|| format!("**This {subject} is in doubt.** {reasons}"))
}

fn caveat(step: &Step, trace: &Trace) -> Option<String> {
    Some(match step.standing {
        TraceStatus::Stale => "**Stale:** its lines have changed since the map was saved.".into(),
        TraceStatus::Unverified if trace.locations.is_empty() => {
            "**Not verified:** it cites no lines.".into()
        }
        TraceStatus::Unverified => "**Not verified:** it cites lines that do not exist.".into(),
        TraceStatus::Verified => doubt("summary", &step.claim)?,
    })
}

fn drift(base: &str, Drift { symbol, new_symbol, now, diff }: &Drift) -> String {
    let fate = match now {
        Some(now) => {
            let name = new_symbol.clone().unwrap_or_else(|| now.to_string());
            format!("is now [{}]({})", escape_markdown(&name), link(base, now))
        }
        None => "is gone".into(),
    };
    // No line can close a fence, since each starts with a sign.
    format!("{} {fate}:\n\n```diff\n{diff}```", escape_markdown(symbol))
}

fn place(base: &str, location: &Location, check: &Check) -> String {
    let text = escape_markdown(&location.to_string());
    match check {
        Check::Found => format!("- [{text}]({})", link(base, location)),
        Check::Moved { from } => format!(
            "- [{text}]({}), moved from {}",
            link(base, location),
            escape_markdown(&from.to_string())
        ),
        Check::Stale => format!("- {text}, changed"),
        Check::Invalid { reason } => format!("- {text}: {}", prose::to_markdown(reason, |_| None)),
    }
}

fn link(base: &str, location: &Location) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let Location { file, start_line, end_line } = location;
    let end = if end_line == start_line { String::new() } else { format!("-L{end_line}") };
    format!("{base}{}#L{start_line}{end}", utf8_percent_encode(&file.replace('\\', "/"), ESCAPED))
}
