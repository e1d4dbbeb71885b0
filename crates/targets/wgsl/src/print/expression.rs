//! Expressions, in WGSL's words.

use ir::text::{self, Phrase};
use ir::{BinaryOp, Builtin, Expr, Literal, LocalId, TextureOp, Type, Typing, UnaryOp};
use model::Scalar;

use super::literal::{digits, is_abstract};
use crate::constants;
use crate::words::builtin_name;

#[derive(Clone, Copy)]
pub struct Expressions<'e> {
    pub typing: Typing<'e>,
    /// The `out` and `inout` parameters.
    pub pointers: &'e [LocalId],
}

impl<'e> Expressions<'e> {
    /// Prints what has no locals, such as a global's value.
    pub fn outside_functions(module: &'e ir::Module) -> Self {
        Expressions { typing: module.typing(&[]), pointers: &[] }
    }

    pub fn type_name(&self, ty: &Type) -> String {
        self.typing.module.spelled(ty).wgsl()
    }

    /// Prints an expression for a place that gives an abstract expression its type.
    pub fn phrase(&self, expression: &'e Expr) -> Phrase<'e> {
        let module = self.typing.module;
        match expression {
            Expr::Literal(literal) => Phrase::Number(digits(*literal)),
            Expr::Worded(inner, wording) => self.phrase(inner).worded(wording),
            Expr::Local(local) if self.pointers.contains(local) => prefix("*", self.local(*local)),
            Expr::Local(local) => self.local(*local),
            Expr::Global(id) if constants::is_function(module, *id) => {
                Phrase::Call(module.name(*id).into(), Vec::new())
            }
            Expr::Global(id) => Phrase::Name(module.name(*id)),
            Expr::Call(id, arguments) => {
                let mut phrases = self.all(arguments);
                for (index, output) in module.outputs(expression) {
                    phrases[index] = match output {
                        Expr::Local(local) if self.pointers.contains(local) => self.local(*local),
                        _ => prefix("&", self.phrase(output)),
                    };
                }
                call(module.name(*id), phrases)
            }
            Expr::Builtin(builtin, operands) if builtin.is_collective() => {
                self.collective(*builtin, operands)
            }
            _ if self.is_unsigned_here(expression) => self.as_kind(expression, Scalar::Int),
            Expr::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expression),
            Expr::Texture(texture) => self.texture(texture),
            Expr::Convert(ty, operand) => match ty.scalar() {
                Some(scalar @ (Scalar::Int | Scalar::Uint)) if self.is_integer(operand) => {
                    self.as_kind(operand, scalar)
                }
                _ => call(self.type_name(ty), vec![self.typed(operand)]),
            },
            Expr::Construct(ty, _) | Expr::Splat(ty, _)
                if ty.width().is_none() && expression.is_plain_zero() =>
            {
                call(self.type_name(ty), Vec::new())
            }
            Expr::Construct(Type::Array(..), elements) if !elements.iter().all(is_abstract) => {
                call("array", self.all(elements))
            }
            Expr::Construct(ty, parts) => call(self.type_name(ty), self.all(parts)),
            Expr::Splat(ty, part) => call(self.type_name(ty), vec![self.phrase(part)]),
            Expr::Member(base, index) => {
                let Type::Struct(id) = self.typing.of(base) else {
                    unreachable!("only a struct has members")
                };
                self.suffixed(base, format!(".{}", module[id].members[*index].name))
            }
            Expr::Swizzle(base, components) => self.suffixed(base, text::swizzle(components)),
            Expr::Index(base, index) => {
                self.suffixed(base, format!("[{}]", self.phrase(index).flat()))
            }
            Expr::Unary(op, operand) => self.unary(*op, operand, is_abstract(expression)),
            Expr::Binary(op, left, right) if is_abstract(expression) => {
                binary(*op, self.phrase(left), self.phrase(right))
            }
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
            Expr::Ternary(condition, chosen, otherwise) => {
                self.select(otherwise, chosen, condition)
            }
        }
    }

