//! Which operators and conversions need a helper.

use ir::{BinaryOp, Expr, Function, Module, Stmt, UnaryOp};
use model::Scalar;

use super::{Mender, code};
use crate::helpers::Helper;
use crate::values::{Range, ValueFacts};

impl Mender<'_, '_> {
    pub(super) fn operator(&mut self, op: BinaryOp, node: &mut Expr) {
        let Expr::Binary(own, left, right) = node else { return };
        let (a, b) = (self.facts.range(left), self.facts.range(right));
        if let Some(helper) = for_division(op, b) {
            return self.call(helper, node);
        }
        // A value that is compared with itself is a test for a NaN, which the target spells.
        if op == BinaryOp::NotEqual
            && !self.offers.unequal_nan
            && (a.may_be_nan() || b.may_be_nan())
            && left != right
        {
            *own = BinaryOp::Equal;
            *node = Expr::unary(UnaryOp::Not, node.take());
        }
    }

    /// Passes each float that a constructor of integers converts through a helper, where it needs one.
    pub(super) fn conversion(&mut self, node: &mut Expr) {
        let Some((ty, _)) = node.constructor().filter(|(ty, _)| ty.width().is_some()) else {
            return;
        };
        let (helper, scalar, least, too_large) = match ty.scalar() {
            Some(Scalar::Int) => (code::TO_INT, Scalar::Int, -2f64.powi(31), 2f64.powi(31)),
            Some(Scalar::Uint) => (code::TO_UINT, Scalar::Uint, 0.0, 2f64.powi(32)),
            _ => return,
        };
        for part in node.children_mut() {
            let range = self.facts.range(part);
            if range.scalar != Scalar::Float {
                continue;
            }
            if range.may_be_nan() {
                self.wrap(code::NAN_TO_ZERO, part, Scalar::Float);
            }
            if range.low < least || range.high >= too_large {
                self.wrap(helper, part, scalar);
            }
        }
        if let Expr::Convert(ty, part) = node
            && self.typing().of(part) == *ty
        {
            *node = part.take();
        }
    }
}

/// Direct3D defines a division by zero only for unsigned integers.
fn for_division(op: BinaryOp, divisor: Range) -> Option<Helper> {
    match op {
        _ if divisor.scalar != Scalar::Uint || !divisor.may_be(0.0) => None,
        BinaryOp::Divide => Some(code::DIVIDE),
        BinaryOp::Remainder => Some(code::REMAINDER),
        _ => None,
    }
}

/// Writes `a /= b` as `a = a / b` where it needs a helper, and says whether there was any.
pub fn spell_divisions(module: &Module, facts: &ValueFacts, function: &mut Function) -> bool {
    let Function { body, locals, .. } = function;
    let (first_new, mut has_changed) = (locals.len(), false);
    ir::each_block_mut(body, &mut |block| {
        let mut before = Vec::new();
        for (position, statement) in block.iter_mut().enumerate() {
            if let Stmt::Assign(target, compound, value) = statement
                && let Some(op) =
                    compound.take_if(|op| for_division(*op, facts.range(value)).is_some())
            {
                // The target is repeated, so an index with a side effect, as in `a[f()] /= b`, moves out.
                let mut pins = Vec::new();
                ir::pin_indices(module, locals, target, &mut pins, &|index| !module.is_pure(index));
                for pin in pins {
                    if let Stmt::Declare(local, Some(index)) = pin {
                        before.push((position, Stmt::Assign(Expr::Local(local), None, index)));
                    }
                }
                *value = Expr::binary(op, target.clone(), value.take());
                has_changed = true;
            }
        }
        before.into_iter().rev().for_each(|(position, store)| block.insert(position, store));
    });
    // A loop's step can assign a temporary, but not declare one.
    body.splice(..0, (first_new..locals.len()).map(|local| Stmt::Declare(local, None)));
    has_changed
}
