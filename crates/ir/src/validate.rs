//! Checks a function against the tree's rules.

use model::{Length, Opaque, Scalar};

use crate::builtin::Yields;
use crate::typing::product;
use crate::{
    BinaryOp, Builtin, Expr, Function, Invalid, Module, Operand, Stmt, Type, Typing, UnaryOp,
};

/// Checks the types and scopes in a function. All the [`crate::Forms`] count as valid.
pub fn validate(module: &Module, function: &Function) -> Result<(), Invalid> {
    let mut validator = Validator {
        typing: module.typing(&function.locals),
        result: &function.result,
        in_scope: vec![false; function.locals.len()],
    };
    function.parameters.iter().for_each(|parameter| validator.in_scope[parameter.local] = true);
    validator.block(&function.body)
}

/// The types of a node's operands, of which there are seldom many.
type Types = smallvec::SmallVec<[Type; 3]>;

struct Validator<'v> {
    typing: Typing<'v>,
    result: &'v Type,
    in_scope: Vec<bool>,
}

impl Validator<'_> {
    fn block(&mut self, block: &[Stmt]) -> Result<(), Invalid> {
        block.iter().try_for_each(|statement| self.statement(statement))?;
        self.leave(block);
        Ok(())
    }

    fn leave(&mut self, block: &[Stmt]) {
        for statement in block {
            if let Stmt::Declare(local, _) = statement {
                self.in_scope[*local] = false;
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) -> Result<(), Invalid> {
        if let Stmt::Loop(looped) = statement {
            looped.start.iter().try_for_each(|start| self.statement(start))?;
        }
        let types = self.all(statement.expressions())?;
        let (operation, fits) = match (statement, &types[..]) {
            (Stmt::Declare(local, _), types) => {
                self.in_scope[*local] = true;
                ("a declaration", types.iter().all(|ty| *ty == self.typing.locals[*local].ty))
            }
            (Stmt::Assign(path, op, _), [target, value]) => {
                self.require_variable(path)?;
                let fits = match *op {
                    None => target == value,
                    Some(BinaryOp::Product) => product(target, value).as_ref() == Some(target),
                    Some(op) => {
                        !op.is_test()
                            && takes(op, target, value)
                            && (target == value || is_no_wider(value, target))
                    }
                };
                ("an assignment", fits)
            }
            (Stmt::If(..) | Stmt::Loop(_) | Stmt::DoWhile(..), types) => {
                ("a condition", types.iter().all(|ty| *ty == Type::BOOL))
            }
            (Stmt::Switch(..), types) => ("a switch", types.iter().all(is_index)),
            (Stmt::Return(_), types) => {
                ("a return", types.first().unwrap_or(&Type::Void) == self.result)
            }
            _ => ("a statement", true),
        };
        if !fits {
            return Err(self.typing.refusing(operation, &types));
        }
        match statement {
            Stmt::Loop(looped) => {
                self.block(&looped.body)?;
                self.block(&looped.step)?;
                self.leave(&looped.start);
                Ok(())
            }
            other => other.blocks().try_for_each(|inner| self.block(inner)),
        }
    }

    fn require_variable(&self, path: &Expr) -> Result<(), Invalid> {
        self.typing.module.place(path).map(drop).ok_or(Invalid::NotAVariable)
    }

    fn all<'e>(&self, expressions: impl Iterator<Item = &'e Expr>) -> Result<Types, Invalid> {
        expressions.map(|expression| self.expression(expression)).collect()
    }

    fn expression(&self, node: &Expr) -> Result<Type, Invalid> {
        let operands = self.all(node.children())?;
        let (ty, module) = (self.typing.try_of(node)?, self.typing.module);
        let (operation, fits) = match (node, &operands[..]) {
            (Expr::Local(local), _) if !self.in_scope[*local] => return Err(Invalid::OutOfScope),
            (Expr::Call(id, _), given) => {
                let fits = module[*id].parameters.len() == given.len()
                    && module[*id].parameter_types().zip(given).all(|(a, b)| passes(a, b));
                ("a call", fits)
            }
            (Expr::Builtin(builtin, _), given) => {
                (builtin.name(), builtin_takes(*builtin, given, &ty))
            }
            (Expr::Texture(call), given) => {
                let fits = |((role, _), ty): ((Operand, _), &Type)| match role {
                    Operand::Texture => true,
                    Operand::Sampler => matches!(ty, Type::Opaque(Opaque::Sampler { .. })),
                    Operand::Reference | Operand::Bias => *ty == Type::FLOAT,
                    _ => ty.width().is_some(),
                };
                ("a texture read", call.operands().zip(given).all(fits))
            }
            (Expr::Construct(..), parts) => ("a constructor", self.constructs(&ty, parts)),
            (Expr::Convert(..), [from]) => {
                ("a conversion", ty.width().is_some() && ty.width() == from.width())
            }
            (Expr::Splat(..), [part]) => match &ty {
                Type::Array(element, Length::Capacity(_)) => ("a splat", **element == *part),
                _ => ("a splat", matches!((&ty, part), (Type::Vector(..), Type::Scalar(_)))),
            },
            // A writable texture's index is a coordinate.
            (Expr::Index(..), [Type::Array(_, Length::Bound), index]) => {
                ("an index", is_integer(index))
            }
            (Expr::Index(..), [_, index]) => ("an index", is_index(index)),
            (Expr::Unary(op, _), [operand]) => {
                let fits = match (op, operand.scalar()) {
                    (UnaryOp::Not, kind) => kind == Some(Scalar::Bool),
                    (UnaryOp::Negate, kind) => kind.is_some_and(|kind| kind != Scalar::Bool),
                    (UnaryOp::Complement, _) => is_integer(operand),
                };
                (op.symbol(), fits)
            }
            (Expr::Binary(op, ..), [left, right]) => (op.symbol(), takes(*op, left, right)),
            (Expr::Ternary(..), [condition, a, b]) => ("?:", *condition == Type::BOOL && a == b),
            _ => return Ok(ty),
        };
        if !fits {
            return Err(self.typing.refusing(operation, &operands));
        }
        module.outputs(node).try_for_each(|(_, output)| self.require_variable(output))?;
        Ok(ty)
    }

    fn constructs(&self, ty: &Type, parts: &[Type]) -> bool {
        let all_are = |element: &Type| parts.iter().all(|part| part == element);
        match ty {
            Type::Vector(_, width) => {
                let widths = parts.iter().map(|part| part.width().map(usize::from));
                parts.len() > 1 && widths.sum::<Option<usize>>() == Some(usize::from(*width))
            }
            &Type::Matrix { rows, columns } => {
                [0, usize::from(rows)].contains(&parts.len())
                    && all_are(&Type::Vector(Scalar::Float, columns))
            }
            Type::Array(element, Length::Fixed(length)) => {
                parts.len() == *length as usize && all_are(element)
            }
            Type::Array(element, Length::Capacity(_)) => all_are(element),
            Type::Struct(id) => (self.typing.module.structs.get(*id))
                .is_some_and(|found| found.members.iter().map(|member| &member.ty).eq(parts)),
            _ => false,
        }
    }
}

