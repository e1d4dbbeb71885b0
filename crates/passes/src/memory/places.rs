//! Gives each builtin that works on a place, such as an atomic, the place instead of the value read from it.

use ir::{Block, Builtin, Expr, Local, Module, Program, Stmt};

/// Runs before any pass that treats a read and a write differently.
pub fn find_places(program: &mut Program) {
    if !super::is_used(program) {
        return;
    }
    super::edit_code(program, |program, _, code| {
        ir::each_block_mut(&mut code.body, &mut |block| {
            let mut index = 0;
            while index < block.len() {
                index = settle(&program.module, &mut code.locals, block, index) + 1;
            }
        });
        Ok(())
    });
}

/// The first operand of a statement's builtin, if the builtin works on a place.
fn place_of(statement: &mut Stmt) -> Option<&mut Expr> {
    use Builtin::*;
    match statement.value_mut()? {
        Expr::Builtin(builtin, operands)
            if builtin.is_atomic() || (Store..=Extent3).contains(builtin) =>
        {
            operands.first_mut()
        }
        _ => None,
    }
}

/// Gives the builtin in `block[index]` its place. Returns the index that the statement has afterwards.
fn settle(module: &Module, locals: &mut Vec<Local>, block: &mut Block, mut index: usize) -> usize {
    let mut searched = index;
    // `t = buffer[i]; atomic(t.x)` means `atomic(buffer[i].x)`, for the `i` at the time of the read.
    while let Some(&Expr::Local(copy)) = place_of(&mut block[index]).map(|place| place.root())
        && locals[copy].is_temporary()
        && let Some(read) =
            block[..searched].iter_mut().rposition(|it| value_of(it, copy).is_some())
        && let Some(path) = value_of(&mut block[read], copy)
    {
        let mut pins = Vec::new();
        ir::pin_indices(module, locals, path, &mut pins, &|_| true);
        let path = path.clone();
        if let Some(place) = place_of(&mut block[index]) {
            *place.root_mut() = path;
        }
        (searched, index) = (read, index + pins.len());
        block.splice(read..read, pins);
    }
    if let Stmt::Evaluate(Expr::Builtin(Builtin::Store, operands)) = &mut block[index] {
        block[index] = Stmt::Assign(operands[0].take(), None, operands[1].take());
    }
    index
}

/// What the statement gives the local, if it assigns all of it.
fn value_of(statement: &mut Stmt, wanted: ir::LocalId) -> Option<&mut Expr> {
    match statement {
        Stmt::Declare(local, Some(value)) | Stmt::Assign(Expr::Local(local), None, value) => {
            (*local == wanted).then_some(value)
        }
        _ => None,
    }
}
