//! `check` and its variants for one group: each runs the probes of `probes.toml`.

use std::path::PathBuf;

use anyhow::Result;
use probes::report::Report;
use probes::{Group, PackageFacts};

use crate::arguments::PackageArgs;
use driver::context::Context;
use driver::exit::{self, usage};
use driver::package::Package;
use driver::{backends, output, probing};

#[derive(clap::Args)]
pub struct Args {
    /// Run only the probes whose names contain TEXT
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Name the probes instead of running them
    #[arg(long, conflicts_with = "junit")]
    list: bool,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn run(context: &Context, args: Args, group: Option<Group>) -> Result<()> {
    let package = args.package.load()?;
    let path = package.root.join(probes::FILE_NAME);
    let here = std::env::current_dir()?;
    let file = path.strip_prefix(here).unwrap_or(&path).display().to_string();
    let text = driver::pipeline::read_text(&path)
        .map_err(|error| usage(format!("cannot read {file}: {error}")))?;
    let matrix =
        probes::parse(&text, &facts(&package)).map_err(|error| usage(format!("{file}:{error}")))?;

    let cases = matrix.select(group, args.filter.as_deref().unwrap_or_default());
    if cases.is_empty() {
        let group = group.map(|group| format!(" in the group `{group}`")).unwrap_or_default();
        let name = args.filter.map(|text| format!(" whose name contains {text:?}"));
        return Err(usage(format!("{file} has no probe{group}{}", name.unwrap_or_default())));
    }
    if args.list {
        cases.iter().for_each(|case| println!("{}: {}", case.group, case.name));
        return Ok(());
    }

    let results = probing::run(context, &package, &file, &matrix.variants, &cases)?;
    let report = Report { file: &file, results: cases.into_iter().zip(results).collect() };
    context.say(report.listing());
    println!("{}", report.conclusion());
    if let Some(path) = args.junit {
        output::write_report(&package, path, report.junit(&package.manifest.name))?;
    }
    if report.failed() > 0 { Err(exit::Reported.into()) } else { Ok(()) }
}

fn facts(package: &Package) -> PackageFacts {
    let parts = &package.manifest.parts;
    let committed = parts.iter().filter(|part| part.committed.is_some());
    PackageFacts {
        parts: parts.iter().map(|part| part.name.clone()).collect(),
        committed: committed.map(|part| part.name.clone()).collect(),
        capacities: package.manifest.capacities.clone(),
        dialects: backends::ALL.iter().map(|backend| backend.dialect).collect(),
    }
}
