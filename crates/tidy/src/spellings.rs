//! Gives back the names of numbers that were macros or `case` labels, and the comments on locals.
//!
//! A literal is only ever replaced by a constant of its own type and value, so a wrong guess could
//! mislead a reader but not change a result. Where the source leaves doubt, nothing is replaced.

use ir::{Expr, Function, Literal, Program, Stmt};
use model::source::{self, ItemId, Setting, Spelling};

/// `may_use` says whether the function's part can see a constant.
pub fn name_numbers(
    program: &Program,
    function: &mut Function,
    declared: &source::Function,
    may_use: impl Fn(ItemId) -> bool,
) {
    let value = |spelling: &Spelling| match *spelling {
        Spelling::Number(number) => Some(number.into()),
        Spelling::Constant(id) => match program.module[program.global_of(id)?].value {
            Some(Expr::Literal(literal)) => Some(literal),
            _ => None,
        },
    };
    let mut named: Vec<(Setting, Literal)> = Vec::new();
    for (setting, spelling) in
        declared.spellings.iter().filter(|entry| matches!(entry.1, Spelling::Constant(_)))
    {
        let sought = value(spelling).map(|literal| (*setting, literal));
        named.extend(sought.filter(|sought| !named.contains(sought)));
    }
    for (setting, literal) in named {
        let written = declared
            .spellings
            .iter()
            .filter(|entry| entry.0 == setting && value(&entry.1) == Some(literal));
        let written: Vec<Spelling> = written.map(|entry| entry.1).collect();
        let mut search = Search { setting, literal, found: Vec::new() };
        search.block(&mut function.body);
        // dxc makes up zeros and ones of its own, but hardly any other number.
        let is_only_name = written.iter().all(|spelling| *spelling == written[0])
            && literal.value() != 0.0
            && literal.value() != 1.0;
        if search.found.len() == written.len() || is_only_name {
            for (place, spelling) in search.found.into_iter().zip(written.into_iter().cycle()) {
                if let Spelling::Constant(id) = spelling
                    && let Some(constant) = program.global_of(id).filter(|_| may_use(id))
                {
                    *place = Expr::Global(constant);
                }
            }
        }
    }
}

/// Finds every place where a literal stands in a setting, in the order of the text.
struct Search<'b> {
    setting: Setting,
    literal: Literal,
    found: Vec<&'b mut Expr>,
}

impl<'b> Search<'b> {
    fn within(&mut self, expression: &'b mut Expr, setting: Setting) {
        if *expression == Expr::Literal(self.literal) {
            return self.found.extend((setting == self.setting).then_some(expression));
        }
        let is_comparison = matches!(expression, Expr::Binary(op, ..) if op.is_test());
        for (position, child) in expression.children_mut().enumerate() {
            self.within(
                child,
                if is_comparison && position == 1 { Setting::Compared } else { Setting::Other },
            );
        }
    }

    fn expression(&mut self, expression: &'b mut Expr) {
        self.within(expression, Setting::Other);
    }

    fn block(&mut self, block: &'b mut [Stmt]) {
        for statement in block {
            match statement {
                // This is `i++`.
                Stmt::Assign(
                    target,
                    Some(_),
                    Expr::Literal(Literal::Int(1) | Literal::Uint(1)),
                ) => self.expression(target),
                Stmt::If(condition, then, otherwise) => {
                    self.expression(condition);
                    self.block(then);
                    self.block(otherwise);
                }
                Stmt::Loop(looped) => {
                    self.block(&mut looped.start);
                    looped.condition.iter_mut().for_each(|condition| self.expression(condition));
                    self.block(&mut looped.step);
                    self.block(&mut looped.body);
                }
                Stmt::DoWhile(body, condition) => {
                    self.block(body);
                    self.expression(condition);
                }
                Stmt::Switch(selector, cases) => {
                    self.expression(selector);
                    for case in cases {
                        case.labels
                            .iter_mut()
                            .flatten()
                            .for_each(|label| self.within(label, Setting::CaseLabel));
                        self.block(&mut case.body);
                    }
                }
                simple => {
                    simple.expressions_mut().for_each(|expression| self.expression(expression))
                }
            }
        }
    }
}

pub fn comment_locals(function: &mut Function, declared: &source::Function) {
    let mut order = Vec::new();
    ir::each_stmt(&function.body, &mut |statement| {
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
