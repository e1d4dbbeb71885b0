//! Values, constructors and operators, in 32-bit arithmetic.

use glsl::{BinaryOp, Expr, Literal, UnaryOp};
use model::{Scalar, Type};

use super::Outcome;
use crate::program::Program;

/// A vector's parts are scalars, and a matrix's are vectors.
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

    /// One part stands for itself.
    pub fn from_parts(mut parts: Vec<Value>) -> Value {
        if parts.len() == 1 { parts.remove(0) } else { Value::Parts(parts) }
    }

    pub fn parts(&self) -> &[Value] {
        if let Value::Parts(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn part_mut(&mut self, position: usize) -> Outcome<&mut Value> {
        let parts = if let Value::Parts(parts) = self { &mut parts[..] } else { &mut [] };
        parts.get_mut(position).ok_or_else(|| "it indexes past the end of an array".to_owned())
    }

    pub fn scalar(&self) -> Outcome<Literal> {
        if let Value::Scalar(literal) = self {
            Ok(*literal)
        } else {
            Err("it uses a value that was never set".to_owned())
        }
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
        Value::Parts(
            (0..width)
                .map(|column| {
                    Value::Parts(
                        self.parts().iter().map(|row| row.parts()[column].clone()).collect(),
                    )
                })
                .collect(),
        )
    }

    pub fn to_expression(&self, program: &Program, ty: &Type) -> Expr {
        let Value::Parts(parts) = self else {
            return self.scalar().map_or(Expr::Literal(Literal::Int(0)), Expr::Literal);
        };
        let part_type = |index: usize| match ty {
            Type::Struct(key) => Some(program.records.get(key)?.members.get(index)?.1.clone()),
            other => other.element(),
        };
        let parts = parts.iter().enumerate().map(|(index, part)| {
            part.to_expression(program, &part_type(index).unwrap_or(Type::INT))
        });
        Expr::Construct(ty.clone(), parts.collect())
    }
}

/// Applies a scalar operation to each component. A scalar operand serves every component.
pub fn each(
    operands: &[Value],
    operation: &impl Fn(&[Literal]) -> Outcome<Literal>,
) -> Outcome<Value> {
    let Some(shape) = operands.iter().find(|operand| matches!(operand, Value::Parts(_))) else {
        return operation(&operands.iter().map(Value::scalar).collect::<Outcome<Vec<_>>>()?)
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
        .collect::<Outcome<_>>()
        .map(Value::Parts)
}

pub fn construct(ty: &Type, parts: &[Value]) -> Outcome<Value> {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    let given: Vec<Value> = parts
        .iter()
        .flat_map(Value::scalars)
        .map(|literal| Value::Scalar(literal.convert(scalar)))
        .collect();
    let component = |index: usize| {
        given
            .get(if given.len() == 1 { 0 } else { index })
            .cloned()
            .ok_or("it uses a value that was never set".to_owned())
    };
    let Type::Matrix { rows, columns } = *ty else {
        return (0..ty.width().unwrap_or(1).into())
            .map(component)
            .collect::<Outcome<_>>()
            .map(Value::from_parts);
    };
    let element = |row: usize, column: usize| {
        if given.len() == 1 && row != column {
            Ok(Value::float(0.0))
        } else {
            component(row * usize::from(columns) + column)
        }
    };
    let row = |row: usize| {
        (0..columns.into())
            .map(|column| element(row, column))
            .collect::<Outcome<_>>()
            .map(Value::Parts)
    };
    (0..rows.into()).map(row).collect::<Outcome<_>>().map(Value::Parts)
}

pub fn unary(op: UnaryOp, operand: &Value) -> Outcome<Value> {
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

pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Outcome<Value> {
    let dots = |vector: &Value, matrix: &Value| {
        Value::Parts(matrix.parts().iter().map(|row| Value::float(dot(vector, row))).collect())
    };
    match (left, right) {
        (Value::Parts(_), Value::Parts(rows))
            if op == BinaryOp::Multiply && (left.is_matrix() || right.is_matrix()) =>
        {
            Ok(match (left.is_matrix(), right.is_matrix()) {
                (true, true) => {
                    Value::Parts(rows.iter().map(|row| dots(row, &left.transposed())).collect())
                }
                (true, false) => dots(right, &left.transposed()),
                _ => dots(left, right),
            })
        }
        (Value::Parts(_), _) if op.is_test() => {
            let is_equal =
                left.scalars().iter().zip(right.scalars()).all(|(a, b)| a.value() == b.value());
            Ok(Value::Scalar(Literal::Bool(is_equal == (op == BinaryOp::Equal))))
        }
        _ => each(&[left.clone(), right.clone()], &|x| scalar_binary(op, x[0], x[1])),
    }
}

pub fn scalar_binary(op: BinaryOp, left: Literal, right: Literal) -> Outcome<Literal> {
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
        BinaryOp::Divide => x.checked_div(y).ok_or("it divides an integer by zero")?,
        BinaryOp::Remainder => x.checked_rem(y).ok_or("it divides an integer by zero")?,
        BinaryOp::ShiftLeft => x << (y & 31),
        BinaryOp::ShiftRight => x >> (y & 31),
        BinaryOp::BitAnd => x & y,
        BinaryOp::BitXor => x ^ y,
        _ => x | y,
    };
    Ok(Literal::from_bits(left.scalar(), wide as u32))
}
