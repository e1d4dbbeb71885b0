//! A function's body.

use std::fmt::Write;

use ir::text::{INDENT, WHOLE_WIDTH, add_note};
use ir::{
    BinaryOp, Chained, Expr, Function, Literal, Local, Loop, Module, Stmt, SwitchCase, Typing,
};
use model::written::Note;

use super::expressions::phrase;

/// The body in its braces, as whole lines.
pub fn body(module: &Module, function: &Function) -> String {
    let typing = module.typing(&function.locals);
    let mut printer = Printer { text: String::new(), indent: 0, typing };
    printer.block(&function.body);
    printer.text
}

struct Printer<'f> {
    text: String,
    indent: usize,
    typing: Typing<'f>,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        let _ = writeln!(self.text, "{:1$}{line}", "", self.indent);
    }

    fn line_with(&mut self, before: &str, expression: &Expr, after: &str) {
        self.text += &phrase(self.typing, expression).between(before, after, self.indent);
        self.text.push('\n');
    }

    fn indented(&mut self, statements: &[Stmt]) {
        self.indent += INDENT;
        for (index, statement) in statements.iter().enumerate() {
            let start = self.text.len();
            self.statement(statement);
            if let [earlier @ .., Stmt::Note(Note::Joined)] = &statements[..index] {
                self.join(start, earlier.last(), statement);
            }
        }
        self.indent -= INDENT;
    }

    /// Moves the statement that was written at `start` onto the line before: a declaration onto
    /// one of its type, or a bare arm onto its header.
    fn join(&mut self, start: usize, previous: Option<&Stmt>, statement: &Stmt) -> Option<()> {
        let (before, line) = (self.text[..start].trim_end(), self.text[start..].trim());
        let last_line = before.lines().next_back()?;
        let (kept, added) = match (previous, statement) {
            (Some(Stmt::Declare(first, _)), Stmt::Declare(second, _)) => {
                let [first, second] = [first, second].map(|&local| &self.typing.locals[local]);
                let (_, declarator) = line.trim_start_matches("const ").split_once(' ')?;
                let is_alike = first.ty == second.ty && first.is_const == second.is_const;
                is_alike.then(|| (before.len() - 1, format!(", {declarator}\n")))?
            }
            (None, _) if last_line.ends_with(')') || last_line.ends_with("else") => {
                (before.len(), format!(" {line}\n"))
            }
            _ => return None,
        };
        if !line.contains('\n')
            && !last_line.contains("//")
            && last_line.len() + added.len() <= WHOLE_WIDTH
        {
            self.text.replace_range(kept.., &added);
        }
        Some(())
    }

    fn block(&mut self, mut statements: &[Stmt]) {
        if let [first @ Stmt::Note(Note::Beside { .. }), rest @ ..] = statements
            && !self.text.is_empty()
        {
            self.statement(first);
            statements = rest;
        }
        self.line("{");
        self.indented(statements);
        self.line("}");
    }

    /// A declaration, assignment or call, as the text before its expression and that expression.
    fn simple<'s>(&self, statement: &'s Stmt) -> (String, Option<&'s Expr>) {
        let flat = |target: &Expr| phrase(self.typing, target).flat();
        match statement {
            Stmt::Declare(local, value) => {
                let Local { name, ty, is_const } = &self.typing.locals[*local];
                let qualifier = if *is_const { "const " } else { "" };
                let declaration = self.typing.module.spelled(ty).declare(name);
                let equals = if value.is_some() { " = " } else { "" };
                (format!("{qualifier}{declaration}{equals}"), value.as_ref())
            }
            Stmt::Assign(
                target,
                Some(op @ (BinaryOp::Add | BinaryOp::Subtract)),
                Expr::Literal(Literal::Int(1) | Literal::Uint(1)),
            ) => (flat(target) + &op.symbol().repeat(2), None),
            Stmt::Assign(target, op, value) => {
                (format!("{} {}= ", flat(target), op.map_or("", BinaryOp::symbol)), Some(value))
            }
            Stmt::Return(None) => ("return".into(), None),
            Stmt::Return(value) => ("return ".into(), value.as_ref()),
            Stmt::Break => ("break".into(), None),
            Stmt::Continue => ("continue".into(), None),
            Stmt::Discard => ("discard".into(), None),
            other => (String::new(), other.expressions().next()),
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Note(note) => add_note(&mut self.text, note, self.indent),
            Stmt::If(condition, then, otherwise) => self.branch("if (", condition, then, otherwise),
            Stmt::Loop(looped) => self.looped(looped),
            Stmt::DoWhile(body, condition) => {
                self.line("do");
                self.block(body);
                self.line_with("while (", condition, ");");
            }
            Stmt::Switch(selector, cases) => {
                self.line_with("switch (", selector, ")");
                self.cases(cases);
            }
            other => match self.simple(other) {
                (before, Some(expression)) => self.line_with(&before, expression, ";"),
                (whole, None) => self.line(&(whole + ";")),
            },
        }
    }

    fn branch(&mut self, opening: &str, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        self.line_with(opening, condition, ")");
        let chained = ir::chained(otherwise);
        let is_bare =
            is_short(then) && (otherwise.is_empty() || chained.is_some() || is_short(otherwise));
        let arm = if is_bare { Self::indented } else { Self::block };
        arm(self, then);
        match chained {
            _ if otherwise.is_empty() => {}
            Some(Chained { above, condition, then, otherwise, beside }) => {
                above.iter().for_each(|note| self.statement(note));
                self.branch("else if (", condition, then, otherwise);
                beside.iter().for_each(|note| self.statement(note));
            }
            None => {
                self.line("else");
                arm(self, otherwise);
            }
        }
    }

    fn looped(&mut self, Loop { start, condition, step, body }: &Loop) {
        let clause = |statements: &[Stmt]| {
            let piece = |(index, statement): (usize, &Stmt)| {
                let (mut before, expression) = self.simple(statement);
                if let (1.., Stmt::Declare(local, Some(_))) = (index, statement) {
                    before = format!("{} = ", self.typing.locals[*local].name);
                }
                before + &expression.map(|it| phrase(self.typing, it).flat()).unwrap_or_default()
            };
            statements.iter().enumerate().map(piece).collect::<Vec<_>>().join(", ")
        };
        let before = format!("for ({}; ", clause(start));
        let after = format!("; {})", clause(step)).replace("; )", ";)");
        match condition {
            Some(condition) if start.is_empty() && step.is_empty() => {
                self.line_with("while (", condition, ")")
            }
            Some(condition) => self.line_with(&before, condition, &after),
            None => self.line(&format!("{}{after}", before.trim_end())),
        }
        self.block(body);
    }

    fn cases(&mut self, cases: &[SwitchCase]) {
        self.line("{");
        self.indent += INDENT;
        for SwitchCase { notes, labels, body } in cases {
            notes.iter().for_each(|note| add_note(&mut self.text, note, self.indent));
            for label in labels {
                match label {
                    Some(label) => self.line_with("case ", label, ":"),
                    None => self.line("default:"),
                }
            }
            match body.iter().any(|statement| matches!(statement, Stmt::Declare(..))) {
                true => self.block(body),
                false => self.indented(body),
            }
        }
        // ES wants a statement after the last label. Any other empty case falls through.
        if cases.last().is_some_and(|case| ir::last_code(&case.body).is_none()) {
            self.indented(&[Stmt::Break]);
        }
        self.indent -= INDENT;
        self.line("}");
    }
}

/// Whether a block needs no braces: it is one simple statement, with at most a comment beside it.
fn is_short(block: &[Stmt]) -> bool {
    let mut lines = block
        .iter()
        .filter(|statement| !matches!(statement, Stmt::Note(Note::Beside { .. } | Note::Joined)));
    let is_simple = |only: &Stmt| {
        only.blocks().next().is_none() && !matches!(only, Stmt::Declare(..) | Stmt::Note(_))
    };
    lines.next().is_some_and(is_simple) && lines.next().is_none()
}
