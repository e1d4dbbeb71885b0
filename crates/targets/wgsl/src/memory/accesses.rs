//! Lowers each read, write and atomic of memory: to a call of an accessor, unless WGSL's own
//! means the same. Each stays one access, of the same components, in the same place.

use ir::{Block, Builtin, Expr, Function, GlobalId, Local, Place, Program, Stmt, Storage, Type};
use model::{Memory, Scalar};

use super::accessors::{Accessor, Operation};
use super::bounds::Bounds;
use super::held::HeldForm;
use super::paths::{Location, PathStep, Paths};
use crate::lower::is_cheap;

/// Runs when no call has memory as an output, and while a swizzle may still be assigned.
/// Without `is_checked`, the user has promised that every index is in range.
pub fn run(program: &mut Program, function: &mut Function, is_checked: bool) {
    if ir::any_expr(&function.body, &|node| program.module.memory(node).is_some()) {
        let bounds = Bounds::new(&program.module, function, is_checked);
        let mut lowerer = Lowerer { program, locals: &mut function.locals, bounds };
        lowerer.block(&mut function.body);
    }
}

struct Lowerer<'l, 's> {
    program: &'l mut Program<'s>,
    locals: &'l mut Vec<Local>,
    bounds: Bounds,
}

impl Lowerer<'_, '_> {
    fn type_of(&self, expression: &Expr) -> Type {
        self.program.module.typing(self.locals).of(expression)
    }

    fn block(&mut self, block: &mut Block) {
        let outer = self.bounds.guards.len();
        for mut statement in std::mem::take(block) {
            if let Stmt::Assign(target, op, value) = &mut statement
                && let Some(global) = self.program.module.memory(target)
            {
                self.assign(global, (target.take(), *op, value.take()), block);
                continue;
            }
            let (inside, after) = self.bounds.guards_of(&statement);
            let conditions = statement.expressions_mut();
            conditions.for_each(|expression| self.expression(expression));
            for (inner, guards) in statement.blocks_mut().zip(inside) {
                let around = self.bounds.guards.len();
                self.bounds.guards.extend(guards);
                self.block(inner);
                self.bounds.guards.truncate(around);
            }
            self.bounds.guards.extend(after);
            block.push(statement);
        }
        self.bounds.guards.truncate(outer);
    }

    fn expression(&mut self, node: &mut Expr) {
        match node {
            Expr::Builtin(Builtin::ElementCount | Builtin::Extent2 | Builtin::Extent3, _) => {}
            Expr::Builtin(builtin, operands) if builtin.is_atomic() => {
                let (builtin, target) = (*builtin, operands.remove(0));
                let mut operands = std::mem::take(operands);
                operands.iter_mut().for_each(|operand| self.expression(operand));
                let ty = self.type_of(&operands[0]);
                let (global, steps) = self.steps(target);
                *node = match self.direct(global, &steps) {
                    Some(place) if builtin != Builtin::AtomicCompareExchange => {
                        Expr::Builtin(builtin, [vec![place.path], operands].concat())
                    }
                    _ => self.call(global, steps, Operation::Atomic(builtin), ty, operands),
                };
            }
            _ if self.program.module.memory(node).is_some() => {
                let (global, steps) = self.steps(node.take());
                *node = self.load(global, steps);
            }
            _ => node.children_mut().for_each(|operand| self.expression(operand)),
        }
    }

    /// Takes a path apart, and lowers its indices.
    fn steps(&mut self, path: Expr) -> (GlobalId, Vec<PathStep>) {
        let global = self.program.module.memory(&path).expect("it leads into memory");
        let mut steps = PathStep::all(path);
        for step in &mut steps {
            if let PathStep::Index(index) = step {
                self.expression(index);
            }
        }
        (global, steps)
    }

    fn load(&mut self, global: GlobalId, mut steps: Vec<PathStep>) -> Expr {
        if let Some(place) = self.direct(global, &steps) {
            return place.read();
        }
        // A texel is read whole. So is a vector that no thread can write, which saves accessors.
        let lanes = steps.iter().position(|step| matches!(step, PathStep::Lanes(_)));
        let kept = match self.program.module[global].storage {
            Storage::Resource(Memory::Texture(_)) => 1,
            Storage::Resource(kind) if !kind.is_writable() => lanes.unwrap_or(steps.len()),
            _ => lanes.map_or(steps.len(), |lanes| lanes + 1),
        };
        let rest = steps.split_off(kept);
        let ty = self.type_of(&follow(Expr::Global(global), &steps));
        follow(self.call(global, steps, Operation::Load, ty, Vec::new()), &rest)
    }

