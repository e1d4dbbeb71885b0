//! The measurements behind `bench`, in groups that can be run apart.

mod baseline;
mod generated;
mod kernels;
mod memory;
mod output;
mod row;
mod runner;

use anyhow::Result;
use driver::context::Context;
use driver::package::Package;

use baseline::Baseline;
pub use row::{HEAD, Row};
pub use runner::Runner;

const SMALL: usize = 200;
const LARGE: usize = 2000;
const SLOW_RUNS: usize = 3;
/// The goal for a cold build of the package, as a share of the other program's time.
const COLD_BESIDE: f64 = 0.8;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum BenchGroup {
    /// The default package, cold, for each target
    Package,
    /// `check` and `verify` on the default package
    Checks,
    /// Libraries of 200 and of 2000 functions
    Scale,
    /// The tools alone on 2000 functions, and a build's memory
    Baseline,
    /// One edit among 2000 functions, in two shapes of library
    Edit,
    /// One function of 200 and of 2000 statements, in two shapes
    Long,
    /// One edit under 64 settings of switches
    Switches,
    /// A translated shader's own speed, beside that of the bare builtins
    Output,
    /// Three translated kernels' own speed, beside that of ports
    Kernels,
}

impl BenchGroup {
    /// The rows with their medians. With `other`, each measurement is also compared with that program's.
    pub fn rows(
        self,
        context: &Context,
        runs: usize,
        own: &Runner,
        other: Option<&Runner>,
    ) -> Result<Vec<Row>> {
        let is_slow = matches!(
            self,
            BenchGroup::Checks | BenchGroup::Baseline | BenchGroup::Long | BenchGroup::Switches
        );
        // `Output` and `Kernels` time what this program has written, so they are not compared with
        // another program.
        let other = other.filter(|_| !matches!(self, BenchGroup::Output | BenchGroup::Kernels));
        // A round takes every measurement once, so that a slow spell touches both sides of a ratio.
        let round = |number: usize| -> Result<Vec<Row>> {
            let mut rows = self.round(context, own, number)?;
            let theirs = other.map(|other| self.round(context, other, number)).transpose()?;
            let mut beside: Vec<Row> = (rows.iter().zip(theirs.iter().flatten()))
                .map(|(row, theirs)| {
                    let reference = Some(("the other program".to_owned(), theirs.value));
                    Row { reference, at_most: None, ..row.clone() }
                })
                .collect();
            beside.dedup_by(|row, earlier| row.name == earlier.name);
            if let (BenchGroup::Package, Some(cold)) = (self, beside.first_mut()) {
                cold.at_most = Some(COLD_BESIDE);
            }
            rows.append(&mut beside);
            Ok(rows)
        };
        let runs = if is_slow { runs.min(SLOW_RUNS) } else { runs };
        let rounds = (1..=runs).map(round).collect::<Result<Vec<_>>>()?;
        let median = |index| Row::median(rounds.iter().map(|rows| &rows[index]).collect());
        Ok((0..rounds[0].len()).map(median).collect())
    }

    fn round(self, context: &Context, runner: &Runner, number: usize) -> Result<Vec<Row>> {
        match self {
            BenchGroup::Package => package(context, runner),
            BenchGroup::Checks => checks(runner),
            BenchGroup::Scale => scale(runner),
            BenchGroup::Baseline => baseline(context, runner),
            BenchGroup::Edit => edit(runner, number),
            BenchGroup::Long => long(runner),
            BenchGroup::Switches => switches(runner, number),
            BenchGroup::Output => output::rows(runner),
            BenchGroup::Kernels => kernels::rows(runner),
        }
    }
}

fn target_rows(name: &str, [glsl, wgsl, both]: [f64; 3]) -> Vec<Row> {
    vec![
        Row::ratio(format!("{name} as WGSL, cold"), wgsl, ("as GLSL", glsl), Some(1.2)),
        Row::ratio(format!("{name} as both, cold"), both, ("as GLSL", glsl), Some(1.4)),
    ]
}

fn baseline_rows(name: &str, cold: f64, whole: Baseline, at_most: f64) -> Result<Vec<Row>> {
    let against = |reference, goal| Row::ratio(format!("{name}, cold"), cold, reference, goal);
    let (plain, tuned) = (whole.seconds(false)?, whole.seconds(true)?);
    Ok(vec![against(("baseline", plain), Some(at_most)), against(("tuned baseline", tuned), None)])
}

