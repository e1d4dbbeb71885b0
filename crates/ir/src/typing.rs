//! The type of an expression.

use model::{Length, Scalar};

use crate::builtin::Yields;
use crate::{BinaryOp, Builtin, Expr, Local, Module, Operand, TextureCall, TextureOp, Type};

/// A breach of the tree's rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("it refers to a declaration that does not exist")]
    Undeclared,
    #[error("{0} has the wrong number of operands")]
    Arity(&'static str),
    #[error("{operation} cannot take {}", .types.join(" and "))]
    Operands { operation: &'static str, types: Vec<String> },
    #[error("it writes to what is not a variable")]
    NotAVariable,
    #[error("it uses a local outside its scope")]
    OutOfScope,
}

#[derive(Clone, Copy)]
pub struct Typing<'t> {
    pub module: &'t Module,
    pub locals: &'t [Local],
}

impl Typing<'_> {
    /// The type of an expression, which must be part of a valid tree.
    pub fn of(&self, expression: &Expr) -> Type {
        self.try_of(expression).unwrap_or_else(|invalid| panic!("{invalid}, in {expression:?}"))
    }

    /// The type of an expression, from only the operands that decide it. [`crate::validate`] checks the rest.
    pub fn try_of(&self, expression: &Expr) -> Result<Type, Invalid> {
        let module = self.module;
        Ok(match expression {
            Expr::Literal(literal) => Type::Scalar(literal.scalar()),
            Expr::Local(local) => self.locals.get(*local).ok_or(Invalid::Undeclared)?.ty.clone(),
            Expr::Global(id) => module.globals.get(*id).ok_or(Invalid::Undeclared)?.ty.clone(),
            Expr::Call(id, _) => {
                module.functions.get(*id).ok_or(Invalid::Undeclared)?.result.clone()
            }
            Expr::Builtin(builtin, arguments) => self.of_builtin(*builtin, arguments)?,
            Expr::Texture(call) => self.of_texture(call)?,
            Expr::Construct(ty, _) | Expr::Convert(ty, _) | Expr::Splat(ty, _) => ty.clone(),
            Expr::Member(base, index) => match self.try_of(base)? {
                Type::Struct(id) => {
                    let member = module.structs.get(id).and_then(|found| found.members.get(*index));
                    member.ok_or(Invalid::Undeclared)?.ty.clone()
                }
                other => return Err(self.refusing("a member", &[other])),
            },
            Expr::Swizzle(base, components) => match self.try_of(base)? {
                Type::Vector(scalar, width)
                    if components.len() <= 4
                        && components.iter().all(|&component| component < width) =>
                {
                    Type::with_width(scalar, components.len() as u8)
                }
                other => return Err(self.refusing("this swizzle", &[other])),
            },
            Expr::Index(base, _) => {
                let base = self.try_of(base)?;
                base.element().ok_or_else(|| self.refusing("an index", &[base]))?
            }
            Expr::Unary(_, operand) | Expr::Ternary(_, operand, _) | Expr::Worded(operand, _) => {
                self.try_of(operand)?
            }
            Expr::Binary(op, left, right) => self.of_binary(*op, left, right)?,
        })
    }

    fn of_builtin(&self, builtin: Builtin, arguments: &[Expr]) -> Result<Type, Invalid> {
        if arguments.len() != builtin.arity() {
            return Err(Invalid::Arity(builtin.name()));
        }
        let refusing = |ty: Type| self.refusing(builtin.name(), &[ty]);
        Ok(match builtin.yields() {
            Yields::Same if builtin.scalar_operands().contains(&0) => {
                self.try_of(&arguments[arguments.len() - 1])?
            }
            Yields::Same => self.try_of(&arguments[0])?,
            Yields::Operand(index) => self.try_of(&arguments[index])?,
            Yields::Each(scalar) => {
                let first = self.try_of(&arguments[0])?;
                Type::with_width(scalar, first.width().ok_or_else(|| refusing(first))?)
            }
            Yields::Fixed(scalar, width) => Type::with_width(scalar, width),
            Yields::Nothing => Type::Void,
            Yields::Element => {
                let whole = self.try_of(&arguments[0])?;
                whole.element().ok_or_else(|| refusing(whole))?
            }
            Yields::Transposed => match self.try_of(&arguments[0])? {
                Type::Matrix { rows, columns } => Type::Matrix { rows: columns, columns: rows },
                other => return Err(refusing(other)),
            },
        })
    }

    fn of_texture(&self, call: &TextureCall) -> Result<Type, Invalid> {
        match self.try_of(call.texture())? {
            Type::Opaque(opaque) if let Some(texture) = opaque.texture() => Ok(match call.op {
                TextureOp::Size => Type::with_width(Scalar::Int, texture.shape.size_width()),
                TextureOp::Levels => Type::INT,
                TextureOp::Sample if opaque.compares() || call.has(Operand::Reference) => {
                    Type::FLOAT
                }
                TextureOp::Sample | TextureOp::Load | TextureOp::Gather => {
                    Type::Vector(texture.texel, 4)
                }
            }),
            other => Err(self.refusing("a texture read", &[other])),
        }
    }

    fn of_binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Result<Type, Invalid> {
        if op.is_logical() {
            return Ok(Type::BOOL);
        }
        let left = self.try_of(left)?;
        if op == BinaryOp::Product {
            let right = self.try_of(right)?;
            return product(&left, &right)
                .ok_or_else(|| self.refusing("a product", &[left, right]));
        }
        match left {
            _ if op.is_comparison() => match left.width() {
                Some(width) => Ok(Type::with_width(Scalar::Bool, width)),
                None => Err(self.refusing(op.symbol(), &[left])),
            },
            Type::Scalar(_) if !op.is_shift() => self.try_of(right),
            wider => Ok(wider),
        }
    }

    pub(crate) fn refusing(&self, operation: &'static str, types: &[Type]) -> Invalid {
        let name =
            |&id: &_| self.module.structs.get(id).map_or("?", |found| &found.name).to_owned();
        Invalid::Operands { operation, types: types.iter().map(|ty| ty.map(name).hlsl()).collect() }
    }

    /// Builds the node that `ty(parts)` stands for: a constructor, a conversion or a splat.
    pub fn construct(&self, ty: Type, mut parts: Vec<Expr>) -> Expr {
        let is_splat = match (&ty, &parts[..]) {
            (Type::Array(_, Length::Capacity(_)), [_]) => true,
            (Type::Vector(..), [only]) => matches!(self.try_of(only), Ok(Type::Scalar(_))),
            (Type::Scalar(_), [_]) => false,
            _ => return Expr::Construct(ty, parts),
        };
        let only = Box::new(parts.remove(0));
        if is_splat { Expr::Splat(ty, only) } else { Expr::Convert(ty, only) }
    }
}

/// The type of a [`BinaryOp::Product`], if the shapes fit.
pub(crate) fn product(left: &Type, right: &Type) -> Option<Type> {
    match (left, right) {
        (&Type::Matrix { rows: inner, columns }, &Type::Matrix { rows, columns: shared }) => {
            (inner == shared).then_some(Type::Matrix { rows, columns })
        }
        (&Type::Matrix { rows, columns }, &Type::Vector(Scalar::Float, width)) => {
            (rows == width).then_some(Type::Vector(Scalar::Float, columns))
        }
        (&Type::Vector(Scalar::Float, width), &Type::Matrix { rows, columns }) => {
            (columns == width).then_some(Type::Vector(Scalar::Float, rows))
        }
        _ => None,
    }
}
