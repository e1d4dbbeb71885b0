//! Statements.

use ir::{BinaryOp, Block, Expr, Literal, Loop, Stmt, SwitchCase};

use super::tokens::Class;
use super::{Parsed, Parser};

impl Parser<'_> {
    /// One statement or a braced list, in a scope of its own.
    pub(super) fn body(&mut self) -> Parsed<Block> {
        self.nested(|parser| {
            let mut block = Vec::new();
            if !parser.tokens.eat("{") {
                parser.statement(&mut block)?;
                return Ok(block);
            }
            while !parser.tokens.eat("}") {
                parser.statement(&mut block)?;
            }
            Ok(block)
        })
    }

    fn statement(&mut self, block: &mut Block) -> Parsed<()> {
        match self.tokens.peek() {
            "{" => block.extend(self.body()?),
            "if" | "for" | "while" | "do" | "switch" | "return" | "break" | "continue"
            | "discard" => block.push(self.control()?),
            _ => block.extend(self.simple_statements(";")?),
        }
        Ok(())
    }

    fn control(&mut self) -> Parsed<Stmt> {
        let statement = match self.tokens.word()? {
            "if" => {
                let (condition, then) = (self.enclosed()?, self.body()?);
                let otherwise = if self.tokens.eat("else") { self.body()? } else { Vec::new() };
                return Ok(Stmt::If(condition, then, otherwise));
            }
            "for" => return self.nested(Self::for_loop),
            "while" => {
                let condition = Some(self.enclosed()?);
                return Ok(Stmt::Loop(Loop { condition, body: self.body()?, ..Loop::default() }));
            }
            "switch" => return Ok(Stmt::Switch(self.enclosed()?, self.nested(Self::cases)?)),
            "do" => {
                let body = self.body()?;
                self.tokens.expect("while")?;
                Stmt::DoWhile(body, self.enclosed()?)
            }
            "return" => Stmt::Return(self.optional_expression()?),
            "break" => Stmt::Break,
            "continue" => Stmt::Continue,
            _ => Stmt::Discard,
        };
        self.tokens.expect(";")?;
        Ok(statement)
    }

    fn optional_expression(&mut self) -> Parsed<Option<Expr>> {
        if self.tokens.peek() == ";" { Ok(None) } else { self.expression().map(Some) }
    }

    fn for_loop(&mut self) -> Parsed<Stmt> {
        self.tokens.expect("(")?;
        let start = self.simple_statements(";")?;
        let condition = self.optional_expression()?;
        self.tokens.expect(";")?;
        let step = self.simple_statements(")")?;
        Ok(Stmt::Loop(Loop { start, condition, step, body: self.body()? }))
    }

    fn cases(&mut self) -> Parsed<Vec<SwitchCase>> {
        self.tokens.expect("{")?;
        let mut cases: Vec<SwitchCase> = Vec::new();
        while !self.tokens.eat("}") {
            let label = if self.tokens.eat("case") {
                Some(self.expression()?)
            } else if self.tokens.eat("default") {
                None
            } else {
                let Some(case) = cases.last_mut() else {
                    return Err(self.tokens.expected("`case`"));
                };
                self.statement(&mut case.body)?;
                continue;
            };
            self.tokens.expect(":")?;
            match cases.last_mut().filter(|case| case.body.is_empty()) {
                Some(case) => case.labels.push(label),
                None => cases.push(SwitchCase {
                    notes: Vec::new(),
                    labels: vec![label],
                    body: Vec::new(),
                }),
            }
        }
        Ok(cases)
    }

    /// Declarations of one type, or assignments and calls, separated by commas.
    fn simple_statements(&mut self, close: &str) -> Parsed<Block> {
        self.qualifiers();
        if self.tokens.class(1) != Some(Class::Word) || self.named_type().is_none() {
            return self.list(close, Self::assignment);
        }
        let ty = self.ty()?;
        self.list(close, |parser| {
            let (name, ty) = parser.declarator(ty.clone())?;
            let value = if parser.tokens.eat("=") { Some(parser.expression()?) } else { None };
            Ok(Stmt::Declare(parser.declare(name, ty), value))
        })
    }

    fn assignment(&mut self) -> Parsed<Stmt> {
        let target = self.expression()?;
        let mark = self.tokens.peek();
        if matches!(mark, "++" | "--") {
            let scalar =
                self.type_of(&target)?.scalar().ok_or_else(|| self.tokens.expected("`;`"))?;
            self.tokens.next += 1;
            let one = Expr::Literal(Literal::Int(1).convert(scalar));
            return Ok(Stmt::Assign(target, BinaryOp::from_symbol(&mark[1..]), one));
        }
        let Some(symbol) = mark.strip_suffix('=') else { return Ok(Stmt::Evaluate(target)) };
        self.tokens.next += 1;
        let value = self.expression()?;
        let op = BinaryOp::from_symbol(symbol).map(|op| self.operator(op, &target, &value));
        Ok(Stmt::Assign(target, op.transpose()?, value))
    }
}
