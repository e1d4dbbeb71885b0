//! What the environment says about the tools.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::Error;
use crate::pins::Pins;

const DEFAULT_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Upstream,
    Registry,
    System,
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Source::Upstream => "upstream",
            Source::Registry => "registry",
            Source::System => "system",
        })
    }
}

#[derive(Debug)]
pub struct Settings {
    /// The tool cache.
    pub root: PathBuf,
    /// None is `auto`.
    pub source: Option<Source>,
    /// How long one run of a tool may take.
    pub limit: Duration,
    /// A program whose `main` starts with [`crate::driver::run_if_asked`].
    pub driver: PathBuf,
    /// Show no progress.
    pub quiet: bool,
    /// Show each installer's command line.
    pub verbose: bool,
    pub(crate) pins: Pins,
}

impl Settings {
    pub fn from_env() -> Result<Settings, Error> {
        Ok(Settings {
            root: cache_root(),
            source: source()?,
            limit: limit()?,
            driver: std::env::current_exe()
                .map_err(|error| Error::Tool(format!("cannot find this program: {error}")))?,
            quiet: false,
            verbose: false,
            pins: Pins::load(variable("GLSL_TOOLS_PINS").map(PathBuf::from))?,
        })
    }
}

/// The absolute path of the tool cache, which need not exist yet.
pub fn cache_root() -> PathBuf {
    let default = || {
        let home = || std::env::home_dir().unwrap_or_default().join(".cache");
        variable("XDG_CACHE_HOME").map_or_else(home, PathBuf::from).join("shaderport/tools")
    };
    let root = variable("GLSL_TOOLS").map_or_else(default, PathBuf::from);
    std::path::absolute(&root).unwrap_or(root)
}

/// An empty variable counts as unset.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn source() -> Result<Option<Source>, Error> {
    match variable("GLSL_TOOLS_SOURCE").unwrap_or_default().to_string_lossy().as_ref() {
        "" | "auto" => Ok(None),
        "upstream" => Ok(Some(Source::Upstream)),
        "registry" => Ok(Some(Source::Registry)),
        "system" => Ok(Some(Source::System)),
        other => Err(Error::Setting(format!(
            "GLSL_TOOLS_SOURCE is {other:?}, but must be auto, upstream, registry or system"
        ))),
    }
}

fn limit() -> Result<Duration, Error> {
    let Some(text) = variable("SHADERPORT_TOOL_TIMEOUT") else { return Ok(DEFAULT_LIMIT) };
    let seconds = text.to_str().and_then(|text| text.parse().ok());
    let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or_else(|| {
        Error::Setting(format!(
            "SHADERPORT_TOOL_TIMEOUT is {text:?}, but must be a positive number of seconds"
        ))
    })
}
