//! Finds the indices into a buffer that cannot be out of range.
//!
//! The host chooses a buffer's length, so only two indices are safe: 0, since WebGPU binds no empty
//! buffer, and one that the code has compared with the length from `GetDimensions`.

use std::collections::HashMap;

use ir::{BinaryOp, Builtin, Expr, Function, GlobalId, LocalId, Module, Stmt, Storage};
use model::{Memory, Scalar};

use super::paths::PathStep;

/// An index that is known to be below a buffer's length.
pub type InRange = (Expr, GlobalId);

pub struct Bounds {
    pub is_checked: bool,
    /// Whether each local is unsigned, and keeps its first value.
    is_fixed: Vec<bool>,
    /// The locals that hold nothing but a buffer's length. Until they are assigned they are 0.
    lengths: HashMap<LocalId, GlobalId>,
    /// The indices that are known to be in range at the statement that is being lowered.
    pub guards: Vec<InRange>,
}

impl Bounds {
    pub fn new(module: &Module, function: &Function, is_checked: bool) -> Bounds {
        let mut writes = vec![0; function.locals.len()];
        module.each_written_local(&function.body, |local| writes[local] += 1);
        let (mut lengths, mut starts_at_zero) = (HashMap::new(), Vec::new());
        ir::each_stmt(&function.body, &mut |statement| {
            let (local, value) = match statement {
                Stmt::Declare(local, None) => return starts_at_zero.push(*local),
                Stmt::Declare(local, Some(value)) if writes[*local] == 0 => (local, value),
                Stmt::Assign(Expr::Local(local), None, value)
                    if writes[*local] == 1 && starts_at_zero.contains(local) =>
                {
                    (local, value)
                }
                _ => return,
            };
            if let Expr::Builtin(Builtin::ElementCount, operands) = value.plain() {
                lengths.extend(module.memory(&operands[0]).map(|buffer| (*local, buffer)));
            }
        });
        let is_unsigned = function.locals.iter().map(|it| it.ty.scalar() == Some(Scalar::Uint));
        let is_fixed = is_unsigned.zip(writes).map(|(it, writes)| it && writes == 0).collect();
        Bounds { is_checked, is_fixed, lengths, guards: Vec::new() }
    }

    pub fn needs_check(&self, module: &Module, global: GlobalId, steps: &[PathStep]) -> bool {
        let (Storage::Resource(kind), [PathStep::Index(index), ..]) =
            (module[global].storage, steps)
        else {
            return false;
        };
        let is_guarded =
            |(guarded, buffer): &InRange| guarded == index.plain() && *buffer == global;
        let is_inside = matches!(kind, Memory::Elements { .. })
            && (index.is_zero() || self.guards.iter().any(is_guarded));
        self.is_checked && !is_inside
    }

    /// The indices that are known to be in range in each block of a statement, and after the statement.
    pub fn guards_of(&self, statement: &Stmt) -> (Vec<Vec<InRange>>, Vec<InRange>) {
        let Stmt::If(condition, then, _) = statement else {
            return (vec![Vec::new(); statement.blocks().count()], Vec::new());
        };
        let [holds, fails] = [true, false].map(|truth| self.implied(condition, truth));
        let after = if ir::ends_in_jump(then) { fails.clone() } else { Vec::new() };
        (vec![holds, fails], after)
    }

    fn implied(&self, condition: &Expr, truth: bool) -> Vec<InRange> {
        let Expr::Binary(op, left, right) = condition.plain() else { return Vec::new() };
        let (index, length) = match (op, truth) {
            (BinaryOp::And, true) | (BinaryOp::Or, false) => {
                return [self.implied(left, truth), self.implied(right, truth)].concat();
            }
            (BinaryOp::Less, true) | (BinaryOp::GreaterOrEqual, false) => (left.plain(), right),
            (BinaryOp::Greater, true) | (BinaryOp::LessOrEqual, false) => (right.plain(), left),
            _ => return Vec::new(),
        };
        let is_fixed = !index.any(&|node| match node {
            Expr::Local(local) => !self.is_fixed[*local],
            other => !matches!(other, Expr::Swizzle(..) | Expr::Binary(..) | Expr::Literal(_)),
        });
        match length.plain() {
            Expr::Local(length) if is_fixed => {
                Vec::from_iter(self.lengths.get(length).map(|&buffer| (index.clone(), buffer)))
            }
            _ => Vec::new(),
        }
    }
}
