//! What WebGL 2 rejects although glslang accepts it, even in a function that is never called.

use std::collections::HashMap;

use ir::{Expr, FunctionId, Module, Obstacle, Program, StructId, Type};

/// WebGL allows 256, of which the consumer's `main` takes one.
const CALL_DEPTH_LIMIT: usize = 255;
const STRUCT_DEPTH_LIMIT: usize = 4;
const NAME_LENGTH_LIMIT: usize = 1000;

pub fn check_function(program: &Program, id: FunctionId) -> Result<(), Obstacle> {
    let function = &program.module[id];
    let longest = function
        .locals
        .iter()
        .map(|local| local.name.len())
        .fold(program.describe(id).len(), usize::max);
    if longest > NAME_LENGTH_LIMIT {
        return Err(Obstacle::limit(format!(
            "a name in it is longer than the limit of {NAME_LENGTH_LIMIT} characters"
        )));
    }
    let (typing, mut chooses_aggregate) = (program.module.typing(&function.locals), false);
    ir::each_expr(&function.body, &mut |node| {
        chooses_aggregate |= matches!(node, Expr::Ternary(..)) && typing.of(node).is_aggregate()
    });
    if chooses_aggregate {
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

pub fn refuse_deep_structs(program: &mut Program) {
    let structs = program.module.structs.iter().map(|(id, _)| id);
    let too_deep: Vec<StructId> =
        structs.filter(|&id| struct_depth(&program.module, id) > STRUCT_DEPTH_LIMIT).collect();
    for id in too_deep {
        let obstacle = Obstacle::limit(format!(
            "it nests structs deeper than WebGL's limit of {STRUCT_DEPTH_LIMIT}"
        ));
        let help = "each inner dimension of an array and each base class counts as a level";
        program.refuse_for(id, obstacle.with_help(help));
    }
}

fn struct_depth(module: &Module, id: StructId) -> usize {
    let depth = |member: &ir::Member| match member.ty.innermost() {
        Type::Struct(inner) => struct_depth(module, *inner),
        _ => 0,
    };
    1 + module[id].members.iter().map(depth).max().unwrap_or(0)
}
