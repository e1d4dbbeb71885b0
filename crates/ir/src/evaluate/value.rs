//! Values, constructors and operators, in 32-bit arithmetic.

use model::Scalar;

use super::{Evaluated, NoValue};
use crate::{BinaryOp, Expr, Literal, Module, Type, UnaryOp};

/// A value at build time. A vector's parts are scalars, and a matrix's are vectors.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Literal),
    Parts(Vec<Value>),
}

impl Value {
    pub const VOID: Value = Value::Parts(Vec::new());

    pub fn float(value: f32) -> Value {
        Value::Scalar(Literal::Float(value))
    }

    /// Makes a value of these parts. A single part is returned as it is.
    pub fn from_parts(mut parts: Vec<Value>) -> Value {
        if parts.len() == 1 { parts.remove(0) } else { Value::Parts(parts) }
    }

    pub fn parts(&self) -> &[Value] {
        if let Value::Parts(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub(super) fn select(&self, positions: &[usize]) -> Evaluated<Value> {
        let parts = positions.iter().map(|&position| self.parts().get(position).cloned());
        parts.collect::<Option<_>>().map(Value::from_parts).ok_or(NoValue::OutOfRange)
    }

    /// Sets the part that `steps` lead to. Each step selects within what the one before selected.
    pub(super) fn replace(&mut self, steps: &[Vec<usize>], value: Value) -> Evaluated<()> {
        let Some((positions, rest)) = steps.split_first() else {
            *self = value;
            return Ok(());
        };
        let mut selected = self.select(positions)?;
        selected.replace(rest, value)?;
        let Value::Parts(parts) = self else { return Err(NoValue::Unset) };
        match positions[..] {
            [only] => parts[only] = selected,
            _ => positions
                .iter()
                .zip(selected.parts())
                .for_each(|(&at, part)| parts[at] = part.clone()),
        }
        Ok(())
    }

    pub fn scalar(&self) -> Evaluated<Literal> {
        if let Value::Scalar(literal) = self { Ok(*literal) } else { Err(NoValue::Unset) }
    }

    pub fn scalars(&self) -> Vec<Literal> {
        match self {
            Value::Scalar(literal) => vec![*literal],
            Value::Parts(parts) => parts.iter().flat_map(Value::scalars).collect(),
        }
    }

    fn is_matrix(&self) -> bool {
        matches!(self.parts().first(), Some(Value::Parts(_)))
    }

    pub fn transposed(&self) -> Value {
        let width = self.parts().first().map_or(0, |row| row.parts().len());
        let column = |index: usize| {
            Value::Parts(self.parts().iter().map(|row| row.parts()[index].clone()).collect())
        };
        Value::Parts((0..width).map(column).collect())
    }

    pub fn to_expression(&self, module: &Module, ty: &Type) -> Evaluated<Expr> {
        let types: Vec<Type> = match ty {
            Type::Struct(id) => {
                module[*id].members.iter().map(|member| member.ty.clone()).collect()
            }
            _ if let Some(element) = ty.element() => vec![element; self.parts().len().max(1)],
            _ => return self.scalar().map(Expr::Literal),
        };
        if types.len() != self.parts().len() {
            return Err(NoValue::Unset);
        }
        let parts =
            self.parts().iter().zip(&types).map(|(part, ty)| part.to_expression(module, ty));
        Ok(Expr::Construct(ty.clone(), parts.collect::<Evaluated<_>>()?))
    }
}

/// Applies a scalar operation to each component. A scalar operand serves every component.
pub fn each(
    operands: &[Value],
    operation: &impl Fn(&[Literal]) -> Evaluated<Literal>,
) -> Evaluated<Value> {
    let Some(shape) = operands.iter().find(|operand| matches!(operand, Value::Parts(_))) else {
        return operation(&operands.iter().map(Value::scalar).collect::<Evaluated<Vec<_>>>()?)
            .map(Value::Scalar);
    };
    let at = |index: usize| {
        operands
            .iter()
            .map(|operand| operand.parts().get(index).unwrap_or(operand).clone())
            .collect::<Vec<_>>()
    };
    (0..shape.parts().len())
        .map(|index| each(&at(index), operation))
        .collect::<Evaluated<_>>()
        .map(Value::Parts)
}

pub fn construct(ty: &Type, parts: &[Value]) -> Evaluated<Value> {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    let given: Vec<Value> = parts
        .iter()
        .flat_map(Value::scalars)
        .map(|literal| Value::Scalar(literal.convert(scalar)))
        .collect();
    let component = |index: usize| {
        given.get(if given.len() == 1 { 0 } else { index }).cloned().ok_or(NoValue::Unset)
    };
    let Type::Matrix { rows, columns } = *ty else {
        return (0..ty.width().unwrap_or(1).into())
            .map(component)
            .collect::<Evaluated<_>>()
            .map(Value::from_parts);
    };
    let element = |row: usize, column: usize| {
        if parts.is_empty() {
            Ok(Value::float(0.0))
        } else {
            component(row * usize::from(columns) + column)
        }
    };
    let row = |row: usize| {
        (0..columns.into())
            .map(|column| element(row, column))
            .collect::<Evaluated<_>>()
            .map(Value::Parts)
    };
    (0..rows.into()).map(row).collect::<Evaluated<_>>().map(Value::Parts)
}

pub fn unary(op: UnaryOp, operand: &Value) -> Evaluated<Value> {
    each(std::slice::from_ref(operand), &|x| {
        Ok(match op {
            UnaryOp::Negate => x[0].negated(),
            UnaryOp::Not => Literal::Bool(x[0].bits() == 0),
            UnaryOp::Complement => Literal::from_bits(x[0].scalar(), !x[0].bits()),
        })
    })
}

pub fn dot(a: &Value, b: &Value) -> f32 {
    a.scalars().iter().zip(b.scalars()).map(|(a, b)| a.value() as f32 * b.value() as f32).sum()
}

pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Evaluated<Value> {
    let dots = |vector: &Value, matrix: &Value| {
        Value::Parts(matrix.parts().iter().map(|row| Value::float(dot(vector, row))).collect())
    };
    if op != BinaryOp::Product {
        return each(&[left.clone(), right.clone()], &|x| scalar_binary(op, x[0], x[1]));
    }
    Ok(match (left.is_matrix(), right.is_matrix()) {
        (true, true) => {
            Value::Parts(right.parts().iter().map(|row| dots(row, &left.transposed())).collect())
        }
        (true, false) => dots(right, &left.transposed()),
        _ => dots(left, right),
    })
}

fn scalar_binary(op: BinaryOp, left: Literal, right: Literal) -> Evaluated<Literal> {
    let (x, y) = (left.value(), right.value());
    if op.is_test() {
        return Ok(Literal::Bool(match op {
            BinaryOp::Less => x < y,
            BinaryOp::Greater => x > y,
            BinaryOp::LessOrEqual => x <= y,
            BinaryOp::GreaterOrEqual => x >= y,
            BinaryOp::Equal => x == y,
            _ => x != y,
        }));
    }
    if let (Literal::Float(x), Literal::Float(y)) = (left, right) {
        return Ok(Literal::Float(match op {
            BinaryOp::Add => x + y,
            BinaryOp::Subtract => x - y,
            BinaryOp::Multiply => x * y,
            _ => x / y,
        }));
    }
    // An `i64` holds both kinds of integer, and its low bits wrap as theirs do.
    let (x, y) = (x as i64, y as i64);
    let wide = match op {
        BinaryOp::Add => x + y,
        BinaryOp::Subtract => x - y,
        BinaryOp::Multiply => x.wrapping_mul(y),
        BinaryOp::Divide | BinaryOp::Remainder if right == Literal::Uint(0) => u32::MAX.into(),
        BinaryOp::Divide => x.checked_div(y).ok_or(NoValue::DividesByZero)?,
        BinaryOp::Remainder => x.checked_rem(y).ok_or(NoValue::DividesByZero)?,
        BinaryOp::ShiftLeft => x << (y & 31),
        BinaryOp::ShiftRight => x >> (y & 31),
        BinaryOp::BitAnd => x & y,
        BinaryOp::BitXor => x ^ y,
        _ => x | y,
    };
    Ok(Literal::from_bits(left.scalar(), wide as u32))
}