    /// Prints an expression for a place where an abstract number becomes an `i32` or an `f32`, such
    /// as a `let`.
    pub fn inferred(&self, expression: &'e Expr) -> Phrase<'e> {
        match is_abstract(expression) && self.typing.of(expression) == Type::UINT {
            true => self.typed(expression),
            false => self.phrase(expression),
        }
    }

    /// Prints an expression so that it has a type of its own, and is not abstract.
    pub fn typed(&self, expression: &'e Expr) -> Phrase<'e> {
        if let Expr::Worded(inner, wording) = expression
            && matches!(inner.plain(), Expr::Literal(_))
        {
            return self.typed(inner).worded(wording);
        }
        let phrase = self.phrase(expression);
        match (expression, phrase) {
            (_, phrase) if !is_abstract(expression) => phrase,
            // The minus is an operator, and 2147483648 is no `i32`.
            (Expr::Literal(literal), Phrase::Number(digits))
                if *literal != Literal::Int(i32::MIN) =>
            {
                Phrase::Number(digits + literal.scalar().letter())
            }
            (_, phrase) => call(self.type_name(&self.typing.of(expression)), vec![phrase]),
        }
    }

    /// Prints an integer with components of the kind `scalar`, converting it only where needed.
    pub fn as_kind(&self, integer: &'e Expr, scalar: Scalar) -> Phrase<'e> {
        let ty = self.typing.of(integer);
        let (phrase, own) = match integer {
            Expr::Convert(_, operand) if self.is_integer(operand) => {
                return self.as_kind(operand, scalar);
            }
            Expr::Builtin(builtin, arguments) if self.is_unsigned_here(integer) => {
                (self.builtin(*builtin, arguments, integer), Some(Scalar::Uint))
            }
            Expr::Texture(texture) if self.is_unsigned_here(integer) => {
                (self.texture(texture), Some(Scalar::Uint))
            }
            _ => (self.typed(integer), ty.scalar()),
        };
        if own == Some(scalar) {
            return phrase;
        }
        call(self.type_name(&Type::with_width(scalar, ty.width().unwrap_or(1))), vec![phrase])
    }

    /// Whether WGSL's result is unsigned, where the tree's is signed.
    fn is_unsigned_here(&self, node: &Expr) -> bool {
        match node {
            Expr::Builtin(
                Builtin::CountBits | Builtin::FirstBitHigh | Builtin::FirstBitLow,
                operands,
            ) => self.typing.of(&operands[0]).scalar() == Some(Scalar::Uint),
            Expr::Texture(texture) => matches!(texture.op, TextureOp::Size | TextureOp::Levels),
            _ => false,
        }
    }

    /// Prints an operator's right operand. WGSL wants a shift's count to be unsigned.
    pub fn right_operand(&self, op: BinaryOp, right: &'e Expr) -> Phrase<'e> {
        match right {
            _ if !op.is_shift() || is_abstract(right) => self.phrase(right),
            Expr::Splat(ty, count) => {
                let unsigned = Type::with_width(Scalar::Uint, ty.width().unwrap_or(1));
                call(self.type_name(&unsigned), vec![self.right_operand(op, count)])
            }
            _ => self.as_kind(right, Scalar::Uint),
        }
    }

    fn is_integer(&self, expression: &Expr) -> bool {
        matches!(self.typing.of(expression).scalar(), Some(Scalar::Int | Scalar::Uint))
    }

    fn local(&self, local: LocalId) -> Phrase<'e> {
        Phrase::Name(&self.typing.locals[local].name)
    }

    fn all(&self, expressions: &'e [Expr]) -> Vec<Phrase<'e>> {
        expressions.iter().map(|expression| self.phrase(expression)).collect()
    }

    fn suffixed(&self, base: &'e Expr, suffix: String) -> Phrase<'e> {
        Phrase::Suffix(Box::new(self.phrase(base)), suffix)
    }

    fn unary(&self, op: UnaryOp, operand: &'e Expr, is_abstract: bool) -> Phrase<'e> {
        let phrase = if is_abstract { self.phrase(operand) } else { self.typed(operand) };
        let number = |digits: &str| Phrase::Number(digits.to_owned());
        match (op, self.typing.of(operand)) {
            (UnaryOp::Negate, Type::Matrix { .. }) => {
                binary(BinaryOp::Multiply, number("-1.0"), phrase)
            }
            (UnaryOp::Negate, ty) if ty.scalar() == Some(Scalar::Uint) => {
                binary(BinaryOp::Subtract, number("0"), phrase)
            }
            _ => prefix(op.symbol(), phrase),
        }
    }

    fn binary(&self, op: BinaryOp, left: &'e Expr, right: &'e Expr) -> Phrase<'e> {
        let is_untyped = is_abstract(left) && (op.is_shift() || is_abstract(right));
        let mut first = match is_untyped {
            true if constants::is_constant(self.typing.module, right) => self.typed(left),
            true => self.inferred(left),
            false => self.phrase(left),
        };
        if matches!(first.within_line(), Phrase::Binary(inner, ..) if inner.is_shift() && op.is_shift())
        {
            first = enclosed(first);
        }
        binary(op, first, self.right_operand(op, right))
    }

    fn select(&self, if_false: &'e Expr, if_true: &'e Expr, condition: &'e Expr) -> Phrase<'e> {
        let first = match is_abstract(if_false) && is_abstract(if_true) {
            true if constants::is_constant(self.typing.module, condition) => self.typed(if_false),
            true => self.inferred(if_false),
            false => self.phrase(if_false),
        };
        call("select", vec![first, self.phrase(if_true), self.phrase(condition)])
    }

    fn builtin(&self, builtin: Builtin, arguments: &'e [Expr], node: &'e Expr) -> Phrase<'e> {
        let mut name = spelling(node).unwrap_or(builtin.name()).to_owned();
        let arguments = match (builtin, arguments) {
            (Builtin::Select, [a, b, condition]) => return self.select(a, b, condition),
            (Builtin::Fmod | Builtin::Remainder, [a, b]) => {
                return self.binary(BinaryOp::Remainder, a, b);
            }
            (Builtin::Lerp, [a, b, Expr::Splat(_, weight)]) => {
                return call(name, vec![self.phrase(a), self.phrase(b), self.phrase(weight)]);
            }
            (Builtin::AsFloat | Builtin::AsInt | Builtin::AsUint, _) => {
                name = format!("{name}<{}>", self.type_name(&self.typing.of(node)));
                arguments
            }
            _ if is_saturation(node) => &arguments[..1],
            _ => arguments,
        };
        let mut phrases = self.all(arguments);
        if arguments.iter().all(is_abstract) {
            phrases[0] = self.typed(&arguments[0]);
        }
        call(name, phrases)
    }
}

/// The built-in function as which a node is printed.
pub fn spelling(node: &Expr) -> Option<&'static str> {
    match node {
        Expr::Ternary(..) => Some("select"),
        _ if is_saturation(node) => Some("saturate"),
        Expr::Builtin(builtin, _) => builtin_name(*builtin),
        _ => None,
    }
}

fn is_saturation(node: &Expr) -> bool {
    let Expr::Builtin(Builtin::Clamp, arguments) = node else { return false };
    let is = |bound: &Expr, value: f32| {
        let scalar = if let Expr::Splat(_, scalar) = bound { &**scalar } else { bound };
        *scalar.plain() == Expr::float(value)
    };
    is(&arguments[1], 0.0) && is(&arguments[2], 1.0)
}

pub fn call<'p>(
    name: impl Into<std::borrow::Cow<'p, str>>,
    mut arguments: Vec<Phrase<'p>>,
) -> Phrase<'p> {
    // `a < b, c > d` would be read as `a` with a template list.
    let but_last = arguments.len().saturating_sub(1);
    for argument in &mut arguments[..but_last] {
        if ends_in_less(argument) {
            *argument = enclosed(std::mem::replace(argument, Phrase::Name("")));
        }
    }
    Phrase::Call(name.into(), arguments)
}

fn ends_in_less(phrase: &Phrase) -> bool {
    matches!(phrase.within_line(), Phrase::Binary(op, _, right) if *op == BinaryOp::Less || op.is_logical() && ends_in_less(right))
}

fn enclosed(phrase: Phrase) -> Phrase {
    Phrase::Call("".into(), vec![phrase])
}

pub fn prefix<'p>(symbol: &'static str, operand: Phrase<'p>) -> Phrase<'p> {
    Phrase::Prefix(symbol, Box::new(operand))
}

fn binary<'p>(op: BinaryOp, left: Phrase<'p>, right: Phrase<'p>) -> Phrase<'p> {
    Phrase::Binary(op, Box::new(left), Box::new(right))
}
