//! Writes the shader that calls a batch of cases, in any of the languages.
//!
//! In all text here and in a [`Dialect`], `$` stands for a prefix that the library does not use. A
//! dialect's template fills `$in` from a [`Draw`](super::Draw)'s words, runs `$call`, and yields `$out`.
//! It declares `$float`, `$from_float` and their like, which turn a word into a scalar and back.

use model::{Direction, Scalar};

use super::Header;
use crate::case::{Case, Role, Slot};
use crate::shape::{Field, Shape};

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

    /// The call, given a variable for each of the case's arguments.
    fn call(&self, case: &Case, arguments: &[String]) -> String;

    /// The definition of a function without parameters or result, and the name by which to call it.
    fn procedure(&self, _case: Option<&Case>, name: &str, body: &str) -> (String, String) {
        (format!("void {name}() {{\n{body}}}\n"), name.to_owned())
    }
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

#[derive(Clone, Copy)]
enum Transfer {
    /// From `$in`.
    Load,
    /// From `$fill`.
    Fill,
    /// To `$out`.
    Store,
}

/// The statements of one function.
struct Body<'a> {
    dialect: &'a dyn Dialect,
    text: String,
    /// The loops that are open.
    depth: usize,
}

impl<'a> Body<'a> {
    fn new(dialect: &'a dyn Dialect) -> Body<'a> {
        Body { dialect, text: String::new(), depth: 0 }
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn call(&mut self, case: &Case) {
        let dialect = self.dialect;
        let (mut arguments, mut result, mut outputs) = (Vec::new(), String::new(), Vec::new());
        for (index, (slot, at)) in case.placed(Slot::is_input).enumerate() {
            let mut variable = format!("$v{index}");
            match slot.role {
                Role::Argument(direction) => {
                    self.line(format!("{};", dialect.declare(slot, &variable)));
                    let how =
                        if direction == Direction::Out { Transfer::Fill } else { Transfer::Load };
                    self.transfer(how, &slot.shape, &variable, &at.to_string());
                    arguments.push(variable.clone());
                }
                Role::Result => result = format!("{} = ", dialect.declare(slot, &variable)),
                Role::Static => variable = dialect.global(slot),
                Role::Kept => variable = "true".to_owned(),
                Role::Step => {}
            }
            outputs.push(variable);
        }
        self.line(format!("{result}{};", dialect.call(case, &arguments)));
        for ((slot, at), variable) in case.placed(Slot::is_output).zip(outputs) {
            if slot.is_output() {
                self.transfer(Transfer::Store, &slot.shape, &variable, &at.to_string());
            }
        }
    }

    /// Moves the value at `place` from or to the words from `at` on.
    fn transfer(&mut self, how: Transfer, shape: &Shape, place: &str, at: &str) {
        match shape {
            Shape::Leaf(scalar, width) => self.transfer_leaf(how, *scalar, *width, place, at),
            &Shape::Matrix { rows, columns, by_columns } => {
                for row in 0..rows {
                    let at = format!("{at} + {}", row * columns);
                    if by_columns && self.dialect.sees_columns() {
                        for column in 0..columns {
                            let (place, at) =
                                (format!("{place}[{column}][{row}]"), format!("{at} + {column}"));
                            self.transfer_leaf(how, Scalar::Float, 1, &place, &at);
                        }
                    } else {
                        let place = format!("{place}[{row}]");
                        self.transfer_leaf(how, Scalar::Float, columns, &place, &at);
                    }
                }
            }
            Shape::Array(element, length @ ..=4) => {
                for index in 0..*length {
                    let at = format!("{at} + {}", index * element.words());
                    self.transfer(how, element, &format!("{place}[{index}]"), &at);
                }
            }
            Shape::Array(element, length) => {
                let counter = format!("$i{}", self.depth);
                self.line(format!("{{ {} {{", self.dialect.counting(&counter, *length)));
                self.depth += 1;
                let at = format!("{at} + {counter} * {}", element.words());
                self.transfer(how, element, &format!("{place}[{counter}]"), &at);
                self.depth -= 1;
                self.line("} }");
            }
            Shape::Struct(fields) => {
                let mut offset = 0;
                for field in fields {
                    let place = format!("{place}{}", self.dialect.member(field));
                    self.transfer(how, &field.shape, &place, &format!("{at} + {offset}"));
                    offset += field.shape.words();
                }
            }
        }
    }

    /// Vectors move whole, since in HLSL one may be a matrix of one row or column.
    fn transfer_leaf(&mut self, how: Transfer, scalar: Scalar, width: u8, place: &str, at: &str) {
        let (ty, name) = (self.dialect.leaf_type(scalar, width), scalar.name());
        let mut lanes = Vec::new();
        for lane in 0..width {
            let index = if width == 1 { String::new() } else { format!("[{lane}]") };
            lanes.push(match how {
                Transfer::Load => format!("${name}($in[{at} + {lane}])"),
                Transfer::Fill => format!("{}($fill)", self.dialect.leaf_type(scalar, 1)),
                Transfer::Store => format!("$out[{at} + {lane}] = $from_{name}($leaf{index});"),
            });
        }
        self.line(match how {
            Transfer::Load | Transfer::Fill => format!("{place} = {ty}({});", lanes.join(", ")),
            Transfer::Store => {
                format!("{{ {} {} }}", self.dialect.read_leaf(&ty, place), lanes.join(" "))
            }
        });
    }
}
