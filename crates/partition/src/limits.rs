//! What WebGL 2 rejects although glslang accepts it, even in a function that is never called.

use std::collections::HashMap;

use glsl::{Expr, Function};
use model::Type;

use crate::program::{Key, Program};

/// WebGL allows 256, of which the consumer's `main` takes one.
const CALL_DEPTH_LIMIT: usize = 255;
const STRUCT_DEPTH_LIMIT: usize = 4;
const NAME_LENGTH_LIMIT: usize = 1000;

/// Returns the length of the longest chain of calls that starts with this function.
pub fn check_function(
    program: &Program,
    function: &Function,
    depths: &HashMap<Key, usize>,
) -> Result<usize, String> {
    let (mut deepest, mut chooses_aggregate) = (0, false);
    glsl::each_expr(&function.body, &mut |node| match node {
        Expr::Call(key, _) => deepest = deepest.max(depths.get(key).copied().unwrap_or(1)),
        Expr::Ternary(..) => {
            chooses_aggregate |= is_aggregate(&program.typing(&function.locals).of(node))
        }
        _ => {}
    });
    let name = program.describe(&function.name);
    if function
        .locals
        .iter()
        .map(|local| &local.name)
        .chain([&name])
        .any(|name| name.len() > NAME_LENGTH_LIMIT)
    {
        return Err(format!(
            "a name in it is longer than the limit of {NAME_LENGTH_LIMIT} characters"
        ));
    }
    if chooses_aggregate {
        return Err(
            "it selects between structs or arrays, which WebGL allows only with `if`".to_owned()
        );
    }
    if deepest >= CALL_DEPTH_LIMIT {
        return Err(format!("its calls nest deeper than WebGL's limit of {CALL_DEPTH_LIMIT}"));
    }
    Ok(deepest + 1)
}

pub fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Struct(_) | Type::Array(..))
}

pub fn refuse_deep_structs(program: &mut Program) {
    fn depth(program: &Program, ty: &Type) -> usize {
        let Type::Struct(key) = ty.innermost() else { return 0 };
        1 + program
            .records
            .get(key)
            .into_iter()
            .flat_map(|record| &record.members)
            .map(|(_, ty)| depth(program, ty))
            .max()
            .unwrap_or(0)
    }
    let keys = program
        .records
        .keys()
        .filter(|&key| depth(program, &Type::Struct(key.clone())) > STRUCT_DEPTH_LIMIT);
    for key in keys.cloned().collect::<Vec<_>>() {
        match program.item_of(&key) {
            Some(item) => {
                let refusal = program.item(item).refusal(format!(
                    "it nests structs deeper than WebGL's limit of {STRUCT_DEPTH_LIMIT}"
                ));
                program.refuse(
                    &key,
                    item,
                    refusal.with_help(
                        "each inner dimension of an array and each base class counts as a level",
                    ),
                );
            }
            None => drop(program.records.remove(&key)),
        }
    }
}
