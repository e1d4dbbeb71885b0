//! `verify`: runs the HLSL and the GLSL on the same inputs, and compares.

use std::io::IsTerminal;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use verify::{Fate, Finding, Job, Mutant, Report, Verdict};

use crate::context::Context;
use crate::manifest::Nan;
use crate::package::{Package, PackageArgs};
use crate::tools::{Tool, Tools};
use crate::{exit, files, pipeline, verdicts};

#[derive(clap::Args)]
pub struct Args {
    /// Check only the functions whose name holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Check a hand-written port in place of the translation
    #[arg(long, value_name = "FILE.glsl")]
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
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    time_limit: NonZeroU32,
    /// Measure the check itself: plant up to N faults in each function's GLSL, and count those caught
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
    webgl::find_browser().map_err(exit::broken_tool)?;
    let translation = pipeline::build(context, &package, &pipeline::Options::default())?;

    let mut settings = package.manifest.verify.clone();
    settings.seed = args.seed.unwrap_or(settings.seed);
    settings.samples = args.samples.and_then(NonZeroU32::new).unwrap_or(settings.samples);
    let scratch = process::Scratch::new()?;
    if context.keep_temps {
        eprintln!("The last shaders of each worker stay in {}", scratch.keep().display());
    }
    let host = Host::new(context, &package)?;
    let cores = context.jobs.or(std::thread::available_parallelism().ok());
    let job = Job {
        translation: &translation,
        root: &package.root,
        entry: &package.entry(),
        against: args.against.as_deref(),
        transposed: args.transposed,
        settings: &settings,
        filters: &args.filters,
        exact_nan: package.manifest.nan == Nan::Exact,
        limit: Duration::from_secs(args.time_limit.get().into()),
        workers: cores.map_or(1, NonZeroUsize::get),
        scratch: scratch.path(),
        host: &host,
    };

    if let Some(count) = args.mutants {
        let mutants = host.finish(verify::mutate(&job, count.get()))?;
        write_json(args.json.as_deref(), &serde_json::json!({ "mutants": mutants }))?;
        return print_mutants(context, &mutants);
    }
    let report = host.finish(verify::run(&job))?;
    let outcome = print_report(&package, &report);
    write_json(args.json.as_deref(), &report)?;
    if args.against.is_none()
        && args.filters.is_empty()
        && let Err(error) = verdicts::keep(&translation, &report)
    {
        eprintln!("warning: `site` will not show these verdicts: {error:#}");
    }
    outcome
}

/// The hidden command in whose process Vulkan runs.
#[derive(clap::Args)]
pub struct ServerArgs {
    driver: PathBuf,
}

pub fn serve_vulkan(args: ServerArgs) -> Result<()> {
    Ok(verify::serve_vulkan(&args.driver)?)
}

fn write_json(file: Option<&Path>, value: &impl serde::Serialize) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    files::replace_all(&[(file.to_owned(), serde_json::to_string_pretty(value)? + "\n")])
}

fn print_report(package: &Package, report: &Report) -> Result<()> {
    let here = std::env::current_dir()?;
    let heading = |finding: &Finding| {
        let file = package.root.join(&finding.file);
        let file = file.strip_prefix(&here).unwrap_or(&file).display().to_string();
        format!("{file}:{}: {}\n    {}", finding.line, finding.signature, finding.detail)
    };
    for warning in &report.warnings {
        eprintln!("warning: left out, since WebGL 2 rejects it: {warning}");
    }
    let with = |verdict| report.functions.iter().filter(move |found| found.verdict == verdict);
    for finding in with(Verdict::Unchecked) {
        println!("{}: {}", if finding.missing { "missing" } else { "unchecked" }, heading(finding));
    }
    for finding in with(Verdict::Differs) {
        println!("differs: {}", heading(finding));
        if let Some(example) = &finding.example {
            let sides =
                [("input", &example.input), ("HLSL ", &example.hlsl), ("GLSL ", &example.glsl)];
            for (side, values) in sides.iter().filter(|(_, values)| !values.is_empty()) {
                println!("    {side}  {}", values.join(", "));
            }
        }
    }

    let [exact, close, differs, unchecked] =
        [Verdict::Exact, Verdict::Close, Verdict::Differs, Verdict::Unchecked]
            .map(|verdict| report.count(verdict));
    let missing = match with(Verdict::Unchecked).filter(|finding| finding.missing).count() {
        0 => String::new(),
        count => format!(", of which {count} missing"),
    };
    println!(
        "{}: {exact} exact, {close} close, {differs} differ, {unchecked} unchecked{missing} \
         (seed {}, {} samples each)",
        report.library, report.seed, report.samples
    );
    match (differs, exact + close) {
        (1, _) => bail!("1 function differs"),
        (2.., _) => bail!("{differs} functions differ"),
        (_, 0) if unchecked == 0 => bail!("nothing was checked: no function is selected"),
        (_, 0) => bail!("nothing was checked"),
        _ => Ok(()),
    }
}

