//! A macro that goes on choosing code in the GLSL, as `registry.json` lists it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub name: String,
    /// The values in rising order. Without any, what counts is whether the macro is defined.
    pub values: Vec<i32>,
    /// The macro's value where the consumer does not define it. None means that it stays undefined.
    pub default: Option<i32>,
    /// Whether defining the macro as 0 is an error. That is so for a switch without values whose
    /// HLSL treats 0 differently from 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rejects_zero: bool,
    /// A set of macros of which at most one is defined. `name` is the first of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// The keyword that holds where the consumer defines none, which is the first of `keywords`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_keyword: Option<String>,
}

impl Switch {
    /// The macros that a consumer may define for this switch.
    pub fn macros(&self) -> impl Iterator<Item = &str> {
        let own = self.keywords.is_empty().then_some(&self.name);
        own.into_iter().chain(&self.keywords).map(String::as_str)
    }
}

/// Which variant of which program a program is, in a language that has no preprocessor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The name of the default variant's program.
    pub of: String,
    /// The keywords that are on.
    pub keywords: Vec<String>,
}
