use anyhow::{Result, bail};

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Result<()> {
    bail!("`verify` is not written yet")
}
