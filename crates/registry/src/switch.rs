//! A macro that goes on choosing code in the GLSL, as `registry.json` lists it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub name: String,
    /// In rising order. Without any, what counts is whether it is defined.
    pub values: Vec<i32>,
    /// What it is where the consumer does not define it. None is undefined.
    pub default: Option<i32>,
    /// It has no values, but the HLSL would take 0 otherwise than 1, so defining it as 0 is an error.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rejects_zero: bool,
}
