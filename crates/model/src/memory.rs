//! What the source says about the bytes of its uniforms, whether or not any code uses them.
//!
//! The translated types do not suffice: `int2x2` is an array there and `float1x4` a vector, and
//! `row_major` is gone.

use crate::Scalar;
use crate::source::ItemId;

/// A global without `static`, or a member of a `cbuffer`.
#[derive(Clone, Debug)]
pub struct Uniform {
    /// The uniform's name, with its namespaces.
    pub name: String,
    /// The uniform's item. None for a declaration of the host's that the library never mentions.
    pub item: Option<ItemId>,
    /// An index into the source's files.
    pub file: usize,
    /// The name of the uniform's `cbuffer`, with its namespaces. A `ConstantBuffer<T>` is its own `cbuffer`.
    pub cbuffer: Option<String>,
    /// The byte that `packoffset(c1.y)` or `register(c1)` asks for.
    pub offset: Option<u32>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A vector, or a scalar if the width is 1.
    Vector(NumberType, u8),
    Matrix(Matrix),
    /// The length is None where only dxc can work it out.
    Array(Box<Shape>, Option<u32>),
    /// The struct's name with its namespaces, and its members, base classes first.
    Struct(String, Vec<Field>),
    /// A texture, a sampler or a buffer, with the type between its angle brackets.
    Resource(Option<Box<Shape>>),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberType {
    pub scalar: Scalar,
    pub precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// `min16float` and its kin, which take 32 bits in memory.
    Minimal,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix {
    pub number: NumberType,
    pub rows: u8,
    pub columns: u8,
    /// The order that a qualifier or a pragma states. With None, the matrix lies by columns.
    pub is_row_major: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The member's name, or None for a base class.
    pub name: Option<String>,
    pub shape: Shape,
    /// A bit field's width.
    pub bits: Option<u32>,
}

impl NumberType {
    pub fn bytes(self) -> u32 {
        if self.precision == Precision::Double { 8 } else { 4 }
    }
}

impl Matrix {
    pub fn lies_by_rows(self) -> bool {
        self.is_row_major == Some(true)
    }

    /// The number of vectors that the matrix takes in memory, and the width of each.
    pub fn vectors(self) -> (u8, u8) {
        if self.lies_by_rows() { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }
}

impl Shape {
    pub fn is_known(&self) -> bool {
        match self {
            Shape::Vector(..) | Shape::Matrix(_) | Shape::Resource(_) => true,
            Shape::Array(element, length) => {
                element.is_known() && (length.is_some() || !element.has_values())
            }
            Shape::Struct(_, fields) => fields.iter().all(|field| field.shape.is_known()),
            Shape::Unknown => false,
        }
    }

    /// Whether the type holds any numbers, and so takes up room in a buffer.
    pub fn has_values(&self) -> bool {
        match self {
            Shape::Vector(..) | Shape::Matrix(_) | Shape::Unknown => true,
            Shape::Array(element, _) => element.has_values(),
            Shape::Struct(_, fields) => fields.iter().any(|field| field.shape.has_values()),
            Shape::Resource(_) => false,
        }
    }

    /// The path to each resource in the type, such as `layer.image`. A bare resource has an empty path.
    pub fn resources(&self) -> Vec<String> {
        let paths = |field: &Field| {
            let joined = |rest: String| match &field.name {
                Some(name) if rest.is_empty() => name.clone(),
                Some(name) => format!("{name}.{rest}"),
                None => rest,
            };
            Vec::from_iter(field.shape.resources().into_iter().map(joined))
        };
        match self {
            Shape::Resource(_) => vec![String::new()],
            Shape::Array(element, _) => element.resources(),
            Shape::Struct(_, fields) => fields.iter().flat_map(paths).collect(),
            Shape::Vector(..) | Shape::Matrix(_) | Shape::Unknown => Vec::new(),
        }
    }
}
