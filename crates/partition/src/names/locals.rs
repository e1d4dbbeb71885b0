//! Names for parameters and locals. They depend on nothing outside their own function.

use std::collections::HashSet;

use glsl::{Expr, Function, Local, LocalId, Stmt};

use super::spelling::{first_free, legal};

/// Takes a function whose other names are final.
pub fn choose(function: &mut Function, macros: &HashSet<String>) {
    // A local must not hide anything that the function uses.
    let mut used: HashSet<String> = macros.clone();
    let mut authors: HashSet<String> = HashSet::new();
    let mut note = |local: &Local| {
        used.insert(local.ty.innermost().to_string());
        authors.insert(local.name.clone());
    };
    function.parameters.iter().for_each(|&(local, _)| note(&function.locals[local]));
    glsl::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, _) = statement {
            note(&function.locals[*local]);
        }
    });
    glsl::each_expr(&function.body, &mut |node| match node {
        Expr::Global(name) | Expr::Call(name, _) | Expr::Builtin(name, _) => {
            used.extend([name.clone()])
        }
        Expr::Construct(ty, _) => used.extend([ty.innermost().to_string()]),
        _ => {}
    });
    let mut scopes = Scopes { locals: &mut function.locals, used, authors, visible: Vec::new() };
    function.parameters.iter().for_each(|&(local, _)| scopes.declare(local, "unused"));
    scopes.block(&function.body);
}

struct Scopes<'f> {
    locals: &'f mut [Local],
    used: HashSet<String>,
    /// The names that the author gave, which no changed or made-up name may take.
    authors: HashSet<String>,
    visible: Vec<String>,
}

impl Scopes<'_> {
    fn declare(&mut self, local: LocalId, fallback: &str) {
        let own = &self.locals[local].name;
        let mut wanted = legal(if own.is_empty() { fallback } else { own }, false);
        if self.used.contains(&wanted) && !wanted.ends_with('_') {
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
