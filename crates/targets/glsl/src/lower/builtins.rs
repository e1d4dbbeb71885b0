//! Replaces the builtins that ES 3.00 lacks, or leaves undefined where HLSL does not, with helpers.

use ir::{Builtin, Expr, Function, Obstacle, Program, Target, Type, Typing};
use passes::helpers::{FILL, Helper};

use super::helpers::{POW, SMOOTHSTEP, SQUARE, for_lacking};
use super::reads;
use crate::Glsl;

/// A helper, and how many of the node's operands it takes.
type Choice = Option<(Helper, usize)>;

pub fn run(program: &mut Program, glsl: &Glsl, function: &mut Function) -> Result<(), Obstacle> {
    let typing = program.module.typing(&function.locals);
    let mut outcome = Ok(());
    ir::each_expr_mut(&mut function.body, &mut |node| {
        if let Expr::Texture(read) = node
            && outcome.is_ok()
        {
            outcome = reads::adapt(read, typing);
        }
    });
    outcome?;
    replace(program, function, &|typing, node| {
        undefined(glsl, typing, node).or_else(|| lacking(typing, node))
    })
}

fn replace(
    program: &mut Program,
    function: &mut Function,
    choose: &dyn Fn(Typing, &Expr) -> Choice,
) -> Result<(), Obstacle> {
    let (locals, mut outcome) = (&function.locals, Ok(()));
    ir::each_expr_mut(&mut function.body, &mut |node| {
        if let Some((helper, arity)) = choose(program.module.typing(locals), node)
            && outcome.is_ok()
        {
            // A helper's own code stays within what GLSL defines.
            outcome = helper.replace(program, locals, node, arity, &|program, code| {
                replace(program, code, &lacking)
            });
        }
    });
    outcome
}

fn lacking(typing: Typing, node: &Expr) -> Choice {
    match node {
        Expr::Builtin(builtin, operands) => {
            Some((for_lacking(*builtin, &typing.of(&operands[0]))?, operands.len()))
        }
        Expr::Texture(read) => Some((reads::helper(read)?, read.operands().count())),
        Expr::Splat(Type::Array(..), _) => Some((FILL, 1)),
        _ => None,
    }
}

fn undefined(glsl: &Glsl, typing: Typing, node: &Expr) -> Choice {
    let Expr::Builtin(builtin, operands) = node else { return None };
    let constant = |index: usize| {
        let is_constant = (glsl as &dyn Target).is_constant(typing, &operands[index]);
        is_constant.then(|| ir::evaluate::scalars_of(typing.module, &operands[index]).ok())?
    };
    match builtin {
        // dxc multiplies where the exponent is a constant 2, and libraries rely on that for negative numbers.
        Builtin::Pow => {
            let Some(exponents) = constant(1) else {
                // An exponent that is constant and has no value is the consumer's to choose.
                let is_open = (glsl as &dyn Target).is_constant(typing, &operands[1])
                    && operands[1].any(&|node| matches!(node, Expr::Global(_)));
                let is_positive =
                    constant(0).is_some_and(|bases| bases.iter().all(|base| base.value() > 0.0));
                return (is_open && !is_positive).then_some((POW, 2));
            };
            exponents.iter().all(|exponent| exponent.value() == 2.0).then_some((SQUARE, 1))
        }
        Builtin::Smoothstep => {
            let rises = constant(0).zip(constant(1)).is_some_and(|(low, high)| {
                low.iter().zip(&high).all(|(low, high)| low.value() < high.value())
            });
            (!rises).then_some((SMOOTHSTEP, 3))
        }
        _ => None,
    }
}
