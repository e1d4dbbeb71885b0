//! Replaces the builtins that WGSL lacks, or means otherwise, with helpers.

use ir::{BinaryOp, Builtin, Expr, Function, Obstacle, Program, Type, Typing};
use passes::helpers::{self, Helper};

use crate::words::builtin_name;

pub fn run(program: &mut Program, function: &mut Function) -> Result<(), Obstacle> {
    let locals = &function.locals;
    ir::try_each_expr_mut(&mut function.body, &mut |node| {
        let Some(helper) = helper_for(program.module.typing(locals), node)? else { return Ok(()) };
        helper.replace(program, locals, node, node.children().count(), &super::lower_helper)
    })
}

/// The helper that stands in for this node. It takes all of the node's operands.
fn helper_for(typing: Typing, node: &mut Expr) -> Result<Option<Helper>, Obstacle> {
    let (builtin, operands) = match &*node {
        Expr::Builtin(builtin, operands) if !builtin.is_collective() => (*builtin, operands),
        Expr::Splat(Type::Array(..), _) if !node.is_plain_zero() => return Ok(Some(helpers::FILL)),
        _ => return Ok(None),
    };
    let first = typing.of(&operands[0]);
    Ok(match builtin {
        Builtin::Dot if first == Type::FLOAT => {
            let [left, right] = [0, 1].map(|index| operands[index].clone());
            *node = Expr::binary(BinaryOp::Multiply, left, right);
            None
        }
        Builtin::Fmod | Builtin::Remainder => None,
        _ if builtin_name(builtin).is_some() => {
            of_scalars(builtin).filter(|_| first == Type::FLOAT)
        }
        _ => Some(own(builtin).or(helpers::portable(builtin)).ok_or_else(|| {
            Obstacle::new(format!("it needs `{}`, which WGSL lacks", builtin.name()))
        })?),
    })
}

#[rustfmt::skip]
fn own(builtin: Builtin) -> Option<Helper> {
    let helper = |comment, code| Helper::new(builtin.name(), comment, code);
    Some(match builtin {
        Builtin::IsNan => helpers::IS_NAN,
        Builtin::IsInf => helper("By its bits, since a compiler may assume that nothing is infinite.",
            "R f(A x) { return equal(floatBitsToUint(x) & 0x7fffffffu, U(0x7f800000u)); }"),
        Builtin::Modf => helper("Splits x into a fraction and a whole number, both with its sign.",
            "R f(A x, out B whole) { whole = trunc(x); return x - whole; }"),
        _ => return None,
    })
}

/// The helper for a scalar's form of a builtin that WGSL has only for vectors.
#[rustfmt::skip]
fn of_scalars(builtin: Builtin) -> Option<Helper> {
    let helper = |code| Helper::new(builtin.name(), "The builtin, in one dimension.", code);
    Some(match builtin {
        Builtin::Normalize => helper("R f(A x) { return x * inversesqrt(x * x); }"),
        Builtin::Reflect => helper("R f(A ray, B normal) { return ray - 2.0 * (normal * ray) * normal; }"),
        Builtin::FaceForward => helper("R f(A normal, B ray, C side) { return side * ray < 0.0 ? normal : -normal; }"),
        Builtin::Refract => helper("R f(A ray, B normal, C ratio) { R along = normal * ray;
            R k = 1.0 - ratio * ratio * (1.0 - along * along);
            return k < 0.0 ? 0.0 : ratio * ray - (ratio * along + sqrt(k)) * normal; }"),
        _ => return None,
    })
}
