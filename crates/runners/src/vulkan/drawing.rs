//! Draws triangles with a vertex shader and a pixel shader, into colour targets and a depth target.

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use super::image::{Image, format_of};
use super::{pipeline, resources};
use crate::drawing::{Drawing, Interface};
use crate::gpu::Resource;
use crate::texture::{Shape, Texel, Texture};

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
        let target = |&texel: &Texel| {
            let channels = if texel == Texel::Depth { 1 } else { 4 };
            let (size, levels) =
                ([width, height, 1], vec![vec![0; (channels * width * height) as usize]]);
            let blank = Texture { shape: Shape::Flat, texel, is_line: false, size, levels };
            Image::new(owner, &blank, format_of(texel, 4))
        };
        let targets = self.texels.iter().map(target).collect::<VkResult<Vec<Image>>>()?;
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
        let words = targets.iter().map(|it| it.contents(owner)).collect::<VkResult<Vec<_>>>()?;
        targets.into_iter().for_each(|target| target.free(owner));
        Ok(words.concat())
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
