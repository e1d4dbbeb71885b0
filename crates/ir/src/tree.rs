//! Functions, statements and expressions.

use model::Direction;
use model::written::Note;
use registry::Effects;

use crate::{
    BinaryOp, Builtin, Components, FunctionId, GlobalId, Literal, TextureCall, Type, UnaryOp,
    Wording,
};

/// An index into [`Function::locals`].
pub type LocalId = usize;
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// The parameters are locals too. Passes leave behind locals that nothing declares.
    pub locals: Vec<Local>,
    pub body: Block,
    /// The values of the trailing parameters that have defaults.
    pub defaults: Vec<Expr>,
    /// The effects are known once the function is finished, which is before any pass runs on a caller.
    pub effects: Effects,
}

impl Function {
    pub fn new(name: &str, result: Type) -> Function {
        Function {
            name: name.to_owned(),
            result,
            parameters: Vec::new(),
            locals: Vec::new(),
            body: Vec::new(),
            defaults: Vec::new(),
            effects: Effects::default(),
        }
    }

    pub fn add_local(&mut self, name: &str, ty: Type) -> LocalId {
        self.locals.push(Local::new(name, ty));
        self.locals.len() - 1
    }

    /// Returns the three sizes of a kernel's workgroup, or None for any other function.
    pub fn workgroup_size(&self) -> Option<&[Expr]> {
        self.body.iter().find_map(|statement| match statement {
            Stmt::Evaluate(Expr::Builtin(Builtin::WorkgroupSize, sizes)) => Some(&sizes[..]),
            _ => None,
        })
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &self.locals[parameter.local].ty)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub local: LocalId,
    pub direction: Direction,
    /// The index among the source's parameters, where `self` is the first. A target may drop parameters.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// The name is empty for a temporary until `names` gives it one.
    pub name: String,
    pub ty: Type,
    /// Whether the local's value is a constant expression of the target.
    pub is_const: bool,
}

impl Local {
    pub fn new(name: &str, ty: Type) -> Local {
        Local { name: name.to_owned(), ty, is_const: false }
    }

    pub fn is_temporary(&self) -> bool {
        self.name.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// Declares a local. Its value is undefined unless one is given.
    Declare(LocalId, Option<Expr>),
    /// An assignment, which is compound if it has an operator. `i++` is `i += 1`.
    Assign(Expr, Option<BinaryOp>, Expr),
    Evaluate(Expr),
    If(Expr, Block, Block),
    Loop(Loop),
    DoWhile(Block, Expr),
    Switch(Expr, Vec<SwitchCase>),
    Return(Option<Expr>),
    Break,
    Continue,
    Discard,
    Note(Note),
}

/// A `for` or `while` loop.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loop {
    pub start: Block,
    pub condition: Option<Expr>,
    pub step: Block,
    pub body: Block,
}

/// One case of a `switch`. A body that does not jump falls through to the next case.
#[derive(Clone, Debug, PartialEq)]
pub struct SwitchCase {
    /// The comments and blank lines above the labels.
    pub notes: Vec<Note>,
    /// A label of None stands for `default`.
    pub labels: Vec<Option<Expr>>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Literal),
    Local(LocalId),
    Global(GlobalId),
    Call(FunctionId, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Texture(Box<TextureCall>),
    /// A vector of scalars and shorter vectors, a matrix of its vectors, an array of its elements
    /// or a struct of its members. A matrix of nothing is zero.
    Construct(Type, Vec<Expr>),
    /// Converts a scalar or vector to one of the same width and another kind of component.
    Convert(Type, Box<Expr>),
    /// A vector, or an array whose length is a capacity, with one value throughout.
    Splat(Type, Box<Expr>),
    /// The member with that index.
    Member(Box<Expr>, usize),
    Swizzle(Box<Expr>, Components),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The lazy `?:`. The eager choice is [`Builtin::Select`].
    Ternary(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The expression within, as its author wrote it.
    Worded(Box<Expr>, Wording),
}

impl Expr {
    pub fn unary(op: UnaryOp, operand: Expr) -> Expr {
        Expr::Unary(op, Box::new(operand))
    }

    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn ternary(condition: Expr, chosen: Expr, otherwise: Expr) -> Expr {
        Expr::Ternary(Box::new(condition), Box::new(chosen), Box::new(otherwise))
    }

    /// Moves the expression out, leaving a placeholder that the caller must overwrite or drop.
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::bool(false))
    }

    /// Moves the operands out, leaving a placeholder for each.
    pub fn take_children(&mut self) -> Vec<Expr> {
        self.children_mut().map(Expr::take).collect()
    }

    /// The variable at the start of a chain of members, swizzles and indices.
    pub fn root(&self) -> &Expr {
        match self {
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => base.root(),
            other => other,
        }
    }

    /// Lists a path's root and then each longer part of it: `a`, `a[i]` and `a[i].x`.
    pub fn steps(&self) -> Vec<&Expr> {
        let mut steps = match self {
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => base.steps(),
            _ => Vec::new(),
        };
        steps.push(self);
        steps
    }

    pub fn root_mut(&mut self) -> &mut Expr {
        match self {
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => {
                base.root_mut()
            }
            other => other,
        }
    }

    /// The type and the parts of whatever is written as `type(parts)`.
    pub fn constructor(&self) -> Option<(&Type, &[Expr])> {
        match self {
            Expr::Construct(ty, parts) => Some((ty, parts)),
            Expr::Convert(ty, part) | Expr::Splat(ty, part) => {
                Some((ty, std::slice::from_ref(part)))
            }
            _ => None,
        }
    }

    /// Whether the expression is made of nothing but zeros, however its author spelled them.
    pub fn is_zero(&self) -> bool {
        !self.any(&|node| match node {
            Expr::Worded(..) => false,
            Expr::Literal(literal) => literal.bits() != 0,
            other => other.constructor().is_none(),
        })
    }

    /// Whether the expression is zero, and has no digits or comments that a shorter form would lose.
    pub fn is_plain_zero(&self) -> bool {
        self.is_zero() && !self.any(&|node| matches!(node, Expr::Worded(..)))
    }
}
