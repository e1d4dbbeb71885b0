//! First values of globals, and default arguments, each as one expression.

use glsl::{Expr, Function, Literal, Stmt};
use model::{Length, Type};

use crate::evaluate;
use crate::program::{Program, has_capacity};

/// Sets a global's value to a constant expression: the initialiser itself where it is one, and
/// else its result. No initialiser means zero.
pub fn set_initial(
    program: &mut Program,
    key: &str,
    initialiser: Option<&Function>,
) -> Result<(), String> {
    let ty = &program.variables[key].ty;
    let value = match initialiser {
        None => zero(program, ty),
        // No constant expression has a length that the consumer chooses.
        Some(function) if has_capacity(program, ty) => match &function.body[..] {
            [Stmt::Return(Some(value))] if !program.variables[key].is_const && is_zero(value) => {
                None
            }
            _ => {
                return Err(
                    "a global whose length is a capacity must be a variable that starts at zero"
                        .to_owned(),
                );
            }
        },
        Some(function) => Some(match &function.body[..] {
            [Stmt::Return(Some(value))] if is_constant(program, &[], value) => value.clone(),
            _ => evaluate::result_of(program, function)
                .map_err(|problem| format!("its initialiser has no constant value: {problem}"))?,
        }),
    };
    program.variables.entry(key.to_owned()).and_modify(|variable| variable.value = value);
    Ok(())
}

pub fn default_argument(program: &Program, function: &Function) -> Result<Expr, String> {
    match &function.body[..] {
        [Stmt::Return(Some(value))] => Ok(value.clone()),
        _ if program.effects(function).reads_statics => {
            Err("a default argument that reads a `static` variable must be a simpler expression"
                .to_owned())
        }
        _ => evaluate::result_of(program, function)
            .map_err(|problem| format!("a default argument has no constant value: {problem}")),
    }
}

/// Whether GLSL takes this as a constant expression.
pub fn is_constant(program: &Program, locals: &[glsl::Local], expression: &Expr) -> bool {
    !expression.any(&|node| match node {
        Expr::Local(local) => !locals.get(*local).is_some_and(|local| local.is_const),
        Expr::Global(key) => !program.variables.get(key).is_some_and(|variable| variable.is_const),
        Expr::Call(..) => true,
        Expr::Builtin(name, _) => !glsl::builtins::is_folded(name),
        _ => false,
    })
}

/// Only constructors and fills, which are calls by now, can stand between a capacity and its zeros.
fn is_zero(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(literal) => literal.bits() == 0,
        Expr::Call(key, arguments) if key.starts_with("#helper fill") => {
            arguments.iter().all(is_zero)
        }
        Expr::Construct(_, arguments) => arguments.iter().all(is_zero),
        _ => false,
    }
}

/// None for a type with a capacity in it.
pub fn zero(program: &Program, ty: &Type) -> Option<Expr> {
    let parts = match ty {
        Type::Scalar(scalar) => return Some(Expr::Literal(Literal::from_bits(*scalar, 0))),
        Type::Vector(..) | Type::Matrix { .. } => {
            vec![Expr::Literal(Literal::from_bits(ty.scalar()?, 0))]
        }
        Type::Array(element, Length::Fixed(length)) => {
            vec![zero(program, element)?; *length as usize]
        }
        Type::Struct(key) => match &program.records.get(key)?.members[..] {
            [] => vec![Expr::Literal(Literal::Int(0))],
            members => members.iter().map(|(_, ty)| zero(program, ty)).collect::<Option<_>>()?,
        },
        _ => return None,
    };
    Some(Expr::Construct(ty.clone(), parts))
}
