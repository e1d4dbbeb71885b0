//! Replaces the builtins that ES 3.00 lacks, or has only at a lower precision, with helpers.

use ir::{Builtin, Expr, Function, Obstacle, Program, Type, Typing};
use passes::helpers::{FILL, Helper};

use super::helpers::{FROM_HALF, FROM_HALVES, for_lacking};
use super::reads;

/// A helper, and how many of the node's operands it takes.
type HelperChoice = Option<(Helper, usize)>;

pub fn run(program: &mut Program, function: &mut Function) -> Result<(), Obstacle> {
    let typing = program.module.typing(&function.locals);
    ir::try_each_expr_mut(&mut function.body, &mut |node| match node {
        Expr::Texture(read) => reads::adapt(read, typing),
        _ => Ok(()),
    })?;
    let choices = [from_half, from_halves, lacking];
    choices.iter().try_for_each(|choose| replace(program, function, choose))
}

fn replace(
    program: &mut Program,
    function: &mut Function,
    choose: &dyn Fn(Typing, &mut Expr) -> HelperChoice,
) -> Result<(), Obstacle> {
    let locals = &function.locals;
    ir::try_each_expr_mut(&mut function.body, &mut |node| {
        let Some((helper, arity)) = choose(program.module.typing(locals), node) else {
            return Ok(());
        };
        helper.replace(program, locals, node, arity, &|program, code| {
            replace(program, code, &lacking)
        })
    })
}

fn lacking(typing: Typing, node: &mut Expr) -> HelperChoice {
    match &*node {
        Expr::Builtin(builtin, operands) => {
            Some((for_lacking(*builtin, &typing.of(&operands[0]))?, operands.len()))
        }
        Expr::Texture(read) => Some((reads::helper(read)?, read.operands().count())),
        Expr::Splat(Type::Array(..), _) => Some((FILL, 1)),
        _ => None,
    }
}

/// dxc makes `f16tof32(bits)` the first of two unpacked halves, which reads better as one call.
fn from_half(_: Typing, node: &mut Expr) -> HelperChoice {
    if let Expr::Swizzle(pair, components) = node
        && **components == [0]
        && let Expr::Builtin(Builtin::UnpackHalves, bits) = &mut **pair
    {
        *node = bits[0].take().converted(Type::FLOAT);
        return Some((FROM_HALF, 1));
    }
    None
}

fn from_halves(_: Typing, node: &mut Expr) -> HelperChoice {
    matches!(node, Expr::Builtin(Builtin::UnpackHalves, _)).then_some((FROM_HALVES, 1))
}
