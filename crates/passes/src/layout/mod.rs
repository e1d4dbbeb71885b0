//! Where Direct3D puts each value in a buffer. Offsets and sizes are in bytes.
//!
//! The rules here are those of a `cbuffer`. No vector crosses into the next register, and every
//! struct, array element and vector of a matrix starts one. What follows them may use the rest of
//! their last register: in `float a[2]; float b;`, `b` lies at byte 20. A [`structured`] buffer has
//! no gaps.

pub mod structured;
mod types;

use model::memory::{Field, Precision, Shape, Uniform};

pub use types::{field_of, members, numbers_in, type_of};

/// A `cbuffer` is made of registers of this size.
pub const REGISTER: u32 = 16;
/// No buffer is this large, and sizes stop here so that sums of them cannot overflow.
const SIZE_LIMIT: u32 = 1 << 30;

/// Where a member lies in its struct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub offset: u32,
    /// For a bit field, its lowest bit in the word at `offset`, and its width.
    pub bits: Option<[u32; 2]>,
}

/// The size of a value, from its first byte to its last. The shape must be [known](Shape::is_known).
pub fn size(shape: &Shape) -> u32 {
    let repeated = |element: &Shape, count: u32| {
        let size = size(element);
        let before_last = size.next_multiple_of(REGISTER).saturating_mul(count.saturating_sub(1));
        before_last.saturating_add(size).min(SIZE_LIMIT)
    };
    match shape {
        Shape::Vector(number, width) => number.bytes() * u32::from(*width),
        Shape::Matrix(matrix) => {
            let (count, width) = matrix.vectors();
            repeated(&Shape::Vector(matrix.number, width), count.into())
        }
        Shape::Array(element, length) => repeated(element, length.unwrap_or(0)),
        Shape::Struct(_, fields) => lay_out(fields).1,
        Shape::Resource(_) | Shape::Unknown => 0,
    }
}

/// How far apart the elements of an array are, or the vectors of a matrix.
pub fn stride(element: &Shape) -> u32 {
    size(element).next_multiple_of(REGISTER)
}

/// Returns the spot of each field, and the byte at which the last one ends.
fn lay_out(fields: &[Field]) -> (Vec<Spot>, u32) {
    let (mut spots, mut end) = (Vec::<Spot>::new(), 0);
    for Field { shape, bits, .. } in fields {
        let size = size(shape);
        spots.push(match (spots.last(), *bits) {
            (Some(&Spot { offset, bits: Some([low, taken]) }), Some(width))
                if low + taken + width <= 8 * size =>
            {
                Spot { offset, bits: Some([low + taken, width]) }
            }
            _ => Spot { offset: start(end, shape, size), bits: bits.map(|width| [0, width]) },
        });
        end = (spots[spots.len() - 1].offset + size).min(SIZE_LIMIT);
    }
    (spots, end)
}

/// The first offset from `free` on at which such a value may lie.
fn start(free: u32, shape: &Shape, size: u32) -> u32 {
    let needs_register = starts_register(shape) || free % REGISTER + size > REGISTER;
    match size {
        0 => free,
        _ if needs_register => free.next_multiple_of(REGISTER),
        _ => free.next_multiple_of(alignment(shape)),
    }
}

/// Whether a `cbuffer` starts a register for the value. A `float3x1` by columns is one vector, so it does not.
pub fn starts_register(shape: &Shape) -> bool {
    match shape {
        Shape::Matrix(matrix) => matrix.vectors().0 > 1,
        Shape::Array(..) | Shape::Struct(..) => true,
        Shape::Vector(..) | Shape::Resource(_) | Shape::Unknown => false,
    }
}

/// The size of the value's widest scalar.
fn alignment(shape: &Shape) -> u32 {
    match shape {
        Shape::Vector(number, _) => number.bytes(),
        Shape::Matrix(matrix) => matrix.number.bytes(),
        Shape::Array(element, _) => alignment(element),
        Shape::Struct(_, fields) => fields.iter().map(|it| alignment(&it.shape)).fold(4, u32::max),
        Shape::Resource(_) | Shape::Unknown => 4,
    }
}

/// The offset of each member of a `cbuffer`. Members without a `packoffset` follow all that have one.
pub fn constant_buffer(members: &[Uniform]) -> Vec<u32> {
    let asked_ends = members.iter().filter_map(|it| Some(it.offset? + size(&it.shape)));
    let (mut free, mut was_minimal) = (asked_ends.max().unwrap_or(0), false);
    let place = |Uniform { offset, shape, .. }: &Uniform| {
        offset.unwrap_or_else(|| {
            // Outside structs, a `min16float` shares no register with a `float`.
            let is_minimal = match shape {
                Shape::Vector(number, _) => number.precision == Precision::Minimal,
                Shape::Matrix(matrix) => matrix.number.precision == Precision::Minimal,
                Shape::Struct(..) => false,
                Shape::Array(..) | Shape::Resource(_) | Shape::Unknown => was_minimal,
            };
            if std::mem::replace(&mut was_minimal, is_minimal) != is_minimal {
                free = free.next_multiple_of(REGISTER);
            }
            let size = size(shape);
            let offset = start(free, shape, size);
            free = (offset + size).min(SIZE_LIMIT);
            offset
        })
    };
    members.iter().map(place).collect()
}
