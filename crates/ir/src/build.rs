//! Builds the expressions and statements that many passes write.

use model::{Direction, Length, Scalar};

use crate::{
    BinaryOp, Block, Builtin, Expr, Function, Literal, Local, LocalId, Loop, Parameter, Program,
    Stmt, Type,
};

impl Expr {
    pub fn bool(value: bool) -> Expr {
        Expr::Literal(Literal::Bool(value))
    }

    pub fn int(value: i32) -> Expr {
        Expr::Literal(Literal::Int(value))
    }

    pub fn uint(value: u32) -> Expr {
        Expr::Literal(Literal::Uint(value))
    }

    pub fn float(value: f32) -> Expr {
        Expr::Literal(Literal::Float(value))
    }

    /// Joins scalars and vectors into a vector of that width. A single part is returned as it is.
    pub fn vector(scalar: Scalar, width: u8, mut parts: Vec<Expr>) -> Expr {
        match parts.len() {
            1 => parts.remove(0),
            _ => Expr::Construct(Type::Vector(scalar, width), parts),
        }
    }

    pub fn member(self, index: usize) -> Expr {
        Expr::Member(Box::new(self), index)
    }

    pub fn at(self, index: Expr) -> Expr {
        Expr::Index(Box::new(self), Box::new(index))
    }

    pub fn swizzled(self, components: impl IntoIterator<Item = u8>) -> Expr {
        Expr::Swizzle(Box::new(self), components.into_iter().collect())
    }

    pub fn converted(self, ty: Type) -> Expr {
        Expr::Convert(ty, Box::new(self))
    }

    /// Transposes a matrix. Two transposes cancel.
    pub fn transposed(self) -> Expr {
        match self {
            Expr::Builtin(Builtin::Transpose, mut operands) => operands.remove(0),
            other => Expr::Builtin(Builtin::Transpose, vec![other]),
        }
    }

    /// Puts a new temporary in the expression's place, and returns that temporary's declaration.
    pub fn keep_in_temporary(&mut self, locals: &mut Vec<Local>, ty: Type) -> Stmt {
        let temporary = locals.len();
        locals.push(Local::new("", ty));
        Stmt::Declare(temporary, Some(std::mem::replace(self, Expr::Local(temporary))))
    }
}

impl Function {
    /// Adds a by-value parameter after the others, and returns the expression that reads it.
    pub fn add_input(&mut self, name: &str, ty: Type) -> Expr {
        let (local, position) = (self.add_local(name, ty), self.parameters.len());
        self.parameters.push(Parameter { local, direction: Direction::In, position });
        Expr::Local(local)
    }
}

impl Program<'_> {
    /// Builds `for (int counter = 0; counter < length; counter++) { body }`.
    pub fn counting_loop(&self, counter: LocalId, length: &Length, body: Block) -> Stmt {
        let end = match length {
            Length::Fixed(length) => Expr::int(*length as i32),
            Length::Capacity(name) => Expr::Global(self.capacity(name).expect("it is a capacity")),
            Length::Bound => unreachable!("no value is a whole buffer"),
        };
        Stmt::Loop(Loop {
            start: vec![Stmt::Declare(counter, Some(Expr::int(0)))],
            condition: Some(Expr::binary(BinaryOp::Less, Expr::Local(counter), end)),
            step: vec![Stmt::Assign(Expr::Local(counter), Some(BinaryOp::Add), Expr::int(1))],
            body,
        })
    }
}
