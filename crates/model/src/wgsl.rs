//! How WGSL spells a type.

use crate::{Length, Memory, Opaque, Scalar, Shape, Type};

impl Type {
    /// The WGSL spelling, such as `array<vec3f, 4>`.
    pub fn wgsl(&self) -> String {
        let shape_name = |shape: Shape| shape.name().replace("Array", "_array").to_lowercase();
        match self {
            Type::Void => "void".to_owned(),
            Type::Scalar(Scalar::Bool) => "bool".to_owned(),
            Type::Scalar(scalar) => format!("{}32", scalar.letter()),
            Type::Vector(Scalar::Bool, width) => format!("vec{width}<bool>"),
            Type::Vector(scalar, width) => format!("vec{width}{}", scalar.letter()),
            Type::Matrix { rows, columns } => format!("mat{rows}x{columns}f"),
            Type::Array(element, Length::Bound) => format!("array<{}>", element.wgsl()),
            Type::Array(element, length) => format!("array<{}, {length}>", element.wgsl()),
            Type::Struct(name) => name.clone(),
            Type::Opaque(Opaque::Sampler { compares: false }) => "sampler".to_owned(),
            Type::Opaque(Opaque::Sampler { compares: true }) => "sampler_comparison".to_owned(),
            Type::Opaque(Opaque::Memory(Memory::Texture(shape))) => {
                format!("texture_storage_{}", shape_name(*shape))
            }
            Type::Opaque(Opaque::Memory(_)) => "array".to_owned(),
            Type::Opaque(Opaque::Depth(shape)) => format!("texture_depth_{}", shape_name(*shape)),
            Type::Opaque(Opaque::Texture(texture) | Opaque::Combined { texture, .. }) => {
                format!("texture_{}<{}32>", shape_name(texture.shape), texture.texel.letter())
            }
        }
    }
}
