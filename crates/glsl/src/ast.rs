//! The tree. Locals are numbered, so moving code cannot change what a name refers to.

use model::{Direction, Scalar, Type};

pub type LocalId = usize;
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Declaration {
    Struct { name: String, members: Vec<(String, Type)> },
    Global { name: String, ty: Type, value: Option<Expr> },
    Function(Function),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub result: Type,
    pub parameters: Vec<(LocalId, Direction)>,
    pub locals: Vec<Local>,
    pub body: Block,
    /// Integers that read best in hexadecimal.
    pub hex_literals: Vec<u32>,
}

impl Function {
    pub fn add_local(&mut self, name: &str, ty: Type) -> LocalId {
        self.locals.push(Local::new(name, ty));
        self.locals.len() - 1
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|&(local, _)| &self.locals[local].ty)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// Empty for a temporary that has no name yet.
    pub name: String,
    pub ty: Type,
    pub is_const: bool,
    pub comment: String,
}

impl Local {
    pub fn new(name: &str, ty: Type) -> Local {
        Local { name: name.to_owned(), ty, is_const: false, comment: String::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Declare(LocalId, Option<Expr>),
    /// With an operator, a compound assignment. `i++` is `i += 1`.
    Assign(Expr, Option<BinaryOp>, Expr),
    Evaluate(Expr),
    If(Expr, Block, Block),
    Loop(Loop),
    DoWhile(Block, Expr),
    Switch(Expr, Vec<Case>),
    Return(Option<Expr>),
    Break,
    Continue,
    Discard,
}

/// A `for` or `while` loop.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loop {
    pub start: Block,
    pub condition: Option<Expr>,
    pub step: Block,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// None is `default`.
    pub labels: Vec<Option<Expr>>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Literal),
    Local(LocalId),
    Global(String),
    Call(String, Vec<Expr>),
    Builtin(String, Vec<Expr>),
    Construct(Type, Vec<Expr>),
    Member(Box<Expr>, String),
    Swizzle(Box<Expr>, Vec<u8>),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Ternary(Box<Expr>, Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    /// Moves the expression out, leaving a placeholder that the caller must overwrite or drop.
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::Literal(Literal::Bool(false)))
    }

    /// The variable at the start of a chain of members, swizzles and indices.
    pub fn root(&self) -> &Expr {
        match self {
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => base.root(),
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
}

/// By bits, so that 0.0 and -0.0 differ and a NaN equals itself.
impl PartialEq for Literal {
    fn eq(&self, other: &Literal) -> bool {
        self.scalar() == other.scalar() && self.bits() == other.bits()
    }
}

impl Literal {
    pub fn scalar(self) -> Scalar {
        match self {
            Literal::Bool(_) => Scalar::Bool,
            Literal::Int(_) => Scalar::Int,
            Literal::Uint(_) => Scalar::Uint,
            Literal::Float(_) => Scalar::Float,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Literal::Bool(value) => u32::from(value),
            Literal::Int(value) => value as u32,
            Literal::Uint(value) => value,
            Literal::Float(value) => value.to_bits(),
        }
    }

    pub fn from_bits(scalar: Scalar, bits: u32) -> Literal {
        match scalar {
            Scalar::Bool => Literal::Bool(bits != 0),
            Scalar::Int => Literal::Int(bits as i32),
            Scalar::Uint => Literal::Uint(bits),
            Scalar::Float => Literal::Float(f32::from_bits(bits)),
        }
    }

    /// The exact value, which an `f64` holds for every kind.
    pub fn value(self) -> f64 {
        match self {
            Literal::Int(value) => f64::from(value),
            Literal::Float(value) => f64::from(value),
            other => f64::from(other.bits()),
        }
    }

    /// As a constructor converts it.
    pub fn convert(self, to: Scalar) -> Literal {
        match (self, to) {
            _ if self.scalar() == to => self,
            (_, Scalar::Bool) => Literal::Bool(self.value() != 0.0),
            (_, Scalar::Float) => Literal::Float(self.value() as f32),
            (Literal::Float(value), Scalar::Int) => Literal::Int(value as i32),
            (Literal::Float(value), Scalar::Uint) => Literal::Uint(value as u32),
            _ => Literal::from_bits(to, self.bits()),
        }
    }

    pub fn negated(self) -> Literal {
        match self {
            Literal::Float(value) => Literal::Float(-value),
            other => Literal::from_bits(other.scalar(), other.bits().wrapping_neg()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

/// Each operator with its symbol and how tightly it binds, in the order of the enum.
const OPERATORS: [(BinaryOp, &str, u8); 18] = [
    (BinaryOp::Multiply, "*", 10),
    (BinaryOp::Divide, "/", 10),
    (BinaryOp::Remainder, "%", 10),
    (BinaryOp::Add, "+", 9),
    (BinaryOp::Subtract, "-", 9),
    (BinaryOp::ShiftLeft, "<<", 8),
    (BinaryOp::ShiftRight, ">>", 8),
    (BinaryOp::Less, "<", 7),
    (BinaryOp::Greater, ">", 7),
    (BinaryOp::LessOrEqual, "<=", 7),
    (BinaryOp::GreaterOrEqual, ">=", 7),
    (BinaryOp::Equal, "==", 6),
    (BinaryOp::NotEqual, "!=", 6),
    (BinaryOp::BitAnd, "&", 5),
    (BinaryOp::BitXor, "^", 4),
    (BinaryOp::BitOr, "|", 3),
    (BinaryOp::And, "&&", 2),
    (BinaryOp::Or, "||", 1),
];

impl BinaryOp {
    pub fn from_symbol(symbol: &str) -> Option<BinaryOp> {
        OPERATORS.iter().find(|entry| entry.1 == symbol).map(|entry| entry.0)
    }

    pub fn symbol(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    pub fn precedence(self) -> u8 {
        OPERATORS[self as usize].2
    }

    /// Whether the result is a `bool`, whatever the operands.
    pub fn is_test(self) -> bool {
        matches!(self.precedence(), 1 | 2 | 6 | 7)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        self.is_shift() || matches!(self, BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr)
    }
}
