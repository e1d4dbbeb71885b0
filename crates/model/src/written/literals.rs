//! What HLSL makes of literals.

use super::{Form, Term};

/// The value of a C integer literal.
pub fn integer(text: &str) -> Option<u32> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16).ok(),
        [b'0', _, ..] => u32::from_str_radix(digits, 8).ok(),
        [b'1'..=b'9', ..] | [b'0'] => digits.parse().ok(),
        _ => None,
    }
}

/// A value made of literals without a suffix. HLSL works these out with 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wide {
    Whole(i64),
    Real(f64),
}

impl Wide {
    pub fn real(self) -> f64 {
        match self {
            Wide::Whole(value) => value as f64,
            Wide::Real(value) => value,
        }
    }

    /// The value, cut down to the 32 bits in which a variable holds it.
    fn narrowed(self) -> Wide {
        match self {
            Wide::Whole(value) => Wide::Whole(i64::from(value as i32)),
            Wide::Real(value) => Wide::Real(f64::from(value as f32)),
        }
    }
}

/// Works out a term of such literals, with `round` applied after each step.
fn fold_with(term: &Term, round: fn(Wide) -> Wide) -> Option<Wide> {
    use Wide::{Real, Whole};
    Some(round(match (&term.form, &term.operands[..]) {
        (Form::Number(text), _) if text.ends_with(['u', 'U', 'l', 'L']) => return None,
        (Form::Number(text), _) if let Some(value) = integer(text) => Whole(i64::from(value)),
        (Form::Number(text), _) if text.contains(['.', 'e', 'E']) => Real(text.parse().ok()?),
        (Form::Prefix(symbol), [operand]) => match (*symbol, fold_with(operand, round)?) {
            ("+", value) => value,
            ("-", Whole(value)) => Whole(value.wrapping_neg()),
            ("-", Real(value)) => Real(-value),
            ("~", Whole(value)) => Whole(!value),
            _ => return None,
        },
        (Form::Binary(symbol), [left, right]) => {
            match (fold_with(right, round)?, fold_with(left, round)?) {
                (Whole(b), Whole(a)) => Whole(match *symbol {
                    "+" => a.wrapping_add(b),
                    "-" => a.wrapping_sub(b),
                    "*" => a.wrapping_mul(b),
                    "/" => a.checked_div(b)?,
                    "%" => a.checked_rem(b)?,
                    "<<" => a.checked_shl(b.try_into().ok()?)?,
                    ">>" => a.checked_shr(b.try_into().ok()?)?,
                    "&" => a & b,
                    "|" => a | b,
                    "^" => a ^ b,
                    _ => return None,
                }),
                (b, a) => Real(match *symbol {
                    "+" => a.real() + b.real(),
                    "-" => a.real() - b.real(),
                    "*" => a.real() * b.real(),
                    "/" => a.real() / b.real(),
                    _ => return None,
                }),
            }
        }
        _ => return None,
    }))
}

impl Term {
    /// The term's value, if it is made of literals without a suffix, such as `1.0 / 3`.
    pub fn fold(&self) -> Option<Wide> {
        fold_with(self, |value| value)
    }

    /// Whether a term of such literals has another value in 32 bits than in 64, beyond mere rounding.
    pub fn needs_wide(&self) -> bool {
        let Some(wide) = self.fold().filter(|_| !self.operands.is_empty()) else { return false };
        match (wide, fold_with(self, Wide::narrowed)) {
            (Wide::Real(wide), Some(Wide::Real(narrow))) => !is_close(wide, narrow),
            (_, narrow) => narrow != Some(wide),
        }
    }
}

/// Whether two numbers differ by no more than a few roundings to 32 bits.
pub fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= a.abs() * 8.0 * f64::from(f32::EPSILON)
}
