//! `bench`: measures the release binary against the project's goals.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::bench::Bench;
use crate::workspace;
use driver::context::Context;
use driver::exit;

#[derive(clap::Args)]
pub struct Args {
    /// Runs of each measurement, of which the median counts. The two slowest take at most three
    #[arg(long, default_value = "9", value_name = "N")]
    runs: NonZeroUsize,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    workspace::checkout("bench")?;
    if cfg!(debug_assertions) {
        return Err(exit::usage("`bench` measures the release binary: run `cargo xtask bench`"));
    }
    let rows = Bench::new(context, args.runs.get())?.rows(&workspace::default_package()?)?;
    println!(
        "| Measurement | Median | Compared with | Ratio | Goal | Met |\n|---|---|---|---|---|---|"
    );
    rows.iter().for_each(|row| println!("{row}"));
    Ok(())
}
