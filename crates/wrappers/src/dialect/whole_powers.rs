//! Multiplies out a small whole exponent, as FXC does. So the base may be negative:
//!
//! ```hlsl
//! float ease(float t) { return 1 + pow(t - 1, 3); } // This calls `pow3(t - 1)`.
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::Respellings;
use super::scopes::{Declared, Place, Scopes};
use crate::declarations::Parsed;
use crate::tokens::{Class, Tokens, integer};

/// The function that stands for each exponent that is used. The one for None refuses its callers.
pub(super) type Powers = BTreeMap<Option<i32>, String>;

const UNCLEAR: &str = "the base of this whole power needs a variable of a scalar or vector type";

/// Whether FXC multiplies this power out, for a base of `width` components.
fn is_multiplied(exponent: i32, width: u32) -> bool {
    let size = exponent.unsigned_abs();
    let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
    products <= if exponent < 0 { width + 1 } else { 2 * width + 1 }
}

pub(super) fn respelled(
    tokens: &Tokens,
    parsed: &Parsed,
    scopes: &Scopes,
    powers: &mut Powers,
) -> Respellings {
    let (mut changes, reader) = (Respellings::new(), PowOperands { tokens, parsed, scopes });
    for (index, word) in tokens.all_words() {
        let is_scoped = tokens.path_start(index) + 1 < index || tokens.before(index) == ".";
        if word != "pow" || tokens.text(index + 1) != "(" || is_scoped {
            continue;
        }
        let close = tokens.partner(index + 1);
        let comma = tokens.find(index + 2..close, &[","]);
        let (base, exponent) = (index + 2..comma, (comma + 1).min(close)..close);
        let Some((value, ty)) = reader.constant(exponent, true) else { continue };
        let vector = Some(ty).filter(|ty| shape(ty).is_some_and(|shape| !shape.is_empty()));
        let width = if vector.is_none() && reader.is_scalar(&base) { 1 } else { 4 };
        let (is_whole, value) = (value.fract() == 0.0 && value.abs() <= 1024.0, value as i32);
        // Every later stage squares by multiplying.
        let is_needless = value == 2 || reader.is_call_of(&base, &NEVER_NEGATIVE) && value != 0;
        let is_own = reader.calls_own(index, &base, vector);
        if !is_whole || is_needless || !is_multiplied(value, width) || is_own == Some(true) {
            continue;
        }
        let exponent = is_own.filter(|_| !base.clone().any(|at| reader.is_thin(at))).map(|_| value);
        let wanted =
            exponent.map_or("powUnclear".into(), |it| format!("pow{it}").replace('-', "Minus"));
        let name = powers.entry(exponent).or_insert_with(|| tokens.unused_name(wanted));
        changes.extend((comma..close).map(|token| (token, String::new())));
        changes.insert(index, name.clone());
        if let Some(vector) = vector {
            // The exponent gives the base its width, and must not make it an integer.
            let vector = vector.replace("uint", "float").replace("int", "float");
            changes.insert(index + 1, format!("(({vector})("));
            changes.insert(close, "))".to_owned());
        }
    }
    changes
}

