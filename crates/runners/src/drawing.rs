//! Triangles to draw with a vertex shader and a pixel shader, and the pictures that they leave.
//!
//! On every API a clockwise triangle faces the front, nothing is culled or blended, and a pixel
//! keeps the colour and the depth of the last triangle that covers it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::texture::Texel;

/// What a program takes from its vertex buffer, and what it draws into.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    /// The attributes, in the order in which each vertex holds them.
    pub attributes: Vec<Attribute>,
    /// The kind of texel of each colour target, by location.
    pub targets: Vec<Texel>,
    /// A value that is not interpolated must come from the first vertex, as it does outside GL.
    pub has_flat_values: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub location: u32,
    pub component: Texel,
    pub width: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drawing {
    /// The width and the height of the pictures.
    pub size: [u32; 2],
    /// The number of vertices, three for each triangle.
    pub vertices: u32,
    pub instances: u32,
    /// Each vertex's attributes, one vertex after another.
    #[serde(with = "crate::words")]
    pub words: Vec<u32>,
}

/// What a drawing leaves. Each picture has its top row first. Colours start as zeros, and depths as 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    /// Each colour target, with four words for each pixel.
    pub targets: Vec<Vec<u32>>,
    /// The bits of one float for each pixel.
    pub depths: Vec<u32>,
}

impl Interface {
    /// Returns each attribute with its offset in a vertex, and the size of a vertex. Both are in bytes.
    pub(crate) fn layout(&self) -> (Vec<(Attribute, u32)>, u32) {
        let (mut placed, mut stride) = (Vec::new(), 0);
        for &attribute in &self.attributes {
            placed.push((attribute, stride));
            stride += 4 * attribute.width;
        }
        (placed, stride)
    }

    /// Returns the `Interface` of the scripts.
    pub(crate) fn describe(&self) -> Value {
        let (attributes, stride) = self.layout();
        json!({ "attributes": attributes, "stride": stride, "targets": self.targets, "hasFlatValues": self.has_flat_values })
    }
}

impl Drawing {
    /// Reads each target's words and then the depths, whose rows may run from the bottom.
    pub(crate) fn pictures(&self, words: &[u32], is_upside_down: bool) -> Pictures {
        let [width, height] = self.size.map(|length| length as usize);
        let upright = |words: &[u32]| {
            let mut rows: Vec<&[u32]> = words.chunks(words.len() / height).collect();
            if is_upside_down {
                rows.reverse();
            }
            rows.concat()
        };
        let (colours, depths) = words.split_at(words.len() - width * height);
        Pictures {
            targets: colours.chunks(4 * width * height).map(upright).collect(),
            depths: upright(depths),
        }
    }
}
