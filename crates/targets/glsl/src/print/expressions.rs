//! Expressions and literals.

use std::borrow::Cow;

use ir::text::{self, Phrase};
use ir::{Expr, Literal, Type, Typing};

use crate::builtins;

pub fn phrase<'f>(typing: Typing<'f>, expression: &Expr) -> Phrase<'f> {
    let (module, of) = (typing.module, |operand: &Expr| phrase(typing, operand));
    let boxed = |operand: &Expr| Box::new(of(operand));
    let call = |name: Cow<'f, str>| Phrase::Call(name, expression.children().map(of).collect());
    let name_of = |ty: &Type| Cow::from(module.spelled(ty).to_string());
    if let Some(name) = builtins::name(typing, expression) {
        return call(name.into());
    }
    match expression {
        Expr::Literal(literal) => Phrase::Number(digits(*literal)),
        Expr::Local(local) => Phrase::Name(&typing.locals[*local].name),
        Expr::Global(id) => Phrase::Name(&module[*id].name),
        Expr::Call(id, _) => call(module[*id].name.as_str().into()),
        Expr::Builtin(..) | Expr::Texture(_) => unreachable!("each has a name"),
        // An empty struct has a member of ours.
        Expr::Construct(ty, parts) if parts.is_empty() => {
            let zero = if ty.is_aggregate() { "0" } else { "0.0" };
            Phrase::Call(name_of(ty), vec![Phrase::Name(zero)])
        }
        Expr::Construct(ty @ Type::Matrix { .. }, vectors)
            if let Some(larger) = corner_of(typing, vectors) =>
        {
            Phrase::Call(name_of(ty), vec![of(larger)])
        }
        Expr::Construct(ty, _) | Expr::Convert(ty, _) | Expr::Splat(ty, _) => call(name_of(ty)),
        Expr::Member(base, index) => {
            let Type::Struct(id) = typing.of(base) else {
                unreachable!("only a struct has members")
            };
            Phrase::Suffix(boxed(base), format!(".{}", module[id].members[*index].name))
        }
        Expr::Swizzle(base, components) => Phrase::Suffix(boxed(base), text::swizzle(components)),
        Expr::Index(base, index) => Phrase::Suffix(boxed(base), format!("[{}]", of(index).flat())),
        Expr::Worded(inner, wording) => of(inner).worded(wording),
        Expr::Unary(op, operand) => Phrase::Prefix(op.symbol(), boxed(operand)),
        Expr::Binary(op, left, right) => Phrase::Binary(*op, boxed(left), boxed(right)),
        Expr::Ternary(condition, chosen, otherwise) => {
            Phrase::Ternary(Box::new([of(condition), of(chosen), of(otherwise)]))
        }
    }
}

/// Finds the matrix whose upper left corner these vectors are, as in `mat3(m[0].xyz, m[1].xyz, m[2].xyz)`.
fn corner_of<'e>(typing: Typing, vectors: &'e [Expr]) -> Option<&'e Expr> {
    let source = |(position, vector): (u32, &'e Expr)| {
        let whole = match vector {
            Expr::Swizzle(whole, lanes) if lanes.iter().copied().eq(0..lanes.len() as u8) => whole,
            whole => whole,
        };
        let Expr::Index(matrix, index) = whole else { return None };
        matches!(**index, Expr::Literal(index) if index.bits() == position).then_some(&**matrix)
    };
    let sources: Vec<&Expr> = (0..).zip(vectors).map(source).collect::<Option<_>>()?;
    let is_one =
        sources.iter().all(|other| *other == sources[0]) && typing.module.is_pure(sources[0]);
    (is_one && matches!(typing.of(sources[0]), Type::Matrix { .. })).then_some(sources[0])
}

/// Writes a literal in the shortest form that reads back to the same bits.
fn digits(literal: Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Int(i32::MIN) => "int(0x80000000u)".to_owned(),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) => format!("{value}u"),
        Literal::Float(value) => text::float(value)
            .unwrap_or_else(|| format!("uintBitsToFloat({:#010x}u)", value.to_bits())),
    }
}
