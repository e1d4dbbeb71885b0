//! A graphics pipeline, with the render pass and the resources that it is made for.

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use super::image::format_of;
use super::resources::Descriptors;
use crate::drawing::{Attribute, Interface};
use crate::gpu::Resource;
use crate::texture::Texel;

pub struct Pipeline {
    pub descriptors: Descriptors,
    pub pass: vk::RenderPass,
    pub handle: vk::Pipeline,
    /// The kinds of texel of the colour targets, and then of the depth target if there is one.
    pub texels: Vec<Texel>,
    pub is_upside_down: bool,
}

impl Pipeline {
    /// `shaders` are the vertex shader and the pixel shader. Without an interface there are no attributes
    /// and no targets, not even for the depths.
    pub fn new(
        owner: &Device,
        shaders: [&[u32]; 2],
        resources: &[Resource],
        interface: Option<Interface>,
        is_upside_down: bool,
    ) -> VkResult<Pipeline> {
        let (device, descriptors) = (&owner.device, Descriptors::new(owner, resources)?);
        let depths = interface.is_some().then_some(Texel::Depth);
        let interface = interface.unwrap_or_default();
        let texels = [&interface.targets[..], depths.as_slice()].concat();
        let pass = render_pass(owner, &texels, interface.targets.len())?;

        let (attributes, stride) = interface.layout();
        let describe = |(Attribute { location, component, width }, offset)| {
            let format = format_of(component, width);
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
        };
        let attributes = Vec::from_iter(attributes.into_iter().map(describe));
        let buffers = [vk::VertexInputBindingDescription::default().stride(stride)];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let front = if is_upside_down {
            vk::FrontFace::COUNTER_CLOCKWISE
        } else {
            vk::FrontFace::CLOCKWISE
        };
        let rasterisation =
            vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0).front_face(front);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let written = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let written = vec![written; interface.targets.len()];
        let colours = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let stages = [
            owner.stage(vk::ShaderStageFlags::VERTEX, shaders[0])?,
            owner.stage(vk::ShaderStageFlags::FRAGMENT, shaders[1])?,
        ];
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterisation)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&colours)
            .dynamic_state(&dynamic)
            .layout(descriptors.layout)
            .render_pass(pass);
        // SAFETY: what the info borrows outlives the call. A module that the driver cannot take ends this process.
        let handle = unsafe {
            let made = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
            made.map_err(|(_, error)| error)?[0]
        };
        Ok(Pipeline { descriptors, pass, handle, texels, is_upside_down })
    }

    pub fn free(self, owner: &Device) {
        // SAFETY: the queue is idle between calls.
        unsafe {
            owner.device.destroy_pipeline(self.handle, None);
            owner.device.destroy_render_pass(self.pass, None);
        }
        self.descriptors.free(owner);
    }
}

/// The first `colours` of the texels are those of colour targets.
fn render_pass(owner: &Device, texels: &[Texel], colours: usize) -> VkResult<vk::RenderPass> {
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
    let subpass = vk::SubpassDescription::default().color_attachments(&references[..colours]);
    let subpasses =
        [references.get(colours).map_or(subpass, |it| subpass.depth_stencil_attachment(it))];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: what the info borrows outlives the call.
    unsafe { owner.device.create_render_pass(&info, None) }
}
