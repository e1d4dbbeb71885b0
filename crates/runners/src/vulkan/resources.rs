//! A module's uniforms, textures and samplers, and the descriptor set that holds them.

use ash::prelude::VkResult;
use ash::vk;

use super::device::{Buffer, Device};
use super::drawing::format_of;
use crate::gpu::{Resource, Sampler};
use crate::texture::{Shape, Texel, Texture};

/// The first two bindings are the input and the output.
pub const BUFFERS: [vk::DescriptorType; 2] = [vk::DescriptorType::STORAGE_BUFFER; 2];
/// The binding of a module's first resource.
pub const FIRST_RESOURCE: usize = BUFFERS.len();

/// Each load leaves a few kilobytes behind, which are freed when the process ends.
#[derive(Default)]
pub struct Bound {
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
}

pub fn bind(owner: &Device, resources: &[Resource]) -> VkResult<Bound> {
    let device = &owner.device;
    let mut types = BUFFERS.to_vec();
    types.extend(resources.iter().map(|resource| match resource {
        Resource::Uniforms(_) => vk::DescriptorType::UNIFORM_BUFFER,
        Resource::Sampler(_) => vk::DescriptorType::SAMPLER,
        Resource::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
    }));
    let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
    for (number, &ty) in (0..).zip(&types) {
        let binding = vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_type(ty);
        bindings.push(binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL));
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

        for (binding, resource) in (FIRST_RESOURCE..).zip(resources) {
            let mut buffers = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE)];
            let mut images =
                [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
            match resource {
                Resource::Uniforms(words) => buffers[0].buffer = owner.buffer(words)?.handle,
                Resource::Sampler(state) => images[0].sampler = sampler(device, *state)?,
                Resource::Texture(texture) => images[0].image_view = image(owner, texture)?,
            }
            // The descriptor's type says which of the two lists is read.
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32);
            let write = write.descriptor_type(types[binding]).buffer_info(&buffers);
            device.update_descriptor_sets(&[write.image_info(&images)], &[]);
        }
        Ok(Bound { layout, set })
    }
}

/// Points one of the [`BUFFERS`] at a buffer.
pub fn bind_buffer(owner: &Device, set: vk::DescriptorSet, binding: usize, buffer: &Buffer) {
    let whole = [vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE)];
    let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32);
    let write = write.descriptor_type(BUFFERS[binding]).buffer_info(&whole);
    // SAFETY: no command uses the set between calls.
    unsafe { owner.device.update_descriptor_sets(&[write], &[]) }
}

fn sampler(device: &ash::Device, state: Sampler) -> VkResult<vk::Sampler> {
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
    unsafe { device.create_sampler(&info, None) }
}

fn image(owner: &Device, texture: &Texture) -> VkResult<vk::ImageView> {
    use vk::{ImageType as Image, ImageViewType as View};
    let device = &owner.device;
    let (image_type, view_type) = match (texture.shape, texture.is_line) {
        (Shape::Flat, true) => (Image::TYPE_1D, View::TYPE_1D),
        (Shape::Layers, true) => (Image::TYPE_1D, View::TYPE_1D_ARRAY),
        (Shape::Flat, false) => (Image::TYPE_2D, View::TYPE_2D),
        (Shape::Layers, false) => (Image::TYPE_2D, View::TYPE_2D_ARRAY),
        (Shape::Volume, _) => (Image::TYPE_3D, View::TYPE_3D),
        (Shape::Cube, _) => (Image::TYPE_2D, View::CUBE),
    };
    let format = format_of(texture.texel, 4);
    let aspect_mask = match texture.texel {
        Texel::Float | Texel::Int | Texel::Uint => vk::ImageAspectFlags::COLOR,
        Texel::Depth => vk::ImageAspectFlags::DEPTH,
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
    let (image, _) = owner.image(&info)?;
    // SAFETY: the copies stay inside the buffer.
    unsafe {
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
