//! One compute pipeline with an input buffer and an output buffer. It lives as long as its process.

use std::error::Error;
use std::path::Path;

use ash::prelude::VkResult;
use ash::vk;
use rspirv::spirv::Op;

pub struct Device {
    /// Keeps the driver loaded.
    _entry: ash::Entry,
    device: ash::Device,
    queue: vk::Queue,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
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
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;

            let bindings = [0, 1].map(|binding| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(STORAGE)
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE)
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
            let (queue, pipeline) = (device.get_device_queue(0, 0), vk::Pipeline::null());
            Ok(Device { _entry: entry, device, queue, layout, set, commands, pipeline })
        }
    }

    pub fn load(&mut self, module: &[u32]) -> VkResult<()> {
        let name = entry_name(module).ok_or(vk::Result::ERROR_INITIALIZATION_FAILED)?;
        let device = &self.device;
        // SAFETY: the queue is idle between calls. A module that the driver cannot take ends this process.
        unsafe {
            device.destroy_pipeline(std::mem::take(&mut self.pipeline), None);
            let info = vk::ShaderModuleCreateInfo::default().code(module);
            let shader = device.create_shader_module(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(name);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(shader, None);
            self.pipeline = created.map_err(|(_, error)| error)?[0];
        }
        Ok(())
    }

    pub fn run(&mut self, groups: u32, input: &[u32], output_words: usize) -> VkResult<Vec<u32>> {
        let (device, commands) = (&self.device, self.commands);
        let buffers = [self.bind(0, input)?, self.bind(1, &vec![0; output_words])?];
        // SAFETY: the output is mapped with that length, and is read once the queue is idle.
        unsafe {
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(commands, groups, 1, 1);
            device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(self.queue)?;
            let output = std::slice::from_raw_parts(buffers[1].words, output_words).to_vec();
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

fn entry_name(module: &[u32]) -> Option<&std::ffi::CStr> {
    let mut rest = module.get(5..)?;
    while *rest.first()? & 0xffff != Op::EntryPoint as u32 {
        rest = rest.get((rest[0] as usize >> 16).max(1)..)?;
    }
    std::ffi::CStr::from_bytes_until_nul(bytemuck::cast_slice(rest.get(3..)?)).ok()
}
