//! First values of globals, and default arguments, each as one expression.

use ir::{
    Expr, Function, GlobalId, Module, Obstacle, Origin, Program, Stmt, Storage, Target, Type,
    evaluate,
};
use model::source::Kind;

/// A global's first value as a constant expression: the initialiser itself where it is one, and
/// else its result. A global without an initialiser starts at zero.
pub fn first_value(
    program: &Program,
    target: &dyn Target,
    id: GlobalId,
    initialiser: &Function,
) -> Result<Option<Expr>, Obstacle> {
    let (module, global) = (&program.module, &program.module[id]);
    let kind = program.item_of(id).map(|item| &program.item(item).kind);
    if matches!(kind, Some(Kind::Global(declared)) if !declared.has_initialiser) {
        return Ok(module.zero(&global.ty));
    }
    let value = sole_value(initialiser);
    // No constant expression has a length that the consumer chooses.
    if module.has_capacity(&global.ty) {
        if global.storage == Storage::Static && value.is_some_and(|value| is_zero(program, value)) {
            return Ok(None);
        }
        return Err(Obstacle::new(
            "a global whose length is a capacity must be a variable that starts at zero",
        ));
    }
    match value {
        Some(value) if target.is_constant(module.typing(&initialiser.locals), value) => {
            Ok(Some(value.clone()))
        }
        _ => evaluate::result_of(module, initialiser).map(Some).map_err(|stop| {
            Obstacle::new(format!("its initialiser has no constant value: {stop}"))
        }),
    }
}

pub fn default_argument(module: &Module, code: &Function) -> Result<Expr, Obstacle> {
    match sole_value(code) {
        Some(value) => Ok(value.clone()),
        None if module.effects(code).reads_statics => Err(Obstacle::new(
            "a default argument that reads a `static` variable must be a simpler expression",
        )),
        None => evaluate::result_of(module, code).map_err(|stop| {
            Obstacle::new(format!("a default argument has no constant value: {stop}"))
        }),
    }
}

fn sole_value(code: &Function) -> Option<&Expr> {
    let [Stmt::Return(value)] = ir::code(&code.body).collect::<Vec<_>>()[..] else { return None };
    value.as_ref()
}

/// Whether an expression is all zeros, through constructors and the helpers that fill an array.
fn is_zero(program: &Program, expression: &Expr) -> bool {
    !expression.any(&|node| match node {
        Expr::Literal(literal) => literal.bits() != 0,
        Expr::Call(id, _) => {
            !matches!(program.origin(*id), Origin::Helper { result: Type::Array(..), .. })
        }
        Expr::Worded(..) => false,
        other => other.constructor().is_none(),
    })
}
