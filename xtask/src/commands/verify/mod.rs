//! `verify`: runs the HLSL and its translation on the same inputs, and compares.

mod print;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use anyhow::Result;
use model::options::Language;
use runners::Runners;
use verify::Report;

use crate::arguments::{PackageArgs, choice};
use driver::context::Context;
use driver::package::Package;
use driver::verifying::{Request, TIME_LIMIT};
use driver::{exit, files, output, pipeline, verdicts};

#[derive(clap::Args)]
pub struct Args {
    /// Check only the functions and programs whose name holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Check this language [default: a port's own, else the manifest's `targets`, else glsl, or wgsl for kernels]
    #[arg(long, value_name = "LANGUAGE", value_parser = choice::<Language>(Language::NAMES))]
    target: Option<Language>,
    /// Check a hand-written port in place of the translation
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The port's matrices are transposed: it writes mul(m, v) as m * v
    #[arg(long, requires = "against")]
    transposed: bool,
    /// Write the results to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Where to write the pictures of a program that differs
    #[arg(long, value_name = "DIR", default_value = "target/verify")]
    pictures: PathBuf,
    /// Choose other inputs [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs each function gets [default: 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    samples: Option<u32>,
    /// How long either side may take over one function
    #[arg(long, value_name = "SECONDS", default_value_t = TIME_LIMIT)]
    time_limit: NonZeroU32,
    /// Measure the check itself: plant up to N faults in each function, and count those caught
    #[arg(long, value_name = "N", conflicts_with = "against")]
    mutants: Option<NonZeroUsize>,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let package = args.package.load()?;
    if let Some(file) = args.against.as_ref().filter(|file| !file.is_file()) {
        return Err(exit::usage(format!("{} is not a file", file.display())));
    }
    if let (Some(port), Some(json)) = (&args.against, &args.json)
        && process::real_path(port).ok() == process::real_path(json).ok()
    {
        return Err(exit::usage(format!("writing {} would overwrite the port", json.display())));
    }
    let manifest = package.root.join(driver::manifest::FILE_NAME);
    if package.origin != manifest && manifest.is_file() {
        eprintln!(
            "note: with --entry, the ranges and tolerances in {} do not apply",
            manifest.display()
        );
    }
    runners::find_browser().map_err(exit::broken_tool)?;
    let mut settings = package.manifest.verify.clone();
    settings.seed = args.seed.unwrap_or(settings.seed);
    settings.samples = args.samples.and_then(NonZeroU32::new).unwrap_or(settings.samples);

    let runners = Runners::new(std::env::current_exe()?);
    let (mut reports, mut mutants, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for language in args.languages(context, &package)? {
        let translation = pipeline::build(context, &package, &pipeline::Options::of(language))?;
        output::spare_inputs(&package, &translation.library, &args.json)?;
        let request = Request {
            against: args.against.as_deref(),
            transposed: args.transposed,
            filters: &args.filters,
            time_limit: args.time_limit,
            ..Request::new(context, &runners, &package, &translation, &settings)
        };
        if let Some(count) = args.mutants {
            let found = request.mutate(count.get())?;
            outcome = outcome.and(print::mutants(context, language, &found));
            mutants.extend(found);
            continue;
        }
        let mut report = request.check()?;
        driver::verifying::write_pictures(&mut report, &args.pictures)?;
        outcome = outcome.and(print::report(&package, &report));
        if args.against.is_none()
            && args.filters.is_empty()
            && let Err(error) = verdicts::keep(&translation, &report)
        {
            eprintln!("warning: `site` will not show these verdicts: {error:#}");
        }
        reports.push(report);
    }
    let mut reports = reports.into_iter();
    match reports.next() {
        Some(first) => write_json(&args.json, &Report { others: reports.collect(), ..first })?,
        None => write_json(&args.json, &serde_json::json!({ "mutants": mutants }))?,
    }
    outcome
}

impl Args {
    fn languages(&self, context: &Context, package: &Package) -> Result<Vec<Language>> {
        let of_port = self.against.as_ref().map(|file| {
            let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            Language::named(&ending).unwrap_or(Language::ALL[0])
        });
        self.target
            .or(of_port)
            .map_or_else(|| driver::verifying::languages(context, package), |one| Ok(vec![one]))
    }
}

fn write_json(file: &Option<PathBuf>, value: &impl serde::Serialize) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    files::replace_all(&[(file.to_owned(), serde_json::to_string_pretty(value)? + "\n")])
}
