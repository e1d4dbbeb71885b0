//! A module's resources, and the descriptor set that holds them.

use ash::prelude::VkResult;
use ash::vk;

use super::device::{Buffer, Device};
use super::image::{Image, format_of};
use crate::gpu::{Resource, Sampler};
use crate::memory::{Memory, MemoryForm};
use crate::texture::{Texel, Texture};

/// The first two bindings are the input and the output.
const BUFFERS: [vk::DescriptorType; 2] = [vk::DescriptorType::STORAGE_BUFFER; 2];
/// The binding of a module's first resource.
pub const FIRST_RESOURCE: usize = BUFFERS.len();

pub struct Descriptors {
    pub layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    /// The driver's object for each resource, in order.
    pub backings: Vec<Backing>,
}

/// What the driver has made for one resource.
pub enum Backing {
    /// A buffer, and its view if it is a typed buffer. Otherwise the view is null.
    Buffer(Buffer, vk::BufferView),
    Image(Image),
    Sampler(vk::Sampler),
}

fn descriptor_type(resource: &Resource) -> vk::DescriptorType {
    use vk::DescriptorType as Type;
    match resource {
        Resource::Uniforms(_) => Type::UNIFORM_BUFFER,
        Resource::Sampler(_) => Type::SAMPLER,
        Resource::Texture(_) => Type::SAMPLED_IMAGE,
        Resource::Memory(memory) => match memory.form {
            MemoryForm::Buffer => Type::STORAGE_BUFFER,
            MemoryForm::Texels { .. } if resource.writable().is_some() => {
                Type::STORAGE_TEXEL_BUFFER
            }
            MemoryForm::Texels { .. } => Type::UNIFORM_TEXEL_BUFFER,
            MemoryForm::Image { .. } => Type::STORAGE_IMAGE,
        },
    }
}

impl Descriptors {
    pub fn new(owner: &Device, resources: &[Resource]) -> VkResult<Descriptors> {
        let device = &owner.device;
        let types =
            Vec::from_iter(BUFFERS.into_iter().chain(resources.iter().map(descriptor_type)));
        let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
        for (number, &ty) in (0..).zip(&types) {
            let binding =
                vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_type(ty);
            bindings.push(binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL));
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        }
        let backings =
            resources.iter().map(|it| Backing::new(owner, it)).collect::<VkResult<Vec<_>>>()?;
        // SAFETY: every handle comes from the call before, and what the infos borrow outlives each call.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];

            for (binding, backing) in (FIRST_RESOURCE..).zip(&backings) {
                let mut buffers = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE)];
                let mut images =
                    [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
                let mut views = [vk::BufferView::null()];
                match backing {
                    Backing::Buffer(buffer, view) => {
                        (buffers[0].buffer, views) = (buffer.handle, [*view])
                    }
                    Backing::Sampler(sampler) => images[0].sampler = *sampler,
                    Backing::Image(image) => images[0].image_view = image.view,
                }
                // The descriptor's type says which of the three lists is read.
                let write =
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32);
                let write = write.descriptor_type(types[binding]).buffer_info(&buffers);
                let write = write.image_info(&images).texel_buffer_view(&views);
                device.update_descriptor_sets(&[write], &[]);
            }
            Ok(Descriptors { layout, set, set_layout: set_layouts[0], pool, backings })
        }
    }

    /// Points the [`BUFFERS`] at the input and the output, and has the commands that follow use the set.
    pub fn bind(
        &self,
        owner: &Device,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        buffers: [&Buffer; 2],
    ) {
        let whole = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
        for (binding, buffer) in buffers.map(|it| [whole.buffer(it.handle)]).iter().enumerate() {
            let write =
                vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(binding as u32);
            let write = write.descriptor_type(BUFFERS[binding]).buffer_info(buffer);
            // SAFETY: no command uses the set yet.
            unsafe { owner.device.update_descriptor_sets(&[write], &[]) }
        }
        // SAFETY: the commands are being recorded, and the set was made for this layout.
        unsafe {
            owner.device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[])
        }
    }

    pub fn free(self, owner: &Device) {
        let device = &owner.device;
        // SAFETY: the queue is idle between calls, and destroying a null handle does nothing.
        unsafe {
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            for backing in self.backings {
                match backing {
                    Backing::Buffer(buffer, view) => {
                        device.destroy_buffer_view(view, None);
                        owner.free(buffer);
                    }
                    Backing::Image(image) => image.free(owner),
                    Backing::Sampler(sampler) => device.destroy_sampler(sampler, None),
                }
            }
        }
    }
}

impl Backing {
    fn new(owner: &Device, resource: &Resource) -> VkResult<Backing> {
        let plain = |words| Ok(Backing::Buffer(owner.buffer(words)?, vk::BufferView::null()));
        let Memory { form, words, .. } = match resource {
            Resource::Uniforms(words) => return plain(words),
            Resource::Sampler(state) => {
                return sampler(owner, *state).map(Backing::Sampler);
            }
            Resource::Texture(texture) => {
                let format = format_of(texture.texel, 4);
                return Image::new(owner, texture, format).map(Backing::Image);
            }
            Resource::Memory(memory) => memory,
        };
        match form {
            MemoryForm::Buffer => plain(words),
            MemoryForm::Texels { format } => {
                let buffer = owner.buffer(words)?;
                let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle);
                let info = info.format(format_named(format)?).range(vk::WHOLE_SIZE);
                // SAFETY: the buffer holds whole texels of that format.
                let view = unsafe { owner.device.create_buffer_view(&info, None)? };
                Ok(Backing::Buffer(buffer, view))
            }
            &MemoryForm::Image { ref format, shape, is_line, size } => {
                let levels = vec![words.clone()];
                let texture = Texture { shape, texel: Texel::Float, is_line, size, levels };
                Image::new(owner, &texture, format_named(format)?).map(Backing::Image)
            }
        }
    }

    pub fn contents(&self, owner: &Device) -> VkResult<Vec<u32>> {
        match self {
            Backing::Buffer(buffer, _) => Ok(buffer.contents()),
            Backing::Image(image) => image.contents(owner),
            Backing::Sampler(_) => Ok(Vec::new()),
        }
    }
}

/// Reads a name such as `rg32float`.
fn format_named(name: &str) -> VkResult<vk::Format> {
    let (channels, texel) = match name.split_once("32") {
        Some((channels @ ("r" | "rg" | "rgba"), "float")) => (channels, Texel::Float),
        Some((channels @ ("r" | "rg" | "rgba"), "sint")) => (channels, Texel::Int),
        Some((channels @ ("r" | "rg" | "rgba"), "uint")) => (channels, Texel::Uint),
        _ => return Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED),
    };
    Ok(format_of(texel, channels.len() as u32))
}

fn sampler(owner: &Device, state: Sampler) -> VkResult<vk::Sampler> {
    use vk::{Filter, SamplerAddressMode as Edge, SamplerMipmapMode as Levels};
    let Sampler { is_linear, clamps, compares } = state;
    let (filter, levels) = if is_linear {
        (Filter::LINEAR, Levels::LINEAR)
    } else {
        (Filter::NEAREST, Levels::NEAREST)
    };
    let edge = if clamps { Edge::CLAMP_TO_EDGE } else { Edge::REPEAT };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(levels)
        .address_mode_u(edge)
        .address_mode_v(edge)
        .address_mode_w(edge)
        .max_lod(vk::LOD_CLAMP_NONE)
        .compare_enable(compares)
        .compare_op(vk::CompareOp::LESS_OR_EQUAL);
    // SAFETY: the info borrows nothing.
    unsafe { owner.device.create_sampler(&info, None) }
}
