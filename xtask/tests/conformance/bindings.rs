//! What a case's WGSL is given at its bindings: what WebGL gives its GLSL, where the registry says.

use std::collections::BTreeMap;

use libtest_mimic::Failed;
use runners::gpu::{Bound, Resource, Sampler};
use serde_json::Value;

use crate::case::Call;
use crate::support::evaluate::texture;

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
