//! The format that the user chooses for a writable texture.

use std::str::FromStr;

use model::options::NamePattern;
use serde::{Deserialize, Serialize};
use wgsl::Format;

/// The format of the textures that a pattern matches, written `NAME=FORMAT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TextureFormat {
    pub textures: NamePattern,
    pub format: Format,
}

impl FromStr for TextureFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<TextureFormat, String> {
        let Some((name, format)) = text.split_once('=') else {
            return Err(format!(
                "expected NAME=FORMAT, such as Result=rgba8unorm, but found `{text}`"
            ));
        };
        let unknown = || {
            let known = Vec::from_iter(Format::all().map(|format| format.name)).join(", ");
            format!("`{format}` is none of WebGPU's storage formats: {known}")
        };
        Ok(TextureFormat {
            textures: name.trim().into(),
            format: Format::named(format.trim()).ok_or_else(unknown)?,
        })
    }
}

impl TryFrom<String> for TextureFormat {
    type Error = String;

    fn try_from(text: String) -> Result<TextureFormat, String> {
        text.parse()
    }
}

impl From<TextureFormat> for String {
    fn from(choice: TextureFormat) -> String {
        format!("{}={}", choice.textures.as_str(), choice.format.name)
    }
}
