//! What the host supplies to a library, as `registry.json` lists it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use model::Type;

/// A global without `static`, a member of a `cbuffer`, a `ConstantBuffer<T>` or a global texture.
///
/// One HLSL global can have several entries: one for each texture inside a struct, and in GLSL one
/// for each sampler through which a texture is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uniform {
    /// The qualified name, followed for a texture inside a struct by its members: `sky::clouds.image`.
    pub hlsl_name: String,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    pub part: String,
    pub file: String,
    pub line: u32,
    /// The global's type as it is declared: `half3`, `ConstantBuffer<Light>`, `Texture2D<float>`,
    /// `sampler2D`.
    pub hlsl_type: String,
    /// The qualified name of the HLSL type, or of its elements, if that is an enum. The target has an integer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hlsl_enum: Option<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The `cbuffer` that the uniform is a member of. A `ConstantBuffer<T>` is its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cbuffer: Option<String>,
    /// The components of the initialiser, in the order of `type`, with 0 and 1 for booleans. Nothing
    /// sets them: as in Direct3D, that is left to the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Vec<f64>>,
    /// The sampler through which this texture is read. None where it is only loaded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampler: Option<Sampler>,
    /// In WGSL, where the host binds the uniform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<Binding>,
    /// What a buffer or a writable texture holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<crate::Memory>,
    /// Whether the consumer declares the uniform.
    #[serde(rename = "extern", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extern: bool,
    pub comment: String,
    /// The `#if` condition on the switches under which this entry holds. None means always.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub group: u32,
    pub binding: u32,
    /// Where the value lies in its buffer. None for a texture or a sampler.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
}

/// Where a value lies in the buffer at its binding. Offsets and sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The place in the buffer's variable that holds the value's first byte, such as `perFrame.time`.
    pub path: String,
    /// The type of that place. A `bool` is stored as a `u32`, and an array's narrow elements are widened.
    pub stored_type: Type,
    pub offset: u32,
    pub size: u32,
    /// For a struct or an array of them, the offset of each member of the first, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub members: BTreeMap<String, u32>,
    /// Where each of the value's numbers lies. That is all that a host needs in order to write the value.
    #[serde(default)]
    pub numbers: Vec<Numbers>,
    pub buffer_size: u32,
    /// The struct of the buffer's variable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer_type: Option<Type>,
}

/// Where the numbers of a uniform lie. A struct has one of these for each member that is no struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbers {
    /// The members that lead to the numbers, without any index: `lamp.power`. Empty for the uniform itself.
    pub path: String,
    /// The type of each number: a scalar, which takes four bytes.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The offset of the first number in the buffer.
    pub offset: u32,
    /// A count and a stride for each index on the way to one number: those of arrays, a matrix's
    /// two in the order of its type, and a vector's.
    pub axes: Vec<[u32; 2]>,
    /// For a bit field, its lowest bit and its width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<[u32; 2]>,
}

impl Numbers {
    /// The byte at which each number lies. The last index runs fastest.
    pub fn offsets(&self) -> Vec<u32> {
        let stepped = |bytes: Vec<u32>, &[count, stride]: &[u32; 2]| {
            let along = |byte: u32| (0..count).map(move |index| byte + index * stride);
            bytes.into_iter().flat_map(along).collect()
        };
        self.axes.iter().fold(vec![self.offset], stepped)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    /// The name, written as [`Uniform::hlsl_name`] is. A `sampler2D` has the texture `t` and the sampler `s`.
    pub hlsl_name: String,
    /// The state that the source gives the sampler, such as `AddressU` = `Clamp`. The host applies it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub state: BTreeMap<String, String>,
    /// Whether WebGPU needs a `non-filtering` sampler, as it reads integers, or depths without comparing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub non_filtering: bool,
}

/// A texture or sampler that a struct parameter holds in HLSL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldResource {
    /// The members that lead to the texture or sampler, such as `layer.image`.
    pub hlsl_path: String,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    #[serde(rename = "type")]
    pub ty: Type,
}
