//! What a condition tells about the locals in it.

use ir::{BinaryOp, Builtin, Expr, UnaryOp};
use model::Scalar;

use super::range::{INFINITY, Range, SMALLEST};
use super::statements::Follower;
use super::value::Ranges;

/// Locals, or parts of them, each with a narrower value. A later one overrides an earlier.
pub type Assumptions<'e> = Vec<(&'e Expr, Ranges)>;

/// What holds if every component of a condition is true, and if every one is false.
#[derive(Default)]
pub struct Implied<'e> {
    pub if_true: Assumptions<'e>,
    pub if_false: Assumptions<'e>,
}

impl Implied<'_> {
    fn negated(self) -> Self {
        Implied { if_true: self.if_false, if_false: self.if_true }
    }
}

impl Follower<'_> {
    pub fn assume(&mut self, assumptions: &Assumptions) {
        for (path, value) in assumptions {
            self.store(path, value.clone(), Follower::set);
        }
    }

    pub fn condition<'e>(&mut self, condition: &'e Expr) -> Implied<'e> {
        let writes = self.writes;
        let implied = match condition.plain() {
            Expr::Unary(UnaryOp::Not, operand) => self.condition(operand).negated(),
            Expr::Binary(op, left, right) if op.is_logical() => self.logical(*op, left, right),
            Expr::Binary(op, left, right) if op.is_comparison() => {
                self.comparison(*op, left, right)
            }
            Expr::Builtin(Builtin::All, operands) => {
                Implied { if_false: Vec::new(), ..self.condition(&operands[0]) }
            }
            Expr::Builtin(Builtin::Any, operands) => {
                Implied { if_true: Vec::new(), ..self.condition(&operands[0]) }
            }
            Expr::Builtin(Builtin::IsNan, operands) => {
                let (value, mut implied) = (self.value(&operands[0]), Implied::default());
                self.watch(&value);
                self.narrow(&operands[0], value.map(&Range::without_nan), &mut implied.if_false);
                implied
            }
            _ => {
                self.value(condition);
                Implied::default()
            }
        };
        // A call in the condition may have changed a local after that was compared.
        if self.writes == writes { implied } else { Implied::default() }
    }

    /// What `a && b` or `a || b` implies. The latter is taken as `!(!a && !b)`.
    fn logical<'e>(&mut self, op: BinaryOp, left: &'e Expr, right: &'e Expr) -> Implied<'e> {
        let turned = |it: Implied<'e>| if op == BinaryOp::Or { it.negated() } else { it };
        let (mut both, writes) = (turned(self.condition(left)).if_true, self.writes);
        let (second, changes) = self.arm(&both, |run| turned(run.condition(right)));
        if self.writes != writes {
            self.merge(&[changes, Default::default()]);
        }
        both.extend(second.if_true);
        turned(Implied { if_true: both, if_false: Vec::new() })
    }

    fn comparison<'e>(&mut self, op: BinaryOp, left: &'e Expr, right: &'e Expr) -> Implied<'e> {
        let (a, b, mut implied) = (self.value(left), self.value(right), Implied::default());
        for (side, op, pair) in [(left, op, [a.clone(), b.clone()]), (right, mirrored(op), [b, a])]
        {
            self.watch(&pair[0]);
            for (holds, list) in [(true, &mut implied.if_true), (false, &mut implied.if_false)] {
                self.narrow(side, Ranges::each(&pair, &|x| compared(x[0], op, x[1], holds)), list);
            }
        }
        implied
    }

    /// Notes that `expression` has this value, if that tells something about a local.
    fn narrow<'e>(&self, expression: &'e Expr, value: Ranges, list: &mut Assumptions<'e>) {
        match expression.plain() {
            path if is_fixed_part(path) => list.push((path, value)),
            Expr::Builtin(Builtin::Abs, operands) if value.hull().scalar == Scalar::Float => {
                let signed = self.load(operands[0].plain()).zip(&value, &|x, size| {
                    let narrower = x.limited(-size.high, size.high).beyond(size.low);
                    Range { nans: x.nans & size.nans, ..narrower }
                });
                self.narrow(&operands[0], signed, list);
            }
            _ => {}
        }
    }
}

fn is_fixed_part(path: &Expr) -> bool {
    match path {
        Expr::Member(base, _) | Expr::Swizzle(base, _) => is_fixed_part(base),
        other => matches!(other, Expr::Local(_)),
    }
}

/// The comparison with its operands swapped.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::LessOrEqual => BinaryOp::GreaterOrEqual,
        BinaryOp::GreaterOrEqual => BinaryOp::LessOrEqual,
        symmetric => symmetric,
    }
}

/// What `x` can be, if `x op other` is as `holds` says.
fn compared(x: Range, op: BinaryOp, other: Range, holds: bool) -> Range {
    use BinaryOp::*;
    // With a NaN on either side, only `!=` holds.
    let are_numbers = holds != (op == NotEqual);
    if !are_numbers && other.may_be_nan() {
        return x;
    }
    let is_float = x.scalar == Scalar::Float;
    let above = |bound: f64| match is_float {
        true if bound == 0.0 => SMALLEST,
        true => f64::from((bound as f32).next_up()),
        false => bound + 1.0,
    };
    let narrower = match (op, holds) {
        (Less, true) | (GreaterOrEqual, false) => x.limited(-INFINITY, -above(-other.high)),
        (LessOrEqual, true) | (Greater, false) => x.limited(-INFINITY, other.high),
        (Greater, true) | (LessOrEqual, false) => x.limited(above(other.low), INFINITY),
        (GreaterOrEqual, true) | (Less, false) => x.limited(other.low, INFINITY),
        (Equal, true) | (NotEqual, false) => x.limited(other.low, other.high),
        _ => match other.single() {
            Some(0.0) => x.beyond(above(0.0)),
            Some(only) if only == x.low => x.limited(above(only), INFINITY),
            Some(only) if only == x.high => x.limited(-INFINITY, -above(-only)),
            _ => x,
        },
    };
    // A branch that seems never to be taken is analysed all the same.
    let kept = if narrower.is_empty() { x } else { narrower };
    if are_numbers { kept.without_nan() } else { kept }
}
