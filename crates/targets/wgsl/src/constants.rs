//! What WGSL works out while it compiles.

use ir::evaluate::scalars_of;
use ir::{Builtin, Expr, GlobalId, Literal, Module, Storage};

/// Whether WGSL takes this as a constant expression. No local counts, since none is printed as a `const`.
pub fn is_constant(module: &Module, expression: &Expr) -> bool {
    !expression.any(&|node| !keeps_constant(module, node))
}

/// The components of what WGSL takes as a constant, and nothing for any other expression.
pub fn components(module: &Module, expression: &Expr) -> Vec<Literal> {
    match is_constant(module, expression) {
        true => scalars_of(module, expression).unwrap_or_default(),
        false => Vec::new(),
    }
}

/// Whether this node is a constant expression if its operands are.
pub fn keeps_constant(module: &Module, node: &Expr) -> bool {
    match node {
        Expr::Local(_) | Expr::Call(..) | Expr::Texture(_) => false,
        Expr::Global(id) => module[*id].storage == Storage::Constant && !is_function(module, *id),
        Expr::Builtin(builtin, _) => !builtin.is_derivative() && !builtin.is_collective(),
        _ => true,
    }
}

/// Whether a global's value may hold this node. WGSL allows more than naga does.
pub fn folds(node: &Expr) -> bool {
    match node {
        Expr::Builtin(Builtin::Round | Builtin::Fmod | Builtin::Remainder | Builtin::Select, _) => {
            true
        }
        Expr::Builtin(builtin, _) => builtin.is_folded_everywhere(),
        _ => true,
    }
}

/// Whether a constant is printed as a function, because it needs an infinity or a NaN.
pub fn is_function(module: &Module, id: GlobalId) -> bool {
    let global = &module[id];
    global.storage == Storage::Constant
        && global.value.as_ref().is_some_and(|value| needs_run_time(module, value))
}

/// Whether a global's value is no constant to WGSL, before or after its infinities and NaNs are lowered.
pub fn needs_run_time(module: &Module, value: &Expr) -> bool {
    value.any(&|node| match node {
        Expr::Literal(Literal::Float(value)) => !value.is_finite(),
        _ => !keeps_constant(module, node),
    })
}
