//! Ties a module to what the driver gives it: its buffers, and the pixel that it runs for.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass, Word};
use runners::gpu::Resource;
use runners::vulkan::FIRST_RESOURCE;

use super::edit::{Editor, id};
use super::shader::ROW;
use super::uniforms::original_name;
use crate::harness::{Fault, Header, Texts};
use crate::plan::{OpaqueValue, sampler};
use crate::settings::covers;

/// The variables of the input and the output.
pub struct Buffers {
    source: Word,
    target: Word,
}

impl Buffers {
    /// Adds both to a module that has neither.
    pub fn add(editor: &mut Editor) -> Buffers {
        let [source, target] = [0, 1].map(|binding| {
            let uint = Operand::IdRef(editor.uint());
            let array = editor.add_global(Op::TypeRuntimeArray, None, vec![uint]);
            let block = editor.add_global(Op::TypeStruct, None, vec![Operand::IdRef(array)]);
            editor.decorate(array, Decoration::ArrayStride, 4u32);
            let (block_id, zero) = (Operand::IdRef(block), Operand::LiteralBit32(0));
            let is_block = vec![block_id.clone(), Decoration::Block.into()];
            let offset = vec![block_id, zero.clone(), Decoration::Offset.into(), zero];
            editor.module.annotations.extend([
                Instruction::new(Op::Decorate, None, None, is_block),
                Instruction::new(Op::MemberDecorate, None, None, offset),
            ]);
            let variable = editor.variable(StorageClass::StorageBuffer, block);
            bind(editor, variable, binding);
            variable
        });
        Buffers { source, target }
    }

    /// Loads a word of the input.
    pub fn read(&self, editor: &mut Editor, at: u32) -> Word {
        let at = editor.number(at);
        let pointer = element(editor, self.source, at);
        editor.load(pointer)
    }

    /// Points to a word of the output.
    pub fn output(&self, editor: &mut Editor, at: Word) -> Word {
        element(editor, self.target, at)
    }
}

/// The variables through which the harness's pixel shader meets the driver.
pub struct PixelInterface {
    pub buffers: Buffers,
    position: Word,
}

impl PixelInterface {
    /// Gives the input binding 0 and the output binding 1, and makes the lane's index mean the pixel's.
    pub fn connect(editor: &mut Editor, prefix: &str) -> Result<PixelInterface, Fault> {
        simplify_header(editor);
        let lane = editor.system_variable(BuiltIn::SubgroupLocalInvocationId);
        let [source, target] =
            ["source", "target"].map(|it| editor.named(&format!("{prefix}{it}")));
        let (Some(source), Some(target), Some(lane)) = (source, target, lane) else {
            return Err(Fault::Unchecked("dxc compiled a call of it to nothing".to_owned()));
        };
        for (binding, buffer) in (0..).zip([source, target]) {
            bind(editor, buffer, binding);
        }

        let float = editor.float();
        let vector = editor.vector(float, 4);
        let position = editor.add_input(BuiltIn::FragCoord, vector);
        let interface = PixelInterface { buffers: Buffers { source, target }, position };
        editor.rewrite(|editor, instruction| {
            if instruction.class.opcode == Op::Load && id(&instruction.operands[0]) == lane {
                let pixel = interface.pixel(editor);
                editor.replace(&instruction, Op::CopyObject, &[pixel]);
            } else {
                editor.block.push(instruction);
            }
        });
        Ok(interface)
    }

    fn pixel(&self, editor: &mut Editor) -> Word {
        let (float, uint) = (editor.float(), editor.uint());
        let position = editor.load(self.position);
        let [x, y] = [0, 1].map(|axis| {
            let coordinate = editor.extract(float, position, axis);
            editor.emit(Op::ConvertFToU, uint, &[coordinate])
        });
        let row = editor.number(ROW as u32);
        editor.multiply_add(y, row, x)
    }

    /// Writes the pixel's status word, which comes before its outputs.
    pub fn write_status(&self, editor: &mut Editor, status: Word) {
        let (uint, one) = (editor.uint(), editor.number(1));
        let (pixel, outputs) =
            (self.pixel(editor), self.buffers.read(editor, Header::Outputs as u32));
        let stride = editor.emit(Op::IAdd, uint, &[outputs, one]);
        let at = editor.emit(Op::IMul, uint, &[pixel, stride]);
        let pointer = self.buffers.output(editor, at);
        editor.store(pointer, status);
    }
}

