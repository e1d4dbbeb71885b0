//! Uniforms as a host sets them: piece by piece, or in buffers at the registry's offsets.

use std::collections::BTreeMap;

use model::Scalar;
use registry::{Placement, Uniform};

use super::shape::{ValueShape, placed};
use super::slots::Values;

/// One scalar, vector or matrix of a uniform, as its host sets it.
pub struct UniformPiece {
    /// The target's members and indices that lead to the piece, such as `[1].colour`.
    pub path: String,
    pub scalar: Scalar,
    /// The words, in the target's order.
    pub words: Vec<u32>,
}

pub fn pieces(shape: &ValueShape, words: &[u32], path: &str) -> Vec<UniformPiece> {
    let path = path.to_owned();
    match shape {
        &ValueShape::Leaf(scalar, _) => vec![UniformPiece { path, scalar, words: words.to_vec() }],
        &ValueShape::Matrix { rows, columns, by_columns } => {
            let (rows, columns) = (usize::from(rows), usize::from(columns));
            let word =
                |at: usize| words[if by_columns { at % rows * columns + at / rows } else { at }];
            let words = (0..rows * columns).map(word).collect();
            vec![UniformPiece { path, scalar: Scalar::Float, words }]
        }
        ValueShape::Array(element, _) => (words.chunks(element.words().max(1)).enumerate())
            .flat_map(|(index, own)| pieces(element, own, &format!("{path}[{index}]")))
            .collect(),
        ValueShape::Struct(fields) => placed(fields)
            .flat_map(|(field, at)| {
                let own = &words[at..][..field.shape.words()];
                pieces(&field.shape, own, &format!("{path}{}", field.target))
            })
            .collect(),
    }
}

/// Returns the contents of each buffer, by its group and binding. `words` has those of each slot of `values`.
pub fn uniform_buffers(
    uniforms: &[&Uniform],
    values: &Values,
    words: &[Vec<u32>],
) -> BTreeMap<(u32, u32), Vec<u32>> {
    let mut buffers = BTreeMap::new();
    for (slot, words) in values.slots.iter().zip(words) {
        let own = uniforms.iter().filter(|uniform| uniform.hlsl_name == slot.name);
        for binding in own.filter_map(|uniform| uniform.binding.as_ref()) {
            let Some(placement) = &binding.placement else { continue };
            let buffer = buffers
                .entry((binding.group, binding.binding))
                .or_insert_with(|| vec![0; placement.buffer_size as usize / 4]);
            fill(buffer, placement, &pieces(&slot.shape, words, ""));
        }
    }
    buffers
}

fn fill(buffer: &mut [u32], placement: &Placement, pieces: &[UniformPiece]) {
    // The registry has one run of numbers for each member, through all the arrays around it.
    let mut runs: Vec<(String, Vec<u32>)> = Vec::new();
    for UniformPiece { path, words, .. } in pieces {
        let members: String = path.split(['[', ']']).step_by(2).collect();
        match runs.iter_mut().find(|(known, _)| *known == members) {
            Some((_, run)) => run.extend(words),
            None => runs.push((members, words.clone())),
        }
    }
    for (numbers, (_, words)) in placement.numbers.iter().zip(runs) {
        let [low, width] = numbers.bits.unwrap_or([0, u32::BITS]);
        for (byte, word) in numbers.offsets().into_iter().zip(words) {
            buffer[byte as usize / 4] |= (word & u32::MAX >> (u32::BITS - width)) << low;
        }
    }
}
