//! Shorter spellings of one value.

use glsl::{BinaryOp, Expr, Function, Literal, Typing, UnaryOp};
use model::{Scalar, Type};

use crate::program::Program;

pub fn run(program: &Program, function: &mut Function) {
    let rules = Rules { program, typing: program.typing(&function.locals) };
    glsl::each_expr_mut(&mut function.body, &mut |node| *node = rules.apply(node.take()));
}

/// The components of `base`, spelled as briefly as possible.
pub fn swizzle(base: Expr, components: Vec<u8>, typing: Typing) -> Expr {
    match base {
        Expr::Swizzle(inner, first) => swizzle(
            *inner,
            components.iter().map(|&component| first[usize::from(component)]).collect(),
            typing,
        ),
        base if typing
            .of(&base)
            .width()
            .is_some_and(|width| components.iter().copied().eq(0..width)) =>
        {
            base
        }
        Expr::Construct(Type::Vector(scalar, _), mut parts)
            if parts.len() == 1 && typing.of(&parts[0]) == Type::Scalar(scalar) =>
        {
            match components.len() {
                1 => parts.remove(0),
                width => Expr::Construct(Type::Vector(scalar, width as u8), parts),
            }
        }
        base => Expr::Swizzle(Box::new(base), components),
    }
}

struct Rules<'r, 's> {
    program: &'r Program<'s>,
    typing: Typing<'r>,
}

impl Rules<'_, '_> {
    fn apply(&self, expression: Expr) -> Expr {
        match expression {
            Expr::Construct(ty @ Type::Matrix { .. }, rows) => self.matrix(ty, rows),
            Expr::Construct(ty, parts) if ty.width().is_some() => self.conversion(ty, parts),
            Expr::Swizzle(base, components) => swizzle(*base, components, self.typing),
            Expr::Index(base, index) => self.index(*base, *index),
            Expr::Unary(op, operand) => match (op, *operand) {
                (
                    UnaryOp::Negate,
                    Expr::Literal(literal @ (Literal::Int(_) | Literal::Float(_))),
                ) => Expr::Literal(literal.negated()),
                (op, Expr::Unary(again, inner)) if again == op => *inner,
                (op, operand) => Expr::Unary(op, Box::new(operand)),
            },
            Expr::Binary(op, left, right) => self.binary(op, *left, *right),
            Expr::Builtin(name, mut arguments) => {
                let scalar_arguments = match name.as_str() {
                    "min" | "max" => 1..2,
                    "clamp" => 1..3,
                    "step" => 0..1,
                    "smoothstep" => 0..2,
                    "mix"
                        if arguments.get(2).is_some_and(|weight| {
                            self.typing.of(weight).scalar() == Some(Scalar::Float)
                        }) =>
                    {
                        2..3
                    }
                    _ => 0..0,
                };
                if let Some(splats) = arguments
                    .get_mut(scalar_arguments)
                    .filter(|splats| splats.iter().all(|splat| self.splat(splat).is_some()))
                {
                    splats.iter_mut().for_each(|splat| self.unsplat(splat));
                }
                Expr::Builtin(name, arguments)
            }
            other => other,
        }
    }

    fn is_pure(&self, expression: &Expr) -> bool {
        self.program.access(expression).is_pure()
    }

    /// The type of the scalar in `vec3(x)`.
    fn splat(&self, expression: &Expr) -> Option<Type> {
        match expression {
            Expr::Construct(Type::Vector(scalar, _), parts)
                if parts.len() == 1 && matches!(self.typing.of(&parts[0]), Type::Scalar(_)) =>
            {
                Some(Type::Scalar(*scalar))
            }
            _ => None,
        }
    }

    fn unsplat(&self, expression: &mut Expr) {
        if let (Some(ty), Expr::Construct(_, parts)) = (self.splat(expression), &mut *expression) {
            *expression = self.conversion(ty, std::mem::take(parts));
        }
    }

