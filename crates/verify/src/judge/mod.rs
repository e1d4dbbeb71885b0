//! Runs both sides on the same samples, and says whether they agree and why not.

mod check;
mod kernels;
mod mutation;
mod pictures;
mod rule;
mod shrink;
mod worker;
mod workers;

pub use check::check_batch;
pub use kernels::check_kernel;
pub use mutation::try_mutants;
pub use pictures::check_program;
pub use worker::CANNOT_BE_RUN;
pub use workers::in_parallel;
