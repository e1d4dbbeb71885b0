//! Works out what each value of a library can be: its interval, and whether it can be a NaN.
//!
//! [`Values::survey`] looks at the whole program once, and [`Values::facts`] then answers for the
//! expressions of one function. The time for either is nearly linear in the size of the code.
//!
//! # What is assumed
//!
//! - Every operation gives Direct3D's result, as `results` makes it do.
//! - The consumer may call any function with any finite arguments. Uniforms, texels, open macros
//!   and what it assigns to a `static` are finite too. The library's own calls and assignments add
//!   the NaNs and infinities that they may pass.
//! - A sum or a product of floats does not overflow. A quotient counts as a product if its divisor
//!   cannot be zero, since a GPU multiplies by the reciprocal.
//!
//! For a function that is [`Strictness::Exact`], only the first assumption holds.

mod arithmetic;
mod builtins;
mod callee;
mod conditions;
mod expressions;
mod range;
mod statements;
mod survey;
#[cfg(test)]
mod tests;
mod value;

use foldhash::{HashMap, HashSet};
use ir::{Expr, Function, FunctionId, GlobalId, Id, Module};
use model::Scalar;

use callee::Callee;
pub use range::Range;
use range::Sources;
use statements::Follower;
use value::Ranges;

/// For which inputs a function must give Direct3D's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// The result need match only where the target's bare builtins already do.
    Relaxed,
    Finite,
    /// The result must match for NaNs and infinities too, and after an overflow.
    Exact,
}

/// What the functions of a program know of each other.
#[derive(Default)]
pub struct Values {
    callees: HashMap<FunctionId, Callee>,
    /// The functions whose bodies the consumer supplies.
    externs: HashSet<FunctionId>,
    /// What the library's own calls pass to a function, apart from textures and samplers.
    arguments: HashMap<FunctionId, Vec<Ranges>>,
    /// The functions in whose results some caller may tell a NaN from a number.
    watched: HashSet<FunctionId>,
    constants: HashMap<GlobalId, Ranges>,
    /// The value of each constant if the consumer defines no macro.
    defaults: HashMap<GlobalId, Ranges>,
    variables: HashMap<GlobalId, Ranges>,
}

impl Values {
    /// Analyses `code`, the body of `owner` or its initialiser or a default argument. Passes may have
    /// changed it since the survey.
    pub fn facts(
        &self,
        module: &Module,
        owner: Id,
        code: &Function,
        strictness: Strictness,
    ) -> ValueFacts {
        let facts = ValueFacts { keeps_values: true, ..ValueFacts::default() };
        self.gather(module, owner, code, strictness, facts)
    }

    fn gather(
        &self,
        module: &Module,
        owner: Id,
        code: &Function,
        strictness: Strictness,
        facts: ValueFacts,
    ) -> ValueFacts {
        let mut run = Follower::new(self, module, code, strictness == Strictness::Exact);
        // A constant must stay a constant expression, or the macros in it could not stay open.
        run.takes_defaults = owner.function().is_none();
        run.facts = Some(facts);
        let outcome = run.complete(&self.inputs(module, owner, code, strictness));
        let mut facts = run.facts.unwrap_or_default();
        facts.watched = outcome.watched;
        if owner.function().is_some_and(|id| self.watched.contains(&id)) {
            facts.watched |= outcome.sources();
        }
        facts
    }
}

/// What the expressions of one function can be, wherever they are evaluated.
///
/// An expression is known by its address. So ask about the very nodes that were analysed, and
/// while editing the tree, ask about operands before moving them.
#[derive(Default)]
pub struct ValueFacts {
    /// The survey needs only the calls and the stores, so it leaves `values` empty.
    keeps_values: bool,
    values: HashMap<Address, Ranges>,
    sources: HashMap<Address, Sources>,
    watched: Sources,
    calls: Vec<FollowedCall>,
    stores: Vec<(GlobalId, Range)>,
}

struct FollowedCall {
    callee: FunctionId,
    arguments: Vec<Ranges>,
    source: Sources,
}

type Address = usize;

fn address<T>(node: &T) -> Address {
    std::ptr::from_ref(node).addr()
}

impl ValueFacts {
    /// One range that holds every component of a scalar, a vector or a matrix.
    pub fn range(&self, node: &Expr) -> Range {
        self.values.get(&address(node)).map_or(Range::any(Scalar::Float), Ranges::hull)
    }

    /// A range for each component of a scalar or a vector.
    pub fn components(&self, node: &Expr) -> Vec<Range> {
        match self.values.get(&address(node)) {
            Some(Ranges::Numbers(ranges)) => ranges.to_vec(),
            _ => vec![self.range(node)],
        }
    }

    /// Whether the code can reach this expression. The labels of a `switch` do not count.
    pub fn is_reached(&self, node: &Expr) -> bool {
        self.values.contains_key(&address(node))
    }

    /// Whether this builtin gives a NaN on Direct3D that some targets lose, and that could turn
    /// into a number later, as in `max(pow(-1, x), 0)`.
    pub fn must_keep_nan(&self, node: &Expr) -> bool {
        self.sources.get(&address(node)).is_some_and(|source| source & self.watched != 0)
    }
}
