//! The programs that a build is asked for. Each is a vertex function and a pixel function, with
//! what its container says about how to draw with them.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The program's name, which also names its files.
    pub name: String,
    /// The HLSL name of the vertex function, with its namespaces.
    pub vertex: String,
    pub pixel: String,
    /// The stages that no target has, each with its function. A program with any of them is refused.
    pub other_stages: Vec<(OtherStage, String)>,
    /// The line of the entry file that asks for the program. None if a flag or the manifest asks for it.
    pub line: Option<u32>,
    pub conventions: Conventions,
    pub state: RenderState,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Vertex,
    Pixel,
}

impl Stage {
    pub const ALL: [Stage; 2] = [Stage::Vertex, Stage::Pixel];

    pub fn name(self) -> &'static str {
        match self {
            Stage::Vertex => "vertex",
            Stage::Pixel => "pixel",
        }
    }

    /// The usual ending of a file that holds one such shader, from which glslang takes the stage.
    pub fn extension(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::Pixel => "frag",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherStage {
    Geometry,
    Hull,
    Domain,
}

impl OtherStage {
    pub const ALL: [OtherStage; 3] = [OtherStage::Geometry, OtherStage::Hull, OtherStage::Domain];

    pub fn name(self) -> &'static str {
        match self {
            OtherStage::Geometry => "geometry",
            OtherStage::Hull => "hull",
            OtherStage::Domain => "domain",
        }
    }
}

/// Which way up the HLSL expects its picture, and what range it gives clip depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conventions {
    /// A pixel's y counts from the top, and clip depth runs from 0 to 1.
    #[default]
    Direct3D,
    /// The target's own conventions hold, because the HLSL adapts itself to them through its engine's macros.
    Native,
}

/// Each setting that the container states, such as `cullMode`. The others have their defaults.
pub type RenderState = BTreeMap<String, Setting>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Setting {
    Flag(bool),
    Number(f64),
    Word(String),
    /// A property of the material chooses the value, as in `Cull [_Cull]`.
    Property {
        property: String,
    },
}

/// A uniform or a texture that the container offers to whoever makes a material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Property {
    /// The HLSL name of the uniform or texture.
    pub name: String,
    /// The name that an editor shows.
    pub label: String,
    pub kind: PropertyKind,
    /// The components of a value's default.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub default: Vec<f64>,
    /// The name of a texture's default, such as `white`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_texture: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// The attributes as they are written, without their brackets, such as `Toggle(FOG)`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PropertyKind {
    #[default]
    Float,
    Integer,
    Color,
    Vector,
    Texture2D,
    Texture2DArray,
    Texture3D,
    TextureCube,
    TextureCubeArray,
}

/// Reads `NAME=VERTEX,PIXEL`.
impl FromStr for Program {
    type Err = String;

    fn from_str(text: &str) -> Result<Program, String> {
        let malformed =
            || format!("expected NAME=VERTEX,PIXEL, such as main=VS,PS, but found `{text}`");
        let (name, pair) = text.split_once('=').ok_or_else(malformed)?;
        let (vertex, pixel) = pair.split_once(',').ok_or_else(malformed)?;
        let [name, vertex, pixel] = [name, vertex, pixel].map(|piece| piece.trim().to_owned());
        if name.is_empty() || vertex.is_empty() || pixel.is_empty() || pixel.contains(',') {
            return Err(malformed());
        }
        Ok(Program { name, vertex, pixel, ..Program::default() })
    }
}

impl Serialize for Program {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}={},{}", self.name, self.vertex, self.pixel))
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Program, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
