//! What code reads and writes, which decides whether it may be moved.

use registry::Effects;

use crate::{Expr, Function, LocalId, Module, Operand, Stmt, Storage, Type, each_expr, each_stmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Local(LocalId),
    /// All mutable globals, taken as one place. A `discard` counts as a write to it.
    Statics,
    /// All memory that threads share and can write: `groupshared`, and writable buffers and textures.
    Memory,
}

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub reads: Vec<Place>,
    pub writes: Vec<Place>,
    /// The code takes derivatives or works across lanes, so it cannot move into or past a branch.
    pub needs_neighbours: bool,
    /// The code may jump out of its block.
    pub jumps: bool,
}

impl Access {
    pub fn is_pure(&self) -> bool {
        self.writes.is_empty()
    }

    /// Whether running the two pieces of code in the other order could give another result.
    pub fn conflicts_with(&self, other: &Access) -> bool {
        let disturbs = |a: &Access, b: &Access| {
            a.writes.iter().any(|place| b.reads.contains(place) || b.writes.contains(place))
                || a.jumps && (!b.is_pure() || b.needs_neighbours)
        };
        disturbs(self, other) || disturbs(other, self)
    }

    fn add(places: &mut Vec<Place>, place: Option<Place>) {
        places.extend(place.filter(|place| !places.contains(place)));
    }
}

impl Module {
    /// The place that holds a variable, or a part of one. None for what no code can write, such as a uniform.
    pub fn place(&self, path: &Expr) -> Option<Place> {
        match path.root() {
            Expr::Local(local) => Some(Place::Local(*local)),
            Expr::Global(id) => match self[*id].storage {
                Storage::Static => Some(Place::Statics),
                Storage::Workgroup => Some(Place::Memory),
                Storage::Resource(memory) => memory.is_writable().then_some(Place::Memory),
                Storage::Constant | Storage::Uniform => None,
            },
            _ => None,
        }
    }

