//! A texture's contents, for any of the APIs. In JSON, the names are as the scripts and WebGPU spell them.

use serde::{Deserialize, Serialize};

use crate::words;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texture {
    pub shape: Shape,
    pub texel: Texel,
    /// The texture has one dimension. Only Vulkan knows that: a browser takes it as one texel high.
    pub is_line: bool,
    /// The first level's width, height, and number of slices, layers or faces.
    pub size: [u32; 3],
    /// Each level's texels, with x running fastest: four words each, or one for a depth.
    #[serde(
        serialize_with = "words::serialize_each",
        deserialize_with = "words::deserialize_each"
    )]
    pub levels: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "2d-array")]
    Layers,
    #[serde(rename = "3d")]
    Volume,
    #[serde(rename = "cube")]
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Texel {
    Float,
    #[serde(rename = "sint")]
    Int,
    Uint,
    Depth,
}

impl Texture {
    /// Makes a texture of one level that holds zeros.
    pub(crate) fn blank(shape: Shape, texel: Texel, size: [u32; 3]) -> Texture {
        let channels = if texel == Texel::Depth { 1 } else { 4 };
        let levels = vec![vec![0; channels * size.iter().product::<u32>() as usize]];
        Texture { shape, texel, is_line: false, size, levels }
    }

    /// Returns a level's size. Only a volume loses slices from level to level.
    pub fn size_at(&self, level: u32) -> [u32; 3] {
        let [width, height, slices] = self.size.map(|length| (length >> level).max(1));
        [width, height, if self.shape == Shape::Volume { slices } else { self.size[2] }]
    }
}
