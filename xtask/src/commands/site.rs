//! `site`: one HTML page that shows a library, beside the archives that it offers.

use std::path::PathBuf;

use anyhow::Result;
use driver::context::Context;

use super::package::ReleaseArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Where index.html and the archives go
    #[arg(default_value = "target/site")]
    outdir: PathBuf,
    #[command(flatten)]
    release: ReleaseArgs,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    args.release.build(context)?.write_site(context, &args.outdir)
}
