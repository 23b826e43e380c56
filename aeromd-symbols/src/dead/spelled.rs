//! Searches every text, once, for the names of all that may be dead.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, words};
use aeromd_core::{FileKind, Language, Position, Skipped};
use aeromd_graph::{Text, Verdict};
use aeromd_parse::symbols::{DEFAULT, Flag, Form, Kind, WHOLE};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{Edge, Edges, Node, Reached};
use super::units::Purpose;
use super::{Analysis, Place};
use crate::SymbolError;
use crate::edits::{Search, Suspect};
use crate::world::Decl;

enum Finding {
    Edge(Edge),
    Mention(Node, Place),
}

struct Finder<'a> {
    analysis: &'a Analysis<'a>,
    suspects: Vec<(Decl, Suspect<'a>)>,
    /// The places of the suspects, by their names and by the names of their properties.
    by_word: FxHashMap<Cow<'a, str>, Vec<usize>>,
}

impl Analysis<'_> {
    /// It gives the files that could not be searched.
    pub(super) fn add_spellings(
        &self,
        edges: &mut Edges,
        alive: &Reached,
        mentions: &mut BTreeMap<Node, Vec<Place>>,
    ) -> Result<Vec<Skipped>, SymbolError> {
        let (mut candidates, mut packages) = (Vec::new(), BTreeMap::new());
        for &file in
            self.files.iter().filter(|it| self.units[it.place()].purpose == Purpose::Product)
        {
            let (symbols, family) =
                (self.world.symbols(file, self.task), self.world.rules(file).family);
            let exports = self.exports_of(file).map(|it| it.id);
            let all = self.units[file.place()]
                .all
                .iter()
                .copied()
                .chain(exports)
                .map(|id| Decl { file, id });
            candidates.extend(all.filter(|it| {
                let declaration = &symbols[it.id];
                !alive.contains_key(&Node::Decl(*it))
                    && declaration.kind != Kind::Extension
                    && !matches!(&*symbols[declaration.name], DEFAULT | WHOLE | "")
            }));
            packages
                .entry(family)
                .or_insert_with(|| self.world.snapshot.package_graph(Some(family)));
        }
        let searches =
            Vec::from_iter(candidates.iter().map(|&it| Search::new(self.world, it, self.task)));
        let declared = Vec::from_iter(
            searches.iter().zip(&candidates).map(|(search, &it)| [search.declared(it)]),
        );
        let mut finder =
            Finder { analysis: self, suspects: Vec::new(), by_word: FxHashMap::default() };
        for ((search, declared), &decl) in searches.iter().zip(&declared).zip(&candidates) {
            let rules = self.world.rules(decl.file);
            let property = rules.semantics.property_name(search.name).map(Cow::Owned);
            for word in property.into_iter().chain([search.name.trim_start_matches('#').into()]) {
                finder.by_word.entry(word).or_default().push(finder.suspects.len());
            }
            finder.suspects.push((
                decl,
                Suspect::among(search, declared, Cow::Borrowed(&packages[&rules.family])),
            ));
        }
        let everything = self.world.snapshot.select(&Default::default(), self.task)?;
        let found = everything.search(self.task, |text| finder.in_text(text))?;
        for finding in found.items {
            match finding {
                Finding::Edge(edge) => edges.extend([edge]),
                Finding::Mention(node, place) => mentions.entry(node).or_default().push(place),
            }
        }
        Ok(found.coverage.analysis.skipped)
    }

    /// The exports of a file, where a language declares them apart.
    pub(super) fn exports_of(&self, file: crate::world::FileId) -> impl Iterator<Item = Decl> {
        super::report::exports_of(self.world.symbols(file, self.task), file)
    }
}

