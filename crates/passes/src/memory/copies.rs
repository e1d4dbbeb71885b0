//! Makes one copy of a function for each set of buffers, writable textures and `groupshared`
//! variables that it is given. The copy names them, and lacks those parameters.
//!
//! A kernel that other code calls is copied too, since an entry point cannot be called.

use std::collections::{HashMap, HashSet};

use ir::{
    Expr, Function, FunctionId, GlobalId, Id, LocalId, Origin, Piece, Program, Stmt, Storage,
};
use model::Direction;

use super::objects::{self, Object};
use super::{elements, is_handle};

pub(super) fn specialise(program: &mut Program) {
    let originals = program.module.functions.iter().map(|(id, code)| (id, code.clone())).collect();
    let mut copier = Copier { originals, copied: HashSet::new() };
    super::edit_code(program, |program, _, code| {
        if !takes_handle(code) {
            copier.redirect(program, code);
        }
        Ok(())
    });
    // An atomic on a parameter has a meaning only in a copy, and so has a call that leads to one.
    let only_in_copies = |id: FunctionId| {
        let reached = program.reach([id.into()]).into_iter().filter_map(Id::function);
        reached.filter_map(|id| copier.originals.get(&id)).any(updates_parameter)
    };
    let replaced = copier.originals.iter().filter(|&(&id, original)| {
        takes_handle(original) || copier.copied.contains(&id) && only_in_copies(id)
    });
    for id in Vec::from_iter(replaced.map(|(&id, _)| id)) {
        program.module.remove(id);
    }
}

fn takes_handle(function: &Function) -> bool {
    function.parameter_types().any(is_handle)
}

fn updates_parameter(function: &Function) -> bool {
    ir::any_expr(&function.body, &|node| match node {
        Expr::Builtin(builtin, operands) if builtin.is_atomic() => {
            function.parameters.iter().any(|it| *operands[0].root() == Expr::Local(it.local))
        }
        _ => false,
    })
}

struct Copier {
    /// Each function as it was before any call in it was redirected.
    originals: HashMap<FunctionId, Function>,
    copied: HashSet<FunctionId>,
}

impl Copier {
    /// Sends each call that passes memory to a copy of its callee.
    fn redirect(&mut self, program: &mut Program, code: &mut Function) {
        let (snapshots, located) = (snapshots(program, code), elements::locations(code));
        ir::each_expr_mut(&mut code.body, &mut |node| {
            let Expr::Call(callee, arguments) = node else { return };
            let Some(original) = self.originals.get(callee) else { return };
            let mut given = Vec::new();
            for (position, parameter) in original.parameters.iter().enumerate().rev() {
                let argument = &arguments[position];
                let whole = match *argument {
                    Expr::Global(id) if program.module.has(id) => Some(id),
                    Expr::Local(local) => snapshots.get(&local).copied(),
                    _ => None,
                };
                let is_passed_itself = |&global: &GlobalId| match program.module[global].storage {
                    Storage::Workgroup if parameter.direction == Direction::In => {
                        program.module[global].ty.is_aggregate()
                            && self.leaves_alone(program, *callee, parameter.local, global)
                    }
                    Storage::Workgroup => true,
                    _ => is_handle(&program.module[global].ty),
                };
                let found = match whole {
                    Some(_) => {
                        whole.filter(is_passed_itself).map(|it| (Object::whole(it), Vec::new()))
                    }
                    None => Object::of(program, &code.locals, &located, argument).filter(|_| {
                        objects::works_in_place(program, &self.originals, (*callee, position), &[])
                    }),
                };
                if let Some((object, indices)) = found {
                    arguments.splice(position..=position, indices);
                    given.insert(0, (position, object));
                }
            }
            if !given.is_empty() || original.workgroup_size().is_some() {
                *callee = self.copy(program, *callee, &given);
            }
        });
    }

