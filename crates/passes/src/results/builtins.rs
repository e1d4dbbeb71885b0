//! Which calls of builtins need a helper.

use ir::{Builtin, Expr, Type, Typing};
use model::Scalar;

use super::{Mender, code};
use crate::values::Range;

impl Mender<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, node: &mut Expr) {
        let Expr::Builtin(_, operands) = node else { return };
        let ranges: Vec<Range> = operands.iter().map(|operand| self.facts.range(operand)).collect();
        let has_nan = ranges.iter().any(|range| range.may_be_nan());
        let helper = match (builtin, &ranges[..]) {
            // These two cases apply even to a relaxed function: libraries rely on them, and the
            // helpers are no slower than the builtins.
            (Builtin::Pow, [_, y]) if is_two(*y) && self.program.module.is_pure(&operands[1]) => {
                return self.call_with(code::SQUARE, node, 1);
            }
            (Builtin::Smoothstep, [from, to, _]) if from.low > to.high => code::SMOOTHSTEP,
            _ if self.is_relaxed => return,
            // Where `x` is flat, Chromium's `fwidth` is -0, which makes `0.5 / fwidth(x)` minus infinity.
            (Builtin::Fwidth, _) => {
                *node = Expr::Builtin(Builtin::Abs, vec![node.take()]);
                return;
            }
            (Builtin::Pow, [x, y]) if y.is_constant && y.may_be(2.0) && x.low < 0.0 => {
                code::POWER_OR_SQUARE
            }
            (Builtin::Min, _) if has_nan => code::MIN,
            (Builtin::Max, _) if has_nan => code::MAX,
            (Builtin::Clamp, &[x, low, high]) => return self.clamp(node, [x, low, high]),
            (Builtin::Step, _) if has_nan => code::STEP,
            (Builtin::Smoothstep, [from, to, _])
                if has_nan
                    || from.may_be_infinite()
                    || to.may_be_infinite()
                    || !self.each_pair(&operands[0], &operands[1], |a, b| a.high < b.low) =>
            {
                code::SMOOTHSTEP
            }
            (Builtin::Sign, _) if has_nan => {
                return self.wrap(code::NAN_TO_ZERO, &mut operands[0], Scalar::Float);
            }
            (Builtin::Atan2, [y, x]) if y.may_be(0.0) || !y.is_finite() || !x.is_finite() => {
                code::ATAN2
            }
            (Builtin::Refract, _) if ranges.iter().any(|range| !range.is_finite()) => code::REFRACT,
            (Builtin::PackHalves, _) => {
                operands[0] = first_of_pair(self.typing(), operands[0].take());
                code::TO_HALF
            }
            _ => match code::keeping_nan(builtin) {
                Some(helper) if self.facts.must_keep_nan(node) => helper,
                _ => return,
            },
        };
        self.call(helper, node);
    }

    /// Direct3D's `clamp` is `min(max(x, low), high)`, whichever bound is the greater.
    fn clamp(&mut self, node: &mut Expr, [x, low, high]: [Range; 3]) {
        let Expr::Builtin(_, operands) = node else { return };
        if x.may_be_nan() && is_literal(&operands[1], 0.0) && is_literal(&operands[2], 1.0) {
            return self.call_with(code::SATURATE, node, 1);
        }
        let are_numbers = !low.may_be_nan() && !high.may_be_nan();
        if x.may_be_nan() && are_numbers {
            return self.call(code::CLAMP, node);
        }
        let is_defined = x.scalar != Scalar::Float && self.offers.reversed_integer_clamp
            || self.each_pair(&operands[1], &operands[2], |low, high| low.high <= high.low);
        if are_numbers && is_defined {
            return;
        }
        let [value, lower, upper] = [0, 1, 2].map(|index| operands[index].take());
        let mut raised = Expr::Builtin(Builtin::Max, vec![value, lower]);
        if x.may_be_nan() || low.may_be_nan() {
            self.call(code::MAX, &mut raised);
        }
        *node = Expr::Builtin(Builtin::Min, vec![raised, upper]);
        if x.may_be_nan() && low.may_be_nan() || high.may_be_nan() {
            self.call(code::MIN, node);
        }
    }

    /// Whether each component of `a` passes the test with that of `b`, which is as wide.
    fn each_pair(&self, a: &Expr, b: &Expr, test: fn(Range, Range) -> bool) -> bool {
        let mut pairs = self.facts.components(a).into_iter().zip(self.facts.components(b));
        pairs.all(|(a, b)| test(a, b))
    }
}

fn is_two(exponent: Range) -> bool {
    exponent.is_constant && exponent.single() == Some(2.0)
}

fn is_literal(bound: &Expr, value: f32) -> bool {
    match bound.plain() {
        Expr::Splat(_, each) => is_literal(each, value),
        other => *other == Expr::float(value),
    }
}

/// dxc makes `f32tof16(x)` the packing of `float2(x, 0)`, and nothing else packs halves.
fn first_of_pair(typing: Typing, pair: Expr) -> Expr {
    match pair {
        Expr::Construct(_, mut parts) if typing.of(&parts[0]) == Type::FLOAT => parts.remove(0),
        other => other.swizzled([0]),
    }
}
