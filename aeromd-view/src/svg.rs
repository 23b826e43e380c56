//! A view as a picture that stands alone.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::{self, Write};

use aeromd_core::Order;

use crate::{Group, Guide, Layout, Point, View, ViewNode};

const CANVAS: Point = Point::new(1600.0, 1000.0);
/// Room for the legend above, and for labels on the right.
const NEAR_MARGIN: Point = Point::new(30.0, 60.0);
const FAR_MARGIN: Point = Point::new(130.0, 30.0);

/// The labels of this many best-connected nodes may hide other nodes.
const ALWAYS_NAMED: usize = 40;

impl View {
    /// Draws the view as `layout` places it, with as many labels as fit without overlap.
    pub fn to_svg(&self, layout: &Layout) -> String {
        let mut svg = String::new();
        Picture::new(self, layout).write(&mut svg).map_or(String::new(), |()| svg)
    }
}

struct Picture<'a> {
    view: &'a View,
    guides: &'a [Guide],
    /// Each node that the layout knows, with its place on the canvas.
    places: Vec<Option<Point>>,
    origin: Point,
    scale: f32,
    size: Point,
    /// The boxes of the texts so far.
    texts: Vec<(Point, Point)>,
}

impl<'a> Picture<'a> {
    fn new(view: &'a View, layout: &'a Layout) -> Self {
        let (low, high) = layout.bounds();
        let (extent, room) = (high - low, CANVAS - NEAR_MARGIN - FAR_MARGIN);
        let scale = (room.x / extent.x).min(room.y / extent.y).min(1.5);
        let origin = NEAR_MARGIN - low * scale;
        let places = view
            .nodes()
            .iter()
            .map(|node| Some(origin + layout.point(&node.id)? * scale))
            .collect();
        let size = extent * scale + NEAR_MARGIN + FAR_MARGIN;
        Self {
            view,
            guides: layout.guides(),
            places,
            origin,
            scale,
            size: Point::new(size.x.max(640.0), size.y),
            texts: Vec::new(),
        }
    }

    fn write(mut self, out: &mut String) -> fmt::Result {
        let Point { x: width, y: height } = self.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif">"#
        )?;
        writeln!(out, r##"<rect width="100%" height="100%" fill="#fff"/>"##)?;
        self.regions(out)?;
        self.edges(out)?;
        for (node, Point { x, y }) in self.nodes() {
            let (radius, color, id) = (self.radius(node), node.kind.color(), XmlText(&node.id));
            writeln!(
                out,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{color}"><title>{id}</title></circle>"#
            )?;
        }
        writeln!(
            out,
            r##"<g fill="#1f2328" stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">"##
        )?;
        self.legend(out)?;
        self.guides(out)?;
        let mut labelled: Vec<_> = self.nodes().collect();
        labelled.order_by_key(|(node, _)| Reverse(node.degree));
        for (rank, &(node, at)) in labelled.iter().enumerate() {
            let start = at + Point::new(self.radius(node) + 2.0, 0.0);
            let across = start.x..start.x + text_width(&node.label, 10.0);
            let hides =
                |(_, other): &(_, Point)| across.contains(&other.x) && (other.y - at.y).abs() < 6.0;
            if rank < ALWAYS_NAMED || !labelled.iter().any(hides) {
                self.text(out, &node.label, start, 10.0, "")?;
            }
        }
        writeln!(out, "</g>\n</svg>")
    }

    fn nodes(&self) -> impl Iterator<Item = (&'a ViewNode, Point)> {
        self.view.nodes().iter().zip(&self.places).filter_map(|(node, &at)| Some((node, at?)))
    }

    fn radius(&self, node: &ViewNode) -> f32 {
        (node.radius() * self.scale.sqrt().min(1.0)).max(1.5)
    }

