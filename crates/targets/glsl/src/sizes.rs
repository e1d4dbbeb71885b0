//! How large and how deeply nested WebGL lets code be. The limits are Chromium's, found by trying.

use ir::{Expr, Function, Id, Obstacle, Program, Stmt, Storage, Type};
use passes::layout::structured::count;

/// A variable must be smaller than 64 KiB.
const NUMBER_LIMIT: u64 = 16_383;
const PARAMETER_LIMIT: usize = 254;
/// WebGL's syntax tree may be 256 deep, of which a function takes three levels.
const NESTING_LIMIT: usize = 253;

pub fn check_function(program: &Program, function: &Function) -> Result<(), Obstacle> {
    if function.parameters.len() > PARAMETER_LIMIT {
        return Err(Obstacle::limit(format!(
            "it has more parameters than WebGL's limit of {PARAMETER_LIMIT}"
        )));
    }
    if depth(&function.body) > NESTING_LIMIT {
        let message = format!("it nests deeper than WebGL's limit of {NESTING_LIMIT} levels");
        return Err(Obstacle::limit(message).with_help(
            "an operator is one level, and a loop, an `if` or an `else if` two: split the function, or use a `switch`",
        ));
    }
    let parameters = function.parameters.iter().map(|parameter| parameter.local);
    let mut variables = parameters.chain(function.declared_locals());
    variables.try_for_each(|local| check_variable(program, &function.locals[local].ty))
}

pub fn check_global(program: &Program, id: Id) -> Result<(), Obstacle> {
    match id {
        Id::Global(id) if program.module[id].storage != Storage::Uniform => {
            check_variable(program, &program.module[id].ty)
        }
        _ => Ok(()),
    }
}

fn check_variable(program: &Program, ty: &Type) -> Result<(), Obstacle> {
    match numbers(program, ty) {
        ..=NUMBER_LIMIT => Ok(()),
        count => Err(Obstacle::limit(format!(
            "a variable holds {count} numbers, past WebGL's limit of {NUMBER_LIMIT}"
        ))
        .with_help("keep a large table in a texture")),
    }
}

fn numbers(program: &Program, ty: &Type) -> u64 {
    match (ty, ty.element()) {
        (Type::Struct(id), _) => {
            let members = program.module.structs.get(*id).into_iter().flat_map(|own| &own.members);
            members.map(|member| numbers(program, &member.ty)).fold(0, u64::saturating_add)
        }
        (_, Some(element)) => numbers(program, &element).saturating_mul(count(program, ty).into()),
        _ => ty.width().map_or(0, u64::from),
    }
}

/// The levels that the statements take in WebGL's tree, where a name or a literal takes none.
fn depth(block: &[Stmt]) -> usize {
    let of_statement = |statement: &Stmt| {
        let (own, before_block) = match statement {
            Stmt::Evaluate(_) => (0, 0),
            Stmt::Declare(..) => (2, 0),
            // The braces of a case are a level too.
            Stmt::Switch(..) => (1, 3),
            _ => (1, 2),
        };
        let expressions = statement.expressions().map(|e| own + Expr::depth(e) - 1);
        let blocks = statement.blocks().map(|inner| before_block + depth(inner));
        expressions.chain(blocks).max().unwrap_or(own)
    };
    block.iter().map(of_statement).max().unwrap_or(0)
}
