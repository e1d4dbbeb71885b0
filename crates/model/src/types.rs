//! Value types. They are spelled as in GLSL, in messages and in `registry.json` alike.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    const ALL: [Scalar; 4] = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];

    /// The name, which HLSL and GLSL share.
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Float => "float",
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Length {
    Fixed(u32),
    /// A macro that the consumer may define first.
    Capacity(String),
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Length::Fixed(length) => write!(f, "{length}"),
            Length::Capacity(name) => f.write_str(name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// HLSL's `floatRxC` and GLSL's `matRxC`: in both, `m[i]` is one of `rows` vectors of `columns`.
    Matrix {
        rows: u8,
        columns: u8,
    },
    Array(Box<Type>, Length),
    Struct(String),
    /// A texture or a sampler, such as `sampler2D`.
    Opaque(String),
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const UINT: Type = Type::Scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::Scalar(Scalar::Float);

    /// A scalar for a width of 1, else a vector.
    pub fn with_width(scalar: Scalar, width: u8) -> Type {
        if width == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, width) }
    }

    /// The built-in GLSL type of that name, if there is one.
    pub fn builtin(name: &str) -> Option<Type> {
        let size =
            |digit: &str| digit.parse().ok().filter(|n| (2..=4).contains(n) && digit.len() == 1);
        for scalar in Scalar::ALL {
            if name == scalar.name() {
                return Some(Type::Scalar(scalar));
            }
            if let Some(width) = name.strip_prefix(scalar.vector_prefix()) {
                return Some(Type::Vector(scalar, size(width)?));
            }
        }
        if let Some(shape) = name.strip_prefix("mat") {
            let (rows, columns) = shape.split_once('x').unwrap_or((shape, shape));
            return Some(Type::Matrix { rows: size(rows)?, columns: size(columns)? });
        }
        if name == "void" {
            return Some(Type::Void);
        }
        let bare = name.strip_prefix(['i', 'u']).unwrap_or(name);
        let shape = bare.strip_prefix("sampler").or_else(|| bare.strip_prefix("texture"))?;
        let shape = shape.strip_suffix("Shadow").unwrap_or(shape);
        let shapes = [
            "1D",
            "2D",
            "3D",
            "Cube",
            "1DArray",
            "2DArray",
            "CubeArray",
            "2DMS",
            "2DMSArray",
            "Buffer",
        ];
        let is_opaque = shapes.contains(&shape) || name == "sampler" || name == "samplerShadow";
        is_opaque.then(|| Type::Opaque(name.to_owned()))
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Some(*scalar),
            Type::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// The number of components of a scalar or vector.
    pub fn width(&self) -> Option<u8> {
        match self {
            Type::Scalar(_) => Some(1),
            Type::Vector(_, width) => Some(*width),
            _ => None,
        }
    }

    /// The type of `value[i]`.
    pub fn element(&self) -> Option<Type> {
        match self {
            Type::Vector(scalar, _) => Some(Type::Scalar(*scalar)),
            Type::Matrix { columns, .. } => Some(Type::Vector(Scalar::Float, *columns)),
            Type::Array(element, _) => Some((**element).clone()),
            _ => None,
        }
    }

    /// The type with every array dimension taken off.
    pub fn innermost(&self) -> &Type {
        match self {
            Type::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// Array lengths, outermost first.
    pub fn lengths(&self) -> Vec<&Length> {
        let mut lengths = Vec::new();
        let mut rest = self;
        while let Type::Array(element, length) = rest {
            lengths.push(length);
            rest = element;
        }
        lengths
    }

    /// `[2][3]` for an array of arrays, and nothing for a type that is no array.
    pub fn dimensions(&self) -> String {
        self.lengths().iter().map(|length| format!("[{length}]")).collect()
    }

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
            Type::Struct(name) | Type::Opaque(name) => f.write_str(name),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a type")]
pub struct NotAType(String);

impl FromStr for Type {
    type Err = NotAType;

    fn from_str(text: &str) -> Result<Type, NotAType> {
        let mut pieces = text.split('[');
        let name = pieces
            .next()
            .filter(|name| !name.is_empty())
            .ok_or_else(|| NotAType(text.to_owned()))?;
        let mut ty = Type::builtin(name).unwrap_or_else(|| Type::Struct(name.to_owned()));
        for piece in pieces.collect::<Vec<_>>().into_iter().rev() {
            let length = piece.strip_suffix(']').ok_or_else(|| NotAType(text.to_owned()))?;
            let length =
                length.parse().map_or_else(|_| Length::Capacity(length.to_owned()), Length::Fixed);
            ty = Type::Array(Box::new(ty), length);
        }
        Ok(ty)
    }
}

impl From<Type> for String {
    fn from(ty: Type) -> String {
        ty.to_string()
    }
}

impl TryFrom<String> for Type {
    type Error = NotAType;

    fn try_from(text: String) -> Result<Type, NotAType> {
        text.parse()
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
        for text in
            ["void", "uint", "bvec3", "mat3", "mat2x4", "vec4[MAX]", "Hit[2][3]", "usampler3D"]
        {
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
