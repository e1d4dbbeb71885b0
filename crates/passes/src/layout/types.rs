//! Relates a [`Shape`], which says where bytes lie, to the type that code gives them.

use ir::{Id, Member, Origin, Program, Type};
use model::memory::{Field, Precision, Shape};
use model::options::Matrices;
use model::source::{ItemId, Kind};
use model::{Length, Scalar};
use registry::Numbers;

use super::{Rules, Spot};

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

/// Where each number of a value of type `ty` lies, when the value starts at `offset`.
pub fn numbers_in(
    program: &Program,
    rules: Rules,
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
            let stride = rules.stride(&Shape::Vector(matrix.number, matrix.vectors().1));
            let (down, across) = if matrix.lies_by_rows() { (stride, 4) } else { (4, stride) };
            let mut axes = vec![[matrix.rows.into(), down], [matrix.columns.into(), across]];
            if matches!(ty, Type::Matrix { .. }) && program.matrices == Matrices::Columns {
                axes.reverse();
            }
            numbers(matrix.number.scalar, axes)
        }
        (Shape::Array(element, Some(length)), Type::Array(ty, _)) => {
            let mut all = numbers_in(program, rules, (element, ty), Spot { offset, bits });
            all.iter_mut().for_each(|it| it.axes.insert(0, [*length, rules.stride(element)]));
            all
        }
        (Shape::Struct(_, fields), Type::Struct(id)) => {
            let (spots, mut all) = (rules.spots(fields), Vec::new());
            for member in &program.module[*id].members {
                let Some(index) = field_of(fields, member) else { continue };
                let spot = Spot { offset: offset + spots[index].offset, ..spots[index] };
                for inner in numbers_in(program, rules, (&fields[index].shape, &member.ty), spot) {
                    let path = format!("{}.{}", member.name, inner.path);
                    all.push(Numbers { path: path.trim_end_matches('.').to_owned(), ..inner });
                }
            }
            all
        }
        _ => Vec::new(),
    }
}
