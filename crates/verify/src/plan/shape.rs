//! A value as a run of 32-bit words, and the way to each word in both languages.

use std::mem::replace;

use model::options::Matrices;
use model::{Scalar, Type};
use registry::Library;

use crate::settings::InputRange;

#[derive(Clone, Debug)]
pub enum ValueShape {
    /// A scalar or a vector, with its width.
    Leaf(Scalar, u8),
    /// HLSL's `floatRxC`, whose words go row by row.
    Matrix {
        rows: u8,
        columns: u8,
        /// In the target, `m[i]` is a column.
        by_columns: bool,
    },
    Array(Box<ValueShape>, usize),
    Struct(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    /// `.name`, or nothing where HLSL reaches the contents directly.
    pub hlsl: String,
    pub target: String,
    pub shape: ValueShape,
    pub narrowing: Narrowing,
}

/// Pairs each field with the index of its first word in the struct.
pub fn placed(fields: &[Field]) -> impl Iterator<Item = (&Field, usize)> {
    fields.iter().scan(0, |next, field| Some((field, replace(next, *next + field.shape.words()))))
}

/// What limits an integer in HLSL, where the target has all 32 bits: an enum, or a bit field such as `uint a : 3`.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    pub hlsl_enum: Option<String>,
    /// The width of a bit field.
    pub bits: Option<u32>,
}

/// One word of a value.
#[derive(Clone)]
pub struct ValueWord<'s> {
    /// The path names the value and the members that lead to the number. It has no indices.
    pub path: String,
    pub narrowing: &'s Narrowing,
    pub scalar: Scalar,
    /// The word's place in a vector, or in a matrix's row, of `width`.
    pub lane: u8,
    pub width: u8,
    /// For a word of a matrix, the element that the identity has in the same place.
    pub in_identity: Option<f64>,
}

impl Narrowing {
    /// Returns the values that both languages can hold. An enum may be unable to hold a negative one.
    pub fn range(&self, scalar: Scalar) -> Option<InputRange> {
        let count = self.bits.map(|bits| f64::from(bits).exp2());
        match (count, scalar, self.hlsl_enum.is_some()) {
            (_, Scalar::Bool | Scalar::Float, _) | (None, _, false) => None,
            (None, _, true) => Some(InputRange { low: 0.0, high: 64.0 }),
            (Some(count), Scalar::Uint, _) => Some(InputRange { low: 0.0, high: count - 1.0 }),
            (Some(count), Scalar::Int, is_enum) => Some(InputRange {
                low: if is_enum { 0.0 } else { -count / 2.0 },
                high: count / 2.0 - 1.0,
            }),
        }
    }
}

impl ValueShape {
    /// Returns None for a type that has no words, such as a texture.
    pub fn of(ty: &Type, library: &Library, matrices: Matrices) -> Option<ValueShape> {
        Some(match ty {
            Type::Void | Type::Opaque(_) => return None,
            Type::Scalar(scalar) => Self::Leaf(*scalar, 1),
            Type::Vector(scalar, width) => Self::Leaf(*scalar, *width),
            &Type::Matrix { rows, columns } => match matrices {
                Matrices::Rows => Self::Matrix { rows, columns, by_columns: false },
                Matrices::Columns => {
                    Self::Matrix { rows: columns, columns: rows, by_columns: true }
                }
            },
            Type::Array(element, length) => {
                let length = library.length(length)?;
                Self::Array(Box::new(Self::of(element, library, matrices)?), length as usize)
            }
            Type::Struct(name) => {
                let fields = library.struct_named(name)?.members.iter().map(|member| {
                    let narrowing =
                        Narrowing { hlsl_enum: member.hlsl_enum.clone(), bits: member.bits };
                    Some(Field {
                        hlsl: member.hlsl_name.as_ref().map_or(String::new(), |n| format!(".{n}")),
                        target: format!(".{}", member.target_name),
                        shape: Self::of(&member.ty, library, matrices)?,
                        narrowing,
                    })
                });
                // ES 3.00 has no empty struct, so the GLSL has a filler that HLSL cannot reach.
                let is_filler = |f: &Field| f.hlsl.is_empty() && matches!(f.shape, Self::Leaf(..));
                let mut fields = fields.collect::<Option<Vec<_>>>()?;
                fields.retain(|field| !is_filler(field));
                Self::Struct(fields)
            }
        })
    }

