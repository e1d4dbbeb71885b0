//! Shaders in a WebGL 2 context. `gl.js` is the other half.

use std::time::Duration;

use model::program::Stage;
use serde_json::json;

use crate::drawing::{Drawing, Interface, Pictures};
use crate::gpu::Sampler;
use crate::tab::ScriptTab;
use crate::texture::Texture;
use crate::words::encode;
use crate::{Compiled, Error};

/// The lines that a consumer writes before it includes a library.
pub const PRECISION: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

/// The width of the input texture and of the target of [`Gl::run`].
pub const ROW: usize = 1024;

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

    /// Binds the loaded shader's sampler of that name, if it uses one. Only floats and depths are blended.
    pub fn set_texture(
        &mut self,
        name: &str,
        texture: &Texture,
        sampler: Sampler,
    ) -> Result<(), Error> {
        self.tab.call("setTexture", json!([name, texture, sampler])).map(drop)
    }

    /// Draws at least `pixels` pixels, in rows of [`ROW`], and gives the four words of each.
    ///
    /// The shader's `usampler2D` holds `input`, one word a texel, in rows of [`ROW`].
    pub fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error> {
        self.tab.words("drawPixels", json!([encode(input), pixels, ROW]))
    }
}
