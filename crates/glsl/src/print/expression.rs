//! Expressions, with the parentheses that meaning or clarity needs, wrapped where they are long.

use super::{INDENT, WIDTH, column, literal};
use crate::ast::{BinaryOp, Expr, Local, UnaryOp};

#[derive(Clone, Copy)]
pub struct Expressions<'f> {
    pub locals: &'f [Local],
    pub hex_literals: &'f [u32],
}

/// Text being written. With an indent, lines may be broken and carry on at that indent.
struct Page<'p> {
    text: &'p mut String,
    indent: Option<usize>,
}

impl Expressions<'_> {
    pub fn flat(&self, expression: &Expr) -> String {
        let mut text = String::new();
        self.write(&mut Page { text: &mut text, indent: None }, expression, 0);
        text
    }

    /// Indented lines that hold `before`, the expression and `after`.
    pub fn between(&self, before: &str, expression: &Expr, after: &str, indent: usize) -> String {
        let mut text = " ".repeat(indent) + before;
        self.operand(
            &mut Page { text: &mut text, indent: Some(indent) },
            expression,
            false,
            after.len(),
        );
        text + after
    }

    /// Writes on one line if that leaves `reserve` columns free, else broken a level further in.
    fn operand(&self, page: &mut Page, expression: &Expr, is_enclosed: bool, reserve: usize) {
        let (start, reserve) =
            (page.text.len() + usize::from(is_enclosed), reserve + usize::from(is_enclosed));
        page.text.extend(is_enclosed.then_some('('));
        self.write(&mut Page { text: page.text, indent: None }, expression, 0);
        if let Some(indent) = page.indent.filter(|_| column(page.text) + reserve > WIDTH) {
            page.text.truncate(start);
            self.write(
                &mut Page { text: page.text, indent: Some(indent + INDENT) },
                expression,
                reserve,
            );
        }
        page.text.extend(is_enclosed.then_some(')'));
    }

    /// Writes `lead` and an operand, on a new line if they do not fit on this one.
    fn piece(
        &self,
        page: &mut Page,
        gap: &str,
        lead: &str,
        expression: &Expr,
        is_enclosed: bool,
        reserve: usize,
    ) {
        let length =
            || gap.len() + lead.len() + self.flat(expression).len() + 2 * usize::from(is_enclosed);
        match page.indent {
            Some(indent) if column(page.text) + length() + reserve > WIDTH => {
                new_line(page.text, indent)
            }
            _ => page.text.push_str(gap),
        }
        page.text.push_str(lead);
        self.operand(page, expression, is_enclosed, reserve);
    }

    fn write(&self, page: &mut Page, expression: &Expr, reserve: usize) {
        match expression {
            Expr::Literal(value) => page.text.push_str(&literal::spell(*value, self.hex_literals)),
            Expr::Local(local) => page.text.push_str(&self.locals[*local].name),
            Expr::Global(name) => page.text.push_str(name),
            Expr::Call(name, arguments) | Expr::Builtin(name, arguments) => {
                self.call(page, name, arguments, reserve)
            }
            Expr::Construct(ty, arguments) => self.call(page, &ty.to_string(), arguments, reserve),
            Expr::Member(base, member) => self.postfix(page, base, &format!(".{member}"), reserve),
            Expr::Swizzle(base, components) => {
                let letters: String = components
                    .iter()
                    .map(|&component| char::from(b"xyzw"[usize::from(component)]))
                    .collect();
                self.postfix(page, base, &format!(".{letters}"), reserve);
            }
            Expr::Index(base, index) => {
                self.postfix(page, base, &format!("[{}]", self.flat(index)), reserve)
            }
            Expr::Unary(op, operand) => {
                page.text.push(match op {
                    UnaryOp::Negate => '-',
                    UnaryOp::Not => '!',
                    UnaryOp::Complement => '~',
                });
                self.inner(page, operand, !is_atom(operand), reserve);
            }
            Expr::Binary(op, left, right) => {
                match &**left {
                    // A chain of one precedence shares one indent.
                    Expr::Binary(inner, ..)
                        if inner.precedence() == op.precedence()
                            && !needs_parentheses(*op, left, false) =>
                    {
                        self.write(page, left, 0)
                    }
                    _ => self.operand(page, left, needs_parentheses(*op, left, false), 0),
                }
                self.piece(
                    page,
                    " ",
                    &format!("{} ", op.symbol()),
                    right,
                    needs_parentheses(*op, right, true),
                    reserve,
                );
            }
            Expr::Ternary(condition, chosen, otherwise) => {
                self.operand(page, condition, matches!(**condition, Expr::Ternary(..)), 0);
                for (mark, arm) in [("? ", chosen), (": ", otherwise)] {
                    match page.indent {
                        Some(indent) => new_line(page.text, indent),
                        None => page.text.push(' '),
                    }
                    page.text.push_str(mark);
                    self.operand(page, arm, matches!(**arm, Expr::Ternary(..)), reserve);
                }
            }
        }
    }

    /// An operand that is nearly all of its expression, and so takes no indent of its own.
    fn inner(&self, page: &mut Page, operand: &Expr, is_enclosed: bool, reserve: usize) {
        let indent = page.indent.map(|indent| indent - INDENT);
        self.operand(&mut Page { text: page.text, indent }, operand, is_enclosed, reserve);
    }

    fn postfix(&self, page: &mut Page, base: &Expr, suffix: &str, reserve: usize) {
        self.inner(
            page,
            base,
            !is_atom(base) || matches!(base, Expr::Literal(_)),
            reserve + suffix.len(),
        );
        page.text.push_str(suffix);
    }

    fn call(&self, page: &mut Page, name: &str, arguments: &[Expr], reserve: usize) {
        page.text.push_str(name);
        page.text.push('(');
        for (index, argument) in arguments.iter().enumerate() {
            let reserve = if index + 1 == arguments.len() { reserve + 1 } else { 1 };
            match page.indent {
                _ if arguments.len() == 1 => self.inner(page, argument, false, reserve),
                Some(indent) if index == 0 => {
                    new_line(page.text, indent);
                    self.operand(page, argument, false, reserve);
                }
                _ if index == 0 => self.operand(page, argument, false, reserve),
                _ => {
                    page.text.push(',');
                    self.piece(page, " ", "", argument, false, reserve);
                }
            }
        }
        page.text.push(')');
    }
}

fn new_line(text: &mut String, indent: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n(' ', indent));
}

fn is_atom(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(literal) => literal.value().is_sign_positive(),
        other => !matches!(other, Expr::Unary(..) | Expr::Binary(..) | Expr::Ternary(..)),
    }
}

fn needs_parentheses(op: BinaryOp, operand: &Expr, is_right: bool) -> bool {
    let Expr::Binary(inner, ..) = operand else { return matches!(operand, Expr::Ternary(..)) };
    // Floating-point operations do not associate, so a right operand keeps its grouping.
    let is_needed =
        inner.precedence() < op.precedence() || inner.precedence() == op.precedence() && is_right;
    let is_logic = |op| matches!(op, BinaryOp::And | BinaryOp::Or);
    let is_comparison = |op: BinaryOp| op.is_test() && !is_logic(op);
    // Few readers know these precedences by heart.
    let is_unclear = op != *inner && (op.is_bitwise() || is_logic(op) && is_logic(*inner))
        || is_comparison(op) && (is_comparison(*inner) || inner.is_shift());
    is_needed || is_unclear
}
