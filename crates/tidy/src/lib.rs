//! Gives SPIRV-Cross's code back the shape that its author wrote.
//!
//! No pass changes which operations are done, on which values, or their order where it can be seen.
//! Each makes only the [`Forms`] that the target allows.

mod branches;
mod copies;
mod declarations;
mod inline;
mod loops;
mod simplify;
pub mod statics;
mod stores;
pub mod words;

use ir::{Expr, Forms, Function, Module, Stmt};

/// The most rounds of the passes. Each can enable the next, but stopping early only leaves code less tidy.
const ROUNDS: usize = 12;

type Pass = fn(Context, &mut Function);

const ROUND: [(&str, Pass); 7] = [
    ("sink", declarations::sink),
    ("inline", inline::run),
    ("simplify", simplify::run),
    ("stores", stores::run),
    ("copies", copies::run),
    ("branches", branches::run),
    ("loops", loops::recover),
];

#[derive(Clone, Copy)]
struct Context<'c> {
    module: &'c Module,
    forms: Forms,
}

/// Tidies a function, once all that it uses is finished. `observe` is called with each pass's name after it.
pub fn run(
    module: &Module,
    forms: Forms,
    function: &mut Function,
    observe: &mut dyn FnMut(&str, &Function),
) {
    loops::hoist_starts(function);
    observe("hoist", function);
    for _ in 0..ROUNDS {
        let before = function.body.clone();
        for (name, pass) in ROUND {
            pass(Context { module, forms }, function);
            observe(name, function);
        }
        // Naming comes last, because the passes above know a temporary by its having no name.
        if function.body == before && !copies::name_temporaries(function) {
            break;
        }
    }
    loops::form_headers(function);
    function.body.pop_if(|last| *last == Stmt::Return(None));
    observe("headers", function);
}

/// How often each local is named, its declaration aside.
fn count_mentions(function: &Function) -> Vec<usize> {
    let mut counts = vec![0; function.locals.len()];
    ir::each_expr(&function.body, &mut |node| {
        if let Expr::Local(local) = node {
            counts[*local] += 1;
        }
    });
    counts
}

#[cfg(test)]
mod tests;
