//! Writes the shader that calls a batch of cases, in any of the languages.
//!
//! In all text here and in a [`Dialect`], `$` stands for a prefix that the library does not use. A
//! dialect's template fills `$in` from a [`Draw`](super::Draw)'s words, runs `$call`, and yields `$out`.
//! It declares `$float`, `$from_float` and their like, which turn a word into a scalar and back.

use model::{Direction, Scalar, Type};

use super::Header;
use super::body::{Body, Transfer};
use crate::case::Case;
use crate::shape::Field;
use crate::slots::{Role, Slot};
use crate::subject::Subject;

/// How one language spells the few things that a harness needs.
pub trait Dialect {
    /// A scalar's or a vector's type.
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String;

    /// Declares `$leaf` with the value at `place`.
    fn read_leaf(&self, ty: &str, place: &str) -> String {
        format!("{ty} $leaf = {place};")
    }

    /// A variable's declaration, up to where `=` or `;` follows.
    fn declare(&self, slot: &Slot, name: &str) -> String;

    fn member<'f>(&self, field: &'f Field) -> &'f str {
        &field.target
    }

    /// How a slot that is a global of the library is named.
    fn global(&self, slot: &Slot) -> String {
        slot.target_name.clone()
    }

    /// Whether `m[i]` is a column of a matrix that the target keeps by columns.
    fn sees_columns(&self) -> bool {
        true
    }

    fn counting(&self, counter: &str, length: usize) -> String {
        format!("for (int {counter} = 0; {counter} < {length}; {counter}++)")
    }

    /// The call, given the variable of each of the case's slots.
    fn call(&self, case: &Case, variables: &[String]) -> String {
        target_call(case, variables)
    }

    /// Whether a case's own function is early enough to give the uniforms their values.
    fn loads_uniforms(&self) -> bool {
        true
    }

    /// What an argument holds before its numbers are loaded.
    fn first_value(&self, _case: &Case, _slot: usize) -> String {
        String::new()
    }

    /// The definition of a function without parameters or result, and the name by which to call it.
    fn procedure(&self, _case: Option<&Case>, name: &str, body: &str) -> (String, String) {
        (format!("void {name}() {{\n{body}}}\n"), name.to_owned())
    }

    /// A parameter's declaration, and the place that it stands for.
    fn parameter(&self, slot: &Slot, direction: Direction, name: &str) -> (String, String) {
        (format!("{}{}", direction.prefix(), self.declare(slot, name)), name.to_owned())
    }

    /// A definition of the case's own function.
    fn define(&self, case: &Case, parameters: &str, body: &str) -> String;
}

pub trait TargetDialect: Dialect {
    /// Declares a global that a host would. No two resources have the same `number`.
    fn supply(&self, name: &str, ty: &Type, number: usize) -> String;
}

/// A call in a target, which takes each texture and sampler as an argument of its own.
pub fn target_call(case: &Case, variables: &[String]) -> String {
    let mut arguments = Vec::new();
    for argument in &case.values.arguments {
        arguments.extend(argument.slot.map(|slot| &*variables[slot]));
        arguments.extend(argument.resources.iter().map(|resource| &*resource.target_name));
    }
    format!("{}({})", case.target_name, arguments.join(", "))
}

/// What follows a target's library: the resources that are passed, the mutants, and the calls.
pub fn after_target(dialect: &dyn TargetDialect, subject: &Subject, cases: &[Case]) -> String {
    let mut text = String::new();
    let originals = cases.iter().filter(|case| case.mutant == 0);
    let first = subject.job.translation.library.uniforms.len();
    for (number, it) in (first..).zip(originals.flat_map(|case| case.values.passed())) {
        text += &subject.named(&dialect.supply(&it.target_name, &Type::Opaque(it.ty), number));
    }
    text.extend(cases.iter().map(|case| &*case.extra_text));
    text + &subject.named(&calls(dialect, cases))
}

/// Statements that give the uniform of that name its value, in each case that reads it.
pub fn load_uniform(dialect: &dyn Dialect, name: &str, cases: &[Case]) -> String {
    let mut body = Body::new(dialect);
    for case in cases {
        for (slot, at) in case.placed(Slot::is_input) {
            if slot.role == Role::Uniform && slot.name == name {
                body.line(format!("if ($case == {}u) {{", case.id));
                body.transfer(Transfer::Load, &slot.shape, &dialect.global(slot), &at.to_string());
                body.line("}");
            }
        }
    }
    body.text
}

/// A body for a function that the consumer supplies. Each of its results depends on each of its inputs.
pub fn stand_in(dialect: &dyn Dialect, case: &Case, sum: &Slot) -> String {
    let (mut body, mut parameters, mut places) = (Body::new(dialect), Vec::new(), Vec::new());
    body.line(format!("{} = 0.25;", dialect.declare(sum, "$sum")));
    for (index, slot) in case.slots().enumerate() {
        let mut place = format!("$v{index}");
        if let Role::Argument(direction) = slot.role {
            let declaration;
            (declaration, place) = dialect.parameter(slot, direction, &place);
            parameters.push(declaration);
        } else {
            body.line(format!("{};", dialect.declare(slot, &place)));
        }
        if slot.is_input() {
            body.transfer(Transfer::Gather, &slot.shape, &place, "0");
        }
        places.push(place);
    }
    for ((slot, at), place) in case.placed(Slot::is_output).zip(&places) {
        if slot.is_output() {
            body.transfer(Transfer::Scatter, &slot.shape, place, &at.to_string());
        }
        if slot.role == Role::Result {
            body.line(format!("return {place};"));
        }
    }
    // Its names are all local, and need no prefix that is chosen for the library.
    dialect.define(case, &parameters.join(", "), &body.text).replace('$', "stand_in_")
}

/// A template with its `{Case}`, `{inputs}` and so on filled in.
pub fn fill_in(template: &str, row: usize, cases: &[Case]) -> String {
    let most = |size: fn(&Case) -> usize| cases.iter().map(size).fold(1, usize::max).to_string();
    let mut text = template
        .replace("{inputs}", &most(|case| case.inputs.len()))
        .replace("{outputs}", &most(|case| case.outputs.len()))
        .replace("{row}", &format!("{row}u"));
    for word in Header::ALL {
        text = text.replace(&format!("{{{word:?}}}"), &format!("{}u", word as u32));
    }
    text
}

/// A function for each case, and `$call`, which runs the one that `$case` and `$mutant` choose.
pub fn calls(dialect: &dyn Dialect, cases: &[Case]) -> String {
    let (mut text, mut choice) = (String::new(), String::new());
    for case in cases {
        let (id, mutant) = (case.id, case.mutant);
        let mut body = Body::new(dialect);
        body.call(case);
        let (definition, name) =
            dialect.procedure(Some(case), &format!("$case{id}_{mutant}"), &body.text);
        text += &definition;
        choice += &format!("if ($case == {id}u && $mutant == {mutant}u) {{ {name}(); }}\n");
    }
    let (definition, _) = dialect.procedure(None, "$call", &choice);
    text + &definition
}
