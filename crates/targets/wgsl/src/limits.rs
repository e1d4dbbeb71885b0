//! What Tint rejects although naga accepts it, even in a function that is never called.

use ir::{Function, Obstacle, Stmt};

/// Tint counts a statement and each block as a level, and an `else if` as one more.
const DEPTH_LIMIT: usize = 127;
const PARAMETER_LIMIT: usize = 255;

pub fn check(function: &Function) -> Result<(), Obstacle> {
    if function.parameters.len() > PARAMETER_LIMIT {
        return Err(Obstacle::limit(format!(
            "it has more than WGSL's limit of {PARAMETER_LIMIT} parameters"
        )));
    }
    if depth_of_block(&function.body) > DEPTH_LIMIT {
        let message =
            format!("its blocks and `else if`s nest deeper than WGSL's limit of {DEPTH_LIMIT}");
        return Err(Obstacle::limit(message).with_help("use a `switch`, or return early"));
    }
    Ok(())
}

fn depth_of_block(block: &[Stmt]) -> usize {
    1 + block.iter().map(depth).max().unwrap_or(0)
}

fn depth(statement: &Stmt) -> usize {
    let deepest = || statement.blocks().map(|inner| depth_of_block(inner)).max().unwrap_or(0);
    1 + match statement {
        Stmt::If(_, then, otherwise) if let [chained @ Stmt::If(..)] = &otherwise[..] => {
            depth_of_block(then).max(depth(chained))
        }
        // A case is a level, and so is its block.
        Stmt::Switch(..) => 1 + deepest(),
        _ => deepest(),
    }
}
