//! Folds calls on constants. dxc works them out as C does, and a browser as it likes where the target
//! leaves them undefined: WebGL makes 0 of both `log2(0.0)` and `pow(-2.0, 4.0)`.

use ir::evaluate::scalars_of;
use ir::{Builtin, Expr, Literal, Wording};
use model::Scalar;

use super::Mender;

impl Mender<'_, '_> {
    /// dxc's value of a call, if its operands are constants for which the target defines none.
    pub(super) fn folded(&self, builtin: Builtin, call: &Expr) -> Option<Expr> {
        let is_number = |operand| {
            let range = self.facts.range(operand);
            range.is_constant && range.is_finite() && range.scalar == Scalar::Float
        };
        if !call.children().all(is_number) {
            return None;
        }
        let (module, ty) = (&self.program.module, self.typing().of(call));
        let operands: Vec<Expr> =
            call.children().map(|it| self.spelled(it)).collect::<Option<_>>()?;
        let numbers = operands.iter().map(|operand| scalars_of(module, operand).ok());
        let numbers: Vec<Vec<Literal>> = numbers.collect::<Option<_>>()?;
        let mut results = scalars_of(module, &Expr::Builtin(builtin, operands)).ok()?;
        let mut is_undefined = results.iter().any(|result| !result.value().is_finite());
        if let (Builtin::Pow | Builtin::Atan2, [firsts, seconds]) = (builtin, &numbers[..]) {
            for ((a, b), result) in firsts.iter().zip(seconds).zip(&mut results) {
                let (a, b) = (a.value(), b.value());
                if builtin == Builtin::Pow {
                    is_undefined |= a < 0.0 && b != 2.0 || a == 0.0 && b <= 0.0;
                } else if a == 0.0 {
                    (is_undefined, *result) = (true, Literal::Float(a.atan2(b) as f32));
                }
            }
        }
        match results[..] {
            _ if !is_undefined || ty.width().is_none() => None,
            [only] => Some(Expr::Literal(only).worded(remark(builtin, &numbers))),
            _ => Some(Expr::Construct(ty, results.into_iter().map(Expr::Literal).collect())),
        }
    }

    /// The expression with each `const` local replaced by its value. None if it has another local or a call.
    fn spelled(&self, expression: &Expr) -> Option<Expr> {
        match expression {
            Expr::Call(..) => None,
            Expr::Local(local) => {
                let local = &self.locals[*local];
                let components = self.facts.components(expression).into_iter().map(|range| {
                    Some(Expr::Literal(
                        Literal::Float(range.single()? as f32).convert(range.scalar),
                    ))
                });
                let is_usable =
                    self.const_locals.contains(&local.name) && local.ty.width().is_some();
                let components = components.collect::<Option<_>>().filter(|_| is_usable)?;
                Some(self.typing().construct(local.ty.clone(), components))
            }
            _ => {
                let mut copy = expression.clone();
                for (operand, own) in copy.children_mut().zip(expression.children()) {
                    *operand = self.spelled(own)?;
                }
                Some(copy)
            }
        }
    }
}

fn remark(builtin: Builtin, operands: &[Vec<Literal>]) -> Wording {
    let numbers: Vec<String> =
        operands.iter().flatten().map(|number| format!("{:?}", number.value() as f32)).collect();
    Wording::Remark(format!("{} of {}", builtin.name(), numbers.join(" and ")))
}
