//! One module for each kind of pin. Each fills a folder, and the cache does the rest.

pub mod archive;
pub mod cmake;
pub mod conda;
pub mod npm;
pub mod vendored;
pub mod wheel;

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use xshell::Shell;

use crate::pins::{Pin, Recipe};
use crate::program::DXC_LIBRARY;
use crate::settings::variable;
use crate::{Settings, Tool, progress};

const DOWNLOAD_LIMIT: Duration = Duration::from_secs(30 * 60);
const BUILD_LIMIT: Duration = Duration::from_secs(3 * 60 * 60);

/// How pip, cargo, micromamba and npm say that a download differs from their registry's index.
const HASH_COMPLAINTS: [&str; 4] =
    ["DO NOT MATCH THE HASHES", "failed to verify the checksum", "File not valid", "EINTEGRITY"];

pub enum Failure {
    /// This source cannot be used from here, but another may be. The first line says why.
    Unavailable(String),
    /// Something is wrong that moving on would hide.
    Fatal(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Fatal(error.to_string())
    }
}

impl From<xshell::Error> for Failure {
    fn from(error: xshell::Error) -> Failure {
        Failure::Fatal(error.to_string())
    }
}

pub struct Job<'a> {
    pub settings: &'a Settings,
    pub tool: Tool,
    pub pin: &'a Pin,
    /// Another source comes next, so a silent server is not worth a long wait.
    pub has_fallback: bool,
    /// For downloads and builds. It is removed afterwards.
    pub work: &'a Path,
    /// The folder to create.
    pub into: &'a Path,
}

pub fn run(job: &Job) -> Result<(), Failure> {
    let here = format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    if let Some(platform) = job.pin.platform.as_ref().filter(|platform| **platform != here) {
        return Err(Failure::Unavailable(format!("it is for {platform}, and this is {here}")));
    }
    match &job.pin.recipe {
        Recipe::Archive(recipe) => recipe.install(job),
        Recipe::Cmake(recipe) => recipe.install(job),
        Recipe::Conda(recipe) => recipe.install(job),
        Recipe::Crate(recipe) => recipe.install(job),
        Recipe::Npm(recipe) => recipe.install(job),
        Recipe::Wheel(recipe) => recipe.install(job),
    }
}

/// Searches a tree for the tool's file.
pub fn locate(tool: Tool, folder: &Path) -> Result<PathBuf, Failure> {
    let library = || (tool == Tool::Dxc).then(|| file_named(folder, DXC_LIBRARY)).flatten();
    let path = file_named(folder, tool.name()).or_else(library);
    let path = path.ok_or_else(|| Failure::Fatal(format!("it holds no {tool}")))?;
    // Not every archive records who may execute a file.
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    Ok(path)
}

fn file_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| entry.into_path()).find(|path| path.ends_with(name) && path.is_file())
}

impl Job<'_> {
    fn shell(&self) -> Result<Shell, Failure> {
        let shell = Shell::new()?;
        shell.change_dir(self.work);
        // What an interrupted installer leaves behind goes with the rest.
        shell.set_var("TMPDIR", self.work);
        Ok(shell)
    }

    fn show(&self, activity: &str, steps: Option<usize>) -> ProgressBar {
        progress::show(self.settings, activity, steps)
    }

    fn output(&self, command: impl Into<Command>, limit: Duration) -> Result<Output, String> {
        let command = command.into();
        if self.settings.verbose {
            eprintln!("$ {}", process::command_line(&command));
        }
        process::run(command, limit).map_err(|error| error.to_string())
    }

    /// Runs a client that needs the network.
    fn fetch(&self, what: &str, command: impl Into<Command>) -> Result<(), Failure> {
        let _spinner = self.show(&format!("fetching {what}"), None);
        let output = self.output(command, DOWNLOAD_LIMIT).map_err(Failure::Unavailable)?;
        let said = last_words(&output);
        if output.status.success() {
            Ok(())
        } else if HASH_COMPLAINTS.iter().any(|complaint| said.contains(complaint)) {
            Err(Failure::Fatal(format!("{what} has the wrong SHA-256{said}")))
        } else {
            Err(Failure::Unavailable(format!("cannot fetch {what}{said}")))
        }
    }

    /// Runs one step of a build.
    fn build(&self, what: &str, command: impl Into<Command>) -> Result<(), Failure> {
        let output = self.output(command, BUILD_LIMIT).map_err(Failure::Fatal)?;
        if !output.status.success() {
            let (status, said) = (output.status, last_words(&output));
            return Err(Failure::Fatal(format!("{what} failed ({status}){said}")));
        }
        Ok(())
    }
}

/// The end of what a failed program said, as indented lines that each follow a line break.
fn last_words(output: &Output) -> String {
    const LINES: usize = 20;
    let stream =
        if output.stderr.trim_ascii().is_empty() { &output.stdout } else { &output.stderr };
    let text = String::from_utf8_lossy(stream);
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(LINES)..];
    last.iter().map(|line| format!("\n    {line}")).collect()
}

/// The first of these programs that is on the PATH.
fn need(names: &[&str]) -> Result<PathBuf, Failure> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.ok_or_else(|| Failure::Unavailable(format!("{} is not installed", names.join(" or "))))
}

fn need_cpp_compiler() -> Result<PathBuf, Failure> {
    match variable("CXX") {
        Some(chosen) => need(&[&chosen.to_string_lossy()]),
        None => need(&["c++", "g++", "clang++"]),
    }
}

fn check_hash(file: &Path, what: &str, pinned: &str) -> Result<(), Failure> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    let actual = hex::encode(hasher.finalize());
    if !actual.eq_ignore_ascii_case(pinned) {
        return Err(Failure::Fatal(format!(
            "{what} has the wrong SHA-256\n  pinned:   {pinned}\n  received: {actual}"
        )));
    }
    Ok(())
}

fn open_tar_gz(file: &Path) -> io::Result<tar::Archive<impl io::Read + use<>>> {
    Ok(tar::Archive::new(flate2::read::GzDecoder::new(File::open(file)?)))
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
