//! Makes statements of what an expression of WGSL cannot say: a choice that must be lazy, and an
//! output that is not a whole local, which is copied in and out.
//!
//! The order within a statement cannot be seen, so any part that is always evaluated may go first.

use ir::{
    BinaryOp, Block, Builtin, Expr, Function, Local, Loop, Module, Origin, Program, Stmt, Type,
    Typing,
};

use super::{loops, textures};

/// A chain of more choices than this reads better as `else if`s than as nested calls of `select`.
const SELECT_LIMIT: usize = 12;

pub fn run(program: &Program, function: &mut Function) {
    let mut hoister = Hoister { program, module: &program.module, locals: &mut function.locals };
    function.body = hoister.block(std::mem::take(&mut function.body));
}

struct Hoister<'h> {
    program: &'h Program<'h>,
    module: &'h Module,
    locals: &'h mut Vec<Local>,
}

impl Hoister<'_> {
    fn typing(&self) -> Typing<'_> {
        self.module.typing(self.locals)
    }

    /// Whether this node, leaving aside its operands' own needs, cannot stay as it is.
    fn needs_statement(&self, node: &Expr) -> bool {
        match node {
            Expr::Ternary(condition, chosen, otherwise) => {
                let is_in_the_way = |arm: &Expr| {
                    arm.any(&|inner| !self.is_harmless(inner))
                        || self.module.access(condition).conflicts_with(&self.module.access(arm))
                };
                is_long_chain(node)
                    || !self.is_harmless(node)
                    || is_in_the_way(chosen)
                    || is_in_the_way(otherwise)
            }
            Expr::Builtin(Builtin::Select, _) => !self.is_harmless(node),
            Expr::Call(..) => {
                self.module.outputs(node).any(|(_, output)| !matches!(output, Expr::Local(_)))
            }
            Expr::Texture(read) => textures::must_keep_coordinate(self.typing(), read),
            _ => false,
        }
    }

    /// Whether `select` may evaluate this node where its value is not wanted. A call may be slow
    /// or never end, and an index out of bounds may end the invocation.
    fn is_harmless(&self, node: &Expr) -> bool {
        match node {
            Expr::Ternary(..) | Expr::Builtin(Builtin::Select, _) => {
                self.typing().of(node).width().is_some()
            }
            Expr::Call(id, _) => {
                matches!(self.program.origin(*id), Origin::Helper { .. })
                    && self.module.outputs(node).next().is_none()
            }
            Expr::Builtin(builtin, _) => !builtin.is_collective(),
            Expr::Global(_) => self.module.place(node) != Some(ir::Place::Memory),
            Expr::Index(_, index) => crate::constants::is_constant(self.module, index),
            Expr::Texture(_) => false,
            _ => true,
        }
    }

    fn holds_statement(&self, expression: &Expr) -> bool {
        expression.any(&|node| self.needs_statement(node))
    }

    fn block(&mut self, block: Block) -> Block {
        let mut done = Vec::with_capacity(block.len());
        block.into_iter().for_each(|statement| self.statement(statement, &mut done));
        done
    }

    fn statement(&mut self, mut statement: Stmt, done: &mut Block) {
        if !statement.expressions().any(|expression| self.holds_statement(expression)) {
            for inner in statement.blocks_mut() {
                *inner = self.block(std::mem::take(inner));
            }
            return done.push(statement);
        }
        let rewritten = match statement {
            Stmt::Return(Some(value)) if self.is_branch(&value) => {
                let (arms, last) = take_apart(value);
                let returning = |arm| Stmt::Return(Some(arm));
                let early =
                    |(condition, arm)| Stmt::If(condition, vec![returning(arm)], Vec::new());
                arms.into_iter().map(early).chain([returning(last)]).collect()
            }
            Stmt::Declare(local, Some(value)) if self.is_branch(&value) => {
                let assign = |arm| Stmt::Assign(Expr::Local(local), None, arm);
                vec![Stmt::Declare(local, None), branch(value, assign)]
            }
            Stmt::Assign(target, op, value)
                if self.is_branch(&value) && super::is_cheap(&target) =>
            {
                vec![branch(value, |arm| Stmt::Assign(target.clone(), op, arm))]
            }
            Stmt::Declare(local, Some(Expr::Binary(op, left, right)))
                if op.is_logical() && self.holds_statement(&right) =>
            {
                let mut is_open = Expr::Local(local);
                if op == BinaryOp::Or {
                    is_open = ir::negate(is_open, self.typing());
                }
                let finish = vec![Stmt::Assign(Expr::Local(local), None, *right)];
                vec![Stmt::Declare(local, Some(*left)), Stmt::If(is_open, finish, Vec::new())]
            }
            Stmt::Loop(mut looped) => {
                let condition = looped.condition.take().expect("it is the loop's one expression");
                looped.body.insert(0, loops::break_unless(self.typing(), condition));
                vec![Stmt::Loop(looped)]
            }
            Stmt::DoWhile(body, condition) => {
                let again = self.locals.len();
                self.locals.push(Local::new("again", Type::BOOL));
                let start = vec![Stmt::Declare(again, Some(Expr::bool(true)))];
                let step = vec![Stmt::Assign(Expr::Local(again), None, condition)];
                vec![Stmt::Loop(Loop { start, condition: Some(Expr::Local(again)), step, body })]
            }
            Stmt::Evaluate(ref mut call @ Expr::Call(..))
            | Stmt::Declare(_, Some(ref mut call @ Expr::Call(..))) => {
                call.children_mut().for_each(|argument| self.hoist(argument, done));
                let copies_out = self.copy_in(call, done);
                [vec![statement], copies_out].concat()
            }
            _ => {
                statement.expressions_mut().for_each(|expression| self.hoist(expression, done));
                vec![statement]
            }
        };
        rewritten.into_iter().for_each(|statement| self.statement(statement, done));
    }

    fn is_branch(&self, value: &Expr) -> bool {
        matches!(value, Expr::Ternary(..)) && self.needs_statement(value)
    }

    /// Adds to `done` what must come before the expression, and leaves it needing nothing more.
    fn hoist(&mut self, expression: &mut Expr, done: &mut Block) {
        let is_lazy = match &*expression {
            Expr::Binary(op, _, right) => op.is_logical() && self.holds_statement(right),
            other => self.is_branch(other),
        };
        if is_lazy {
            return self.keep(expression, done);
        }
        expression.children_mut().for_each(|operand| self.hoist(operand, done));
        if !self.needs_statement(expression) {
            return;
        }
        match expression {
            Expr::Texture(read) => self.keep(textures::coordinate_mut(read), done),
            // WGSL's `select` takes no matrices, so a choice between two becomes a `?:`. Both are
            // still evaluated.
            Expr::Builtin(Builtin::Select, operands) => {
                operands.iter_mut().for_each(|operand| self.keep(operand, done));
                let [otherwise, chosen, condition] = [0, 1, 2].map(|index| operands[index].take());
                *expression = Expr::ternary(condition, chosen, otherwise);
                self.keep(expression, done);
            }
            _ => self.keep(expression, done),
        }
    }

    /// Replaces the expression with a temporary that holds its value.
    fn keep(&mut self, expression: &mut Expr, done: &mut Block) {
        if !super::is_cheap(expression) {
            let ty = self.typing().of(expression);
            let declaration = expression.keep_in_temporary(self.locals, ty);
            self.statement(declaration, done);
        }
    }

    /// Passes outputs through locals. WGSL cannot point at a component, nor at a global as at a local, and
    /// naga crashes on a pointer to a member or an element. Returns the statements that copy them back.
    fn copy_in(&mut self, call: &mut Expr, done: &mut Block) -> Block {
        let outputs = self.module.output_positions(call);
        let (module, access, mut copies_out) = (self.module, self.module.access(call), Vec::new());
        let is_disturbed = |index: &Expr| module.access(index).conflicts_with(&access);
        for (index, argument) in call.children_mut().enumerate() {
            if outputs.contains(&index) && !matches!(argument, Expr::Local(_)) {
                // An output is the element that its indices mean before the call.
                ir::pin_indices(module, self.locals, argument, done, &is_disturbed);
                let (path, ty) = (argument.clone(), self.typing().of(argument));
                done.push(argument.keep_in_temporary(self.locals, ty));
                copies_out.push(Stmt::Assign(path, None, argument.clone()));
            }
        }
        copies_out
    }
}

