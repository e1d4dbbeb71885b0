//! The operators, with the symbols and precedences that all C-like languages give them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// The operands are never two matrices: that is [`crate::Builtin::MultiplyElements`].
    Multiply,
    /// A matrix times a matrix or a vector, either way round, where `m[i]` is a column.
    Product,
    Divide,
    /// `%` of unsigned integers. Signed ones use [`crate::Builtin::Remainder`], and floats
    /// [`crate::Builtin::Fmod`].
    Remainder,
    Add,
    Subtract,
    /// The count of a shift is below 32.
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
const OPERATORS: [(BinaryOp, &str, u8); 19] = [
    (BinaryOp::Multiply, "*", 10),
    (BinaryOp::Product, "*", 10),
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
    /// The operator with this symbol. `*` gives [`BinaryOp::Multiply`], and never the product.
    pub fn from_symbol(text: &str) -> Option<BinaryOp> {
        OPERATORS.iter().find(|(_, symbol, _)| *symbol == text).map(|&(op, ..)| op)
    }

    pub fn symbol(self) -> &'static str {
        let (_, symbol, _) = OPERATORS[self as usize];
        symbol
    }

    pub fn precedence(self) -> u8 {
        let (.., precedence) = OPERATORS[self as usize];
        precedence
    }

    pub fn is_comparison(self) -> bool {
        matches!(self.precedence(), 6 | 7)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or)
    }

    /// Whether the result is Boolean, whatever the operands.
    pub fn is_test(self) -> bool {
        self.is_comparison() || self.is_logical()
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        self.is_shift() || matches!(self, BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr)
    }
}
