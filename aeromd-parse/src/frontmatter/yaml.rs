//! Turns YAML into JSON values, counting as aliases expand. It is the only user of `serde_yaml`.

use std::fmt;

use aeromd_core::FrontmatterLimits;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use super::{FrontmatterError, Metadata, guard};

/// Parses a block that has `lines_above` it in its file, so that errors cite the file's lines.
pub(crate) fn parse(
    yaml: &str,
    lines_above: usize,
    limits: FrontmatterLimits,
) -> Result<Metadata, FrontmatterError> {
    let mut tally = Tally { limits, values: 0, bytes: 0, refusal: None };
    guard::check(yaml, limits)?;
    let padded = "\n".repeat(lines_above) + yaml;
    let seed = Counted { tally: &mut tally, depth: 0 };
    match seed.deserialize(serde_yaml::Deserializer::from_str(&padded)) {
        Ok(Value::Object(metadata)) => Ok(metadata),
        Ok(Value::Null) => Ok(Metadata::new()),
        Ok(_) => Err(FrontmatterError::NotMapping),
        Err(error) => Err(tally.refusal.unwrap_or_else(|| {
            FrontmatterError::Invalid(error.to_string().chars().take(300).collect())
        })),
    }
}

struct Tally {
    limits: FrontmatterLimits,
    values: usize,
    bytes: usize,
    refusal: Option<FrontmatterError>,
}

struct Counted<'a> {
    tally: &'a mut Tally,
    depth: usize,
}

impl Counted<'_> {
    fn child(&mut self) -> Counted<'_> {
        Counted { tally: self.tally, depth: self.depth + 1 }
    }

    fn within_limits<E: de::Error>(&mut self, is_collection: bool) -> Result<(), E> {
        let Tally { limits, values, bytes, refusal, .. } = self.tally;
        *refusal = Some(match () {
            () if is_collection && self.depth >= limits.depth => {
                FrontmatterError::TooDeep(limits.depth)
            }
            () if *values > limits.values => FrontmatterError::TooManyValues(limits.values),
            () if *bytes > limits.bytes => FrontmatterError::TooLarge(limits.bytes),
            () => return Ok(()),
        });
        Err(E::custom("past a limit"))
    }

    fn key<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Option<String>, A::Error> {
        // A key is counted like a value while it is read, and then taken off again.
        self.tally.limits.values += 1;
        let key = map.next_key_seed(self.child());
        self.tally.limits.values -= 1;
        let Some(key) = key? else { return Ok(None) };
        self.tally.values -= 1;
        match key {
            Value::String(key) => Ok(Some(key)),
            Value::Array(_) | Value::Object(_) => {
                Err(de::Error::custom("a key is a list or mapping"))
            }
            scalar => Ok(Some(scalar.to_string())),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Counted<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(mut self, input: D) -> Result<Value, D::Error> {
        self.tally.values += 1;
        self.within_limits(false)?;
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Counted<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, number, boolean, list or mapping without a `!tag`")
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    /// A number this long is an id, and JSON would round it.
    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        Number::from_f64(value)
            .map(Value::Number)
            .ok_or_else(|| E::custom("a number is not finite"))
    }

    fn visit_str<E: de::Error>(mut self, value: &str) -> Result<Value, E> {
        self.tally.bytes += value.len();
        self.within_limits(false)?;
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Value, A::Error> {
        self.within_limits(true)?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.child())? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Value, A::Error> {
        self.within_limits(true)?;
        let mut entries = Metadata::new();
        while let Some(key) = self.key(&mut map)? {
            if entries.contains_key(&key) {
                // The parser would cite the line where the mapping starts, which misleads.
                self.tally.refusal =
                    Some(FrontmatterError::Invalid(format!("the key `{key:.80}` is repeated")));
                return Err(de::Error::custom("repeated key"));
            }
            entries.insert(key, map.next_value_seed(self.child())?);
        }
        let merged = match entries.remove("<<") {
            Some(Value::Array(mappings)) => mappings,
            other => other.into_iter().collect(),
        };
        for mapping in merged {
            let Value::Object(defaults) = mapping else {
                return Err(de::Error::custom("`<<` merges something that is not a mapping"));
            };
            for (key, value) in defaults {
                entries.entry(key).or_insert(value);
            }
        }
        Ok(entries.into())
    }
}