    /// Makes the target keep each matrix by columns.
    pub fn transpose(&mut self) {
        match self {
            Self::Leaf(..) => {}
            Self::Matrix { by_columns, .. } => *by_columns = true,
            Self::Array(element, _) => element.transpose(),
            Self::Struct(fields) => fields.iter_mut().for_each(|field| field.shape.transpose()),
        }
    }

    pub fn words(&self) -> usize {
        match self {
            Self::Leaf(_, width) => usize::from(*width),
            Self::Matrix { rows, columns, .. } => usize::from(rows * columns),
            Self::Array(element, length) => element.words() * length,
            Self::Struct(fields) => fields.iter().map(|field| field.shape.words()).sum(),
        }
    }

    /// Returns the first `count` array lengths as HLSL declares them: `[2][3]`.
    pub fn dimensions(&self, count: usize) -> String {
        match self {
            _ if count == 0 => String::new(),
            Self::Array(element, length) => {
                format!("[{length}]{}", element.dimensions(count - 1))
            }
            Self::Struct(row) if row.len() == 1 => row[0].shape.dimensions(count),
            _ => String::new(),
        }
    }

    /// Lists the value's numbers in order. `path` and `narrowing` are those of the whole value.
    pub fn numbers<'s>(&'s self, path: &str, narrowing: &'s Narrowing) -> Vec<ValueWord<'s>> {
        let number = |scalar, lane, width, in_identity| ValueWord {
            path: path.to_owned(),
            narrowing,
            scalar,
            lane,
            width,
            in_identity,
        };
        match *self {
            Self::Leaf(scalar, width) => {
                (0..width).map(|lane| number(scalar, lane, width, None)).collect()
            }
            Self::Matrix { rows, columns, .. } => (0..rows * columns)
                .map(|at| (at / columns, at % columns))
                .map(|(row, lane)| {
                    number(Scalar::Float, lane, columns, Some(f64::from(row == lane)))
                })
                .collect(),
            Self::Array(ref element, length) => {
                vec![element.numbers(path, narrowing); length].concat()
            }
            Self::Struct(ref fields) => {
                let of_field = |field: &'s Field| {
                    let narrowing =
                        if field.hlsl.is_empty() { narrowing } else { &field.narrowing };
                    field.shape.numbers(&format!("{path}{}", field.hlsl), narrowing)
                };
                fields.iter().flat_map(of_field).collect()
            }
        }
    }

    /// Returns the length of the longest array, or zero.
    pub fn longest_array(&self) -> usize {
        match self {
            Self::Leaf(..) => 0,
            Self::Matrix { rows, .. } => usize::from(*rows),
            Self::Array(element, length) => element.longest_array().max(*length),
            Self::Struct(fields) => {
                fields.iter().map(|field| field.shape.longest_array()).max().unwrap_or(0)
            }
        }
    }

    /// Returns the value as a reader would write it. It takes its words from `words`.
    pub fn show(&self, words: &mut impl Iterator<Item = u32>) -> String {
        match self {
            Self::Leaf(scalar, width) => {
                let shown: Vec<_> =
                    words.take(usize::from(*width)).map(|word| show_word(*scalar, word)).collect();
                if *width == 1 { shown.concat() } else { format!("({})", shown.join(", ")) }
            }
            &Self::Matrix { rows, columns, .. } => {
                Self::Array(Box::new(Self::Leaf(Scalar::Float, columns)), rows.into()).show(words)
            }
            Self::Array(element, length) => {
                let shown: Vec<_> = (0..*length).map(|_| element.show(words)).collect();
                let runs = shown.chunk_by(|a, b| a == b).map(|run| match run.len() {
                    ..=3 => run.join(", "),
                    times => format!("{} {times} times", run[0]),
                });
                format!("[{}]", runs.collect::<Vec<_>>().join(", "))
            }
            Self::Struct(fields) => match &fields[..] {
                [only] if only.hlsl.is_empty() => only.shape.show(words),
                _ => {
                    let shown = fields.iter().map(|field| match field.hlsl.strip_prefix('.') {
                        Some(name) => format!("{name}: {}", field.shape.show(words)),
                        None => field.shape.show(words),
                    });
                    format!("{{{}}}", shown.collect::<Vec<_>>().join(", "))
                }
            },
        }
    }
}

fn show_word(scalar: Scalar, word: u32) -> String {
    match scalar {
        Scalar::Bool => (word != 0).to_string(),
        Scalar::Int => word.cast_signed().to_string(),
        Scalar::Uint => word.to_string(),
        Scalar::Float => format!("{:?}", f32::from_bits(word)),
    }
}
