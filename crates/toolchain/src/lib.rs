//! Finds, installs and starts the external tools.
//!
//! Finding a tool that is already installed reads one small file and starts no process.

mod cache;
pub mod driver;
mod install;
mod pins;
mod program;
mod progress;
mod settings;
mod system;
mod tool;

pub use program::Program;
pub use settings::{Settings, Source, cache_root};
pub use tool::Tool;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An environment variable has a value that makes no sense.
    #[error("{0}")]
    Setting(String),
    /// A tool is missing or broken.
    #[error("{0}")]
    Tool(String),
}

/// Finds a tool, after installing it if need be.
pub fn ensure(settings: &Settings, tool: Tool) -> Result<Program, Error> {
    match settings.source {
        Some(Source::System) if tool != Tool::DxilToSpirv => system::find(settings, tool),
        _ => cache::find_or_install(settings, tool),
    }
    .map_err(Error::Tool)
}
