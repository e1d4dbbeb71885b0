//! The measurements behind `bench`. Each runs this program as a user would, in a process of its own.

mod baseline;
mod generated;
mod memory;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use baseline::Baseline;
use driver::context::Context;
use driver::package::Package;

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

/// A round takes every measurement once, so that a slow spell of the machine touches both sides of a ratio.
fn medians<const N: usize>(
    rounds: usize,
    round: impl FnMut(usize) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[rounds.len() / 2][column]
    }))
}

fn wgsl_rows(name: &str, [glsl, wgsl, both]: [f64; 3]) -> [Row; 2] {
    [
        Row::ratio(format!("{name} as WGSL, cold"), wgsl, ("as GLSL", glsl), Some(1.2)),
        Row::ratio(format!("{name} as both, cold"), both, ("as GLSL", glsl), Some(1.4)),
    ]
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
        self.note(name);
        let whole = self.baseline(&package)?;
        let [baseline, tuned, check, cold, wgsl, both] = medians(self.runs, |_| {
            let (baseline, tuned) = (whole.seconds(false)?, whole.seconds(true)?);
            let [glsl, wgsl, both] = self.each_target(input)?;
            Ok([baseline, tuned, self.cold("check", input)?, glsl, wgsl, both])
        })?;
        let [verify] =
            medians(self.slow_runs(), |_| Ok([self.cold("verify --target glsl", input)?]))?;

        let mut rows = vec![
            Row::ratio(format!("{name}, cold"), cold, ("baseline", baseline), Some(1.0)),
            Row::ratio(format!("{name}, cold"), cold, ("tuned baseline", tuned), None),
            Row::ratio(format!("`check` on {name}, cold"), check, ("cold build", cold), Some(4.0)),
            Row::absolute(format!("`verify` on {name}'s GLSL, cold"), verify, "s", 20.0),
        ];
        rows.extend(wgsl_rows(name, [cold, wgsl, both]));
        Ok(rows)
    }

    fn generated_rows(&self) -> Result<Vec<Row>> {
        let (small_file, large_file) = (self.generate(SMALL, 0)?, self.generate(LARGE, 0)?);
        let (small, large) = (("--entry", &*small_file), ("--entry", &*large_file));
        let (few, many) = (format!("{SMALL} functions"), format!("{LARGE} functions"));
        self.note(&format!("{few} and {many}"));
        let [small_cold, unchanged, cold, wgsl, both, edited] = medians(self.runs, |round| {
            let (small_cold, unchanged) = (self.cold("glsl", small)?, self.time("glsl", small)?);
            let [glsl, wgsl, both] = self.each_target(large)?;
            self.generate(LARGE, round + 1)?;
            let edited = self.time("glsl", large)?;
            self.generate(LARGE, 0)?;
            Ok([small_cold, unchanged, glsl, wgsl, both, edited])
        })?;
        self.note(&format!("memory and the baseline on {many}"));
        let package = Package::of_entry(&large_file)?;
        let whole = self.baseline(&package)?;
        let [memory, baseline, tuned] = medians(self.slow_runs(), |_| {
            self.clear()?;
            let memory = memory::peak_megabytes(self.command("glsl", large)?)?;
            Ok([memory, whole.seconds(false)?, whole.seconds(true)?])
        })?;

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
        rows.extend(wgsl_rows(&many, [cold, wgsl, both]));
        Ok(rows)
    }

    /// Cold builds of the GLSL, of the WGSL, and of one after the other. The cache is left warm.
    fn each_target(&self, input: Input) -> Result<[f64; 3]> {
        let (wgsl, glsl) = (self.cold("wgsl", input)?, self.cold("glsl", input)?);
        Ok([glsl, wgsl, glsl + self.time("wgsl", input)?])
    }

    fn slow_runs(&self) -> usize {
        self.runs.min(SLOW_RUNS)
    }

    fn generate(&self, functions: usize, edit: usize) -> Result<PathBuf> {
        let path = self.scratch.path().join(format!("generated{functions}.hlsl"));
        std::fs::write(&path, generated::library(functions, edit))?;
        Ok(path)
    }

    fn baseline<'s>(&'s self, package: &'s Package) -> Result<Baseline<'s>> {
        Baseline::new(self.context, package, self.scratch.path())
    }

    fn note(&self, what: &str) {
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

    fn cold(&self, command: &str, input: Input) -> Result<f64> {
        self.clear()?;
        self.time(command, input)
    }
}
