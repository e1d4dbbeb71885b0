//! What the environment says about the tools.

use std::path::PathBuf;
use std::time::Duration;

use crate::pins::Pins;
use crate::progress::Loudness;
use crate::{Error, Tool, platform, variable};

const DEFAULT_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolSource {
    Upstream,
    Registry,
    System,
}

impl std::fmt::Display for ToolSource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            ToolSource::Upstream => "upstream",
            ToolSource::Registry => "registry",
            ToolSource::System => "system",
        })
    }
}

/// Where a tool is to come from.
#[derive(Clone, Debug)]
pub(crate) enum SourceChoice {
    Auto,
    Only(ToolSource),
    /// The user's own copy: a program, or its folder.
    At(PathBuf),
}

#[derive(Debug)]
pub struct Settings {
    /// The tool cache.
    pub root: PathBuf,
    /// Where a tool comes from unless its own variable says otherwise.
    choice: SourceChoice,
    /// How long one run of a tool may take.
    pub limit: Duration,
    /// A program whose `main` starts with [`crate::driver::run_if_asked`].
    pub driver: PathBuf,
    pub loudness: Loudness,
    pub(crate) pins: Pins,
}

impl Settings {
    pub fn from_env() -> Result<Settings, Error> {
        Ok(Settings {
            root: cache_root(),
            choice: choice("GLSL_TOOLS_SOURCE")?.unwrap_or(SourceChoice::Auto),
            limit: limit()?,
            driver: std::env::current_exe()
                .map_err(|error| Error::Tool(format!("cannot find this program: {error}")))?,
            loudness: Loudness::default(),
            pins: Pins::load(variable("GLSL_TOOLS_PINS").map(PathBuf::from))?,
        })
    }

    pub(crate) fn choice(&self, tool: Tool) -> Result<SourceChoice, Error> {
        if let Some(own) = choice(&tool.source_variable())? {
            return Ok(own);
        }
        // The general choice is ignored for a tool that cannot come from there: some tools are on
        // no system, and some come only from the registry.
        Ok(match (tool, &self.choice) {
            (Tool::DxilToSpirv, _)
            | (Tool::WindowsStd, SourceChoice::At(_) | SourceChoice::Only(ToolSource::System))
            | (Tool::Tsc, SourceChoice::Only(ToolSource::Upstream)) => SourceChoice::Auto,
            (_, general) => general.clone(),
        })
    }
}

/// The absolute path of the tool cache, which need not exist yet.
pub fn cache_root() -> PathBuf {
    let default = || platform::cache_home().join("shaderport").join("tools");
    let root = variable("GLSL_TOOLS").map_or_else(default, PathBuf::from);
    std::path::absolute(&root).unwrap_or(root)
}

fn choice(name: &str) -> Result<Option<SourceChoice>, Error> {
    let Some(value) = variable(name) else { return Ok(None) };
    Ok(Some(match value.to_str() {
        Some("auto") => SourceChoice::Auto,
        Some("upstream") => SourceChoice::Only(ToolSource::Upstream),
        Some("registry") => SourceChoice::Only(ToolSource::Registry),
        Some("system") => SourceChoice::Only(ToolSource::System),
        _ if value.to_string_lossy().contains(std::path::is_separator) => {
            SourceChoice::At(value.into())
        }
        _ => {
            return Err(Error::Setting(format!(
                "{name} is {value:?}, but must be auto, upstream, registry, system or a path"
            )));
        }
    }))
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
