//! Draws with a program's two functions, each compiled to DXIL as the entry point that it is.

mod legacy;
mod signatures;

use model::program::{Conventions, Stage};
use rspirv::binary::Assemble;
use runners::drawing::Pictures;

use super::guard::{StatusGuard, Watch};
use super::{Reference, driver_fault, interface, loaders};
use crate::harness::{Fault, PATIENCE};
use crate::plan::{ProgramPlan, Scene};
pub use signatures::RenderTarget;

impl Reference<'_> {
    /// Links both stages, and returns the components that the pixel function writes. `is_like_gl` says that the side
    /// under test draws its rows from the bottom, and clips depth at -w. The reference then draws from the bottom too,
    /// since a coarse derivative is that of a block's first row.
    pub fn link(
        &mut self,
        subject: &ProgramPlan,
        is_like_gl: bool,
    ) -> Result<Vec<RenderTarget>, Fault> {
        let (texts, program, mut resources) = (self.texts, subject.program, Vec::new());
        let (around, mut editors) = (loaders::around(texts, &subject.values, 0, false), Vec::new());
        for (stage, profile) in Stage::ALL.into_iter().zip(["vs_6_6", "ps_6_6"]) {
            let entry = &program.shader(stage).hlsl_name;
            let mut editor = self.compile(&around, (profile, entry), |source| match stage {
                Stage::Vertex => source,
                Stage::Pixel => legacy::with_system_outputs(&source, entry, &texts.prefix),
            })?;
            let known = subject.values.resources();
            interface::bind_resources(&mut editor, texts, known, &[], &mut resources)?;
            interface::simplify_header(&mut editor);
            if let Some(source) = editor.named(&texts.named("$source")) {
                interface::bind(&mut editor, source, 0);
            }
            let guard = StatusGuard::new(&mut editor, Watch::Threads, false);
            self.correct(&mut editor, &guard, false);
            editors.push(editor);
        }
        let [vertex, pixel] = &mut editors[..] else { unreachable!("there are two stages") };
        let written = signatures::connect(vertex, pixel, program)?;
        match program.conventions {
            Conventions::Direct3D if is_like_gl => signatures::count_y_from_the_top(pixel),
            Conventions::Native if is_like_gl => signatures::clip_depth_as_gl(vertex),
            Conventions::Direct3D | Conventions::Native => {}
        }
        let modules: Vec<Vec<u32>> = editors.into_iter().map(|it| it.finish().assemble()).collect();
        self.vulkan.set_limit(PATIENCE);
        let shaders = [&modules[0][..], &modules[1]];
        self.vulkan
            .link(shaders, resources, Some(&subject.interface), is_like_gl)
            .map_err(driver_fault)?;
        self.vulkan.set_limit(texts.job.limit);
        Ok(written)
    }

    pub fn draw(&mut self, scene: &Scene) -> Result<Pictures, Fault> {
        self.vulkan.draw(&scene.drawing, &scene.uniforms.concat()).map_err(driver_fault)
    }
}
