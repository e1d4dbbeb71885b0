//! How WGSL is written around a finished translation.

use model::options::Language;
use model::{Length, Opaque, Scalar, Type};
use registry::{Dialect, Library};

pub const DIALECT: &dyn Dialect = &Spelling;

#[derive(Debug)]
struct Spelling;

impl Dialect for Spelling {
    fn language(&self) -> Language {
        Language::Wgsl
    }

    fn title(&self) -> &'static str {
        "WGSL"
    }

    fn has_preprocessor(&self) -> bool {
        false
    }

    fn is_wesl(&self) -> bool {
        true
    }

    fn spell(&self, ty: &Type) -> String {
        ty.wgsl()
    }

    fn read_type(&self, text: &str) -> Option<Type> {
        if let Some(inside) = text.strip_prefix("array<") {
            let inside = inside.strip_suffix('>')?;
            let Some((element, length)) =
                inside.rsplit_once(", ").filter(|_| !inside.ends_with('>'))
            else {
                return Some(Type::Array(Box::new(self.read_type(inside)?), Length::Bound));
            };
            let length = length.parse().map_or(Length::Capacity(length.to_owned()), Length::Fixed);
            return Some(Type::Array(Box::new(self.read_type(element)?), length));
        }
        let vectors = (1..=4).flat_map(|width| Scalar::ALL.map(|of| Type::with_width(of, width)));
        let matrices =
            (2..=4).flat_map(|rows| [2, 3, 4].map(|columns| Type::Matrix { rows, columns }));
        let others = Opaque::separate().map(Type::Opaque).chain([Type::Void]);
        let built_in = vectors.chain(matrices).chain(others).find(|ty| self.spell(ty) == text);
        built_in.or_else(|| (!text.contains('<')).then(|| Type::Struct(text.to_owned())))
    }

    fn declare(&self, ty: &Type, name: &str) -> String {
        format!("{name}: {}", self.spell(ty))
    }

    fn stand_in(&self, name: &str, ty: &Type, binding: usize) -> String {
        match ty {
            Type::Opaque(_) => {
                format!("@group(0) @binding({binding}) var {};", self.declare(ty, name))
            }
            _ => format!("var<private> {};", self.declare(ty, name)),
        }
    }

    fn shader(&self, is_vertex: bool, declarations: &str, body: &str) -> String {
        let (head, end) = match is_vertex {
            true => ("@vertex fn main() -> @builtin(position) vec4f", "return vec4f();\n"),
            false => ("@fragment fn main()", ""),
        };
        format!("{declarations}\n{head} {{\n{body}\n{end}}}\n")
    }
}

/// Stands in for the uniforms and functions that the consumer supplies, so that the parts validate.
pub fn stand_ins(library: &Library) -> String {
    let mut text = library.extern_uniforms(DIALECT) + "\n";
    for function in library.functions.iter().filter(|function| function.is_extern) {
        text += &match (&function.target_signature, &function.return_type) {
            (Some(signature), Some(Type::Void)) => format!("{signature} {{}}\n"),
            (Some(signature), Some(result)) => {
                format!("{signature} {{ return {}(); }}\n", DIALECT.spell(result))
            }
            _ => continue,
        };
    }
    text
}
