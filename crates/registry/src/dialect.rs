//! How a target's language is written, for the code that handles a finished translation.

use std::collections::HashSet;

use model::Type;
use model::options::Language;

use crate::Library;

/// A target's way of writing. Code outside the targets asks this, and never tests the [`Language`].
pub trait Dialect: Sync + std::fmt::Debug {
    fn language(&self) -> Language;

    /// The language's name for prose, with its version where that matters: `GLSL ES 3.00`.
    fn title(&self) -> &'static str;

    /// With a preprocessor, the consumer may set macros and switches, and declarations have guards.
    /// Without one, a capacity is only a constant, and no name may be declared twice.
    fn has_preprocessor(&self) -> bool;

    /// The macro that a vertex shader defines first, to hide what only a fragment shader may hold.
    fn vertex_macro(&self) -> Option<&'static str> {
        None
    }

    /// What a package's README says about the lines that must come before the parts.
    fn advice(&self) -> &'static str {
        ""
    }

    /// Whether WebGL runs the language, so that a page can draw its previews.
    fn runs_in_webgl(&self) -> bool {
        false
    }

    /// Whether WESL's linker reads the language.
    fn is_wesl(&self) -> bool {
        false
    }

    /// A type as the language writes it, such as `vec3[4]` or `array<vec3f, 4>`.
    fn spell(&self, ty: &Type) -> String;

    /// The inverse of [`spell`](Dialect::spell).
    fn read_type(&self, text: &str) -> Option<Type>;

    /// A name with its type, such as `vec3 sites[4]` or `sites: array<vec3f, 4>`.
    fn declare(&self, ty: &Type, name: &str) -> String;

    /// A declaration of a uniform that is left to the consumer. `binding` is a number that is free.
    fn stand_in(&self, name: &str, ty: &Type, binding: usize) -> String;

    /// The whole lines with which a shader starts, before it includes any part.
    fn preamble(&self, _is_vertex: bool) -> String {
        String::new()
    }

    /// A complete shader, whose entry point follows `declarations` and runs `body`.
    fn shader(&self, is_vertex: bool, declarations: &str, body: &str) -> String;
}

impl Library {
    /// What a shader must declare before the parts, on one line.
    pub fn extern_uniforms(&self, dialect: &dyn Dialect) -> String {
        // A uniform that switches change has several entries, and the first is the default setting's.
        let mut seen = HashSet::new();
        let externs =
            self.uniforms.iter().filter(|it| it.is_extern && seen.insert(&it.target_name));
        // These numbers lie past the library's own bindings, in whichever group those are.
        let bindings = self.uniforms.iter().filter_map(|uniform| uniform.binding.as_ref());
        (externs.zip(bindings.map(|it| it.binding as usize + 1).max().unwrap_or(0)..))
            .map(|(uniform, free)| dialect.stand_in(&uniform.target_name, &uniform.ty, free) + " ")
            .collect()
    }
}
