//! Runs a pixel shader that has an input buffer and an output buffer, and no attachment. The device
//! lives as long as its process.

mod driver;
mod pipeline;

use std::error::Error;
use std::path::Path;

use ash::prelude::VkResult;
use ash::vk;
pub use driver::{Driver, serve_vulkan};

pub struct Device {
    /// Keeps the driver loaded.
    _entry: ash::Entry,
    device: ash::Device,
    queue: vk::Queue,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
    pass: vk::RenderPass,
    pipeline: vk::Pipeline,
}

struct Buffer {
    handle: vk::Buffer,
    memory: vk::DeviceMemory,
    words: *mut u32,
}

impl Device {
    /// SwiftShader has one device, one queue family and one memory type, which the host can see.
    pub fn open(library: &Path) -> Result<Device, Box<dyn Error>> {
        const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
        // SAFETY: every handle comes from the call before, and what the infos borrow outlives each call.
        unsafe {
            let entry = ash::Entry::load_from(library)?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let features = vk::PhysicalDeviceFeatures::default().fragment_stores_and_atomics(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features);
            let device = instance.create_device(physical, &info, None)?;

            let bindings = [0, 1].map(|binding| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(STORAGE)
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::FRAGMENT)
            });
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: 2 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(device.create_descriptor_pool(&info, None)?)
                .set_layouts(&set_layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];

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
            Ok(Device { _entry: entry, device, queue, layout, set, commands, pass, pipeline })
        }
    }

    pub fn load(&mut self, module: &[u32]) -> VkResult<()> {
        // SAFETY: the queue is idle between calls.
        unsafe { self.device.destroy_pipeline(std::mem::take(&mut self.pipeline), None) };
        self.pipeline = pipeline::create(self, module)?;
        Ok(())
    }

    pub fn run(
        &mut self,
        size: vk::Extent2D,
        input: &[u32],
        output_words: usize,
    ) -> VkResult<Vec<u32>> {
        let (device, commands) = (&self.device, self.commands);
        let buffers = [self.bind(0, input)?, self.bind(1, &vec![0; output_words])?];
        // SAFETY: the output is mapped with that length, and is read once the queue is idle.
        unsafe {
            let (graphics, area) = (vk::PipelineBindPoint::GRAPHICS, vk::Rect2D::from(size));
            let info = vk::FramebufferCreateInfo::default().render_pass(self.pass).layers(1);
            let frame =
                device.create_framebuffer(&info.width(size.width).height(size.height), None)?;
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            let info = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(frame);
            device.cmd_begin_render_pass(
                commands,
                &info.render_area(area),
                vk::SubpassContents::INLINE,
            );
            device.cmd_bind_pipeline(commands, graphics, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, graphics, self.layout, 0, &[self.set], &[]);
            let viewport =
                vk::Viewport::default().width(size.width as f32).height(size.height as f32);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
            device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(self.queue)?;
            let output = std::slice::from_raw_parts(buffers[1].words, output_words).to_vec();
            device.destroy_framebuffer(frame, None);
            for buffer in buffers {
                device.destroy_buffer(buffer.handle, None);
                device.free_memory(buffer.memory, None);
            }
            Ok(output)
        }
    }

    fn bind(&self, binding: u32, contents: &[u32]) -> VkResult<Buffer> {
        let device = &self.device;
        // SAFETY: the memory is at least as long as `contents`, and no command uses the set now.
        unsafe {
            let info = vk::BufferCreateInfo::default()
                .size(size_of_val(contents) as u64)
                .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let handle = device.create_buffer(&info, None)?;
            let size = device.get_buffer_memory_requirements(handle).size;
            let info = vk::MemoryAllocateInfo::default().allocation_size(size);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let words: *mut u32 = device.map_memory(memory, 0, size, Default::default())?.cast();
            words.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            let whole = [vk::DescriptorBufferInfo::default().buffer(handle).range(vk::WHOLE_SIZE)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.set)
                .dst_binding(binding)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&whole);
            device.update_descriptor_sets(&[write], &[]);
            Ok(Buffer { handle, memory, words })
        }
    }
}
