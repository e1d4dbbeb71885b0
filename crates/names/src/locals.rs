//! Names for parameters and locals. They depend on nothing outside their own function.

use std::collections::HashSet;

use ir::{Expr, Function, Local, LocalId, Module, NameKind, Stmt, Target, Type};

use super::spelling::numbered;

const TEMPORARY: &str = "tmp";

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
    let parameters = function.parameters.iter().map(|parameter| parameter.local);
    let declared = Vec::from_iter(parameters.chain(function.declared_locals()));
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
    let mut scopes = Scopes {
        target,
        locals: function.locals.clone(),
        used,
        authors,
        visible: Visible::default(),
    };
    function.parameters.iter().for_each(|parameter| scopes.declare(parameter.local, "unused"));
    scopes.block(&function.body);
    scopes.locals
}

struct Scopes<'f> {
    target: &'f dyn Target,
    locals: Vec<Local>,
    /// The names that the function uses, which no local may hide.
    used: HashSet<&'f str>,
    /// The names that the author gave, which no changed or made-up name may take.
    authors: HashSet<&'f str>,
    visible: Visible,
}

/// The names that are in scope.
#[derive(Default)]
struct Visible {
    names: HashSet<String>,
    /// The names in scope in the order of their declarations, each with the value that
    /// `temporaries` had before it.
    stack: Vec<(String, usize)>,
    /// How many of `tmp`, `tmp_2` and so on are known to be taken. A long function has
    /// thousands, and would otherwise try them all for each new one.
    temporaries: usize,
}

impl Visible {
    /// Ends the scope of all but the first `count` names.
    fn keep(&mut self, count: usize) {
        for (name, temporaries) in self.stack.drain(count..).rev() {
            self.names.remove(&name);
            self.temporaries = temporaries;
        }
    }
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
                || self.visible.names.contains(name)
        };
        let (is_temporary, before) =
            (own.is_empty() && fallback == TEMPORARY, self.visible.temporaries);
        let (turn, name) = (if is_temporary { before } else { 0 }..)
            .map(|turn| (turn, numbered(&wanted, turn)))
            .find(|(_, name)| !is_taken(name))
            .expect("only so many names are taken");
        if is_temporary {
            self.visible.temporaries = turn + 1;
        }
        self.visible.names.insert(name.clone());
        self.visible.stack.push((name.clone(), before));
        self.locals[local].name = name;
    }

    fn block(&mut self, block: &[Stmt]) {
        for statement in block {
            if let Stmt::Declare(local, _) = statement {
                self.declare(*local, TEMPORARY);
            }
            let outer = self.visible.stack.len();
            for inner in statement.blocks() {
                self.block(inner);
                // A loop's counter is in scope in its body.
                if !matches!(statement, Stmt::Loop(_)) {
                    self.visible.keep(outer);
                }
            }
            self.visible.keep(outer);
        }
    }
}
