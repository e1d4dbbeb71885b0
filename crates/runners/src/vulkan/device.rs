//! The driver's device and its buffers. The device lives as long as its process.

use std::error::Error;
use std::path::Path;

use ash::prelude::VkResult;
use ash::vk;

pub struct Device {
    /// Keeps the driver's library loaded.
    _entry: ash::Entry,
    pub device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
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
            Ok(Device { _entry: entry, queue: device.get_device_queue(0, 0), device, commands })
        }
    }

    /// Makes a stage of a pipeline, whose entry point is `main`. The caller destroys its module.
    pub fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        code: &[u32],
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: the code outlives the call.
        let module = unsafe { self.device.create_shader_module(&info, None)? };
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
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
            // No buffer may be empty.
            let info =
                vk::BufferCreateInfo::default().size(size_of_val(contents).max(4) as u64).usage(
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
