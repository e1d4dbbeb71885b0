//! Draws triangles with a vertex shader and a pixel shader, into colour targets and a depth target.

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use super::{pipeline, resources};
use crate::drawing::{Drawing, Interface};
use crate::gpu::Resource;
use crate::texture::Texel;

pub struct Linked {
    bound: resources::Bound,
    pass: vk::RenderPass,
    pipeline: vk::Pipeline,
    /// The colour targets', then the depth target's.
    texels: Vec<Texel>,
    is_upside_down: bool,
}

impl Linked {
    pub fn new(
        owner: &Device,
        shaders: [&[u32]; 2],
        resources: &[Resource],
        interface: &Interface,
        is_upside_down: bool,
    ) -> VkResult<Linked> {
        let bound = resources::bind(owner, resources)?;
        let texels = [&interface.targets[..], &[Texel::Depth]].concat();
        let pass = render_pass(owner, &texels)?;
        let (mut attributes, mut stride) = (Vec::new(), 0);
        for attribute in &interface.attributes {
            let (location, format) =
                (attribute.location, format_of(attribute.component, attribute.width));
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format,
                offset: stride,
            });
            stride += 4 * attribute.width;
        }
        let buffers = [vk::VertexInputBindingDescription::default().stride(stride)];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let written = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let written = vec![written; interface.targets.len()];
        let colours = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .vertex_input_state(&vertices)
            .depth_stencil_state(&depth)
            .color_blend_state(&colours)
            .layout(bound.layout)
            .render_pass(pass);
        let front = if is_upside_down {
            vk::FrontFace::COUNTER_CLOCKWISE
        } else {
            vk::FrontFace::CLOCKWISE
        };
        let pipeline = pipeline::complete(owner, shaders, front, info)?;
        Ok(Linked { bound, pass, pipeline, texels, is_upside_down })
    }

    /// Gives each target's words and then the depths, in the order in which their rows lie.
    pub fn draw(&self, owner: &Device, drawing: &Drawing, input: &[u32]) -> VkResult<Vec<u32>> {
        let ([width, height], device) = (drawing.size, &owner.device);
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let mut viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // Vulkan's clip y points down the rows, and Direct3D's points up.
        if !self.is_upside_down {
            (viewport.y, viewport.height) = (viewport.height, -viewport.height);
        }
        // No buffer may be empty.
        let [source, vertices] =
            [input, &drawing.words].map(|words| owner.buffer(&[words, &[0][..]].concat()));
        let (source, vertices) = (source?, vertices?);
        let targets = self.texels.iter().map(|&texel| Target::new(owner, texel, drawing.size));
        let targets = targets.collect::<VkResult<Vec<Target>>>()?;
        let views: Vec<vk::ImageView> = targets.iter().map(|target| target.view).collect();
        let mut cleared = vec![vk::ClearValue::default(); targets.len() - 1];
        cleared.push(vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 },
        });
        resources::bind_buffer(owner, self.bound.set, 0, &source);
        // SAFETY: what the infos borrow outlives each call, and nothing is destroyed until the queue is idle.
        unsafe {
            let info =
                vk::FramebufferCreateInfo::default().render_pass(self.pass).attachments(&views);
            let frame =
                device.create_framebuffer(&info.width(width).height(height).layers(1), None)?;
            let pass = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(frame);
            let (pass, graphics) =
                (pass.render_area(area).clear_values(&cleared), vk::PipelineBindPoint::GRAPHICS);
            owner.submit(|commands| {
                device.cmd_begin_render_pass(commands, &pass, vk::SubpassContents::INLINE);
                device.cmd_bind_pipeline(commands, graphics, self.pipeline);
                device.cmd_bind_descriptor_sets(
                    commands,
                    graphics,
                    self.bound.layout,
                    0,
                    &[self.bound.set],
                    &[],
                );
                device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
                device.cmd_set_viewport(commands, 0, &[viewport]);
                device.cmd_set_scissor(commands, 0, &[area]);
                device.cmd_draw(commands, drawing.vertices, drawing.instances, 0, 0);
                device.cmd_end_render_pass(commands);
            })?;
            device.destroy_framebuffer(frame, None);
        }
        [source, vertices].into_iter().for_each(|buffer| owner.free(buffer));
        Ok(targets
            .into_iter()
            .map(|target| target.read(owner))
            .collect::<VkResult<Vec<_>>>()?
            .concat())
    }
}

fn render_pass(owner: &Device, texels: &[Texel]) -> VkResult<vk::RenderPass> {
    let layout = vk::ImageLayout::GENERAL;
    let describe = |&texel: &Texel| {
        vk::AttachmentDescription::default()
            .format(format_of(texel, 4))
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .final_layout(layout)
    };
    let attachments: Vec<_> = texels.iter().map(describe).collect();
    let references: Vec<_> = (0..texels.len() as u32)
        .map(|attachment| vk::AttachmentReference { attachment, layout })
        .collect();
    let (depth, colours) = references.split_last().expect("there is a depth target");
    let subpasses = [vk::SubpassDescription::default()
        .color_attachments(colours)
        .depth_stencil_attachment(depth)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: what the info borrows outlives the call.
    unsafe { owner.device.create_render_pass(&info, None) }
}

/// The format of that many components of 32 bits.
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

struct Target {
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
    /// The copy of all of it, and how many words that gives.
    whole: vk::BufferImageCopy,
    words: usize,
}

impl Target {
    fn new(owner: &Device, texel: Texel, [width, height]: [u32; 2]) -> VkResult<Target> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (aspect_mask, usage, channels) = match texel {
            Texel::Depth => (Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT, 1),
            Texel::Float | Texel::Int | Texel::Uint => (Aspect::COLOR, Usage::COLOR_ATTACHMENT, 4),
        };
        let (format, extent) = (format_of(texel, 4), vk::Extent3D { width, height, depth: 1 });
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC);
        let (image, memory) = owner.image(&info)?;
        let range = vk::ImageSubresourceRange {
            aspect_mask,
            level_count: 1,
            layer_count: 1,
            ..Default::default()
        };
        let info =
            vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the image has that format and that range.
        let view = unsafe {
            owner.device.create_image_view(&info.format(format).subresource_range(range), None)?
        };
        let layers =
            vk::ImageSubresourceLayers { aspect_mask, layer_count: 1, ..Default::default() };
        let whole = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent);
        Ok(Target { image, memory, view, whole, words: (channels * width * height) as usize })
    }

    /// Gives its words, and frees it.
    fn read(self, owner: &Device) -> VkResult<Vec<u32>> {
        let (device, copy) = (&owner.device, owner.buffer(&vec![0; self.words])?);
        // SAFETY: the buffer has room for the copy, and the queue is idle after it.
        unsafe {
            owner.submit(|commands| {
                let layout = vk::ImageLayout::GENERAL;
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.image,
                    layout,
                    copy.handle,
                    &[self.whole],
                );
            })?;
            device.destroy_image_view(self.view, None);
            device.destroy_image(self.image, None);
            device.free_memory(self.memory, None);
        }
        let words = copy.contents();
        owner.free(copy);
        Ok(words)
    }
}
