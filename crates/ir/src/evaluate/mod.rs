//! Runs the tree at build time, for initialisers that are no constant expression in the target.

mod builtins;
mod value;

use crate::{BinaryOp, Expr, Function, Literal, LocalId, Loop, Module, Stmt, Storage, Type};
pub use value::Value;

/// The most statements that one evaluation may run.
const STEP_LIMIT: usize = 2_000_000;

/// Why code has no value at build time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoValue {
    #[error("it runs past the limit of {STEP_LIMIT} steps")]
    Steps,
    #[error("it depends on a capacity")]
    Capacity,
    #[error("it reads `{0}`, whose value is the consumer's to choose")]
    Open(String),
    #[error("it reads a variable")]
    Variable,
    #[error("it changes a `static` variable")]
    WritesStatic,
    #[error("it discards the fragment")]
    Discards,
    #[error("it needs {0}, which has a value only in a running shader")]
    RunTime(String),
    #[error("it indexes past the end of an array")]
    OutOfRange,
    #[error("it uses a value that was never set")]
    Unset,
    #[error("it divides an integer by zero")]
    DividesByZero,
}

type Evaluated<T> = Result<T, NoValue>;

/// A call's result, and what it leaves in each of its outputs.
type CallResults = (Value, Vec<Value>);

pub fn call(module: &Module, function: &Function, arguments: Vec<Value>) -> Evaluated<CallResults> {
    Machine { module, steps: 0 }.call(function, arguments)
}

/// What a function without parameters returns, as a constant expression.
pub fn result_of(module: &Module, function: &Function) -> Evaluated<Expr> {
    let (result, _) = call(module, function, Vec::new())?;
    result.to_expression(module, &function.result)
}

/// The components of a constant expression.
pub fn scalars_of(module: &Module, expression: &Expr) -> Evaluated<Vec<Literal>> {
    let mut frame = Frame { function: None, locals: Vec::new() };
    Ok(Machine { module, steps: 0 }.value(expression, &mut frame)?.scalars())
}

struct Machine<'m> {
    module: &'m Module,
    steps: usize,
}

struct Frame<'f> {
    function: Option<&'f Function>,
    locals: Vec<Value>,
}

/// A local or a part of one, with every index worked out.
struct LocalPath {
    local: LocalId,
    /// The positions that each member, swizzle or index selects.
    steps: Vec<Vec<usize>>,
}

impl LocalPath {
    fn load(&self, frame: &Frame) -> Evaluated<Value> {
        self.steps
            .iter()
            .try_fold(frame.locals[self.local].clone(), |whole, step| whole.select(step))
    }

