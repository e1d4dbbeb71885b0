//! Operators and conversions, on ranges.

use ir::{BinaryOp, UnaryOp};
use model::Scalar;

use super::range::{INFINITY, LARGEST, Range};

/// The relative error that is allowed for an operation that a GPU only approximates.
pub const SLACK: f64 = 1e-6;

/// A result of that kind and with those bounds. A float is a NaN where an operand is.
pub fn result(scalar: Scalar, operands: &[Range], low: f64, high: f64) -> Range {
    let mut range = Range::empty(scalar);
    range.is_constant = operands.iter().all(|operand| operand.is_constant);
    if scalar == Scalar::Float {
        range.nans = operands.iter().fold(0, |nans, operand| nans | operand.nans);
        if operands.iter().any(|operand| operand.is_empty()) {
            return range;
        }
    }
    range.between(low, high)
}

/// Any finite number of the first operand's kind.
pub fn unbounded(operands: &[Range]) -> Range {
    let (low, high) = operands[0].scalar.limits();
    result(operands[0].scalar, operands, low, high)
}

/// The least and the greatest of what an operation gives for the operands' bounds.
fn corners(a: Range, b: Range, operation: impl Fn(f64, f64) -> f64) -> (f64, f64) {
    let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
    // Next to a corner such as zero times infinity, the results are zero.
    let all = pairs.map(|(a, b)| operation(a, b)).map(|x| if x.is_nan() { 0.0 } else { x });
    (all.into_iter().fold(INFINITY, f64::min), all.into_iter().fold(-INFINITY, f64::max))
}

/// Widens the bounds of a float by the error of an approximation.
pub fn roughly(range: Range) -> Range {
    let moved = |bound: f64, way: f64| match bound.is_finite() {
        true => (bound + way * SLACK * bound.abs()).clamp(-LARGEST, LARGEST),
        false => bound,
    };
    range.between(moved(range.low, -1.0), moved(range.high, 1.0)).beyond(range.gap * (1.0 - SLACK))
}

pub fn magnitude(a: Range) -> Range {
    result(a.scalar, &[a], a.gap, a.size())
}

pub fn unary(op: UnaryOp, a: Range) -> Range {
    match op {
        UnaryOp::Negate if a.scalar != Scalar::Uint => {
            result(a.scalar, &[a], -a.high, -a.low).beyond(a.gap)
        }
        _ => unbounded(&[a]),
    }
}

pub fn convert(a: Range, to: Scalar) -> Range {
    let (least, greatest) = to.limits();
    match (a.scalar, to) {
        _ if a.scalar == to => a,
        (_, Scalar::Bool) => result(to, &[a], 0.0, 1.0),
        (Scalar::Float, _) => {
            let [low, high] = [a.low, a.high].map(|bound| bound.trunc().clamp(least, greatest));
            let whole = result(to, &[a], low, high);
            if a.may_be_nan() { whole.union(whole.between(0.0, 0.0)) } else { whole }
        }
        _ => result(to, &[a], a.low, a.high).beyond(a.gap.min(1.0)),
    }
}

/// The operations whose floats can overflow.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    /// Whether a result may overflow to infinity. Otherwise it stays finite, unless it is sure to overflow.
    pub overflows: bool,
}

impl Arithmetic {
    fn held(self, operands: &[Range], (low, high): (f64, f64)) -> Range {
        let scalar = operands[0].scalar;
        let is_certain = low > LARGEST || high < -LARGEST;
        let is_held = scalar == Scalar::Float && !self.overflows && !is_certain;
        let held = |x: f64| if is_held && x.is_finite() { x.clamp(-LARGEST, LARGEST) } else { x };
        result(scalar, operands, held(low), held(high))
    }

    pub fn add(self, a: Range, b: Range) -> Range {
        let cancels = |a: Range, b: Range| a.high == INFINITY && b.low == -INFINITY;
        self.held(&[a, b], (a.low + b.low, a.high + b.high)).or_nan(cancels(a, b) || cancels(b, a))
    }

