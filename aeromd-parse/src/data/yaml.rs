use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Tag};
use rustc_hash::FxHashMap;

use super::{DEEPEST, Data, DataError, Literal, MOST_VALUES, Value, inside_quotes};

pub(super) fn read(text: &str) -> Data {
    let mut reader = Reader::default();
    let error = reader.read(text).err();
    while !reader.open.is_empty() {
        reader.close(text.len());
    }
    let mut documents = reader.documents;
    let value = match documents.len() {
        0 | 1 => documents.pop().unwrap_or_default(),
        _ => Value::List(documents).into(),
    };
    Data { value, error }
}

#[derive(Default)]
struct Reader {
    /// The collections that have started and not ended, outermost first.
    open: Vec<Collection>,
    anchored: FxHashMap<usize, Node>,
    documents: Vec<Literal>,
    values: usize,
}

struct Collection {
    is_mapping: bool,
    start: usize,
    anchor: usize,
    tag: Option<String>,
    /// In a mapping, keys and values take turns.
    parts: Vec<Node>,
}

/// A value, with what an alias of it costs.
#[derive(Clone)]
struct Node {
    literal: Literal,
    size: usize,
    height: usize,
}

impl Reader {
    fn read(&mut self, text: &str) -> Result<(), DataError> {
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                DataError::new(&error, error.marker().byte_offset().unwrap_or(0))
            })?;
            self.take(text, event, span.byte_range().unwrap_or_default())?;
        }
        Ok(())
    }

    fn take(&mut self, text: &str, event: Event<'_>, span: Range<usize>) -> Result<(), DataError> {
        let is_mapping = matches!(event, Event::MappingStart { .. });
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.count(1, 0, span.start)?;
                let value = scalar(&value, style);
                let literal = Literal { value, span: inside_quotes(text, span) };
                let literal = tagged(literal, tag.as_deref().and_then(own_name));
                self.add(Node { literal, size: 1, height: 0 }, anchor_id);
            }
            Event::Alias { anchor_id, .. } => {
                let unfinished = || DataError::new("an alias is inside its own anchor", span.start);
                let &Node { size, height, .. } =
                    self.anchored.get(&anchor_id).ok_or_else(unfinished)?;
                self.count(size, height, span.start)?;
                self.add(self.anchored[&anchor_id].clone(), 0);
            }
            Event::SequenceStart { anchor_id: anchor, tag, .. }
            | Event::MappingStart { anchor_id: anchor, tag, .. } => {
                self.count(1, 1, span.start)?;
                let (start, tag) = (span.start, tag.as_deref().and_then(own_name));
                self.open.push(Collection { is_mapping, start, anchor, tag, parts: Vec::new() });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span.end),
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, size: usize, height: usize, offset: usize) -> Result<(), DataError> {
        self.values += size;
        if self.values > MOST_VALUES {
            return Err(DataError::new(
                format_args!("it has more than {MOST_VALUES} values"),
                offset,
            ));
        } else if self.open.len() + height > DEEPEST {
            return Err(DataError::new(format_args!("it nests more than {DEEPEST} deep"), offset));
        }
        Ok(())
    }

    fn close(&mut self, end: usize) {
        let Some(Collection { is_mapping, start, anchor, tag, parts }) = self.open.pop() else {
            return;
        };
        let size = 1 + parts.iter().map(|it| it.size).sum::<usize>();
        let height = 1 + parts.iter().map(|it| it.height).max().unwrap_or(0);
        let parts = parts.into_iter().map(|it| it.literal);
        let value = if is_mapping { mapping(parts) } else { Value::List(parts.collect()) };
        let literal = tagged(Literal { value, span: (start..end.max(start)).into() }, tag);
        self.add(Node { literal, size, height }, anchor);
    }

    /// The parser numbers anchors from one.
    fn add(&mut self, node: Node, anchor: usize) {
        if anchor > 0 {
            self.anchored.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(collection) => collection.parts.push(node),
            None => self.documents.push(node.literal),
        }
    }
}

fn scalar(text: &str, style: ScalarStyle) -> Value {
    match text {
        _ if !matches!(style, ScalarStyle::Plain { .. }) => Value::Text(text.into()),
        "" | "~" | "null" | "Null" | "NULL" => Value::Absent,
        "true" | "True" | "TRUE" => Value::Flag(true),
        "false" | "False" | "FALSE" => Value::Flag(false),
        _ => Value::Text(text.into()),
    }
}

/// What `<<` merges comes first, so that the mapping's own keys win.
fn mapping(mut parts: impl Iterator<Item = Literal>) -> Value {
    let (mut merged, mut entries) = (Vec::new(), Vec::new());
    while let Some((key, value)) = parts.next().zip(parts.next()) {
        match key.value {
            Value::Text(key) if key == "<<" => {
                let defaults = value.items().iter().rev().flat_map(Literal::entries);
                merged.extend(defaults.map(|(key, value)| (key.to_owned(), value.clone())));
            }
            Value::Text(key) => entries.push((key, value)),
            Value::Flag(flag) => entries.push((flag.to_string(), value)),
            _ => entries.push((String::new(), value)),
        }
    }
    merged.append(&mut entries);
    Value::Table(merged)
}

/// The name of a tag that only the program which reads the file knows.
fn own_name(tag: &Tag) -> Option<String> {
    (!tag.is_yaml_core_schema()).then(|| tag.suffix().into())
}

/// `!ENV [NAME, default]` is its default.
fn tagged(literal: Literal, tag: Option<String>) -> Literal {
    match (tag, literal.items()) {
        (None, _) => literal,
        (Some(tag), [_, .., default]) if tag == "ENV" => default.clone(),
        (Some(tag), _) => {
            Literal { span: literal.span, value: Value::Computed(tag, vec![literal]) }
        }
    }
}
