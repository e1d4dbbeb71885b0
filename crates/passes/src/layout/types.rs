//! Relates a [`Shape`], which says where bytes lie, to the type that code gives them.

use ir::{Id, Member, Module, Origin, Program, Type};
use model::memory::{Field, Precision, Shape};
use model::options::Matrices;
use model::source::{ItemId, Kind};
use model::{Length, Scalar};
use registry::Numbers;

use super::{Spot, lay_out, stride};

/// The shape of a uniform, a resource, or a struct that is no template.
pub fn shape_of<'s>(program: &Program<'s>, item: ItemId) -> Option<&'s Shape> {
    let uniform = program.source.uniforms.iter().find(|uniform| uniform.item == Some(item));
    uniform.map(|uniform| &uniform.shape).or(program.source.structs.get(&item))
}

/// The type that code would give such a value. None if the program has none.
pub fn type_of(program: &Program, shape: &Shape) -> Option<Type> {
    let array = |element, length| Type::Array(Box::new(element), Length::Fixed(length));
    match shape {
        Shape::Vector(number, _) if number.precision == Precision::Double => None,
        Shape::Vector(number, width) => Some(Type::with_width(number.scalar, *width)),
        Shape::Matrix(matrix) => {
            let vector = |width| type_of(program, &Shape::Vector(matrix.number, width));
            match (matrix.rows, matrix.columns, vector(matrix.columns)?) {
                (1, width, _) | (width, 1, _) => vector(width),
                (rows, _, row) if row.scalar() != Some(Scalar::Float) => {
                    Some(array(row, rows.into()))
                }
                (rows, columns, _) => Some(match program.matrices {
                    Matrices::Rows => Type::Matrix { rows, columns },
                    Matrices::Columns => Type::Matrix { rows: columns, columns: rows },
                }),
            }
        }
        Shape::Array(element, length) => Some(array(type_of(program, element)?, (*length)?)),
        Shape::Struct(name, _) => {
            let item = program.source.items.iter().position(|item| {
                matches!(item.kind, Kind::Struct(_)) && item.qualified_name() == *name
            });
            let Id::Struct(id) = program.find(&Origin::item(item?))? else { return None };
            Some(Type::Struct(id))
        }
        Shape::Resource(_) | Shape::Unknown => None,
    }
}

/// The index of the field that a member of the translated struct comes from. That struct lacks the
/// fields that hold only resources.
pub fn field_of(fields: &[Field], member: &Member) -> Option<usize> {
    // Only one base class can have values, since the others are interfaces.
    let named = || (0..fields.len()).filter(|&index| fields[index].name == member.source_name);
    named().find(|&index| fields[index].shape.has_values()).or(named().next())
}

/// Lists a struct's members, each with its shape and its spot in the struct. Any other type has none.
pub fn members<'m, 's>(
    module: &'m Module,
    shape: &'s Shape,
    ty: &Type,
) -> Vec<(&'m Member, &'s Shape, Spot)> {
    let (Shape::Struct(_, fields), &Type::Struct(id)) = (shape, ty) else {
        return Vec::new();
    };
    let (spots, _) = lay_out(fields);
    let placed = |member| field_of(fields, member).map(|at| (member, &fields[at].shape, spots[at]));
    module[id].members.iter().filter_map(placed).collect()
}

/// Puts a member's name in front of the paths of the numbers that lie in it.
pub fn in_member(member: &Member, mut numbers: Vec<Numbers>) -> Vec<Numbers> {
    for Numbers { path, .. } in &mut numbers {
        *path = format!("{}.{path}", member.name).trim_end_matches('.').to_owned();
    }
    numbers
}

/// Where each number of a value of type `ty` lies, when the value starts at `offset`.
pub fn numbers_in(
    program: &Program,
    (shape, ty): (&Shape, &Type),
    Spot { offset, bits }: Spot,
) -> Vec<Numbers> {
    let numbers = |scalar, mut axes: Vec<[u32; 2]>| {
        axes.retain(|&[count, _]| count > 1);
        let ty = model::Type::Scalar(scalar);
        vec![Numbers { path: String::new(), ty, offset, axes, bits }]
    };
    match (shape, ty) {
        (Shape::Vector(number, width), _) => {
            numbers(ty.scalar().unwrap_or(number.scalar), vec![[(*width).into(), 4]])
        }
        (Shape::Matrix(matrix), _) => {
            let step = stride(&Shape::Vector(matrix.number, matrix.vectors().1));
            let (down, across) = if matrix.lies_by_rows() { (step, 4) } else { (4, step) };
            let mut axes = vec![[matrix.rows.into(), down], [matrix.columns.into(), across]];
            if matches!(ty, Type::Matrix { .. }) && program.matrices == Matrices::Columns {
                axes.reverse();
            }
            numbers(matrix.number.scalar, axes)
        }
        (Shape::Array(element, Some(length)), Type::Array(ty, _)) => {
            let mut all = numbers_in(program, (element, ty), Spot { offset, bits });
            all.iter_mut().for_each(|it| it.axes.insert(0, [*length, stride(element)]));
            all
        }
        _ => {
            let of_member = |(member, shape, spot): (&Member, _, Spot)| {
                let spot = Spot { offset: offset + spot.offset, ..spot };
                in_member(member, numbers_in(program, (shape, &member.ty), spot))
            };
            members(&program.module, shape, ty).into_iter().flat_map(of_member).collect()
        }
    }
}
