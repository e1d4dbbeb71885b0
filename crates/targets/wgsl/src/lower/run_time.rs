//! WGSL rejects a constant expression that overflows, divides by zero or has no value, even where
//! it is never reached. An operand of such an expression goes through a function, which makes it a
//! matter for run time.

use ir::evaluate::scalars_of;
use ir::{
    BinaryOp, Builtin, Expr, Function, Literal, Local, Module, Obstacle, Program, Stmt, Type,
};
use model::Length;
use passes::helpers::Helper;
use passes::layout::structured;

use super::lower_helper;
use crate::constants::{self, components};

const AT_RUN_TIME: Helper = Helper::new(
    "at_run_time",
    "Keeps a value from being a constant, where WGSL would reject what is computed from it.",
    "R f(A x) { return x; }",
);

const FROM_BITS: Helper = Helper::new(
    "from_bits",
    "No constant can be infinite or NaN.",
    "R f(A bits) { return uintBitsToFloat(bits); }",
);

const LARGEST_HALF: f64 = 65504.0;

pub fn run(program: &mut Program, function: &mut Function) -> Result<(), Obstacle> {
    let mut deferrer = Deferrer { program, locals: &function.locals, outcome: Ok(()) };
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        statement.expressions_mut().for_each(|expression| _ = deferrer.visit(expression));
        if let Stmt::Assign(_, Some(op), value) = statement
            && is_rejected_on_the_right(&deferrer.program.module, *op, value)
        {
            deferrer.defer(value);
        }
    });
    deferrer.outcome
}

/// Lowers a value that stands outside any function, such as a global's.
pub fn in_value(program: &mut Program, value: &mut Expr) -> Result<(), Obstacle> {
    let mut deferrer = Deferrer { program, locals: &[], outcome: Ok(()) };
    deferrer.visit(value);
    deferrer.outcome
}

struct Deferrer<'p, 's> {
    program: &'p mut Program<'s>,
    locals: &'p [Local],
    outcome: Result<(), Obstacle>,
}

impl Deferrer<'_, '_> {
    /// Defers to run time what WGSL would reject in the expression. Returns whether it is still constant.
    fn visit(&mut self, node: &mut Expr) -> bool {
        if let Expr::Literal(Literal::Float(value)) = *node
            && !value.is_finite()
        {
            let digits = ir::Wording::Digits(format!("{:#x}", value.to_bits()));
            *node =
                Expr::Builtin(Builtin::AsFloat, vec![Expr::uint(value.to_bits()).worded(digits)]);
        }
        let mut is_constant = constants::keeps_constant(&self.program.module, node);
        node.children_mut().for_each(|operand| is_constant &= self.visit(operand));

        let module = &self.program.module;
        let culprit = match &*node {
            Expr::Builtin(Builtin::AsFloat, operands)
                if is_constant
                    && has_no_value(module, node)
                    && module.typing(&[]).of(&operands[0]) == Type::UINT =>
            {
                self.call(FROM_BITS, node);
                return false;
            }
            Expr::Binary(op, _, right) if is_rejected_on_the_right(module, *op, right) => Some(1),
            Expr::Builtin(Builtin::Remainder, operands) => {
                is_rejected_on_the_right(module, BinaryOp::Remainder, &operands[1]).then_some(1)
            }
            Expr::Builtin(Builtin::Clamp, operands)
                if any_pair(module, &operands[1..], |low, high| low > high) =>
            {
                let [x, low, high] = node.take_children().try_into().expect("it has three");
                let raised = Expr::Builtin(Builtin::Max, vec![x, low]);
                *node = Expr::Builtin(Builtin::Min, vec![raised, high]);
                None
            }
            Expr::Builtin(Builtin::Smoothstep, operands)
                if any_pair(module, operands, |from, to| from == to) =>
            {
                Some(0)
            }
            Expr::Index(base, index) => {
                is_out_of_bounds(module, &module.typing(self.locals).of(base), index).then_some(1)
            }
            // naga panics as it folds a choice between vectors that are built from other values.
            Expr::Ternary(..) | Expr::Builtin(Builtin::Select, _)
                if is_constant && node.children().any(|it| is_built_vector(module, it)) =>
            {
                Some(1)
            }
            Expr::Binary(..) | Expr::Builtin(..) => {
                (is_constant && has_no_value(module, node)).then_some(0)
            }
            _ => None,
        };
        let Some(operand) = culprit.and_then(|index| node.children_mut().nth(index)) else {
            return is_constant;
        };
        self.defer(operand);
        false
    }

