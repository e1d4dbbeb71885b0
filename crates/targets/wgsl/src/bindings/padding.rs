//! The types in which uniforms are stored, and the code that reads them back.
//!
//! A buffer holds no `bool`, so that is a `u32`. An array's elements must be aligned to 16 bytes, so
//! narrower ones are widened to four components. A struct with either inside gets a padded twin.

use std::collections::HashSet;

use ir::{
    BinaryOp, Expr, Function, Literal, Loop, Origin, Parameter, Piece, Program, Stmt, Struct,
    StructId, Type,
};
use model::{Direction, Length, Scalar};

use super::layout::{LINE, Layout};

/// Adds to `aligned` the structs that would otherwise lie at an offset that WGSL does not allow.
pub fn stored(program: &mut Program, aligned: &mut HashSet<StructId>, ty: &Type) -> Type {
    match ty {
        Type::Scalar(Scalar::Bool) => Type::UINT,
        Type::Vector(Scalar::Bool, width) => Type::Vector(Scalar::Uint, *width),
        Type::Array(element, length) => {
            let element = match stored(program, aligned, element) {
                Type::Scalar(scalar) | Type::Vector(scalar, 2) => Type::Vector(scalar, 4),
                Type::Matrix { rows, columns: 2 } => Type::Matrix { rows, columns: 4 },
                wide => wide,
            };
            Type::Array(Box::new(element), length.clone())
        }
        Type::Struct(id) => {
            let id = stored_struct(program, aligned, *id);
            if (Layout { program, aligned }).alignment(&Type::Struct(id)) < LINE {
                aligned.insert(id);
            }
            Type::Struct(id)
        }
        other => other.clone(),
    }
}

fn stored_struct(program: &mut Program, aligned: &mut HashSet<StructId>, id: StructId) -> StructId {
    let mut members = program.module[id].members.clone();
    members.iter_mut().for_each(|member| member.ty = stored(program, aligned, &member.ty));
    let Some(item) = program.item_of(id).filter(|_| members != program.module[id].members) else {
        return id;
    };
    let twin = program.struct_id(Origin::Piece(item, Piece::Padded(program.rank(id).to_owned())));
    let name = format!("{}_padded", program.module.name(id));
    program.module.structs.insert(twin, Struct { name, members });
    twin
}

/// What `place`, of the type `stored`, is as a value of the type `declared`.
pub fn read(program: &mut Program, place: Expr, stored: &Type, declared: &Type) -> Expr {
    if stored == declared {
        return place;
    }
    let Some(width) = declared.width() else {
        return Expr::Call(reader(program, stored, declared), vec![place]);
    };
    let narrowed = match stored.width() == Some(width) {
        true => place,
        false => Expr::Swizzle(Box::new(place), Vec::from_iter(0..width).into()),
    };
    match stored.scalar() == declared.scalar() {
        true => narrowed,
        false => Expr::Convert(declared.clone(), Box::new(narrowed)),
    }
}

/// The helper that reads a whole matrix, array or struct.
fn reader(program: &mut Program, stored: &Type, declared: &Type) -> ir::FunctionId {
    let id = program.function_id(Origin::Helper {
        name: "unpadded",
        comment: "A uniform's value, without what its buffer needs.",
        parameters: vec![stored.clone()],
        result: declared.clone(),
    });
    if program.module.has(id) {
        return id;
    }
    let mut function = Function::new("hlsl_unpadded", declared.clone());
    let padded = function.add_local("padded", stored.clone());
    function.parameters.push(Parameter { local: padded, direction: Direction::In, position: 0 });
    let whole = |number: u32| Expr::Literal(Literal::Int(number as i32));
    let element = |array, index: Expr| Expr::Index(Box::new(Expr::Local(array)), Box::new(index));
    let mut part = |place: Expr, declared: &Type, function: &Function| {
        let stored = program.module.typing(&function.locals).of(&place);
        read(program, place, &stored, declared)
    };
    function.body = match declared {
        Type::Array(inner, length) => {
            let (values, i) = (
                function.add_local("values", declared.clone()),
                function.add_local("i", Type::INT),
            );
            let value = part(element(padded, Expr::Local(i)), inner, &function);
            let end = match length {
                Length::Fixed(length) => whole(*length),
                Length::Bound => unreachable!("a uniform has no such array"),
                Length::Capacity(name) => {
                    Expr::Global(program.capacity(name).expect("it is a capacity"))
                }
            };
            let copy = Loop {
                start: vec![Stmt::Declare(i, Some(whole(0)))],
                condition: Some(Expr::binary(BinaryOp::Less, Expr::Local(i), end)),
                step: vec![Stmt::Assign(Expr::Local(i), Some(BinaryOp::Add), whole(1))],
                body: vec![Stmt::Assign(element(values, Expr::Local(i)), None, value)],
            };
            vec![
                Stmt::Declare(values, None),
                Stmt::Loop(copy),
                Stmt::Return(Some(Expr::Local(values))),
            ]
        }
        &Type::Matrix { rows, columns } => {
            let column = Type::Vector(Scalar::Float, columns);
            let parts = (0..rows.into())
                .map(|index| part(element(padded, whole(index)), &column, &function));
            vec![Stmt::Return(Some(Expr::Construct(declared.clone(), parts.collect())))]
        }
        _ => {
            let Type::Struct(id) = *declared else { unreachable!("nothing else is padded") };
            let mut parts = Vec::new();
            for (index, member) in program.module[id].members.clone().iter().enumerate() {
                let place = Expr::Member(Box::new(Expr::Local(padded)), index);
                let stored = program.module.typing(&function.locals).of(&place);
                parts.push(read(program, place, &stored, &member.ty));
            }
            vec![Stmt::Return(Some(Expr::Construct(declared.clone(), parts)))]
        }
    };
    program.module.functions.insert(id, function);
    id
}
