//! Where the parts of a value lie in a structured or byte-address buffer: one after
//! another, with four bytes for each scalar.
//!
//! A type decides that layout, except for the order of a matrix's numbers, which the source's shape adds.

use ir::{GlobalId, Program, Type};
use model::memory::Shape;
use model::options::Matrices;
use model::{Length, Scalar};
use registry::Numbers;

use super::types::{field_of, in_member, shape_of};

/// The order in memory of the numbers of each matrix in a value, which the value's type does not tell.
#[derive(Clone, Copy, Default)]
pub struct Order<'s> {
    shape: Option<&'s Shape>,
    /// The bytes between the components of a vector that lies across its matrix.
    spread: Option<u32>,
}

impl<'s> Order<'s> {
    /// The order of a buffer's elements.
    pub fn of(program: &Program<'s>, buffer: GlobalId) -> Order<'s> {
        match program.item_of(buffer).and_then(|item| shape_of(program, item)) {
            Some(Shape::Resource(element)) => Order { shape: element.as_deref(), spread: None },
            _ => Order::default(),
        }
    }

    /// Whether the value is a matrix in which `m[0][0]` is followed by `m[1][0]`.
    pub fn is_turned(self, program: &Program, ty: &Type) -> bool {
        let has_columns =
            matches!(ty, Type::Matrix { .. }) && program.matrices == Matrices::Columns;
        match (ty, self.shape) {
            (Type::Matrix { .. } | Type::Array(..), Some(Shape::Matrix(matrix))) => {
                matrix.lies_by_rows() == has_columns
            }
            _ => matches!(ty, Type::Matrix { .. }) && !has_columns,
        }
    }

    /// The order of an array's elements.
    pub fn within(self) -> Order<'s> {
        let shape =
            if let Some(Shape::Array(element, _)) = self.shape { Some(&**element) } else { None };
        Order { shape, spread: None }
    }
}

/// A struct's member, or what one index selects.
pub struct PlacedPart<'s> {
    pub ty: Type,
    pub order: Order<'s>,
    pub offset: u32,
}

pub fn parts<'s>(program: &Program<'s>, ty: &Type, order: Order<'s>) -> Vec<PlacedPart<'s>> {
    if let &Type::Struct(id) = ty {
        let shape = order.shape.or_else(|| shape_of(program, program.item_of(id)?));
        let fields = if let Some(Shape::Struct(_, fields)) = shape { &fields[..] } else { &[] };
        let mut end = 0;
        let part = |member: &ir::Member| {
            let shape = field_of(fields, member).map(|index| &fields[index].shape);
            let offset = end;
            end += size(program, &member.ty);
            PlacedPart { ty: member.ty.clone(), order: Order { shape, spread: None }, offset }
        };
        return program.module[id].members.iter().map(part).collect();
    }
    let Some(element) = ty.element() else { return Vec::new() };
    let count = count(program, ty);
    let (order, step) = match order.is_turned(program, ty) {
        true => (Order { shape: None, spread: Some(4 * count) }, 4),
        false => (order.within(), order.spread.unwrap_or(size(program, &element))),
    };
    (0..count)
        .map(|index| PlacedPart { ty: element.clone(), order, offset: index * step })
        .collect()
}

/// The number of elements of an array, a vector or a matrix.
pub fn length(ty: &Type) -> Length {
    match ty {
        Type::Array(_, length) => length.clone(),
        Type::Vector(_, count) | Type::Matrix { rows: count, .. } => Length::Fixed((*count).into()),
        _ => Length::Fixed(1),
    }
}

/// The type's [`length`] as a number. A capacity counts as its default.
pub fn count(program: &Program, ty: &Type) -> u32 {
    match length(ty) {
        Length::Fixed(count) => count,
        // Once names are final, a length may carry the name of the capacity's constant.
        Length::Capacity(name) => {
            let constant = |name| program.capacity(name).map(|id| &program.module[id].name);
            let mut capacities = program.source.capacities.iter();
            let found = capacities.find(|it| it.name == name || constant(&it.name) == Some(&name));
            found.map_or(1, |capacity| capacity.default)
        }
        Length::Bound => 1,
    }
}

pub fn size(program: &Program, ty: &Type) -> u32 {
    match (ty, ty.element()) {
        (&Type::Struct(id), _) => {
            program.module[id].members.iter().map(|it| size(program, &it.ty)).sum()
        }
        (_, Some(element)) => count(program, ty) * size(program, &element),
        _ => 4,
    }
}

/// Where each number of a value lies, for the registry.
pub fn numbers<'s>(
    program: &Program<'s>,
    ty: &Type,
    order: Order<'s>,
    offset: u32,
) -> Vec<Numbers> {
    let parts = parts(program, ty, order);
    let of_part =
        |part: &PlacedPart<'s>| numbers(program, &part.ty, part.order, offset + part.offset);
    match (ty, &parts[..]) {
        (&Type::Struct(id), _) => (program.module[id].members.iter().zip(&parts))
            .flat_map(|(member, part)| in_member(member, of_part(part)))
            .collect(),
        (_, [first, rest @ ..]) => {
            let step = rest.first().map_or(size(program, &first.ty), |second| second.offset);
            let mut all = of_part(first);
            all.iter_mut().for_each(|it| it.axes.insert(0, [parts.len() as u32, step]));
            all
        }
        _ => {
            let ty = model::Type::Scalar(ty.scalar().unwrap_or(Scalar::Uint));
            vec![Numbers { path: String::new(), ty, offset, axes: Vec::new(), bits: None }]
        }
    }
}
