//! How GLSL is written around a finished translation.

use model::Type;
use model::options::Language;
use registry::Dialect;

use crate::guards::VERTEX;

pub const DIALECT: &dyn Dialect = &Spelling;

/// All that a shader needs before it includes a part.
const HEAD: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

/// A consumer's own declarations may also need a precision for each kind of sampler.
const CONSUMER_HEAD: &str = "\
#version 300 es
precision highp float; precision highp int;
precision highp sampler2D; precision highp sampler3D; precision highp samplerCube; precision highp sampler2DArray;
precision highp isampler2D; precision highp isampler3D; precision highp isamplerCube; precision highp isampler2DArray;
precision highp usampler2D; precision highp usampler3D; precision highp usamplerCube; precision highp usampler2DArray;
precision highp sampler2DShadow; precision highp samplerCubeShadow; precision highp sampler2DArrayShadow;
";

#[derive(Debug)]
struct Spelling;

fn stage_line(is_vertex: bool) -> String {
    if is_vertex { format!("#define {VERTEX}\n") } else { String::new() }
}

impl Dialect for Spelling {
    fn language(&self) -> Language {
        Language::Glsl
    }

    fn title(&self) -> &'static str {
        "GLSL ES 3.00"
    }

    fn has_preprocessor(&self) -> bool {
        true
    }

    fn vertex_macro(&self) -> Option<&'static str> {
        Some(VERTEX)
    }

    fn advice(&self) -> &'static str {
        "Put it into a shader after `#version 300 es` and \
         `precision highp float; precision highp int;`, and in a vertex shader after \
         `#define SHADERPORT_VERTEX`. "
    }

    fn runs_in_webgl(&self) -> bool {
        true
    }

    fn spell(&self, ty: &Type) -> String {
        ty.to_string()
    }

    fn read_type(&self, text: &str) -> Option<Type> {
        text.parse().ok()
    }

    fn declare(&self, ty: &Type, name: &str) -> String {
        ty.declare(name)
    }

    fn stand_in(&self, name: &str, ty: &Type, _: usize) -> String {
        let precision = if matches!(ty.innermost(), Type::Opaque(_)) { "highp " } else { "" };
        format!("uniform {precision}{};", ty.declare(name))
    }

    fn preamble(&self, is_vertex: bool) -> String {
        HEAD.to_owned() + &stage_line(is_vertex)
    }

    fn shader(&self, is_vertex: bool, declarations: &str, body: &str) -> String {
        let stage = stage_line(is_vertex);
        format!("{CONSUMER_HEAD}{stage}{declarations}\nvoid main()\n{{\n{body}\n}}\n")
    }
}
