use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::DeserializeOwned;

use super::{Data, DataError, Literal, Value, inside_quotes};

/// What `tsc` and editors accept beyond JSON.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads JSON that can have comments and trailing commas into a type. An empty text is null.
///
/// # Errors
/// If the text is not valid, or does not fit the type.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, DataError> {
    jsonc_parser::parse_to_serde_value(text, &OPTIONS).map_err(|error| refusal(&error))
}

pub(super) fn read(text: &str) -> Data {
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS) {
        Ok(parsed) => {
            let value = parsed.value.map(|it| literal(text, it)).unwrap_or_default();
            Data { value, error: None }
        }
        Err(error) => Data { value: Literal::default(), error: Some(refusal(&error)) },
    }
}

fn refusal(error: &ParseError) -> DataError {
    DataError::new(error, error.range().start)
}

/// The parser limits the nesting, so this recursion is safe.
fn literal(text: &str, node: ast::Value<'_>) -> Literal {
    let span = inside_quotes(text, node.start()..node.end());
    let value = match node {
        ast::Value::StringLit(string) => Value::Text(string.value.into()),
        ast::Value::NumberLit(number) => Value::Text(number.value.into()),
        ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
        ast::Value::NullKeyword(_) => Value::Absent,
        ast::Value::Array(list) => {
            Value::List(list.elements.into_iter().map(|it| literal(text, it)).collect())
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter();
            Value::Table(
                members.map(|it| (it.name.into_string(), literal(text, it.value))).collect(),
            )
        }
    };
    Literal { value, span }
}
