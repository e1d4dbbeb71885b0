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
    /// These are the uniforms that are not buffers, counters or writable textures.
    pub uniforms: Vec<&'a Uniform>,
    pub values: Values,
    pub storages: Vec<Storage<'a>>,
}

/// A buffer, a counter or a writable texture.
pub struct Storage<'a> {
    pub uniform: &'a Uniform,
    pub memory: &'a registry::Memory,
    /// It describes each word of one element or texel.
    pub fields: Vec<StoredWord>,
}

#[derive(Clone)]
pub struct StoredWord {
    /// These are the members that lead to it, such as `.place`.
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
        let storages = library.memories_of(listed).map(|(it, memory)| Storage::new(it, memory));
        let values = Values::of_uniforms(job, &uniforms);
        Ok(Kernel { listed, function, uniforms, values, storages: storages.collect() })
    }

    pub fn threads(&self) -> u32 {
        self.listed.needs.workgroup_size.iter().product()
    }
}

impl<'a> Storage<'a> {
    fn new(uniform: &'a Uniform, memory: &'a registry::Memory) -> Storage<'a> {
        let unnamed = |scalar| StoredWord { path: String::new(), scalar };
        let mut fields = match &memory.format {
            Some(format) => vec![unnamed(scalar_of(memory)); channels(format).len()],
            None => vec![unnamed(Scalar::Uint); memory.stride.unwrap_or(4) as usize / 4],
        };
        for numbers in &memory.numbers {
            for byte in numbers.offsets() {
                let scalar = numbers.ty.scalar().unwrap_or(Scalar::Uint);
                fields[byte as usize / 4] = StoredWord { path: member_path(numbers), scalar };
            }
        }
        Storage { uniform, memory, fields }
    }

    /// Returns how messages and ranges call it.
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
        let channels = ["r", "rg", "rgba", "rgba"][self.fields.len().min(4) - 1];
        match scalar_of(self.memory) {
            Scalar::Float => format!("{channels}32float"),
            Scalar::Int => format!("{channels}32sint"),
            Scalar::Uint | Scalar::Bool => format!("{channels}32uint"),
        }
    }
}

fn scalar_of(memory: &registry::Memory) -> Scalar {
    memory.element.scalar().unwrap_or(Scalar::Uint)
}

/// Returns the channels of a format such as `rg16float`. No format of 32 bits a channel has three.
fn channels(format: &str) -> &'static str {
    match format.split(char::is_numeric).next() {
        Some("r") => "r",
        Some("rg") if !format.starts_with("rg11") => "rg",
        _ => "rgba",
    }
}

/// Returns the format with the same channels and kind of number, and 32 bits a channel.
pub fn wide_format(format: &str) -> String {
    let kind = ["uint", "sint"].into_iter().find(|kind| format.ends_with(kind));
    format!("{}32{}", channels(format), kind.unwrap_or("float"))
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
