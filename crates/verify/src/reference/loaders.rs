//! The HLSL that gives an entry point's uniforms their values.

use super::shader::{FROM_WORDS, HlslDialect};
use super::uniforms::{MOVED, add_loaders};
use crate::harness::{Texts, load_uniform};
use crate::plan::Values;

/// Writes the texts before and after the library. The words of the slots follow each other in the input, from
/// `first` on. With `reads_cbuffers`, a member of a `cbuffer` comes from that buffer's own bytes.
pub fn around(texts: &Texts, values: &Values, first: usize, reads_cbuffers: bool) -> [String; 2] {
    let mut before = format!("StructuredBuffer<uint> $source;\n#define $in $source\n{FROM_WORDS}");
    let mut after = String::new();
    add_loaders(texts, [&mut before, &mut after], |uniform| {
        let name = format!("::{}", uniform.hlsl_name);
        match values.slots.iter().position(|slot| slot.name == uniform.hlsl_name) {
            // The member is copied out of its buffer, because an index outside an array can be
            // detected only in a copy.
            Some(_) if reads_cbuffers && uniform.cbuffer.is_some() => {
                let (scope, own) = name.rsplit_once("::").unwrap_or_default();
                format!("{name} = {scope}::{MOVED}{own};\n")
            }
            Some(own) => {
                let earlier: usize = values.slots[..own].iter().map(|it| it.shape.words()).sum();
                load_uniform(&HlslDialect, &values.slots[own], first + earlier)
            }
            None => String::new(),
        }
    });
    [before, after].map(|text| texts.named(&text))
}
