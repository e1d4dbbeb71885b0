//! Which error ends the program with which status.

const FAILED: u8 = 1;
const USAGE: u8 = 2;
const TOOL: u8 = 3;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct WithStatus {
    status: u8,
    message: String,
}

/// A check failed, and the command has already said all there is to say.
#[derive(Debug, thiserror::Error)]
#[error("a check failed")]
pub struct Reported;

/// Wrong usage, or a wrong manifest or matrix.
pub fn usage(message: impl ToString) -> anyhow::Error {
    WithStatus { status: USAGE, message: message.to_string() }.into()
}

/// A tool is missing or broken.
pub fn broken_tool(message: impl ToString) -> anyhow::Error {
    WithStatus { status: TOOL, message: message.to_string() }.into()
}

/// Whether the error says that the input was refused or that a check failed, as any unmarked one does.
pub fn is_refusal(error: &anyhow::Error) -> bool {
    error.downcast_ref::<WithStatus>().is_none()
}

pub fn status(error: &anyhow::Error) -> u8 {
    error.downcast_ref::<WithStatus>().map_or(FAILED, |marked| marked.status)
}
