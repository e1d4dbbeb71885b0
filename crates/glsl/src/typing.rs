//! The type of an expression that is known to be valid.

use model::{Scalar, Type};

use crate::ast::{BinaryOp, Expr, Local};
use crate::builtins;

/// What is declared outside a function.
pub trait Declared {
    fn global_type(&self, name: &str) -> Option<Type>;
    fn result_type(&self, function: &str) -> Option<Type>;
    fn member_type(&self, structure: &str, member: &str) -> Option<Type>;
}

#[derive(Clone, Copy)]
pub struct Typing<'t> {
    pub declared: &'t dyn Declared,
    pub locals: &'t [Local],
}

impl Typing<'_> {
    /// `void` where a name is not declared, which no rule about types matches.
    pub fn of(&self, expression: &Expr) -> Type {
        let found = match expression {
            Expr::Literal(literal) => Some(Type::Scalar(literal.scalar())),
            Expr::Local(local) => Some(self.locals[*local].ty.clone()),
            Expr::Global(name) => self.declared.global_type(name),
            Expr::Call(name, _) => self.declared.result_type(name),
            Expr::Builtin(name, arguments) => {
                Some(builtins::result_type(name, &self.of_all(arguments)))
            }
            Expr::Construct(ty, _) => Some(ty.clone()),
            Expr::Member(base, member) => match self.of(base) {
                Type::Struct(name) => self.declared.member_type(&name, member),
                _ => None,
            },
            Expr::Swizzle(base, components) => self
                .of(base)
                .scalar()
                .map(|scalar| Type::with_width(scalar, components.len() as u8)),
            Expr::Index(base, _) => self.of(base).element(),
            Expr::Unary(_, operand) | Expr::Ternary(_, operand, _) => Some(self.of(operand)),
            Expr::Binary(op, ..) if op.is_test() => Some(Type::BOOL),
            Expr::Binary(op, left, _) if op.is_shift() => Some(self.of(left)),
            Expr::Binary(op, left, right) => Some(match (*op, self.of(left), self.of(right)) {
                (BinaryOp::Multiply, Type::Matrix { columns, .. }, Type::Matrix { rows, .. }) => {
                    Type::Matrix { rows, columns }
                }
                (BinaryOp::Multiply, Type::Matrix { columns, .. }, Type::Vector(..)) => {
                    Type::Vector(Scalar::Float, columns)
                }
                (BinaryOp::Multiply, Type::Vector(..), Type::Matrix { rows, .. }) => {
                    Type::Vector(Scalar::Float, rows)
                }
                (_, Type::Scalar(_), wider) | (_, wider, _) => wider,
            }),
        };
        found.unwrap_or(Type::Void)
    }

    pub fn of_all(&self, expressions: &[Expr]) -> Vec<Type> {
        expressions.iter().map(|expression| self.of(expression)).collect()
    }
}
