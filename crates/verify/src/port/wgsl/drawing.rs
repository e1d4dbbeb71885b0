//! Draws with a program in WebGPU, where a host fills each buffer at the registry's offsets.

use std::collections::BTreeMap;

use model::program::Stage;
use runners::drawing::Pictures;
use runners::gpu::{Bound, Resource};
use runners::{Compiled, Error};

use super::GpuTab;
use crate::plan::{ProgramPlan, Scene, uniform_buffers};
use crate::port::engine::Canvas;

impl Canvas for GpuTab<'_> {
    fn link(&mut self, sources: [&str; 2], subject: &ProgramPlan) -> Compiled {
        let mut resources = BTreeMap::new();
        for uniform in &subject.uniforms {
            let Some(binding) = &uniform.binding else { continue };
            let opaque =
                subject.values.resources().find(|it| it.target_name == uniform.target_name);
            let buffer = binding.placement.as_ref();
            let buffer = buffer.map(|it| Resource::Uniforms(vec![0; it.buffer_size as usize / 4]));
            let resource = buffer.or(opaque.map(|it| it.bound()));
            resources.extend(resource.map(|it| ((binding.group, binding.binding), it)));
        }
        let bound = |((group, binding), resource)| Bound { group, binding, resource };
        let stages = Stage::ALL.map(|stage| {
            let entry_point = subject.program.shader(stage).entry_point.as_deref();
            (sources[stage as usize], entry_point.unwrap_or_default())
        });
        self.gpu.link(stages, &Vec::from_iter(resources.into_iter().map(bound)), &subject.interface)
    }

    fn draw(&mut self, subject: &ProgramPlan, scene: &Scene) -> Result<Pictures, Error> {
        let buffers = uniform_buffers(&subject.uniforms, &subject.values, &scene.uniforms);
        for ((group, binding), words) in buffers {
            self.gpu.set_uniforms(group, binding, &words)?;
        }
        self.gpu.draw(&subject.interface, &scene.drawing)
    }
}
