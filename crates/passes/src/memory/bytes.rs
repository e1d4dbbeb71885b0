//! Functions that read and write a byte-address buffer as a type other than `uint`, word by word.

use ir::{
    BinaryOp, Builtin, Expr, Function, FunctionId, GlobalId, Origin, Piece, Program, Stmt, Type,
};
use model::Scalar;

use crate::layout::structured::{self, Order};

/// Returns a function such as `Raw_load3(address)` or `Raw_load_Pair(address)`.
pub(super) fn load(program: &mut Program, buffer: GlobalId, ty: &Type) -> FunctionId {
    add(program, buffer, "load", ty, |program, function| {
        function.result = ty.clone();
        let word = |offset: u32, scalar| from_word(word_at(buffer, offset), scalar);
        let value = assemble(program, ty, Order::default(), 0, &word);
        function.body.push(Stmt::Return(Some(value)));
    })
}

/// Returns a function such as `Raw_store3(address, value)`.
pub(super) fn store(program: &mut Program, buffer: GlobalId, ty: &Type) -> FunctionId {
    add(program, buffer, "store", ty, |program, function| {
        let mut pending =
            vec![(function.add_input("value", ty.clone()), ty.clone(), Order::default(), 0)];
        while let Some((value, ty, order, offset)) = pending.pop() {
            if let Type::Scalar(scalar) = ty {
                let word = to_word(value, scalar);
                function.body.push(Stmt::Assign(word_at(buffer, offset), None, word));
                continue;
            }
            for (index, part) in
                structured::parts(program, &ty, order).into_iter().enumerate().rev()
            {
                let selected = match ty {
                    Type::Struct(_) => value.clone().member(index),
                    _ => value.clone().at(Expr::int(index as i32)),
                };
                pending.push((selected, part.ty, part.order, offset + part.offset));
            }
        }
    })
}

fn add(
    program: &mut Program,
    buffer: GlobalId,
    verb: &str,
    ty: &Type,
    fill: impl FnOnce(&Program, &mut Function),
) -> FunctionId {
    let item = program.item_of(buffer).expect("a buffer is a global of the source");
    let identity = format!("{} {verb} as {}", program.rank(buffer), program.ranked(ty));
    let id = program.function_id(Origin::Piece(item, Piece::Accessor(identity)));
    if !program.module.has(id) {
        let suffix = match ty {
            Type::Vector(Scalar::Uint, width) => width.to_string(),
            other => format!("_{}", program.module.spelled(other).hlsl().replace(['[', ']'], "")),
        };
        let name = format!("{}_{verb}{suffix}", program.module[buffer].name);
        let mut function = Function::new(&name, Type::Void);
        function.add_input("address", Type::UINT);
        fill(program, &mut function);
        program.module.functions.insert(id, function);
    }
    id
}

fn assemble<'s>(
    program: &Program<'s>,
    ty: &Type,
    order: Order<'s>,
    offset: u32,
    word: &dyn Fn(u32, Scalar) -> Expr,
) -> Expr {
    if let Type::Scalar(scalar) = ty {
        return word(offset, *scalar);
    }
    let part = |it: structured::PlacedPart<'s>| {
        assemble(program, &it.ty, it.order, offset + it.offset, word)
    };
    Expr::Construct(
        ty.clone(),
        structured::parts(program, ty, order).into_iter().map(part).collect(),
    )
}

/// The word at that many bytes past the function's first parameter.
fn word_at(buffer: GlobalId, offset: u32) -> Expr {
    let mut address = Expr::Local(0);
    if offset > 0 {
        address = Expr::binary(BinaryOp::Add, address, Expr::uint(offset));
    }
    Expr::Global(buffer).at(address)
}

/// The scalar whose bits a `uint` holds.
pub fn from_word(word: Expr, scalar: Scalar) -> Expr {
    match scalar {
        Scalar::Uint => word,
        Scalar::Int => word.converted(Type::INT),
        Scalar::Float => Expr::Builtin(Builtin::AsFloat, vec![word]),
        Scalar::Bool => Expr::binary(BinaryOp::NotEqual, word, Expr::uint(0)),
    }
}

/// The `uint` with a scalar's bits. True is 1.
pub fn to_word(value: Expr, scalar: Scalar) -> Expr {
    match scalar {
        Scalar::Uint => value,
        Scalar::Int | Scalar::Bool => value.converted(Type::UINT),
        Scalar::Float => Expr::Builtin(Builtin::AsUint, vec![value]),
    }
}
