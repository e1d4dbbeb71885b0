//! Gives tidied code its author's words: comments, blank lines, spellings and the names of macros.
//!
//! It walks the tree beside [`model::written`], pairing statements and then operands. A pairing
//! never justifies a change. Each change is valid by itself, for the tree that it is made in, and a
//! constant is only replaced by one that evaluates to the same bits. So a wrong pairing can put a
//! comment in the wrong place, and cannot change a value.

mod blocks;
mod constants;
mod constructors;
mod expansions;
mod likeness;
mod operands;
mod pairing;
mod statements;

use std::collections::{HashMap, HashSet};

use ir::{Expr, Forms, Function, GlobalId, Local, LocalId, Origin, Program, Stmt, Typing};
use model::source::ItemId;
use model::written::{Statement, Term};

use likeness::Fingerprint;

/// The constants that some code may name in place of their values.
pub trait Constants {
    /// The global for a macro or a constant.
    fn of_item(&self, item: ItemId) -> Option<GlobalId>;
    /// The library's only constant of that name.
    fn named(&self, name: &str) -> Option<GlobalId>;
}

/// Puts the author's words back into `function`. `written` is the source of its body.
pub fn restore(
    program: &Program,
    function: &mut Function,
    written: &[Statement],
    constants: &dyn Constants,
    forms: Forms,
) {
    let mut words = Words {
        program,
        locals: &function.locals,
        constants,
        forms,
        temporaries: HashMap::new(),
        deferred: HashMap::new(),
        placed: HashSet::new(),
        may_break: true,
    };
    ir::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, Some(value)) = statement
            && function.locals[*local].is_temporary()
        {
            words.temporaries.insert(*local, words.fingerprint(value));
        }
    });
    words.block(&mut function.body, written);
}

struct Words<'w> {
    program: &'w Program<'w>,
    locals: &'w [Local],
    constants: &'w dyn Constants,
    forms: Forms,
    /// The fingerprint of each temporary's first value.
    temporaries: HashMap<LocalId, Fingerprint>,
    /// The term for which a temporary was found, until its declaration is reached.
    deferred: HashMap<LocalId, &'w Term>,
    /// The terms whose comments have found their place.
    placed: HashSet<*const Term>,
    /// Whether the expression at hand may be printed on several lines.
    may_break: bool,
}

impl<'w> Words<'w> {
    fn typing(&self) -> Typing<'w> {
        self.program.module.typing(self.locals)
    }

    /// What the source calls a global.
    fn global_name(&self, id: GlobalId) -> &'w str {
        match self.program.origin(id) {
            Origin::Item(item, _) | Origin::Piece(item, _) => &self.program.item(*item).name,
            Origin::StaticLocal { name, .. } => name,
            _ => "",
        }
    }

    /// Runs `visit` on code that is printed on one line.
    fn on_one_line(&mut self, visit: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.may_break, false);
        visit(self);
        self.may_break = before;
    }
}

/// Whether evaluating the expression twice, or not at all, is the same as once.
fn is_repeatable(expression: &Expr) -> bool {
    !expression.any(&|node| match node {
        Expr::Call(..) => true,
        Expr::Builtin(builtin, _) => !builtin.outputs().is_empty() || builtin.is_collective(),
        _ => false,
    })
}

/// The components that a member's name selects, if it could be a swizzle, and whether it is a colour's.
fn swizzle_of(letters: &str) -> Option<(Vec<u8>, bool)> {
    let within = |set: &str| {
        letters.chars().map(|letter| Some(set.find(letter)? as u8)).collect::<Option<Vec<u8>>>()
    };
    let found = within("xyzw").map(|components| (components, false));
    found
        .or_else(|| within("rgba").map(|components| (components, true)))
        .filter(|_| letters.len() <= 4)
}

/// A vector's components one by one, where that repeats nothing but reads.
fn components(expression: &Expr, typing: Typing) -> Option<Vec<Expr>> {
    let width = typing.of(expression).width()?;
    match expression {
        _ if width == 1 => Some(vec![expression.clone()]),
        Expr::Construct(_, parts) => {
            let parts = parts.iter().map(|part| components(part, typing));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ if !is_repeatable(expression) => None,
        Expr::Splat(_, value) => Some(vec![(**value).clone(); usize::from(width)]),
        Expr::Swizzle(base, chosen) => {
            Some(chosen.iter().map(|&component| base.clone().swizzled([component])).collect())
        }
        Expr::Local(_) | Expr::Global(_) | Expr::Member(..) | Expr::Index(..) => {
            Some((0..width).map(|component| expression.clone().swizzled([component])).collect())
        }
        _ => None,
    }
}
