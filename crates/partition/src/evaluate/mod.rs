//! Runs GLSL at build time, for initialisers that are no constant expression in ES 3.00.

mod builtins;
mod value;

use glsl::{BinaryOp, Expr, Function, Literal, Stmt};
use model::Type;

use crate::program::{Program, member_index};
use value::Value;

/// Statements that one initialiser may run.
const STEP_LIMIT: usize = 2_000_000;

type Outcome<T> = Result<T, String>;

/// What a function without parameters returns, as a constant expression.
pub fn result_of(program: &Program, function: &Function) -> Outcome<Expr> {
    let (result, _) = Machine { program, steps: 0 }.call(function, Vec::new())?;
    Ok(result.to_expression(program, &function.result))
}

/// The components of a constant expression.
pub fn scalars_of(program: &Program, expression: &Expr) -> Outcome<Vec<Literal>> {
    Ok(Machine { program, steps: 0 }
        .value(expression, &mut Frame { function: None, locals: Vec::new() })?
        .scalars())
}

struct Machine<'m, 's> {
    program: &'m Program<'s>,
    steps: usize,
}

struct Frame<'f> {
    function: Option<&'f Function>,
    locals: Vec<Value>,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Machine<'_, '_> {
    /// Returns the result and the final values of the locals.
    fn call(&mut self, function: &Function, arguments: Vec<Value>) -> Outcome<(Value, Vec<Value>)> {
        let mut frame =
            Frame { function: Some(function), locals: vec![Value::VOID; function.locals.len()] };
        for (&(local, _), argument) in function.parameters.iter().zip(arguments) {
            frame.locals[local] = argument;
        }
        let result = if let Flow::Return(result) = self.run(&function.body, &mut frame)? {
            result
        } else {
            Value::VOID
        };
        Ok((result, frame.locals))
    }

    fn run(&mut self, block: &[Stmt], frame: &mut Frame) -> Outcome<Flow> {
        self.steps += 1 + block.len();
        if self.steps > STEP_LIMIT {
            return Err(format!("it runs past the limit of {STEP_LIMIT} steps"));
        }
        for statement in block {
            match self.step(statement, frame)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn step(&mut self, statement: &Stmt, frame: &mut Frame) -> Outcome<Flow> {
        match statement {
            Stmt::Declare(local, Some(value)) => frame.locals[*local] = self.value(value, frame)?,
            Stmt::Declare(local, None) => {
                let zero = frame.function.and_then(|function| {
                    crate::values::zero(self.program, &function.locals[*local].ty)
                });
                frame.locals[*local] = self.value(&zero.ok_or("it uses a capacity")?, frame)?;
            }
            Stmt::Assign(target, op, value) => {
                let mut value = self.value(value, frame)?;
                if let Some(op) = op {
                    value = value::binary(*op, &self.value(target, frame)?, &value)?;
                }
                self.store(target, value, frame)?;
            }
            Stmt::Evaluate(call) => drop(self.value(call, frame)?),
            Stmt::If(condition, then, otherwise) => {
                let arm = if self.test(condition, frame)? { then } else { otherwise };
                return self.run(arm, frame);
            }
            Stmt::Loop(looped) => {
                self.run(&looped.start, frame)?;
                return self.repeat(
                    looped.condition.as_ref(),
                    &looped.body,
                    &looped.step,
                    None,
                    frame,
                );
            }
            Stmt::DoWhile(body, condition) => {
                return self.repeat(None, body, &[], Some(condition), frame);
            }
            Stmt::Switch(selector, cases) => {
                let selected = self.value(selector, frame)?.scalar()?.bits();
                let mut find = |wanted: Option<u32>| {
                    let mut bits = |label: &Expr| {
                        self.value(label, frame)
                            .and_then(|value| value.scalar())
                            .map(Literal::bits)
                            .ok()
                    };
                    cases.iter().position(|case| {
                        case.labels.iter().any(|label| label.as_ref().and_then(&mut bits) == wanted)
                    })
                };
                let first = find(Some(selected)).or_else(|| find(None)).unwrap_or(cases.len());
                for case in &cases[first..] {
                    match self.run(&case.body, frame)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        jump => return Ok(jump),
                    }
                }
            }
            Stmt::Return(value) => {
                return Ok(Flow::Return(
                    value.as_ref().map_or(Ok(Value::VOID), |value| self.value(value, frame))?,
                ));
            }
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Discard => return Err("it discards the fragment".into()),
        }
        Ok(Flow::Next)
    }

    fn repeat(
        &mut self,
        before: Option<&Expr>,
        body: &[Stmt],
        step: &[Stmt],
        after: Option<&Expr>,
        frame: &mut Frame,
    ) -> Outcome<Flow> {
        while before.map_or(Ok(true), |condition| self.test(condition, frame))? {
            match self.run(body, frame)? {
                Flow::Break => break,
                result @ Flow::Return(_) => return Ok(result),
                Flow::Next | Flow::Continue => drop(self.run(step, frame)?),
            }
            if !after.map_or(Ok(true), |condition| self.test(condition, frame))? {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn test(&mut self, condition: &Expr, frame: &mut Frame) -> Outcome<bool> {
        Ok(self.value(condition, frame)?.scalar()?.bits() != 0)
    }

    /// The positions that a member, swizzle or index selects in its base.
    fn selection(&mut self, path: &Expr, frame: &mut Frame) -> Outcome<Vec<usize>> {
        Ok(match path {
            Expr::Member(_, member) => member_index(member).into_iter().collect(),
            Expr::Swizzle(_, components) => {
                components.iter().map(|&component| usize::from(component)).collect()
            }
            Expr::Index(_, index) => vec![self.value(index, frame)?.scalar()?.bits() as usize],
            _ => Vec::new(),
        })
    }

    fn store(&mut self, target: &Expr, value: Value, frame: &mut Frame) -> Outcome<()> {
        match target {
            Expr::Local(local) => frame.locals[*local] = value,
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => {
                let (mut whole, selection) =
                    (self.value(base, frame)?, self.selection(target, frame)?);
                let parts = if selection.len() == 1 { vec![value] } else { value.parts().to_vec() };
                for (position, part) in selection.into_iter().zip(parts) {
                    *whole.part_mut(position)? = part;
                }
                self.store(base, whole, frame)?;
            }
            _ => return Err("it changes a `static` variable".into()),
        }
        Ok(())
    }

    fn values(&mut self, expressions: &[Expr], frame: &mut Frame) -> Outcome<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression, frame)).collect()
    }

    fn value(&mut self, expression: &Expr, frame: &mut Frame) -> Outcome<Value> {
        Ok(match expression {
            Expr::Literal(literal) => Value::Scalar(*literal),
            Expr::Local(local) => frame.locals.get(*local).ok_or("it reads a variable")?.clone(),
            Expr::Global(key) => {
                let value =
                    self.program.variables.get(key).and_then(|variable| variable.value.as_ref());
                self.value(value.ok_or("it depends on a capacity")?, frame)?
            }
            Expr::Call(key, arguments) => {
                let callee =
                    &self.program.routines.get(key).ok_or("it calls what is not translated")?.code;
                let values = self.values(arguments, frame)?;
                let (result, locals) = self.call(callee, values)?;
                for (&(local, _), argument) in callee
                    .parameters
                    .iter()
                    .zip(arguments)
                    .filter(|(parameter, _)| parameter.1.writes())
                {
                    self.store(argument, locals[local].clone(), frame)?;
                }
                result
            }
            Expr::Builtin(name, arguments) => {
                let values = self.values(arguments, frame)?;
                if name == "modf" {
                    self.store(&arguments[1], builtins::call("trunc", &values[..1])?, frame)?;
                }
                builtins::call(name, &values)?
            }
            Expr::Construct(
                ty @ (Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. }),
                parts,
            ) => value::construct(ty, &self.values(parts, frame)?)?,
            Expr::Construct(_, parts) => Value::Parts(self.values(parts, frame)?),
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => {
                let (mut whole, selection) =
                    (self.value(base, frame)?, self.selection(expression, frame)?);
                Value::from_parts(
                    selection
                        .into_iter()
                        .map(|position| whole.part_mut(position).cloned())
                        .collect::<Outcome<_>>()?,
                )
            }
            Expr::Unary(op, operand) => value::unary(*op, &self.value(operand, frame)?)?,
            Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = self.test(left, frame)?;
                Value::Scalar(Literal::Bool(if left == (*op == BinaryOp::Or) {
                    left
                } else {
                    self.test(right, frame)?
                }))
            }
            Expr::Binary(op, left, right) => {
                value::binary(*op, &self.value(left, frame)?, &self.value(right, frame)?)?
            }
            Expr::Ternary(condition, chosen, otherwise) => {
                let arm = if self.test(condition, frame)? { chosen } else { otherwise };
                self.value(arm, frame)?
            }
        })
    }
}