    fn conversion(&self, ty: Type, parts: Vec<Expr>) -> Expr {
        let mut merged: Vec<Expr> = Vec::new();
        for mut part in parts {
            // A vector's constructor converts its scalars itself.
            if let (Type::Vector(scalar, _), Expr::Construct(Type::Scalar(own), inner)) =
                (&ty, &mut part)
                && own == scalar
                && matches!(self.typing.of_all(inner)[..], [Type::Scalar(_)])
            {
                part = inner.remove(0);
            }
            match (merged.last_mut(), part) {
                (Some(Expr::Swizzle(base, components)), Expr::Swizzle(next, more))
                    if *base == next && self.is_pure(base) =>
                {
                    components.extend(more)
                }
                (_, part) => merged.push(part),
            }
        }
        for part in &mut merged {
            if let Expr::Swizzle(base, components) = part {
                *part = swizzle(base.take(), std::mem::take(components), self.typing);
            }
        }
        if merged.len() > 1
            && merged.iter().all(|part| *part == merged[0])
            && matches!(self.typing.of(&merged[0]), Type::Scalar(_))
            && self.is_pure(&merged[0])
        {
            merged.truncate(1);
        }
        match (&ty, &mut merged[..]) {
            (_, [only]) if self.typing.of(only) == ty => only.take(),
            (Type::Scalar(to), [Expr::Literal(literal)]) if converts_exactly(*literal, *to) => {
                Expr::Literal(literal.convert(*to))
            }
            (Type::Vector(to, _), [Expr::Literal(literal)]) if converts_exactly(*literal, *to) => {
                Expr::Construct(ty.clone(), vec![Expr::Literal(literal.convert(*to))])
            }
            (Type::Vector(..), [only]) if let Some(scalar) = self.splat(only) => {
                let Expr::Construct(_, inner) = only.take() else {
                    unreachable!("a splat is a constructor")
                };
                self.conversion(ty, vec![self.conversion(scalar, inner)])
            }
            // HLSL's `sign` returns an integer, which is nearly always converted back.
            (_, [Expr::Construct(through, inner)])
                if through.scalar() == Some(Scalar::Int)
                    && matches!(&inner[..], [sign @ Expr::Builtin(name, _)] if name == "sign" && self.typing.of(sign) == ty) =>
            {
                inner.remove(0)
            }
            _ => Expr::Construct(ty, merged),
        }
    }

    /// dxc works on a matrix row by row.
    fn matrix(&self, ty: Type, rows: Vec<Expr>) -> Expr {
        let whole = |rows: Vec<&Expr>| {
            let Some(Expr::Index(matrix, _)) = rows.first() else { return None };
            let is_row = |(number, row): (usize, &&Expr)| matches!(row, Expr::Index(base, index) if base == matrix && **index == Expr::Literal(Literal::Int(number as i32)));
            (rows.iter().enumerate().all(is_row)
                && self.typing.of(matrix) == ty
                && self.is_pure(matrix))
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
            Some(if op == BinaryOp::Multiply {
                Expr::Builtin("matrixCompMult".into(), vec![left, right])
            } else {
                Expr::binary(op, left, right)
            })
        };
        whole(rows.iter().collect()).or_else(elementwise).unwrap_or(Expr::Construct(ty, rows))
    }

    fn index(&self, base: Expr, index: Expr) -> Expr {
        let index = match index {
            Expr::Literal(Literal::Uint(value)) if value <= i32::MAX as u32 => {
                Expr::Literal(Literal::Int(value as i32))
            }
            Expr::Construct(Type::INT | Type::UINT, mut parts)
                if matches!(self.typing.of_all(&parts)[..], [Type::INT | Type::UINT]) =>
            {
                parts.remove(0)
            }
            other => other,
        };
        match (self.typing.of(&base), &index) {
            (Type::Vector(_, width), &Expr::Literal(Literal::Int(component)))
                if (0..i32::from(width)).contains(&component) =>
            {
                swizzle(base, vec![component as u8], self.typing)
            }
            _ => Expr::Index(Box::new(base), Box::new(index)),
        }
    }

    fn binary(&self, op: BinaryOp, mut left: Expr, mut right: Expr) -> Expr {
        if op == BinaryOp::BitAnd
            && let Some(masked) = mask(&left, &right)
        {
            return masked;
        }
        let is_vector = |operand: &Expr| matches!(self.typing.of(operand), Type::Vector(..));
        if !op.is_test() {
            if self.splat(&right).is_some() && is_vector(&left) {
                self.unsplat(&mut right);
            } else if !op.is_shift() && self.splat(&left).is_some() && is_vector(&right) {
                self.unsplat(&mut left);
            }
        }
        Expr::binary(op, left, right)
    }
}

/// Out of range, what a conversion gives is the driver's affair.
fn converts_exactly(literal: Literal, to: Scalar) -> bool {
    literal.scalar() != Scalar::Float || literal.convert(to).value() == literal.value().trunc()
}

/// `count & 31` for a count that is constant or masked already, as dxc writes every shift.
fn mask(count: &Expr, bits: &Expr) -> Option<Expr> {
    match (count, bits) {
        (Expr::Binary(BinaryOp::BitAnd, _, earlier), Expr::Literal(_)) if **earlier == *bits => Some(count.clone()),
        (Expr::Literal(count), Expr::Literal(bits)) => Some(Expr::Literal(Literal::from_bits(count.scalar(), count.bits() & bits.bits()))),
        (_, Expr::Construct(_, splat)) if splat.len() == 1 && matches!(count, Expr::Construct(..)) => mask(count, &splat[0]),
        (Expr::Construct(ty, counts), Expr::Literal(_)) if counts.iter().all(|count| matches!(count, Expr::Literal(literal) if Some(literal.scalar()) == ty.scalar())) => {
            Some(Expr::Construct(ty.clone(), counts.iter().map(|count| mask(count, bits)).collect::<Option<_>>()?))
        }
        _ => None,
    }
}
