//! The HLSL that gives an entry point's uniforms their values.

use std::fmt::Write;

use model::Scalar;

use super::uniforms::{MOVED, add_loaders};
use crate::harness::Texts;
use crate::plan::{Shape, Values, placed};

/// The texts before and after the library. The words of the slots follow each other in the input, from
/// `first` on. With `reads_cbuffers`, a member of a `cbuffer` comes from that buffer's own bytes.
pub fn around(texts: &Texts, values: &Values, first: usize, reads_cbuffers: bool) -> [String; 2] {
    let (mut before, mut after) = ("StructuredBuffer<uint> $source;\n".to_owned(), String::new());
    add_loaders(texts, [&mut before, &mut after], |uniform| {
        let (name, mut body) = (format!("::{}", uniform.hlsl_name), String::new());
        match values.slots.iter().position(|slot| slot.name == uniform.hlsl_name) {
            // The member is copied out of its buffer, because an index outside an array can be
            // detected only in a copy.
            Some(_) if reads_cbuffers && uniform.cbuffer.is_some() => {
                let (scope, own) = name.rsplit_once("::").unwrap_or_default();
                body = format!("{name} = {scope}::{MOVED}{own};\n");
            }
            Some(own) => {
                let earlier: usize = values.slots[..own].iter().map(|it| it.shape.words()).sum();
                load(&values.slots[own].shape, &name, &(first + earlier).to_string(), &mut body);
            }
            None => {}
        }
        body
    });
    [before, after].map(|text| texts.named(&text))
}

/// Writes the statements that fill `place` from the words at `start`, which is an expression.
fn load(shape: &Shape, place: &str, start: &str, text: &mut String) {
    let words = |function: &str| {
        let word = |index| format!("{function}($source[{start} + {index}])");
        (0..shape.words()).map(word).collect::<Vec<_>>().join(", ")
    };
    let _ = match shape {
        Shape::Leaf(scalar, width) => {
            let function = match scalar {
                Scalar::Float => "asfloat",
                Scalar::Int => "asint",
                Scalar::Uint | Scalar::Bool => "",
            };
            writeln!(text, "{place} = {}{width}({});", scalar.name(), words(function))
        }
        Shape::Matrix { rows, columns, .. } => {
            writeln!(text, "{place} = float{rows}x{columns}({});", words("asfloat"))
        }
        Shape::Array(element, length) => {
            let counter = format!("$i{}", place.matches('[').count());
            let _ = writeln!(text, "for (int {counter} = 0; {counter} < {length}; {counter}++) {{");
            let start = format!("{start} + {counter} * {}", element.words());
            load(element, &format!("{place}[{counter}]"), &start, text);
            writeln!(text, "}}")
        }
        Shape::Struct(fields) => {
            for (field, offset) in placed(fields) {
                let start = format!("{start} + {offset}");
                load(&field.shape, &format!("{place}{}", field.hlsl), &start, text);
            }
            Ok(())
        }
    };
}
