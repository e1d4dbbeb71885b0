//! Finds, installs and starts the external tools.
//!
//! Finding a tool that is already installed reads one small file and starts no process.

mod cache;
pub mod driver;
mod install;
mod pins;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod program;
mod progress;
mod settings;
mod system;
mod tool;

pub use platform::exit_at_once;
pub use program::Executable;
pub use progress::Loudness;
pub use settings::{Settings, ToolSource, cache_root};
pub use tool::Tool;

use cache::Candidates;
use settings::SourceChoice;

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
pub fn ensure(settings: &Settings, tool: Tool) -> Result<Executable, Error> {
    Ok(ensure_all(settings, &[tool])?.remove(0))
}

/// Finds or installs several tools. Nothing is downloaded unless this machine has what each one needs.
pub fn ensure_all(settings: &Settings, tools: &[Tool]) -> Result<Vec<Executable>, Error> {
    let found = tools.iter().map(|&tool| look_for(settings, tool));
    let found = found.collect::<Result<Vec<_>, _>>()?;
    let mut obstacles = Vec::new();
    for tool in &found {
        if let Lookup::Missing(candidates) = tool {
            obstacles.extend(candidates.check().err().filter(|new| !obstacles.contains(new)));
        }
    }
    if !obstacles.is_empty() {
        return Err(Error::Tool(obstacles.join("\n")));
    }
    let install = |tool| match tool {
        Lookup::Ready(program) => Ok(program),
        Lookup::Missing(candidates) => candidates.install().map_err(Error::Tool),
    };
    found.into_iter().map(install).collect()
}

enum Lookup<'a> {
    Ready(Executable),
    Missing(Candidates<'a>),
}

fn look_for(settings: &Settings, tool: Tool) -> Result<Lookup<'_>, Error> {
    let ready =
        |program: Result<Executable, String>| program.map(Lookup::Ready).map_err(Error::Tool);
    let source = match settings.choice(tool)? {
        SourceChoice::At(path) => return ready(system::at(settings, tool, &path)),
        SourceChoice::Only(ToolSource::System) => return ready(system::find(settings, tool)),
        SourceChoice::Only(source) => Some(source),
        SourceChoice::Auto => None,
    };
    let candidates = Candidates::new(settings, tool, source);
    let in_sdk = || source.is_none().then(|| system::in_vulkan_sdk(settings, tool))?;
    Ok(candidates.find().or_else(in_sdk).map_or(Lookup::Missing(candidates), Lookup::Ready))
}

/// An environment variable. An empty one counts as unset.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
