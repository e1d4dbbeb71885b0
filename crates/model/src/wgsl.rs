//! How a WGSL library's registry spells its types and its keys.

use serde_json::Value;

use crate::library::Library;
use crate::{Opaque, Scalar, Shape, Type};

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
            Type::Array(element, length) => format!("array<{}, {length}>", element.wgsl()),
            Type::Struct(name) => name.clone(),
            Type::Opaque(Opaque::Sampler { compares: false }) => "sampler".to_owned(),
            Type::Opaque(Opaque::Sampler { compares: true }) => "sampler_comparison".to_owned(),
            Type::Opaque(Opaque::Depth(shape)) => format!("texture_depth_{}", shape_name(*shape)),
            Type::Opaque(Opaque::Texture(texture) | Opaque::Combined { texture, .. }) => {
                format!("texture_{}<{}32>", shape_name(texture.shape), texture.texel.letter())
            }
        }
    }
}

impl Library {
    /// Declarations that stand in for what the consumer supplies, so that the WGSL can be validated.
    pub fn wgsl_stand_ins(&self) -> String {
        let mut text = String::new();
        for (index, uniform) in
            self.uniforms.iter().enumerate().filter(|(_, uniform)| uniform.is_extern)
        {
            let storage = match uniform.ty {
                Type::Opaque(_) => {
                    format!("@group(0) @binding({}) var", self.uniforms.len() + index)
                }
                _ => "var<private>".to_owned(),
            };
            text += &format!("{storage} {}: {};\n", uniform.glsl_name, uniform.ty.wgsl());
        }
        for function in self.functions.iter().filter(|function| function.is_extern) {
            let (Some(signature), Some(result)) = (&function.glsl_signature, &function.return_type)
            else {
                continue;
            };
            text += &match result {
                Type::Void => format!("{signature} {{}}\n"),
                result => format!("{signature} {{ return {}(); }}\n", result.wgsl()),
            };
        }
        text
    }
}

/// Rewrites a serialised library, whose keys and types are GLSL's.
pub(crate) fn respell(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(respell),
        Value::Object(fields) => {
            for (key, mut field) in std::mem::take(fields) {
                match field.as_str().map(str::parse::<Type>) {
                    Some(Ok(ty)) if ["type", "return_type", "stored_type"].contains(&&*key) => {
                        field = ty.wgsl().into()
                    }
                    _ => respell(&mut field),
                }
                fields.insert(key.replace("glsl_", "wgsl_"), field);
            }
        }
        _ => {}
    }
}