fn is_long_chain(choice: &Expr) -> bool {
    let mut chain = std::iter::successors(Some(choice), |link| match link.plain() {
        Expr::Ternary(_, _, otherwise) => Some(otherwise),
        _ => None,
    });
    chain.nth(SELECT_LIMIT + 1).is_some()
}

/// The conditions of a `?:` with their arms, and what is left if none holds. Only a long chain is
/// taken apart beyond its first choice.
fn take_apart(mut choice: Expr) -> (Vec<(Expr, Expr)>, Expr) {
    let (is_long, mut arms) = (is_long_chain(&choice), Vec::new());
    loop {
        choice = match choice {
            Expr::Ternary(condition, chosen, otherwise) if is_long || arms.is_empty() => {
                arms.push((*condition, *chosen));
                *otherwise
            }
            Expr::Worded(inner, _) if is_long && matches!(inner.plain(), Expr::Ternary(..)) => {
                *inner
            }
            last => return (arms, last),
        };
    }
}

/// An `if` that gives the chosen arm of a `?:` to `deliver`.
fn branch(choice: Expr, deliver: impl Fn(Expr) -> Stmt) -> Stmt {
    let (arms, last) = take_apart(choice);
    arms.into_iter().rfold(deliver(last), |otherwise, (condition, arm)| {
        Stmt::If(condition, vec![deliver(arm)], vec![otherwise])
    })
}
