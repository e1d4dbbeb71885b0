//! Graphics pipelines, and the one that draws one triangle over the whole target.

use ash::prelude::VkResult;
use ash::vk;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error};
use rspirv::spirv;

use super::device::Device;

/// Every shader's entry point is `main`.
pub fn create(owner: &Device, pixel_shader: &[u32]) -> VkResult<vk::Pipeline> {
    let vertex_shader = covering_triangle().expect("its instructions are in order");
    let vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let info = vk::GraphicsPipelineCreateInfo::default()
        .vertex_input_state(&vertices)
        .layout(owner.bound.layout)
        .render_pass(owner.pass);
    complete(owner, [&vertex_shader, pixel_shader], vk::FrontFace::default(), info)
}

/// Adds the vertex shader, the pixel shader, and the state that all our pipelines share.
pub fn complete(
    owner: &Device,
    shaders: [&[u32]; 2],
    front: vk::FrontFace,
    info: vk::GraphicsPipelineCreateInfo,
) -> VkResult<vk::Pipeline> {
    let (device, mut stages) = (&owner.device, Vec::new());
    for (stage, code) in
        [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT].into_iter().zip(shaders)
    {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: the code outlives the call.
        let module = unsafe { device.create_shader_module(&info, None)? };
        let info = vk::PipelineShaderStageCreateInfo::default();
        stages.push(info.stage(stage).module(module).name(c"main"));
    }

    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterisation =
        vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0).front_face(front);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let info = info
        .stages(&stages)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterisation)
        .multisample_state(&samples)
        .dynamic_state(&dynamic);
    // SAFETY: what the info borrows outlives the call. A module that the driver cannot take ends this process.
    unsafe {
        let created = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        for stage in stages {
            device.destroy_shader_module(stage.module, None);
        }
        Ok(created.map_err(|(_, error)| error)?[0])
    }
}

/// Assembles a vertex shader whose corners are (−1, −1), (3, −1) and (−1, 3).
fn covering_triangle() -> Result<Vec<u32>, Error> {
    let mut code = Builder::new();
    code.set_version(1, 0);
    code.capability(spirv::Capability::Shader);
    code.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let (void, int, float) = (code.type_void(), code.type_int(32, 1), code.type_float(32, None));
    let (triple, vector) = (code.type_vector(float, 3), code.type_vector(float, 4));
    let [index, position] = [
        (spirv::StorageClass::Input, int, spirv::BuiltIn::VertexIndex),
        (spirv::StorageClass::Output, vector, spirv::BuiltIn::Position),
    ]
    .map(|(class, ty, builtin)| {
        let pointer = code.type_pointer(None, class, ty);
        let variable = code.variable(pointer, None, class, None);
        code.decorate(variable, spirv::Decoration::BuiltIn, [builtin.into()]);
        variable
    });
    let [low, high, zero, one] =
        [-1f32, 3.0, 0.0, 1.0].map(|value| code.constant_bit32(float, value.to_bits()));
    let xs = code.constant_composite(triple, [low, high, low]);
    let ys = code.constant_composite(triple, [low, low, high]);

    let signature = code.type_function(void, []);
    let main = code.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    code.begin_block(None)?;
    let corner = code.load(int, None, index, None, [])?;
    let x = code.vector_extract_dynamic(float, None, xs, corner)?;
    let y = code.vector_extract_dynamic(float, None, ys, corner)?;
    let place = code.composite_construct(vector, None, [x, y, zero, one])?;
    code.store(position, place, None, [])?;
    code.ret()?;
    code.end_function()?;
    code.entry_point(spirv::ExecutionModel::Vertex, main, "main", [index, position]);
    Ok(code.module().assemble())
}