fn package(context: &Context, runner: &Runner) -> Result<Vec<Row>> {
    let package = Package::read(&runner.package)?;
    let (name, times) =
        (&package.manifest.name, runner.each_target(("--package", &runner.package))?);
    let whole = Baseline::new(context, &package, runner.scratch.path())?;
    Ok([baseline_rows(name, times[0], whole, 1.0)?, target_rows(name, times)].concat())
}

fn checks(runner: &Runner) -> Result<Vec<Row>> {
    let name = Package::read(&runner.package)?.manifest.name;
    let cold = |command| runner.cold(command, ("--package", &runner.package));
    let (build, check, verify) = (cold("glsl")?, cold("check")?, cold("verify --target glsl")?);
    Ok(vec![
        Row::ratio(format!("`check` on {name}, cold"), check, ("cold build", build), Some(4.0)),
        Row::absolute(format!("`verify` on {name}'s GLSL, cold"), verify, "s", 20.0),
    ])
}

fn scale(runner: &Runner) -> Result<Vec<Row>> {
    let (few, many) = (format!("{SMALL} functions"), format!("{LARGE} functions"));
    let [small, unchanged] = runner.cold_and_edited("glsl", 0, |_| generated::library(SMALL, 0))?;
    let large =
        runner.each_target(("--entry", &runner.save("large", generated::library(LARGE, 0))?))?;
    let rows = vec![
        Row::ratio(format!("{few}, unchanged"), unchanged, ("cold", small), Some(0.05)),
        Row::ratio(format!("{many}, cold"), large[0], (&format!("{few}, cold"), small), Some(12.0)),
    ];
    Ok([rows, target_rows(&many, large)].concat())
}

fn baseline(context: &Context, runner: &Runner) -> Result<Vec<Row>> {
    let (many, file) =
        (format!("{LARGE} functions"), runner.save("large", generated::library(LARGE, 0))?);
    let (package, cold) = (Package::of_entry(&file)?, runner.cold("glsl", ("--entry", &file))?);
    runner.clear()?;
    let memory = memory::peak_megabytes(runner.command("glsl", ("--entry", &file))?)?;
    let whole = Baseline::new(context, &package, runner.scratch.path())?;
    let mut rows = baseline_rows(&many, cold, whole, 1.0 / 8.0)?;
    rows.push(Row::absolute(format!("{many}, cold, all processes' memory"), memory, "MB", 400.0));
    Ok(rows)
}

fn edit(runner: &Runner, number: usize) -> Result<Vec<Row>> {
    let row = |shape: &str, library: fn(usize, usize) -> String| -> Result<Row> {
        let [cold, edited] = runner.cold_and_edited("glsl", number, |edit| library(LARGE, edit))?;
        Ok(Row::ratio(format!("{LARGE} {shape}, one edited"), edited, ("cold", cold), Some(0.12)))
    };
    Ok(vec![row("functions", generated::library)?, row("functions in chains", generated::chains)?])
}

fn long(runner: &Runner) -> Result<Vec<Row>> {
    let row = |shape: &str, function: fn(usize) -> String| -> Result<Row> {
        let cold =
            |length| runner.cold("glsl", ("--entry", &runner.save("long", function(length))?));
        let (name, reference) =
            (format!("one function of {LARGE} {shape}, cold"), format!("of {SMALL}"));
        Ok(Row::ratio(name, cold(LARGE)?, (&reference, cold(SMALL)?), Some(12.0)))
    };
    Ok(vec![
        row("stores to a row", generated::row_stores)?,
        row("lines of seeded calls", generated::seeded_calls)?,
    ])
}

fn switches(runner: &Runner, number: usize) -> Result<Vec<Row>> {
    let library = |edit| generated::switched(SMALL, edit);
    let flags: String =
        (0..generated::SWITCHES).map(|index| format!(" --switch FEATURE_{index}")).collect();
    let plain = runner.cold("glsl", ("--entry", &runner.save("plain", library(0))?))?;
    let [_, edited] = runner.cold_and_edited(&format!("glsl{flags}"), number, library)?;
    let name = format!("{SMALL} functions under {} settings, one edited", 1 << generated::SWITCHES);
    Ok(vec![Row::ratio(name, edited, ("cold, with no switch", plain), Some(3.0))])
}
