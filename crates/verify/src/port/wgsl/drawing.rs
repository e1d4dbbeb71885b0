//! Draws with a program in WebGPU, where a host fills each buffer at the registry's offsets.

use std::collections::BTreeMap;

use model::program::Stage;
use registry::{Numbers, Placement};
use runners::drawing::Pictures;
use runners::gpu::{Binding, Gpu, Resource};
use runners::{Error, Lease, Log};

use crate::plan::{Piece, Scene, Subject, pieces};
use crate::port::engine::Canvas;

impl Canvas for Lease<'_, Gpu> {
    fn link(&mut self, sources: [&str; 2], subject: &Subject) -> Result<Result<(), Log>, Error> {
        let mut resources = BTreeMap::new();
        for uniform in &subject.uniforms {
            let Some(binding) = &uniform.binding else { continue };
            let opaque =
                subject.values.resources().find(|it| it.target_name == uniform.target_name);
            let buffer =
                binding.placement.as_ref().map(|placement| Resource::Uniforms(zeros(placement)));
            resources.extend(
                buffer
                    .or(opaque.map(|it| it.bound()))
                    .map(|it| ((binding.group, binding.binding), it)),
            );
        }
        let bound = |((group, binding), resource)| Binding { group, binding, resource };
        let stages = Stage::ALL.map(|stage| {
            (
                sources[stage as usize],
                subject.program.shader(stage).entry_point.as_deref().unwrap_or_default(),
            )
        });
        Gpu::link(
            self,
            stages,
            &Vec::from_iter(resources.into_iter().map(bound)),
            &subject.interface,
        )
    }

    fn draw(&mut self, subject: &Subject, scene: &Scene) -> Result<Pictures, Error> {
        let mut buffers = BTreeMap::new();
        for (slot, words) in subject.values.slots.iter().zip(&scene.uniforms) {
            let own = subject.uniforms.iter().filter(|uniform| uniform.hlsl_name == slot.name);
            for binding in own.filter_map(|uniform| uniform.binding.as_ref()) {
                let Some(placement) = &binding.placement else { continue };
                let buffer = buffers
                    .entry((binding.group, binding.binding))
                    .or_insert_with(|| zeros(placement));
                fill(buffer, placement, &pieces(&slot.shape, words, ""));
            }
        }
        for ((group, binding), words) in buffers {
            self.set_uniforms(group, binding, &words)?;
        }
        Gpu::draw(self, &subject.interface, &scene.drawing)
    }
}

fn zeros(placement: &Placement) -> Vec<u32> {
    vec![0; placement.buffer_size as usize / 4]
}

fn fill(buffer: &mut [u32], placement: &Placement, pieces: &[Piece]) {
    // The registry has one run of numbers for each member, through all the arrays around it.
    let mut runs: Vec<(String, Vec<u32>)> = Vec::new();
    for Piece { path, words, .. } in pieces {
        let members: String = path.split(['[', ']']).step_by(2).collect();
        match runs.iter_mut().find(|(known, _)| *known == members) {
            Some((_, run)) => run.extend(words),
            None => runs.push((members, words.clone())),
        }
    }
    for (Numbers { offset, axes, bits, .. }, (_, words)) in placement.numbers.iter().zip(runs) {
        let stepped = |bytes: Vec<u32>, &[count, stride]: &[u32; 2]| {
            bytes
                .into_iter()
                .flat_map(|byte| (0..count).map(move |index| byte + index * stride))
                .collect()
        };
        let [low, width] = bits.unwrap_or([0, u32::BITS]);
        for (byte, word) in axes.iter().fold(vec![*offset], stepped).into_iter().zip(words) {
            buffer[byte as usize / 4] |= (word & u32::MAX >> (u32::BITS - width)) << low;
        }
    }
}
