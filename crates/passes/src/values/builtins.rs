//! The built-in functions, on ranges.

use std::f64::consts::{FRAC_PI_2, PI};

use ir::{Builtin, Literal};
use model::Scalar;

use super::arithmetic::{Arithmetic, SLACK, magnitude, remainder, result, roughly, unbounded};
use super::range::{INFINITY, LARGEST, Range};
use super::value::{Few, Ranges};

/// Whether the builtin can turn a NaN into a number, so that it matters whether an operand is NaN.
#[rustfmt::skip]
pub fn tells_nan(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, Min | Max | Clamp | Step | Smoothstep | Sign | IsNan | IsInf | Refract | FaceForward
        | AsInt | AsUint | PackHalves | Frexp)
}

/// Whether a target may give a number where Direct3D gives a NaN, or the reverse. SwiftShader's
/// `log2(-2)` is 1 and its `exp(NaN)` infinite; Mesa's `pow(NaN, 2.5)` and `atan(NaN)` are 0.
pub fn may_lose_nan(builtin: Builtin, operands: &[Ranges]) -> bool {
    use Builtin::*;
    match builtin {
        // `a * (1 - t) + b * t` and Direct3D's `a + t * (b - a)` differ at infinity.
        Lerp => operands.iter().any(|operand| operand.hull().may_be_infinite()),
        _ => matches!(builtin, Pow | Log | Log2 | Log10 | Exp | Exp2 | Cosh | Atan | Frac),
    }
}

/// What a builtin's result can be. None if all that is known is that finite operands give a finite result.
pub fn call(rules: Arithmetic, builtin: Builtin, operands: &[Ranges]) -> Option<Ranges> {
    use Builtin::*;
    let number = |scalar, low, high| Ranges::from(Range::finite(scalar).between(low, high));
    Some(match (builtin, operands) {
        (Dot, _) => sum(rules, &Ranges::each(operands, &|x| rules.multiply(x[0], x[1])))?.into(),
        (Length, [vector]) => root(squared_length(rules, vector)?).into(),
        (Distance, _) => {
            let difference = Ranges::each(operands, &|x| rules.subtract(x[0], x[1]));
            root(squared_length(rules, &difference)?).into()
        }
        (Normalize, [vector]) => {
            let length = root(squared_length(rules, vector)?);
            let most = if length.may_be(0.0) { INFINITY } else { 1.0 + SLACK };
            vector.map(&|component| rules.divide(component, length).limited(-most, most))
        }
        (Refract, [ray, ..]) if operands.iter().any(|operand| !operand.hull().is_finite()) => {
            ray.map(&|_| Range::any(Scalar::Float))
        }
        (PackHalves, _) => number(Scalar::Uint, 0.0, 65535.0),
        (UnpackHalves, _) => Ranges::Numbers([Range::any(Scalar::Float); 2].into()),
        _ => {
            let hulls: Few<Range> = operands.iter().map(Ranges::hull).collect();
            componentwise(rules, builtin, &hulls)?;
            Ranges::each(operands, &|x| componentwise(rules, builtin, x).unwrap_or(unbounded(x)))
        }
    })
}

pub fn squared_length(rules: Arithmetic, vector: &Ranges) -> Option<Range> {
    sum(rules, &vector.map(&|component| rules.square(component)))
}

fn sum(rules: Arithmetic, vector: &Ranges) -> Option<Range> {
    vector.numbers()?.iter().copied().reduce(|sum, next| rules.add(sum, next))
}

/// The range of a function of `x` that never falls.
fn rising(x: Range, function: impl Fn(f64) -> f64) -> Range {
    result(x.scalar, &[x], function(x.low), function(x.high))
}

/// Like [`rising`], for a function that a GPU approximates and that has no value below zero.
fn rising_from_zero(x: Range, function: impl Fn(f64) -> f64) -> Range {
    roughly(rising(x.limited(0.0, INFINITY), function)).or_nan(x.low < 0.0)
}

fn root(x: Range) -> Range {
    rising_from_zero(x, f64::sqrt)
}

/// The range of `min` or `max`. Where one operand is a NaN, the result is the other.
fn extreme(a: Range, b: Range, choose: fn(f64, f64) -> f64) -> Range {
    let both = result(a.scalar, &[a, b], choose(a.low, b.low), choose(a.high, b.high));
    let mut range = both.beyond(a.gap.min(b.gap));
    for (own, other) in [(a, b), (b, a)] {
        if own.may_be_nan() {
            range = range.union(other);
        }
    }
    if a.may_be_nan() && b.may_be_nan() { range } else { range.without_nan() }
}

/// The range of `pow`. dxc multiplies if it knows the exponent to be 2, and else takes `exp2(y * log2(x))`.
fn power(rules: Arithmetic, x: Range, y: Range) -> Range {
    let exponent = rules.multiply(y, rising_from_zero(x, f64::log2));
    let general = roughly(rising(exponent, f64::exp2));
    match y.is_constant {
        true if y.single() == Some(2.0) => rules.square(x),
        // dxc folds a power of constants as C does.
        true if x.is_constant && x.low <= 0.0 => general.between(-INFINITY, INFINITY),
        true if y.may_be(2.0) => general.union(rules.square(x)),
        _ => general,
    }
}