    pub fn subtract(self, a: Range, b: Range) -> Range {
        self.add(a, Range { low: -b.high, high: -b.low, ..b })
    }

    pub fn multiply(self, a: Range, b: Range) -> Range {
        let product = self.held(&[a, b], corners(a, b, |a, b| a * b));
        if a.scalar != Scalar::Float {
            return product;
        }
        let has_no_value = |a: Range, b: Range| a.may_be(0.0) && b.may_be_infinite();
        #[expect(
            clippy::manual_clamp,
            reason = "zero times infinity must give a gap of 0, and not NaN"
        )]
        let gap = (a.gap * b.gap * (1.0 - SLACK)).max(0.0).min(LARGEST);
        product.beyond(gap).or_nan(has_no_value(a, b) || has_no_value(b, a))
    }

    pub fn square(self, a: Range) -> Range {
        self.held(&[a], (a.gap * a.gap, a.size() * a.size()))
    }

    pub fn divide(self, a: Range, b: Range) -> Range {
        let has_one_sign = b.low > 0.0 || b.high < 0.0;
        if a.scalar != Scalar::Float {
            return match has_one_sign {
                true => self.held(&[a, b], corners(a, b, |a, b| (a / b).trunc())),
                false => unbounded(&[a, b]),
            };
        }
        let bounds = match has_one_sign {
            true => corners(a, b, |a, b| a / b),
            // A zero may have either sign, and so may the infinity.
            false if b.may_be(0.0) => (-INFINITY, INFINITY),
            false => (-a.size() / b.gap, a.size() / b.gap),
        };
        let has_no_value =
            a.may_be(0.0) && b.may_be(0.0) || a.may_be_infinite() && b.may_be_infinite();
        let quotient = self.held(&[a, b], bounds).or_nan(has_no_value);
        if quotient.is_constant { quotient } else { roughly(quotient) }
    }

    pub fn binary(self, op: BinaryOp, a: Range, b: Range) -> Range {
        let within = |low: f64, high: f64| result(a.scalar, &[a, b], low, high);
        let are_natural = a.low >= 0.0 && b.low >= 0.0;
        // No bit is set above the highest bit of either.
        let all_bits = || ((a.high.max(b.high) as u64 + 1).next_power_of_two() - 1) as f64;
        let is_count = b.is_within(0.0, 31.0);
        match op {
            _ if op.is_test() => result(Scalar::Bool, &[a, b], 0.0, 1.0),
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Subtract => self.subtract(a, b),
            BinaryOp::Multiply => self.multiply(a, b),
            BinaryOp::Divide => self.divide(a, b),
            BinaryOp::Remainder => remainder(a, b),
            BinaryOp::ShiftLeft if is_count => {
                self.held(&[a, b], corners(a, b, |a, count| a * count.exp2()))
            }
            BinaryOp::ShiftRight if is_count => {
                self.held(&[a, b], corners(a, b, |a, count| (a / count.exp2()).floor()))
            }
            BinaryOp::BitAnd if are_natural => within(0.0, a.high.min(b.high)),
            BinaryOp::BitAnd if a.low >= 0.0 => within(0.0, a.high),
            BinaryOp::BitAnd if b.low >= 0.0 => within(0.0, b.high),
            BinaryOp::BitOr if are_natural => {
                within(a.low.max(b.low), all_bits().min(a.high + b.high))
            }
            BinaryOp::BitXor if are_natural => within(0.0, all_bits()),
            _ => unbounded(&[a, b]),
        }
    }
}

/// The remainder of integers or floats, which has the sign of `a`.
pub fn remainder(a: Range, b: Range) -> Range {
    let is_float = a.scalar == Scalar::Float;
    if !is_float && b.may_be(0.0) {
        return unbounded(&[a, b]);
    }
    let most = if is_float { b.size().min(LARGEST) } else { b.size() - 1.0 };
    result(a.scalar, &[a, b], a.low.max(-most).min(0.0), a.high.min(most).max(0.0))
        .or_nan(is_float && (b.may_be(0.0) || a.may_be_infinite() || b.may_be_infinite()))
}
