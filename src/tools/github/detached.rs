use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// A `T` that became JSON early, since it borrows from what does not outlive the call. Its
/// lifetime can be written as `'static`.
#[derive(JsonSchema)]
#[schemars(inline, with = "T", bound = "T: JsonSchema")]
pub(super) struct Detached<T>(Value, PhantomData<fn(T)>);

impl<T: Serialize> Detached<T> {
    pub(super) fn new(borrowing: T) -> Self {
        Self(json!(borrowing), PhantomData)
    }
}

impl<T> Serialize for Detached<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
