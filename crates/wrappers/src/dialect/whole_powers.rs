//! Multiplies out a small whole exponent, as FXC does. So the base may be negative:
//!
//! ```hlsl
//! float ease(float t) { return 1 + pow(t - 1, 3); } // This calls `pow3(t - 1)`.
//! ```

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::Range;

use super::Respellings;
use crate::declarations::Parsed;
use crate::tokens::{Class, Tokens};

const TYPES: [&str; 4] = ["float", "float2", "float3", "float4"];

/// The function that stands for each exponent that is used.
pub(super) type Powers = BTreeMap<i32, String>;

/// Whether FXC multiplies this power out, for a base of `width` components.
fn is_multiplied(exponent: i32, width: u32) -> bool {
    let size = exponent.unsigned_abs();
    let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
    products <= if exponent < 0 { width + 1 } else { 2 * width + 1 }
}

pub(super) fn respelled(tokens: &Tokens, parsed: &Parsed, powers: &mut Powers) -> Respellings {
    let mut changes = Respellings::new();
    if parsed.items.iter().any(|item| item.name == "pow") {
        return changes;
    }
    // The last place so far at which each name was declared.
    let mut declared = HashMap::new();
    for (index, word) in tokens.all_words() {
        if tokens.follows_a_type(index) {
            declared.insert(word, index);
        }
        if word != "pow" || tokens.text(index + 1) != "(" || tokens.before(index) == "." {
            continue;
        }
        let reader = PowOperands { tokens, declared: &declared };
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
    declared: &'r HashMap<&'a str, usize>,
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
            let digits = token.text.trim_end_matches(['f', 'F', 'h', 'H', 'u', 'U', 'l', 'L']);
            return digits.parse().ok().map(|value: f64| sign * value);
        }
        let name = *self.declared.get(token.text).filter(|_| names_count)?;
        let qualifiers = [2, 3].map(|back| tokens.text(name.wrapping_sub(back)));
        // Outside a function, a `const` that is not `static` is a uniform. A `const` parameter with
        // a default is no constant either.
        let is_constant = qualifiers.contains(&"const")
            && (qualifiers.contains(&"static") || self.is_inside_braces(name))
            && is_number_type(tokens.before(name))
            && tokens.text(name + 1) == "=";
        let end = tokens.find(name..tokens.all.len(), &[";", ",", ")"]);
        let value = self
            .constant(name + 2..end, false)
            .filter(|_| is_constant && tokens.text(end) != ")")?;
        Some(sign * if tokens.before(name).ends_with("int") { value.trunc() } else { value })
    }

    /// Whether the token stands between braces, as a local does.
    fn is_inside_braces(&self, mut token: usize) -> bool {
        while self.tokens.text(token) != "{" && token > 0 {
            token = self.tokens.partner(token).min(token).saturating_sub(1);
        }
        self.tokens.text(token) == "{"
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
                || self.declared.get(word).is_some_and(|&name| is_number_type(tokens.before(name)));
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
