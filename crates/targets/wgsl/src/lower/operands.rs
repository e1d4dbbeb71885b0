//! Writes out the splats and conversions that WGSL does not imply.

use ir::{BinaryOp, Builtin, Expr, Function, Module, Stmt, Type, Typing};

pub fn run(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_expr_mut(&mut function.body, &mut |node| match node {
        Expr::Binary(op, left, right) => widen_bit_operands(typing, *op, left, right),
        Expr::Builtin(builtin, _)
            if *builtin != Builtin::Lerp && !builtin.scalar_operands().is_empty() =>
        {
            let ty = typing.of(node);
            node.children_mut().for_each(|operand| widen(typing, operand, &ty));
        }
        Expr::Construct(Type::Vector(scalar, _), _) | Expr::Splat(Type::Vector(scalar, _), _) => {
            let scalar = *scalar;
            for part in node.children_mut() {
                let own = typing.of(part);
                if let Expr::Literal(literal) = part {
                    *literal = literal.convert(scalar);
                } else if own.scalar() != Some(scalar) {
                    let ty = Type::with_width(scalar, own.width().unwrap_or(1));
                    *part = part.take().converted(ty);
                }
            }
        }
        _ => {}
    });
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        if let Stmt::Assign(target, Some(op), value) = statement {
            widen_bit_operands(typing, *op, target, value);
        }
    });
}

fn widen_bit_operands(typing: Typing, op: BinaryOp, left: &mut Expr, right: &mut Expr) {
    if op.is_bitwise() {
        widen(typing, right, &typing.of(left));
        widen(typing, left, &typing.of(right));
    }
}

/// Makes a scalar as wide as `other`.
fn widen(typing: Typing, operand: &mut Expr, other: &Type) {
    if let (Type::Vector(_, width), Type::Scalar(scalar)) = (other, typing.of(operand)) {
        *operand = Expr::Splat(Type::Vector(scalar, *width), Box::new(operand.take()));
    }
}
