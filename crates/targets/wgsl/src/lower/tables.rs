//! WGSL guarantees a shader only 8,192 bytes of private variables, and a function as many of its
//! own. Safari rejects more. A `const` counts toward neither, so where a budget would be passed, each
//! array that nothing writes becomes one.

use std::collections::HashSet;

use ir::{
    Expr, Function, FunctionId, Global, GlobalId, Id, Obstacle, Origin, Program, Stmt, Storage,
    Type,
};

use crate::constants;
use crate::sizes::size;

const BUDGET: u32 = 8192;
/// Chromium makes no pipeline of code that has a larger variable.
const LARGEST_VARIABLE: u32 = 65536;

pub fn run(program: &mut Program) {
    let mut tables = HashSet::new();
    if private_bytes(program) > BUDGET {
        tables.extend(unwritten_statics(program));
        tables.iter().for_each(|&id| program.module[id].storage = Storage::Constant);
    }
    program.edit_functions(|program, id, function| {
        if local_bytes(program, function, |_| true) > BUDGET {
            tables.extend(move_tables_out(program, id, function));
        }
        // What is computed from a table's element may now be a constant that WGSL rejects.
        let reads_table = |node: &Expr| matches!(node, Expr::Global(id) if tables.contains(id));
        if !tables.is_empty() && ir::any_expr(&function.body, &reads_table) {
            super::run_time::run(program, function)?;
        }
        let mut locals = function.declared_locals().into_iter();
        locals.try_for_each(|local| check_size(program, &function.locals[local].ty))
    });
    program.refuse_failing(|program, id| match id {
        Id::Global(id) if program.module[id].storage == Storage::Static => {
            check_size(program, &program.module[id].ty)
        }
        _ => Ok(()),
    });
}

fn check_size(program: &Program, ty: &Type) -> Result<(), Obstacle> {
    match size(program, ty) {
        ..=LARGEST_VARIABLE => Ok(()),
        bytes => Err(Obstacle::limit(format!(
            "a variable of {bytes} bytes is over Chromium's limit of {LARGEST_VARIABLE}"
        ))),
    }
}

/// A warning for each declaration that is still over a budget.
pub fn warnings(program: &Program) -> Vec<(Id, Obstacle)> {
    let over = |what: &str, bytes: u32| {
        let message = format!(
            "{what} take {bytes} bytes, but WGSL guarantees only {BUDGET}, and Safari rejects more"
        );
        (bytes > BUDGET).then(|| {
            Obstacle::limit(message)
                .with_help("shorten the arrays, or keep the data in a buffer or a texture")
        })
    };
    let largest = statics(program).max_by_key(|(_, global)| size(program, &global.ty));
    let private = over("this and the library's other `static` variables", private_bytes(program));
    let mut found = Vec::from_iter(largest.map(|(id, _)| Id::from(id)).zip(private));
    for (id, function) in program.module.functions.iter() {
        let assigned = program.module.written_locals(&function.body);
        // A local that is never assigned is printed as a `let`, which does not count as a variable.
        let bytes = local_bytes(program, function, |local| assigned.contains(&local));
        found.extend(over("this function's variables", bytes).map(|it| (id.into(), it)));
    }
    found
}

fn statics<'p>(program: &'p Program) -> impl Iterator<Item = (GlobalId, &'p Global)> {
    program.module.globals.iter().filter(|(_, global)| global.storage == Storage::Static)
}

fn private_bytes(program: &Program) -> u32 {
    statics(program).map(|(_, global)| size(program, &global.ty)).fold(0, u32::saturating_add)
}

/// The size of the locals that have no first value, and of those that `counts` accepts.
fn local_bytes(
    program: &Program,
    function: &Function,
    counts: impl Fn(ir::LocalId) -> bool,
) -> u32 {
    let mut bytes = 0u32;
    ir::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, value) = statement
            && (value.is_none() || counts(*local))
        {
            bytes = bytes.saturating_add(size(program, &function.locals[*local].ty));
        }
    });
    bytes
}

fn is_table(program: &Program, ty: &Type, value: &Expr) -> bool {
    matches!(ty, Type::Array(..))
        && !value.is_plain_zero()
        && !constants::needs_run_time(&program.module, value)
}

fn unwritten_statics(program: &Program) -> Vec<GlobalId> {
    let mut written = HashSet::new();
    for (_, function) in program.module.functions.iter() {
        written.extend(program.module.written_globals(&function.body));
    }
    let is_unwritten = |(id, global): &(GlobalId, &Global)| {
        !written.contains(id)
            && global.value.as_ref().is_some_and(|it| is_table(program, &global.ty, it))
    };
    statics(program).filter(is_unwritten).map(|(id, _)| id).collect()
}

fn move_tables_out(
    program: &mut Program,
    owner: FunctionId,
    function: &mut Function,
) -> Vec<GlobalId> {
    let (written, mut moved) = (program.module.written_locals(&function.body), Vec::new());
    ir::each_block_mut(&mut function.body, &mut |block| {
        block.retain_mut(|statement| {
            let Stmt::Declare(local, Some(value)) = statement else { return true };
            let ir::Local { name, ty, .. } = function.locals[*local].clone();
            if written.contains(local) || !is_table(program, &ty, value) {
                return true;
            }
            let name = if name.is_empty() { "table".to_owned() } else { name };
            // The function's own static locals are numbered from 0, so these count down from the top.
            let number = usize::MAX - *local;
            let (function, is_flag) = (owner.into(), false);
            let origin = Origin::StaticLocal { function, number, name: name.clone(), is_flag };
            let table = Global { name, ty, storage: Storage::Constant, value: Some(value.take()) };
            moved.push((*local, program.define_global(origin, table)));
            false
        })
    });
    for &(local, id) in &moved {
        ir::replace_expr(&mut function.body, &Expr::Local(local), &Expr::Global(id));
    }
    moved.into_iter().map(|(_, id)| id).collect()
}