fn blend(rules: Arithmetic, a: Range, b: Range, weight: Range) -> Range {
    let general = rules.add(a, rules.multiply(weight, rules.subtract(b, a)));
    let ends = a.union(b);
    if !weight.without_nan().is_within(0.0, 1.0) || general.may_be_infinite() {
        // Targets compute `lerp` in other ways, which may give a NaN for any infinity.
        return general.or_nan(general.may_be_infinite());
    }
    // Rounding can take the result past the smaller end, but not past zero.
    let error = SLACK * ends.size();
    let low = if ends.low >= 0.0 { (ends.low - error).max(0.0) } else { ends.low - error };
    let high = if ends.high <= 0.0 { (ends.high + error).min(0.0) } else { ends.high + error };
    general.limited(low, high)
}

fn from_bits(bits: Range) -> Range {
    let float = |bits: f64| f32::from_bits(bits as i64 as u32);
    match bits.single() {
        Some(only) => Range::of(Literal::Float(float(only))),
        None if bits.is_within(0.0, f32::MAX.to_bits().into()) => {
            result(Scalar::Float, &[bits], float(bits.low).into(), float(bits.high).into())
        }
        None => Range::any(Scalar::Float),
    }
}

fn componentwise(rules: Arithmetic, builtin: Builtin, operands: &[Range]) -> Option<Range> {
    use Builtin::*;
    let x = *operands.first()?;
    let within = |low, high| result(x.scalar, operands, low, high);
    // For builtins whose result is a number even where an operand is NaN.
    let always =
        |scalar, low, high| result(scalar, operands, low, high).between(low, high).without_nan();
    let scaled = |factor: f64| rules.multiply(x, Range::of(Literal::Float(factor as f32)));
    Some(match (builtin, operands) {
        (Radians, _) => roughly(scaled(PI / 180.0)),
        (Degrees, _) => roughly(scaled(180.0 / PI)),
        (Sin | Cos, _) => roughly(within(-1.0, 1.0)).or_nan(x.may_be_infinite()),
        (Tan, _) if x.size() < 1.5 => roughly(rising(x, f64::tan)),
        (Tan, _) => within(-INFINITY, INFINITY).or_nan(x.may_be_infinite()),
        (Asin, _) => roughly(within(-FRAC_PI_2, FRAC_PI_2)).or_nan(x.size() > 1.0),
        (Acos, _) => roughly(within(0.0, PI)).or_nan(x.size() > 1.0),
        (Atan, _) => roughly(rising(x, f64::atan)),
        (Atan2, &[a, b]) => {
            roughly(within(-PI, PI)).or_nan(a.may_be_infinite() && b.may_be_infinite())
        }
        (Sinh, _) => roughly(rising(x, f64::sinh)),
        (Cosh, _) => roughly(rising(magnitude(x), f64::cosh)),
        // Some drivers compute `tanh` as a quotient of exponentials, which overflows.
        (Tanh, _) => roughly(rising(x, f64::tanh)).or_nan(x.size() > 88.0),
        (Pow, &[_, y]) => power(rules, x, y),
        (Exp, _) => roughly(rising(x, f64::exp)),
        (Exp2, _) => roughly(rising(x, f64::exp2)),
        (Log, _) => rising_from_zero(x, f64::ln),
        (Log2, _) => rising_from_zero(x, f64::log2),
        (Log10, _) => rising_from_zero(x, f64::log10),
        (Sqrt, _) => root(x),
        (Rsqrt, _) => {
            let root = root(x);
            result(x.scalar, &[root], root.high.recip(), root.low.abs().recip())
        }
        (Abs, _) => magnitude(x),
        (Sign, _) => {
            let sign = |x: f64| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0));
            let known = if x.may_be_nan() { x.union(x.between(0.0, 0.0)) } else { x };
            always(x.scalar, sign(known.low), sign(known.high))
        }
        (Floor, _) => rising(x, f64::floor),
        (Ceil, _) => rising(x, f64::ceil),
        (Trunc, _) => rising(x, f64::trunc),
        (Round, _) => rising(x, f64::round_ties_even),
        (Frac, _) => within(0.0, 1.0).or_nan(x.may_be_infinite()),
        (Modf, _) => result(x.scalar, &[x], -1.0, 1.0).or_nan(x.may_be_infinite()),
        (Frexp, _) => always(x.scalar, -1.0, 1.0),
        (Fmod | Remainder, &[_, y]) => remainder(x, y),
        (Min, &[_, y]) => extreme(x, y, f64::min),
        (Max, &[_, y]) => extreme(x, y, f64::max),
        (Clamp, &[_, low, high]) => extreme(extreme(x, low, f64::max), high, f64::min),
        (Lerp, &[a, b, weight]) => blend(rules, a, b, weight),
        (Step, _) => always(x.scalar, 0.0, 1.0),
        (Smoothstep, _) => roughly(always(x.scalar, 0.0, 1.0)),
        (Select, &[a, b, _]) => a.join(b),
        (MultiplyElements, &[a, b]) => rules.multiply(a, b),
        (AsFloat, _) => from_bits(x),
        (CountBits, _) => always(Scalar::Int, 0.0, 32.0),
        (FirstBitHigh | FirstBitLow, _) => always(Scalar::Int, -1.0, 31.0),
        (Ddx | Ddy, _) => rules.subtract(x, x),
        (Fwidth, _) => {
            let step = magnitude(rules.subtract(x, x.between(-LARGEST, LARGEST).union(x)));
            rules.add(step, step)
        }
        _ => return None,
    })
}
