//! Runs one build of shaderport as a user would, in a process and a folder of its own.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const RUN_LIMIT: Duration = Duration::from_secs(600);

/// The flag that names a library, and its path.
pub type Input<'a> = (&'a str, &'a Path);

pub struct Runner {
    pub program: PathBuf,
    /// The default package, in a format that the program reads.
    pub package: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub scratch: process::Scratch,
}

impl Runner {
    /// Saves a generated library, in place of the last one of that name.
    pub fn save(&self, name: &str, hlsl: String) -> Result<PathBuf> {
        let path = self.scratch.path().join(format!("{name}.hlsl"));
        std::fs::write(&path, hlsl)?;
        Ok(path)
    }

    /// Where the program runs, and keeps its cache and its output.
    pub fn workplace(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    pub fn clear(&self) -> Result<()> {
        if self.workplace().exists() {
            std::fs::remove_dir_all(self.workplace())?;
        }
        Ok(std::fs::create_dir(self.workplace())?)
    }

    pub fn command(&self, command: &str, (flag, path): Input) -> Result<Command> {
        let (shell, program) = (xshell::Shell::new()?, &self.program);
        shell.change_dir(self.workplace());
        let jobs = self.jobs.map(|jobs| format!("--jobs={jobs}"));
        let words = command.split(' ');
        Ok(xshell::cmd!(shell, "{program} {words...} {flag} {path} {jobs...}")
            .env("SHADERPORT_CACHE", self.workplace().join("cache"))
            .into())
    }

    /// The seconds that a command takes with the cache as the last one left it.
    pub fn time(&self, command: &str, input: Input) -> Result<f64> {
        let (prepared, start) = (self.command(command, input)?, Instant::now());
        let output = process::run(prepared, RUN_LIMIT)?;
        ensure!(
            output.status.success(),
            "`{} {command}` failed:\n{}{}",
            self.program.display(),
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(start.elapsed().as_secs_f64())
    }

    pub fn cold(&self, command: &str, input: Input) -> Result<f64> {
        self.clear()?;
        self.time(command, input)
    }

    /// Cold builds of the GLSL, of the WGSL, and of one after the other.
    pub fn each_target(&self, input: Input) -> Result<[f64; 3]> {
        let (wgsl, glsl) = (self.cold("wgsl", input)?, self.cold("glsl", input)?);
        Ok([glsl, wgsl, glsl + self.time("wgsl", input)?])
    }

    /// A cold build of `library(0)`, and then a build of `library(edit)`.
    pub fn cold_and_edited(
        &self,
        command: &str,
        edit: usize,
        library: impl Fn(usize) -> String,
    ) -> Result<[f64; 2]> {
        let cold = self.cold(command, ("--entry", &self.save("edited", library(0))?))?;
        Ok([cold, self.time(command, ("--entry", &self.save("edited", library(edit))?))?])
    }
}
