//! The one writer and reader of `registry.json`.
//!
//! A [`Library`] serialises in no target's spelling, which is how the cache holds it. The file
//! differs from that in two ways: each type is a string in the target's language, and a key such as
//! `{language}_name` reads `glsl_name` or `wgsl_name`.

use std::collections::HashMap;

use model::Type;
use serde::de::Error as _;
use serde_json::Value;

use crate::{Dialect, Library};

/// What a key starts with where the file has the language's name.
const LANGUAGE: &str = "{language}";
/// What follows [`LANGUAGE`] in each key that starts with it.
const TARGET_KEYS: [&str; 2] = ["_name", "_signature"];
/// The keys that hold a type.
const TYPE_KEYS: [&str; 4] = ["type", "return_type", "stored_type", "buffer_type"];
/// The keys that hold a map whose own keys are the user's words.
const MAP_KEYS: [&str; 3] = ["renamed", "members", "state"];
/// The end of the first key of a serialised [`Type`].
const TYPE_TAG: &str = "{type}\": ";

impl Library {
    /// The text of `registry.json`.
    ///
    /// This edits the serialised text, which keeps the order of the keys and builds no tree. A user's
    /// text cannot match: a quote inside a string is escaped, and no name of the user's has a brace.
    pub fn to_json(&self, dialect: &dyn Dialect) -> String {
        let neutral = serde_json::to_string_pretty(self).expect("its keys are strings");
        let (mut text, mut copied) = (String::with_capacity(neutral.len()), 0);
        // A library has thousands of types, but few different ones.
        let mut spellings = HashMap::new();
        for (brace, _) in neutral.match_indices('{') {
            // A brace before this point lies inside a type that has been spelled.
            if brace < copied {
                continue;
            }
            let (before, rest) = (&neutral[..brace], &neutral[brace..]);
            let is_key = |key: &&str| {
                let after = rest.strip_prefix(LANGUAGE).and_then(|rest| rest.strip_prefix(key));
                after.is_some_and(|after| after.starts_with("\": "))
            };
            if TARGET_KEYS.iter().any(is_key) {
                text += &before[copied..];
                text += dialect.language().extension();
                copied = brace + LANGUAGE.len();
            } else if rest.starts_with(TYPE_TAG) {
                let start = before.rfind('{').expect("a key is in an object");
                let mut reader = serde_json::Deserializer::from_str(&neutral[start..]);
                reader.disable_recursion_limit();
                let mut types = reader.into_iter();
                let ty: Type = types.next().and_then(Result::ok).expect("a type was written here");
                text += &before[copied..start];
                text += spellings
                    .entry(ty)
                    .or_insert_with_key(|ty| Value::from(dialect.spell(ty)).to_string());
                copied = start + types.byte_offset();
            }
        }
        text + &neutral[copied..] + "\n"
    }

    /// Reads the `registry.json` of any release.
    pub fn from_json(text: &str, dialect: &dyn Dialect) -> serde_json::Result<Library> {
        let mut value = serde_json::from_str(text)?;
        make_neutral(&mut value, dialect)?;
        serde_json::from_value(value)
    }
}

fn make_neutral(value: &mut Value, dialect: &dyn Dialect) -> serde_json::Result<()> {
    if let Value::Array(elements) = value {
        return elements.iter_mut().try_for_each(|element| make_neutral(element, dialect));
    }
    let Value::Object(fields) = value else { return Ok(()) };
    for key in TARGET_KEYS {
        if let Some(field) = fields.remove(&format!("{}{key}", dialect.language().extension())) {
            fields.insert(format!("{LANGUAGE}{key}"), field);
        }
    }
    for (key, field) in fields {
        match field {
            Value::String(text) if TYPE_KEYS.contains(&key.as_str()) => {
                let unknown = || serde_json::Error::custom(format!("`{text}` is not a type"));
                *field = serde_json::to_value(dialect.read_type(text).ok_or_else(unknown)?)?;
            }
            Value::Object(_) if MAP_KEYS.contains(&key.as_str()) => {}
            _ => make_neutral(field, dialect)?,
        }
    }
    Ok(())
}
