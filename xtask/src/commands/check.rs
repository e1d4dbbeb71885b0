use anyhow::{Result, bail};

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args, _group: Option<&str>) -> Result<()> {
    bail!("`check` is not written yet")
}
