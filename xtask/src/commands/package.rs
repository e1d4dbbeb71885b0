//! `package`: the npm, Cargo and Python archives of a library.

use std::path::PathBuf;

use anyhow::Result;
use driver::context::Context;
use driver::release::Release;
use model::options::Language;

use crate::arguments::{PackageArgs, choice};

#[derive(clap::Args)]
pub struct Args {
    /// Where the archives go
    #[arg(default_value = "target/package")]
    outdir: PathBuf,
    #[command(flatten)]
    release: ReleaseArgs,
}

#[derive(clap::Args)]
pub struct ReleaseArgs {
    /// The name that consumers install [default: the manifest's, or the entry's stem]
    #[arg(long)]
    name: Option<String>,
    /// A language to ship; repeatable [default: the manifest's `targets`, or else glsl]
    #[arg(long = "target", value_name = "LANGUAGE", value_parser = choice::<Language>(Language::NAMES))]
    targets: Vec<Language>,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    args.release.build(context)?.write_archives(context, &args.outdir)
}

impl ReleaseArgs {
    pub fn build(self, context: &Context) -> Result<Release> {
        let mut package = self.package.load()?;
        if !self.targets.is_empty() {
            package.manifest.targets = self.targets;
        }
        Release::build(context, package, self.name)
    }
}
