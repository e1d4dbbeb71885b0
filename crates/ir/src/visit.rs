//! Walks over the tree.

use std::collections::HashMap;

use crate::{Block, Expr, Function, Local, Loop, Module, Stmt, SwitchCase, Type};

/// Defines the walks twice, for `&` and for `&mut`, since they differ only in their borrows.
macro_rules! walks {
    ($children:ident, $expressions:ident, $blocks:ident, $iter:ident, $($mutable:tt)?) => {
        impl Expr {
            /// The operands, in the order in which they are written.
            #[inline(always)]
            pub fn $children(&$($mutable)? self) -> impl Iterator<Item = &$($mutable)? Expr> {
                let (fields, list): ([Option<&$($mutable)? Expr>; 3], &$($mutable)? [Expr]) = match self {
                    Expr::Literal(_) | Expr::Local(_) | Expr::Global(_) => ([None, None, None], &$($mutable)? []),
                    Expr::Call(_, list) | Expr::Builtin(_, list) | Expr::Construct(_, list) => ([None, None, None], list),
                    Expr::Texture(call) => ([None, None, None], &$($mutable)? call.operands),
                    Expr::Convert(_, a) | Expr::Splat(_, a) | Expr::Unary(_, a) => ([Some(a), None, None], &$($mutable)? []),
                    Expr::Member(a, _) | Expr::Swizzle(a, _) | Expr::Worded(a, _) => ([Some(a), None, None], &$($mutable)? []),
                    Expr::Index(a, b) | Expr::Binary(_, a, b) => ([Some(a), Some(b), None], &$($mutable)? []),
                    Expr::Ternary(a, b, c) => ([Some(a), Some(b), Some(c)], &$($mutable)? []),
                };
                Children { fields, list: list.$iter() }
            }
        }

        impl Stmt {
            /// The statement's own expressions, not those in its blocks.
            #[inline(always)]
            pub fn $expressions(&$($mutable)? self) -> impl Iterator<Item = &$($mutable)? Expr> {
                let (fields, cases): (_, &$($mutable)? [SwitchCase]) = match self {
                    Stmt::Switch(selector, cases) => ([Some(selector), None, None], cases),
                    Stmt::Assign(target, _, value) => ([Some(target), Some(value), None], &$($mutable)? []),
                    Stmt::Evaluate(a) | Stmt::If(a, ..) | Stmt::DoWhile(_, a) | Stmt::Declare(_, Some(a))
                    | Stmt::Return(Some(a)) | Stmt::Loop(Loop { condition: Some(a), .. }) => ([Some(a), None, None], &$($mutable)? []),
                    _ => ([None, None, None], &$($mutable)? []),
                };
                Children { fields, list: cases.$iter().flat_map(|case| case.labels.$iter().flatten()) }
            }

            #[inline(always)]
            pub fn $blocks(&$($mutable)? self) -> impl Iterator<Item = &$($mutable)? Block> {
                let (fields, cases): (_, &$($mutable)? [SwitchCase]) = match self {
                    Stmt::If(_, then, otherwise) => ([Some(then), Some(otherwise), None], &$($mutable)? []),
                    Stmt::Loop(Loop { start, body, step, .. }) => ([Some(start), Some(body), Some(step)], &$($mutable)? []),
                    Stmt::DoWhile(body, _) => ([Some(body), None, None], &$($mutable)? []),
                    Stmt::Switch(_, cases) => ([None, None, None], cases),
                    _ => ([None, None, None], &$($mutable)? []),
                };
                Children { fields, list: cases.$iter().map(|case| &$($mutable)? case.body) }
            }
        }
    };
}

/// Up to three of a node's own fields, and then a list.
///
/// Walks are the link step's largest cost. Once this is inlined, a `for_each` is one `match` on the
/// node, which a chain of the standard adapters does not become.
struct Children<E, L> {
    fields: [Option<E>; 3],
    list: L,
}

impl<E, L: Iterator<Item = E>> Iterator for Children<E, L> {
    type Item = E;

    fn next(&mut self) -> Option<E> {
        let [first, second, third] = &mut self.fields;
        first.take().or_else(|| second.take()).or_else(|| third.take()).or_else(|| self.list.next())
    }