fn is_integer(ty: &Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Int | Scalar::Uint))
}

fn is_index(ty: &Type) -> bool {
    matches!(*ty, Type::INT | Type::UINT)
}

fn is_no_wider(ty: &Type, than: &Type) -> bool {
    matches!(ty, Type::Scalar(_)) || ty.width() == than.width()
}

/// Whether an argument fits a parameter. Comparing shows only in a sampler's uses, so it need not match.
fn passes(parameter: &Type, argument: &Type) -> bool {
    match (parameter, argument) {
        (Type::Opaque(parameter), Type::Opaque(argument)) => {
            parameter.texture() == argument.texture()
        }
        _ => parameter == argument,
    }
}

fn takes(op: BinaryOp, left: &Type, right: &Type) -> bool {
    let is_scalar = |ty: &Type| matches!(ty, Type::Scalar(_));
    let agree =
        left.scalar() == right.scalar() && (left == right || is_scalar(left) || is_scalar(right));
    match op {
        BinaryOp::Product => product(left, right).is_some(),
        BinaryOp::And | BinaryOp::Or => *left == Type::BOOL && *right == Type::BOOL,
        BinaryOp::Multiply
            if matches!((left, right), (Type::Matrix { .. }, Type::Matrix { .. })) =>
        {
            false
        }
        _ if op.is_comparison() => left == right,
        _ if op.is_shift() => is_integer(left) && is_integer(right) && is_no_wider(right, left),
        _ if op.is_bitwise() || op == BinaryOp::Remainder => agree && is_integer(left),
        _ => agree && left.scalar().is_some_and(|scalar| scalar != Scalar::Bool),
    }
}

fn builtin_takes(builtin: Builtin, operands: &[Type], result: &Type) -> bool {
    let fits = |(index, operand): (usize, &Type)| match builtin.yields() {
        Yields::Same if builtin.scalar_operands().contains(&index) => {
            operand.scalar() == result.scalar() && is_no_wider(operand, result)
        }
        Yields::Same => operand == result,
        _ if builtin == Builtin::Select && index == 2 => {
            operand.scalar() == Some(Scalar::Bool) && operand.width() == result.width()
        }
        _ if matches!(builtin, Builtin::Select | Builtin::Dot | Builtin::Distance) => {
            *operand == operands[0]
        }
        _ => true,
    };
    operands.iter().all(|operand| operand.scalar().is_some() || builtin.is_collective())
        && operands.iter().enumerate().all(fits)
}
