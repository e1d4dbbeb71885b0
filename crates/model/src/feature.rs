//! What HLSL can ask for beyond 32-bit arithmetic and reads of textures. The stages before `lift`
//! find these, and the target says why it has no translation for one.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feature {
    Floats64,
    Integers64,
    Types16,
    Lanes,
    Buffers,
    WritableResources,
    Atomics,
    Barriers,
    GroupShared,
    ResourceArrays,
    /// Multisampled textures, and arrays of cube textures.
    TextureKind,
    SampleClamp,
    GatherOffsets,
    PipelineQueries,
    SpecializationConstants,
    Geometry,
    Tessellation,
    Mesh,
    RayTracing,
    Debugging,
}

impl Feature {
    /// Advice on how to do without the feature.
    pub fn help(self) -> &'static str {
        match self {
            Feature::Floats64 => "use `float`",
            Feature::Integers64 => "use `uint`, or a `uint2` for the two halves",
            Feature::Types16 => {
                "use `half`, `min16int` or `min16uint`, and `f16tof32` and `f32tof16` for the bits"
            }
            Feature::ResourceArrays => "declare each one by itself, or keep all in one buffer",
            Feature::Lanes => "do the exchange outside the library",
            Feature::TextureKind => {
                "use `Texture2D`, `Texture2DArray`, `Texture3D` or `TextureCube`"
            }
            Feature::GatherOffsets => "gather four times",
            Feature::Geometry => {
                "keep the stream in the stage's entry point, and leave that out with a macro"
            }
            Feature::SampleClamp | Feature::Debugging => "leave it out with a macro",
            _ => "pass the values in as parameters, and return the results",
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Feature::Floats64 => "64-bit floats",
            Feature::Integers64 => "64-bit integers",
            Feature::Types16 => "16-bit types",
            Feature::Lanes => "operations across lanes",
            Feature::Buffers => "buffers",
            Feature::WritableResources => "writable buffers and textures",
            Feature::Atomics => "atomic operations",
            Feature::Barriers => "barriers",
            Feature::GroupShared => "`groupshared` variables",
            Feature::ResourceArrays => "arrays of resources",
            Feature::TextureKind => "this kind of texture",
            Feature::SampleClamp => "a clamp or a status argument of `Sample` or `Load`",
            Feature::GatherOffsets => "gathering with an offset for each texel",
            Feature::PipelineQueries => "this query of the pipeline",
            Feature::SpecializationConstants => "specialization constants",
            Feature::Geometry => "geometry shaders",
            Feature::Tessellation => "tessellation",
            Feature::Mesh => "mesh shaders or work graphs",
            Feature::RayTracing => "ray tracing",
            Feature::Debugging => "debugging aids",
        })
    }
}
