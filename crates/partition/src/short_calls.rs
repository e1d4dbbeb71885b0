//! A call that left arguments to their defaults goes to the overload that does so too.

use ir::{Expr, FunctionId, Module, Origin, Program, Wording};

/// `omissible` says how many trailing arguments of a function its further overloads let a call leave out.
pub fn run(program: &mut Program, omissible: impl Fn(FunctionId) -> usize) {
    for caller in program.module.functions.ids() {
        let mut body = std::mem::take(&mut program.module[caller].body);
        ir::each_expr_mut(&mut body, &mut |node| {
            if let Expr::Call(callee, arguments) = node
                && matches!(arguments.last(), Some(Expr::Worded(_, Wording::LeftOut)))
                && is_defined_before(program, *callee, caller)
            {
                let count = left_out(&program.module, *callee, arguments).min(omissible(*callee));
                arguments.truncate(arguments.len() - count);
            }
        });
        program.module[caller].body = body;
    }
}

/// Whether the caller can see the callee's shorter overloads, which follow its definition and have
/// no prototypes. An instance of a template may be laid out anywhere, so it never counts.
fn is_defined_before(program: &Program, callee: FunctionId, caller: FunctionId) -> bool {
    let place = |id: FunctionId| match program.origin(id) {
        &Origin::Item(item, _) if program.item(item).template.is_empty() => {
            program.item(item).function().map(|_| item)
        }
        _ => None,
    };
    place(callee).zip(place(caller)).is_some_and(|(callee, caller)| callee < caller)
        && !program.is_extern(callee)
}

/// How many of the last arguments the author left out, and are the very values that an overload passes.
fn left_out(module: &Module, callee: FunctionId, arguments: &[Expr]) -> usize {
    let is_default = |(argument, default): &(&Expr, &Expr)| {
        let is_fixed = !default.any(&|node| matches!(node, Expr::Local(_) | Expr::Call(..)));
        matches!(argument, Expr::Worded(inner, Wording::LeftOut) if **inner == **default && is_fixed)
    };
    arguments.iter().rev().zip(module[callee].defaults.iter().rev()).take_while(is_default).count()
}
