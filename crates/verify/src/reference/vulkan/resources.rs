//! A module's textures and samplers, and the descriptor set that holds them with its buffers.

use ash::prelude::VkResult;
use ash::vk;
use runners::texture::{Shape, Texel};

use super::Device;
use crate::texture::Contents;

/// The input, the output, and zeros for every constant buffer. The resources have the bindings after them.
pub const BUFFERS: [vk::DescriptorType; 3] = [
    vk::DescriptorType::STORAGE_BUFFER,
    vk::DescriptorType::STORAGE_BUFFER,
    vk::DescriptorType::UNIFORM_BUFFER,
];

const SHAPES: [Shape; 4] = [Shape::Flat, Shape::Layers, Shape::Volume, Shape::Cube];
const TEXELS: [Texel; 4] = [Texel::Float, Texel::Int, Texel::Uint, Texel::Depth];

#[derive(Clone, Copy, Debug)]
pub enum Resource {
    /// It blends texels and levels, and clamps. A comparison passes where the reference is at most the depth.
    Sampler {
        compares: bool,
    },
    Texture(Contents),
}

impl Resource {
    pub fn to_words(self) -> [u32; 4] {
        match self {
            Resource::Sampler { compares } => [u32::MAX, compares.into(), 0, 0],
            Resource::Texture(it) => {
                let flags = u32::from(it.is_line) | u32::from(it.mirrors_depth) << 1;
                [it.shape as u32, it.texel as u32, flags, it.seed]
            }
        }
    }

    pub fn from_words(&[shape, texel, flags, seed]: &[u32; 4]) -> Resource {
        let Some(&shape) = SHAPES.get(shape as usize) else {
            return Resource::Sampler { compares: texel != 0 };
        };
        Resource::Texture(Contents {
            shape,
            texel: TEXELS[texel as usize],
            is_line: flags & 1 != 0,
            mirrors_depth: flags & 2 != 0,
            seed,
        })
    }
}

/// A few kilobytes for each batch, which go with the process.
#[derive(Default)]
pub struct Bound {
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
}

pub fn bind(owner: &Device, resources: &[Resource]) -> VkResult<Bound> {
    let device = &owner.device;
    let mut types = BUFFERS.to_vec();
    types.extend(resources.iter().map(|resource| match resource {
        Resource::Sampler { .. } => vk::DescriptorType::SAMPLER,
        Resource::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
    }));
    let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
    for (number, &ty) in (0..).zip(&types) {
        let binding = vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_type(ty);
        bindings.push(binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::FRAGMENT));
        sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    }
    // SAFETY: every handle comes from the call before, and what the infos borrow outlives each call.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout = device.create_pipeline_layout(&info, None)?;
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(device.create_descriptor_pool(&info, None)?)
            .set_layouts(&set_layouts);
        let set = device.allocate_descriptor_sets(&info)?[0];

        for (binding, resource) in (BUFFERS.len()..).zip(resources) {
            let info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            let info = [match *resource {
                Resource::Sampler { compares } => info.sampler(sampler(device, compares)?),
                Resource::Texture(contents) => info.image_view(image(owner, contents)?),
            }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32);
            let write = write.descriptor_type(types[binding]).image_info(&info);
            device.update_descriptor_sets(&[write], &[]);
        }
        Ok(Bound { layout, set })
    }
}

fn sampler(device: &ash::Device, compares: bool) -> VkResult<vk::Sampler> {
    const CLAMP: vk::SamplerAddressMode = vk::SamplerAddressMode::CLAMP_TO_EDGE;
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .address_mode_u(CLAMP)
        .address_mode_v(CLAMP)
        .address_mode_w(CLAMP)
        .max_lod(vk::LOD_CLAMP_NONE)
        .compare_enable(compares)
        .compare_op(vk::CompareOp::LESS_OR_EQUAL);
    // SAFETY: the info borrows nothing.
    unsafe { device.create_sampler(&info, None) }
}

fn image(owner: &Device, contents: Contents) -> VkResult<vk::ImageView> {
    use vk::{ImageType as Image, ImageViewType as View};
    let (device, texture) = (&owner.device, contents.texture());
    let (image_type, view_type) = match (texture.shape, contents.is_line) {
        (Shape::Flat, true) => (Image::TYPE_1D, View::TYPE_1D),
        (Shape::Layers, true) => (Image::TYPE_1D, View::TYPE_1D_ARRAY),
        (Shape::Flat, false) => (Image::TYPE_2D, View::TYPE_2D),
        (Shape::Layers, false) => (Image::TYPE_2D, View::TYPE_2D_ARRAY),
        (Shape::Volume, _) => (Image::TYPE_3D, View::TYPE_3D),
        (Shape::Cube, _) => (Image::TYPE_2D, View::CUBE),
    };
    let (format, aspect_mask) = match texture.texel {
        Texel::Float => (vk::Format::R32G32B32A32_SFLOAT, vk::ImageAspectFlags::COLOR),
        Texel::Int => (vk::Format::R32G32B32A32_SINT, vk::ImageAspectFlags::COLOR),
        Texel::Uint => (vk::Format::R32G32B32A32_UINT, vk::ImageAspectFlags::COLOR),
        Texel::Depth => (vk::Format::D32_SFLOAT, vk::ImageAspectFlags::DEPTH),
    };
    let is_volume = texture.shape == Shape::Volume;
    let layer_count = if is_volume { 1 } else { texture.size[2] };
    let level_count = texture.levels.len() as u32;
    let (mut copies, mut offset) = (Vec::new(), 0);
    for (mip_level, words) in (0..).zip(&texture.levels) {
        let [width, height, slices] = texture.size_at(mip_level);
        let extent = vk::Extent3D { width, height, depth: if is_volume { slices } else { 1 } };
        let layers =
            vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer: 0, layer_count };
        let copy = vk::BufferImageCopy::default().buffer_offset(offset);
        copies.push(copy.image_subresource(layers).image_extent(extent));
        offset += size_of_val(&words[..]) as u64;
    }
    let whole =
        vk::ImageSubresourceRange { aspect_mask, level_count, layer_count, ..Default::default() };
    let mut info = vk::ImageCreateInfo::default()
        .image_type(image_type)
        .format(format)
        .extent(copies[0].image_extent)
        .mip_levels(level_count)
        .array_layers(layer_count)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
    if texture.shape == Shape::Cube {
        info = info.flags(vk::ImageCreateFlags::CUBE_COMPATIBLE);
    }

    let texels = owner.buffer(&texture.levels.concat())?;
    // SAFETY: the memory has the size that the image asks for, and the copies stay inside the buffer.
    unsafe {
        let image = device.create_image(&info, None)?;
        let size = device.get_image_memory_requirements(image).size;
        let memory = device
            .allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)?;
        device.bind_image_memory(image, memory, 0)?;
        // SwiftShader keeps an image in one layout, and needs no barrier to change it.
        owner.submit(|commands| {
            let layout = vk::ImageLayout::GENERAL;
            device.cmd_copy_buffer_to_image(commands, texels.handle, image, layout, &copies);
        })?;
        owner.free(texels);
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(view_type);
        device.create_image_view(&info.format(format).subresource_range(whole), None)
    }
}
