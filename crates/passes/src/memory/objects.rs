//! Methods that work on a struct which threads share, as in `tallies[i].raise()`.
//!
//! A method changes its object in place. To copy the struct in and out would write members that
//! other threads own, so the method's copy names the memory, and takes the indices in place of `self`.

use std::collections::HashMap;

use ir::{
    Builtin, Expr, Function, FunctionId, GlobalId, Local, LocalId, Parameter, Program, Stmt,
    Storage, Type,
};
use model::Direction;

/// Where a struct lies in a buffer or in `groupshared` memory, less the values of its indices.
pub(super) struct Object {
    pub memory: GlobalId,
    /// The type of the window that stands in for a buffer.
    window: Option<Type>,
    /// From the outside in, each is a member's number, or None for an index.
    steps: Vec<Option<usize>>,
}

impl Object {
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
            let is_unsigned = program.module.typing(locals).of(index) == Type::UINT;
            indices.push(if is_unsigned {
                (**index).clone()
            } else {
                Expr::Convert(Type::UINT, index.clone())
            });
        }
        Some((object, indices))
    }

    /// Tells it from other objects in the same memory.
    pub fn identity(&self) -> String {
        let step =
            |step: &Option<usize>| step.map_or("[]".to_owned(), |member| format!(".{member}"));
        self.steps.iter().map(step).collect()
    }

    /// Makes a method work on this object.
    pub fn bind(&self, method: &mut Function) {
        let (own, mut indices) = (method.parameters[0].local, Vec::new());
        let mut path = Expr::Global(self.memory);
        for step in &self.steps {
            if let &Some(member) = step {
                path = Expr::Member(Box::new(path), member);
                continue;
            }
            let mut local = method.add_local("index", Type::UINT);
            // The HLSL has no such parameter.
            indices.push(Parameter { local, direction: Direction::In, position: usize::MAX });
            if let (Some(window), 1) = (&self.window, indices.len()) {
                let locate = Expr::Builtin(Builtin::Locate, vec![path, Expr::Local(local)]);
                local = method.add_local("", Type::UINT);
                method.body.insert(0, Stmt::Declare(local, Some(locate)));
                path = Expr::Local(method.add_local("", window.clone()));
            }
            path = Expr::Index(Box::new(path), Box::new(Expr::Local(local)));
        }
        method.parameters.splice(..1, indices);
        ir::each_expr_mut(&mut method.body, &mut |node| {
            if *node == Expr::Local(own) {
                *node = path.clone();
            }
        });
    }
}

/// Whether it is a method for which a copy of its object would not do, since it writes that or waits
/// at a barrier. `callers` holds the methods on the way here, so that recursion comes to an end.
pub(super) fn works_in_place(
    program: &Program,
    functions: &HashMap<FunctionId, Function>,
    id: FunctionId,
    callers: &[FunctionId],
) -> bool {
    let object = |id| {
        let first = functions.get(&id)?.parameters.first()?;
        (program.declared(id)?.has_self && first.position == 0).then_some(Expr::Local(first.local))
    };
    let Some(own) = object(id).filter(|_| !callers.contains(&id)) else { return false };
    let (body, callers, mut found) = (&functions[&id].body, [callers, &[id]].concat(), false);
    ir::each_stmt(body, &mut |statement| {
        found |= matches!(statement, Stmt::Assign(target, ..) if *target.root() == own);
    });
    ir::each_expr(body, &mut |node| {
        found |= matches!(node, Expr::Builtin(builtin, _) if builtin.is_barrier());
        for (position, _) in program.module.outputs(node).filter(|(_, it)| *it.root() == own) {
            found |= match *node {
                Expr::Call(callee, _) if position == 0 && object(callee).is_some() => {
                    works_in_place(program, functions, callee, &callers)
                }
                _ => true,
            };
        }
    });
    found
}
