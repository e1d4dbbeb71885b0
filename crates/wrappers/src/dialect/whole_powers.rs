//! Multiplies out a small whole exponent, as FXC does. So the base may be negative:
//!
//! ```hlsl
//! float ease(float t) { return 1 + pow(t - 1, 3); } // This calls `pow3(t - 1)`.
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::Respellings;
use super::scopes::{Resolved, Variable};
use crate::declarations::Parsed;
use crate::tokens::{Class, Tokens, integer};

const TYPES: [&str; 4] = ["float", "float2", "float3", "float4"];

/// The function that stands for each exponent that is used.
pub(super) type Powers = BTreeMap<i32, String>;

/// Whether FXC multiplies this power out, for a base of `width` components.
fn is_multiplied(exponent: i32, width: u32) -> bool {
    let size = exponent.unsigned_abs();
    let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
    products <= if exponent < 0 { width + 1 } else { 2 * width + 1 }
}

pub(super) fn respelled(
    tokens: &Tokens,
    parsed: &Parsed,
    resolved: &Resolved,
    powers: &mut Powers,
) -> Respellings {
    let mut changes = Respellings::new();
    if parsed.items.iter().any(|item| item.name == "pow") {
        return changes;
    }
    let reader = PowOperands { tokens, resolved };
    for (index, word) in tokens.all_words() {
        if word != "pow" || tokens.text(index + 1) != "(" || tokens.before(index) == "." {
            continue;
        }
        let close = tokens.partner(index + 1);
        let comma = tokens.find(index + 2..close, &[","]);
        let (base, exponent) = (index + 2..comma, (comma + 1).min(close)..close);
        let Some((value, vector)) = reader.exponent(exponent) else { continue };
        let width = if vector.is_none() && reader.is_scalar(&base) { 1 } else { 4 };
        // Every later stage squares by multiplying.
        let is_needless = value == 2 || reader.is_call_of(&base, &NEVER_NEGATIVE) && value != 0;
        if is_needless || !is_multiplied(value, width) {
            continue;
        }
        let wanted = format!("pow{value}").replace('-', "Minus");
        let name = powers.entry(value).or_insert_with(|| tokens.unused_name(wanted));
        changes.extend((comma..close).map(|token| (token, String::new())));
        changes.insert(index, name.clone());
        if let Some(vector) = vector {
            changes.insert(index + 1, format!("(({vector})("));
            changes.insert(close, "))".to_owned());
        }
    }
    changes
}

/// The HLSL of the functions that [`respelled`] has called.
pub(super) fn definitions(powers: &Powers) -> String {
    let mut text = String::new();
    for (&exponent, name) in powers {
        for (ty, width) in TYPES.into_iter().zip(1..) {
            let body = match is_multiplied(exponent, width) {
                true => product(ty, exponent),
                false => format!("return pow(x, {exponent});"),
            };
            let _ = writeln!(text, "{ty} {name}({ty} x) {{ {body} }}");
        }
    }
    text
}

/// Squares `x` again and again, and multiplies the squares that the exponent's bits choose.
fn product(ty: &str, exponent: i32) -> String {
    let size = exponent.unsigned_abs();
    let square = |bit: u32| if bit == 0 { "x".to_owned() } else { format!("x{}", 1u32 << bit) };
    let bits = 0..size.checked_ilog2().map_or(0, |highest| highest + 1);
    let mut body = String::new();
    for bit in bits.clone().skip(1) {
        let _ = write!(body, "{ty} {} = {1} * {1}; ", square(bit), square(bit - 1));
    }
    let factors: Vec<String> = bits.filter(|bit| size >> bit & 1 == 1).map(square).collect();
    match exponent {
        0 => "return 1;".to_owned(),
        1.. => format!("{body}return {};", factors.join(" * ")),
        _ => format!("{body}return 1 / ({});", factors.join(" * ")),
    }
}

