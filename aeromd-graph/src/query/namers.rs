//! Finds the texts that spell a file's name where no reference is read.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Order, Scope, Task, WorkspacePath};
use aeromd_parse::{Reference, ReferenceKind};
use aho_corasick::AhoCorasick;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::index::Record;
use crate::resolve::{Outcome, mention};
use crate::{Error, Snapshot};

const LONGEST_PATH: usize = 300;

impl Snapshot {
    /// For each of `files`, the others that spell its name outside their references. A template can
    /// start a path from anywhere, so folders are not compared.
    pub(super) fn namers(
        &self,
        files: &[WorkspacePath],
        task: &Task,
    ) -> Result<BTreeMap<WorkspacePath, Vec<WorkspacePath>>, Error> {
        let mut by_last_word = FxHashMap::<&str, Vec<&WorkspacePath>>::default();
        files.iter().for_each(|it| by_last_word.entry(last_word(it.name())).or_default().push(it));
        // A search for a few extensions is much quicker than one for many names.
        let endings: BTreeSet<_> =
            files.iter().filter_map(|it| Some(&it.name()[it.name().rfind('.')?..])).collect();
        let Some(endings) = AhoCorasick::new(endings).ok().filter(|_| !files.is_empty()) else {
            return Ok(BTreeMap::new());
        };
        let found = self.select(&Scope::default(), task)?.scan(task, |source, text| {
            let (text, record) = (text.as_str(), self.index().find(source.as_str()).map(|it| it.1));
            let (mut named, mut followed) = (BTreeSet::new(), None);
            for end in endings.find_iter(text).map(|it| it.end()) {
                let before = &text[text.ceil_char_boundary(end.saturating_sub(LONGEST_PATH))..end];
                let written = percent_decode_str(before).decode_utf8_lossy();
                if let Some((start, rest)) = around_placeholder(&written) {
                    let (last, first) = start.rsplit_once('/').unwrap_or(("", start));
                    let fits = |file: &&WorkspacePath| {
                        let (folder, name) = file.split();
                        folder.ends_with(last) && name.starts_with(first) && name.ends_with(rest)
                    };
                    named.extend(files.iter().filter(fits));
                }
                let Some(namesakes) = by_last_word.get(last_word(&written)) else { continue };
                let followed: &Vec<_> = followed.get_or_insert_with(|| followed_targets(record));
                let around = followed[..followed.partition_point(|it| it.start < end)].last();
                if around.is_none_or(|it| it.end < end)
                    && !text[end..].trim_start_matches('.').starts_with(char::is_alphanumeric)
                {
                    // The exact path of one file names none of its namesakes.
                    let path =
                        &written[written.trim_end_matches(|c| is_in_word(c) || c == '/').len()..];
                    let exact = source
                        .parent()
                        .and_then(|folder| mention(&mut self.probe(), &folder, path));
                    let exact =
                        exact.and_then(|it| self.index().get(it.target()?)).map(Record::path);
                    let namesakes = namesakes
                        .iter()
                        .copied()
                        .filter(|&it| exact.is_none_or(|exact| exact == it));
                    named.extend(
                        namesakes.filter(|&it| it != source && written.ends_with(it.name())),
                    );
                }
            }
            Ok(Vec::from_iter(
                named.into_iter().map(|it: &WorkspacePath| (it.clone(), source.clone())),
            ))
        })?;
        let mut namers = BTreeMap::<_, Vec<_>>::new();
        found
            .items
            .into_iter()
            .for_each(|(file, source)| namers.entry(file).or_default().push(source));
        Ok(namers)
    }
}

/// The bytes of each link's target that is known to lead somewhere, in order.
fn followed_targets(record: Option<&Record>) -> Vec<std::ops::Range<usize>> {
    let is_followed = |reference: &Reference, outcome: &Outcome| {
        reference.kind() != ReferenceKind::Mention && outcome.target().is_some()
    };
    let links =
        record.into_iter().flat_map(Record::links).filter(|it| is_followed(it.0, &it.1.outcome));
    let mut targets: Vec<_> = links.map(|it| it.0.target_span().bytes()).collect();
    targets.order_by_key(|it| it.start);
    targets
}

/// What is fixed of a path such as `logos/{key}_logo.png`, if that is more than its extension.
fn around_placeholder(text: &str) -> Option<(&str, &str)> {
    let rest = last_word(text);
    let (before, _) = text[..text.len() - rest.len()].strip_suffix('}')?.rsplit_once('{')?;
    let before = before.trim_end_matches(['{', '$']);
    let name = last_word(before);
    let folder = before[..before.len() - name.len()].strip_suffix('/').map(last_word);
    let folder =
        folder.filter(|it| it.contains(char::is_alphanumeric)).map_or(0, |it| it.len() + 1);
    let start = &before[before.len() - name.len() - folder..];
    (!start.is_empty() || rest.rfind('.')? > 0).then_some((start, rest))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}
