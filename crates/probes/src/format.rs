//! `probes.toml` as it is written, with the position of each value that may prove wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::Group;

pub const FORMAT: u32 = 1;

/// The file's format. It is read first, so that a later format is named as such and not by its first unknown key.
#[derive(Deserialize)]
pub struct Header {
    pub format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    pub variant: BTreeMap<Spanned<String>, Variant>,
    #[serde(default)]
    pub probe: Vec<Probe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub file: Option<Spanned<String>>,
    pub append: Spanned<String>,
    #[serde(default)]
    pub sentinels: BTreeMap<Spanned<String>, std::num::NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub name: Spanned<String>,
    pub group: Group,
    pub target: Option<Spanned<Texts>>,
    pub subject: Option<Spanned<Texts>>,
    pub parts: Option<Spanned<Lists>>,
    pub stage: Option<Spanned<Texts>>,
    pub defines: Option<Spanned<Lists>>,
    pub declarations: Option<Spanned<Texts>>,
    pub body: Option<Spanned<Texts>>,
    #[serde(default)]
    pub expect: Expect,
}

#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "`expect.error`, `expect.refusal`, `expect.present` or `expect.absent`; \
                 a probe with no `expect` must compile"
)]
pub struct Expect {
    pub error: Option<Spanned<Texts>>,
    pub refusal: Option<Spanned<Texts>>,
    pub present: Option<Spanned<Texts>>,
    pub absent: Option<Spanned<Texts>>,
}

/// The value of a key that takes one text or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Texts {
    One(String),
    Several(Vec<String>),
}

impl AsRef<[String]> for Texts {
    fn as_ref(&self) -> &[String] {
        match self {
            Texts::One(text) => std::slice::from_ref(text),
            Texts::Several(texts) => texts,
        }
    }
}

/// The value of a key that takes one list or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of strings, or a list of such lists")]
pub enum Lists {
    One(Vec<String>),
    Several(Vec<Vec<String>>),
}

impl AsRef<[Vec<String>]> for Lists {
    fn as_ref(&self) -> &[Vec<String>] {
        match self {
            Lists::One(list) => std::slice::from_ref(list),
            Lists::Several(lists) => lists,
        }
    }
}