    #[inline(always)]
    fn for_each<F: FnMut(E)>(self, mut visit: F) {
        let [first, second, third] = self.fields;
        first.map(&mut visit);
        second.map(&mut visit);
        third.map(&mut visit);
        self.list.for_each(visit);
    }
}

walks!(children, expressions, blocks, iter,);
walks!(children_mut, expressions_mut, blocks_mut, iter_mut, mut);

impl Expr {
    /// Visits the expression, then all inside it.
    pub fn each<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.children().for_each(|child| child.each(visit));
    }

    /// Visits all inside the expression, then the expression.
    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.children_mut().for_each(|child| child.each_mut(visit));
        visit(self);
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        let mut found = test(self);
        self.children().for_each(|child| found = found || child.any(test));
        found
    }

    /// Applies `edit` to the type that this one node spells, if it is written as `type(parts)`.
    fn edit_own_type(&mut self, edit: &mut impl FnMut(&mut Type)) {
        if let Expr::Construct(ty, _) | Expr::Convert(ty, _) | Expr::Splat(ty, _) = self {
            edit(ty);
        }
    }

    pub fn depth(&self) -> usize {
        1 + self.children().map(Expr::depth).max().unwrap_or(0)
    }
}

impl Module {
    /// Applies `edit` to every type that the module spells.
    pub fn each_type_mut(&mut self, edit: &mut impl FnMut(&mut Type)) {
        self.functions.values_mut().for_each(|function| function.each_type_mut(edit));
        for member in self.structs.values_mut().flat_map(|found| &mut found.members) {
            edit(&mut member.ty);
        }
        for global in self.globals.values_mut() {
            edit(&mut global.ty);
            if let Some(value) = &mut global.value {
                value.each_mut(&mut |node| node.edit_own_type(edit));
            }
        }
    }
}

impl Function {
    /// Applies `edit` to every type that the function spells.
    pub fn each_type_mut(&mut self, edit: &mut impl FnMut(&mut Type)) {
        edit(&mut self.result);
        self.locals.iter_mut().for_each(|local| edit(&mut local.ty));
        each_expr_mut(&mut self.body, &mut |node| node.edit_own_type(edit));
        self.defaults.iter_mut().for_each(|value| value.each_mut(&mut |it| it.edit_own_type(edit)));
    }
}

/// Visits each statement, then those inside it.
pub fn each_stmt<'s>(block: &'s [Stmt], visit: &mut impl FnMut(&'s Stmt)) {
    for statement in block {
        visit(statement);
        statement.blocks().for_each(|inner| each_stmt(inner, visit));
    }
}

pub fn each_expr<'s>(block: &'s [Stmt], visit: &mut impl FnMut(&'s Expr)) {
    each_stmt(block, &mut |statement| {
        statement.expressions().for_each(|expression| expression.each(visit))
    });
}

/// Visits every expression, operands first.
pub fn each_expr_mut(block: &mut [Stmt], visit: &mut impl FnMut(&mut Expr)) {
    for statement in block {
        statement.expressions_mut().for_each(|expression| expression.each_mut(visit));
        statement.blocks_mut().for_each(|inner| each_expr_mut(inner, visit));
    }
}

/// Visits every block, inner ones first.
pub fn each_block_mut(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for statement in block.iter_mut() {
        statement.blocks_mut().for_each(|inner| each_block_mut(inner, visit));
    }
    visit(block);
}

/// Visits each statement's position, inner blocks first and from the last to the first. So a visit
/// may add or remove statements there and after it.
pub fn each_position_backwards(body: &mut Block, mut visit: impl FnMut(&mut Block, usize)) {
    each_block_mut(body, &mut |block| (0..block.len()).rev().for_each(|index| visit(block, index)));
}

/// Copies a block within one function. Each local that the block declares gets a new id in the copy.
pub fn copy_with_own_locals(block: &[Stmt], locals: &mut Vec<Local>) -> Block {
    let (mut copy, mut renumbered) = (block.to_vec(), HashMap::new());
    each_block_mut(&mut copy, &mut |block| {
        for statement in block {
            if let Stmt::Declare(local, _) = statement {
                renumbered.insert(*local, locals.len());
                locals.push(locals[*local].clone());
                *local = locals.len() - 1;
            }
        }
    });
    each_expr_mut(&mut copy, &mut |node| {
        if let Expr::Local(local) = node {
            *local = renumbered.get(local).copied().unwrap_or(*local);
        }
    });
    copy
}
