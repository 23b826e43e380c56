//! Reads a capture that someone else wrote. A field that would be dropped is refused.

use aeromd_core::stored;
use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::Value;

use crate::{Capture, ChangedFile, Commit, Item, Link};

impl Capture {
    /// Reads a capture that is to be imported. A stored one is read with `Deserialize`, which
    /// passes over the fields of a later release.
    ///
    /// # Errors
    /// A message that names what does not fit, and for an unknown field the nearest known one.
    pub fn from_import(json: &Value) -> Result<Self, String> {
        check_fields::<Self>(json, "the snapshot")?;
        for (place, item) in list(json, "items").iter().enumerate() {
            let place = format!("`items[{place}]`");
            check_fields::<Item>(item, &place)?;
            for (name, check) in [
                ("links", check_fields::<Link> as fn(&Value, &str) -> _),
                ("files", check_fields::<ChangedFile>),
                ("commits", check_fields::<Commit>),
            ] {
                let place = format!("one of the `{name}` of {place}");
                list(item, name).iter().try_for_each(|it| check(it, &place))?;
            }
        }
        stored::from_json(json)
    }
}

fn list<'a>(json: &'a Value, name: &str) -> &'a [Value] {
    json[name].as_array().map_or(&[], Vec::as_slice)
}

fn check_fields<T: DeserializeOwned>(json: &Value, place: &str) -> Result<(), String> {
    let mut known: &[&str] = &[];
    // It always fails, once it has noted the fields.
    T::deserialize(FieldNames(&mut known)).ok();
    let mut given = json.as_object().into_iter().flat_map(|it| it.keys());
    let Some(unknown) = given.find(|it| !known.contains(&it.as_str())) else { return Ok(()) };
    let likeness = |name: &str| strsim::jaro_winkler(&unknown.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&"");
    Err(format!(
        "{place} has the unknown field `{unknown}`; leave it out, or use the nearest, `{nearest}`"
    ))
}

/// Learns the names that a struct takes from its own `Deserialize`, so that no second list can drift.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("there is no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
