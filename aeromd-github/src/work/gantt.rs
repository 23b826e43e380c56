//! Draws a schedule as a Gantt chart.

use aeromd_view::XmlText;

use super::{Schedule, ScheduledTask};
use crate::{Date, ItemId};

/// These are in pixels.
const NAMES_WIDTH: f64 = 400.0;
const PLOT_WIDTH: f64 = 720.0;
const HEADER_HEIGHT: f64 = 48.0;
const ROW_HEIGHT: f64 = 36.0;
const LONGEST_NAME: usize = 58;
const STYLE: &str = "text{font:12px system-ui,sans-serif;fill:#1f2328}.note{font-size:11px;fill:#59636e}\
    .grid{stroke:#d1d9e0}.bar{fill:#54aeff}.open{fill:#fff;stroke:#59636e}\
    .arrow{fill:none;stroke:#c21c2c;stroke-width:1.5;marker-end:url(#head)}";

impl ScheduledTask {
    fn name(&self) -> String {
        format!("{} {}", self.item, self.title.as_deref().unwrap_or_default()).trim_end().into()
    }

    /// Those of its own repository go by their numbers.
    fn blockers(&self) -> String {
        let name = |id: &ItemId| match id.repository == self.item.repository {
            true => format!("#{}", id.number),
            false => id.to_string(),
        };
        Vec::from_iter(self.blocked_by.iter().map(name)).join(", ")
    }

    /// What its bar cannot show.
    fn notes(&self) -> String {
        let blockers = (!self.blocked_by.is_empty()).then(|| format!("after {}", self.blockers()));
        let unknown = (!self.estimated).then(|| "no estimate".into());
        Vec::from_iter(unknown.into_iter().chain(blockers)).join("; ")
    }
}

fn listed(ids: &[ItemId]) -> String {
    Vec::from_iter(ids.iter().map(ItemId::to_string)).join(", ")
}

fn text(class: &str, [x, y]: [f64; 2], content: &str) -> String {
    let mut shown = String::from_iter(content.chars().take(LONGEST_NAME));
    shown.extend((shown.len() < content.len()).then_some('…'));
    let (shown, whole) = (XmlText(&shown), XmlText(content));
    format!(
        "<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{shown}<title>{whole}</title></text>\n"
    )
}

/// Where working days lie across the picture.
struct Axis {
    first: i64,
    days: i64,
    day_width: f64,
}

impl Axis {
    fn new(tasks: &[ScheduledTask]) -> Self {
        let first = tasks.iter().map(|it| it.start.working_day()).min().unwrap_or(0);
        let days = tasks.iter().map(|it| it.end.working_day() + 1 - first).max().unwrap_or(1);
        Self { first, days, day_width: (PLOT_WIDTH / days as f64).min(72.0) }
    }

    fn x(&self, day: i64) -> f64 {
        NAMES_WIDTH + (day - self.first) as f64 * self.day_width
    }

    /// The two ends of a task's bar, or of its mark if its length is not known.
    fn ends(&self, task: &ScheduledTask) -> [f64; 2] {
        let start = self.x(task.start.working_day());
        [start, if task.estimated { self.x(task.end.working_day() + 1) } else { start + 14.0 }]
    }

    fn grid(&self, height: f64) -> String {
        let days_apart = (72.0 / self.day_width).ceil() as usize;
        let step = if days_apart > 2 { days_apart.next_multiple_of(5) } else { days_apart };
        let line = |day: i64| {
            let (x, date) = (self.x(day), Date::of_working_day(day).to_string());
            format!(
                "<path class=\"grid\" d=\"M{x:.1} 28V{height}\"/>\n{}",
                text("note", [x + 3.0, 40.0], &date)
            )
        };
        (self.first..self.first + self.days).step_by(step).map(line).collect()
    }
}

