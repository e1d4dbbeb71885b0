//! The textures that a case reads. Their contents follow from a seed, and are the same on every side.

use fastrand::Rng;
use model::{Opaque, Scalar};
use runners::gpu::{self, Sampler};
use runners::texture::{Shape, Texel, Texture};

use super::seed::seeded;

/// The width of every texture but a cube. Code often loads at fixed places, such as `uint2(20, 22)`.
const WIDTH: u32 = 64;
const HEIGHT: u32 = 32;
const LEVELS: u32 = 6;

/// A texture or a sampler, as the target has it.
#[derive(Clone, Debug)]
pub struct OpaqueValue {
    /// The HLSL global that is or holds the resource, without its namespaces, and any members that lead to it.
    pub hlsl_path: String,
    pub target_name: String,
    pub ty: Opaque,
    /// A sampler has no contents.
    pub contents: Option<Contents>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contents {
    pub shape: Shape,
    pub texel: Texel,
    /// The texture has one dimension in HLSL.
    pub is_line: bool,
    /// The texture holds what sampling the depth texture of the same seed gives. GLSL needs this second copy of a
    /// texture that is both compared with and read.
    pub mirrors_depth: bool,
    pub seed: u32,
}

impl OpaqueValue {
    /// `name` and `seed` choose the contents.
    pub fn new(ty: Opaque, hlsl_type: &str, name: &str, seed: u64) -> OpaqueValue {
        let contents = ty.texture().map(|texture| Contents {
            shape: shape_of(texture.shape),
            texel: if ty.compares() || matches!(ty, Opaque::Depth(_)) {
                Texel::Depth
            } else {
                texel_of(texture.texel)
            },
            is_line: hlsl_type.contains("1D"),
            mirrors_depth: false,
            seed: seeded(seed, name).u32(..),
        });
        OpaqueValue { hlsl_path: name.to_owned(), target_name: String::new(), ty, contents }
    }

    /// Returns what a runner binds for the resource.
    pub fn bound(&self) -> gpu::Resource {
        let texture = self.contents.map(|contents| gpu::Resource::Texture(contents.texture()));
        texture.unwrap_or_else(|| sampler(self.ty.compares()))
    }
}

pub fn shape_of(shape: model::Shape) -> Shape {
    match shape {
        model::Shape::D3 => Shape::Volume,
        model::Shape::Cube => Shape::Cube,
        shape if shape.has_layers() => Shape::Layers,
        _ => Shape::Flat,
    }
}

pub fn texel_of(scalar: Scalar) -> Texel {
    match scalar {
        Scalar::Int => Texel::Int,
        Scalar::Uint => Texel::Uint,
        Scalar::Float | Scalar::Bool => Texel::Float,
    }
}

/// Every sampler, on every side, blends texels and levels, and clamps.
pub fn sampler(compares: bool) -> gpu::Resource {
    gpu::Resource::Sampler(Sampler { compares, ..Sampler::LINEAR_CLAMP })
}

impl Contents {
    /// Makes the texels. No two levels are related, so a wrong level shows.
    pub fn texture(self) -> Texture {
        let Contents { shape, texel, is_line, mirrors_depth, seed } = self;
        let height = if is_line { 1 } else { HEIGHT };
        let size = match shape {
            Shape::Flat => [WIDTH, height, 1],
            Shape::Layers => [WIDTH, height, 3],
            Shape::Volume => [WIDTH / 2, HEIGHT / 2, 4],
            Shape::Cube => [HEIGHT, HEIGHT, 6],
        };
        let mut texture = Texture { shape, texel, is_line, size, levels: Vec::new() };
        let mut rng = Rng::with_seed(seed.into());
        for level in 0..LEVELS {
            let channels = if texel == Texel::Depth || mirrors_depth { 1 } else { 4 };
            let count = texture.size_at(level).iter().product::<u32>() * channels;
            let word = |_| match texel {
                Texel::Int => rng.i32(-99..100).cast_unsigned(),
                Texel::Uint => rng.u32(..200),
                // Masks are tested for 0 and for 1.
                Texel::Float | Texel::Depth => (1.5 * rng.f32() - 0.25).clamp(0.0, 1.0).to_bits(),
            };
            let words = (0..count).map(word);
            texture.levels.push(match mirrors_depth {
                true => words.flat_map(|depth| [depth, 0, 0, 1f32.to_bits()]).collect(),
                false => words.collect(),
            });
        }
        texture
    }
}
