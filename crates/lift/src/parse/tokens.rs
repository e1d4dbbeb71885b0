//! The tokens of SPIRV-Cross's GLSL, and a place in them. Comments and directives are skipped.

use ir::Literal;
use logos::Logos;

use super::{Parsed, SyntaxError};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"(//|#)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Class {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"(0x[0-9a-fA-F]+|[0-9]+)u?")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Float,
    #[regex(r"(<<|>>|[-+*/%&|^<>=!])=?|&&|\|\||\+\+|--|[~?:;,.(){}\[\]]")]
    Mark,
}

struct Token<'t> {
    /// The token's class, or None for a character that starts no token.
    class: Option<Class>,
    text: &'t str,
    offset: usize,
}

pub struct Tokens<'t> {
    text: &'t str,
    all: Vec<Token<'t>>,
    pub next: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        let mut all = Vec::with_capacity(text.len() / 2);
        for (class, span) in Class::lexer(text).spanned() {
            all.push(Token { class: class.ok(), offset: span.start, text: &text[span] });
        }
        Tokens { text, all, next: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.next >= self.all.len()
    }

    /// The next token's text, or nothing at the end.
    pub fn peek(&self) -> &'t str {
        self.all.get(self.next).map_or("", |token| token.text)
    }

    pub fn class(&self, ahead: usize) -> Option<Class> {
        self.all.get(self.next + ahead)?.class
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek() == text;
        self.next += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self) -> Parsed<&'t str> {
        if self.class(0) != Some(Class::Word) {
            return Err(self.expected("a name"));
        }
        self.next += 1;
        Ok(self.all[self.next - 1].text)
    }

    pub fn number(&mut self) -> Parsed<Literal> {
        let text = self.peek();
        let literal = match self.class(0) {
            Some(Class::Float) => text.parse().ok().map(Literal::Float),
            Some(Class::Integer) => integer(text),
            _ => None,
        };
        let literal = literal.ok_or_else(|| self.expected("a number"))?;
        self.next += 1;
        Ok(literal)
    }

    /// Passes the braces that open here, and all between them.
    pub fn skip_braces(&mut self) -> Parsed<()> {
        self.expect("{")?;
        let mut depth = 1;
        while depth > 0 {
            match self.peek() {
                "" => return Err(self.expected("`}`")),
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            self.next += 1;
        }
        Ok(())
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        self.error(format!("expected {what}, at `{}`", self.peek()))
    }

    pub fn error(&self, problem: impl ToString) -> SyntaxError {
        let offset = self.all.get(self.next).map_or(self.text.len(), |token| token.offset);
        SyntaxError {
            line: self.text[..offset].matches('\n').count() + 1,
            problem: problem.to_string(),
        }
    }
}

fn integer(text: &str) -> Option<Literal> {
    let digits = text.trim_end_matches('u');
    let value = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?,
        None => digits.parse().ok()?,
    };
    Some(if text.ends_with('u') { Literal::Uint(value) } else { Literal::Int(value as i32) })
}
