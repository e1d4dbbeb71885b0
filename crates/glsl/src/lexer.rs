//! GLSL's tokens. Comments and directives are skipped.

use logos::Logos;

use crate::ast::Literal;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"(//|#)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub(crate) enum Class {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"(0x[0-9a-fA-F]+|[0-9]+)u?")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Float,
    #[regex(r"(<<|>>|[-+*/%&|^<>=!])=?|&&|\|\||\+\+|--|[~?:;,.(){}\[\]]")]
    Mark,
}

pub(crate) fn number(class: Class, text: &str) -> Option<Literal> {
    if class == Class::Float {
        return text.parse().ok().map(Literal::Float);
    }
    let digits = text.trim_end_matches('u');
    let value = digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16))
        .ok()?;
    Some(if text.ends_with('u') { Literal::Uint(value) } else { Literal::Int(value as i32) })
}
