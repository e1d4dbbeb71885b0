//! The first values of a library's uniforms, in the forms that WebGL and WebGPU take.
//!
//! Neither language lets a uniform have an initialiser, so the host must set them.

use std::collections::{BTreeMap, HashMap};

use model::program::PropertyKind;
use model::{Scalar, Type};
use registry::{Library, Uniform};
use serde_json::{Value, json};

use crate::About;

pub const FILE: &str = "defaults.json";

/// A piece of a value that holds no struct, and that one call of WebGL's therefore sets.
pub struct Leaf {
    /// What follows the uniform's name, such as `[1].color`.
    pub path: String,
    /// The path without its indices, such as `color`.
    member: String,
    element: Type,
    /// How many numbers the leaf holds.
    pub count: usize,
}

/// Where one number of a uniform lies in its buffer.
pub struct BufferWord {
    pub index: usize,
    pub scalar: Scalar,
    /// A bit field's lowest bit and its width.
    pub bits: Option<[u32; 2]>,
}

/// Returns the first values: `uniforms` lists WebGL calls, and `buffers` has the words of each uniform buffer.
pub fn of<'l>(
    about: &About,
    library: &Library,
    uniforms: impl Iterator<Item = &'l Uniform>,
) -> Value {
    let (mut calls, mut buffers) = (Vec::new(), BTreeMap::new());
    for uniform in uniforms {
        let numbers = value_of(about, library, uniform).unwrap_or_default();
        let Some(binding) = &uniform.binding else {
            let mut rest = &numbers[..];
            for leaf in leaves(library, &uniform.ty) {
                let Some(own) = rest.split_off(..leaf.count) else { break };
                calls.push(call(&uniform.target_name, &leaf, own));
            }
            continue;
        };
        let (Some(name), Some(placement)) = (buffer_of(uniform), &binding.placement) else {
            continue;
        };
        let zeros = || (binding, &uniform.part, vec![0_u32; placement.buffer_size as usize / 4]);
        let (_, part, buffer) = buffers.entry(name).or_insert_with(zeros);
        // The passes of one shader each have a buffer of the same name, and of another layout.
        if **part != uniform.part && library.has_separate_parts() {
            continue;
        }
        let words = words(library, uniform);
        for (BufferWord { index, scalar, bits }, number) in words.into_iter().zip(numbers) {
            let word = match scalar {
                Scalar::Float => (number as f32).to_bits(),
                _ => number as i64 as u32,
            };
            let [low, width] = bits.unwrap_or([0, 32]);
            buffer[index] |= (word & (u32::MAX >> (32 - width))) << low;
        }
    }
    let buffers = buffers.into_iter().map(|(name, (at, _, words))| {
        (name.to_owned(), json!({ "group": at.group, "binding": at.binding, "words": words }))
    });
    json!({ "uniforms": calls, "buffers": Value::Object(buffers.collect()) })
}

/// Describes the call `gl[method](gl.getUniformLocation(program, name), ...arguments)` that sets one leaf.
fn call(uniform: &str, leaf: &Leaf, numbers: &[f64]) -> Value {
    let (shape, arguments) = match leaf.element {
        Type::Matrix { rows, columns } if rows == columns => {
            (format!("Matrix{rows}f"), json!([false, numbers]))
        }
        Type::Matrix { rows, columns } => {
            (format!("Matrix{rows}x{columns}f"), json!([false, numbers]))
        }
        ref vector => {
            let kind = match vector.scalar() {
                Some(Scalar::Float) => "f",
                Some(Scalar::Uint) => "ui",
                _ => "i",
            };
            (format!("{}{kind}", vector.width().unwrap_or(1)), json!([numbers]))
        }
    };
    json!({ "name": format!("{uniform}{}", leaf.path), "method": format!("uniform{shape}v"), "arguments": arguments })
}

/// Returns the components of a uniform's property, or else of its initialiser.
pub fn value_of(about: &About, library: &Library, uniform: &Uniform) -> Option<Vec<f64>> {
    let mut properties = library.programs.iter().flat_map(|program| &program.properties);
    // Unity gives each texture `T` a tiling and an offset, in `T_ST`.
    let texture = uniform.hlsl_name.strip_suffix("_ST");
    let is_tiling = properties.clone().any(|property| Some(&*property.name) == texture);
    let mut numbers =
        match properties.find(|it| it.name == uniform.hlsl_name && !it.default.is_empty()) {
            Some(property) => {
                let has = |attribute: &str| property.attributes.iter().any(|it| it == attribute);
                let is_srgb = has("Gamma") || property.kind == PropertyKind::Color && !has("HDR");
                let mut numbers = property.default.clone();
                if is_srgb && about.has_linear_colors {
                    numbers.iter_mut().take(3).for_each(|channel| *channel = linear(*channel));
                }
                numbers
            }
            None if is_tiling => vec![1.0, 1.0, 0.0, 0.0],
            None => uniform.default.clone()?,
        };
    numbers.resize(leaves(library, &uniform.ty).iter().map(|leaf| leaf.count).sum(), 0.0);
    Some(numbers)
}

fn linear(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Lists a type's leaves in the order of the value's components. A texture has none.
pub fn leaves(library: &Library, ty: &Type) -> Vec<Leaf> {
    let length_of = |length| library.length(length).unwrap_or(0) as usize;
    let inside = |step: String, name: &str, ty: &Type| {
        let prefixed = |leaf: Leaf| Leaf {
            path: format!("{step}{}", leaf.path),
            member: format!("{name}.{}", leaf.member).trim_matches('.').to_owned(),
            ..leaf
        };
        Vec::from_iter(leaves(library, ty).into_iter().map(prefixed))
    };
    let size = match (ty, ty.innermost()) {
        (Type::Array(element, length), Type::Struct(_)) => {
            return (0..length_of(length))
                .flat_map(|at| inside(format!("[{at}]"), "", element))
                .collect();
        }
        (_, Type::Struct(name)) => {
            let members = library.struct_named(name).into_iter().flat_map(|found| &found.members);
            let of_member = |it: &registry::Member| {
                inside(format!(".{}", it.target_name), &it.target_name, &it.ty)
            };
            return members.flat_map(of_member).collect();
        }
        (_, Type::Matrix { rows, columns }) => rows * columns,
        (_, other) => match other.width() {
            Some(width) => width,
            None => return Vec::new(),
        },
    };
    let count = ty.lengths().into_iter().map(length_of).product::<usize>() * usize::from(size);
    let element = ty.innermost().clone();
    vec![Leaf { path: String::new(), member: String::new(), element, count }]
}

/// Returns the name of the variable that holds the uniform, if a buffer does.
pub fn buffer_of(uniform: &Uniform) -> Option<&str> {
    uniform.binding.as_ref()?.placement.as_ref()?.path.split(['.', '[']).next()
}

/// Lists a uniform's words in the order of the value's components.
pub fn words(library: &Library, uniform: &Uniform) -> Vec<BufferWord> {
    let placement = uniform.binding.as_ref().and_then(|binding| binding.placement.as_ref());
    let mut by_member = HashMap::new();
    for run in placement.iter().flat_map(|placement| &placement.numbers) {
        let scalar = run.ty.scalar().unwrap_or(Scalar::Uint);
        let word =
            move |offset: u32| BufferWord { index: offset as usize / 4, scalar, bits: run.bits };
        by_member.insert(&*run.path, run.offsets().into_iter().map(word));
    }
    let mut words = Vec::new();
    for leaf in leaves(library, &uniform.ty) {
        words.extend(by_member.get_mut(&*leaf.member).into_iter().flatten().take(leaf.count));
    }
    words
}
