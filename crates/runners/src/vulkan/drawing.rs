//! Draws triangles with a vertex shader and a pixel shader, into colour targets and a depth target.

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use super::image::{Image, format_of};
use super::pipeline::Pipeline;
use crate::drawing::Drawing;
use crate::texture::{Shape, Texel, Texture};

impl Pipeline {
    /// Gives the output buffer's words, then each target's and the depths, in the order in which their rows lie.
    pub fn draw(
        &self,
        owner: &Device,
        drawing: &Drawing,
        input: &[u32],
        output_words: usize,
    ) -> VkResult<Vec<u32>> {
        let ([width, height], device) = (drawing.size, &owner.device);
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let mut viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // Vulkan's clip y points down the rows, and Direct3D's points up.
        if !self.is_upside_down {
            (viewport.y, viewport.height) = (viewport.height, -viewport.height);
        }
        let (source, output) = (owner.buffer(input)?, owner.buffer(&vec![0; output_words])?);
        let vertices = owner.buffer(&drawing.words)?;
        let target = |&texel: &Texel| {
            let blank = Texture::blank(Shape::Flat, texel, [width, height, 1]);
            Image::new(owner, &blank, format_of(texel, 4))
        };
        let targets = self.texels.iter().map(target).collect::<VkResult<Vec<Image>>>()?;
        let views: Vec<vk::ImageView> = targets.iter().map(|target| target.view).collect();
        let depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        let cleared = Vec::from_iter(self.texels.iter().map(|texel| match texel {
            Texel::Depth => vk::ClearValue { depth_stencil },
            _ => vk::ClearValue::default(),
        }));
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
                device.cmd_bind_pipeline(commands, graphics, self.handle);
                self.descriptors.bind(owner, commands, graphics, [&source, &output]);
                device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
                device.cmd_set_viewport(commands, 0, &[viewport]);
                device.cmd_set_scissor(commands, 0, &[area]);
                device.cmd_draw(commands, drawing.vertices, drawing.instances, 0, 0);
                device.cmd_end_render_pass(commands);
            })?;
            device.destroy_framebuffer(frame, None);
        }
        let mut words = output.contents();
        [source, output, vertices].into_iter().for_each(|buffer| owner.free(buffer));
        for target in targets {
            words.extend(target.contents(owner)?);
            target.free(owner);
        }
        Ok(words)
    }
}
