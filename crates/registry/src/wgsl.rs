//! How a WGSL library's registry spells its keys.

use model::Type;
use serde_json::Value;

use super::Library;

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
            text += &format!("{storage} {}: {};\n", uniform.target_name, uniform.ty.wgsl());
        }
        for function in self.functions.iter().filter(|function| function.is_extern) {
            let (Some(signature), Some(result)) =
                (&function.target_signature, &function.return_type)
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
