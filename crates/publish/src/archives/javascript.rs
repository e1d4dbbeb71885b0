//! JSON as JavaScript, and its type in TypeScript. A member that is null is left out of both.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

/// The keys whose values get literal types, so that a misspelt value is an error.
const EXACT_KEYS: [&str; 6] =
    ["language", "colorSpace", "hlslName", "count", "keywords", "features"];

#[derive(Default)]
pub struct JsModule {
    pub code: String,
    /// The module's TypeScript declarations.
    pub types: String,
}

/// The values of the key `code`. Several stages often share one long text, which is then written once.
#[derive(Default)]
pub struct SharedTexts<'v>(Vec<&'v Value>);

impl<'v> SharedTexts<'v> {
    pub fn literal(&mut self, value: &'v Value) -> String {
        match value {
            Value::Object(members) => {
                let members = present(members).map(|(key, member)| {
                    let is_text = key == "code" && member.is_string();
                    let member = if is_text { self.name_of(member) } else { self.literal(member) };
                    format!("{}:{member}", Value::from(key.as_str()))
                });
                format!("{{{}}}", Vec::from_iter(members).join(","))
            }
            Value::Array(elements) => {
                let elements = Vec::from_iter(elements.iter().map(|it| self.literal(it)));
                format!("[{}]", elements.join(","))
            }
            plain => plain.to_string(),
        }
    }

    fn name_of(&mut self, text: &'v Value) -> String {
        let index = self.0.iter().position(|known| *known == text).unwrap_or_else(|| {
            self.0.push(text);
            self.0.len() - 1
        });
        format!("$$text{index}")
    }

    pub fn declarations(&self) -> String {
        let texts = self.0.iter().enumerate();
        texts.map(|(index, text)| format!("const $$text{index} = {text};\n")).collect()
    }
}

fn present(members: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    members.iter().filter(|(_, member)| !member.is_null())
}

pub fn type_of(value: &Value) -> String {
    spell_type(value, false)
}

fn spell_type(value: &Value, is_exact: bool) -> String {
    match value {
        Value::Object(members) => {
            let members = present(members).map(|(key, member)| {
                let ty = spell_type(member, EXACT_KEYS.contains(&&**key));
                format!("readonly {}: {ty};\n", Value::from(key.as_str()))
            });
            format!("{{\n{}}}", String::from_iter(members))
        }
        Value::Array(elements) if elements.is_empty() => "readonly never[]".to_owned(),
        Value::Array(elements) => {
            let types = BTreeSet::from_iter(elements.iter().map(|it| spell_type(it, is_exact)));
            format!("readonly ({})[]", Vec::from_iter(types).join(" | "))
        }
        Value::Bool(_) => "boolean".to_owned(),
        Value::Number(_) if !is_exact => "number".to_owned(),
        Value::String(_) if !is_exact => "string".to_owned(),
        exact => exact.to_string(),
    }
}
