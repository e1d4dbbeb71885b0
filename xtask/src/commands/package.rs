//! `package`: the npm, Cargo and Python archives of a library.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use model::library::SourceDigest;
use publish::archives::{self, Error};

use crate::context::Context;
use crate::exit::usage;
use crate::package::{Package, PackageArgs};
use crate::{files, pipeline};

#[derive(clap::Args)]
pub struct Args {
    /// Where the archives go
    #[arg(default_value = "target/package")]
    outdir: PathBuf,
    /// The name that consumers install [default: the manifest's, or the entry's stem]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let package = args.package.load()?;
    let mut about = package.manifest.about();
    about.name = args.name.unwrap_or(about.name);
    let translation = pipeline::build(context, &package, &pipeline::Options::default())?;
    let sources = translation.library.sources.iter().map(|source| read(&package, source));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    let archives = archives::pack(&about, &translation, &sources).map_err(|error| match error {
        Error::Name { .. } => usage(format!("{error}; choose another with --name NAME")),
        _ => usage(error),
    })?;
    let written = archives.map(|archive| (args.outdir.join(archive.file_name), archive.bytes));
    files::replace_all(&written)?;
    for (path, _) in &written {
        context.say(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

/// The text that the registry's digest is of.
fn read(package: &Package, source: &SourceDigest) -> Result<String> {
    let text = pipeline::read_text(&package.root.join(&source.file))
        .with_context(|| format!("cannot read {}", source.file))?;
    ensure!(files::sha256(&text) == source.sha256, "{} changed during the build", source.file);
    Ok(text)
}
