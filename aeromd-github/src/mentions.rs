//! The issues and pull requests that a description names.

use crate::{ItemId, Link, Relation, Repository};

/// `#12`, `GH-12`, `owner/name#12` and addresses, outside code and comments.
pub(crate) fn in_text(text: &str, repository: &Repository) -> Vec<Link> {
    let prose = aeromd_parse::plain_text(text).into_iter().filter_map(|stretch| text.get(stretch));
    let facts = aeromd_parse::scan(text, aeromd_parse::Dialect::Markdown, Default::default());
    let targets =
        facts.references().iter().map(|it| it.target()).filter(|it| it.starts_with("https://"));
    let words = prose
        .flat_map(|it| it.split(|c: char| c.is_whitespace() || "()[]<>,;\"'".contains(c)))
        .chain(targets);
    let link = |word: &str| {
        let word = word.trim_end_matches(['.', ':', '!', '?']);
        Some(Link {
            item: item(word, repository)?,
            relation: Relation::Mention,
            evidence: word.into(),
        })
    };
    words.filter_map(link).collect()
}

fn item(word: &str, repository: &Repository) -> Option<ItemId> {
    if word.starts_with("https://") {
        return word.parse().ok().filter(|item: &ItemId| {
            item.repository.host() == repository.host()
                && !word.contains(&format!("{}#", item.repository.name()))
        });
    }
    let (name, number) = word
        .split_once('#')
        .or_else(|| Some(("", word.strip_prefix("GH-").or(word.strip_prefix("gh-"))?)))?;
    let number = number.parse().ok().filter(|&number| number > 0)?;
    Some(if name.is_empty() || name.ends_with(':') {
        repository.item(number)
    } else {
        repository.sibling(name)?.item(number)
    })
}
