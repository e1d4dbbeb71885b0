//! Gives SPIRV-Cross's code back the shape that its author wrote.
//!
//! No step changes which operations are done, on which values, or their order where it can be seen.

mod branches;
mod copies;
mod declarations;
mod inline;
mod loops;
mod simplify;
mod spellings;
mod stores;

use glsl::{Expr, Function, Stmt};

use crate::program::Program;
pub use spellings::{comment_locals, name_numbers};

/// Each round can enable the next, but code that is still changing after this many is merely less tidy.
const ROUNDS: usize = 12;

pub fn run(program: &Program, function: &mut Function) {
    loops::hoist_starts(function);
    for _ in 0..ROUNDS {
        let before = function.body.clone();
        declarations::sink(function);
        inline::run(program, function);
        simplify::run(program, function);
        stores::run(program, function);
        copies::run(program, function);
        branches::run(program, function);
        loops::recover(program, function);
        // Last, because the steps above know a temporary by its having no name.
        if function.body == before && !copies::name_temporaries(function) {
            break;
        }
    }
    loops::form_headers(function);
    function.body.pop_if(|last| *last == Stmt::Return(None));
}

/// How often each local is named, its declaration aside.
fn count_mentions(function: &Function) -> Vec<usize> {
    let mut counts = vec![0; function.locals.len()];
    glsl::each_expr(&function.body, &mut |node| {
        if let Expr::Local(local) = node {
            counts[*local] += 1;
        }
    });
    counts
}
