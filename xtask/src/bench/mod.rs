//! The measurements behind `bench`. Each runs this program as a user would, in a process of its own.

mod baseline;
mod generated;
mod memory;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::context::Context;
use crate::package::Package;

const SMALL: usize = 200;
const LARGE: usize = 2000;
const SLOW_RUNS: usize = 3;
const RUN_LIMIT: Duration = Duration::from_secs(600);

pub struct Row {
    name: String,
    value: f64,
    unit: &'static str,
    /// What the goal is a multiple of, if it is not in `unit` itself.
    reference: Option<(String, f64)>,
    at_most: Option<f64>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, value, unit, reference, at_most } = self;
        let ratio = value / reference.as_ref().map_or(1.0, |reference| reference.1);
        let goal = |at_most: f64| {
            format!("at most {at_most} | {}", if ratio <= at_most { "yes" } else { "**no**" })
        };
        let goal = at_most.map_or("none |".to_owned(), goal);
        match reference {
            Some((what, seconds)) => write!(
                f,
                "| {name} | {value:.3} s | {what}: {seconds:.3} s | {ratio:.3} | {goal} |"
            ),
            None => write!(f, "| {name} | {value:.1} {unit} | | | {goal} |"),
        }
    }
}

pub struct Bench<'b> {
    context: &'b Context,
    runs: usize,
    scratch: process::Scratch,
}

fn median(runs: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut values = (0..runs).map(&mut measure).collect::<Result<Vec<_>>>()?;
    values.sort_by(f64::total_cmp);
    Ok(values[runs / 2])
}

impl<'b> Bench<'b> {
    pub fn new(context: &'b Context, runs: usize) -> Result<Bench<'b>> {
        Ok(Bench { context, runs, scratch: process::Scratch::new()? })
    }

    pub fn rows(&self, folder: &Path) -> Result<Vec<Row>> {
        let package = Package::read(folder)?;
        let (small, large) = (self.generate(SMALL, 0)?, self.generate(LARGE, 0)?);
        let (name, slow_runs) = (&package.manifest.name, self.runs.min(SLOW_RUNS));
        let ratio = |name: &str, value, (what, seconds): (&str, f64), at_most| Row {
            name: name.to_owned(),
            value,
            unit: "s",
            reference: Some((what.to_owned(), seconds)),
            at_most,
        };

        let (package_baseline, package_tuned) = self.baseline(&package, self.runs)?;
        let package_cold = self.cold("glsl", "--package", folder, self.runs)?;
        let check = self.cold("check", "--package", folder, self.runs)?;
        let verify = self.cold("verify", "--package", folder, slow_runs)?;
        let small_cold = self.cold("glsl", "--entry", &small, self.runs)?;
        let unchanged = median(self.runs, |_| self.time("glsl", "--entry", &small))?;
        let large_cold = self.cold("glsl", "--entry", &large, self.runs)?;
        let edited =
            median(self.runs, |run| self.time("glsl", "--entry", &self.generate(LARGE, run + 1)?))?;
        let memory = median(slow_runs, |_| {
            self.clear()
                .and_then(|()| memory::peak_megabytes(self.command("glsl", "--entry", &large)?))
        })?;
        let (large_baseline, large_tuned) =
            self.baseline(&Package::of_entry(&large)?, slow_runs)?;

        let (small_name, large_name) =
            (format!("{SMALL} functions, cold"), format!("{LARGE} functions, cold"));
        Ok(vec![
            ratio(
                &format!("{name}, cold"),
                package_cold,
                ("baseline", package_baseline),
                Some(1.0),
            ),
            ratio(&format!("{name}, cold"), package_cold, ("tuned baseline", package_tuned), None),
            ratio(&large_name, large_cold, (&small_name, small_cold), Some(12.0)),
            ratio(&large_name, large_cold, ("baseline", large_baseline), Some(1.0 / 8.0)),
            ratio(&large_name, large_cold, ("tuned baseline", large_tuned), None),
            Row {
                name: format!("{large_name}, all processes' memory"),
                value: memory,
                unit: "MB",
                reference: None,
                at_most: Some(400.0),
            },
            ratio(
                &format!("{SMALL} functions, nothing changed"),
                unchanged,
                ("cold", small_cold),
                Some(0.05),
            ),
            ratio(
                &format!("{LARGE} functions, one edited"),
                edited,
                ("cold", large_cold),
                Some(0.25),
            ),
            ratio(
                &format!("`check` on {name}, cold"),
                check,
                ("cold build", package_cold),
                Some(4.0),
            ),
            Row {
                name: format!("`verify` on {name}, cold"),
                value: verify,
                unit: "s",
                reference: None,
                at_most: Some(40.0),
            },
        ])
    }

    fn generate(&self, functions: usize, edit: usize) -> Result<PathBuf> {
        let path = self.scratch.path().join(format!("generated{functions}.hlsl"));
        std::fs::write(&path, generated::library(functions, edit))?;
        Ok(path)
    }

    /// Plain, and tuned.
    fn baseline(&self, package: &Package, runs: usize) -> Result<(f64, f64)> {
        self.note(format_args!("the baseline on {}", package.manifest.name));
        let baseline = baseline::Baseline::new(self.context, package, self.scratch.path())?;
        Ok((median(runs, |_| baseline.seconds(false))?, median(runs, |_| baseline.seconds(true))?))
    }

    fn note(&self, what: fmt::Arguments) {
        if !self.context.quiet {
            eprintln!("Measuring {what}");
        }
    }

    /// Where the measured program runs, and keeps its cache and its output.
    fn workplace(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    fn clear(&self) -> Result<()> {
        if self.workplace().exists() {
            std::fs::remove_dir_all(self.workplace())?;
        }
        Ok(std::fs::create_dir(self.workplace())?)
    }

    fn command(&self, command: &str, flag: &str, input: &Path) -> Result<Command> {
        let (shell, program) = (xshell::Shell::new()?, std::env::current_exe()?);
        shell.change_dir(self.workplace());
        let jobs = self.context.jobs.map(|jobs| format!("--jobs={jobs}"));
        Ok(xshell::cmd!(shell, "{program} {command} {flag} {input} {jobs...}")
            .env("SHADERPORT_CACHE", self.workplace().join("cache"))
            .into())
    }

    fn time(&self, command: &str, flag: &str, input: &Path) -> Result<f64> {
        let (prepared, start) = (self.command(command, flag, input)?, Instant::now());
        let output = process::run(prepared, RUN_LIMIT)?;
        ensure!(
            output.status.success(),
            "`{command}` failed:\n{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(start.elapsed().as_secs_f64())
    }

    fn cold(&self, command: &str, flag: &str, input: &Path, runs: usize) -> Result<f64> {
        self.note(format_args!(
            "`{command}` on {}",
            input.file_name().unwrap_or_default().display()
        ));
        median(runs, |_| self.clear().and_then(|()| self.time(command, flag, input)))
    }
}
