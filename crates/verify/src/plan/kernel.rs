//! A kernel, with all that its host supplies.

use model::{Opaque, Scalar, Type};
use registry::{Function, MemoryKind, Numbers, Uniform};
use runners::texture::Shape;

use super::slots::Values;
use super::texture::shape_of;
use crate::job::Job;

/// A dispatch has at most this many groups.
pub const MOST_GROUPS: u32 = 4096;

pub struct Kernel<'a> {
    pub listed: &'a registry::Kernel,
    pub function: &'a Function,
    /// The kernel's uniforms, except its buffers, counters and writable textures.
    pub uniforms: Vec<&'a Uniform>,
    pub values: Values,
    pub storages: Vec<KernelStorage<'a>>,
}

/// A buffer, a counter or a writable texture.
pub struct KernelStorage<'a> {
    pub uniform: &'a Uniform,
    pub memory: &'a registry::Memory,
    /// The words of one element or texel.
    pub fields: Vec<StoredWord>,
}

#[derive(Clone)]
pub struct StoredWord {
    /// The members that lead to the word, such as `.place`.
    pub path: String,
    /// Padding counts as `uint`.
    pub scalar: Scalar,
}

impl<'a> Kernel<'a> {
    /// The error says why the kernel cannot be dispatched.
    pub fn of(job: &Job<'a>, function: &'a Function) -> Result<Kernel<'a>, String> {
        let library = job.library();
        let listed = library.kernel_of(function).ok_or("it is no kernel")?;
        let uniforms =
            Vec::from_iter(library.uniforms_of(function).filter(|it| it.memory.is_none()));
        if uniforms.iter().any(|it| it.binding.is_none())
            || library.functions.iter().any(|it| it.is_extern)
        {
            return Err("its consumer supplies a part of its text".to_owned());
        }
        let storages =
            library.memories_of(listed).map(|(it, memory)| KernelStorage::new(it, memory));
        let values = Values::of_uniforms(job, &uniforms);
        Ok(Kernel { listed, function, uniforms, values, storages: storages.collect() })
    }

    pub fn threads(&self) -> u32 {
        self.listed.needs.workgroup_size.iter().product()
    }
}

impl<'a> KernelStorage<'a> {
    fn new(uniform: &'a Uniform, memory: &'a registry::Memory) -> KernelStorage<'a> {
        let unnamed = |scalar| StoredWord { path: String::new(), scalar };
        let mut fields = match &memory.format {
            Some(format) => vec![unnamed(scalar_of(memory)); channels(format)],
            None => vec![unnamed(Scalar::Uint); memory.stride.unwrap_or(4) as usize / 4],
        };
        for numbers in &memory.numbers {
            for byte in numbers.offsets() {
                let scalar = numbers.ty.scalar().unwrap_or(Scalar::Uint);
                fields[byte as usize / 4] = StoredWord { path: member_path(numbers), scalar };
            }
        }
        KernelStorage { uniform, memory, fields }
    }

    /// Returns the storage's name in messages and in the manifest's ranges.
    pub fn name(&self) -> String {
        name_of(self.uniform)
    }

    /// Returns a texture's shape.
    pub fn shape(&self) -> Option<Shape> {
        match self.uniform.ty {
            Type::Opaque(Opaque::Memory(model::Memory::Texture(shape))) => Some(shape_of(shape)),
            _ => None,
        }
    }

    /// Returns the format that holds one element or texel with 32 bits a channel, so that it rounds nothing.
    pub fn wide_format(&self) -> String {
        wide_format(self.fields.len(), scalar_of(self.memory))
    }
}

fn scalar_of(memory: &registry::Memory) -> Scalar {
    memory.element.scalar().unwrap_or(Scalar::Uint)
}

/// Counts the channels of a format such as `rg16float`. Three count as four, as in a wide format.
fn channels(format: &str) -> usize {
    match format.split(char::is_numeric).next() {
        Some("r") => 1,
        Some("rg") if !format.starts_with("rg11") => 2,
        _ => 4,
    }
}

/// Names the format that has 32 bits for each of that many channels. No such format has three.
fn wide_format(channels: usize, scalar: Scalar) -> String {
    let channels = ["r", "rg", "rgba"][channels.min(3) - 1];
    match scalar {
        Scalar::Float => format!("{channels}32float"),
        Scalar::Int => format!("{channels}32sint"),
        Scalar::Uint | Scalar::Bool => format!("{channels}32uint"),
    }
}

/// Returns the format with the same channels and kind of number, and 32 bits a channel.
pub fn widened(format: &str) -> String {
    let integers = [("uint", Scalar::Uint), ("sint", Scalar::Int)];
    let integer = integers.into_iter().find(|(suffix, _)| format.ends_with(suffix));
    wide_format(channels(format), integer.map_or(Scalar::Float, |(_, scalar)| scalar))
}

fn name_of(uniform: &Uniform) -> String {
    let is_counter = uniform.memory.as_ref().is_some_and(|it| it.kind == MemoryKind::Counter);
    format!("{}{}", uniform.hlsl_name, if is_counter { "_counter" } else { "" })
}

fn member_path(numbers: &Numbers) -> String {
    if numbers.path.is_empty() { String::new() } else { format!(".{}", numbers.path) }
}

/// Returns the paths to which a range may apply, such as `Motes` and `Motes.place`.
pub fn paths_of(uniform: &Uniform) -> Vec<String> {
    let placement = uniform.binding.iter().flat_map(|binding| &binding.placement);
    let numbers = placement
        .flat_map(|it| &it.numbers)
        .chain(uniform.memory.iter().flat_map(|it| &it.numbers));
    let members = numbers.map(member_path).chain([String::new()]);
    members.map(|member| name_of(uniform) + &member).collect()
}