    /// A wash of colour behind the nodes of each group.
    fn regions(&self, out: &mut String) -> fmt::Result {
        for group in self.view.groups() {
            let (hue, width) = (group.hue, (40.0 * self.scale).max(12.0));
            write!(
                out,
                r#"<path stroke="hsl({hue},70%,55%)" opacity=".17" stroke-width="{width:.0}" stroke-linecap="round" d=""#
            )?;
            self.nodes()
                .filter(|(node, _)| node.group == group.name)
                .try_for_each(|(_, at)| write!(out, "M{:.0} {:.0}h0", at.x, at.y))?;
            writeln!(out, r#""/>"#)?;
        }
        Ok(())
    }

    fn edges(&self, out: &mut String) -> fmt::Result {
        let opacity = (7.0 / (self.view.edges().len() as f32).sqrt()).clamp(0.03, 0.6);
        writeln!(out, r##"<g stroke="#57606a" stroke-opacity="{opacity:.2}" stroke-width=".8">"##)?;
        for (a, b) in
            self.view.ends().iter().filter_map(|&(a, b)| self.places[a].zip(self.places[b]))
        {
            writeln!(out, r#"<path d="M{:.1} {:.1}L{:.1} {:.1}"/>"#, a.x, a.y, b.x, b.y)?;
        }
        writeln!(out, "</g>")
    }

    fn legend(&mut self, out: &mut String) -> fmt::Result {
        let kinds: BTreeSet<_> = self.view.nodes().iter().map(|node| node.kind).collect();
        if kinds.is_empty() {
            self.text(out, "There are no files to show.", Point::new(20.0, 22.0), 13.0, "")?;
        }
        for (kind, n) in kinds.into_iter().zip(0..) {
            let x = 24.0 + 120.0 * n as f32;
            writeln!(out, r#"<circle cx="{x}" cy="22" r="7" fill="{}"/>"#, kind.color())?;
            self.text(out, kind.title(), Point::new(x + 10.0, 22.0), 13.0, "")?;
        }
        Ok(())
    }

    fn guides(&mut self, out: &mut String) -> fmt::Result {
        const LINE: &str =
            r##"fill="none" stroke="#8c959f" stroke-width="1" stroke-dasharray="3 3""##;
        for guide in self.guides {
            let at @ Point { x, y } = self.origin + guide.at() * self.scale;
            match guide {
                Guide::Ring { radius, .. } => writeln!(
                    out,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" {LINE}/>"#,
                    radius * self.scale
                )?,
                Guide::Cycle { size, .. } => {
                    let Point { x: width, y: height } = *size * self.scale;
                    writeln!(
                        out,
                        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="4" {LINE}/>"#
                    )?;
                }
                Guide::Heading { text, .. } => {
                    self.text(out, text, at, 14.0, r#" font-weight="bold""#)?
                }
                Guide::Caption { text, .. } => {
                    let Some(Group { label, hue, .. }) =
                        self.view.groups().iter().find(|it| it.name == *text)
                    else {
                        continue;
                    };
                    let style = format!(r#" font-weight="bold" fill="hsl({hue},70%,30%)""#);
                    self.text(
                        out,
                        label,
                        at - Point::new(text_width(label, 12.0) / 2.0, 0.0),
                        12.0,
                        &style,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Writes a text that starts at `at`, unless it would touch another or leave the canvas.
    fn text(
        &mut self,
        out: &mut String,
        text: &str,
        at: Point,
        size: f32,
        style: &str,
    ) -> fmt::Result {
        let at = Point::new(at.x.max(2.0), at.y);
        let (low, high) = (
            at - Point::new(4.0, size * 0.55),
            at + Point::new(text_width(text, size), size * 0.55),
        );
        let touches =
            |&(a, b): &(Point, Point)| low.x < b.x && a.x < high.x && low.y < b.y && a.y < high.y;
        if high.x > self.size.x || self.texts.iter().any(touches) {
            return Ok(());
        }
        self.texts.push((low, high));
        writeln!(
            out,
            r#"<text x="{:.1}" y="{:.1}" font-size="{size}"{style}>{}</text>"#,
            at.x,
            at.y + size * 0.35,
            XmlText(text)
        )
    }
}

/// A generous guess, since the reader's font is unknown.
fn text_width(text: &str, size: f32) -> f32 {
    text.chars().map(|c| if c < '\u{1100}' { 0.6 } else { 1.0 }).sum::<f32>() * size
}

/// Text that XML reads as text. It cannot hold control characters at all.
#[derive(Debug)]
pub struct XmlText<'a>(pub &'a str);

impl fmt::Display for XmlText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '<' | '>' | '&' | '"' => write!(f, "&#{};", u32::from(c)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(c),
        })
    }
}
