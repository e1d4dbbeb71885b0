//! What an expression can be, at the point that a [`Follower`] has reached.

use std::sync::Arc;

use ir::{BinaryOp, Builtin, Expr, FunctionId, GlobalId, TextureOp, Type};
use model::Scalar;

use super::arithmetic::{convert, result, unary};
use super::range::{IN_CALLEE, Range, Sources};
use super::statements::Follower;
use super::value::{Few, Ranges};
use super::{FollowedCall, address, builtins};

/// No device has a longer side of a texture.
const LONGEST_SIDE: f64 = (1 << 30) as f64;

impl Follower<'_> {
    pub fn value(&mut self, node: &Expr) -> Ranges {
        let value = match self.compute(node) {
            Ranges::Unknown => self.shaped(node, &Range::any),
            known => known,
        };
        if let Some(facts) = self.facts.as_mut().filter(|facts| facts.keeps_values) {
            facts.values.insert(address(node), value.clone());
        }
        value
    }

    /// Notes that it matters whether the value is a NaN.
    pub fn watch(&mut self, value: &Ranges) {
        self.outcome.watched |= value.hull().nans;
    }

    fn operands(&mut self, node: &Expr) -> Few<Ranges> {
        node.children().map(|operand| self.value(operand)).collect()
    }

    /// A value of the node's type.
    fn shaped(&self, node: &Expr, each: &dyn Fn(Scalar) -> Range) -> Ranges {
        let ty = self.module.typing(&self.function.locals).try_of(node);
        ty.map_or(Ranges::Unknown, |ty| Ranges::filled(self.module, &ty, each))
    }

    /// The value of a node that is made of sums and products of the operands, or is a number that
    /// the consumer supplies.
    fn made_of(&self, node: &Expr, operands: &[Ranges]) -> Ranges {
        let all = operands.iter().map(Ranges::hull).fold(Range::empty(Scalar::Float), Range::union);
        self.shaped(node, &|scalar| {
            let is_bounded = !self.rules.overflows && !all.may_be_infinite();
            let range = if is_bounded { Range::finite(scalar) } else { Range::any(scalar) };
            Range { nans: range.nans | if scalar == Scalar::Float { all.nans } else { 0 }, ..range }
        })
    }

    /// The bit that stands for the NaNs that this node gives.
    fn source(&mut self, node: &Expr) -> Sources {
        let Some(facts) = &mut self.facts else { return IN_CALLEE };
        let next = 4 << (facts.sources.len() % 62);
        *facts.sources.entry(address(node)).or_insert(next)
    }

    fn compute(&mut self, node: &Expr) -> Ranges {
        match node {
            Expr::Literal(literal) => Range::of(*literal).into(),
            Expr::Local(local) => self.locals[*local].clone(),
            Expr::Global(id) => self.global(*id, node),
            Expr::Worded(inner, _) => self.value(inner),
            Expr::Member(base, index) => self.value(base).member(*index),
            Expr::Swizzle(base, components) => self.value(base).swizzled(components),
            Expr::Index(base, index) => {
                let (element, index) = (self.value(base).element(), self.value(index).hull());
                element.map(&|x| Range { is_constant: x.is_constant && index.is_constant, ..x })
            }
            Expr::Construct(ty, _) | Expr::Convert(ty, _) | Expr::Splat(ty, _) => {
                let parts = self.operands(node);
                self.construct(ty, parts)
            }
            Expr::Unary(op, operand) => self.value(operand).map(&|x| unary(*op, x)),
            Expr::Binary(op, ..) if op.is_logical() => {
                self.condition(node);
                Range::finite(Scalar::Bool).into()
            }
            Expr::Binary(op, left, right) => {
                let operands = [self.value(left), self.value(right)];
                self.binary(*op, [left, right], operands, node)
            }
            Expr::Ternary(condition, chosen, otherwise) => {
                let implied = self.condition(condition);
                let (a, first) = self.arm(&implied.if_true, |run| run.value(chosen));
                let (b, second) = self.arm(&implied.if_false, |run| run.value(otherwise));
                self.merge(&[first, second]);
                a.join(&b)
            }
            Expr::Builtin(builtin, _) => self.builtin(*builtin, node),
            Expr::Call(id, arguments) => self.call(*id, arguments, node),
            Expr::Texture(read) => {
                // A sampler makes a number of a coordinate that is NaN.
                self.operands(node).iter().for_each(|operand| self.watch(operand));
                match read.op {
                    TextureOp::Size | TextureOp::Levels => self
                        .shaped(node, &|scalar| Range::finite(scalar).between(0.0, LONGEST_SIDE)),
                    _ => self.made_of(node, &[]),
                }
            }
        }
    }

    fn global(&self, id: GlobalId, node: &Expr) -> Ranges {
        let constants =
            if self.takes_defaults { &self.values.defaults } else { &self.values.constants };
        match (constants.get(&id), self.values.variables.get(&id)) {
            (Some(constant), _) => constant.clone(),
            (None, Some(variable)) if !self.rules.overflows => variable.clone(),
            _ => self.made_of(node, &[]),
        }
    }

    fn construct(&mut self, ty: &Type, parts: Few<Ranges>) -> Ranges {
        let (Some(scalar), Some(width)) = (ty.scalar(), ty.width()) else {
            if let Type::Struct(_) = ty {
                return Ranges::Members(parts[..].into());
            }
            let zero = |scalar| Range::empty(scalar).between(0.0, 0.0);
            return match parts.into_iter().reduce(|a, b| a.zip(&b, &Range::union)) {
                Some(element) => Ranges::Elements(Arc::new(element)),
                None => Ranges::filled(self.module, ty, &zero),
            };
        };
        if scalar != Scalar::Float {
            parts.iter().for_each(|part| self.watch(part));
        }
        let Some(lists) = parts.iter().map(Ranges::numbers).collect::<Option<Few<_>>>() else {
            return Ranges::Unknown;
        };
        let numbers = lists.into_iter().flatten().cycle().take(width.into());
        numbers.map(|&number| convert(number, scalar)).collect()
    }

    /// What a binary operation can give. `typed` is an expression that has the result's type.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        sides: [&Expr; 2],
        operands: [Ranges; 2],
        typed: &Expr,
    ) -> Ranges {
        let (rules, [left, right]) = (self.rules, sides);
        if op.is_comparison() {
            operands.iter().for_each(|operand| self.watch(operand));
        }
        match (op, right.plain()) {
            (BinaryOp::Product, _) => self.made_of(typed, &operands),
            (BinaryOp::Multiply, _) if is_same(left, right) => {
                operands[0].map(&|x| rules.square(x))
            }
            (BinaryOp::Subtract, Expr::Builtin(Builtin::Floor, of)) if is_same(left, &of[0]) => {
                operands[0].map(&|x| result(x.scalar, &[x], 0.0, 1.0).or_nan(x.may_be_infinite()))
            }
            _ => Ranges::each(&operands, &|x| rules.binary(op, x[0], x[1])),
        }
    }

    fn builtin(&mut self, builtin: Builtin, node: &Expr) -> Ranges {
        let (operands, sides) = (self.operands(node), node.children().collect::<Few<_>>());
        if builtins::tells_nan(builtin) {
            operands.iter().for_each(|operand| self.watch(operand));
        }
        for (_, output) in self.module.outputs(node) {
            self.store(output, self.made_of(output, &operands), Follower::assign);
        }
        let known = match builtin {
            Builtin::Dot if is_same(sides[0], sides[1]) => {
                builtins::squared_length(self.rules, &operands[0]).map(Ranges::from)
            }
            _ => builtins::call(self.rules, builtin, &operands),
        };
        let value = known.unwrap_or_else(|| self.made_of(node, &operands));
        if !value.hull().may_be_nan() || !builtins::may_lose_nan(builtin, &operands) {
            return value;
        }
        let source = self.source(node);
        value.map(&|x| if x.may_be_nan() { Range { nans: x.nans | source, ..x } } else { x })
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr], node: &Expr) -> Ranges {
        let given = arguments.iter().zip(self.operands(node));
        let (places, values): (Vec<&Expr>, Vec<Ranges>) =
            given.filter(|(_, value)| *value != Ranges::Opaque).unzip();
        let all = values.iter().map(Ranges::hull).fold(Range::empty(Scalar::Float), Range::union);
        let overflows = self.rules.overflows;
        let outcome: Vec<Ranges> = match self.values.callees.get(&id) {
            Some(callee) if callee.is_small() => {
                let outcome = callee.outcome(self.values, self.module, &values, overflows);
                self.outcome.watched |= outcome.watched;
                outcome.values
            }
            Some(callee) => {
                let outcome =
                    callee.summary(self.values, self.module, all.is_finite() && !overflows);
                self.outcome.watched |= if outcome.watched == 0 { 0 } else { all.nans };
                let passed_on = |x: Range| match x.may_be_nan() {
                    true => Range { nans: IN_CALLEE | all.nans, ..x },
                    false => x,
                };
                outcome.values.iter().map(|value| value.map(&passed_on)).collect()
            }
            None if self.values.externs.contains(&id) => {
                return self.unseen_call(node, |run, it| run.made_of(it, &values));
            }
            None => return self.unseen_call(node, |run, it| run.shaped(it, &Range::any)),
        };
        let makes_nan = outcome.iter().any(|value| value.hull().nans & IN_CALLEE != 0);
        let source = if makes_nan { self.source(node) } else { 0 };
        let from_call = |x: Range| match x.nans & IN_CALLEE {
            0 => x,
            _ => Range { nans: x.nans & !IN_CALLEE | source, ..x },
        };
        let mut results = outcome.iter().map(|value| value.map(&from_call));
        let result = results.next().unwrap_or(Ranges::Unknown);
        for (place, output) in places.into_iter().zip(results) {
            if output != Ranges::Opaque {
                self.store(place, output, Follower::assign);
            }
        }
        if let Some(facts) = &mut self.facts {
            facts.calls.push(FollowedCall { callee: id, arguments: values, source });
        }
        result
    }

    /// A call of a function whose code is not known. `value` gives its result and its outputs.
    fn unseen_call(&mut self, call: &Expr, value: impl Fn(&Self, &Expr) -> Ranges) -> Ranges {
        if matches!(call, Expr::Call(id, arguments) if self.module.functions.get(*id)
            .is_some_and(|callee| callee.parameters.len() == arguments.len()))
        {
            for (_, output) in self.module.outputs(call) {
                self.store(output, value(self, output), Follower::assign);
            }
        }
        value(self, call)
    }
}

/// Whether two expressions always have the same value. A call might give another each time.
fn is_same(a: &Expr, b: &Expr) -> bool {
    a.plain() == b.plain() && !a.any(&|node| matches!(node, Expr::Call(..)))
}
