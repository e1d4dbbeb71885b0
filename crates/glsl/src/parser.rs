//! Text to tree. Whatever the tree cannot hold is an error, so nothing is dropped unseen.

use std::collections::{HashMap, HashSet};

use logos::Logos;
use model::{Direction, Length, Scalar, Type};

use crate::ast::{
    BinaryOp, Block, Case, Declaration, Expr, Function, Literal, Local, LocalId, Loop, Stmt,
    UnaryOp,
};
use crate::lexer::{self, Class};

/// Far above what dxc lets through, and there so that no input overflows the stack.
const NESTING_LIMIT: usize = 2000;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {problem}, at `{found}`")]
pub struct SyntaxError {
    pub line: usize,
    problem: String,
    found: String,
}

type Parsed<T> = Result<T, SyntaxError>;

/// `aliases` are further names for types.
pub fn parse(text: &str, aliases: &[(&str, Type)]) -> Parsed<Vec<Declaration>> {
    let mut parser = Parser {
        text,
        tokens: Class::lexer(text)
            .spanned()
            .map(|(class, span)| (class.ok(), &text[span.clone()], span.start))
            .collect(),
        next: 0,
        depth: 0,
        types: aliases.iter().cloned().collect(),
        functions: HashSet::new(),
        locals: Vec::new(),
        visible: Vec::new(),
        hex_literals: Vec::new(),
    };
    let mut declarations = Vec::new();
    while parser.next < parser.tokens.len() {
        declarations.extend(parser.declaration()?);
    }
    Ok(declarations)
}

