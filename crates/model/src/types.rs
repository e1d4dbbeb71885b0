//! Value types. They are shown and parsed as SPIRV-Cross prints them, and each target has a spelling.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Opaque;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    pub const ALL: [Scalar; 4] = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];

    /// The name, which HLSL and GLSL share.
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Float => "float",
        }
    }

    /// `f`, `i`, `u` or `b`.
    pub fn letter(self) -> &'static str {
        &self.name()[..1]
    }

    /// The least and the greatest finite value.
    pub fn limits(self) -> (f64, f64) {
        match self {
            Scalar::Bool => (0.0, 1.0),
            Scalar::Int => (i32::MIN.into(), i32::MAX.into()),
            Scalar::Uint => (0.0, u32::MAX.into()),
            Scalar::Float => (f32::MIN.into(), f32::MAX.into()),
        }
    }

    fn vector_prefix(self) -> &'static str {
        match self {
            Scalar::Bool => "bvec",
            Scalar::Int => "ivec",
            Scalar::Uint => "uvec",
            Scalar::Float => "vec",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Length {
    Fixed(u32),
    /// A macro that the consumer may define first.
    Capacity(String),
    /// The length of a buffer, which the host chooses when it binds one.
    Bound,
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Length::Fixed(length) => write!(f, "{length}"),
            Length::Capacity(name) => f.write_str(name),
            Length::Bound => Ok(()),
        }
    }
}

/// A type whose structs are known by name.
pub type Type = TypeOf<String>;

/// A type whose structs are identified by values of `S`, such as names or ids.
///
/// The registry's writer finds a serialised type by its tag, which no name can equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "{type}", content = "of")]
pub enum TypeOf<S> {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// `m[i]` is one of `rows` vectors of `columns` floats, as in HLSL's `floatRxC` and GLSL's `matRxC`.
    Matrix {
        rows: u8,
        columns: u8,
    },
    Array(Box<TypeOf<S>>, Length),
    Struct(S),
    Opaque(Opaque),
}

impl<S: Clone> TypeOf<S> {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const UINT: Self = Self::Scalar(Scalar::Uint);
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);

    /// A scalar for a width of 1, else a vector.
    pub fn with_width(scalar: Scalar, width: u8) -> Self {
        if width == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, width) }
    }

    /// The built-in GLSL type of that name, if there is one.
    pub fn builtin(name: &str) -> Option<Self> {
        let size =
            |digit: &str| digit.parse().ok().filter(|n| (2..=4).contains(n) && digit.len() == 1);
        for scalar in Scalar::ALL {
            if name == scalar.name() {
                return Some(Self::Scalar(scalar));
            }
            if let Some(width) = name.strip_prefix(scalar.vector_prefix()) {
                return Some(Self::Vector(scalar, size(width)?));
            }
        }
        if let Some(shape) = name.strip_prefix("mat") {
            let (rows, columns) = shape.split_once('x').unwrap_or((shape, shape));
            return Some(Self::Matrix { rows: size(rows)?, columns: size(columns)? });
        }
        if name == "void" {
            return Some(Self::Void);
        }
        Opaque::named(name).map(Self::Opaque)
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// The number of components of a scalar or vector.
    pub fn width(&self) -> Option<u8> {
        match self {
            Self::Scalar(_) => Some(1),
            Self::Vector(_, width) => Some(*width),
            _ => None,
        }
    }

    /// The type of `value[i]`.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::Vector(scalar, _) => Some(Self::Scalar(*scalar)),
            Self::Matrix { columns, .. } => Some(Self::Vector(Scalar::Float, *columns)),
            Self::Array(element, _) => Some((**element).clone()),
            _ => None,
        }
    }

    /// The type with every array dimension taken off.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// Array lengths, outermost first.
    pub fn lengths(&self) -> Vec<&Length> {
        let mut lengths = Vec::new();
        let mut rest = self;
        while let Self::Array(element, length) = rest {
            lengths.push(length);
            rest = element;
        }
        lengths
    }

    /// `[2][3]` for an array of arrays, and nothing for a type that is no array.
    pub fn dimensions(&self) -> String {
        self.lengths().iter().map(|length| format!("[{length}]")).collect()
    }

    /// The same type, with `convert` applied to whatever identifies its struct.
    pub fn map<T>(&self, convert: impl FnOnce(&S) -> T) -> TypeOf<T> {
        match self {
            Self::Void => TypeOf::Void,
            Self::Scalar(scalar) => TypeOf::Scalar(*scalar),
            Self::Vector(scalar, width) => TypeOf::Vector(*scalar, *width),
            &Self::Matrix { rows, columns } => TypeOf::Matrix { rows, columns },
            Self::Array(element, length) => {
                TypeOf::Array(Box::new(element.map(convert)), length.clone())
            }
            Self::Struct(known) => TypeOf::Struct(convert(known)),
            Self::Opaque(opaque) => TypeOf::Opaque(*opaque),
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::Array(..))
    }
}

