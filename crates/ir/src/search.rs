//! Asks what a piece of code holds.

use std::collections::HashSet;

use crate::{Builtin, Expr, Function, LocalId, Module, Stmt};

/// Whether some statement, at any depth, passes the test.
pub fn any_stmt(block: &[Stmt], test: &impl Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|it| test(it) || it.blocks().any(|inner| any_stmt(inner, test)))
}

/// Whether some expression, at any depth, passes the test.
pub fn any_expr(block: &[Stmt], test: &impl Fn(&Expr) -> bool) -> bool {
    any_stmt(block, &|statement| statement.expressions().any(|expression| expression.any(test)))
}

impl Stmt {
    /// Whether it is the statement that makes its function a kernel.
    pub fn is_workgroup_size(&self) -> bool {
        matches!(self, Stmt::Evaluate(Expr::Builtin(Builtin::WorkgroupSize, _)))
    }
}

impl Function {
    /// Whether the function's own body has a builtin that passes the test.
    pub fn has_builtin(&self, test: impl Fn(Builtin) -> bool) -> bool {
        any_expr(&self.body, &|node| matches!(node, Expr::Builtin(builtin, _) if test(*builtin)))
    }

    /// The locals that the body declares, in order.
    pub fn declared_locals(&self) -> Vec<LocalId> {
        let mut declared = Vec::new();
        crate::each_stmt(&self.body, &mut |statement| {
            if let Stmt::Declare(local, _) = statement {
                declared.push(*local);
            }
        });
        declared
    }
}

impl Module {
    /// The locals of which the code assigns some part, or passes some part as an output.
    pub fn written_locals(&self, block: &[Stmt]) -> HashSet<LocalId> {
        let mut written = HashSet::new();
        self.each_written(block, &mut |path| {
            if let Expr::Local(local) = path.root() {
                written.insert(*local);
            }
        });
        written
    }
}

impl Builtin {
    /// Whether every target's compilers work it out in a constant's initialiser. The specifications
    /// allow more than glslang and naga do.
    #[rustfmt::skip]
    pub fn is_folded_everywhere(self) -> bool {
        use Builtin::*;
        matches!(self, Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log | Exp2 | Log2
            | Sqrt | Rsqrt | Abs | Sign | Floor | Trunc | Ceil | Frac | Min | Max | Clamp | Step | Length | Distance | Dot
            | Cross | Normalize)
    }
}
