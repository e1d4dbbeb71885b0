//! A tool that has been found, and how to start it.

use std::env::{join_paths, split_paths};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::tool::dxc_library;
use crate::{Settings, Tool, ToolSource, driver, platform};

/// How long a program may take to print its version. A first start on a busy machine is slow.
const VERSION_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Executable {
    pub tool: Tool,
    pub source: ToolSource,
    /// The version in short form, such as `2026.4`.
    pub version: String,
    /// The executable, or dxc's library where that is all there is.
    pub path: PathBuf,
    /// A text that changes whenever the program's file does. It holds a path, so it is for cache keys only.
    pub fingerprint: String,
    /// What the user should know about this copy.
    pub notice: Option<String>,
    /// The program that runs `path`, where that is a library or a script.
    runner: Option<PathBuf>,
    library_folder: Option<PathBuf>,
}

impl Executable {
    /// Describes the program at `path`. The caller fills in the version.
    pub(crate) fn at(settings: &Settings, tool: Tool, source: ToolSource, path: PathBuf) -> Self {
        let is_library = path.ends_with(dxc_library());
        let library = (tool == Tool::Dxc && !is_library).then(|| library_beside(&path)).flatten();
        let stamps: Vec<String> = std::iter::once(&path).chain(&library).map(stamp).collect();
        let runner = match tool {
            Tool::Dxc if is_library => Some(settings.driver.clone()),
            Tool::Tsc if source != ToolSource::System => Some("node".into()),
            _ => None,
        };
        Executable {
            tool,
            source,
            version: String::new(),
            path,
            fingerprint: stamps.join(" "),
            notice: None,
            runner,
            library_folder: library.and_then(|library| Some(library.parent()?.to_owned())),
        }
    }

    /// The tool's command with its ordinary arguments, whatever its source.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(self.runner.as_ref().unwrap_or(&self.path));
        if self.runner.is_some() {
            command.args((self.tool == Tool::Dxc).then_some(driver::SUBCOMMAND)).arg(&self.path);
        } else if self.tool == Tool::Dxc {
            // dxc converts paths with the C library's locale.
            command.env("LC_ALL", "C.UTF-8");
        }
        if let Some(folder) = &self.library_folder {
            let others = crate::variable(platform::LIBRARY_PATH);
            let folders =
                std::iter::once(folder.clone()).chain(others.iter().flat_map(split_paths));
            command.envs(join_paths(folders).map(|folders| (platform::LIBRARY_PATH, folders)));
        }
        command.args(args);
        command
    }

    /// Starts the program, and returns what it says about its version.
    pub(crate) fn introduce(&self) -> Result<String, String> {
        let flag = self.tool.version_flag();
        let output =
            process::run(self.command([flag]), VERSION_LIMIT).map_err(|error| error.to_string())?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if !output.status.success() {
            let (path, status) = (self.path.display(), output.status);
            return Err(format!("`{path} {flag}` failed ({status}): {}", said.trim_end()));
        }
        Ok(said)
    }
}

fn library_beside(dxc: &Path) -> Option<PathBuf> {
    let folder = process::real_path(dxc).ok()?.with_file_name(platform::DXC_LIBRARY_FOLDER);
    let library = process::real_path(folder).ok()?.join(dxc_library());
    library.is_file().then_some(library)
}

fn stamp(path: &PathBuf) -> String {
    let file = std::fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
    format!("{}:{:?}", path.display(), file.ok())
}
