//! Asks what a piece of code holds.

use std::collections::HashSet;

use crate::{Builtin, Expr, Function, GlobalId, LocalId, Module, Origin, Program, Stmt, UnaryOp};

/// Whether some statement, at any depth, passes the test.
pub fn any_stmt(block: &[Stmt], test: &impl Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|it| test(it) || it.blocks().any(|inner| any_stmt(inner, test)))
}

/// Whether some expression, at any depth, passes the test.
pub fn any_expr(block: &[Stmt], test: &impl Fn(&Expr) -> bool) -> bool {
    any_stmt(block, &|statement| statement.expressions().any(|expression| expression.any(test)))
}

impl Stmt {
    pub fn is_loop(&self) -> bool {
        matches!(self, Stmt::Loop(_) | Stmt::DoWhile(..))
    }

    pub fn declares(&self, local: LocalId) -> bool {
        matches!(self, Stmt::Declare(own, _) if *own == local)
    }

    /// Returns the value that the statement evaluates, declares or plainly assigns. Until `tidy` has
    /// run, a call can stand nowhere else.
    pub fn value_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Stmt::Evaluate(it) | Stmt::Declare(_, Some(it)) | Stmt::Assign(_, None, it) => Some(it),
            _ => None,
        }
    }

    /// The target and the value of a declaration with a value, or of a plain assignment.
    pub fn plain_store(&self) -> Option<(Expr, &Expr)> {
        match self {
            Stmt::Declare(local, Some(value)) => Some((Expr::Local(*local), value)),
            Stmt::Assign(target, None, value) => Some((target.clone(), value)),
            _ => None,
        }
    }

    /// Whether this is the `numthreads` statement, which makes its function a kernel.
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
    /// Visits a local once for each place in the code that writes some part of it.
    pub fn each_written_local(&self, block: &[Stmt], mut visit: impl FnMut(LocalId)) {
        self.each_written(block, &mut |path| {
            if let Expr::Local(local) = path.root() {
                visit(*local);
            }
        });
    }

    /// The locals of which the code assigns some part, or passes some part as an output.
    pub fn written_locals(&self, block: &[Stmt]) -> HashSet<LocalId> {
        let mut written = HashSet::new();
        self.each_written_local(block, |local| _ = written.insert(local));
        written
    }

    /// Lists a global once for each place in the code that writes some part of it.
    pub fn written_globals(&self, block: &[Stmt]) -> Vec<GlobalId> {
        let mut written = Vec::new();
        self.each_written(block, &mut |path| {
            if let Expr::Global(id) = path.root() {
                written.push(*id);
            }
        });
        written
    }
}

impl Program<'_> {
    /// dxc makes `static float k = 2;` in a function `if (!flag) { k = 2.0; flag = true; }`. For
    /// such a statement, this returns the flag and the block that it guards.
    pub fn static_guard<'b>(&self, statement: &'b Stmt) -> Option<(GlobalId, &'b [Stmt])> {
        let Stmt::If(Expr::Unary(UnaryOp::Not, tested), then, _) = statement else { return None };
        let Expr::Global(flag) = **tested else { return None };
        matches!(self.origin(flag), Origin::StaticLocal { is_flag: true, .. })
            .then_some((flag, then))
    }
}

impl Builtin {
    /// Whether every target's compilers fold the builtin in a constant's initialiser. The specifications
    /// allow more than glslang and naga do.
    #[rustfmt::skip]
    pub fn is_folded_everywhere(self) -> bool {
        use Builtin::*;
        matches!(self, Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log | Exp2 | Log2
            | Sqrt | Rsqrt | Abs | Sign | Floor | Trunc | Ceil | Frac | Min | Max | Clamp | Step | Length | Distance | Dot
            | Cross | Normalize)
    }
}
