//! `probes.toml` as it is written, with the position of each value that may prove wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::Group;

pub const FORMAT: u32 = 1;

/// The file's format. It is read first, so that a later format is named as such and not by its first unknown key.
#[derive(Deserialize)]
pub struct FormatHeader {
    pub format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatrixFile {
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
    pub target: Option<Spanned<OneOrMany>>,
    pub subject: Option<Spanned<OneOrMany>>,
    pub parts: Option<Spanned<Lists>>,
    pub stage: Option<Spanned<OneOrMany>>,
    pub defines: Option<Spanned<Lists>>,
    pub declarations: Option<Spanned<OneOrMany>>,
    pub body: Option<Spanned<OneOrMany>>,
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
    pub error: Option<Spanned<OneOrMany>>,
    pub refusal: Option<Spanned<OneOrMany>>,
    pub present: Option<Spanned<OneOrMany>>,
    pub absent: Option<Spanned<OneOrMany>>,
}

/// The value of a key that takes one text or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum OneOrMany {
    One(String),
    Several(Vec<String>),
}

impl AsRef<[String]> for OneOrMany {
    fn as_ref(&self) -> &[String] {
        match self {
            OneOrMany::One(text) => std::slice::from_ref(text),
            OneOrMany::Several(texts) => texts,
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