    /// The arguments that this one node writes, with their indices.
    pub fn outputs<'e>(&self, node: &'e Expr) -> impl Iterator<Item = (usize, &'e Expr)> {
        let arguments: &[Expr] = match node {
            Expr::Call(_, arguments) | Expr::Builtin(_, arguments) => arguments,
            _ => &[],
        };
        arguments.iter().enumerate().filter(move |(index, _)| match node {
            Expr::Call(id, _) => self[*id].parameters[*index].direction.writes(),
            other => {
                matches!(other, Expr::Builtin(builtin, _) if builtin.outputs().contains(index))
            }
        })
    }

    /// The indices of a node's [`outputs`](Module::outputs), for a caller that goes on to edit the node.
    pub fn output_positions(&self, node: &Expr) -> Vec<usize> {
        self.outputs(node).map(|(index, _)| index).collect()
    }

    /// What this one node does beyond the function's locals, without its operands and outputs.
    /// Every summary of effects is made from this.
    fn node_effects(&self, node: &Expr) -> Effects {
        let none = Effects::default();
        match node {
            Expr::Global(id) => Effects {
                reads_statics: self.place(node) == Some(Place::Statics),
                reads_memory: self.place(node) == Some(Place::Memory),
                buffers: matches!(self[*id].storage, Storage::Resource(_)),
                ..none
            },
            Expr::Call(id, _) => self[*id].effects,
            Expr::Builtin(builtin, _) => Effects {
                derivatives: builtin.is_derivative(),
                barriers: builtin.is_barrier(),
                waves: builtin.is_wave(),
                ..none
            },
            // A vertex shader may sample without a level, and gets the first, but not with a bias.
            Expr::Texture(call) => {
                Effects { textures: true, derivatives: call.has(Operand::Bias), ..none }
            }
            _ => none,
        }
    }

    /// Adds what this one node does, without its operands.
    pub fn add_node(&self, node: &Expr, access: &mut Access) {
        let effects = match node {
            Expr::Local(local) => {
                return Access::add(&mut access.reads, Some(Place::Local(*local)));
            }
            Expr::Texture(call) => return access.needs_neighbours |= call.needs_neighbours(),
            Expr::Global(_) | Expr::Call(..) | Expr::Builtin(..) => self.node_effects(node),
            _ => return,
        };
        let Access { reads, writes, .. } = access;
        Access::add(reads, effects.reads_statics.then_some(Place::Statics));
        Access::add(reads, effects.reads_memory.then_some(Place::Memory));
        Access::add(writes, (effects.writes_statics || effects.discards).then_some(Place::Statics));
        // Other threads' writes show at a barrier.
        Access::add(writes, (effects.writes_memory || effects.barriers).then_some(Place::Memory));
        self.outputs(node).for_each(|(_, output)| Access::add(writes, self.place(output)));
        access.needs_neighbours |= effects.derivatives || effects.textures || effects.waves;
    }

    pub fn access(&self, expression: &Expr) -> Access {
        let mut access = Access::default();
        expression.each(&mut |node| self.add_node(node, &mut access));
        access
    }

    /// Whether evaluating the expression writes nothing.
    pub fn is_pure(&self, expression: &Expr) -> bool {
        self.access(expression).is_pure()
    }

    pub fn block_access(&self, block: &[Stmt]) -> Access {
        let mut access = Access::default();
        each_stmt(block, &mut |statement| {
            let mut add = |node| self.add_node(node, &mut access);
            statement.expressions().for_each(|expression| expression.each(&mut add));
            match statement {
                Stmt::Assign(target, ..) => Access::add(&mut access.writes, self.place(target)),
                Stmt::Return(_) | Stmt::Break | Stmt::Continue | Stmt::Discard => {
                    access.jumps = true
                }
                _ => {}
            }
        });
        access
    }

    /// Visits the target of each assignment, and each argument that a call writes.
    pub fn each_written<'b>(&self, block: &'b [Stmt], visit: &mut impl FnMut(&'b Expr)) {
        each_stmt(block, &mut |statement| {
            if let Stmt::Assign(target, ..) = statement {
                visit(target);
            }
            let mut in_node = |node| self.outputs(node).for_each(|(_, output)| visit(output));
            statement.expressions().for_each(|expression| expression.each(&mut in_node));
        });
    }

    /// The effects that a caller must know of, including whether only a fragment shader may hold the function.
    pub fn effects(&self, function: &Function) -> Effects {
        let textures = function.parameter_types().any(|ty| matches!(ty, Type::Opaque(_)));
        let mut effects = Effects { textures, ..Effects::default() };
        each_expr(&function.body, &mut |node| effects |= self.node_effects(node));
        self.each_written(&function.body, &mut |path| {
            effects.writes_statics |= self.place(path) == Some(Place::Statics);
            effects.writes_memory |= self.place(path) == Some(Place::Memory);
        });
        effects.discards |= crate::any_stmt(&function.body, &|it| matches!(it, Stmt::Discard));
        effects
    }
}

/// How often the statements name a local, its declaration aside.
pub fn mentions(block: &[Stmt], local: LocalId) -> usize {
    let mut count = 0;
    each_expr(block, &mut |node| {
        count += usize::from(matches!(node, Expr::Local(found) if *found == local))
    });
    count
}

pub fn is_mentioned(expression: &Expr, local: LocalId) -> bool {
    expression.any(&|node| matches!(node, Expr::Local(found) if *found == local))
}

/// Whether two paths could reach the same component.
pub fn may_overlap(a: &Expr, b: &Expr) -> bool {
    a.steps().into_iter().zip(b.steps()).all(|pair| match pair {
        (Expr::Member(_, a), Expr::Member(_, b)) => a == b,
        (Expr::Swizzle(_, a), Expr::Swizzle(_, b)) => {
            a.iter().any(|component| b.contains(component))
        }
        (Expr::Index(_, a), Expr::Index(_, b)) => match (&**a, &**b) {
            (Expr::Literal(a), Expr::Literal(b)) => a.bits() == b.bits(),
            _ => true,
        },
        (a @ (Expr::Local(_) | Expr::Global(_)), b) => a == b,
        _ => true,
    })
}
