//! What a case's WGSL is given at its bindings: what WebGL gives its GLSL, where the registry says.

use std::collections::BTreeMap;

use libtest_mimic::Failed;
use runners::gpu::{Bound, Resource, Sampler};
use runners::texture::{Shape, Texel, Texture};
use serde_json::Value;

use crate::case::Call;

/// `uniforms` is the registry's list. A uniform that the call does not set is zero.
pub fn of(uniforms: &[Value], call: &Call) -> Result<Vec<Bound>, Failed> {
    let mut resources: BTreeMap<[u32; 2], Resource> = BTreeMap::new();
    let mut unset = call.uniforms.clone();
    for uniform in uniforms.iter().filter(|uniform| uniform["binding"].is_object()) {
        let [name, ty] = ["wgsl_name", "type"].map(|key| uniform[key].as_str().unwrap());
        let slot = ["group", "binding"].map(|key| uniform["binding"][key].as_u64().unwrap() as u32);
        let placement = &uniform["binding"]["placement"];
        let words = |key: &str| placement[key].as_u64().unwrap() as usize / 4;
        let resource = resources.entry(slot).or_insert_with(|| match ty {
            _ if placement.is_object() => Resource::Uniforms(vec![0; words("buffer_size")]),
            "sampler" => Resource::Sampler(Sampler::default()),
            "sampler_comparison" => {
                Resource::Sampler(Sampler { compares: true, ..Sampler::default() })
            }
            _ => Resource::Texture(texture(ty, name.starts_with("ramp"))),
        });
        if let (Resource::Uniforms(buffer), Some(numbers)) = (resource, unset.remove(name)) {
            write(buffer, &placement["numbers"][0], &numbers);
        }
    }
    if let Some(name) = unset.keys().next() {
        return Err(format!("the registry binds no uniform {name}").into());
    }
    Ok(resources
        .into_iter()
        .map(|([group, binding], resource)| Bound { group, binding, resource })
        .collect())
}

/// Writes a value that is no struct, by the registry's account of where its numbers lie.
fn write(buffer: &mut [u32], places: &Value, numbers: &[f32]) {
    let axes: Vec<[usize; 2]> = serde_json::from_value(places["axes"].clone()).unwrap();
    for (mut index, &number) in numbers.iter().enumerate() {
        let mut byte = places["offset"].as_u64().unwrap() as usize;
        for [count, stride] in axes.iter().rev() {
            (byte, index) = (byte + index % count * stride, index / count);
        }
        buffer[byte / 4] =
            if places["type"] == "f32" { number.to_bits() } else { number as i32 as u32 };
    }
}

/// The ramp that `crates/runners/src/gl.js` describes, or else what WebGL reads where nothing is bound.
fn texture(ty: &str, is_ramp: bool) -> Texture {
    let (shape, size) = match ty {
        _ if ty.contains("array") => (Shape::Layers, [8, 4, 3]),
        _ if ty.contains("3d") => (Shape::Volume, [8, 4, 2]),
        _ if ty.contains("cube") => (Shape::Cube, [8, 8, 6]),
        _ => (Shape::Flat, [8, 4, 1]),
    };
    let texel = match ty.split_once('<') {
        Some((_, "f32>")) => Texel::Float,
        Some((_, "i32>")) => Texel::Int,
        Some(_) => Texel::Uint,
        None => Texel::Depth,
    };
    let mut texture = Texture { shape, texel, is_line: false, size, levels: Vec::new() };
    for level in 0..3 {
        let ([width, height, slices], mut words) = (texture.size_at(level), Vec::new());
        for at in 0..width * height * slices {
            let ramp = [at % width, at / width % height, at / width / height, 10 + level];
            let numbers = if is_ramp { ramp } else { [0, 0, 0, 1] };
            match texel {
                Texel::Float => words.extend(numbers.map(|number| (number as f32).to_bits())),
                Texel::Int | Texel::Uint => words.extend(numbers),
                Texel::Depth => {
                    words.push(((numbers[0] as f32 + level as f32 / 2.0) / 8.0).to_bits())
                }
            }
        }
        texture.levels.push(words);
    }
    texture
}
