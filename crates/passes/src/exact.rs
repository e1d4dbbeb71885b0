//! Keeps Direct3D's result where the targets leave one undefined, in the functions that ask for it.

use std::cell::RefCell;

use ir::{BinaryOp, Builtin, Expr, Function, Id, Obstacle, Program, Target, Type, Typing, UnaryOp};
use model::Scalar;

use crate::helpers::{Helper, Lower};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    Relaxed,
    /// A NaN in `min`, `max` and `clamp`.
    Nan,
    /// That, and conversions to `uint` and to halves, and `smoothstep` with equal edges.
    Full,
}

#[rustfmt::skip]
mod code {
    use super::Helper;

    pub const MIN: Helper = Helper::new("min", "If one operand is NaN, the result is the other.",
        "R f(A a, B b) { return isnan(a) ? b : (isnan(b) ? a : min(a, b)); }").per_component();
    pub const MAX: Helper = Helper::new("max", "If one operand is NaN, the result is the other.",
        "R f(A a, B b) { return isnan(a) ? b : (isnan(b) ? a : max(a, b)); }").per_component();
    pub const CLAMP: Helper = Helper::new("clamp", "A NaN comes out as the lower bound, and a bound that is NaN is ignored.",
        "R f(A x, B low, C high) { R a = isnan(x) ? low : (isnan(low) ? x : max(x, low));
            return isnan(a) ? high : (isnan(high) ? a : min(a, high)); }").per_component();
    pub const SMOOTHSTEP: Helper = Helper::new("exact_smoothstep", "With equal edges it is a step, and a NaN comes out as 0.",
        "R f(A start, B end, C x) { R ratio = start == end ? R(x > end) : (x - start) / (end - start);
            R t = isnan(ratio) ? 0.0 : clamp(ratio, 0.0, 1.0); return t * t * (3.0 - 2.0 * t); }").per_component();
    pub const TO_UINT: Helper = Helper::new("uint", "A negative number or a NaN becomes 0.",
        "R f(A x) { return R(x > 0.0 ? x : 0.0); }").per_component();
    pub const PACK_HALVES: Helper = Helper::new("f32tof16", "Packs two halves, rounding toward zero.",
        "R f(A v) { A held = mix(mix(v, 65504.0 * sign(v), greaterThan(abs(v), A(65504.0))), v, isinf(v));
            uint nearest = packHalf2x16(held); uvec2 grew = uvec2(greaterThan(abs(unpackHalf2x16(nearest)), abs(held)));
            return nearest - grew.x - (grew.y << 16); }");
}

pub fn run(
    program: &mut Program,
    target: &mut dyn Target,
    owner: Id,
    function: &mut Function,
    exactness: Exactness,
) -> Result<(), Obstacle> {
    if exactness == Exactness::Relaxed {
        return Ok(());
    }
    if !target.offers().unequal_nan {
        let typing = program.module.typing(&function.locals);
        ir::each_expr_mut(&mut function.body, &mut |node| negate_equality(typing, node));
    }
    let target = RefCell::new(target);
    let lower: Lower = &|program, helper| target.borrow_mut().lower(program, owner, helper);
    if exactness == Exactness::Full {
        let typing = program.module.typing(&function.locals);
        ir::each_expr_mut(&mut function.body, &mut |node| spell_conversions(typing, node));
    }
    let (locals, mut outcome) = (&function.locals, Ok(()));
    ir::each_expr_mut(&mut function.body, &mut |node| {
        if let Some((helper, needed)) = helper_for(program.module.typing(locals), node)
            && exactness >= needed
            && outcome.is_ok()
        {
            outcome = helper.replace(program, locals, node, node.children().count(), lower);
        }
    });
    outcome
}

/// The helper that replaces a node, and the least exactness that asks for it.
fn helper_for(typing: Typing, node: &Expr) -> Option<(Helper, Exactness)> {
    let found = match node {
        Expr::Builtin(Builtin::Min, _) => (code::MIN, Exactness::Nan),
        Expr::Builtin(Builtin::Max, _) => (code::MAX, Exactness::Nan),
        Expr::Builtin(Builtin::Clamp, _) => (code::CLAMP, Exactness::Nan),
        Expr::Builtin(Builtin::Smoothstep, _) => (code::SMOOTHSTEP, Exactness::Full),
        Expr::Builtin(Builtin::PackHalves, _) => (code::PACK_HALVES, Exactness::Full),
        Expr::Convert(ty, _) if ty.scalar() == Some(Scalar::Uint) => {
            (code::TO_UINT, Exactness::Full)
        }
        _ => return None,
    };
    (typing.of(node.children().next()?).scalar() == Some(Scalar::Float)).then_some(found)
}

/// `a != b` as `!(a == b)`. A value that is compared with itself is a test that the target spells.
fn negate_equality(typing: Typing, node: &mut Expr) {
    if let Expr::Binary(op @ BinaryOp::NotEqual, left, right) = node
        && typing.of(left).scalar() == Some(Scalar::Float)
        && left != right
    {
        *op = BinaryOp::Equal;
        *node = Expr::unary(UnaryOp::Not, node.take());
    }
}

/// Gives a node of its own to each float that a constructor of unsigned numbers converts.
fn spell_conversions(typing: Typing, node: &mut Expr) {
    let (Expr::Construct(Type::Vector(Scalar::Uint, _), _)
    | Expr::Splat(Type::Vector(Scalar::Uint, _), _)) = node
    else {
        return;
    };
    for part in node.children_mut() {
        let ty = typing.of(part);
        if let (Some(Scalar::Float), Some(width)) = (ty.scalar(), ty.width()) {
            *part = Expr::Convert(Type::with_width(Scalar::Uint, width), Box::new(part.take()));
        }
    }
}
