//! `verify`: runs the HLSL and its translation on the same inputs, and compares.

mod host;
mod macros;
mod print;
mod switched;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use model::options::Language;
use registry::Translation;
use verify::{Job, Report, Settings};

use crate::arguments::{PackageArgs, choice};
use driver::context::Context;
use driver::package::Package;
use driver::{exit, files, output, pipeline, verdicts};
use host::Host;

const TIME_LIMIT: NonZeroU32 = NonZeroU32::new(30).unwrap();

#[derive(clap::Args)]
pub struct Args {
    /// Check only the functions whose name holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Check this language [default: a port's own, else each that the package declares]
    #[arg(long, value_name = "LANGUAGE", value_parser = choice::<Language>(["glsl", "wgsl"]))]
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
    runners::find_browser().map_err(exit::broken_tool)?;
    let mut settings = package.manifest.verify.clone();
    settings.seed = args.seed.unwrap_or(settings.seed);
    settings.samples = args.samples.and_then(NonZeroU32::new).unwrap_or(settings.samples);

    let (mut reports, mut mutants, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for language in args.languages(&package) {
        let translation = pipeline::build(context, &package, &pipeline::Options::of(language))?;
        output::spare_inputs(&package, &translation.library, &args.json)?;
        let request = Request {
            against: args.against.as_deref(),
            transposed: args.transposed,
            filters: &args.filters,
            time_limit: args.time_limit,
            ..Request::new(context, &package, &translation, &settings)
        };
        if let Some(count) = args.mutants {
            let found = request.with_job(|job| verify::mutate(job, count.get()))?;
            outcome = outcome.and(print::mutants(context, language, &found));
            mutants.extend(found);
            continue;
        }
        let report = request.check()?;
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
    fn languages(&self, package: &Package) -> Vec<Language> {
        let of_port = self.against.as_ref().map(|file| match file.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("wgsl") => Language::Wgsl,
            _ => Language::Glsl,
        });
        self.target.or(of_port).map_or_else(|| package.manifest.languages(), |one| vec![one])
    }
}

/// One translation to verify.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    context: &'a Context,
    package: &'a Package,
    translation: &'a Translation,
    settings: &'a Settings,
    against: Option<&'a Path>,
    transposed: bool,
    pub filters: &'a [String],
    /// In seconds.
    pub time_limit: NonZeroU32,
}

impl<'a> Request<'a> {
    /// For every function of the translation, which was built from this package.
    pub fn new(
        context: &'a Context,
        package: &'a Package,
        translation: &'a Translation,
        settings: &'a Settings,
    ) -> Request<'a> {
        Request {
            context,
            package,
            translation,
            settings,
            against: None,
            transposed: false,
            filters: &[],
            time_limit: TIME_LIMIT,
        }
    }

    pub fn check(&self) -> Result<Report> {
        if !self.translation.library.switches.is_empty() {
            return switched::check(self);
        }
        let mut report = self.with_job(verify::run)?;
        // A port has macros of its own, or none.
        if self.against.is_none() {
            macros::check_other_values(self, &mut report)?;
        }
        Ok(report)
    }

    fn with_job<T>(&self, work: impl FnOnce(&Job) -> Result<T, verify::Error>) -> Result<T> {
        let Request { context, package, .. } = *self;
        let scratch = process::Scratch::new()?;
        if context.keep_temps {
            eprintln!("The last shaders of each worker stay in {}", scratch.keep().display());
        }
        let language = self.translation.library.language;
        let host = Host::new(context, package)?;
        let cores = context.jobs.or(std::thread::available_parallelism().ok());
        host.finish(work(&Job {
            translation: self.translation,
            hlsl: &pipeline::read(context, package)?.text,
            matrices: package.manifest.matrices.of(language),
            against: self.against,
            transposed: self.transposed,
            settings: self.settings,
            filters: self.filters,
            exact_nan: package.manifest.exact.contains(&"*".into()),
            limit: Duration::from_secs(self.time_limit.get().into()),
            workers: cores.map_or(1, NonZeroUsize::get),
            scratch: scratch.path(),
            host: &host,
        }))
    }
}

/// The hidden command in whose process Vulkan runs.
#[derive(clap::Args)]
pub struct ServerArgs {
    driver: PathBuf,
}

pub fn serve_vulkan(args: ServerArgs) -> Result<()> {
    Ok(verify::serve_vulkan(&args.driver)?)
}

fn write_json(file: &Option<PathBuf>, value: &impl serde::Serialize) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    files::replace_all(&[(file.to_owned(), serde_json::to_string_pretty(value)? + "\n")])
}
