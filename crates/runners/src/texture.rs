//! A texture's contents, for any of the APIs.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tab::encode;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texture {
    pub shape: Shape,
    pub texel: Texel,
    /// It has one dimension. Only Vulkan knows that: a browser takes it as one texel high.
    pub is_line: bool,
    /// The first level's width, height, and number of slices, layers or faces.
    pub size: [u32; 3],
    /// Each level's texels, x running fastest: four words each, or one for a depth.
    pub levels: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Flat,
    Layers,
    Volume,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Texel {
    Float,
    Int,
    Uint,
    Depth,
}

impl Shape {
    /// As the scripts and WebGPU spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Shape::Flat => "2d",
            Shape::Layers => "2d-array",
            Shape::Volume => "3d",
            Shape::Cube => "cube",
        }
    }
}

impl Texel {
    /// As the scripts and WebGPU spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Texel::Float => "float",
            Texel::Int => "sint",
            Texel::Uint => "uint",
            Texel::Depth => "depth",
        }
    }
}

impl Texture {
    /// Only a volume loses slices from level to level.
    pub fn size_at(&self, level: u32) -> [u32; 3] {
        let [width, height, slices] = self.size.map(|length| (length >> level).max(1));
        [width, height, if self.shape == Shape::Volume { slices } else { self.size[2] }]
    }

    /// The `Texture` of the scripts.
    pub(crate) fn describe(&self) -> Value {
        let levels: Vec<String> = self.levels.iter().map(|level| encode(level)).collect();
        json!({ "shape": self.shape.name(), "texel": self.texel.name(), "size": self.size, "levels": levels })
    }
}
