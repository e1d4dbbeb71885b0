//! Gives back the names of numbers that were macros or `case` labels, and the comments on locals.
//!
//! A literal is only ever replaced by a constant of its own type and value, so a wrong guess could
//! mislead a reader but not change a result. Where the source leaves doubt, nothing is replaced.

use glsl::{Expr, Function, Literal, Stmt};
use model::source::{self, ItemId, Spelling};

use crate::program::{Program, key_of, literal_of};

/// `may_use` says whether the function's part can see a constant.
pub fn name_numbers(
    program: &Program,
    function: &mut Function,
    declared: &source::Function,
    may_use: impl Fn(ItemId) -> bool,
) {
    let value = |spelling: &Spelling| match *spelling {
        Spelling::Number(number) => Some(literal_of(number)),
        Spelling::Constant(id) => match program.variables.get(&key_of(id))?.value {
            Some(Expr::Literal(literal)) => Some(literal),
            _ => None,
        },
    };
    let mut named: Vec<Literal> = Vec::new();
    for literal in declared
        .spellings
        .iter()
        .filter(|spelling| matches!(spelling, Spelling::Constant(_)))
        .filter_map(value)
    {
        named.extend((!named.contains(&literal)).then_some(literal));
    }
    for literal in named {
        let written: Vec<&Spelling> =
            declared.spellings.iter().filter(|spelling| value(spelling) == Some(literal)).collect();
        let mut found = Vec::new();
        collect(&mut function.body, literal, &mut found);
        // dxc makes up zeros and ones of its own, but hardly any other number.
        let is_only_name = written.iter().all(|spelling| *spelling == written[0])
            && literal.value() != 0.0
            && literal.value() != 1.0;
        if found.len() == written.len() || is_only_name {
            for (place, spelling) in found.into_iter().zip(written.into_iter().cycle()) {
                if let &Spelling::Constant(id) = spelling
                    && may_use(id)
                {
                    *place = Expr::Global(key_of(id));
                }
            }
        }
    }
}

/// Every place where the literal stands, in the order of the text.
fn collect<'b>(block: &'b mut [Stmt], literal: Literal, found: &mut Vec<&'b mut Expr>) {
    fn within<'e>(expression: &'e mut Expr, literal: Literal, found: &mut Vec<&'e mut Expr>) {
        if *expression == Expr::Literal(literal) {
            return found.push(expression);
        }
        expression.children_mut().for_each(|child| within(child, literal, found));
    }
    for statement in block {
        match statement {
            // This is `i++`.
            Stmt::Assign(target, Some(_), Expr::Literal(Literal::Int(1))) => {
                within(target, literal, found)
            }
            Stmt::If(condition, then, otherwise) => {
                within(condition, literal, found);
                [then, otherwise].into_iter().for_each(|arm| collect(arm, literal, found));
            }
            Stmt::Loop(looped) => {
                collect(&mut looped.start, literal, found);
                looped.condition.iter_mut().for_each(|condition| within(condition, literal, found));
                [&mut looped.step, &mut looped.body]
                    .into_iter()
                    .for_each(|inner| collect(inner, literal, found));
            }
            Stmt::DoWhile(body, condition) => {
                collect(body, literal, found);
                within(condition, literal, found);
            }
            Stmt::Switch(selector, cases) => {
                within(selector, literal, found);
                for case in cases {
                    case.labels
                        .iter_mut()
                        .flatten()
                        .for_each(|label| within(label, literal, found));
                    collect(&mut case.body, literal, found);
                }
            }
            simple => {
                simple.expressions_mut().for_each(|expression| within(expression, literal, found))
            }
        }
    }
}

pub fn comment_locals(function: &mut Function, declared: &source::Function) {
    let mut order = Vec::new();
    glsl::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, _) = statement {
            order.push(*local);
        }
    });
    for (name, _) in declared.local_comments.iter().filter(|(_, comment)| !comment.is_empty()) {
        let comments: Vec<&String> = declared
            .local_comments
            .iter()
            .filter(|entry| entry.0 == *name)
            .map(|entry| &entry.1)
            .collect();
        let locals: Vec<usize> =
            order.iter().copied().filter(|&local| function.locals[local].name == *name).collect();
        if locals.len() == comments.len() {
            locals
                .into_iter()
                .zip(comments)
                .for_each(|(local, comment)| function.locals[local].comment.clone_from(comment));
        }
    }
}
