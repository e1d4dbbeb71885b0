//! Operators, paths and constructors.

use ir::{BinaryOp, Expr, Literal, Type, UnaryOp, Wording};
use model::{Length, Scalar};

use super::tokens::Class;
use super::{Parsed, Parser};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.tokens.eat("?") {
                return Ok(condition);
            }
            let chosen = parser.expression()?;
            parser.tokens.expect(":")?;
            Ok(Expr::Ternary(Box::new(condition), Box::new(chosen), Box::new(parser.expression()?)))
        })
    }

    /// An expression in parentheses.
    pub(super) fn enclosed(&mut self) -> Parsed<Expr> {
        self.tokens.expect("(")?;
        let inner = self.expression()?;
        self.tokens.expect(")")?;
        Ok(inner)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.tokens.expect("(")?;
        self.list(")", Self::expression)
    }

    /// The tree's operator for GLSL's `op`, whose `*` is the algebraic product of a matrix and a non-scalar.
    pub(super) fn operator(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Parsed<BinaryOp> {
        if op != BinaryOp::Multiply {
            return Ok(op);
        }
        // The right operand is typed first, since a chain such as `a * b * c` grows on the left.
        let right = self.type_of(right)?;
        if matches!(right, Type::Scalar(_)) {
            return Ok(op);
        }
        Ok(match (self.type_of(left)?, right) {
            (Type::Scalar(_), _) | (Type::Vector(..), Type::Vector(..)) => op,
            _ => BinaryOp::Product,
        })
    }

    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(op) = BinaryOp::from_symbol(self.tokens.peek())
            && op.precedence() > above
        {
            self.tokens.next += 1;
            let right = self.binary(op.precedence())?;
            // GLSL's `==` of vectors gives one `bool`, but the tree's compares each component.
            if op.is_comparison() && !matches!(self.type_of(&right)?, Type::Scalar(_)) {
                return Err(self.tokens.error(format!("`{}` takes only scalars", op.symbol())));
            }
            left = Expr::binary(self.operator(op, &left, &right)?, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let op = match self.tokens.peek() {
            "-" => UnaryOp::Negate,
            "!" => UnaryOp::Not,
            "~" => UnaryOp::Complement,
            _ => return self.postfix(),
        };
        self.tokens.next += 1;
        Ok(match (op, self.nested(Self::unary)?) {
            (UnaryOp::Negate, Expr::Literal(literal @ (Literal::Int(_) | Literal::Float(_)))) => {
                Expr::Literal(literal.negated())
            }
            (op, operand) => Expr::unary(op, operand),
        })
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let mut base = self.primary()?;
        loop {
            if self.tokens.eat("[") {
                base = base.at(self.expression()?);
                self.tokens.expect("]")?;
            } else if self.tokens.eat(".") {
                base = self.field(base)?;
            } else {
                return Ok(base);
            }
        }
    }

    fn field(&mut self, base: Expr) -> Parsed<Expr> {
        let name = self.tokens.word()?;
        let field = match self.type_of(&base)? {
            Type::Struct(id) => {
                let index = self.module[id].members.iter().position(|member| member.name == name);
                index.map(|index| base.member(index))
            }
            _ => {
                let components = name.chars().map(|letter| Some("xyzw".find(letter)? as u8));
                components.collect::<Option<Vec<_>>>().map(|components| base.swizzled(components))
            }
        };
        field.ok_or_else(|| self.tokens.error(format!("there is no member `{name}`")))
    }

    fn primary(&mut self) -> Parsed<Expr> {
        if self.tokens.peek() == "(" {
            return self.enclosed();
        }
        if self.tokens.class(0) != Some(Class::Word) {
            let (text, literal) = (self.tokens.peek(), Expr::Literal(self.tokens.number()?));
            return Ok(match text.starts_with("0x") {
                true => literal.worded(Wording::Digits(text.trim_end_matches('u').to_owned())),
                false => literal,
            });
        }
        if self.named_type().is_some() {
            return self.constructor();
        }
        let name = self.tokens.word()?;
        if self.tokens.peek() == "(" {
            return self.call(name);
        }
        if let Some(&(_, local)) = self.visible.iter().rfind(|(visible, _)| *visible == name) {
            return Ok(Expr::Local(local));
        }
        match name.parse() {
            Ok(truth) => Ok(Expr::bool(truth)),
            Err(_) => (self.values.get(name).cloned())
                .ok_or_else(|| self.tokens.error(format!("`{name}` is not declared"))),
        }
    }

    fn constructor(&mut self) -> Parsed<Expr> {
        let (mut ty, mut parts) = (self.ty()?, self.arguments()?);
        match (&mut ty, &parts[..]) {
            // SPIRV-Cross writes the least `int` as `int(0x80000000)`.
            (&mut Type::INT, [only])
                if let Expr::Literal(bits @ (Literal::Int(_) | Literal::Uint(_))) =
                    only.plain() =>
            {
                return Ok(Expr::Literal(bits.convert(Scalar::Int)));
            }
            (Type::Struct(id), _) if self.module[*id].members.is_empty() => parts.clear(),
            // SPIRV-Cross leaves out an array's lengths, and lists as many elements as a sentinel says.
            (Type::Array(element, length), [first, ..]) => {
                **element = self.type_of(first)?;
                *length = Length::Fixed(parts.len() as u32);
                let mut capacities = self.capacities.values();
                if let Some(capacity) =
                    capacities.find(|capacity| capacity.sentinel as usize == parts.len())
                {
                    *length = Length::Capacity(capacity.name.clone());
                    parts.dedup();
                }
            }
            _ => {}
        }
        Ok(self.typing().construct(ty, parts))
    }
}
