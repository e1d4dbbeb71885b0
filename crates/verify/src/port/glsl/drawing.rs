//! Draws with a program in WebGL 2, where a host sets each uniform by its name.

use runners::drawing::Pictures;
use runners::{Compiled, Error, Gl, Lease};

use super::set_textures;
use crate::plan::{ProgramPlan, SIZE, Scene, UniformPiece, pieces, value_of};
use crate::port::engine::Canvas;

impl Canvas for Lease<'_, Gl> {
    fn link(&mut self, [vertex, pixel]: [&str; 2], subject: &ProgramPlan) -> Compiled {
        let linked = Gl::link(self, vertex, pixel)?;
        if linked.is_ok() {
            set_textures(self, subject.values.resources(), str::to_owned)?;
        }
        Ok(linked)
    }

    fn draw(&mut self, subject: &ProgramPlan, scene: &Scene) -> Result<Pictures, Error> {
        let setting = |UniformPiece { path, scalar, words }| {
            (path, words.into_iter().map(|word| value_of(scalar, word)).collect())
        };
        let values = subject.values.slots.iter().zip(&scene.uniforms);
        let values = values.flat_map(|(slot, words)| pieces(&slot.shape, words, &slot.target_name));
        let height = subject.program.target_height.clone().map(|name| (name, vec![SIZE.into()]));
        self.set_uniforms(&Vec::from_iter(values.map(setting).chain(height)))?;
        Gl::draw(self, &subject.interface, &scene.drawing)
    }
}
