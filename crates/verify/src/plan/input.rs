//! One number that goes into a call, and the values that it may have.

use model::Scalar;

use super::slots::SlotRole;
use crate::settings::InputRange;

/// Values at the ends of what shaders usually meet.
pub const EXTREME: [f32; 10] =
    [-0.0, 1e-8, -1e-5, 1e-3, 10.0, 100.0, 255.0, -360.0, 4096.0, 65504.0];

/// One word of a sample.
#[derive(Clone, Debug)]
pub struct InputWord {
    /// The parameter and the members that lead to it, without indices, such as `light.colour`.
    pub path: String,
    pub scalar: Scalar,
    /// The word's place in a vector of `width`.
    pub lane: u8,
    pub width: u8,
    pub range: Option<InputRange>,
    pub role: SlotRole,
}

impl InputWord {
    pub fn value(&self, word: u32) -> f64 {
        value_of(self.scalar, word)
    }

    pub fn word(&self, value: f64) -> u32 {
        match self.scalar {
            Scalar::Float => (value as f32).to_bits(),
            Scalar::Int => (value as i32).cast_unsigned(),
            Scalar::Uint => value as u32,
            Scalar::Bool => u32::from(value != 0.0),
        }
    }

    /// The least and the greatest value that the range and the type both allow.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        let InputRange { low, high } = self.range?;
        if self.scalar == Scalar::Float {
            return Some(((low as f32).into(), (high as f32).into()));
        }
        let (least, greatest) = self.scalar.limits();
        Some((low.ceil().max(least), high.floor().min(greatest)))
    }

    pub fn has_empty_range(&self) -> bool {
        self.bounds().is_some_and(|(low, high)| low > high)
    }

    pub fn allows(&self, word: u32) -> bool {
        self.bounds().is_none_or(|(low, high)| (low..=high).contains(&self.value(word)))
    }

    /// Returns the word of a float that has moved by `change`, within its range.
    pub fn moved(&self, word: u32, change: f64) -> u32 {
        let (low, high) = self.bounds().unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        self.word((self.value(word) + change).clamp(low, high))
    }

    /// Says whether the word is a float at which a function may well have a tie.
    pub fn is_edge(&self, word: u32) -> bool {
        let value = self.value(word);
        self.scalar == Scalar::Float
            && self.role != SlotRole::Step
            && match self.bounds() {
                Some((low, high)) if low == high => false,
                Some((low, high)) if value == low || value == high => true,
                _ => {
                    let value = value as f32;
                    !value.is_finite() || (value * 4.0).fract() == 0.0 || EXTREME.contains(&value)
                }
            }
    }
}

/// The number that a word of this type holds.
pub fn value_of(kind: Scalar, word: u32) -> f64 {
    match kind {
        Scalar::Float => f32::from_bits(word).into(),
        Scalar::Int => word.cast_signed().into(),
        Scalar::Uint | Scalar::Bool => word.into(),
    }
}
