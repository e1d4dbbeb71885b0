//! Shorter spellings of one value.

use ir::{BinaryOp, Builtin, Expr, Forms, Function, Literal, Type, Typing, UnaryOp};
use model::Scalar;

use crate::Context;

pub fn run(Context { module, forms }: Context, function: &mut Function) {
    let rules = Rules { forms, typing: module.typing(&function.locals) };
    ir::each_expr_mut(&mut function.body, &mut |node| *node = rules.apply(node.take()));
}

/// The components of `base`, spelled as briefly as possible.
pub fn swizzle(base: Expr, components: Vec<u8>, typing: Typing) -> Expr {
    let selects_all = |width| components.iter().copied().eq(0..width);
    match base {
        Expr::Swizzle(inner, first) => {
            let composed = components.iter().map(|&component| first[usize::from(component)]);
            swizzle(*inner, composed.collect(), typing)
        }
        base if typing.of(&base).width().is_some_and(selects_all) => base,
        Expr::Splat(Type::Vector(scalar, _), part) if typing.of(&part) == Type::Scalar(scalar) => {
            match components.len() {
                1 => *part,
                width => Expr::Splat(Type::Vector(scalar, width as u8), part),
            }
        }
        base => base.swizzled(components),
    }
}

struct Rules<'r> {
    forms: Forms,
    typing: Typing<'r>,
}

impl Rules<'_> {
    fn apply(&self, expression: Expr) -> Expr {
        match expression {
            Expr::Construct(ty @ Type::Matrix { .. }, rows) => self.matrix(ty, rows),
            Expr::Construct(ty, parts) if ty.width().is_some() => self.conversion(ty, parts),
            Expr::Convert(ty, part) | Expr::Splat(ty @ Type::Vector(..), part) => {
                self.conversion(ty, vec![*part])
            }
            Expr::Swizzle(base, components) => swizzle(*base, components.to_vec(), self.typing),
            Expr::Index(base, index) => self.index(*base, *index),
            Expr::Unary(op, operand) => match (op, *operand) {
                (
                    UnaryOp::Negate,
                    Expr::Literal(literal @ (Literal::Int(_) | Literal::Float(_))),
                ) => Expr::Literal(literal.negated()),
                (op, Expr::Unary(again, inner)) if again == op => *inner,
                (op, operand) => Expr::unary(op, operand),
            },
            Expr::Binary(op, left, right) => self.binary(op, *left, *right),
            Expr::Builtin(Builtin::Transpose, mut operands) => operands.remove(0).transposed(),
            Expr::Builtin(builtin, mut arguments) if self.forms.scalar_arguments => {
                let splats = &mut arguments[builtin.scalar_operands()];
                if splats.iter().all(is_splat) {
                    splats.iter_mut().for_each(|splat| self.unsplat(splat));
                }
                Expr::Builtin(builtin, arguments)
            }
            other => other,
        }
    }

    /// Replaces `vec3(x)` with the scalar `x`.
    fn unsplat(&self, expression: &mut Expr) {
        if let Expr::Splat(Type::Vector(scalar, _), part) = expression {
            *expression = self.conversion(Type::Scalar(*scalar), vec![part.take()]);
        }
    }

    fn conversion(&self, ty: Type, parts: Vec<Expr>) -> Expr {
        let mut merged: Vec<Expr> = Vec::new();
        for mut part in parts {
            // A vector's constructor converts its scalars itself.
            if let (Type::Vector(scalar, _), Expr::Convert(Type::Scalar(own), inner)) =
                (&ty, &mut part)
                && own == scalar
                && self.forms.converting_constructors
            {
                part = inner.take();
            }
            match (merged.last_mut(), part) {
                (Some(Expr::Swizzle(base, components)), Expr::Swizzle(next, more))
                    if *base == next && self.typing.module.is_pure(base) =>
                {
                    components.extend(more.iter())
                }
                (_, part) => merged.push(part),
            }
        }
        for part in &mut merged {
            if let Expr::Swizzle(base, components) = part {
                *part = swizzle(base.take(), components.to_vec(), self.typing);
            }
        }
        if merged.len() > 1
            && merged.iter().all(|part| *part == merged[0])
            && matches!(self.typing.of(&merged[0]), Type::Scalar(_))
            && self.typing.module.is_pure(&merged[0])
        {
            merged.truncate(1);
        }
        match (&ty, &mut merged[..]) {
            (_, [only]) if self.typing.of(only) == ty => only.take(),
            (Type::Scalar(to), [Expr::Literal(literal)]) if converts_exactly(*literal, *to) => {
                Expr::Literal(literal.convert(*to))
            }
            (Type::Vector(to, _), [Expr::Literal(literal)]) if converts_exactly(*literal, *to) => {
                Expr::Splat(ty.clone(), Box::new(Expr::Literal(literal.convert(*to))))
            }
            (&Type::Vector(to, _), [splat @ Expr::Splat(..)]) => {
                self.unsplat(splat);
                self.conversion(ty, vec![self.conversion(Type::Scalar(to), vec![splat.take()])])
            }
            // HLSL's `sign` returns an integer, which is nearly always converted back.
            (_, [Expr::Convert(through, sign)])
                if through.scalar() == Some(Scalar::Int)
                    && matches!(**sign, Expr::Builtin(Builtin::Sign, _))
                    && self.typing.of(sign) == ty =>
            {
                sign.take()
            }
            _ => self.typing.construct(ty, merged),
        }
    }

    /// dxc works on a matrix row by row, so this makes `mat2(a[0] + b[0], a[1] + b[1])` `a + b` again.
    fn matrix(&self, ty: Type, rows: Vec<Expr>) -> Expr {
        let whole = |rows: Vec<&Expr>| {
            let Some(Expr::Index(matrix, _)) = rows.first() else { return None };
            let is_row = |(number, row): (usize, &&Expr)| matches!(row, Expr::Index(base, index) if base == matrix && **index == Expr::int(number as i32));
            (rows.iter().enumerate().all(is_row)
                && self.typing.of(matrix) == ty
                && self.typing.module.is_pure(matrix))
            .then(|| (**matrix).clone())
        };
        let elementwise = || {
            let Some(&Expr::Binary(op, ..)) = rows.first() else { return None };
            let operands = rows.iter().map(|row| match row {
                Expr::Binary(own, left, right) if *own == op => Some((&**left, &**right)),
                _ => None,
            });
            let (lefts, rights) = operands.collect::<Option<(Vec<_>, Vec<_>)>>()?;
            let (left, right) = (whole(lefts)?, whole(rights)?);
            match op {
                BinaryOp::Multiply | BinaryOp::Divide if !self.forms.elementwise_matrices => None,
                BinaryOp::Multiply => {
                    Some(Expr::Builtin(Builtin::MultiplyElements, vec![left, right]))
                }
                _ => Some(Expr::binary(op, left, right)),
            }
        };
        whole(rows.iter().collect()).or_else(elementwise).unwrap_or(Expr::Construct(ty, rows))
    }

    fn index(&self, base: Expr, index: Expr) -> Expr {
        let index = match index {
            Expr::Literal(Literal::Uint(value)) if value <= i32::MAX as u32 => {
                Expr::int(value as i32)
            }
            Expr::Convert(Type::INT | Type::UINT, part)
                if matches!(self.typing.of(&part), Type::INT | Type::UINT) =>
            {
                *part
            }
            other => other,
        };
        match (self.typing.of(&base), &index) {
            (Type::Vector(_, width), &Expr::Literal(Literal::Int(component)))
                if (0..i32::from(width)).contains(&component) =>
            {
                swizzle(base, vec![component as u8], self.typing)
            }
            _ => base.at(index),
        }
    }

    fn binary(&self, op: BinaryOp, mut left: Expr, mut right: Expr) -> Expr {
        if op == BinaryOp::BitAnd
            && let Some(masked) = mask(&left, &right)
        {
            return masked;
        }
        let is_vector = |operand: &Expr| matches!(self.typing.of(operand), Type::Vector(..));
        if !op.is_test() && (self.forms.scalar_bit_operands || !op.is_bitwise()) {
            if is_splat(&right) && is_vector(&left) {
                self.unsplat(&mut right);
            } else if !op.is_shift() && is_splat(&left) && is_vector(&right) {
                self.unsplat(&mut left);
            }
        }
        Expr::binary(op, left, right)
    }
}

