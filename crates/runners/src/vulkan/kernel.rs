//! Dispatches a compute shader.

use ash::prelude::VkResult;
use ash::vk;

use super::device::{Buffer, Device};
use super::resources::{self, Bound};
use crate::gpu::Resource;

/// The words of the output that come before its list.
const HEAD: usize = 2;

pub struct Kernel {
    /// It holds the layout that the pipeline was made for.
    bound: Bound,
    pipeline: vk::Pipeline,
    /// It is large and mostly unused, so every dispatch has the same one.
    output: Buffer,
}

impl Kernel {
    pub fn new(
        owner: &Device,
        code: &[u32],
        resources: &[Resource],
        output_words: usize,
    ) -> VkResult<Kernel> {
        let (device, bound) = (&owner.device, resources::bind(owner, resources)?);
        // SAFETY: what the infos borrow outlives each call. A module that the driver cannot take ends this process.
        let pipelines = unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(code);
            let module = device.create_shader_module(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.stage(vk::ShaderStageFlags::COMPUTE))
                .layout(bound.layout);
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(module, None);
            created.map_err(|(_, error)| error)?
        };
        Ok(Kernel { bound, pipeline: pipelines[0], output: owner.buffer(&vec![0; output_words])? })
    }

    /// Gives the part of the output that is used, and then the words of each writable resource.
    pub fn dispatch(
        &mut self,
        owner: &Device,
        [x, y, z]: [u32; 3],
        input: &[u32],
        resources: &[Resource],
    ) -> VkResult<Vec<u32>> {
        let (device, bound) = (&owner.device, resources::bind(owner, resources)?);
        let source = owner.buffer(input)?;
        self.output.words_mut()[..HEAD].fill(0);
        resources::bind_buffer(owner, bound.set, 0, &source);
        resources::bind_buffer(owner, bound.set, 1, &self.output);
        let compute = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set's layout is defined as the pipeline's is, and nothing is freed until the queue is idle.
        owner.submit(|commands| unsafe {
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, bound.layout, 0, &[bound.set], &[]);
            device.cmd_dispatch(commands, x, y, z);
        })?;
        let output = self.output.words_mut();
        let mut words = output[..output.len().min(HEAD + output[0] as usize)].to_vec();
        for (resource, held) in resources.iter().zip(&bound.held) {
            if resource.writable().is_some() {
                words.extend(held.contents(owner)?);
            }
        }
        owner.free(source);
        bound.free(owner);
        Ok(words)
    }

    pub fn free(self, owner: &Device) {
        // SAFETY: the queue is idle between calls.
        unsafe { owner.device.destroy_pipeline(self.pipeline, None) };
        owner.free(self.output);
        self.bound.free(owner);
    }
}