impl Finder<'_> {
    fn in_text(&self, text: &Text<'_>) -> Vec<Finding> {
        let (analysis, mut found) = (self.analysis, Vec::new());
        if text.is_record() && text.kind() != Some(FileKind::Code) {
            return found;
        }
        let (bound, mut settled) = (std::cell::OnceCell::new(), FxHashSet::default());
        for word in words(text.text).map(|it| it.trim_start_matches('$')) {
            let Some(places) = self.by_word.get(word) else { continue };
            let start = word.as_ptr().addr() - text.text.as_ptr().addr();
            let bytes = start..start + word.len();
            if bound.get_or_init(|| self.bound_tokens(text)).contains(&text.range(&bytes).end) {
                continue;
            }
            let from = analysis.node_in(text, start);
            for &place in places {
                let suspect = &self.suspects[place].1;
                if suspect.name().trim_start_matches('#') != word {
                    found.extend(
                        settled
                            .insert((place, Node::Entry))
                            .then(|| self.other_spelling(text, place))
                            .flatten(),
                    );
                } else if !settled.contains(&(place, from)) {
                    let finding = self.judge(text, &bytes, place, from);
                    settled
                        .extend(matches!(finding, Some(Finding::Edge(_))).then_some((place, from)));
                    found.extend(finding);
                }
            }
        }
        if text.kind() == Some(FileKind::Code) {
            found.extend(self.computed_names(text));
        }
        let has_templates = |decl: Decl| {
            Language::of(text.path.name())
                .is_some_and(|it| analysis.world.rules(decl.file).templates.contains(&it))
        };
        let in_templates =
            (0..self.suspects.len()).filter(|&it| has_templates(self.suspects[it].0));
        found.extend(in_templates.filter_map(|it| self.other_spelling(text, it)));
        found
    }

    /// Where the tokens end that the graph of uses accounts for.
    fn bound_tokens(&self, text: &Text<'_>) -> FxHashSet<Position> {
        let (world, task) = (self.analysis.world, self.analysis.task);
        let Some(file) = world.find(text.path) else { return FxHashSet::default() };
        let symbols = world.symbols(file, task);
        let declared = symbols
            .declarations()
            .filter(|it| !it.1.is(Flag::Implied))
            .map(|it| it.1.name_range.end);
        declared.chain(symbols.uses.iter().map(|it| it.range.end)).collect()
    }

    fn edge(&self, from: Node, place: usize, reason: String, is_doubt: bool) -> Finding {
        let decl = self.suspects[place].0;
        let edge = Edge { is_doubt, ..Edge::new(from, Node::Decl(decl), reason) };
        Finding::Edge(edge.needing(self.analysis.owners.get(&decl).copied()))
    }

    fn judge(
        &self,
        text: &Text<'_>,
        bytes: &Bytes<usize>,
        place: usize,
        from: Node,
    ) -> Option<Finding> {
        let ((decl, suspect), range) = (&self.suspects[place], text.range(bytes));
        let at = || format!("`{}:{}`", text.path, range.start.line + 1);
        let verdict = suspect.verdict(text, bytes);
        let page =
            self.analysis.world.find(text.path).filter(|&it| self.analysis.world.is_page(it));
        match (verdict, page) {
            (Verdict::Doubt(doubt), _) => Some(self.edge(
                from,
                place,
                format!("is spelled {} at {}", doubt.description(), at()),
                true,
            )),
            (Verdict::Other, _) => None,
            (Verdict::Use, None) if !text.is_prose(bytes) => {
                Some(self.edge(from, place, format!("is named at {}", at()), false))
            }
            (_, None) => None,
            (_, Some(page)) => {
                let written = self
                    .analysis
                    .world
                    .page_names(page)
                    .iter()
                    .find(|it| it.range.end == range.end);
                if written.is_some_and(|it| it.form == Form::Directive) {
                    return Some(self.edge(
                        from,
                        place,
                        format!("is documented at {}", at()),
                        true,
                    ));
                }
                let is_meant =
                    verdict == Verdict::Use || written.is_some() || suspect.is_distinctive();
                is_meant.then(|| {
                    Finding::Mention(Node::Decl(*decl), Place { path: text.path.clone(), range })
                })
            }
        }
    }

    fn other_spelling(&self, text: &Text<'_>, place: usize) -> Option<Finding> {
        let bytes = self.suspects[place].1.other_spellings(text).into_iter().next()?;
        let reason =
            format!("may be meant at `{}:{}`", text.path, text.range(&bytes).start.line + 1);
        Some(self.edge(self.analysis.node_in(text, bytes.start), place, reason, true))
    }

    /// The suspects whose names a string starts or ends, as in `"visit_" + kind` and `f"{kind}_rule"`.
    fn computed_names(&self, text: &Text<'_>) -> Vec<Finding> {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        let (world, mut found) = (self.analysis.world, Vec::new());
        let family = world
            .find(text.path)
            .map(|it| world.rules(it))
            .filter(|it| it.naming.is_dynamic)
            .map(|it| it.family);
        for (quote, _) in text.text.match_indices(QUOTES).filter(|_| family.is_some()) {
            let (before, after) = (&text.text[..quote], &text.text[quote + 1..]);
            let rest = after.trim_start_matches(|c| is_word(c) && c != '$');
            let is_open = rest.starts_with(['{', '%', '$'])
                || rest.strip_prefix(QUOTES).is_some_and(|it| it.trim_start().starts_with('+'));
            let prefix =
                Some(&after[..after.len() - rest.len()]).filter(|it| is_open && it.len() >= 2);
            let start = before.trim_end_matches(is_word);
            let is_joined = start.ends_with('}')
                || start.strip_suffix(QUOTES).is_some_and(|it| it.trim_end().ends_with('+'));
            let suffix = Some(&before[start.len()..])
                .filter(|it| is_joined && it.len() >= 3 && !it.starts_with(char::is_lowercase));
            let fits = |name: &str| {
                let continues = |prefix: &str| {
                    name.strip_prefix(prefix).is_some_and(|it| {
                        prefix.ends_with('_') || it.starts_with(char::is_uppercase)
                    })
                };
                prefix.is_some_and(continues) || suffix.is_some_and(|it| name.ends_with(it))
            };
            for (place, (decl, suspect)) in
                self.suspects.iter().enumerate().filter(|_| prefix.or(suffix).is_some())
            {
                if Some(world.rules(decl.file).family) == family
                    && fits(suspect.name())
                    && !suspect.is_out_of_reach(text.path)
                {
                    let reason = format!(
                        "may be named when `{}:{}` runs",
                        text.path,
                        text.range(&(quote..quote)).start.line + 1
                    );
                    found.push(self.edge(self.analysis.node_in(text, quote), place, reason, true));
                }
            }
        }
        found
    }
}
