//! Buffers, writable textures and `groupshared` variables, as paths into globals.
//!
//! The tools have seen stand-ins: `buffer[i]` was `window[locate(buffer, i)]`, and an atomic took
//! the value of its target. [`find_places`] undoes the second, and [`resolve`] the first.

mod bytes;
mod copies;
mod elements;
mod objects;
mod places;

use ir::{Expr, Function, Id, Obstacle, Program, Storage, Target, Type};
use model::source::ItemId;
use model::{Feature, Opaque, Refusal, RefusalKind};

pub use bytes::{from_word, to_word};
pub use places::find_places;

/// Runs once each buffer that code uses is a parameter or a global, as `resources::split` leaves it.
pub fn resolve(program: &mut Program) {
    if is_used(program) {
        copies::specialise(program);
        elements::resolve(program);
    }
}

/// For a target without kernels, refuses all that only a kernel can use. A kernel that uses none of that
/// is a plain function.
pub fn refuse_all(program: &mut Program, target: &dyn Target) {
    let (source, title) = (program.source, target.dialect().title());
    let help =
        format!("{title} has no kernels: run `shaderport wgsl`, or {}", Feature::Buffers.help());
    for (&item, uses) in &source.memory_uses {
        for id in Vec::from_iter(program.declarations(item)) {
            if let Id::Function(id) = id {
                program.module[id].body.retain(|statement| !statement.is_workgroup_size());
            }
            let Some(first) = uses.first().filter(|_| needs_kernels(program, id)) else { continue };
            let RefusalKind::Needs(feature) = first.kind else { continue };
            let message = format!("{}, {}", first.message, target.why_refused(feature));
            program.refuse(id, Refusal { message, ..first.clone() }.with_help(&help));
        }
    }
    // The remaining declarations can use memory only through a typedef or a template's argument.
    let mut unused = Vec::new();
    for id in program.module.ids() {
        match id {
            Id::Global(global) if is_memory(program, global) => unused.push(id),
            _ if needs_kernels(program, id) => {
                let why = target.why_refused(Feature::Buffers);
                let obstacle = Obstacle::new(format!("it needs buffers, {why}"));
                program.refuse_for(id, obstacle.with_help(&help));
            }
            _ => {}
        }
    }
    for id in unused {
        program.module.remove(id);
        program.item_of(id).into_iter().for_each(|item| program.excuse(item));
    }
}

fn is_used(program: &Program) -> bool {
    program.module.ids().into_iter().any(|id| needs_kernels(program, id))
}

fn is_memory(program: &Program, id: ir::GlobalId) -> bool {
    let global = program.module.globals.get(id);
    global.is_some_and(|global| global.storage == Storage::Workgroup || is_handle(&global.ty))
}

fn needs_kernels(program: &Program, id: Id) -> bool {
    let function = match id {
        Id::Function(id) => &program.module[id],
        Id::Struct(id) => return program.module[id].members.iter().any(|it| is_handle(&it.ty)),
        Id::Global(id) => match program.initialisers.get(&id) {
            Some(initialiser) if !is_memory(program, id) => initialiser,
            _ => return false,
        },
    };
    let is_collective = |node: &Expr| match node {
        Expr::Global(id) => is_memory(program, *id),
        other => matches!(other, Expr::Builtin(builtin, _) if builtin.is_collective()),
    };
    function.locals.iter().any(|it| is_handle(&it.ty))
        || ir::any_expr(&function.body, &is_collective)
}

/// Whether the type is that of a buffer or a writable texture, passed as a value.
fn is_handle(ty: &Type) -> bool {
    matches!(ty.innermost(), Type::Opaque(Opaque::Memory(_)))
}

/// A refusal at the `nth` of an item's words that need the feature, or else at the item's name.
pub fn refusal_at(
    program: &Program,
    item: ItemId,
    feature: Feature,
    nth: usize,
    Obstacle { kind, message, help }: Obstacle,
) -> Refusal {
    let uses = program.source.memory_uses.get(&item).into_iter().flatten();
    let found = uses.filter(|it| it.kind == RefusalKind::Needs(feature)).nth(nth).cloned();
    Refusal { kind, message, help, ..found.unwrap_or_else(|| program.item(item).refusal("")) }
}

/// Edits each function and initialiser whose types are all known. Any other is about to be refused.
fn edit_code(
    program: &mut Program,
    mut edit: impl FnMut(&mut Program, Id, &mut Function) -> Result<(), Refusal>,
) {
    let mut ids = program.module.ids();
    ids.retain(|&id| program.has_all_uses(id));
    ids.sort_by_cached_key(|&id| program.rank(id).to_owned());
    let mut refused = Vec::new();
    for id in ids {
        let code = match id {
            Id::Function(id) => program.module.functions.get(id),
            Id::Global(id) => program.initialisers.get(&id),
            Id::Struct(_) => None,
        };
        let Some(mut code) = code.cloned() else { continue };
        match (edit(program, id, &mut code), id) {
            (Err(refusal), _) => refused.push((id, refusal)),
            (Ok(()), Id::Function(id)) => program.module[id] = code,
            (Ok(()), Id::Global(id)) => drop(program.initialisers.insert(id, code)),
            (Ok(()), Id::Struct(_)) => {}
        }
    }
    refused.into_iter().for_each(|(id, refusal)| program.refuse(id, refusal));
}
