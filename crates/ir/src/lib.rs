//! The typed tree that all targets share.
//!
//! # Rules
//!
//! [`validate`] checks the rules about types. Every pass takes a valid tree and leaves one.
//!
//! - **Ids, not names.** Locals, functions, structs, globals and members are numbered, so moving
//!   code cannot change what it refers to. Names matter only to the printers.
//! - **No implicit conversion.** The operands of an operator or builtin have one type, except that
//!   a scalar may stand for every component of an arithmetic operand, and that a shift's count may
//!   have the other sign. Anything looser is one of the [`Forms`], made only if the target allows it.
//! - **Operators work on each component,** comparisons and `!` included. `&&`, `||` and `?:` take a
//!   scalar condition. The one product of linear algebra is [`BinaryOp::Product`].
//! - **A builtin means what HLSL's does.** Where a target's own differs, its lowering mends that.
//! - **A texture or a sampler is a parameter or a uniform,** and never in a struct, a local or a result.
//! - **An assignment is a statement.** Only a call writes anything from within an expression.
//! - **`out` and `inout` are copied** in before a call and out after it. No two outputs of one call
//!   overlap, so the order of those copies cannot be seen.
//! - **Words mean nothing.** [`Stmt::Note`] and [`Expr::Worded`] come after `tidy`'s passes, and only
//!   printers heed them. A note may stand anywhere in a body, even after a jump. No place is worded.
//!
//! # Order of evaluation
//!
//! Statements run in order. Operands are evaluated before their operation, and `&&`, `||` and `?:`
//! evaluate their first operand first and the others only where needed. Every other order within
//! a statement is open, and cannot be seen: `lift` yields each call as a statement of its own, and
//! `tidy` moves one into an expression only where [`Access`] shows that nothing there disturbs it.

mod access;
mod build;
mod builtin;
mod edit;
mod entry;
pub mod evaluate;
mod flow;
mod host;
mod literal;
mod module;
mod operators;
mod origin;
mod pins;
mod program;
mod search;
mod target;
pub mod text;
mod texture;
mod tree;
mod typing;
mod validate;
mod visit;
mod words;

pub use access::{Access, Place, is_mentioned, may_overlap, mentions};
pub use builtin::Builtin;
pub use edit::{each_stmt_mut, replace_expr, try_each_expr_mut};
pub use entry::{EntryPoint, Port, PortRole, StageFiles};
pub use flow::{always_jumps, ends_in_jump, leaves_by, negate};
pub use host::{Holder, Host};
pub use literal::Literal;
pub use module::{
    FunctionId, Global, GlobalId, Id, Member, Module, Storage, Struct, StructId, Table,
};
pub use operators::{BinaryOp, UnaryOp};
pub use origin::{Argument, Origin, Piece};
pub use pins::pin_indices;
pub use program::{Program, UseGraph};
pub use search::{any_expr, any_stmt};
pub use target::{Forms, NameKind, Obstacle, Offers, Target, TextGuard};
pub use texture::{Operand, TextureCall, TextureOp};
pub use tree::{Block, Expr, Function, Local, LocalId, Loop, Parameter, Stmt, SwitchCase};
pub use typing::{Invalid, Typing};
pub use validate::validate;
pub use visit::{
    copy_with_own_locals, each_block_mut, each_expr, each_expr_mut, each_position_backwards,
    each_stmt,
};
pub use words::{Chained, Components, Wording, chained, code, last_code};

pub type Type = model::TypeOf<StructId>;
