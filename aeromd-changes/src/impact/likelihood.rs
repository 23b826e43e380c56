//! How likely a test is to be the one that a change needs.
//!
//! Each sign is a number from zero to about one, and the score is their weighted sum. The weights
//! were fitted to which tests changed with which code, in the commits of public repositories.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Interrupted, LanguageInfo, Task, WorkspacePath};
use aeromd_graph::{FileCategory, Role};
use aeromd_symbols::SymbolId;
use rustc_hash::FxHashMap;

use super::history::CoChanges;
use super::{Reach, Reason, Subject};
use crate::Changes;

/// The changed files and symbols whose names are compared with each test's.
const MOST_NAMES: usize = 100;
/// A weaker sign is not given as a reason.
const TELLING: f64 = 0.25;
const MOST_WORDS: usize = 2000;

pub(super) struct Candidate<'a> {
    pub(super) path: &'a WorkspacePath,
    pub(super) text: &'a str,
}

pub(super) struct Likelihood {
    pub(super) score: f64,
    /// The most telling sign.
    pub(super) reason: Option<Reason>,
    /// A sign that is enough to list a test that the graph does not reach.
    pub(super) link: Option<Reason>,
}

/// A sign's strength, and what it would be given as.
type Sign = Option<(f64, Reason)>;

pub(super) struct Features<'a> {
    reach: &'a Reach,
    candidates: &'a [Candidate<'a>],
    companions: BTreeMap<WorkspacePath, CoChanges>,
    sources: Vec<&'a WorkspacePath>,
    /// The qualified names of the changed symbols.
    symbols: Vec<&'a str>,
    /// How many tests have each term in their names.
    term_counts: FxHashMap<String, usize>,
    /// For each test: how much it has of the changed lines' words, and of the changed symbols' names.
    words: Vec<[f64; 2]>,
    /// How many tests use each changed symbol within each depth.
    users: BTreeMap<(&'a str, u32), usize>,
}

impl<'a> Features<'a> {
    pub(super) fn new(
        changes: &'a Changes,
        subject: &'a Subject,
        reach: &'a Reach,
        companions: BTreeMap<WorkspacePath, CoChanges>,
        candidates: &'a [Candidate<'a>],
        task: &Task,
    ) -> Result<Self, Interrupted> {
        let sources: Vec<_> =
            subject.files.keys().filter(|it| Role::of(it) == Role::Code).take(MOST_NAMES).collect();
        let ids = subject.present.iter().map(|it| &it.id).chain(&subject.former);
        let symbols: Vec<_> = ids.take(MOST_NAMES).map(SymbolId::name).collect();
        let (mut term_counts, mut users) = (FxHashMap::default(), BTreeMap::new());
        for Candidate { path, .. } in candidates {
            terms(stem(path))
                .into_iter()
                .for_each(|term| *term_counts.entry(term).or_default() += 1);
            let uses = reach.uses.get(*path).into_iter().flatten();
            let keys: BTreeSet<_> = uses.map(|it| (&*it.origin, it.depth)).collect();
            keys.into_iter().for_each(|key| *users.entry(key).or_default() += 1);
        }

        let edited = sources.iter().filter_map(|path| changes.revised(path));
        let lines = edited.flat_map(|it| it.new_lines().chain(it.lost_lines()));
        let in_lines =
            BTreeSet::from_iter(lines.flat_map(|(_, line)| words(line)).take(MOST_WORDS));
        let in_names = BTreeSet::from_iter(symbols.iter().flat_map(|name| words(name)));
        let words = shared_words([&in_lines, &in_names], candidates, changes, task)?;
        Ok(Self { reach, candidates, companions, sources, symbols, term_counts, words, users })
    }

    pub(super) fn likelihood(&self, place: usize) -> Likelihood {
        let Candidate { path, text } = self.candidates[place];
        let [line_words, name_words] = self.words[place];
        let (namesake, history) = (self.namesake(path), self.history(path));
        let link = [&namesake, &history].into_iter().flatten().next().map(|it| it.1.clone());
        let own_names = self.sources.iter().map(|it| (stem(it), it.as_str()));
        // In the order in which they make a good reason.
        let signs = [
            (0.8, self.uses(path, |depth| depth == 1)),
            (1.3, namesake),
            (4.0, history),
            (0.6, self.uses(path, |depth| depth > 1)),
            (0.3, self.named_like(path, own_names)),
            (1.7, self.named_like(path, self.symbols.iter().map(|&it| (it, it)))),
            (1.0, self.imports(path)),
        ];
        // These rank a test, and explain nothing to a reader.
        let shades = [
            (0.6, name_words),
            (2.2, line_words),
            (0.7, self.nearness(path)),
            (0.7, (text.len() as f64).ln_1p() / 12.0),
            (-1.5, f64::from(FileCategory::of(path).is_some())),
            (
                0.8,
                f64::from(
                    self.reach.files.contains_key(path) || self.reach.uses.contains_key(path),
                ),
            ),
        ];
        let strengths = signs.iter().filter_map(|(weight, sign)| Some((*weight, sign.as_ref()?.0)));
        let score = strengths.chain(shades).map(|(weight, strength)| weight * strength).sum();
        let reason = signs
            .into_iter()
            .find_map(|(_, sign)| sign.filter(|it| it.0 >= TELLING))
            .map(|it| it.1);
        Likelihood { score, reason, link }
    }

    fn namesake(&self, test: &WorkspacePath) -> Sign {
        let own = terms(stem(test));
        let twins = self
            .sources
            .iter()
            .filter(|&&it| it != test && !own.is_empty() && terms(stem(it)) == own);
        twins.map(|it| (1.0, Reason::NamedLike(it.to_string()))).next()
    }

    fn history(&self, test: &WorkspacePath) -> Sign {
        let CoChanges { file, commits, share } = self.companions.get(test)?.clone();
        Some((share.sqrt(), Reason::ChangedWith { file, commits }))
    }

    /// The part of a test's name that one of some names has too. Rare terms count more.
    fn named_like<'n>(
        &self,
        test: &WorkspacePath,
        names: impl Iterator<Item = (&'n str, &'n str)>,
    ) -> Sign {
        let own = terms(stem(test));
        let rarity =
            |term: &String| 1.0 / (self.term_counts.get(term).copied().unwrap_or(1) as f64).sqrt();
        let whole: f64 = own.iter().map(rarity).sum();
        let parts = names
            .map(|(name, shown)| (own.intersection(&terms(name)).map(rarity).sum::<f64>(), shown));
        let (shared, shown) = parts.filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((shared / whole, Reason::NamedLike(shown.into())))
    }

    /// A use says more the nearer it is, and the fewer tests have one like it.
    fn uses(&self, test: &WorkspacePath, is_counted: fn(u32) -> bool) -> Sign {
        let uses = self.reach.uses.get(test)?.iter().filter(|it| is_counted(it.depth));
        let strength = |found: &&super::reach::Use| {
            let rivals = self.users.get(&(&*found.origin, found.depth)).copied().unwrap_or(1);
            1.0 / (rivals as f64 * f64::from(found.depth)).sqrt()
        };
        let count = uses.clone().count() as f64;
        let best = uses.max_by(|a, b| strength(a).total_cmp(&strength(b)))?;
        Some((strength(&best) * (1.0 + count.ln() / 4.0), best.reason()))
    }

    fn imports(&self, test: &WorkspacePath) -> Sign {
        let reached = self.reach.files.get(test)?;
        let reason = Reason::RefersTo { file: reached.via.clone()?, distance: reached.distance };
        Some((1.0 / reached.distance.pow(2) as f64, reason))
    }

    /// How much of a changed file's folder a test's folder shares, in any order.
    fn nearness(&self, test: &WorkspacePath) -> f64 {
        let own = folders(test);
        let likeness = |source: &&WorkspacePath| {
            let other = folders(source);
            (1 + own.intersection(&other).count()) as f64 / (1 + own.union(&other).count()) as f64
        };
        self.sources.iter().map(likeness).fold(0.0, f64::max)
    }
}

