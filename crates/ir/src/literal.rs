//! One scalar value.

use model::Scalar;
use model::source::Number;

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
}

/// Literals are compared by their bits, so that 0.0 and -0.0 differ and a NaN equals itself.
impl PartialEq for Literal {
    fn eq(&self, other: &Literal) -> bool {
        self.scalar() == other.scalar() && self.bits() == other.bits()
    }
}

impl Literal {
    pub fn scalar(self) -> Scalar {
        match self {
            Literal::Bool(_) => Scalar::Bool,
            Literal::Int(_) => Scalar::Int,
            Literal::Uint(_) => Scalar::Uint,
            Literal::Float(_) => Scalar::Float,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Literal::Bool(value) => u32::from(value),
            Literal::Int(value) => value as u32,
            Literal::Uint(value) => value,
            Literal::Float(value) => value.to_bits(),
        }
    }

    pub fn from_bits(scalar: Scalar, bits: u32) -> Literal {
        match scalar {
            Scalar::Bool => Literal::Bool(bits != 0),
            Scalar::Int => Literal::Int(bits as i32),
            Scalar::Uint => Literal::Uint(bits),
            Scalar::Float => Literal::Float(f32::from_bits(bits)),
        }
    }

    /// The exact value, which an `f64` holds for every kind.
    pub fn value(self) -> f64 {
        match self {
            Literal::Int(value) => f64::from(value),
            Literal::Float(value) => f64::from(value),
            other => f64::from(other.bits()),
        }
    }

    /// Converts the value as a constructor such as `int(x)` does.
    pub fn convert(self, to: Scalar) -> Literal {
        match (self, to) {
            _ if self.scalar() == to => self,
            (_, Scalar::Bool) => Literal::Bool(self.value() != 0.0),
            (_, Scalar::Float) => Literal::Float(self.value() as f32),
            (Literal::Float(value), Scalar::Int) => Literal::Int(value as i32),
            (Literal::Float(value), Scalar::Uint) => Literal::Uint(value as u32),
            _ => Literal::from_bits(to, self.bits()),
        }
    }

    pub fn negated(self) -> Literal {
        match self {
            Literal::Float(value) => Literal::Float(-value),
            other => Literal::from_bits(other.scalar(), other.bits().wrapping_neg()),
        }
    }
}

impl From<Number> for Literal {
    fn from(number: Number) -> Literal {
        match number {
            Number::Int(value) => Literal::Int(value),
            Number::Uint(value) => Literal::Uint(value),
            Number::Float(value) => Literal::Float(value),
        }
    }
}
