//! Statements, laid out as WGSL's authors do.

use std::collections::HashSet;
use std::fmt::Write;

use ir::text::{INDENT, Phrase, add_note};
use ir::{BinaryOp, Chained, Expr, Literal, LocalId, Loop, Stmt, SwitchCase};

use super::expression::{Expressions, prefix};

pub struct Printer<'p> {
    pub text: String,
    pub indent: usize,
    pub expressions: Expressions<'p>,
    /// The locals that are assigned after their declaration.
    pub assigned: &'p HashSet<LocalId>,
}

impl<'p> Printer<'p> {
    pub fn line(&mut self, line: &str) {
        let _ = writeln!(self.text, "{:1$}{line}", "", self.indent);
    }

    fn line_with(&mut self, before: &str, phrase: &Phrase, after: &str) {
        self.text += &phrase.between(before, after, self.indent);
        self.text.push('\n');
    }

    pub fn statements(&mut self, statements: &'p [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn indented(&mut self, statements: &'p [Stmt]) {
        self.indent += INDENT;
        self.statements(statements);
        self.indent -= INDENT;
    }

    fn statement(&mut self, statement: &'p Stmt) {
        match statement {
            _ if super::collective::is_in_head(statement) => {}
            Stmt::Note(note) => add_note(&mut self.text, note, self.indent),
            Stmt::If(condition, then, otherwise) => self.branch("if ", condition, then, otherwise),
            Stmt::Loop(looped) => self.looped(looped),
            Stmt::DoWhile(body, condition) => {
                let stop = prefix("!", self.expressions.phrase(condition));
                self.continuing(body, |printer| printer.line_with("break if ", &stop, ";"));
            }
            Stmt::Switch(selector, cases) => {
                self.line_with("switch ", &self.expressions.inferred(selector), " {");
                self.indent += INDENT;
                self.cases(cases);
                self.indent -= INDENT;
                self.line("}");
            }
            other => match self.simple(other) {
                (before, Some(phrase)) => self.line_with(&before, &phrase, ";"),
                (whole, None) => self.line(&(whole + ";")),
            },
        }
    }

    /// A statement without blocks, as the text before its expression and that expression.
    fn simple(&self, statement: &'p Stmt) -> (String, Option<Phrase<'p>>) {
        let expressions = self.expressions;
        let flat = |target: &'p Expr| expressions.phrase(target).flat();
        let may_stand_alone = |value: &Expr| match value {
            Expr::Builtin(it, _) => {
                it.is_atomic() || expressions.typing.of(value) == ir::Type::Void
            }
            other => matches!(other, Expr::Call(..)),
        };
        match statement {
            Stmt::Declare(local, None) => {
                let local = &expressions.typing.locals[*local];
                (format!("var {}: {}", local.name, expressions.type_name(&local.ty)), None)
            }
            Stmt::Declare(local, Some(value)) => {
                let keyword = if self.assigned.contains(local) { "var" } else { "let" };
                let name = &expressions.typing.locals[*local].name;
                (format!("{keyword} {name} = "), Some(expressions.inferred(value)))
            }
            Stmt::Assign(
                target,
                Some(op @ (BinaryOp::Add | BinaryOp::Subtract)),
                Expr::Literal(Literal::Int(1) | Literal::Uint(1)),
            ) if expressions.typing.of(target).width() == Some(1) => {
                let is_pointed_at =
                    matches!(target, Expr::Local(local) if expressions.pointers.contains(local));
                let target =
                    if is_pointed_at { format!("({})", flat(target)) } else { flat(target) };
                (target + &op.symbol().repeat(2), None)
            }
            Stmt::Assign(target, Some(op), value) => (
                format!("{} {}= ", flat(target), op.symbol()),
                Some(expressions.right_operand(*op, value)),
            ),
            Stmt::Assign(target, None, value) => {
                (flat(target) + " = ", Some(expressions.phrase(value)))
            }
            Stmt::Evaluate(call) if may_stand_alone(call) => {
                (String::new(), Some(expressions.phrase(call)))
            }
            Stmt::Evaluate(value) => ("_ = ".into(), Some(expressions.inferred(value))),
            Stmt::Return(Some(value)) => ("return ".into(), Some(expressions.phrase(value))),
            Stmt::Return(None) => ("return".into(), None),
            Stmt::Break => ("break".into(), None),
            Stmt::Continue => ("continue".into(), None),
            Stmt::Discard => ("discard".into(), None),
            Stmt::If(..) | Stmt::Loop(_) | Stmt::DoWhile(..) | Stmt::Switch(..) | Stmt::Note(_) => {
                unreachable!("lowering leaves no block in a loop's header")
            }
        }
    }

