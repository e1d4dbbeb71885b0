//! A build, as a library: it reads a package, runs the tools and the stages, and writes the result.

// First, because the modules below use its macros.
#[macro_use]
pub mod print;

pub mod backends;
pub mod committed;
pub mod context;
pub mod exit;
pub mod files;
pub mod formats;
pub mod manifest;
pub mod output;
pub mod package;
pub mod pipeline;
pub mod probing;
pub mod release;
pub mod tools;
pub mod verdicts;
pub mod verifying;

/// Linking makes many small allocations, which mimalloc makes markedly cheaper. It is declared here because
/// `xtask` is not optimised. Windows does without: mimalloc is C, so linting would need Microsoft's compiler.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
