//! Arguments that are memory which threads share, as in `tallies[i].raise()` or `reduce(rows[1])`.
//!
//! Copying such an argument in and out would write what other threads own. So a copy of the function names
//! the memory, and takes the indices in place of that parameter.

use std::collections::HashMap;

use ir::{
    Builtin, Expr, Function, FunctionId, GlobalId, Local, LocalId, Parameter, Program, Stmt,
    Storage, Type,
};
use model::Direction;

/// Where a value lies in a buffer or in `groupshared` memory, less the values of its indices.
pub(super) struct Object {
    pub memory: GlobalId,
    /// The type of the window that stands in for a buffer.
    window: Option<Type>,
    /// The steps to the value, outermost first. Each is a member's number, or None for an index.
    steps: Vec<Option<usize>>,
}

impl Object {
    pub fn whole(memory: GlobalId) -> Object {
        Object { memory, window: None, steps: Vec::new() }
    }

    /// The object that a path means, with its indices. `located` gives each index into a window its buffer.
    pub fn of(
        program: &Program,
        locals: &[Local],
        located: &HashMap<LocalId, GlobalId>,
        path: &Expr,
    ) -> Option<(Object, Vec<Expr>)> {
        let start =
            |memory, window| Some((Object { memory, window, steps: Vec::new() }, Vec::new()));
        let (mut object, mut indices) = match path {
            &Expr::Global(id) if program.module.globals.get(id)?.storage == Storage::Workgroup => {
                return start(id, None);
            }
            Expr::Index(base, index)
                if let (&Expr::Local(window), Expr::Local(index)) = (&**base, &**index)
                    && let Some(&buffer) = located.get(index) =>
            {
                start(buffer, Some(locals[window].ty.clone()))?
            }
            Expr::Index(base, _) | Expr::Member(base, _) => {
                Object::of(program, locals, located, base)?
            }
            _ => return None,
        };
        object.steps.push(if let Expr::Member(_, member) = path { Some(*member) } else { None });
        if let Expr::Index(_, index) = path {
            let (ty, index) = (program.module.typing(locals).of(index), (**index).clone());
            indices.push(if ty == Type::UINT { index } else { index.converted(Type::UINT) });
        }
        Some((object, indices))
    }

    /// A text that tells this object from others in the same memory.
    pub fn identity(&self) -> String {
        let step =
            |step: &Option<usize>| step.map_or("[]".to_owned(), |member| format!(".{member}"));
        self.steps.iter().map(step).collect()
    }

    /// Makes a function work on this object, in place of the parameter at that position. `own` holds
    /// that parameter's local, and any copy of it.
    pub fn bind(&self, function: &mut Function, position: usize, own: &[LocalId]) {
        let mut indices = Vec::new();
        let mut path = Expr::Global(self.memory);
        for step in &self.steps {
            if let &Some(member) = step {
                path = path.member(member);
                continue;
            }
            let mut local = function.add_local("index", Type::UINT);
            // The HLSL has no such parameter.
            indices.push(Parameter { local, direction: Direction::In, position: usize::MAX });
            if let (Some(window), 1) = (&self.window, indices.len()) {
                let locate = Expr::Builtin(Builtin::Locate, vec![path, Expr::Local(local)]);
                local = function.add_local("", Type::UINT);
                function.body.insert(0, Stmt::Declare(local, Some(locate)));
                path = Expr::Local(function.add_local("", window.clone()));
            }
            path = path.at(Expr::Local(local));
        }
        function.parameters.splice(position..=position, indices);
        own.iter().for_each(|&it| ir::replace_expr(&mut function.body, &Expr::Local(it), &path));
    }
}

/// Whether the argument at `position` must not be copied. That is so where the function changes
/// it with an atomic or waits at a barrier, and for a method's object also where it writes that at all.
/// `callers` holds the functions on the way here, so that recursion comes to an end.
pub(super) fn works_in_place(
    program: &Program,
    functions: &HashMap<FunctionId, Function>,
    (id, position): (FunctionId, usize),
    callers: &[FunctionId],
) -> bool {
    let Some(code) = functions.get(&id).filter(|_| !callers.contains(&id)) else { return false };
    let parameter = &code.parameters[position];
    let is_object =
        |id, position| position == 0 && program.declared(id).is_some_and(|it| it.has_self);
    let (own, is_self) = (Expr::Local(parameter.local), is_object(id, parameter.position));
    let callers = [callers, &[id]].concat();
    let assigns = |it: &Stmt| matches!(it, Stmt::Assign(target, ..) if *target.root() == own);
    let updates = |node: &Expr| {
        let mut outputs = program.module.outputs(node).filter(|(_, it)| *it.root() == own);
        outputs.any(|(at, _)| match *node {
            Expr::Call(callee, _) => {
                is_self && !is_object(callee, at)
                    || works_in_place(program, functions, (callee, at), &callers)
            }
            Expr::Builtin(builtin, _) => is_self || builtin.is_atomic(),
            _ => is_self,
        })
    };
    parameter.direction.writes()
        && (is_self && ir::any_stmt(&code.body, &assigns)
            || code.has_builtin(Builtin::is_barrier)
            || ir::any_expr(&code.body, &updates))
}
