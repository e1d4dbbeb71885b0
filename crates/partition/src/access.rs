//! What code reads and writes, which decides whether it may be moved.

use glsl::{Expr, LocalId, Stmt};
use model::library::Effects;

use crate::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Local(LocalId),
    /// All mutable globals as one, and with them the fragment's being discarded.
    Statics,
}

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub reads: Vec<Place>,
    pub writes: Vec<Place>,
    /// It takes derivatives, so it cannot move into or past a branch.
    pub needs_neighbours: bool,
    /// It may leave its block.
    pub jumps: bool,
}

impl Access {
    pub fn is_pure(&self) -> bool {
        self.writes.is_empty()
    }

    /// Whether running the two in the other order could give another result.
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

impl Program<'_> {
    /// The place that holds a variable, or a part of one. A constant has none.
    pub fn place(&self, path: &Expr) -> Option<Place> {
        match path.root() {
            Expr::Local(local) => Some(Place::Local(*local)),
            Expr::Global(key)
                if self.variables.get(key).is_some_and(|variable| !variable.is_const) =>
            {
                Some(Place::Statics)
            }
            _ => None,
        }
    }

    /// The indices of the arguments that a call writes.
    pub fn outputs(&self, call: &Expr) -> Vec<usize> {
        match call {
            Expr::Builtin(name, _) if name == "modf" => vec![1],
            Expr::Call(key, _) => {
                let parameters =
                    self.routines.get(key).into_iter().flat_map(|routine| &routine.code.parameters);
                parameters
                    .enumerate()
                    .filter(|(_, parameter)| parameter.1.writes())
                    .map(|(index, _)| index)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Adds what this one node does, without its operands.
    pub fn add_node(&self, node: &Expr, access: &mut Access) {
        match node {
            Expr::Local(_) | Expr::Global(_) => Access::add(&mut access.reads, self.place(node)),
            Expr::Call(name, arguments) | Expr::Builtin(name, arguments) => {
                for index in self.outputs(node) {
                    Access::add(
                        &mut access.writes,
                        arguments.get(index).and_then(|argument| self.place(argument)),
                    );
                }
                let effects =
                    self.routines.get(name).map(|routine| routine.effects).unwrap_or_default();
                Access::add(&mut access.reads, effects.reads_statics.then_some(Place::Statics));
                Access::add(
                    &mut access.writes,
                    (effects.writes_statics || effects.discards).then_some(Place::Statics),
                );
                access.needs_neighbours |= effects.derivatives
                    || effects.textures
                    || glsl::builtins::needs_neighbours(name);
            }
            _ => {}
        }
    }

    pub fn access(&self, expression: &Expr) -> Access {
        let mut access = Access::default();
        expression.each(&mut |node| self.add_node(node, &mut access));
        access
    }

    pub fn block_access(&self, block: &[Stmt]) -> Access {
        let mut access = Access::default();
        glsl::each_stmt(block, &mut |statement| {
            statement.expressions().for_each(|expression| {
                expression.each(&mut |node| self.add_node(node, &mut access))
            });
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

    /// What a caller of this code needs to know, and whether the code works only in a fragment shader.
    pub fn effects(&self, function: &glsl::Function) -> Effects {
        let mut effects = Effects {
            textures: function.parameter_types().any(|ty| matches!(ty, model::Type::Opaque(_))),
            ..Effects::default()
        };
        let is_static = |path: &Expr| self.place(path) == Some(Place::Statics);
        glsl::each_stmt(&function.body, &mut |statement| match statement {
            Stmt::Assign(target, ..) => effects.writes_statics |= is_static(target),
            Stmt::Discard => effects.discards = true,
            _ => {}
        });
        glsl::each_expr(&function.body, &mut |node| match node {
            Expr::Global(_) => effects.reads_statics |= is_static(node),
            Expr::Call(name, arguments) | Expr::Builtin(name, arguments) => {
                let callee =
                    self.routines.get(name).map(|routine| routine.effects).unwrap_or_default();
                let has_bias = matches!(
                    (name.as_str(), arguments.len()),
                    ("texture", 3) | ("textureOffset", 4)
                );
                effects.derivatives |=
                    callee.derivatives || has_bias || glsl::builtins::is_derivative(name);
                effects.discards |= callee.discards;
                effects.reads_statics |= callee.reads_statics;
                effects.writes_statics |= callee.writes_statics
                    || self
                        .outputs(node)
                        .iter()
                        .filter_map(|&index| arguments.get(index))
                        .any(is_static);
            }
            _ => {}
        });
        effects
    }
}

/// How often the statements name a local, its declaration aside.
pub fn mentions(block: &[Stmt], local: LocalId) -> usize {
    let mut count = 0;
    glsl::each_expr(block, &mut |node| {
        count += usize::from(matches!(node, Expr::Local(found) if *found == local))
    });
    count
}

pub fn is_mentioned(expression: &Expr, local: LocalId) -> bool {
    expression.any(&|node| matches!(node, Expr::Local(found) if *found == local))
}

/// Whether two paths could reach the same component.
pub fn may_overlap(a: &Expr, b: &Expr) -> bool {
    fn steps<'e>(path: &'e Expr, found: &mut Vec<&'e Expr>) {
        if let Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) = path {
            steps(base, found);
        }
        found.push(path);
    }
    let (mut first, mut second) = (Vec::new(), Vec::new());
    steps(a, &mut first);
    steps(b, &mut second);
    first.iter().zip(&second).all(|pair| match pair {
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
