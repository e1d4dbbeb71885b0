//! Finds the macros that are constants in all but form, such as `#define NOISE_PERLIN 3`.
//!
//! Consumers need their names to call the library, so these are kept even where macros are folded.
//! A macro counts only where its value is beyond doubt: one number, defined once, under no
//! condition but the file's include guard.

use model::source::{Number, Position};

use super::definitions::{DefinedAt, Definition, Directives};
use crate::tokens::integer;

pub(super) struct NumberMacro<'l> {
    pub name: &'l str,
    pub at: Position,
    pub text: &'l str,
    pub number: Number,
}

/// Makes a constant of the definition, if its value is beyond doubt and its name is in capitals.
pub(super) fn certain<'d>(
    definition: &'d Definition,
    directives: &Directives,
) -> Option<NumberMacro<'d>> {
    let Definition { name, body: text, place, is_unconditional, .. } = definition;
    let DefinedAt::File(at) = *place else { return None };
    let is_shouted = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let is_certain = *is_unconditional && is_shouted && directives.mentions[name] == 1;
    Some(NumberMacro { name, at, text, number: number(text).filter(|_| is_certain)? })
}

pub(super) fn number(text: &str) -> Option<Number> {
    let text = text.trim();
    let text =
        text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).map_or(text, str::trim);
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    match integer(digits) {
        Some(value) if digits.contains(['u', 'U']) || value > i32::MAX as u32 => {
            (!is_negative).then_some(Number::Uint(value))
        }
        Some(value) => Some(Number::Int(if is_negative { -(value as i32) } else { value as i32 })),
        None if digits.contains(['.', 'e', 'E'])
            && digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') =>
        {
            text.trim_end_matches(['f', 'F', 'h', 'H'])
                .parse()
                .ok()
                .filter(|value: &f32| value.is_finite())
                .map(Number::Float)
        }
        None => None,
    }
}
