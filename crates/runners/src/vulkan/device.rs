//! Runs a pixel shader that has an input buffer and an output buffer, and no attachment. The device
//! lives as long as its process.

use std::error::Error;
use std::path::Path;

use ash::prelude::VkResult;
use ash::vk;

use super::{pipeline, resources};
use crate::gpu::Resource;

pub struct Device {
    /// Keeps the driver loaded.
    _entry: ash::Entry,
    pub device: ash::Device,
    queue: vk::Queue,
    pub bound: resources::Bound,
    commands: vk::CommandBuffer,
    pub pass: vk::RenderPass,
    pipeline: vk::Pipeline,
}

pub struct Buffer {
    pub handle: vk::Buffer,
    memory: vk::DeviceMemory,
    words: *mut u32,
    length: usize,
}

impl Buffer {
    pub fn contents(&self) -> Vec<u32> {
        // SAFETY: it is mapped with that length, and the queue is idle between calls.
        unsafe { std::slice::from_raw_parts(self.words, self.length).to_vec() }
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.words, self.length) }
    }
}

impl Device {
    /// SwiftShader has one device, one queue family and one memory type, which the host can see.
    pub fn open(library: &Path) -> Result<Device, Box<dyn Error>> {
        // SAFETY: every handle comes from the call before, and what the infos borrow outlives each call.
        unsafe {
            let entry = ash::Entry::load_from(library)?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let features = vk::PhysicalDeviceFeatures::default()
                .robust_buffer_access(true)
                .fragment_stores_and_atomics(true)
                .shader_clip_distance(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features);
            let device = instance.create_device(physical, &info, None)?;

            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&info, None)?)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            let subpasses = [vk::SubpassDescription::default()];
            let info = vk::RenderPassCreateInfo::default().subpasses(&subpasses);
            let pass = device.create_render_pass(&info, None)?;
            let (queue, pipeline) = (device.get_device_queue(0, 0), vk::Pipeline::null());
            Ok(Device {
                _entry: entry,
                device,
                queue,
                bound: Default::default(),
                commands,
                pass,
                pipeline,
            })
        }
    }

    pub fn load(&mut self, module: &[u32], resources: &[Resource]) -> VkResult<()> {
        // SAFETY: the queue is idle between calls.
        unsafe { self.device.destroy_pipeline(std::mem::take(&mut self.pipeline), None) };
        std::mem::take(&mut self.bound).free(self);
        self.bound = resources::bind(self, resources)?;
        self.pipeline = pipeline::create(self, module)?;
        Ok(())
    }

    pub fn run(
        &mut self,
        size: vk::Extent2D,
        input: &[u32],
        output_words: usize,
    ) -> VkResult<Vec<u32>> {
        let (device, resources::Bound { layout, set, .. }) = (&self.device, &self.bound);
        let buffers = [self.buffer(input)?, self.buffer(&vec![0; output_words])?];
        for (binding, buffer) in buffers.iter().enumerate() {
            resources::bind_buffer(self, *set, binding, buffer);
        }
        // SAFETY: what the infos borrow outlives each call, and nothing is destroyed until the queue is idle.
        unsafe {
            let (graphics, area) = (vk::PipelineBindPoint::GRAPHICS, vk::Rect2D::from(size));
            let viewport =
                vk::Viewport::default().width(size.width as f32).height(size.height as f32);
            let info = vk::FramebufferCreateInfo::default().render_pass(self.pass).layers(1);
            let frame =
                device.create_framebuffer(&info.width(size.width).height(size.height), None)?;
            let pass = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(frame);
            self.submit(|commands| {
                device.cmd_begin_render_pass(
                    commands,
                    &pass.render_area(area),
                    vk::SubpassContents::INLINE,
                );
                device.cmd_bind_pipeline(commands, graphics, self.pipeline);
                device.cmd_bind_descriptor_sets(commands, graphics, *layout, 0, &[*set], &[]);
                device.cmd_set_viewport(commands, 0, &[viewport]);
                device.cmd_set_scissor(commands, 0, &[area]);
                device.cmd_draw(commands, 3, 1, 0, 0);
                device.cmd_end_render_pass(commands);
            })?;
            let output = buffers[1].contents();
            device.destroy_framebuffer(frame, None);
            buffers.into_iter().for_each(|buffer| self.free(buffer));
            Ok(output)
        }
    }

    /// Runs the commands that `record` adds, and waits for them.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> VkResult<()> {
        let (device, commands) = (&self.device, [self.commands]);
        // SAFETY: the queue is idle between calls, so the command buffer is free.
        unsafe {
            device.begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default())?;
            record(self.commands);
            device.end_command_buffer(self.commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(self.queue)
        }
    }

    pub fn buffer(&self, contents: &[u32]) -> VkResult<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let device = &self.device;
        // SAFETY: the memory is at least as long as `contents`.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size_of_val(contents) as u64).usage(
                Usage::STORAGE_BUFFER
                    | Usage::UNIFORM_BUFFER
                    | Usage::UNIFORM_TEXEL_BUFFER
                    | Usage::STORAGE_TEXEL_BUFFER
                    | Usage::VERTEX_BUFFER
                    | Usage::TRANSFER_SRC
                    | Usage::TRANSFER_DST,
            );
            let handle = device.create_buffer(&info, None)?;
            // SwiftShader checks no atomic's bounds, so a stray one is sent to a word past the end.
            let size = device.get_buffer_memory_requirements(handle).size + 4;
            let info = vk::MemoryAllocateInfo::default().allocation_size(size);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let words: *mut u32 = device.map_memory(memory, 0, size, Default::default())?.cast();
            words.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            Ok(Buffer { handle, memory, words, length: contents.len() })
        }
    }

    pub fn free(&self, buffer: Buffer) {
        // SAFETY: the queue is idle between calls.
        unsafe {
            self.device.destroy_buffer(buffer.handle, None);
            self.device.free_memory(buffer.memory, None);
        }
    }
}