const NEVER_NEGATIVE: [&str; 7] =
    ["abs", "saturate", "length", "distance", "frac", "smoothstep", "exp"];

struct PowOperands<'r, 'a> {
    tokens: &'r Tokens<'a>,
    resolved: &'r Resolved,
}

impl<'a> PowOperands<'_, 'a> {
    /// A whole constant, and its type if that is a vector whose components are all the same.
    fn exponent(&self, range: Range<usize>) -> Option<(i32, Option<&'a str>)> {
        let (tokens, first) = (self.tokens, self.tokens.text(range.start));
        let is_vector =
            first.ends_with(['2', '3', '4']) && is_number_type(&first[..first.len() - 1]);
        let value = if is_vector && self.is_call_of(&range, &[first]) {
            let parts = tokens.arguments(range.start + 1);
            let mut values: Vec<f64> =
                parts.map(|it| self.constant(it, true)).collect::<Option<_>>()?;
            values.dedup();
            *values.first().filter(|_| values.len() == 1)?
        } else {
            self.constant(range, true)?
        };
        (value.fract() == 0.0 && value.abs() <= 1024.0)
            .then(|| (value as i32, is_vector.then_some(first)))
    }

    /// The value of a number with any signs and brackets. With `names_count`, also of a constant that is one.
    fn constant(&self, mut range: Range<usize>, names_count: bool) -> Option<f64> {
        let (tokens, mut sign) = (self.tokens, 1.0);
        while range.len() > 1 {
            match tokens.text(range.start) {
                "-" => sign = -sign,
                "+" => {}
                "(" if tokens.partner(range.start) == range.end - 1 => range.end -= 1,
                _ => return None,
            }
            range.start += 1;
        }
        let token = tokens.all.get(range.start).filter(|_| range.len() == 1)?;
        if token.class == Class::Number {
            let real = || token.text.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L']).parse().ok();
            return integer(token.text).map(f64::from).or_else(real).map(|value| sign * value);
        }
        let Variable { head, name, global } =
            self.resolved.get(&range.start).filter(|_| names_count)?;
        let has = |qualifier| tokens.words(head.clone()).any(|(_, word)| word == qualifier);
        let (ty, end) =
            (tokens.before(head.end), tokens.find(*name..tokens.all.len(), &[";", ",", ")"]));
        // Outside a function, a `const` that is not `static` is a uniform. A `const` parameter with
        // a default is no constant either.
        let is_parameter = tokens.text(tokens.find(end..tokens.all.len(), &[";", ")"])) == ")";
        let is_constant = has("const") && (has("static") || global.is_none() && !is_parameter);
        if !is_constant || !is_number_type(ty) || tokens.text(name + 1) != "=" {
            return None;
        }
        let value = self.constant(name + 2..end, false)?;
        Some(sign * if ty.ends_with("int") { value.trunc() } else { value })
    }

    fn is_call_of(&self, range: &Range<usize>, functions: &[&str]) -> bool {
        functions.contains(&self.tokens.text(range.start))
            && self.tokens.text(range.start + 1) == "("
            && self.tokens.skip(range.start + 1) == range.end
    }

    /// Whether every operand is plainly a scalar. Where that is not plain, the overloads decide.
    fn is_scalar(&self, range: &Range<usize>) -> bool {
        let (tokens, mut index) = (self.tokens, range.start);
        while index < range.end {
            let word = tokens.text(index);
            if ["dot", "length", "distance"].contains(&word) {
                index = tokens.skip(index + 1);
                continue;
            }
            let is_scalar = !tokens.is_word(index)
                || ["min", "max", "saturate", "abs"].contains(&word)
                || self
                    .resolved
                    .get(&index)
                    .is_some_and(|it| is_number_type(tokens.before(it.head.end)));
            if !is_scalar {
                return false;
            }
            index += 1;
        }
        true
    }
}

pub(super) fn is_number_type(word: &str) -> bool {
    ["float", "half", "fixed", "real", "int", "uint"].contains(&word)
}
