//! HLSL's value types, as far as a generator must tell them apart.

use std::fmt;
use std::rc::Rc;

pub use model::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Scalar,
    Vector(usize),
    Matrix { rows: usize, columns: usize },
}

impl Extent {
    pub fn count(self) -> usize {
        match self {
            Extent::Scalar => 1,
            Extent::Vector(width) => width,
            Extent::Matrix { rows, columns } => rows * columns,
        }
    }

    /// Returns a vector of that width, or a scalar for a width of 1.
    pub fn of_width(width: usize) -> Extent {
        if width == 1 { Extent::Scalar } else { Extent::Vector(width) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Extent,
}

impl Numeric {
    pub fn single(scalar: Scalar) -> Numeric {
        Numeric { scalar, shape: Extent::Scalar }
    }

    pub fn of(self, scalar: Scalar) -> Numeric {
        Numeric { scalar, ..self }
    }

    pub fn shaped(self, shape: Extent) -> Numeric {
        Numeric { shape, ..self }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.scalar, Scalar::Int | Scalar::Uint)
    }

    pub fn is_matrix(self) -> bool {
        matches!(self.shape, Extent::Matrix { .. })
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = self.scalar.name();
        match self.shape {
            Extent::Scalar => write!(f, "{scalar}"),
            Extent::Vector(width) => write!(f, "{scalar}{width}"),
            Extent::Matrix { rows, columns } => write!(f, "{scalar}{rows}x{columns}"),
        }
    }
}

#[derive(PartialEq)]
pub struct Record {
    pub name: String,
    /// The members' types. The members are called `m0`, `m1` and so on.
    pub members: Vec<Type>,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    Array(Box<Type>, usize),
    Struct(Rc<Record>),
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Type {
        Type::Numeric(numeric)
    }
}

impl Type {
    /// Writes a declaration such as `float2 name[3]`. With an empty name it gives the type as a cast spells it.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Numeric(numeric) => format!("{numeric} {name}").trim_end().to_owned(),
            Type::Struct(record) => format!("{} {name}", record.name).trim_end().to_owned(),
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
        }
    }

    /// The types of its members or elements.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Numeric(_) => Vec::new(),
            Type::Array(element, length) => vec![element; *length],
            Type::Struct(record) => record.members.iter().collect(),
        }
    }

    /// The type of each number in it, in order.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Type::Numeric(numeric) => vec![numeric.scalar; numeric.shape.count()],
            _ => self.parts().into_iter().flat_map(Type::scalars).collect(),
        }
    }

    pub fn holds_boolean_matrix(&self) -> bool {
        match self {
            Type::Numeric(numeric) => numeric.is_matrix() && numeric.scalar == Scalar::Bool,
            _ => self.parts().into_iter().any(Type::holds_boolean_matrix),
        }
    }

    pub fn simplest_value(&self) -> String {
        format!("({})1", self.declare(""))
    }
}
