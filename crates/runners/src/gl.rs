//! Shaders in a WebGL 2 context. `gl.js` is the other half.

use std::collections::BTreeMap;
use std::time::Duration;

use model::program::Stage;
use serde_json::json;

use crate::drawing::{Drawing, Interface, Pictures};
use crate::tab::ScriptTab;
use crate::texture::Texture;
use crate::words::encode;
use crate::{Compiled, Error};

/// This is what a consumer writes before it includes a library.
pub const PRECISION: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

/// This is the width of the input texture and of the target of [`Gl::run`].
pub const ROW: usize = 1024;

/// A `float`, `vec2`, `vec3` or `vec4` to compute in a fragment shader.
///
/// The uniform `shaderport_zero` is 0.0: adding it keeps the compiler from folding an argument.
/// A sampler uniform whose name starts with `ramp` has the texture that `gl.js` describes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expression<'a> {
    /// This text stands before the library.
    pub defines: &'a str,
    /// These statements run before the expression.
    pub setup: &'a str,
    pub glsl: &'a str,
}

pub struct Gl {
    tab: ScriptTab,
}

impl Gl {
    pub fn start() -> Result<Gl, Error> {
        let script = concat!(include_str!("gl_drawing.js"), include_str!("gl.js"));
        Ok(Gl { tab: ScriptTab::start("WebGL 2", script)? })
    }

    /// Sets how long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.tab.limit = limit;
    }

    /// Compiles a whole shader, from its `#version` line on.
    pub fn compile(&mut self, stage: Stage, source: &str) -> Compiled {
        self.tab.compile("compileOnly", json!([stage == Stage::Vertex, source]))
    }

    /// Returns the expression's value, padded with zeros. Where it discards, every component is zero.
    pub fn evaluate(&mut self, library: &str, expression: Expression<'_>) -> Compiled<[f32; 4]> {
        Ok(self.evaluate_each(library, &[expression], &BTreeMap::new())?.map(|values| values[0]))
    }

    /// Evaluates several expressions in one shader, which has the first one's `defines`. It first sets
    /// uniforms by name, as a consumer does. A matrix is given by columns.
    pub fn evaluate_each(
        &mut self,
        library: &str,
        expressions: &[Expression<'_>],
        uniforms: &BTreeMap<String, Vec<f32>>,
    ) -> Compiled<Vec<[f32; 4]>> {
        let defines = expressions.first().map_or("", |first| first.defines);
        let mut source = format!(
            "{PRECISION}\
             uniform float shaderport_zero;
             uniform int shaderport_chosen;
             out uvec4 shaderport_result;
             void shaderport_put(vec4 v) {{ shaderport_result = floatBitsToUint(v); }}
             void shaderport_put(vec3 v) {{ shaderport_put(vec4(v, 0.0)); }}
             void shaderport_put(vec2 v) {{ shaderport_put(vec4(v, 0.0, 0.0)); }}
             void shaderport_put(float v) {{ shaderport_put(vec4(v, 0.0, 0.0, 0.0)); }}
             {defines}\n#line 1\n{library}\n#line 1\nvoid main() {{ "
        );
        for (number, Expression { setup, glsl, .. }) in expressions.iter().enumerate() {
            source += &format!(
                "if (shaderport_chosen == {number}) {{ {setup}\nshaderport_put({glsl}\n); }}\n"
            );
        }
        if let Err(log) = self.load(&(source + "}\n"))? {
            return Ok(Err(log));
        }
        self.tab.call("setUniforms", json!([Vec::from_iter(uniforms)]))?;
        let mut values = Vec::new();
        for number in 0..expressions.len() {
            self.tab.call("setUniform", json!(["shaderport_chosen", [number]]))?;
            let words = self.run(&[0], 1)?;
            values.push(std::array::from_fn(|index| f32::from_bits(words[index])));
        }
        Ok(Ok(values))
    }

    /// Makes a fragment shader with one `uvec4` output the one that [`Gl::run`] runs.
    pub fn load(&mut self, fragment: &str) -> Compiled {
        self.tab.compile("loadShaders", json!([fragment]))
    }

    /// Makes two whole shaders the program that [`Gl::draw`] draws with.
    pub fn link(&mut self, vertex: &str, fragment: &str) -> Compiled {
        self.tab.compile("loadShaders", json!([fragment, vertex]))
    }

    /// Sets uniforms of the loaded program by name, such as `lights[1].colour`, and ignores those that
    /// it does not use.
    pub fn set_uniforms(&mut self, uniforms: &[(String, Vec<f64>)]) -> Result<(), Error> {
        self.tab.call("setUniforms", json!([uniforms])).map(drop)
    }

    pub fn draw(&mut self, interface: &Interface, drawing: &Drawing) -> Result<Pictures, Error> {
        let words = self.tab.words("drawWithGl", json!([interface.describe(), drawing]))?;
        Ok(drawing.pictures(&words, true))
    }

    /// Binds the loaded shader's sampler of that name, if it uses one. It blends texels and levels, and
    /// clamps. A comparison passes where the reference is at most the depth.
    pub fn set_texture(&mut self, name: &str, texture: &Texture) -> Result<(), Error> {
        self.tab.call("setTexture", json!([name, texture])).map(drop)
    }

    /// Draws at least `pixels` pixels, in rows of [`ROW`], and gives the four words of each.
    ///
    /// The shader's `usampler2D` holds `input`, one word a texel, in rows of [`ROW`].
    pub fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error> {
        self.tab.words("drawPixels", json!([encode(input), pixels, ROW]))
    }
}
