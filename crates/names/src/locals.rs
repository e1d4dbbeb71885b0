//! Names for parameters and locals. They depend on nothing outside their own function.

use std::collections::HashSet;

use ir::{Expr, Function, Local, LocalId, Module, NameKind, Stmt, Target, Type};

use super::spelling::first_free;

/// The function's locals with their final names. The module's names must be final.
pub fn named(
    module: &Module,
    target: &dyn Target,
    function: &Function,
    macros: &HashSet<String>,
) -> Vec<Local> {
    let struct_name = |ty: &Type| {
        if let Type::Struct(id) = ty.innermost() { Some(module.name(*id)) } else { None }
    };
    let mut declared: Vec<LocalId> =
        function.parameters.iter().map(|parameter| parameter.local).collect();
    ir::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, _) = statement {
            declared.push(*local);
        }
    });
    let mut used: HashSet<&str> = macros.iter().map(String::as_str).collect();
    used.extend(declared.iter().filter_map(|&local| struct_name(&function.locals[local].ty)));
    ir::each_expr(&function.body, &mut |node| {
        used.extend(match node {
            Expr::Global(id) => Some(module.name(*id)),
            Expr::Call(id, _) => Some(module.name(*id)),
            Expr::Construct(ty, _) if ty.is_aggregate() => struct_name(ty),
            other => target.builtin_name(module.typing(&function.locals), other),
        })
    });
    let authors = declared.iter().map(|&local| function.locals[local].name.as_str()).collect();
    let mut scopes =
        Scopes { target, locals: function.locals.clone(), used, authors, visible: Vec::new() };
    function.parameters.iter().for_each(|parameter| scopes.declare(parameter.local, "unused"));
    scopes.block(&function.body);
    scopes.locals
}

struct Scopes<'f> {
    target: &'f dyn Target,
    locals: Vec<Local>,
    /// What the function uses, which no local may hide.
    used: HashSet<&'f str>,
    /// The names that the author gave, which no changed or made-up name may take.
    authors: HashSet<&'f str>,
    visible: Vec<String>,
}

impl Scopes<'_> {
    fn declare(&mut self, local: LocalId, fallback: &str) {
        let own = &self.locals[local].name;
        let mut wanted =
            self.target.legal(if own.is_empty() { fallback } else { own }, NameKind::Local);
        if self.used.contains(wanted.as_str()) && !wanted.ends_with('_') {
            wanted.push('_');
        }
        let is_taken = |name: &str| {
            self.used.contains(name)
                || name != own && self.authors.contains(name)
                || self.visible.iter().any(|visible| visible == name)
        };
        let name = first_free(&wanted, is_taken);
        self.visible.push(name.clone());
        self.locals[local].name = name;
    }

    fn block(&mut self, block: &[Stmt]) {
        for statement in block {
            if let Stmt::Declare(local, _) = statement {
                self.declare(*local, "tmp");
            }
            let outer = self.visible.len();
            for inner in statement.blocks() {
                self.block(inner);
                // A loop's counter is in scope in its body.
                if !matches!(statement, Stmt::Loop(_)) {
                    self.visible.truncate(outer);
                }
            }
            self.visible.truncate(outer);
        }
    }
}
