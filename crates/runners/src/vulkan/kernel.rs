//! Dispatches a compute shader.

use ash::prelude::VkResult;
use ash::vk;

use super::device::{Buffer, Device};
use super::resources::Descriptors;
use crate::gpu::Resource;

/// This many words of the output come before its list.
const HEAD: usize = 2;

pub struct ComputePipeline {
    /// The descriptors whose layout the pipeline was made for.
    descriptors: Descriptors,
    pipeline: vk::Pipeline,
    /// The output buffer. It is large and mostly unused, so all dispatches share it.
    output: Buffer,
}

impl ComputePipeline {
    pub fn new(
        owner: &Device,
        code: &[u32],
        resources: &[Resource],
        output_words: usize,
    ) -> VkResult<ComputePipeline> {
        let (device, descriptors) = (&owner.device, Descriptors::new(owner, resources)?);
        let stage = owner.stage(vk::ShaderStageFlags::COMPUTE, code)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(descriptors.layout);
        // SAFETY: what the info borrows outlives the call. A module that the driver cannot take ends this process.
        let pipelines = unsafe {
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(stage.module, None);
            created.map_err(|(_, error)| error)?
        };
        let output = owner.buffer(&vec![0; output_words])?;
        Ok(ComputePipeline { descriptors, pipeline: pipelines[0], output })
    }

    /// Gives the part of the output that is used, and then the words of each writable resource.
    pub fn dispatch(
        &mut self,
        owner: &Device,
        [x, y, z]: [u32; 3],
        input: &[u32],
        resources: &[Resource],
    ) -> VkResult<Vec<u32>> {
        let (device, descriptors) = (&owner.device, Descriptors::new(owner, resources)?);
        let source = owner.buffer(input)?;
        self.output.words_mut()[..HEAD].fill(0);
        let compute = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set's layout is defined as the pipeline's is, and nothing is freed until the queue is idle.
        owner.submit(|commands| unsafe {
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            descriptors.bind(owner, commands, compute, [&source, &self.output]);
            device.cmd_dispatch(commands, x, y, z);
        })?;
        let output = self.output.words_mut();
        let mut words = output[..output.len().min(HEAD + output[0] as usize)].to_vec();
        for (resource, backing) in resources.iter().zip(&descriptors.backings) {
            if resource.writable().is_some() {
                words.extend(backing.contents(owner)?);
            }
        }
        owner.free(source);
        descriptors.free(owner);
        Ok(words)
    }

    pub fn free(self, owner: &Device) {
        // SAFETY: the queue is idle between calls.
        unsafe { owner.device.destroy_pipeline(self.pipeline, None) };
        owner.free(self.output);
        self.descriptors.free(owner);
    }
}
