//! A texture, a render target or a writable texture, as the driver holds it.

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use crate::texture::{Shape, Texel, Texture};

pub struct Image {
    image: vk::Image,
    memory: vk::DeviceMemory,
    pub view: vk::ImageView,
    /// The copy that reads the image's first level, and how many words it gives.
    first_level: vk::BufferImageCopy,
    words: usize,
}

impl Image {
    pub fn new(owner: &Device, texture: &Texture, format: vk::Format) -> VkResult<Image> {
        use vk::{
            ImageAspectFlags as Aspect, ImageType as Type, ImageUsageFlags as Usage,
            ImageViewType as View,
        };
        let device = &owner.device;
        let (image_type, view_type) = match (texture.shape, texture.is_line) {
            (Shape::Flat, true) => (Type::TYPE_1D, View::TYPE_1D),
            (Shape::Layers, true) => (Type::TYPE_1D, View::TYPE_1D_ARRAY),
            (Shape::Flat, false) => (Type::TYPE_2D, View::TYPE_2D),
            (Shape::Layers, false) => (Type::TYPE_2D, View::TYPE_2D_ARRAY),
            (Shape::Volume, _) => (Type::TYPE_3D, View::TYPE_3D),
            (Shape::Cube, _) => (Type::TYPE_2D, View::CUBE),
        };
        let (aspect_mask, usage) = match texture.texel {
            Texel::Float | Texel::Int | Texel::Uint => {
                (Aspect::COLOR, Usage::COLOR_ATTACHMENT | Usage::STORAGE)
            }
            Texel::Depth => (Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT),
        };
        let is_volume = texture.shape == Shape::Volume;
        let layer_count = if is_volume { 1 } else { texture.size[2] };
        let level_count = texture.levels.len() as u32;
        let (mut copies, mut offset) = (Vec::new(), 0);
        for (mip_level, words) in (0..).zip(&texture.levels) {
            let [width, height, slices] = texture.size_at(mip_level);
            let extent = vk::Extent3D { width, height, depth: if is_volume { slices } else { 1 } };
            let layers = vk::ImageSubresourceLayers {
                aspect_mask,
                mip_level,
                base_array_layer: 0,
                layer_count,
            };
            let copy = vk::BufferImageCopy::default().buffer_offset(offset);
            copies.push(copy.image_subresource(layers).image_extent(extent));
            offset += size_of_val(&words[..]) as u64;
        }
        let whole = vk::ImageSubresourceRange {
            aspect_mask,
            level_count,
            layer_count,
            ..Default::default()
        };
        let mut info = vk::ImageCreateInfo::default()
            .image_type(image_type)
            .format(format)
            .extent(copies[0].image_extent)
            .mip_levels(level_count)
            .array_layers(layer_count)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC);
        if texture.shape == Shape::Cube {
            info = info.flags(vk::ImageCreateFlags::CUBE_COMPATIBLE);
        }

        let (texels, words) = (owner.buffer(&texture.levels.concat())?, texture.levels[0].len());
        // SAFETY: the memory has the size that the image asks for, and the copies stay inside the buffer.
        unsafe {
            let image = device.create_image(&info, None)?;
            let size = device.get_image_memory_requirements(image).size;
            let allocation = vk::MemoryAllocateInfo::default().allocation_size(size);
            let memory = device.allocate_memory(&allocation, None)?;
            device.bind_image_memory(image, memory, 0)?;
            // SwiftShader keeps an image in one layout, and needs no barrier to change it.
            owner.submit(|commands| {
                let layout = vk::ImageLayout::GENERAL;
                device.cmd_copy_buffer_to_image(commands, texels.handle, image, layout, &copies);
            })?;
            owner.free(texels);
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(view_type);
            let view =
                device.create_image_view(&info.format(format).subresource_range(whole), None)?;
            Ok(Image { image, memory, view, first_level: copies[0], words })
        }
    }

    /// Returns the words of the image's first level.
    pub fn contents(&self, owner: &Device) -> VkResult<Vec<u32>> {
        let (copy, layout) = (owner.buffer(&vec![0; self.words])?, vk::ImageLayout::GENERAL);
        // SAFETY: the buffer has room for the copy.
        owner.submit(|commands| unsafe {
            let (device, regions) = (&owner.device, [self.first_level]);
            device.cmd_copy_image_to_buffer(commands, self.image, layout, copy.handle, &regions);
        })?;
        let words = copy.contents();
        owner.free(copy);
        Ok(words)
    }

    pub fn free(self, owner: &Device) {
        // SAFETY: the queue is idle between calls.
        unsafe {
            owner.device.destroy_image_view(self.view, None);
            owner.device.destroy_image(self.image, None);
            owner.device.free_memory(self.memory, None);
        }
    }
}

/// Returns the format of that many components of 32 bits.
pub fn format_of(texel: Texel, width: u32) -> vk::Format {
    use vk::Format as F;
    let formats = match texel {
        Texel::Float => {
            [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32_SFLOAT, F::R32G32B32A32_SFLOAT]
        }
        Texel::Int => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32_SINT, F::R32G32B32A32_SINT],
        Texel::Uint => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
        Texel::Depth => return F::D32_SFLOAT,
    };
    formats[width as usize - 1]
}
