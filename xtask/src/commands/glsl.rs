use anyhow::{Result, bail};

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Result<()> {
    bail!("`glsl` is not written yet")
}
