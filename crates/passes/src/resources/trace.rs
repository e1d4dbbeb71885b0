//! Finds the parameter or the uniform that a texture or a sampler comes from.
//!
//! The order of the code is ignored: a variable may mean all that is ever assigned to it, and that
//! must be one thing.

use std::collections::HashMap;

use ir::{Expr, Function, FunctionId, GlobalId, LocalId, Module, Obstacle, Stmt, Type};
use model::Direction;

use super::shapes::Shapes;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

/// A texture or a sampler in a variable.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ResourceSlot {
    pub variable: Variable,
    pub path: Vec<usize>,
}

/// What the declarations that are already split hold.
#[derive(Default)]
pub struct Known {
    /// The uniform that each texture or sampler in a global is.
    pub globals: HashMap<(GlobalId, Vec<usize>), GlobalId>,
    /// Where each texture or sampler in a function's result comes from: a global, or one of its parameters.
    pub results: HashMap<FunctionId, HashMap<Vec<usize>, ResourceSlot>>,
}

pub struct ResourceTrace<'t> {
    module: &'t Module,
    pub shapes: &'t Shapes,
    pub known: &'t Known,
    function: &'t Function,
    assigned: HashMap<ResourceSlot, Vec<ResourceSlot>>,
    returned: Vec<&'t Expr>,
}

impl<'t> ResourceTrace<'t> {
    pub fn new(
        module: &'t Module,
        shapes: &'t Shapes,
        known: &'t Known,
        function: &'t Function,
    ) -> Result<ResourceTrace<'t>, Obstacle> {
        let (assigned, returned) = Default::default();
        let mut trace = ResourceTrace { module, shapes, known, function, assigned, returned };
        let mut copies = Vec::new();
        ir::each_stmt(&function.body, &mut |statement| match statement {
            Stmt::Return(Some(value)) => trace.returned.push(value),
            other => copies.extend(other.plain_store()),
        });
        for (target, value) in copies {
            for leaf in shapes.leaves(&trace.type_of(&target))? {
                for slot in trace.slots(&target, &leaf.path) {
                    let sources = trace.slots(value, &leaf.path);
                    trace.assigned.entry(slot).or_default().extend(sources);
                }
            }
        }
        let gives_one_out = function.parameters.iter().any(|parameter| {
            parameter.direction == Direction::Out
                && shapes.holds(&function.locals[parameter.local].ty)
        });
        // Other code would go on seeing what a global or an argument held before.
        let is_changed = |slot: &ResourceSlot| {
            !trace.is_plain_local(slot) && trace.origins(vec![slot.clone()]).len() > 1
        };
        if gives_one_out || trace.assigned.keys().any(is_changed) {
            let message = "it assigns to a texture or a sampler that is a parameter or a global";
            return Err(Obstacle::new(message).with_help("return it instead"));
        }
        Ok(trace)
    }

    pub fn type_of(&self, expression: &Expr) -> Type {
        self.module.typing(&self.function.locals).of(expression)
    }

    /// The parameter or the global that is meant by a part of the expression's value.
    pub fn source(&self, expression: &Expr, path: &[usize]) -> Result<ResourceSlot, Obstacle> {
        self.only(self.slots(expression, path))?.ok_or_else(|| {
            Obstacle::new("it uses a texture or a sampler that is never given a value")
        })
    }

    pub fn results(&self) -> Result<HashMap<Vec<usize>, ResourceSlot>, Obstacle> {
        let mut results = HashMap::new();
        for leaf in self.shapes.leaves(&self.function.result)? {
            let slots = self.returned.iter().flat_map(|value| self.slots(value, &leaf.path));
            if let Some(slot) = self.only(slots.collect())? {
                results.insert(leaf.path, slot);
            }
        }
        Ok(results)
    }

    fn only(&self, slots: Vec<ResourceSlot>) -> Result<Option<ResourceSlot>, Obstacle> {
        let mut origins = self.origins(slots);
        origins.retain(|slot| {
            self.uniform(slot).is_some() || matches!(slot.variable, Variable::Local(_))
        });
        let is_other = |slot: &ResourceSlot| {
            self.uniform(slot).is_none() || self.uniform(slot) != self.uniform(&origins[0])
        };
        if origins.iter().skip(1).any(is_other) {
            let message = "it chooses a texture or a `SamplerState` at run time";
            return Err(Obstacle::new(message).with_help("read each one in a branch of its own"));
        }
        Ok(origins.pop())
    }

    fn uniform(&self, slot: &ResourceSlot) -> Option<GlobalId> {
        let Variable::Global(id) = slot.variable else { return None };
        self.known.globals.get(&(id, slot.path.clone())).copied()
    }

    /// Whether the slot is in a local that is no parameter, so that only this code gives it values.
    fn is_plain_local(&self, slot: &ResourceSlot) -> bool {
        let Variable::Local(local) = slot.variable else { return false };
        self.function.parameters.iter().all(|parameter| parameter.local != local)
    }

    fn origins(&self, slots: Vec<ResourceSlot>) -> Vec<ResourceSlot> {
        let sources = |slot: &ResourceSlot| self.assigned.get(slot).into_iter().flatten().cloned();
        model::graph::reach(slots, sources).filter(|slot| !self.is_plain_local(slot)).collect()
    }

    /// The variables that a part of the expression's value may be copied from.
    fn slots(&self, expression: &Expr, path: &[usize]) -> Vec<ResourceSlot> {
        let slot = |variable| vec![ResourceSlot { variable, path: path.to_vec() }];
        match expression {
            Expr::Local(local) => slot(Variable::Local(*local)),
            Expr::Global(id) => slot(Variable::Global(*id)),
            Expr::Member(base, index) => self.slots(base, &[&[*index], path].concat()),
            Expr::Construct(Type::Struct(_), parts) => self.slots(&parts[path[0]], &path[1..]),
            Expr::Ternary(_, chosen, other) => {
                [self.slots(chosen, path), self.slots(other, path)].concat()
            }
            Expr::Call(callee, arguments) => {
                match self.known.results.get(callee).and_then(|results| results.get(path)) {
                    Some(ResourceSlot { variable: Variable::Local(local), path }) => {
                        let parameters = &self.module[*callee].parameters;
                        let index =
                            parameters.iter().position(|parameter| parameter.local == *local);
                        index.map_or(Vec::new(), |index| self.slots(&arguments[index], path))
                    }
                    global => global.cloned().into_iter().collect(),
                }
            }
            _ => Vec::new(),
        }
    }
}
