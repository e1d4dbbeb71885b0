//! A setting that may differ between the targets.

use std::collections::BTreeMap;

use model::options::Language;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// `matrices = "rows"`, or `matrices = { glsl = "rows" }`. A target that is left out has the default.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum PerTarget<T> {
    All(T),
    Each(BTreeMap<Language, T>),
}

impl<T: Copy + Default> PerTarget<T> {
    pub fn of(&self, language: Language) -> T {
        match self {
            PerTarget::All(value) => *value,
            PerTarget::Each(values) => values.get(&language).copied().unwrap_or_default(),
        }
    }
}

impl<T: Default> Default for PerTarget<T> {
    fn default() -> Self {
        PerTarget::All(T::default())
    }
}

// A derived `untagged` would not say which words are allowed.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for PerTarget<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = match toml::Value::deserialize(deserializer)? {
            toml::Value::Table(each) => each.try_into().map(PerTarget::Each),
            word => word.try_into().map(PerTarget::All),
        };
        read.map_err(|error| D::Error::custom(error.message()))
    }
}