struct Parser<'t> {
    text: &'t str,
    tokens: Vec<(Option<Class>, &'t str, usize)>,
    next: usize,
    depth: usize,
    types: HashMap<&'t str, Type>,
    functions: HashSet<&'t str>,
    locals: Vec<Local>,
    visible: Vec<(&'t str, LocalId)>,
    hex_literals: Vec<u32>,
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> &'t str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.1)
    }

    fn class(&self, ahead: usize) -> Option<Class> {
        self.tokens.get(self.next + ahead).and_then(|token| token.0)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek(0) == text;
        self.next += usize::from(is_there);
        is_there
    }

    fn error<T>(&self, problem: impl Into<String>) -> Parsed<T> {
        let offset = self.tokens.get(self.next).map_or(self.text.len(), |token| token.2);
        let line = self.text[..offset].matches('\n').count() + 1;
        Err(SyntaxError { line, problem: problem.into(), found: self.peek(0).to_owned() })
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.error(format!("expected `{text}`")) }
    }

    fn word(&mut self) -> Parsed<&'t str> {
        if self.class(0) != Some(Class::Word) {
            return self.error("expected a name");
        }
        self.next += 1;
        Ok(self.tokens[self.next - 1].1)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING_LIMIT {
            return self.error(format!("the code nests deeper than the limit of {NESTING_LIMIT}"));
        }
        let visible = self.visible.len();
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.visible.truncate(visible);
        parsed
    }

    /// Items separated by commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        self.types.get(name).cloned().or_else(|| Type::builtin(name))
    }

    /// Every value is `highp` in the result, and what is constant is worked out anew.
    fn skip_qualifiers(&mut self) {
        while matches!(self.peek(0), "highp" | "mediump" | "const" | "uniform") {
            self.next += 1;
        }
    }

    fn ty(&mut self) -> Parsed<Type> {
        self.skip_qualifiers();
        let Some(ty) = self.named_type(self.peek(0)) else { return self.error("expected a type") };
        self.next += 1;
        self.dimensions(ty)
    }

    /// An empty `[]` has the length 0.
    fn dimensions(&mut self, element: Type) -> Parsed<Type> {
        if !self.eat("[") {
            return Ok(element);
        }
        let length = match self.class(0) {
            Some(Class::Word) => Length::Capacity(self.word()?.to_owned()),
            Some(Class::Integer) => Length::Fixed(self.literal()?.bits()),
            _ => Length::Fixed(0),
        };
        self.expect("]")?;
        Ok(Type::Array(Box::new(self.nested(|parser| parser.dimensions(element))?), length))
    }

    fn declarator(&mut self, ty: Type) -> Parsed<(&'t str, Type)> {
        Ok((self.word()?, self.dimensions(ty)?))
    }

    fn declaration(&mut self) -> Parsed<Option<Declaration>> {
        if self.eat("precision") {
            return self.ty().and_then(|_| self.expect(";")).map(|()| None);
        }
        if self.eat("struct") {
            return self.structure().map(Some);
        }
        if self.eat("layout") {
            self.expect("(")?;
            self.list(")", |parser| {
                parser.word().and_then(|_| parser.expect("=")).and_then(|()| parser.literal())
            })?;
        }
        let ty = self.ty()?;
        let (name, ty) = self.declarator(ty)?;
        if self.eat("(") {
            self.functions.insert(name);
            let (parameters, body) =
                self.nested(|parser| Ok((parser.list(")", Self::parameter)?, parser.body()?)))?;
            let (locals, hex_literals) =
                (std::mem::take(&mut self.locals), std::mem::take(&mut self.hex_literals));
            return Ok(Some(Declaration::Function(Function {
                name: name.to_owned(),
                result: ty,
                parameters,
                locals,
                body,
                hex_literals,
            })));
        }
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        self.expect(";")?;
        Ok(Some(Declaration::Global { name: name.to_owned(), ty, value }))
    }

    fn structure(&mut self) -> Parsed<Declaration> {
        let name = self.word()?;
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            let ty = self.ty()?;
            members.push(self.declarator(ty).map(|(name, ty)| (name.to_owned(), ty))?);
            self.expect(";")?;
        }
        self.expect(";")?;
        self.types.insert(name, Type::Struct(name.to_owned()));
        Ok(Declaration::Struct { name: name.to_owned(), members })
    }

    fn parameter(&mut self) -> Parsed<(LocalId, Direction)> {
        let written = [("out", Direction::Out), ("inout", Direction::InOut)];
        let direction = written
            .into_iter()
            .find(|(word, _)| self.eat(word))
            .map_or(Direction::In, |(_, direction)| direction);
        let ty = self.ty()?;
        let declarator = self.declarator(ty)?;
        Ok((self.declare(declarator), direction))
    }

    fn declare(&mut self, (name, ty): (&'t str, Type)) -> LocalId {
        self.locals.push(Local::new(name, ty));
        self.visible.push((name, self.locals.len() - 1));
        self.locals.len() - 1
    }

    /// One statement or a braced list, in a scope of its own.
    fn body(&mut self) -> Parsed<Block> {
        self.nested(|parser| {
            let mut block = Vec::new();
            if !parser.eat("{") {
                parser.statement(&mut block)?;
                return Ok(block);
            }
            while !parser.eat("}") {
                parser.statement(&mut block)?;
            }
            Ok(block)
        })
    }

    fn condition(&mut self) -> Parsed<Expr> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    fn statement(&mut self, block: &mut Block) -> Parsed<()> {
        let keyword = self.peek(0);
        if keyword == "{" {
            return self.body().map(|inner| block.extend(inner));
        }
        if !matches!(
            keyword,
            "if" | "for" | "while" | "do" | "switch" | "return" | "break" | "continue" | "discard"
        ) {
            return self.simple_statements(";").map(|simple| block.extend(simple));
        }
        self.next += 1;
        let statement = match keyword {
            "if" => Stmt::If(
                self.condition()?,
                self.body()?,
                if self.eat("else") { self.body()? } else { Vec::new() },
            ),
            "for" => self.nested(Self::for_loop)?,
            "while" => Stmt::Loop(Loop {
                condition: Some(self.condition()?),
                body: self.body()?,
                ..Loop::default()
            }),
            "switch" => Stmt::Switch(self.condition()?, self.nested(Self::cases)?),
            "do" => {
                Stmt::DoWhile(self.body()?, self.expect("while").and_then(|()| self.condition())?)
            }
            "return" => Stmt::Return((self.peek(0) != ";").then(|| self.expression()).transpose()?),
            "break" => Stmt::Break,
            "continue" => Stmt::Continue,
            _ => Stmt::Discard,
        };
        if !matches!(statement, Stmt::If(..) | Stmt::Loop(_) | Stmt::Switch(..)) {
            self.expect(";")?;
        }
        block.push(statement);
        Ok(())
    }

    fn for_loop(&mut self) -> Parsed<Stmt> {
        self.expect("(")?;
        let start = self.simple_statements(";")?;
        let condition = (self.peek(0) != ";").then(|| self.expression()).transpose()?;
        self.expect(";")?;
        Ok(Stmt::Loop(Loop {
            start,
            condition,
            step: self.simple_statements(")")?,
            body: self.body()?,
        }))
    }

    fn cases(&mut self) -> Parsed<Vec<Case>> {
        self.expect("{")?;
        let mut cases: Vec<Case> = Vec::new();
        while !self.eat("}") {
            if !matches!(self.peek(0), "case" | "default") {
                let Some(case) = cases.last_mut() else { return self.error("expected `case`") };
                self.statement(&mut case.body)?;
                continue;
            }
            let label = match self.word()? {
                "default" => None,
                _ => Some(self.expression()?),
            };
            self.expect(":")?;
            match cases.last_mut().filter(|case| case.body.is_empty()) {
                Some(case) => case.labels.push(label),
                None => cases.push(Case { labels: vec![label], body: Vec::new() }),
            }
        }
        Ok(cases)
    }

    /// Declarations of one type, or assignments and calls, separated by commas.
    fn simple_statements(&mut self, close: &str) -> Parsed<Block> {
        self.skip_qualifiers();
        if self.class(1) != Some(Class::Word) || self.named_type(self.peek(0)).is_none() {
            return self.list(close, Self::assignment);
        }
        let ty = self.ty()?;
        self.list(close, |parser| {
            let declarator = parser.declarator(ty.clone())?;
            let value = parser.eat("=").then(|| parser.expression()).transpose()?;
            Ok(Stmt::Declare(parser.declare(declarator), value))
        })
    }

    fn assignment(&mut self) -> Parsed<Stmt> {
        let target = self.expression()?;
        let mark = self.peek(0);
        if let Some(op) = matches!(mark, "++" | "--").then(|| BinaryOp::from_symbol(&mark[1..])) {
            self.next += 1;
            return Ok(Stmt::Assign(target, op, Expr::Literal(Literal::Int(1))));
        }
        let Some(symbol) = mark.strip_suffix('=') else { return Ok(Stmt::Evaluate(target)) };
        self.next += 1;
        Ok(Stmt::Assign(target, BinaryOp::from_symbol(symbol), self.expression()?))
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let chosen = parser.expression()?;
            parser.expect(":")?;
            Ok(Expr::Ternary(Box::new(condition), Box::new(chosen), Box::new(parser.expression()?)))
        })
    }

    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(op) =
            BinaryOp::from_symbol(self.peek(0)).filter(|op| op.precedence() > above)
        {
            self.next += 1;
            left = Expr::binary(op, left, self.binary(op.precedence())?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let op = match self.peek(0) {
            "-" => UnaryOp::Negate,
            "!" => UnaryOp::Not,
            "~" => UnaryOp::Complement,
            _ => return self.postfix(),
        };
        self.next += 1;
        Ok(match self.nested(Self::unary)? {
            Expr::Literal(literal @ (Literal::Int(_) | Literal::Float(_)))
                if op == UnaryOp::Negate =>
            {
                Expr::Literal(literal.negated())
            }
            operand => Expr::Unary(op, Box::new(operand)),
        })
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let mut base = self.primary()?;
        loop {
            if self.eat("[") {
                base = Expr::Index(Box::new(base), Box::new(self.expression()?));
                self.expect("]")?;
            } else if self.eat(".") {
                let field = self.word()?;
                base = match field
                    .chars()
                    .map(|c| "xyzw".find(c).map(|index| index as u8))
                    .collect()
                {
                    Some(components) => Expr::Swizzle(Box::new(base), components),
                    None => Expr::Member(Box::new(base), field.to_owned()),
                };
            } else {
                return Ok(base);
            }
        }
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let Some(literal) = self.class(0).and_then(|class| lexer::number(class, self.peek(0)))
        else {
            return self.error("expected a number");
        };
        self.hex_literals.extend(self.peek(0).starts_with("0x").then_some(literal.bits()));
        self.next += 1;
        Ok(literal)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        if self.peek(0) == "(" {
            return self.condition();
        }
        if self.class(0) != Some(Class::Word) {
            return self.literal().map(Expr::Literal);
        }
        if self.named_type(self.peek(0)).is_some() {
            let mut ty = self.ty()?;
            self.expect("(")?;
            let arguments = self.list(")", Self::expression)?;
            if let Type::Array(_, length @ Length::Fixed(0)) = &mut ty {
                *length = Length::Fixed(arguments.len() as u32);
            }
            return Ok(match (ty, &arguments[..]) {
                // This is how the least `int` is written.
                (Type::INT, [Expr::Literal(bits @ (Literal::Int(_) | Literal::Uint(_)))]) => {
                    Expr::Literal(bits.convert(Scalar::Int))
                }
                (ty, _) => Expr::Construct(ty, arguments),
            });
        }
        let name = self.word()?;
        if self.eat("(") {
            let arguments = self.list(")", Self::expression)?;
            return Ok(match (name, &arguments[..]) {
                _ if self.functions.contains(name) => Expr::Call(name.to_owned(), arguments),
                // And this is how infinities and NaNs are.
                ("uintBitsToFloat", &[Expr::Literal(Literal::Uint(bits))]) => {
                    Expr::Literal(Literal::Float(f32::from_bits(bits)))
                }
                _ => Expr::Builtin(name.to_owned(), arguments),
            });
        }
        Ok(match self.visible.iter().rfind(|(visible, _)| *visible == name) {
            Some(&(_, local)) => Expr::Local(local),
            None if matches!(name, "true" | "false") => {
                Expr::Literal(Literal::Bool(name == "true"))
            }
            None => Expr::Global(name.to_owned()),
        })
    }
}