impl Type {
    /// A declaration such as `vec4 sites[8]`.
    pub fn declare(&self, name: &str) -> String {
        format!("{} {name}{}", self.innermost(), self.dimensions())
    }

    /// The HLSL spelling.
    pub fn hlsl(&self) -> String {
        match self {
            Type::Vector(scalar, width) => format!("{}{width}", scalar.name()),
            Type::Matrix { rows, columns } => format!("float{rows}x{columns}"),
            Type::Array(..) => format!("{}{}", self.innermost().hlsl(), self.dimensions()),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Vector(scalar, width) => write!(f, "{}{width}", scalar.vector_prefix()),
            Type::Matrix { rows, columns } if rows == columns => write!(f, "mat{rows}"),
            Type::Matrix { rows, columns } => write!(f, "mat{rows}x{columns}"),
            Type::Array(..) => write!(f, "{}{}", self.innermost(), self.dimensions()),
            Type::Struct(name) => f.write_str(name),
            Type::Opaque(opaque) => opaque.fmt(f),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a type")]
pub struct NotAType(String);

impl FromStr for Type {
    type Err = NotAType;

    fn from_str(text: &str) -> Result<Type, NotAType> {
        let invalid = || NotAType(text.to_owned());
        let mut pieces = text.split('[');
        let name = pieces.next().filter(|name| !name.is_empty()).ok_or_else(invalid)?;
        let mut ty = Type::builtin(name).unwrap_or_else(|| Type::Struct(name.to_owned()));
        for piece in pieces.rev() {
            let length = piece.strip_suffix(']').ok_or_else(invalid)?;
            let length =
                length.parse().map_or_else(|_| Length::Capacity(length.to_owned()), Length::Fixed);
            ty = Type::Array(Box::new(ty), length);
        }
        Ok(ty)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[default]
    In,
    Out,
    InOut,
}

impl Direction {
    /// Whether the caller sees what the function writes.
    pub fn writes(self) -> bool {
        self != Direction::In
    }

    /// The qualifier as it stands before a parameter's type, with its space.
    pub fn prefix(self) -> &'static str {
        match self {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "inout ",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_read_back() {
        for text in [
            "void",
            "uint",
            "bvec3",
            "mat3",
            "mat2x4",
            "vec4[MAX]",
            "Hit[2][3]",
            "usampler3D",
            "itexture2DArray",
            "samplerCubeShadow",
            "samplerShadow",
        ] {
            assert_eq!(text.parse::<Type>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn the_first_dimension_is_the_outer_one() {
        let ty: Type = "float[2][3]".parse().unwrap();
        assert_eq!(ty.element().unwrap().to_string(), "float[3]");
        assert_eq!(ty.declare("grid"), "float grid[2][3]");
    }

    #[test]
    fn near_misses_are_structs() {
        for name in ["vec5", "material", "vector", "texture", "mat2x", "vec02"] {
            assert_eq!(name.parse::<Type>().unwrap(), Type::Struct(name.into()));
        }
    }
}
