//! What WebGL 2 rejects although glslang accepts it, even in a function that is never called.

use std::collections::HashMap;

use ir::{Expr, FunctionId, Id, Module, Obstacle, Program, StructId, Type};

/// WebGL allows calls to nest 256 deep, and the consumer's `main` takes one level.
const CALL_DEPTH_LIMIT: usize = 255;
const STRUCT_DEPTH_LIMIT: usize = 4;
const NAME_LENGTH_LIMIT: usize = 1000;

pub fn check_function(program: &Program, id: FunctionId) -> Result<(), Obstacle> {
    let function = &program.module[id];
    let names = function.locals.iter().map(|local| local.name.len());
    let longest = names.fold(program.describe(id).len(), usize::max);
    if longest > NAME_LENGTH_LIMIT {
        return Err(Obstacle::limit(format!(
            "a name in it is longer than the limit of {NAME_LENGTH_LIMIT} characters"
        )));
    }
    let typing = program.module.typing(&function.locals);
    let chooses_aggregate =
        |node: &Expr| matches!(node, Expr::Ternary(..)) && typing.of(node).is_aggregate();
    if ir::any_expr(&function.body, &chooses_aggregate) {
        return Err(Obstacle::new(
            "it selects between structs or arrays, which WebGL allows only with `if`",
        ));
    }
    Ok(())
}

/// The length of the longest chain of calls that starts with each function. A helper's is 1.
#[derive(Default)]
pub struct CallDepths(HashMap<FunctionId, usize>);

impl CallDepths {
    pub fn add(&mut self, module: &Module, id: FunctionId) -> Result<(), Obstacle> {
        let CallDepths(depths) = self;
        let mut deepest = 0;
        ir::each_expr(&module[id].body, &mut |node| {
            if let Expr::Call(callee, _) = node {
                deepest = deepest.max(depths.get(callee).copied().unwrap_or(1));
            }
        });
        if deepest >= CALL_DEPTH_LIMIT {
            return Err(Obstacle::limit(format!(
                "its calls nest deeper than WebGL's limit of {CALL_DEPTH_LIMIT}"
            )));
        }
        // The overloads that supply default arguments are one call more.
        depths.insert(id, deepest + 1 + usize::from(!module[id].defaults.is_empty()));
        Ok(())
    }
}

pub fn check_struct(program: &Program, id: Id) -> Result<(), Obstacle> {
    if matches!(id, Id::Struct(id) if struct_depth(&program.module, id) > STRUCT_DEPTH_LIMIT) {
        let message = format!("it nests structs deeper than WebGL's limit of {STRUCT_DEPTH_LIMIT}");
        let help = "each inner dimension of an array and each base class counts as a level";
        return Err(Obstacle::limit(message).with_help(help));
    }
    Ok(())
}

fn struct_depth(module: &Module, id: StructId) -> usize {
    let depth = |member: &ir::Member| match member.ty.innermost() {
        Type::Struct(inner) => struct_depth(module, *inner),
        _ => 0,
    };
    1 + module[id].members.iter().map(depth).max().unwrap_or(0)
}
