//! A syntax tree for GLSL, with its parser and printer.
//!
//! It covers what SPIRV-Cross writes, where an assignment is always a statement, and no more.

mod ast;
pub mod builtins;
mod lexer;
mod parser;
pub mod print;
mod typing;
mod visit;

pub use ast::{
    BinaryOp, Block, Case, Declaration, Expr, Function, Literal, Local, LocalId, Loop, Stmt,
    UnaryOp,
};
pub use parser::{SyntaxError, parse};
pub use typing::{Declared, Typing};
pub use visit::{each_block_mut, each_expr, each_expr_mut, each_stmt};

#[cfg(test)]
mod tests;