/// The tools declare much that is not used, and the driver's optimiser stops at what it does not know.
pub fn simplify_header(editor: &mut Editor) {
    let module = &mut editor.module;
    module.extensions.clear();
    let capabilities = [Capability::Shader, Capability::ClipDistance].map(Operand::Capability);
    module.capabilities.retain(|it| capabilities.contains(&it.operands[0]));
    let modes =
        [ExecutionMode::OriginUpperLeft, ExecutionMode::DepthReplacing, ExecutionMode::LocalSize]
            .map(Operand::ExecutionMode);
    module.execution_modes.retain(|it| modes.contains(&it.operands[1]));
    module.entry_points[0].operands[2] = Operand::LiteralString("main".to_owned());
}

/// Points to a word of a buffer, which is a struct with one array.
fn element(editor: &mut Editor, buffer: Word, at: Word) -> Word {
    let class = editor.globals[&buffer].operands[0].unwrap_storage_class();
    let (uint, zero) = (editor.uint(), editor.number(0));
    let pointer = editor.pointer(class, uint);
    editor.emit(Op::AccessChain, pointer, &[buffer, zero, at])
}

pub fn bind(editor: &mut Editor, variable: Word, binding: usize) {
    editor.decorate(variable, Decoration::DescriptorSet, 0u32);
    editor.decorate(variable, Decoration::Binding, binding as u32);
}

/// Binds each texture and sampler that the code uses and that is not among `bound`, and every other
/// constant buffer to the same zeros. It adds them to `resources` in the order of their bindings.
/// `known` has the textures' contents.
pub fn bind_resources<'r>(
    editor: &mut Editor,
    texts: &Texts,
    known: impl Iterator<Item = &'r OpaqueValue>,
    bound: &[Word],
    resources: &mut Vec<Resource>,
) -> Result<(), Fault> {
    let mut known = Vec::from_iter(known);
    // A depth texture serves for its mirror too.
    known.sort_by_key(|resource| resource.contents.is_some_and(|it| it.mirrors_depth));
    let (definitions, mut comparing) =
        (editor.definitions(&[Op::SampledImage, Op::Load]), Vec::new());
    for instruction in editor.code() {
        if instruction.class.opcode == Op::ImageQueryLod {
            let reason =
                "it asks for a level of detail, which the reference's driver only approximates";
            return Err(Fault::Unchecked(reason.to_owned()));
        }
        if instruction.class.opname.contains("Dref") {
            let operand =
                |value: Word, at: usize| Some(id(definitions.get(&value)?.operands.get(at)?));
            comparing
                .extend(operand(id(&instruction.operands[0]), 1).and_then(|load| operand(load, 0)));
        }
    }

    /// The size of the largest constant buffer that Direct3D allows.
    const CONSTANT_WORDS: usize = 1 << 14;
    let mut zeros = None;
    for (variable, class) in editor.used_variables() {
        match class {
            _ if bound.contains(&variable) => {}
            StorageClass::Uniform => {
                let at = *zeros.get_or_insert_with(|| {
                    resources.push(Resource::Uniforms(vec![0; CONSTANT_WORDS]));
                    resources.len() - 1
                });
                bind(editor, variable, FIRST_RESOURCE + at);
            }
            StorageClass::UniformConstant => {
                let resource = match editor.globals[&editor.type_in(variable)].class.opcode {
                    Op::TypeSampler => sampler(comparing.contains(&variable)),
                    _ => texture_named(editor.name_of(variable), texts, &known)?,
                };
                bind(editor, variable, FIRST_RESOURCE + resources.len());
                resources.push(resource);
            }
            _ => {}
        }
    }
    Ok(())
}

fn texture_named(name: &str, texts: &Texts, known: &[&OpaqueValue]) -> Result<Resource, Fault> {
    let name = original_name(name, texts);
    for resource in known {
        // A `sampler2D` is a struct in HLSL, and one texture in GLSL.
        if covers(&texts.named(&resource.hlsl_path), name)
            && let Some(contents) = resource.contents
        {
            return Ok(Resource::Texture(contents.texture()));
        }
    }
    Err(Fault::Unchecked(format!(
        "its HLSL reads the texture `{name}`, which the registry does not list"
    )))
}