    fn store(&self, frame: &mut Frame, value: Value) -> Evaluated<()> {
        frame.locals[self.local].replace(&self.steps, value)
    }
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Machine<'_> {
    fn call(&mut self, function: &Function, arguments: Vec<Value>) -> Evaluated<CallResults> {
        let mut frame =
            Frame { function: Some(function), locals: vec![Value::VOID; function.locals.len()] };
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            frame.locals[parameter.local] = argument;
        }
        let result = match self.run(&function.body, &mut frame)? {
            Flow::Return(result) => result,
            _ => Value::VOID,
        };
        let outputs = function.parameters.iter().filter(|parameter| parameter.direction.writes());
        Ok((result, outputs.map(|parameter| frame.locals[parameter.local].clone()).collect()))
    }

    fn run(&mut self, block: &[Stmt], frame: &mut Frame) -> Evaluated<Flow> {
        self.steps += 1 + block.len();
        if self.steps > STEP_LIMIT {
            return Err(NoValue::Steps);
        }
        for statement in block {
            match self.step(statement, frame)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn step(&mut self, statement: &Stmt, frame: &mut Frame) -> Evaluated<Flow> {
        match statement {
            Stmt::Declare(local, Some(value)) => frame.locals[*local] = self.value(value, frame)?,
            Stmt::Declare(local, None) => {
                let zero = frame
                    .function
                    .and_then(|function| self.module.zero(&function.locals[*local].ty));
                frame.locals[*local] = self.value(&zero.ok_or(NoValue::Capacity)?, frame)?;
            }
            Stmt::Assign(target, op, value) => {
                let mut value = self.value(value, frame)?;
                let location = self.locate(target, frame)?;
                if let Some(op) = op {
                    value = value::binary(*op, &location.load(frame)?, &value)?;
                }
                location.store(frame, value)?;
            }
            Stmt::Evaluate(call) => drop(self.value(call, frame)?),
            Stmt::If(condition, then, otherwise) => {
                let arm = if self.test(condition, frame)? { then } else { otherwise };
                return self.run(arm, frame);
            }
            Stmt::Loop(Loop { start, condition, step, body }) => {
                self.run(start, frame)?;
                return self.repeat(condition.as_ref(), body, step, None, frame);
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
            Stmt::Note(_) => {}
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Discard => return Err(NoValue::Discards),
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
    ) -> Evaluated<Flow> {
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

    fn test(&mut self, condition: &Expr, frame: &mut Frame) -> Evaluated<bool> {
        Ok(self.value(condition, frame)?.scalar()?.bits() != 0)
    }

    /// The positions that a member, swizzle or index selects in its base.
    fn selection(&mut self, path: &Expr, frame: &mut Frame) -> Evaluated<Vec<usize>> {
        Ok(match path {
            Expr::Member(_, member) => vec![*member],
            Expr::Swizzle(_, components) => {
                components.iter().map(|&component| usize::from(component)).collect()
            }
            Expr::Index(_, index) => vec![self.value(index, frame)?.scalar()?.bits() as usize],
            _ => Vec::new(),
        })
    }

    fn locate(&mut self, path: &Expr, frame: &mut Frame) -> Evaluated<LocalPath> {
        match path {
            Expr::Local(local) => Ok(LocalPath { local: *local, steps: Vec::new() }),
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => {
                let mut location = self.locate(base, frame)?;
                location.steps.push(self.selection(path, frame)?);
                Ok(location)
            }
            _ => Err(NoValue::WritesStatic),
        }
    }

    fn values(&mut self, expressions: &[Expr], frame: &mut Frame) -> Evaluated<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression, frame)).collect()
    }

    /// Gives a call's arguments to `run`, and copies its outputs back to where they came from.
    fn pass(
        &mut self,
        call: &Expr,
        frame: &mut Frame,
        run: impl FnOnce(&mut Self, Vec<Value>) -> Evaluated<CallResults>,
    ) -> Evaluated<Value> {
        let (mut values, mut locations) = (Vec::new(), Vec::new());
        for (position, argument) in call.children().enumerate() {
            if self.module.outputs(call).any(|(output, _)| output == position) {
                let location = self.locate(argument, frame)?;
                values.push(location.load(frame)?);
                locations.push(location);
            } else {
                values.push(self.value(argument, frame)?);
            }
        }
        let (result, outputs) = run(self, values)?;
        for (location, output) in locations.into_iter().zip(outputs) {
            location.store(frame, output)?;
        }
        Ok(result)
    }

    fn value(&mut self, expression: &Expr, frame: &mut Frame) -> Evaluated<Value> {
        Ok(match expression {
            Expr::Literal(literal) => Value::Scalar(*literal),
            Expr::Local(local) => frame.locals.get(*local).ok_or(NoValue::Variable)?.clone(),
            Expr::Global(id) => match &self.module[*id] {
                global if let Some(value) = &global.value => self.value(value, frame)?,
                global if global.storage == Storage::Static => return Err(NoValue::Capacity),
                global => return Err(NoValue::Open(global.name.clone())),
            },
            Expr::Call(id, _) => {
                let callee = &self.module[*id];
                self.pass(expression, frame, |machine, values| machine.call(callee, values))?
            }
            Expr::Builtin(builtin, _) => {
                self.pass(expression, frame, |_, values| builtins::call(*builtin, &values))?
            }
            Expr::Worded(inner, _) => self.value(inner, frame)?,
            Expr::Texture(_) => return Err(NoValue::RunTime("a texture".to_owned())),
            Expr::Splat(Type::Array(..), _) => return Err(NoValue::Capacity),
            Expr::Convert(ty, part) | Expr::Splat(ty, part) => {
                value::construct(ty, &[self.value(part, frame)?])?
            }
            Expr::Construct(ty, parts) if ty.is_aggregate() => {
                Value::Parts(self.values(parts, frame)?)
            }
            Expr::Construct(ty, parts) => value::construct(ty, &self.values(parts, frame)?)?,
            Expr::Member(base, _) | Expr::Swizzle(base, _) | Expr::Index(base, _) => {
                self.value(base, frame)?.select(&self.selection(expression, frame)?)?
            }
            Expr::Unary(op, operand) => value::unary(*op, &self.value(operand, frame)?)?,
            Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let holds = match op {
                    BinaryOp::And => self.test(left, frame)? && self.test(right, frame)?,
                    _ => self.test(left, frame)? || self.test(right, frame)?,
                };
                Value::Scalar(Literal::Bool(holds))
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