impl Schedule {
    /// A picture, with an arrow from each blocker to what it blocks. An item with no estimate is a
    /// mark at its start. Weekends are left out.
    pub fn to_svg(&self) -> String {
        let axis = Axis::new(&self.tasks);
        let middle = |row: usize| HEADER_HEIGHT + (row as f64 + 0.5) * ROW_HEIGHT;
        let bottom = HEADER_HEIGHT + self.tasks.len() as f64 * ROW_HEIGHT;
        let (mut body, mut arrows) = (axis.grid(bottom), String::new());
        for (row, task) in self.tasks.iter().enumerate() {
            let ([left, right], y) = (axis.ends(task), middle(row));
            let (sprint, notes) = (task.sprint, task.notes());
            body += &text("name", [8.0, y - 2.0], &task.name());
            body += &text(
                "note",
                [8.0, y + 12.0],
                format!("sprint {sprint}; {notes}").trim_end_matches([';', ' ']),
            );
            body += &match task.estimated {
                true => format!(
                    "<rect class=\"bar\" x=\"{left:.1}\" y=\"{}\" width=\"{:.1}\" height=\"16\" rx=\"3\"/>\n",
                    y - 8.0,
                    right - left
                ),
                false => format!("<path class=\"open\" d=\"M{left:.1} {y}l7-7 7 7-7 7z\"/>\n"),
            };
            let blockers =
                self.tasks.iter().enumerate().filter(|it| task.blocked_by.contains(&it.1.item));
            for (place, blocker) in blockers {
                // Curves cross, but never run together as straight lines would.
                let (from, top) = (axis.ends(blocker)[1], middle(place));
                let reach = ((left - from) / 2.0).max(0.0) + (y - top).abs().sqrt() * 4.0;
                arrows += &format!(
                    "<path class=\"arrow\" d=\"M{from:.1} {top}C{:.1} {top} {:.1} {y} {left:.1} {y}\"/>\n",
                    from + reach,
                    left - reach
                );
            }
        }
        let cycles = self.cycles.iter().map(|it| format!("No dates, in a cycle: {}", listed(it)));
        let stuck = self.stuck.iter().map(|it| format!("No dates, behind a cycle: {it}"));
        let mut height = bottom + 8.0;
        for line in cycles.chain(stuck) {
            body += &text("name", [8.0, height + 12.0], &line);
            height += 20.0;
        }
        let width = axis.x(axis.first + axis.days) + 80.0;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height}\" role=\"img\" aria-label=\"Schedule\">\n\
             <style>{STYLE}</style>\n<marker id=\"head\" viewBox=\"0 0 6 6\" refX=\"5\" refY=\"3\" markerWidth=\"5\" markerHeight=\"5\" orient=\"auto\">\
             <path d=\"M0 0L6 3 0 6z\" fill=\"#c21c2c\"/></marker>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}{arrows}</svg>\n"
        )
    }

    /// The same in Mermaid, with a section for each sprint. Mermaid draws no arrows, so each label
    /// names its blockers.
    pub fn to_mermaid(&self) -> String {
        let mut chart = String::from("gantt\n  dateFormat YYYY-MM-DD\n  inclusiveEndDates\n");
        for sprint in self.tasks.chunk_by(|a, b| a.sprint == b.sprint) {
            chart += &format!("  section Sprint {}\n", sprint[0].sprint);
            for task in sprint {
                let notes =
                    Some(task.notes()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
                // The number comes first, so that no title can be read as a keyword.
                let label = format!(
                    "#{} {} in {}{}",
                    task.item.number,
                    task.title.as_deref().unwrap_or_default(),
                    task.item.repository.name(),
                    notes.unwrap_or_default()
                );
                let dates = match task.estimated {
                    true => format!("{}, {}", task.start, task.end),
                    false => format!("milestone, {}, 0d", task.start),
                };
                chart += &format!("  {} :{dates}\n", mermaid(&label));
            }
        }
        chart
    }
}

/// Text for a Mermaid Gantt chart, whose only escape is a numbered entity.
fn mermaid(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_control() || c.is_whitespace() => " ".into(),
        _ if c.is_ascii_punctuation() && !".,-/".contains(c) => format!("#{};", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
