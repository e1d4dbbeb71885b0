//! Builds from columns a matrix that HLSL builds from rows, where the columns can be written as briefly.

use ir::{BinaryOp, Expr, Storage, Type, Typing};
use model::Scalar;

use super::{MatrixRow, transpose_type};

/// Builds a matrix from HLSL's rows. `ty` is the matrix's type as it is stored, by columns.
pub fn of_rows(typing: Typing, mut ty: Type, rows: Vec<Expr>) -> Expr {
    let Type::Matrix { rows: count, .. } = ty else { return Expr::Construct(ty, rows) };
    let all: Vec<&Expr> = rows.iter().collect();
    if let Some(columns) = (0..count).map(|index| column(typing, &all, index)).collect() {
        return Expr::Construct(ty, columns);
    }
    transpose_type(&mut ty);
    Expr::Construct(ty, rows).transposed()
}

/// The transpose of the matrix of type `ty` that has these vectors.
pub fn transposed_of(typing: Typing, mut ty: Type, vectors: Vec<Expr>) -> Expr {
    transpose_type(&mut ty);
    if vectors.is_empty() { Expr::Construct(ty, vectors) } else { of_rows(typing, ty, vectors) }
}

/// The vector of each row's component `index`. dxc applies an operation to a matrix row by row,
/// and this applies it to the column.
fn column(typing: Typing, rows: &[&Expr], index: u8) -> Option<Expr> {
    let (first, ty) = (rows[0], Type::Vector(Scalar::Float, rows.len() as u8));
    if typing.try_of(first).ok()?.scalar() != Some(Scalar::Float) {
        return None;
    }
    let is_scalar = |row: &&Expr| typing.try_of(row) == Ok(Type::FLOAT);
    if rows.iter().any(is_scalar) {
        return rows.iter().all(|row| *row == first).then(|| first.clone());
    }
    let operands = |position: usize| {
        Vec::from_iter(rows.iter().filter_map(|row| row.children().nth(position)))
    };
    let are_alike = rows.iter().all(|row| is_same_operation(first, row));
    let alike = match first {
        Expr::Swizzle(_, components) if are_alike => {
            column(typing, &operands(0), components[usize::from(index)])
        }
        _ if are_alike => {
            let mut combined = first.clone();
            for (position, operand) in combined.children_mut().enumerate() {
                *operand = column(typing, &operands(position), index)?;
            }
            Some(combined)
        }
        _ => of_one_matrix(rows, index),
    };
    let listed = || rows.iter().map(|row| component(typing, row, index)).collect::<Option<_>>();
    alike.or_else(|| Some(Expr::Construct(ty, listed()?)))
}

/// Whether two expressions apply the same operation to each component of their operands.
fn is_same_operation(a: &Expr, b: &Expr) -> bool {
    match (a, b) {
        (Expr::Swizzle(_, a), Expr::Swizzle(_, b)) => a == b,
        (Expr::Unary(a, _), Expr::Unary(b, _)) => a == b,
        (Expr::Binary(a, ..), Expr::Binary(b, ..)) => a == b && *a != BinaryOp::Product,
        (Expr::Builtin(a, _), Expr::Builtin(b, _)) => a == b && a.is_componentwise(),
        _ => false,
    }
}

/// Where all rows are of one matrix, as in `float2x2(m[1], m[0])`, swizzles its column.
fn of_one_matrix(rows: &[&Expr], index: u8) -> Option<Expr> {
    let first = MatrixRow::of(rows[0])?;
    let position = |row: &&Expr| match MatrixRow::of(row)? {
        MatrixRow { matrix, index: Expr::Literal(position) } if matrix == first.matrix => {
            Some(position.bits() as u8)
        }
        _ => None,
    };
    let positions = rows.iter().map(position).collect::<Option<_>>()?;
    Some(Expr::Swizzle(Box::new(first.column(Expr::int(index.into()))), positions))
}

/// Picks one component of a vector, where that needs no work to be repeated.
pub fn component(typing: Typing, vector: &Expr, index: u8) -> Option<Expr> {
    match vector {
        Expr::Construct(Type::Vector(_, width), parts) if parts.len() == usize::from(*width) => {
            Some(parts[usize::from(index)].clone())
        }
        Expr::Splat(_, part) if part.depth() == 1 => Some((**part).clone()),
        // Unlike `transpose`, this leaves a constant's initialiser a constant expression.
        Expr::Global(id) if typing.module.globals.get(*id)?.storage == Storage::Constant => {
            Some(vector.clone().swizzled([index]))
        }
        _ => None,
    }
}
