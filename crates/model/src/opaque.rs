//! The types of textures and samplers.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Memory, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Opaque {
    Texture(Texture),
    /// A texture that comparisons read, for a target that gives it a type of its own.
    Depth(Shape),
    /// `compares` is true for a `SamplerComparisonState`.
    Sampler {
        compares: bool,
    },
    /// A texture together with its sampler, for a target that cannot keep them apart.
    Combined {
        texture: Texture,
        compares: bool,
    },
    /// A buffer or a writable texture as a value, until each use is traced to the global that it means.
    Memory(Memory),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Texture {
    pub shape: Shape,
    pub texel: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
    Buffer,
}

/// Each shape with its name, the components of a coordinate, and those of its size, in the order
/// of the enum. Both counts include an array's layer.
const SHAPES: [(Shape, &str, u8, u8); 10] = [
    (Shape::D1, "1D", 1, 1),
    (Shape::D1Array, "1DArray", 2, 2),
    (Shape::D2, "2D", 2, 2),
    (Shape::D2Array, "2DArray", 3, 3),
    (Shape::D2Multisampled, "2DMS", 2, 2),
    (Shape::D2MultisampledArray, "2DMSArray", 3, 3),
    (Shape::D3, "3D", 3, 3),
    (Shape::Cube, "Cube", 3, 2),
    (Shape::CubeArray, "CubeArray", 4, 3),
    (Shape::Buffer, "Buffer", 1, 1),
];

impl Shape {
    pub fn named(text: &str) -> Option<Shape> {
        SHAPES.iter().find(|(_, name, ..)| *name == text).map(|&(shape, ..)| shape)
    }

    /// What follows `Texture` in HLSL, such as `2DArray`.
    pub fn name(self) -> &'static str {
        let (_, name, ..) = SHAPES[self as usize];
        name
    }

    pub fn has_layers(self) -> bool {
        self.name().ends_with("Array")
    }

    pub fn coordinate_width(self) -> u8 {
        let (.., width, _) = SHAPES[self as usize];
        width
    }

    pub fn size_width(self) -> u8 {
        let (.., width) = SHAPES[self as usize];
        width
    }
}

impl Opaque {
    /// Every texture and sampler that is not [`Opaque::Combined`].
    pub fn separate() -> impl Iterator<Item = Opaque> {
        let of_shape = |&(shape, ..): &(Shape, &str, u8, u8)| {
            let texels = [Scalar::Float, Scalar::Int, Scalar::Uint].into_iter();
            let textures = texels.map(move |texel| Opaque::Texture(Texture { shape, texel }));
            textures.chain([Opaque::Depth(shape), Opaque::Memory(Memory::Texture(shape))])
        };
        let samplers = [false, true].map(|compares| Opaque::Sampler { compares });
        SHAPES.iter().flat_map(of_shape).chain(samplers)
    }

    pub(crate) fn named(name: &str) -> Option<Opaque> {
        let (name, compares) =
            name.strip_suffix("Shadow").map_or((name, false), |bare| (bare, true));
        let (texel, name) = match name.split_at_checked(1)? {
            _ if name == "sampler" => return Some(Opaque::Sampler { compares }),
            ("i", rest) => (Scalar::Int, rest),
            ("u", rest) => (Scalar::Uint, rest),
            _ => (Scalar::Float, name),
        };
        let (kind, shape) = name.split_at_checked("texture".len())?;
        let texture = Texture { shape: Shape::named(shape)?, texel };
        match kind {
            "texture" if compares => Some(Opaque::Depth(texture.shape)),
            "texture" => Some(Opaque::Texture(texture)),
            "sampler" => Some(Opaque::Combined { texture, compares }),
            _ => None,
        }
    }

    pub fn texture(self) -> Option<Texture> {
        match self {
            Opaque::Texture(texture) | Opaque::Combined { texture, .. } => Some(texture),
            Opaque::Depth(shape) => Some(Texture { shape, texel: Scalar::Float }),
            Opaque::Sampler { .. } | Opaque::Memory(_) => None,
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, Opaque::Sampler { compares: true } | Opaque::Combined { compares: true, .. })
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = |texture: Texture| match texture.texel {
            Scalar::Int | Scalar::Uint => texture.texel.letter(),
            Scalar::Float | Scalar::Bool => "",
        };
        let shadow = if self.compares() { "Shadow" } else { "" };
        match *self {
            Opaque::Texture(it) => write!(f, "{}texture{}", prefix(it), it.shape.name()),
            Opaque::Depth(shape) => write!(f, "texture{}Shadow", shape.name()),
            Opaque::Sampler { .. } => write!(f, "sampler{shadow}"),
            Opaque::Combined { texture, .. } => {
                write!(f, "{}sampler{}{shadow}", prefix(texture), texture.shape.name())
            }
            Opaque::Memory(Memory::Texture(shape)) => write!(f, "image{}", shape.name()),
            Opaque::Memory(_) => f.write_str("buffer"),
        }
    }
}