    fn assign(
        &mut self,
        global: GlobalId,
        (target, op, mut value): (Expr, Option<ir::BinaryOp>, Expr),
        block: &mut Block,
    ) {
        let ty = self.type_of(&target);
        let has_lanes = matches!(&target, Expr::Swizzle(_, lanes) if lanes.len() > 1);
        self.expression(&mut value);
        let (_, mut steps) = self.steps(target);
        let is_texture =
            matches!(self.program.module[global].storage, Storage::Resource(Memory::Texture(_)));
        let is_plain = self.direct(global, &steps).is_some_and(|place| !place.is_atomic);
        if has_lanes || op.is_some() && !is_plain || is_texture && steps.len() > 1 {
            self.pin_indices(&mut steps, block);
        }
        if is_plain {
            return block.push(Stmt::Assign(follow(Expr::Global(global), &steps), op, value));
        }
        // A texel is written whole, on Direct3D too.
        if is_texture && steps.len() > 1 {
            let rest = steps.split_off(1);
            let mut texel = self.load(global, steps.clone());
            let whole = self.type_of(&texel);
            block.push(texel.keep_in_temporary(self.locals, whole.clone()));
            block.push(Stmt::Assign(follow(texel.clone(), &rest), op, value));
            let store = self.call(global, steps, Operation::Store, whole, vec![texel]);
            return block.push(Stmt::Evaluate(store));
        }
        if let Some(op) = op {
            value = Expr::binary(op, self.load(global, steps.clone()), value);
        }
        block.push(match self.direct(global, &steps) {
            Some(place) => place.write(value),
            None => Stmt::Evaluate(self.call(global, steps, Operation::Store, ty, vec![value])),
        });
    }

    /// Keeps in a temporary each index that costs something, or that another thread could change.
    fn pin_indices(&mut self, steps: &mut [PathStep], block: &mut Block) {
        for step in steps {
            if let PathStep::Index(index) = step
                && (!is_cheap(index)
                    || self.program.module.access(index).reads.contains(&Place::Memory))
            {
                let ty = self.type_of(index);
                block.push(index.keep_in_temporary(self.locals, ty));
            }
        }
    }

    /// The place that the steps lead to, if it needs no accessor.
    fn direct(&self, global: GlobalId, steps: &[PathStep]) -> Option<Location> {
        let (program, declared) = (&*self.program, &self.program.module[global]);
        let held = &HeldForm::of(program, global);
        match declared.storage {
            Storage::Resource(Memory::Texture(_) | Memory::Bytes { .. }) => None,
            _ if self.bounds.needs_check(&program.module, global, steps) => None,
            _ if *held == HeldForm::Plain => {
                Some(Location::plain(follow(Expr::Global(global), steps)))
            }
            _ if held.keeps_type(&declared.ty) => Paths { program, global, held }.locate(steps),
            _ => None,
        }
    }

    fn call(
        &mut self,
        global: GlobalId,
        steps: Vec<PathStep>,
        operation: Operation,
        ty: Type,
        operands: Vec<Expr>,
    ) -> Expr {
        // One accessor serves all uses, unless the user has asked for speed.
        let is_checked = self.bounds.is_checked;
        let accessor = Accessor { global, steps: &steps, operation, ty, is_checked };
        let id = accessor.function(self.program);
        let index = |step| {
            if let PathStep::Index(index) = step { Some(self.unsigned(index)) } else { None }
        };
        Expr::Call(id, steps.into_iter().filter_map(index).chain(operands).collect())
    }

    fn unsigned(&self, index: Expr) -> Expr {
        match (self.type_of(&index), index) {
            (ty, index) if ty.scalar() == Some(Scalar::Uint) => index,
            (_, Expr::Literal(literal)) => Expr::uint(literal.bits()),
            (ty, index) => index.converted(Type::with_width(Scalar::Uint, ty.width().unwrap_or(1))),
        }
    }
}

fn follow(base: Expr, steps: &[PathStep]) -> Expr {
    steps.iter().fold(base, |base, step| step.apply(base))
}