    /// Whether a function that takes `global` by value could as well read the global itself.
    fn leaves_alone(
        &self,
        program: &Program,
        id: FunctionId,
        parameter: LocalId,
        global: GlobalId,
    ) -> bool {
        let mut function = self.originals[&id].clone();
        let own = merge_copy(&mut function, parameter);
        let mut is_disturbed = false;
        for reached in program.reach([id.into()]) {
            let Some(code) = reached.function().and_then(|id| self.originals.get(&id)) else {
                continue;
            };
            if !program.has_all_uses(reached) {
                return false;
            }
            program.module.each_written(&code.body, &mut |path| {
                is_disturbed |= *path.root() == Expr::Global(global)
                    || reached == id.into()
                        && own.iter().any(|&it| *path.root() == Expr::Local(it));
            });
            is_disturbed |= code.has_builtin(ir::Builtin::is_barrier);
        }
        !is_disturbed
    }

    fn copy(
        &mut self,
        program: &mut Program,
        of: FunctionId,
        given: &[(usize, Object)],
    ) -> FunctionId {
        let Some(item) = program.item_of(of) else { return of };
        let ranks = given
            .iter()
            .map(|(at, it)| format!("{at} {}{}", program.rank(it.memory), it.identity()));
        let identity = format!("{} {}", program.rank(of), Vec::from_iter(ranks).join(" "));
        let id = program.function_id(Origin::Piece(item, Piece::Given(identity)));
        if program.module.has(id) {
            return id;
        }
        self.copied.insert(of);
        let mut copy = self.originals[&of].clone();
        let mut names = vec![program.flat_name(of)];
        names.extend(given.iter().map(|(_, object)| program.module[object.memory].name.clone()));
        names.extend(given.is_empty().then(|| "body".to_owned()));
        copy.name = names.join("_");
        copy.body.retain(|statement| !statement.is_workgroup_size());
        for &(position, ref object) in given.iter().rev() {
            let ir::Parameter { local, direction, .. } = copy.parameters[position];
            let own =
                if direction == Direction::In { merge_copy(&mut copy, local) } else { vec![local] };
            object.bind(&mut copy, position, &own);
        }
        own_static_locals(program, id, &mut copy);
        // The copy is in the module before its calls are followed, so that recursion comes to an end.
        program.module.functions.insert(id, copy.clone());
        self.redirect(program, &mut copy);
        program.module[id] = copy;
        id
    }
}

/// SPIRV-Cross starts a function with a copy of each array that it takes by value. This takes that
/// statement away, and returns the parameter together with its copy.
fn merge_copy(function: &mut Function, parameter: LocalId) -> Vec<LocalId> {
    let mut locals = vec![parameter];
    function.body.retain(|statement| match *statement {
        Stmt::Declare(copy, Some(Expr::Local(from)))
        | Stmt::Assign(Expr::Local(copy), None, Expr::Local(from))
            if from == parameter && locals.len() == 1 && function.locals[copy].is_temporary() =>
        {
            locals.push(copy);
            false
        }
        _ => true,
    });
    locals
}

/// The temporaries that hold a whole `groupshared` variable, and are read by the next statement alone.
fn snapshots(program: &Program, code: &mut Function) -> HashMap<LocalId, GlobalId> {
    let (mut found, whole) = (HashMap::new(), code.body.clone());
    ir::each_block_mut(&mut code.body, &mut |block| {
        for pair in block.windows(2) {
            if let Stmt::Declare(local, Some(Expr::Global(id))) = pair[0]
                && program.module.globals.get(id).is_some_and(|it| it.storage == Storage::Workgroup)
                && code.locals[local].is_temporary()
                && ir::mentions(&whole, local) == 1
                && pair[1].expressions().any(|it| ir::is_mentioned(it, local))
            {
                found.insert(local, id);
            }
        }
    });
    found
}

/// A `static const` local becomes a plain one in each copy, so each needs its own global until then.
fn own_static_locals(program: &mut Program, owner: FunctionId, copy: &mut Function) {
    let constants = program.declared(owner).map_or(&[][..], |declared| &declared.const_locals);
    ir::each_expr_mut(&mut copy.body, &mut |node| {
        if let Expr::Global(id) = node
            && let Origin::StaticLocal { number, name, is_flag, .. } = program.origin(*id).clone()
            && constants.contains(&name)
        {
            let (function, global) = (Id::from(owner), program.module[*id].clone());
            let origin = Origin::StaticLocal { function, number, name, is_flag };
            *id = program.define_global(origin, global);
        }
    });
}