    fn branch(
        &mut self,
        opening: &str,
        condition: &'p Expr,
        then: &'p [Stmt],
        otherwise: &'p [Stmt],
    ) {
        self.line_with(opening, &self.expressions.phrase(condition), " {");
        self.indented(then);
        match ir::chained(otherwise) {
            Some(Chained { above, condition, then, otherwise, beside }) => {
                self.statements(above);
                self.branch("} else if ", condition, then, otherwise);
                return self.statements(beside);
            }
            None if otherwise.is_empty() => {}
            None => {
                self.line("} else {");
                self.indented(otherwise);
            }
        }
        self.line("}");
    }

    fn looped(&mut self, looped: &'p Loop) {
        let Loop { start, condition, step, body } = looped;
        if !crate::lower::loops::fits_header(step) {
            return self.continuing(body, |printer| printer.statements(step));
        }
        let clause = |statements: &'p [Stmt]| {
            let (before, phrase) =
                statements.first().map(|only| self.simple(only)).unwrap_or_default();
            before + &phrase.map(|phrase| phrase.flat()).unwrap_or_default()
        };
        let before = format!("for ({}; ", clause(start));
        let after = format!("; {}) {{", clause(step)).replace("; )", ";)");
        let condition = condition.as_ref().map(|condition| self.expressions.phrase(condition));
        match (condition, start.is_empty() && step.is_empty()) {
            (Some(condition), true) => self.line_with("while ", &condition, " {"),
            (Some(condition), false) => self.line_with(&before, &condition, &after),
            (None, true) if ir::leaves_by(body, &Stmt::Break) => self.line("loop {"),
            // WGSL rejects a `loop` that nothing leaves, and warns of the `return` after one that only returns.
            (None, true) => self.line("while true {"),
            (None, false) => self.line(&format!("{before}true{after}")),
        }
        self.indented(body);
        self.line("}");
    }

    /// A `loop` whose `continuing` block is what `finish` writes.
    fn continuing(&mut self, body: &'p [Stmt], finish: impl FnOnce(&mut Self)) {
        self.line("loop {");
        self.indented(body);
        self.indent += INDENT;
        self.line("continuing {");
        self.indent += INDENT;
        finish(self);
        self.indent -= INDENT;
        self.line("}");
        self.indent -= INDENT;
        self.line("}");
    }

    fn cases(&mut self, cases: &'p [SwitchCase]) {
        for SwitchCase { notes, labels, body } in cases {
            notes.iter().for_each(|note| add_note(&mut self.text, note, self.indent));
            let spell = |label: &'p Option<Expr>| match label {
                Some(label) => self.expressions.phrase(label).flat(),
                None => "default".to_owned(),
            };
            let head = match &labels[..] {
                [None] => "default".to_owned(),
                _ => format!("case {}", labels.iter().map(spell).collect::<Vec<_>>().join(", ")),
            };
            // No case of WGSL falls through.
            let end = body.iter().rposition(|statement| !matches!(statement, Stmt::Note(_)));
            let (code, notes) = match end.filter(|&end| body[end] == Stmt::Break) {
                Some(end) => (&body[..end], &body[end + 1..]),
                None => (&body[..], &[][..]),
            };
            if code.is_empty() && notes.is_empty() {
                self.line(&format!("{head}: {{}}"));
                continue;
            }
            self.line(&format!("{head}: {{"));
            self.indented(code);
            self.indented(notes);
            self.line("}");
        }
        if !cases.iter().any(|case| case.labels.contains(&None)) {
            self.line("default: {}");
        }
    }
}
