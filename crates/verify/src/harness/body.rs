//! The statements that move values between a harness's words and a language's variables.

use model::{Direction, Scalar, Type};

use super::dialect::HarnessDialect;
use crate::plan::buffer::Stores;
use crate::plan::{Case, Slot, SlotRole, ValueShape, placed};

/// Where a value's words come from, or go to.
#[derive(Clone, Copy)]
pub enum Transfer {
    /// The words are read from `$in`.
    Load,
    /// Each word is `$fill`.
    Fill,
    /// The words are written to `$out`.
    Store,
    /// The words are added into `$sum`.
    Gather,
    /// Each word is computed from `$sum`.
    Scatter,
}

/// The statements of one function.
pub struct Body<'a> {
    dialect: &'a dyn HarnessDialect,
    pub text: String,
    /// How many loops are open.
    depth: usize,
    /// The HLSL type of the integers that are being moved, if that type may be an enum.
    hlsl_integer: Option<String>,
}

impl<'a> Body<'a> {
    pub fn new(dialect: &'a dyn HarnessDialect) -> Body<'a> {
        Body { dialect, text: String::new(), depth: 0, hlsl_integer: None }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    pub fn call(&mut self, case: &Case) {
        let dialect = self.dialect;
        let (mut result, mut variables) = (String::new(), Vec::new());
        for (index, (slot, at)) in case.placed(Slot::is_input).enumerate() {
            let mut variable = format!("$v{index}");
            match slot.role {
                SlotRole::Argument(direction) => {
                    let first = dialect.first_value(case, index);
                    self.line(format!("{}{first};", dialect.declare(slot, &variable)));
                    let how =
                        if direction == Direction::Out { Transfer::Fill } else { Transfer::Load };
                    self.transfer_slot(how, slot, &variable, at);
                }
                SlotRole::Result => result = format!("{} = ", dialect.declare(slot, &variable)),
                SlotRole::Static => variable = dialect.global(slot),
                SlotRole::Kept => variable = "true".to_owned(),
                SlotRole::Uniform if dialect.loads_uniforms() => {
                    let place = dialect.global(slot);
                    match &slot.stored {
                        Some(stores) => self.fill_buffer(&place, stores, at),
                        None => self.transfer_slot(Transfer::Load, slot, &place, at),
                    }
                }
                SlotRole::Uniform | SlotRole::Step => {}
            }
            variables.push(variable);
        }
        if !case.target_name.is_empty() {
            self.line(format!("{result}{};", dialect.call(case, &variables)));
        }
        for ((slot, at), variable) in case.placed(Slot::is_output).zip(variables) {
            if slot.is_output() {
                self.transfer_slot(Transfer::Store, slot, &variable, at);
            }
        }
    }

    /// Moves the words from `first` on into the variable that stands for a buffer.
    fn fill_buffer(&mut self, variable: &str, stores: &Stores, first: usize) {
        for (store, steps, scalar) in stores {
            let (place, mut at) = (format!("{variable}{steps}"), (first + store.word).to_string());
            for (depth, around) in store.loops.iter().enumerate() {
                let head = self.dialect.counting(&format!("$i{depth}"), around.count as usize);
                self.line(format!("{head} {{"));
                at += &format!(" + $i{depth} * {}", around.words);
            }
            let value = format!("${}($in[{at}])", scalar.name());
            self.line(match store.bits {
                Some([low, width]) => {
                    format!("{place} = insertBits({place}, {value}, {low}, {width});")
                }
                None => format!("{place} = {value};"),
            });
            self.text += &"}\n".repeat(store.loops.len());
        }
    }

    /// Moves the slot's value at `place` from or to the words from `at` on.
    pub fn transfer_slot(&mut self, how: Transfer, slot: &Slot, place: &str, at: usize) {
        // The registry does not say whether a result, or a template's parameter, is an enum.
        let declared = slot.hlsl_type.split('[').next().filter(|name| !name.is_empty());
        let declared = declared.filter(|_| matches!(slot.ty.innermost(), Type::Scalar(_)));
        self.hlsl_integer = slot.narrowing.hlsl_enum.as_deref().or(declared).map(str::to_owned);
        self.transfer(how, &slot.shape, place, &at.to_string());
    }

    fn transfer(&mut self, how: Transfer, shape: &ValueShape, place: &str, at: &str) {
        match shape {
            ValueShape::Leaf(scalar, width) => self.transfer_leaf(how, *scalar, *width, place, at),
            &ValueShape::Matrix { rows, columns, by_columns } => {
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
            ValueShape::Array(element, length @ ..=4) => {
                for index in 0..*length {
                    let at = format!("{at} + {}", index * element.words());
                    self.transfer(how, element, &format!("{place}[{index}]"), &at);
                }
            }
            ValueShape::Array(element, length) => {
                let counter = format!("$i{}", self.depth);
                self.line(format!("{{ {} {{", self.dialect.counting(&counter, *length)));
                self.depth += 1;
                let at = format!("{at} + {counter} * {}", element.words());
                self.transfer(how, element, &format!("{place}[{counter}]"), &at);
                self.depth -= 1;
                self.line("} }");
            }
            ValueShape::Struct(fields) => {
                for (field, offset) in placed(fields) {
                    if !field.hlsl.is_empty() {
                        self.hlsl_integer.clone_from(&field.narrowing.hlsl_enum);
                    }
                    let place = format!("{place}{}", self.dialect.member(field));
                    self.transfer(how, &field.shape, &place, &format!("{at} + {offset}"));
                }
            }
        }
    }

    /// Vectors move whole, since in HLSL one may be a matrix of one row or column.
    fn transfer_leaf(&mut self, how: Transfer, scalar: Scalar, width: u8, place: &str, at: &str) {
        let (ty, name) = (self.dialect.leaf_type(scalar, width), scalar.name());
        let (float, one) =
            (self.dialect.leaf_type(Scalar::Float, 1), self.dialect.leaf_type(scalar, 1));
        let mut lanes = Vec::new();
        for lane in 0..width {
            let index = if width == 1 { String::new() } else { format!("[{lane}]") };
            lanes.push(match how {
                Transfer::Load => format!("${name}($in[{at} + {lane}])"),
                Transfer::Fill => format!("{one}($fill)"),
                Transfer::Gather => format!("$sum = 0.5 * $sum + {float}($leaf{index});"),
                Transfer::Scatter => {
                    let value = format!("($sum + 0.125 * {float}({at} + {lane}))");
                    match scalar {
                        Scalar::Float | Scalar::Int => format!("{one}{value}"),
                        Scalar::Uint => format!("{one}({value} * {value})"),
                        Scalar::Bool => format!("({value} > 0.75)"),
                    }
                }
                Transfer::Store => format!("$out[{at} + {lane}] = $from_{name}($leaf{index});"),
            });
        }
        self.line(match how {
            Transfer::Load | Transfer::Fill | Transfer::Scatter => {
                let is_integer = matches!(scalar, Scalar::Int | Scalar::Uint);
                let hlsl_type = self.hlsl_integer.as_deref().filter(|_| is_integer);
                let cast = hlsl_type.map(|ty| self.dialect.cast(ty)).unwrap_or_default();
                format!("{place} = {cast}{ty}({});", lanes.join(", "))
            }
            Transfer::Store | Transfer::Gather => {
                format!("{{ {} {} }}", self.dialect.read_leaf(&ty, place), lanes.join(" "))
            }
        });
    }
}