/// For each test and each set of words, how much it has of them, with the best test's as one.
fn shared_words<const N: usize>(
    sets: [&BTreeSet<&str>; N],
    candidates: &[Candidate<'_>],
    changes: &Changes,
    task: &Task,
) -> Result<Vec<[f64; N]>, Interrupted> {
    let wanted: FxHashMap<_, _> = sets.iter().copied().flatten().map(|&word| (word, ())).collect();
    let counts = changes.head().threads().run(task, "tests", candidates, |candidate| {
        let mut counts = BTreeMap::<&str, u32>::new();
        for (word, ()) in words(candidate.text).filter_map(|word| wanted.get_key_value(word)) {
            *counts.entry(word).or_default() += 1;
        }
        counts
    })?;
    let mut holders = FxHashMap::<&str, f64>::default();
    counts
        .iter()
        .flat_map(BTreeMap::keys)
        .for_each(|word| *holders.entry(word).or_default() += 1.0);
    let weight = |(word, &count): (&&str, &u32)| {
        let rarity = ((candidates.len() + 1) as f64 / holders.get(word).unwrap_or(&1.0)).ln();
        rarity * rarity * f64::from(count) / (f64::from(count) + 1.5)
    };
    let share = |counts: &BTreeMap<&str, u32>, set: &BTreeSet<&str>| {
        counts.iter().filter(|(word, _)| set.contains(*word)).map(weight).sum::<f64>()
    };
    let mut shares = Vec::from_iter(counts.iter().map(|counts| sets.map(|set| share(counts, set))));
    for set in 0..N {
        let best = shares.iter().map(|it| it[set]).fold(1.0, f64::max);
        shares.iter_mut().for_each(|it| it[set] /= best);
    }
    Ok(shares)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.len() > 2)
}

/// A file's name without its extension, or the name of the folder that it stands for.
fn stem(path: &WorkspacePath) -> &str {
    let (folder, name) = path.split();
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    let mut folders = folder.rsplit('/').filter(|it| !is_plain_folder(it));
    folders
        .next()
        .filter(|_| LanguageInfo::is_entry(name) || terms(stem).is_empty())
        .unwrap_or(stem)
}

fn is_plain_folder(name: &str) -> bool {
    ["", "src", "lib", "main", "java"].contains(&name) || terms(name).is_empty()
}

fn folders(path: &WorkspacePath) -> BTreeSet<&str> {
    path.split().0.split('/').filter(|it| !is_plain_folder(it)).collect()
}

/// The words of a name such as `JsonReaderTest`, in lower case and with no ending, but those that mark a test.
fn terms(name: &str) -> BTreeSet<String> {
    let mut spaced = String::new();
    for (at, letter) in name.char_indices() {
        let starts_word = letter.is_uppercase() && name[..at].ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' ').into_iter().chain(letter.to_lowercase()));
    }
    let all = spaced.split(|c: char| !c.is_alphanumeric());
    let bare = |word: &str| {
        let stems = ["ing", "es", "s", "e"].iter().filter_map(|ending| word.strip_suffix(ending));
        stems.into_iter().find(|it| it.len() > 2).unwrap_or(word).to_owned()
    };
    all.filter(|it| !["", "test", "tests", "spec", "e2e"].contains(it)).map(bare).collect()
}
