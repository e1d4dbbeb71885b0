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

/// The flag that names a library, and its path.
type Input<'a> = (&'a str, &'a Path);

pub struct Row {
    name: String,
    value: f64,
    unit: &'static str,
    /// What the goal is a multiple of, if it is not in `unit` itself.
    reference: Option<(String, f64)>,
    at_most: Option<f64>,
}

impl Row {
    fn ratio(name: String, value: f64, reference: (&str, f64), at_most: Option<f64>) -> Row {
        let reference = Some((reference.0.to_owned(), reference.1));
        Row { name, value, unit: "s", reference, at_most }
    }

    fn absolute(name: String, value: f64, unit: &'static str, at_most: f64) -> Row {
        Row { name, value, unit, reference: None, at_most: Some(at_most) }
    }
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

    pub fn rows(&self, package: &Path) -> Result<Vec<Row>> {
        let mut rows = self.package_rows(package)?;
        rows.extend(self.generated_rows()?);
        Ok(rows)
    }

    fn package_rows(&self, folder: &Path) -> Result<Vec<Row>> {
        let package = Package::read(folder)?;
        let (name, input) = (&package.manifest.name, ("--package", folder));
        let (baseline, tuned) = self.baseline(&package, self.runs)?;
        let cold = self.cold(&["glsl"], input, self.runs)?;
        let check = self.cold(&["check"], input, self.runs)?;
        let verify = self.cold(&["verify --target glsl"], input, self.slow_runs())?;

        let mut rows = vec![
            Row::ratio(format!("{name}, cold"), cold, ("baseline", baseline), Some(1.0)),
            Row::ratio(format!("{name}, cold"), cold, ("tuned baseline", tuned), None),
            Row::ratio(format!("`check` on {name}, cold"), check, ("cold build", cold), Some(4.0)),
            Row::absolute(format!("`verify` on {name}'s GLSL, cold"), verify, "s", 20.0),
        ];
        rows.extend(self.wgsl_rows(name, input, cold)?);
        Ok(rows)
    }

    fn generated_rows(&self) -> Result<Vec<Row>> {
        let (small_file, large_file) = (self.generate(SMALL, 0)?, self.generate(LARGE, 0)?);
        let (small, large) = (("--entry", &*small_file), ("--entry", &*large_file));
        let small_cold = self.cold(&["glsl"], small, self.runs)?;
        let unchanged = median(self.runs, |_| self.time("glsl", small))?;
        let cold = self.cold(&["glsl"], large, self.runs)?;
        let edited = median(self.runs, |run| {
            self.generate(LARGE, run + 1)?;
            self.time("glsl", large)
        })?;
        let memory = median(self.slow_runs(), |_| {
            self.clear()?;
            memory::peak_megabytes(self.command("glsl", large)?)
        })?;
        let (baseline, tuned) =
            self.baseline(&Package::of_entry(&large_file)?, self.slow_runs())?;

        let (few, many) = (format!("{SMALL} functions"), format!("{LARGE} functions"));
        let against = |what, goal| Row::ratio(format!("{many}, cold"), cold, what, goal);
        let few_cold = format!("{few}, cold");
        let mut rows = vec![
            against((&few_cold, small_cold), Some(12.0)),
            against(("baseline", baseline), Some(1.0 / 8.0)),
            against(("tuned baseline", tuned), None),
            Row::absolute(format!("{many}, cold, all processes' memory"), memory, "MB", 400.0),
            Row::ratio(format!("{few}, unchanged"), unchanged, ("cold", small_cold), Some(0.05)),
            Row::ratio(format!("{many}, one edited"), edited, ("cold", cold), Some(0.2)),
        ];
        rows.extend(self.wgsl_rows(&many, large, cold)?);
        Ok(rows)
    }

    fn wgsl_rows(&self, name: &str, input: Input, glsl: f64) -> Result<[Row; 2]> {
        let alone = self.cold(&["wgsl"], input, self.runs)?;
        let both = self.cold(&["glsl", "wgsl"], input, self.runs)?;
        Ok([
            Row::ratio(format!("{name} as WGSL, cold"), alone, ("as GLSL", glsl), Some(1.2)),
            Row::ratio(format!("{name} as both, cold"), both, ("as GLSL", glsl), Some(1.4)),
        ])
    }

    fn slow_runs(&self) -> usize {
        self.runs.min(SLOW_RUNS)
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

    fn command(&self, command: &str, (flag, path): Input) -> Result<Command> {
        let (shell, program) = (xshell::Shell::new()?, std::env::current_exe()?);
        shell.change_dir(self.workplace());
        let jobs = self.context.jobs.map(|jobs| format!("--jobs={jobs}"));
        let words = command.split(' ');
        Ok(xshell::cmd!(shell, "{program} {words...} {flag} {path} {jobs...}")
            .env("SHADERPORT_CACHE", self.workplace().join("cache"))
            .into())
    }

    fn time(&self, command: &str, input: Input) -> Result<f64> {
        let (prepared, start) = (self.command(command, input)?, Instant::now());
        let output = process::run(prepared, RUN_LIMIT)?;
        ensure!(
            output.status.success(),
            "`{command}` failed:\n{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(start.elapsed().as_secs_f64())
    }

    /// The commands run one after the other, and share a cache that starts empty.
    fn cold(&self, commands: &[&str], input: Input, runs: usize) -> Result<f64> {
        let library = input.1.file_name().unwrap_or_default().display();
        self.note(format_args!("`{}` on {library}", commands.join("` and `")));
        median(runs, |_| {
            self.clear()?;
            commands.iter().map(|command| self.time(command, input)).sum()
        })
    }
}