/// The HLSL of the functions that [`respelled`] has called.
/// Without an overload of its own, a matrix would be cut down to its first element.
pub(super) fn definitions(powers: &Powers) -> String {
    let shapes = ["", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];
    let mut text = String::new();
    for (&exponent, name) in powers {
        for ty in shapes.map(|shape| format!("float{shape}")) {
            let width = ty.chars().filter_map(|it| it.to_digit(10)).product();
            let body = match exponent {
                Some(exponent) if is_multiplied(exponent, width) => product(&ty, exponent),
                Some(exponent) => format!("return pow(x, {exponent});"),
                None => format!("_Static_assert(false, \"{UNCLEAR}\"); return x;"),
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
    parsed: &'r Parsed,
    scopes: &'r Scopes<'r, 'a>,
}

impl<'a> PowOperands<'_, 'a> {
    /// The value and type of a number with any signs and brackets, or of a vector that repeats one.
    /// With `names_count`, also of a constant that is either.
    fn constant(&self, mut range: Range<usize>, names_count: bool) -> Option<(f64, &'a str)> {
        let (tokens, mut sign) = (self.tokens, 1.0);
        while range.len() > 1 {
            match tokens.text(range.start) {
                "-" => sign = -sign,
                "+" => {}
                "(" if tokens.partner(range.start) == range.end - 1 => range.end -= 1,
                _ => break,
            }
            range.start += 1;
        }
        let (first, last) = (tokens.text(range.start), range.clone().last()?);
        let (value, ty) = if range.len() == 1 && tokens.all[last].class == Class::Number {
            let real = || first.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L']).parse().ok();
            let ty = if first.contains(['u', 'U']) { "uint" } else { "float" };
            (integer(first).map(f64::from).or_else(real)?, ty)
        } else if shape(first).is_some() && self.is_call_of(&range, &[first]) {
            let mut parts =
                tokens.arguments(range.start + 1).map(|it| self.constant(it, names_count));
            let (value, _) = parts.next()??;
            (parts.all(|it| it.is_some_and(|it| it.0 == value)).then_some(value)?, first)
        } else {
            let is_path = names_count && tokens.path_start(last) == range.start;
            let Declared { head, ty, name, place, .. } =
                self.scopes.named(last).filter(|_| is_path)?;
            let has = |qualifier| tokens.words(head.clone()).any(|(_, word)| word == qualifier);
            // Outside a function, a `const` that is not `static` is a uniform. A `const` parameter with
            // a default is no constant either.
            let is_fixed = has("static") || matches!(place, Place::Local | Place::Counter);
            if !has("const") || !is_fixed || tokens.text(name + 1) != "=" {
                return None;
            }
            let end = tokens.find(*name..tokens.all.len(), &[";", ",", ")"]);
            (
                self.constant(name + 2..end, false)?.0,
                if has("unsigned") { "uint" } else { tokens.text(*ty) },
            )
        };
        // The negative of an unsigned number is a huge one.
        let is_wrapped = ty.starts_with("uint") && (value < 0.0 || sign * value < 0.0);
        let value = sign * if ty.contains("int") { value.trunc() } else { value };
        shape(ty).filter(|_| !is_wrapped).map(|_| (value, ty))
    }

    /// Whether the call at `pow` reaches a function of the library's, or None if that is not plain.
    /// A method hides the intrinsic. A function replaces it only for the types that it has itself.
    fn calls_own(&self, pow: usize, base: &Range<usize>, vector: Option<&str>) -> Option<bool> {
        let (tokens, last) = (self.tokens, base.end - 1);
        match self.scopes.named(pow).map(|it| it.place) {
            Some(Place::Namespace) => {}
            other => return Some(other.is_some()),
        }
        let ty = self.scopes.operand(last).map_or("", |it| tokens.text(it.ty));
        let given = match self.is_scalar(base) {
            true => vector.map_or(Some(""), shape),
            false => {
                shape(ty).filter(|_| tokens.path_start(last) == base.start && vector.is_none())
            }
        };
        let own = self.parsed.items.iter().filter(|it| it.name == "pow" && it.owner.is_none());
        let mut is_own = Some(false);
        for [x, y] in own.filter_map(|item| item.parameters().as_array()) {
            match shape(&x.ty) {
                None if x.ty.rsplit("::").next() == Some(ty) => return Some(true),
                Some(own) if shape(&y.ty) == Some(own) => {
                    is_own = given.map(|given| given == own || is_own == Some(true))
                }
                _ => {}
            }
        }
        is_own
    }

    /// Whether the token is a matrix of one row or column, which no overload can tell from a vector.
    fn is_thin(&self, token: usize) -> bool {
        let ty = self.tokens.text(self.scopes.named(token).map_or(token, |it| it.ty));
        shape(ty).is_some_and(|shape| shape.contains('x') && shape.contains('1'))
    }

    /// Whether the range is one call of an intrinsic or a constructor that has one of these names.
    fn is_call_of(&self, range: &Range<usize>, functions: &[&str]) -> bool {
        functions.contains(&self.tokens.text(range.start))
            && self.scopes.named(range.start).is_none()
            && self.tokens.text(range.start + 1) == "("
            && self.tokens.skip(range.start + 1) == range.end
    }

    /// Whether every operand is plainly a scalar. Where that is not plain, the overloads decide.
    fn is_scalar(&self, range: &Range<usize>) -> bool {
        let (tokens, mut index) = (self.tokens, range.start);
        while index < range.end {
            if self.is_call_of(&(index..tokens.skip(index + 1)), &["dot", "length", "distance"]) {
                index = tokens.skip(index + 1);
                continue;
            }
            let is_scalar = match self.scopes.named(index) {
                Some(it) => is_number_type(tokens.text(it.ty)) && tokens.text(index + 1) != "(",
                None => {
                    !tokens.is_word(index)
                        || ["min", "max", "saturate", "abs"].contains(&tokens.text(index))
                }
            };
            if !is_scalar {
                return false;
            }
            index += 1;
        }
        true
    }
}

/// What follows the scalar in the name of a numeric type, such as the `3` of `half3`.
fn shape(ty: &str) -> Option<&str> {
    let scalars = ["float", "half", "fixed", "real", "min16float", "int", "uint"];
    let rest = scalars.iter().find_map(|scalar| ty.strip_prefix(scalar))?;
    rest.chars().all(|it| "1234x".contains(it)).then_some(rest)
}

pub(super) fn is_number_type(word: &str) -> bool {
    shape(word) == Some("")
}
