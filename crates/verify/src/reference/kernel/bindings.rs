//! Ties a kernel's variables to its storages, its constant buffers and its textures.

use std::collections::HashMap;

use model::{MemoryAccess, Scalar};
use registry::MemoryKind;
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass, Word};
use runners::gpu::Resource;
use runners::memory::MemoryForm;
use runners::vulkan::FIRST_RESOURCE;

use crate::harness::{Fault, Texts};
use crate::plan::{Kernel, KernelStorage, Setup, uniform_buffers};
use crate::reference::edit::Editor;
use crate::reference::interface::{bind, bind_resources};
use crate::reference::uniforms::original_name;
use crate::tokens::unqualified;

/// How a kernel's resources are bound: first the storages, then the constant buffers, then the rest.
pub struct Bindings {
    /// The index of each variable's storage. The converter may give one storage several variables.
    storages: HashMap<Word, usize>,
    /// For each storage, whether the driver sees it as a typed buffer.
    typed: Vec<bool>,
    /// The target's group and binding of each constant buffer.
    constants: Vec<(u32, u32)>,
    rest: Vec<Resource>,
}

impl Bindings {
    pub fn connect(editor: &mut Editor, texts: &Texts, kernel: &Kernel) -> Result<Bindings, Fault> {
        let count = kernel.storages.len();
        let (mut storages, mut typed, mut constants) =
            (HashMap::new(), vec![false; count], Vec::new());
        let mut bound = Vec::new();
        for (variable, class) in editor.used_variables() {
            if editor.decoration(variable, Decoration::Binding).is_none() {
                continue;
            }
            let name = original_name(editor.name_of(variable), texts).to_owned();
            let binding = if name == texts.named("$source") {
                0
            } else if let Some(index) = storage_of(editor, variable, &name, kernel)? {
                storages.insert(variable, index);
                if image_of(editor, variable).is_some_and(is_writable) {
                    state_format(editor, variable, &kernel.storages[index]);
                }
                typed[index] =
                    image_of(editor, variable).is_some_and(|it| it[1] == Dim::DimBuffer.into());
                FIRST_RESOURCE + index
            } else if let Some(place) = constant_buffer(&name, kernel) {
                constants.push(place);
                FIRST_RESOURCE + count + constants.len() - 1
            } else if class == StorageClass::StorageBuffer {
                return Err(Fault::Unchecked(format!(
                    "its HLSL uses the buffer `{name}`, which the registry does not list for it"
                )));
            } else {
                continue;
            };
            bind(editor, variable, binding);
            bound.push(variable);
        }
        // Only the number of the earlier resources matters here.
        let mut resources = vec![Resource::Uniforms(Vec::new()); count + constants.len()];
        bind_resources(editor, texts, kernel.values.resources(), &bound, &mut resources)?;
        let rest = resources.split_off(count + constants.len());
        Ok(Bindings { storages, typed, constants, rest })
    }

    pub fn resources(&self, kernel: &Kernel, setup: &Setup) -> Vec<Resource> {
        let mut resources = Vec::new();
        for ((storage, memory), &is_typed) in
            kernel.storages.iter().zip(&setup.memories).zip(&self.typed)
        {
            let mut memory = memory.clone();
            if is_typed {
                memory.form = MemoryForm::Texels { format: storage.wide_format() };
                // No format has three channels.
                if storage.fields.len() == 3 {
                    memory.words =
                        memory.words.chunks(3).flat_map(|it| [it[0], it[1], it[2], 0]).collect();
                }
                if storage.uniform.hlsl_type.starts_with("RW") {
                    memory.access = MemoryAccess::ReadWrite;
                }
            }
            resources.push(Resource::Memory(memory));
        }
        let buffers = uniform_buffers(&kernel.uniforms, &kernel.values, &setup.uniforms);
        resources
            .extend(self.constants.iter().map(|place| Resource::Uniforms(buffers[place].clone())));
        resources.extend(self.rest.iter().cloned());
        resources
    }

    /// Returns the words of each storage that the target can write, given what the driver has left.
    pub fn memories(
        &self,
        kernel: &Kernel,
        setup: &Setup,
        mut left: Vec<Vec<u32>>,
    ) -> Vec<Vec<u32>> {
        left.truncate(kernel.storages.len());
        for (index, words) in left.iter_mut().enumerate() {
            if setup.memories[index].access == MemoryAccess::Read {
                words.clear();
            } else if self.typed[index] && kernel.storages[index].fields.len() == 3 {
                *words = words.chunks(4).flat_map(|texel| &texel[..3]).copied().collect();
            }
        }
        left
    }

    /// For each variable, returns the index of its storage and the words in one element.
    pub fn described(&self, kernel: &Kernel) -> HashMap<Word, (usize, u32)> {
        let describe = |index: usize| (index, kernel.storages[index].fields.len() as u32);
        self.storages.iter().map(|(&variable, &index)| (variable, describe(index))).collect()
    }
}

/// Returns the operands of the variable's type, if that is an image.
fn image_of(editor: &Editor, variable: Word) -> Option<&[Operand]> {
    let ty = &editor.globals[&editor.type_in(variable)];
    (ty.class.opcode == Op::TypeImage).then_some(&ty.operands)
}

fn is_writable(image: &[Operand]) -> bool {
    image[5] == Operand::LiteralBit32(2)
}

fn storage_of(
    editor: &Editor,
    variable: Word,
    name: &str,
    kernel: &Kernel,
) -> Result<Option<usize>, Fault> {
    // The converter leaves a counter at binding 0, which no other writable resource has.
    let is_converted_counter = editor.decoration(variable, Decoration::Binding)
        == Some(&Operand::LiteralBit32(0))
        && image_of(editor, variable).is_some_and(is_writable);
    let counted = name
        .strip_prefix("counter.var.")
        .or(name.strip_suffix("Counter").filter(|_| is_converted_counter));
    let mut found = kernel.storages.iter().enumerate().filter(|(_, storage)| {
        (storage.memory.kind == MemoryKind::Counter) == counted.is_some()
            && unqualified(&storage.uniform.hlsl_name) == counted.unwrap_or(name)
    });
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(Fault::Unchecked(format!(
            "the DXIL does not tell apart its two resources named `{name}`"
        ))),
        (first, None) => Ok(first.map(|(index, _)| index)),
    }
}

fn constant_buffer(name: &str, kernel: &Kernel) -> Option<(u32, u32)> {
    let is_inside = |cbuffer: &String| unqualified(cbuffer) == name;
    let mut members =
        kernel.uniforms.iter().filter(|it| it.cbuffer.as_ref().is_some_and(is_inside));
    members
        .find_map(|it| it.binding.as_ref().filter(|it| it.placement.is_some()))
        .map(|it| (it.group, it.binding))
}

/// Gives a writable texture's variable the format that it is bound with. The tools guess one, or give none.
fn state_format(editor: &mut Editor, variable: Word, storage: &KernelStorage) {
    use ImageFormat::*;
    let Some(mut operands) = image_of(editor, variable).map(<[Operand]>::to_vec) else { return };
    let formats = match storage.fields[0].scalar {
        Scalar::Float => [R32f, Rg32f, Rgba32f],
        Scalar::Int => [R32i, Rg32i, Rgba32i],
        Scalar::Uint | Scalar::Bool => [R32ui, Rg32ui, Rgba32ui],
    };
    operands[6] = formats[storage.fields.len().min(3) - 1].into();
    let image = editor.global(Op::TypeImage, None, operands);
    editor.retype(variable, image);
}
