//! One module for each kind of pin. Each fills a folder, and the cache does the rest.

pub mod archive;
pub mod cmake;
pub mod compiler;
pub mod conda;
pub mod npm;
pub mod vendored;
pub mod wheel;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use sha2::{Digest, Sha256};
use xshell::Shell;

use crate::pins::{Pin, Recipe, this_platform};
use crate::tool::{dxc_library, numbers};
use crate::{Settings, Tool, platform, progress};
use compiler::CppCompiler;

const DOWNLOAD_LIMIT: Duration = Duration::from_secs(30 * 60);
const BUILD_LIMIT: Duration = Duration::from_secs(3 * 60 * 60);

/// How pip, cargo, micromamba and npm say that a download differs from their registry's index.
const HASH_COMPLAINTS: [&str; 4] =
    ["DO NOT MATCH THE HASHES", "failed to verify the checksum", "File not valid", "EINTEGRITY"];

#[derive(Debug)]
pub enum InstallError {
    /// This source cannot be used from here, but another may be. The first line says why.
    Unavailable(String),
    /// Something is wrong, and trying the next source would hide it.
    Fatal(String),
}

impl<E: std::error::Error> From<E> for InstallError {
    fn from(error: E) -> InstallError {
        InstallError::Fatal(error.to_string())
    }
}

pub struct Job<'a> {
    pub settings: &'a Settings,
    pub tool: Tool,
    pub pin: &'a Pin,
    /// Another source comes next, so a silent server is not worth a long wait.
    pub has_fallback: bool,
    /// The folder for downloads and builds, which is removed afterwards.
    pub work: &'a Path,
    /// The folder that the install must create and fill.
    pub into: &'a Path,
}

/// Fails if the pin cannot be installed or run here, as far as that can be told beforehand.
pub fn check_machine(pin: &Pin) -> Result<(), InstallError> {
    if let Some(other) = pin.other_platform() {
        let here = this_platform();
        return Err(InstallError::Unavailable(format!("it is for {other}, and this is {here}")));
    }
    if let Some(needed) = &pin.glibc {
        let here = platform::glibc_version().unwrap_or_else(|| "none".to_owned());
        if numbers(&here) < numbers(needed) {
            let reason = format!("it needs glibc {needed}, and this system has {here}");
            return Err(InstallError::Unavailable(reason));
        }
    }
    match &pin.recipe {
        Recipe::Archive(_) => need(archive::CLIENT).map(drop),
        Recipe::Cmake(recipe) => recipe.check_machine(),
        Recipe::Conda(_) => need(conda::CLIENT).map(drop),
        Recipe::Crate(_) => need(vendored::CLIENT).and(CppCompiler::find()).map(drop),
        Recipe::Npm(_) => need(npm::CLIENT).map(drop),
        Recipe::Wheel(_) => need(wheel::CLIENT).map(drop),
    }
}

pub fn run(job: &Job) -> Result<(), InstallError> {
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
pub fn locate(tool: Tool, folder: &Path) -> Result<PathBuf, InstallError> {
    let library = || (tool == Tool::Dxc).then(|| file_named(folder, &dxc_library())).flatten();
    let path = file_named(folder, &tool.file_name()).or_else(library);
    let path = path.ok_or_else(|| InstallError::Fatal(format!("it holds no {tool}")))?;
    // Not every archive records who may execute a file.
    platform::make_executable(&path)?;
    Ok(path)
}

/// Finds a file anywhere below `folder`. A `*` in the name stands for any text.
fn file_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let fits = |file: &str| match name.split_once('*') {
        Some((start, end)) => file.starts_with(start) && file.ends_with(end),
        None => file == name,
    };
    let mut entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let found = entries.find(|it| it.file_name().to_str().is_some_and(fits) && it.path().is_file());
    found.map(walkdir::DirEntry::into_path)
}

impl Job<'_> {
    fn shell(&self) -> Result<Shell, InstallError> {
        let shell = Shell::new()?;
        shell.change_dir(self.work);
        // What an interrupted installer leaves behind goes with the rest.
        shell.set_var("TMPDIR", self.work);
        Ok(shell)
    }

    fn output(&self, command: impl Into<Command>, limit: Duration) -> Result<Output, String> {
        let command = command.into();
        if self.settings.loudness.verbose {
            progress::tell(format_args!("$ {}", process::command_line(&command)));
        }
        process::run(command, limit).map_err(|error| error.to_string())
    }

    /// Runs a client that needs the network. A failing status is not an error.
    fn download(&self, what: &str, command: impl Into<Command>) -> Result<Output, InstallError> {
        let command = command.into();
        let client = || self.output(command, DOWNLOAD_LIMIT).map_err(InstallError::Unavailable);
        progress::downloading(self.settings.loudness, what, self.work, client)
    }

    /// Runs a registry's client, which must succeed.
    fn fetch(&self, what: &str, command: impl Into<Command>) -> Result<(), InstallError> {
        let output = self.download(what, command)?;
        let said = last_words(&output);
        if output.status.success() {
            Ok(())
        } else if HASH_COMPLAINTS.iter().any(|complaint| said.contains(complaint)) {
            Err(InstallError::Fatal(format!("{what} has the wrong SHA-256{said}")))
        } else {
            Err(InstallError::Unavailable(format!("cannot fetch {what}{said}")))
        }
    }

    /// Runs one step of a build.
    fn build(&self, what: &str, command: impl Into<Command>) -> Result<(), InstallError> {
        let output = self.output(command, BUILD_LIMIT).map_err(InstallError::Fatal)?;
        if !output.status.success() {
            let (status, said) = (output.status, last_words(&output));
            return Err(InstallError::Fatal(format!("{what} failed ({status}){said}")));
        }
        Ok(())
    }
}

/// Returns the end of what a failed program said, as indented lines that each follow a line break.
fn last_words(output: &Output) -> String {
    const LINES: usize = 20;
    let stream =
        if output.stderr.trim_ascii().is_empty() { &output.stdout } else { &output.stderr };
    let text = String::from_utf8_lossy(stream);
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(LINES)..];
    last.iter().map(|line| format!("\n    {line}")).collect()
}

/// Returns the first of these programs that is on the PATH.
fn need(names: &[&str]) -> Result<PathBuf, InstallError> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.ok_or_else(|| {
        InstallError::Unavailable(format!("{} is not installed", names.join(" or ")))
    })
}

fn check_hash(file: &Path, what: &str, pinned: &str) -> Result<(), InstallError> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    let actual = hex::encode(hasher.finalize());
    if !actual.eq_ignore_ascii_case(pinned) {
        return Err(InstallError::Fatal(format!(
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
