//! Words as base64 text, in which form they travel to a page or to the Vulkan driver's process.
//! `words.js` is the page's half.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serializer, de};

pub fn encode(words: &[u32]) -> String {
    BASE64_STANDARD.encode(bytemuck::cast_slice(words))
}

fn decode<E: de::Error>(text: String) -> Result<Vec<u32>, E> {
    Ok(bytemuck::pod_collect_to_vec(&BASE64_STANDARD.decode(text).map_err(E::custom)?))
}

pub fn serialize<S: Serializer>(words: &[u32], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&encode(words))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u32>, D::Error> {
    decode(String::deserialize(from)?)
}

pub fn serialize_each<S: Serializer>(runs: &[Vec<u32>], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(runs.iter().map(|words| encode(words)))
}

pub fn deserialize_each<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Vec<u32>>, D::Error> {
    Vec::deserialize(from)?.into_iter().map(decode).collect()
}