fn is_splat(expression: &Expr) -> bool {
    matches!(expression, Expr::Splat(Type::Vector(..), _))
}

/// Whether the conversion is in range. Out of range, its result is up to the driver.
fn converts_exactly(literal: Literal, to: Scalar) -> bool {
    literal.scalar() != Scalar::Float || literal.convert(to).value() == literal.value().trunc()
}

/// Simplifies the `count & 31` that dxc writes in every shift, where the count is constant or masked already.
fn mask(count: &Expr, bits: &Expr) -> Option<Expr> {
    let bits = match bits {
        Expr::Splat(_, each) if count.constructor().is_some() => each,
        other => other,
    };
    let &Expr::Literal(kept) = bits else { return None };
    if matches!(count, Expr::Binary(BinaryOp::BitAnd, _, earlier) if **earlier == *bits) {
        return Some(count.clone());
    }
    let (scalar, counts) = match count {
        Expr::Literal(literal) => (literal.scalar(), std::slice::from_ref(count)),
        other => other.constructor().and_then(|(ty, parts)| Some((ty.scalar()?, parts)))?,
    };
    let is_literal = |count: &Expr| matches!(count, Expr::Literal(it) if it.scalar() == scalar);
    if !counts.iter().all(is_literal) {
        return None;
    }
    let mut masked = count.clone();
    masked.each_mut(&mut |node| {
        if let Expr::Literal(literal) = node {
            *literal = Literal::from_bits(scalar, literal.bits() & kept.bits());
        }
    });
    Some(masked)
}
