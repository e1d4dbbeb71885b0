//! Makes a path mean the same place, whatever is stored later.

use crate::{Block, Expr, Local, Module};

/// Moves each index of the path that `may_change` into a temporary, whose declaration goes to `pins`.
pub fn pin_indices(
    module: &Module,
    locals: &mut Vec<Local>,
    path: &mut Expr,
    pins: &mut Block,
    may_change: &dyn Fn(&Expr) -> bool,
) {
    if let Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) = path {
        pin_indices(module, locals, base, pins, may_change);
    }
    // A function with an index that has no type is about to be refused.
    if let Expr::Index(_, index) = path
        && !matches!(**index, Expr::Literal(_))
        && may_change(index)
        && let Ok(ty) = module.typing(locals).try_of(index)
    {
        pins.push(index.keep_in_temporary(locals, ty));
    }
}
