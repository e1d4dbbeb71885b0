//! No case falls through in WGSL, so one that does gets a copy of the code that follows it.

use ir::{Function, Stmt};

pub fn run(function: &mut Function) {
    let locals = &mut function.locals;
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        let Stmt::Switch(_, cases) = statement else { return };
        for next in (1..cases.len()).rev() {
            if !ir::ends_in_jump(&cases[next - 1].body) {
                let rest = ir::copy_with_own_locals(&cases[next].body, locals);
                cases[next - 1].body.extend(rest);
            }
        }
    });
}
