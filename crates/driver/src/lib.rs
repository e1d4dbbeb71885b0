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

/// A link is mostly small allocations, which this makes markedly cheaper. It stands here since `xtask`
/// is not optimised. It is C, so with it the Windows build could be linted only where Microsoft's compiler is.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