fn print_mutants(context: &Context, mutants: &[Mutant]) -> Result<()> {
    let with = |fate| mutants.iter().filter(move |mutant| mutant.fate == fate);
    for Mutant { glsl_signature, line, change, .. } in with(Fate::Missed) {
        context.say(format!("missed: {glsl_signature}\n    {change}: {line}"));
    }
    let [caught, missed, equivalent, unchecked] =
        [Fate::Caught, Fate::Missed, Fate::Equivalent, Fate::Unchecked].map(|f| with(f).count());
    let changing = caught + missed + unchecked;
    if changing == 0 {
        bail!("nothing was measured: no mutant changes an output");
    }
    println!(
        "caught {caught} of {changing} mutants that change an output ({:.1}%): \
         {missed} missed, {unchecked} timed out or crashed; {equivalent} more change none",
        100.0 * caught as f64 / changing as f64
    );
    Ok(())
}

struct Host<'a> {
    package: &'a Package,
    tools: Tools,
    program: PathBuf,
    bar: ProgressBar,
    /// Without a terminal, progress is a line for each quarter. This counts those printed.
    quarters: Option<AtomicUsize>,
}

impl<'a> Host<'a> {
    fn new(context: &Context, package: &'a Package) -> Result<Host<'a>> {
        let (shown, is_terminal) = (!context.quiet, std::io::stderr().is_terminal());
        Ok(Host {
            package,
            tools: Tools::ensure(context, &[Tool::Dxc, Tool::Glslang])?,
            program: std::env::current_exe()?,
            bar: if shown { ProgressBar::no_length() } else { ProgressBar::hidden() },
            quarters: (shown && !is_terminal).then(AtomicUsize::default),
        })
    }

    fn finish<T>(&self, result: Result<T, verify::Error>) -> Result<T> {
        self.bar.finish_and_clear();
        result.map_err(|error| match error {
            verify::Error::Usage(_) => exit::usage(error),
            verify::Error::Tool(_) => exit::broken_tool(error),
            verify::Error::Refused(_) | verify::Error::Io(_) => anyhow::anyhow!("{error}"),
        })
    }
}

impl verify::Host for Host<'_> {
    fn dxc(&self, folder: &Path, arguments: &[&str]) -> Result<Output, process::Error> {
        let own = self.package.dxc_arguments();
        self.tools.run(Tool::Dxc, folder, own.iter().map(String::as_str).chain(arguments.to_vec()))
    }

    fn glslang(&self, folder: &Path, arguments: &[&str]) -> Result<Output, process::Error> {
        let macros =
            self.package.manifest.defines.iter().map(|define| {
                format!("-D{define}{}", if define.contains('=') { "" } else { "=1" })
            });
        let arguments = arguments.iter().map(|&argument| argument.to_owned());
        self.tools.run(Tool::Glslang, folder, macros.chain(arguments))
    }

    fn vulkan_server(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("vulkan-server");
        command
    }

    fn progress(&self, done: usize, total: usize) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        let quarter = 4 * done / total.max(1);
        if let Some(printed) = &self.quarters
            && printed.fetch_max(quarter, Ordering::Relaxed) < quarter
            && done < total
        {
            eprintln!("verified {done} of {total}");
        }
    }
}
