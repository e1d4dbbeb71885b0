//! A tool that has been found, and how to start it.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::{Settings, Source, Tool, driver};

/// The file that does dxc's work: `dxc` itself only loads it.
pub(crate) const DXC_LIBRARY: &str = "libdxcompiler.so";

/// Generous, because the first start of a large program on a busy machine is slow.
const VERSION_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Program {
    pub tool: Tool,
    pub source: Source,
    /// Short, such as `2026.4`.
    pub version: String,
    /// The executable, or dxc's library where that is all there is.
    pub path: PathBuf,
    /// Changes whenever the program's file does.
    pub fingerprint: String,
    /// What the user should know about this copy.
    pub notice: Option<String>,
    driver: Option<PathBuf>,
    library_folder: Option<PathBuf>,
}

impl Program {
    /// The caller fills in the version.
    pub(crate) fn at(settings: &Settings, tool: Tool, source: Source, path: PathBuf) -> Program {
        let is_library = path.ends_with(DXC_LIBRARY);
        let library = (tool == Tool::Dxc && !is_library).then(|| library_beside(&path)).flatten();
        let stamps: Vec<String> = std::iter::once(&path).chain(&library).map(stamp).collect();
        Program {
            tool,
            source,
            version: String::new(),
            path,
            fingerprint: stamps.join(" "),
            notice: None,
            driver: is_library.then(|| settings.driver.clone()),
            library_folder: library.and_then(|library| Some(library.parent()?.to_owned())),
        }
    }

    /// The tool's command with its ordinary arguments, whatever its source.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(self.driver.as_ref().unwrap_or(&self.path));
        if self.driver.is_some() {
            command.arg(driver::SUBCOMMAND).arg(&self.path);
        } else if self.tool == Tool::Dxc {
            // dxc converts paths with the C library's locale.
            command.env("LC_ALL", "C.UTF-8");
        }
        if let Some(folder) = &self.library_folder {
            let mut folders = folder.clone().into_os_string();
            if let Some(others) = crate::settings::variable("LD_LIBRARY_PATH") {
                folders.extend([":".into(), others]);
            }
            command.env("LD_LIBRARY_PATH", folders);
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
    let library = dxc.canonicalize().ok()?.parent()?.parent()?.join("lib").join(DXC_LIBRARY);
    library.is_file().then_some(library)
}

fn stamp(path: &PathBuf) -> String {
    let file = std::fs::metadata(path).map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
    let (size, seconds, nanoseconds) = file.unwrap_or_default();
    format!("{}:{size}:{seconds}.{nanoseconds}", path.display())
}
