//! What a language must spell for a harness to be written in it.

use model::{Direction, Scalar};

use crate::plan::{Case, Field, Slot};

/// How one language spells the few things that a harness needs.
pub trait HarnessDialect {
    /// A scalar's or a vector's type.
    fn leaf_type(&self, scalar: Scalar, width: u8) -> String;

    /// Declares `$leaf` with the value at `place`.
    fn read_leaf(&self, ty: &str, place: &str) -> String {
        format!("{ty} $leaf = {place};")
    }

    /// The cast that gives an integer its HLSL type. A target has no enums, and needs none.
    fn cast(&self, _hlsl_type: &str) -> String {
        String::new()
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

    /// The initialiser that an argument's variable has before its numbers are loaded.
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

/// A call in a target, which takes each texture and sampler as an argument of its own.
pub fn target_call(case: &Case, variables: &[String]) -> String {
    let mut arguments = Vec::new();
    for argument in &case.values.arguments {
        arguments.extend(argument.slot.map(|slot| &*variables[slot]));
        arguments.extend(argument.resources.iter().map(|resource| &*resource.target_name));
    }
    format!("{}({})", case.target_name, arguments.join(", "))
}
