//! Globals whose first values depend on the host, which no target can initialise.
//!
//! Such a global that never changes becomes a function of its name, so it follows the uniforms. Any other is
//! given its first value when a function first needs it.

use std::collections::HashSet;

use ir::{
    Expr, Function, Global, GlobalId, Id, Obstacle, Origin, Piece, Program, Stmt, Storage, Type,
    UnaryOp,
};
use model::source::ItemId;

pub fn run(program: &mut Program) {
    let mut globals: Vec<(ItemId, GlobalId)> = Vec::new();
    for &id in program.initialisers.keys() {
        if program.module.globals.get(id).is_some_and(|global| !is_outside(global)) {
            globals.extend(program.item_of(id).map(|item| (item, id)));
        }
    }
    let is_supplied = |id: &Id| {
        program.is_extern(*id)
            || matches!(*id, Id::Global(id) if program.module.has(id) && is_outside(&program.module[id]))
    };
    if !program.module.ids().iter().any(is_supplied) {
        return;
    }
    globals.sort_unstable();
    let mut computed: Vec<_> =
        globals.into_iter().map(|(item, id)| (item, id, program.reach([id.into()]))).collect();
    computed.retain(|(.., reach)| reach.iter().any(is_supplied));
    if computed.is_empty() {
        return;
    }
    let written = written(program);
    for (item, id, reach) in computed {
        if reach.iter().any(|&other| other != id.into() && written.contains(&other)) {
            let message =
                "its first value depends both on a uniform and on a `static` that changes";
            program.refuse_for(id, Obstacle::new(message).with_help("make it a function"));
            continue;
        }
        let Some(mut code) = program.initialisers.remove(&id) else { continue };
        code.name = program.flat_name(id);
        let function = program.function_id(Origin::Piece(item, Piece::Computed));
        let value = Expr::Call(function, Vec::new());
        if written.contains(&id.into()) {
            code.name = format!("{}_first", code.name);
            set_when_needed(program, item, id, &value);
        } else {
            program.module.remove(id);
            program
                .each_code_mut(&mut |it| ir::replace_expr(&mut it.body, &Expr::Global(id), &value));
        }
        program.module.functions.insert(function, code);
    }
}

/// Whether the global's value comes from the host, or from other threads.
fn is_outside(global: &Global) -> bool {
    global.storage == Storage::Uniform || global.storage.is_memory()
}

/// The statics and the memory that some function may write.
fn written(program: &Program) -> HashSet<Id> {
    let module = &program.module;
    let mut written = HashSet::new();
    for (id, function) in module.functions.iter() {
        if program.has_all_uses(id) {
            let globals = module.written_globals(&function.body).into_iter();
            written.extend(
                globals.filter(|&id| module.place(&Expr::Global(id)).is_some()).map(Id::from),
            );
        }
    }
    written
}

fn set_when_needed(program: &mut Program, item: ItemId, id: GlobalId, value: &Expr) {
    let name = format!("{}_is_set", program.module[id].name);
    let declared =
        Global { name, ty: Type::BOOL, storage: Storage::Static, value: Some(Expr::bool(false)) };
    let flag = program.define_global(Origin::Piece(item, Piece::IsSet), declared);
    let set = vec![
        Stmt::Assign(Expr::Global(id), None, value.clone()),
        Stmt::Assign(Expr::Global(flag), None, Expr::bool(true)),
    ];
    let guarded = Stmt::If(Expr::unary(UnaryOp::Not, Expr::Global(flag)), set, Vec::new());
    program.each_code_mut(&mut |user: &mut Function| {
        if ir::any_expr(&user.body, &|node| *node == Expr::Global(id)) {
            user.body.insert(0, guarded.clone());
        }
    });
}