    fn defer(&mut self, value: &mut Expr) {
        let ty = self.program.module.typing(self.locals).of(value);
        *value = value.take().converted(ty);
        self.call(AT_RUN_TIME, value);
    }

    fn call(&mut self, helper: Helper, node: &mut Expr) {
        if let Err(obstacle) = helper.replace(self.program, self.locals, node, 1, &lower_helper) {
            self.outcome = Err(obstacle);
        }
    }
}

fn is_built_vector(module: &Module, constant: &Expr) -> bool {
    let is_plain =
        matches!(constant.plain(), Expr::Global(_) | Expr::Splat(..) | Expr::Construct(..))
            && constant.plain().children().all(|part| matches!(part.plain(), Expr::Literal(_)));
    !is_plain && matches!(module.typing(&[]).of(constant), Type::Vector(..))
}

/// Whether the first two operands are constants with components that pass the test.
fn any_pair(module: &Module, operands: &[Expr], test: impl Fn(f64, f64) -> bool) -> bool {
    let [first, second] = [0, 1].map(|index| components(module, &operands[index]));
    first.iter().zip(&second).any(|(first, second)| test(first.value(), second.value()))
}

/// Whether WGSL rejects the operation for its right operand alone, as in `i / 0`, whatever stands
/// on the left.
fn is_rejected_on_the_right(module: &Module, op: BinaryOp, right: &Expr) -> bool {
    match op {
        BinaryOp::Divide | BinaryOp::Remainder => components(module, right)
            .iter()
            .any(|divisor| matches!(divisor, Literal::Int(0) | Literal::Uint(0))),
        _ => op.is_shift() && components(module, right).iter().any(|count| count.bits() >= 32),
    }
}

fn is_out_of_bounds(module: &Module, base: &Type, index: &Expr) -> bool {
    let Length::Fixed(length) = structured::length(base) else { return false };
    components(module, index).iter().any(|index| index.bits() >= length)
}

/// Whether WGSL finds no value for an operation on constants.
fn has_no_value(module: &Module, node: &Expr) -> bool {
    let Ok(results) = scalars_of(module, node) else { return true };
    let operands: Vec<Expr> = node.children().cloned().collect();
    let is_special = match node {
        Expr::Binary(BinaryOp::ShiftLeft, ..) => {
            let [shifted, counts] = [0, 1].map(|index| components(module, &operands[index]));
            let exact = shifted.iter().zip(counts).map(|(x, by)| x.value() * by.value().exp2());
            exact.zip(&results).any(|(exact, result)| exact != result.value())
        }
        Expr::Binary(BinaryOp::Divide, ..) | Expr::Builtin(Builtin::Remainder, _) => {
            any_pair(module, &operands, |a, b| (a, b) == (i32::MIN.into(), -1.0))
        }
        Expr::Builtin(Builtin::Pow, _) => {
            any_pair(module, &operands, |x, y| x < 0.0 || x == 0.0 && y <= 0.0)
        }
        Expr::Builtin(Builtin::PackHalves, _) => {
            components(module, &operands[0]).iter().any(|half| half.value().abs() > LARGEST_HALF)
        }
        _ => may_overflow_inside(module, node),
    };
    is_special || results.iter().any(|result| !result.value().is_finite())
}

/// WGSL works some builtins out step by step, and rejects an overflow in any step, even where the
/// result would be finite: `normalize(vec3f(1e20, 0, 0))` squares its operand first.
fn may_overflow_inside(module: &Module, node: &Expr) -> bool {
    use Builtin::*;
    // How many of the operands' components one step may multiply, and whether one may divide.
    let (factors, divides) = match node {
        Expr::Builtin(Lerp | Normalize | Length | Distance | Dot | Cross | FaceForward, _)
        | Expr::Binary(BinaryOp::Product, ..) => (2, false),
        Expr::Builtin(Reflect | Determinant, _) => (4, false),
        Expr::Builtin(Refract, _) => (6, false),
        Expr::Builtin(Smoothstep | Fmod, _) => (1, true),
        _ => return false,
    };
    let numbers = node.children().flat_map(|operand| components(module, operand));
    let sizes: Vec<f64> = numbers.map(|it| it.value().abs()).filter(|&it| it > 0.0).collect();
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    let divisor = sizes.iter().copied().filter(|_| divides).fold(1.0, f64::min);
    // A step may also add up several products, or divide by a small difference.
    let margin = if divides { 1e8 } else { 32.0 };
    largest.powi(factors) / divisor * margin > f64::from(f32::MAX)
}
