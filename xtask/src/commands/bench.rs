//! `bench`: measures the release binary against the project's goals.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use driver::context::Context;
use driver::exit;
use driver::package::existing;

use crate::bench::{BenchGroup, HEAD, Runner};
use crate::workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Runs of each measurement, of which the median counts. The slow ones take at most three
    #[arg(long, default_value = "9", value_name = "N")]
    runs: NonZeroUsize,
    /// Measure only this group of rows; repeatable
    #[arg(long, value_name = "GROUP")]
    only: Vec<BenchGroup>,
    /// Another build of shaderport, to run side by side with this one
    #[arg(long, value_name = "PROGRAM")]
    beside: Option<PathBuf>,
    /// That program's own copy of the default package, if it cannot read this one's
    #[arg(long, value_name = "DIR", requires = "beside")]
    beside_package: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    workspace::checkout("bench")?;
    if cfg!(debug_assertions) {
        // `cargo xtask` builds with assertions, and users get the release binary.
        let mut cargo = Command::new("cargo");
        cargo.args(["run", "--release", "-p", "xtask", "--"]).args(std::env::args_os().skip(1));
        let status = process::run_visibly(cargo).map_err(exit::broken_tool)?;
        return if status.success() { Ok(()) } else { Err(exit::Reported.into()) };
    }
    let runner = |program: PathBuf, package: Option<PathBuf>| -> Result<Runner> {
        let package = existing(&package.map_or_else(workspace::default_package, Ok)?)?;
        let (program, scratch) = (existing(&program)?, process::Scratch::new()?);
        Ok(Runner { program, package, jobs: context.jobs, scratch })
    };
    let own = runner(std::env::current_exe()?, None)?;
    let other = args.beside.map(|program| runner(program, args.beside_package)).transpose()?;
    println!("{HEAD}");
    for group in if args.only.is_empty() { BenchGroup::value_variants() } else { &args.only } {
        for row in group.rows(context, args.runs.get(), &own, other.as_ref())? {
            println!("{row}");
        }
    }
    Ok(())
}
