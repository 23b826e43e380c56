//! Remembers what a map's lines said, as hashes, and finds those lines again.

use aeromd_core::{ContentVersion, LineRange};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Location;
use crate::cited::File;

pub(crate) const VERSION: u32 = 1;

/// The file that is kept beside a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchors {
    pub(crate) version: u32,
    pub(crate) anchors: Vec<Anchor>,
    /// The overview that was graded, and its grade, for which the map's own format has no place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) overview: Option<(ContentVersion, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) location: Location,
    /// It is absent for lines that did not exist, which no later text can make true.
    pub(crate) content: Option<Content>,
}

/// Hashes, in hexadecimal, since JavaScript has no 64-bit numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Content {
    lines: String,
    /// Of the lines on either side, which tell copies apart.
    around: String,
    /// How many places in the file had the same lines, and how many of those the same neighbours.
    copies: usize,
    twins: usize,
}

/// The hashes of a file's lines, in a form that gives that of any run in constant time.
pub(crate) struct Hashes(Vec<u64>);

impl Hashes {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    /// Line endings and white space at the end of a line do not count.
    pub(crate) fn new(file: &File) -> Self {
        let running = file.all_lines().scan(0_u64, |sum, line| {
            *sum = sum.wrapping_mul(Self::BASE).wrapping_add(xxh3_64(line.trim_end().as_bytes()));
            Some(*sum)
        });
        Self(std::iter::once(0).chain(running).collect())
    }

    /// Of `count` lines after the first `skipped`, or 0 if there are not as many.
    fn run(&self, skipped: u32, count: u32) -> u64 {
        let ends = self.0.get(skipped as usize).zip(self.0.get(skipped as usize + count as usize));
        ends.map_or(0, |(before, after)| {
            after.wrapping_sub(before.wrapping_mul(Self::BASE.wrapping_pow(count)))
        })
    }

    fn around(&self, skipped: u32, count: u32) -> u64 {
        let before = skipped.checked_sub(1).map_or(0, |line| self.run(line, 1));
        before.rotate_left(1) ^ self.run(skipped + count, 1)
    }

    /// Where runs of `count` lines have the hash `lines`, and which of those have `around` too.
    fn matches(&self, count: u32, lines: Option<u64>, around: Option<u64>) -> [Vec<u32>; 2] {
        let starts = 0..(self.0.len() as u32).saturating_sub(count);
        let copies: Vec<_> = starts.filter(|&at| Some(self.run(at, count)) == lines).collect();
        let twins =
            copies.iter().copied().filter(|&at| Some(self.around(at, count)) == around).collect();
        [copies, twins]
    }

    /// What some lines, which must exist, say.
    pub(crate) fn content(&self, lines: LineRange) -> Content {
        let (skipped, count) = (lines.start_line - 1, lines.end_line - lines.start_line + 1);
        let (lines, around) = (self.run(skipped, count), self.around(skipped, count));
        let [copies, twins] = self.matches(count, Some(lines), Some(around)).map(|it| it.len());
        Content { lines: format!("{lines:016x}"), around: format!("{around:016x}"), copies, twins }
    }

    /// Where the lines that were at `old` are now, unless they are gone or could be a copy.
    pub(crate) fn find(
        &self,
        old: LineRange,
        content: &Content,
        is_own_file: bool,
    ) -> Option<LineRange> {
        let [lines, around] =
            [&content.lines, &content.around].map(|it| u64::from_str_radix(it, 16).ok());
        let count = old.end_line.checked_sub(old.start_line)?.checked_add(1)?;
        let [copies, twins] = self.matches(count, lines, around);
        let skipped = match (&copies[..], &twins[..]) {
            (_, &[only]) if content.twins == 1 => only,
            _ if !is_own_file || copies.len() < content.copies => return None,
            (&[only], _) => only,
            _ => *twins.iter().find(|&&at| at + 1 == old.start_line)?,
        };
        Some(LineRange { start_line: skipped + 1, end_line: skipped + count })
    }
}
