//! Multiplies out a small whole exponent, as FXC does. So the base may be negative:
//!
//! ```hlsl
//! float ease(float t) { return 1 + pow(t - 1, 3); } // This calls `pow3(t - 1)`.
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::Respellings;
use crate::scopes::{Declared, Place, Scopes};
use crate::tokens::{Class, integer};

/// The function that stands for each exponent that is used.
pub(super) type Powers = BTreeMap<i32, String>;

/// A name that nothing declares, so that dxc refuses the call at its own line, and quotes this advice.
const UNCLEAR: &str = "put_the_base_of_this_pow_in_a_scalar_or_vector_variable";

/// Whether FXC multiplies this power out, for a base of `width` components.
fn is_multiplied(exponent: i32, width: u32) -> bool {
    let size = exponent.unsigned_abs();
    let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
    products <= if exponent < 0 { width + 1 } else { 2 * width + 1 }
}

pub(super) fn respelled(scopes: &Scopes, powers: &mut Powers) -> Respellings {
    let (tokens, mut changes) = (scopes.tokens, Respellings::new());
    for (index, word) in tokens.all_words() {
        let is_scoped = tokens.path_start(index) + 1 < index || tokens.before(index) == ".";
        if word != "pow" || tokens.text(index + 1) != "(" || is_scoped {
            continue;
        }
        let close = tokens.partner(index + 1);
        let comma = tokens.find(index + 2..close, &[","]);
        let (base, exponent) = (index + 2..comma, (comma + 1).min(close)..close);
        let Some((value, ty)) = constant(scopes, exponent, true) else { continue };
        let vector = Some(ty).filter(|ty| shape(ty).is_some_and(|shape| !shape.is_empty()));
        let width = if vector.is_none() && is_scalar(scopes, &base) { 1 } else { 4 };
        let (is_whole, value) = (value.fract() == 0.0 && value.abs() <= 1024.0, value as i32);
        // Every later stage squares by multiplying.
        let is_needless = value == 2 || is_call_of(scopes, &base, &NEVER_NEGATIVE) && value != 0;
        let is_own = calls_own(scopes, index, &base, vector);
        if !is_whole || is_needless || !is_multiplied(value, width) || is_own == Some(true) {
            continue;
        }
        if is_own.is_none() {
            changes.insert(index, UNCLEAR.to_owned());
            continue;
        }
        let wanted = format!("pow{value}").replace('-', "Minus");
        let name = powers.entry(value).or_insert_with(|| tokens.unused_name(wanted));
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
    let shapes = ["2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4", "", "2", "3", "4"];
    let mut text = String::new();
    for (&exponent, name) in powers {
        for ty in shapes.map(|shape| format!("float{shape}")) {
            let width = ty.chars().filter_map(|it| it.to_digit(10)).product();
            let body = match is_multiplied(exponent, width) {
                true => product(&ty, exponent),
                false => format!("return pow(x, {exponent});"),
            };
            let end = if ty.contains('x') { ' ' } else { '\n' };
            let _ = write!(text, "{ty} {name}({ty} x) {{ {body} }}{end}");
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

/// The value and type of a number with any signs and brackets, or of a vector that repeats one.
/// If `by_name`, also of a constant that is either.
fn constant<'a>(
    scopes: &Scopes<'_, 'a>,
    range: Range<usize>,
    by_name: bool,
) -> Option<(f64, &'a str)> {
    let (tokens, start, last) = (scopes.tokens, range.start, range.clone().last()?);
    let (value, ty) = match tokens.text(start) {
        "-" => constant(scopes, start + 1..last + 1, by_name).map(|(value, ty)| (-value, ty))?,
        "+" => constant(scopes, start + 1..last + 1, by_name)?,
        "(" if tokens.partner(start) == last => constant(scopes, start + 1..last, by_name)?,
        text if start == last && tokens.all[last].class == Class::Number => {
            let real = || text.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L']).parse().ok();
            let ty = if text.contains(['u', 'U']) { "uint" } else { "float" };
            (integer(text).map(f64::from).or_else(real)?, ty)
        }
        ty if !is_number_type(ty) && is_call_of(scopes, &range, &[ty]) => {
            let mut parts = tokens.arguments(start + 1).map(|it| constant(scopes, it, by_name));
            let (value, _) = parts.next()??;
            parts.all(|it| it.is_some_and(|it| it.0 == value)).then_some((value, ty))?
        }
        _ if by_name && tokens.path_start(last) == start => {
            let Declared { head, ty, name, place, .. } = scopes.named(last)?;
            let has = |qualifier| tokens.words(head.clone()).any(|(_, word)| word == qualifier);
            // Outside a function, a `const` that is not `static` is a uniform. A `const` parameter with
            // a default is no constant either.
            let is_fixed = has("static") || matches!(place, Place::Local | Place::Counter);
            let is_constant = has("const") && is_fixed && tokens.text(name + 1) == "=";
            let end = tokens.find(*name..tokens.all.len(), &[";", ",", ")"]);
            let (value, _) = constant(scopes, name + 2..end, false).filter(|_| is_constant)?;
            (value, if has("unsigned") { "uint" } else { tokens.text(*ty) })
        }
        _ => return None,
    };
    // The negative of an unsigned number is a huge one.
    let is_plain = shape(ty).is_some() && !(ty.starts_with("uint") && value < 0.0);
    is_plain.then(|| (if ty.contains("int") { value.trunc() } else { value }, ty))
}

/// Whether the call at `pow` reaches a function of the library's, or None if that is not plain.
/// A method hides the intrinsic. A function replaces it only for the types that it has itself.
fn calls_own(
    scopes: &Scopes,
    pow: usize,
    base: &Range<usize>,
    vector: Option<&str>,
) -> Option<bool> {
    let Some(named) = scopes.named(pow) else { return Some(false) };
    let (tokens, last) = (scopes.tokens, base.end - 1);
    let ty = scopes.operand(last).map_or("", |it| tokens.text(it.ty));
    let own = scopes.parsed.items.iter().filter(|it| it.name == "pow" && it.owner.is_none());
    let own = own.filter_map(|item| item.parameters().as_array());
    let takes_struct = |x: &str| shape(x).is_none() && x.rsplit("::").next() == Some(ty);
    if named.place != Place::Namespace || own.clone().any(|[x, _]| takes_struct(&x.ty)) {
        return Some(true);
    }
    let is_variable = tokens.path_start(last) == base.start && vector.is_none();
    let scalar = shape(vector.unwrap_or("float")).filter(|_| is_scalar(scopes, base));
    let given = scalar.or(shape(ty).filter(|_| is_variable));
    let mut replaced = own.filter_map(|[x, y]| shape(&x.ty).filter(|&it| shape(&y.ty) == Some(it)));
    replaced.try_fold(false, |is_own, replaced| Some(is_own || replaced == given?))
}

/// Whether the range is one call of an intrinsic or a constructor that has one of these names.
fn is_call_of(scopes: &Scopes, range: &Range<usize>, functions: &[&str]) -> bool {
    let (tokens, open) = (scopes.tokens, range.start + 1);
    let is_intrinsic = functions.contains(&tokens.before(open)) && scopes.named(open - 1).is_none();
    is_intrinsic && tokens.text(open) == "(" && tokens.skip(open) == range.end
}

/// Whether every operand is plainly a scalar. Where that is not plain, the overloads decide.
fn is_scalar(scopes: &Scopes, range: &Range<usize>) -> bool {
    let (tokens, mut end) = (scopes.tokens, range.start);
    tokens.words(range.clone()).all(|(at, word)| match scopes.named(at) {
        _ if at < end => true,
        Some(it) => is_number_type(tokens.text(it.ty)) && tokens.text(at + 1) != "(",
        None if ["dot", "length", "distance"].contains(&word) => {
            end = tokens.skip(at + 1);
            true
        }
        None => ["min", "max", "saturate", "abs"].contains(&word),
    })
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
