//! Reads one file into the weights that the index holds.

use aeromd_core::{LanguageInfo, LineIndex, WorkspacePath};
use aeromd_graph::{Role, Snapshot};

use super::field::{Scale, Weights};
use super::terms::{Analyzer, Term, stem_terms};
use crate::Passage;
use crate::passages::{self, definitions};
use crate::semantic::Key;

/// The lengths, in terms, at which a text is neither favoured as short nor held back as long.
const USUAL_BODY: f32 = 2000.0;
const USUAL_PATH: f32 = 6.0;
const USUAL_TITLE: f32 = 10.0;
const USUAL_NAMES: f32 = 60.0;
const USUAL_PASSAGE: f32 = 90.0;

pub(super) struct Document {
    pub(super) id: WorkspacePath,
    pub(super) length: usize,
    pub(super) body: Weights,
    pub(super) path: Weights,
    pub(super) title: Weights,
    pub(super) names: Weights,
    pub(super) passages: Vec<(Passage, Key, Weights)>,
}

/// Reads files, each faster for what it learnt from those before.
#[derive(Default)]
pub(super) struct Reader {
    analyzer: Analyzer,
    scale: Scale,
}

impl Reader {
    pub(super) fn read(&mut self, snapshot: &Snapshot, id: &WorkspacePath, text: &str) -> Document {
        let Self { analyzer, scale } = self;
        let definitions = definitions(snapshot, id, text);
        let separator = if Role::of(id) == Role::Document { " > " } else { "." };
        let (lines, mut body) = (LineIndex::new(text), Vec::with_capacity(text.len() / 4));
        let passages = passages::split(text, &definitions).map(|(bytes, holders)| {
            let start = body.len();
            analyzer.terms(&text[bytes.clone()], &mut body);
            let passage = Passage {
                lines: lines.line_range(bytes.clone().into()),
                symbol: (!holders.is_empty()).then(|| holders.join(separator).into()),
                span: Some(bytes.into()),
            };
            let key = Key::of_passage(id, &passage, text);
            (passage, key, scale.weigh(&body[start..], USUAL_PASSAGE))
        });
        let passages = passages.collect();

        let mut names: Vec<_> = definitions.iter().map(|it| Term::of_name(it.name)).collect();
        definitions.iter().for_each(|it| analyzer.terms(it.name, &mut names));
        let stem = id.relative().rsplit_once('.').map_or("", |(stem, _)| stem);
        let mut path = vec![Term::of_name(stem.rsplit('/').next().unwrap_or(stem))];
        analyzer.terms(stem, &mut path);
        // A file such as `index.ts` goes by the name of its folder.
        let title =
            stem.rsplit('/').nth(usize::from(LanguageInfo::is_entry(id.name()))).unwrap_or(stem);
        let mut title_terms = stem_terms(title, false);
        analyzer.terms(title, &mut title_terms);
        Document {
            title: scale.weigh(&title_terms, USUAL_TITLE),
            length: text.len(),
            id: id.clone(),
            body: scale.weigh(&body, USUAL_BODY),
            path: scale.weigh(&path, USUAL_PATH),
            names: scale.weigh(&names, USUAL_NAMES),
            passages,
        }
    }
}
