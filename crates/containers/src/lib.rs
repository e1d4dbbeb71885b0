//! Reads the files that hold HLSL among other things, and says which programs they ask for.
//!
//! [`effect`] reads an `.fx` file after the preprocessor, because macros often write its techniques.
//! [`shaderlab`] reads a `.shader` file before the preprocessor, which sees one pass at a time.
//! Both give back HLSL whose lines have the numbers that they had. The position of a refusal is a
//! line of the text that was given.

pub mod effect;
pub mod keywords;
mod naming;
pub mod pragmas;
pub mod shaderlab;
mod state;
mod tokens;

use model::Refusal;
use model::program::Program;
use model::source::Position;

/// How deep brackets may nest, as in HLSL.
pub const NESTING_LIMIT: usize = 200;
/// How many passes one file may have. Each costs a build, or two files of output.
pub const PASS_LIMIT: usize = 256;

/// Refuses a program that has a stage which no target has.
pub fn unsupported_stage(program: &Program) -> Option<Refusal> {
    let (stage, function) = program.other_stages.first()?;
    let message =
        format!("`{function}` is a {} shader, and no target has that stage", stage.name());
    Some(Refusal::new(message, Position { file: 0, line: program.line.unwrap_or(1) }, ""))
}

/// Words the refusal of one pass as a warning about a build that goes on without it.
pub fn left_out(refusal: Refusal) -> Refusal {
    Refusal { message: format!("a pass is left out: {refusal}"), ..refusal }
}
