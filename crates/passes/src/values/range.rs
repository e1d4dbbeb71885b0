//! What one number can be.

use ir::Literal;
use model::Scalar;

/// The places where a NaN may have arisen, one bit each. Places may share a bit.
pub(super) type Sources = u64;
/// The NaN arose outside the function, or in an operation that gives a NaN on every target.
pub(super) const ELSEWHERE: Sources = 1;
/// The NaN arose in a callee that is being analysed for one call.
pub(super) const IN_CALLEE: Sources = 2;

pub(super) const LARGEST: f64 = f32::MAX as f64;
/// Direct3D takes any smaller float for zero.
pub(super) const SMALLEST: f64 = f32::MIN_POSITIVE as f64;
pub(super) const INFINITY: f64 = f64::INFINITY;

/// The numbers from `low` to `high`, both included, and perhaps a NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub scalar: Scalar,
    /// A bound is infinite only if the number can be. With `low` above `high`, there is no number.
    pub low: f64,
    pub high: f64,
    /// No number is nearer to zero than this.
    pub(super) gap: f64,
    pub(super) nans: Sources,
    /// dxc may know the number while it compiles, once it has inlined every call.
    pub is_constant: bool,
}

impl Range {
    /// The range of a variable that has no value yet.
    pub(super) fn empty(scalar: Scalar) -> Range {
        Range { scalar, low: INFINITY, high: -INFINITY, gap: INFINITY, nans: 0, is_constant: true }
    }

    pub(super) fn finite(scalar: Scalar) -> Range {
        let (low, high) = scalar.limits();
        Range { scalar, low, high, gap: 0.0, nans: 0, is_constant: false }
    }

    pub(super) fn any(scalar: Scalar) -> Range {
        let finite = Range::finite(scalar);
        match scalar {
            Scalar::Float => Range { low: -INFINITY, high: INFINITY, nans: ELSEWHERE, ..finite },
            _ => finite,
        }
    }

    pub(super) fn of(literal: Literal) -> Range {
        let (empty, value) = (Range::empty(literal.scalar()), literal.value());
        if value.is_nan() { empty.or_nan(true) } else { empty.between(value, value) }
    }

    /// Returns the range with other bounds, which are rounded as floats are. An integer that may
    /// wrap can have any value.
    pub(super) fn between(self, mut low: f64, mut high: f64) -> Range {
        let (least, greatest) = self.scalar.limits();
        if self.scalar == Scalar::Float {
            // A bound is a NaN where it comes from infinities that cancel.
            low = if low.is_nan() { -INFINITY } else { f64::from(low as f32) };
            high = if high.is_nan() { INFINITY } else { f64::from(high as f32) };
            low = if 0.0 < low && low < SMALLEST { 0.0 } else { low };
            high = if -SMALLEST < high && high < 0.0 { 0.0 } else { high };
        } else if low <= high && (low < least || high > greatest) {
            (low, high) = (least, greatest);
        }
        if low > high {
            (low, high) = (INFINITY, -INFINITY);
        }
        Range { low, high, gap: low.max(-high).max(0.0), ..self }
    }

    /// Returns the range without the numbers that are nearer to zero than `gap`.
    pub(super) fn beyond(self, gap: f64) -> Range {
        if gap < SMALLEST || gap <= self.gap {
            return self;
        }
        let low = if self.low.abs() < gap { gap } else { self.low };
        let high = if self.high.abs() < gap { -gap } else { self.high };
        let narrower = self.between(low, high);
        Range { gap: narrower.gap.max(gap), ..narrower }
    }

    /// Returns the range with only its numbers from `low` to `high`.
    pub(super) fn limited(self, low: f64, high: f64) -> Range {
        self.between(self.low.max(low), self.high.min(high)).beyond(self.gap)
    }

    pub(super) fn or_nan(self, is_possible: bool) -> Range {
        Range { nans: self.nans | if is_possible { ELSEWHERE } else { 0 }, ..self }
    }

    pub(super) fn without_nan(self) -> Range {
        Range { nans: 0, ..self }
    }

    /// The least range that holds both.
    pub(super) fn union(self, other: Range) -> Range {
        Range {
            scalar: self.scalar,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            gap: self.gap.min(other.gap),
            nans: self.nans | other.nans,
            is_constant: self.is_constant && other.is_constant,
        }
    }

    /// The union of two ranges where two paths meet. A choice between two different constants is no constant.
    pub(super) fn join(self, other: Range) -> Range {
        let is_choice = self.single().zip(other.single()).is_some_and(|(a, b)| a != b);
        let union = self.union(other);
        Range { is_constant: union.is_constant && !is_choice, ..union }
    }

    /// A range that holds `grown`, and that can grow only a few more times, so that loops settle.
    pub(super) fn widened(self, grown: Range) -> Range {
        if self.is_empty() {
            return grown;
        }
        let (least, greatest) = self.scalar.limits();
        let steps = [-INFINITY, least, 0.0, 1.0, greatest, INFINITY].into_iter();
        let below = steps.clone().filter(|&step| step <= grown.low).fold(-INFINITY, f64::max);
        let above = steps.filter(|&step| step >= grown.high).fold(INFINITY, f64::min);
        let low = if grown.low < self.low { below } else { self.low };
        let high = if grown.high > self.high { above } else { self.high };
        grown.between(low, high).beyond(if grown.gap < self.gap { 0.0 } else { self.gap })
    }

    /// The range as bits. Unlike `==`, they tell the two zeros apart, as `atan2(-0.0, -1.0)` needs.
    pub(super) fn bits(self) -> [u64; 5] {
        let kind = self.scalar as u64 * 2 + u64::from(self.is_constant);
        [kind, self.low.to_bits(), self.high.to_bits(), self.gap.to_bits(), self.nans]
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The greatest magnitude.
    pub(super) fn size(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn may_be_nan(self) -> bool {
        self.nans != 0
    }

    pub fn may_be_infinite(self) -> bool {
        self.size() == INFINITY
    }

    pub fn is_finite(self) -> bool {
        !self.may_be_nan() && !self.may_be_infinite()
    }

    pub fn may_be(self, number: f64) -> bool {
        self.low <= number && number <= self.high && number.abs() >= self.gap
    }

    /// Whether the value is always a number from `low` to `high`.
    pub fn is_within(self, low: f64, high: f64) -> bool {
        !self.may_be_nan() && low <= self.low && self.high <= high
    }

    /// The number, if the range has exactly one and no NaN.
    pub fn single(self) -> Option<f64> {
        (self.low == self.high && !self.may_be_nan()).then_some(self.low)
    }
}
