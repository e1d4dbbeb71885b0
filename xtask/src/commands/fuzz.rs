//! `fuzz`: translates seeded random libraries, verifies them, and shrinks what fails.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::panic::AssertUnwindSafe;

use anyhow::{Context as _, Result, anyhow, bail};
use fuzz::Sample;
use model::options::{Language, Macros, Matrices};
use runners::Runners;
use verify::{Finding, Report, Settings, Verdict};

use crate::arguments::{LibraryFlags, choice};
use crate::workspace;
use driver::context::Context;
use driver::package::Package;
use driver::pipeline::{self, Trace};
use driver::verifying::Request;
use driver::{backends, exit};

/// A library this large makes up for starting the tools.
const FUNCTIONS_IN_A_LIBRARY: usize = 100;
/// Tint reads the whole library for each kernel.
const KERNELS_IN_A_LIBRARY: usize = 20;
/// A run that names neither count tries this many functions and kernels.
const DEFAULT_COUNTS: [usize; 2] = [300, 40];
/// This share of the functions may be refused.
const REFUSAL_LIMIT: f64 = 0.005;
/// This share of the functions may go unchecked, as when dxc or a driver crashes on one.
const UNCHECKED_LIMIT: f64 = 0.03;
/// Successive libraries take turns at these.
const STYLES: [(Macros, Matrices); 4] = [
    (Macros::Fold, Matrices::Rows),
    (Macros::Keep, Matrices::Columns),
    (Macros::Keep, Matrices::Rows),
    (Macros::Fold, Matrices::Columns),
];
const SAMPLES: NonZeroU32 = NonZeroU32::new(128).unwrap();

#[derive(clap::Args)]
pub struct Args {
    /// The seed of the first sample; each further sample takes the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many functions to try [default: 300, or none with --kernels]
    #[arg(long, value_name = "N")]
    functions: Option<usize>,
    /// How many kernels to try [default: 40, or none with --functions]
    #[arg(long, value_name = "N")]
    kernels: Option<usize>,
    /// How many failures of each kind to shrink to a few lines
    #[arg(long, value_name = "N", default_value_t = 2)]
    shrink: usize,
    /// Try one target only
    #[arg(long, value_parser = choice::<Language>(Language::NAMES))]
    target: Option<Language>,
    /// Print the HLSL, and run nothing
    #[arg(long)]
    print: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum FuzzKind {
    Functions,
    Kernels,
}

impl FuzzKind {
    fn subject(self, target: Language) -> String {
        format!("{target}{}", if self == FuzzKind::Kernels { " kernels" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Agrees,
    Unchecked,
    Refused,
    Wrong,
}

impl Outcome {
    fn of(finding: &Finding) -> Outcome {
        match finding.verdict {
            Verdict::Exact | Verdict::Close => Outcome::Agrees,
            Verdict::Differs => Outcome::Wrong,
            Verdict::Unchecked if finding.target_signature.is_none() => Outcome::Refused,
            Verdict::Unchecked => Outcome::Unchecked,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Outcome::Agrees => "agree",
            Outcome::Unchecked => "unchecked",
            Outcome::Refused => "refused",
            Outcome::Wrong => "wrong",
        }
    }
}

/// What became of one function, or of a sample that could not be run at all.
#[derive(Clone)]
struct Judged {
    outcome: Outcome,
    detail: String,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    workspace::checkout("fuzz")?;
    let counts = match (args.functions, args.kernels) {
        (None, None) => DEFAULT_COUNTS,
        (functions, kernels) => [functions, kernels].map(Option::unwrap_or_default),
    };
    let (runners, mut problems) = (&Runners::new(std::env::current_exe()?), Vec::new());
    // No library comes twice, so nothing is worth caching.
    let quiet = &Context { quiet: true, no_cache: true, ..context.clone() };
    for (kind, count) in [FuzzKind::Functions, FuzzKind::Kernels].into_iter().zip(counts) {
        let libraries = libraries(kind, count, args.seed);
        if args.print && count > 0 {
            let samples = libraries.iter().flatten().map(|(_, sample)| sample.hlsl());
            print!("{}", fuzz::library(&samples.collect::<Vec<_>>()));
        }
        let mut targets = args.target.map_or(Language::ALL.to_vec(), |only| vec![only]);
        targets.retain(|&it| {
            !args.print && (kind == FuzzKind::Functions || backends::of(it).offers.kernels)
        });
        for target in targets {
            let (mut tally, subject) = (Tally::default(), kind.subject(target));
            for (samples, &style) in libraries.iter().zip(STYLES.iter().cycle()) {
                let trial = FuzzTrial { context: quiet, runners, kind, target, style };
                tally.try_library(samples, &trial, args.shrink)?;
                context.say(format_args!("{subject}: {}", tally.summary()));
            }
            problems.extend(tally.problems().map(|problem| format!("{subject}: {problem}")));
        }
    }
    if !problems.is_empty() {
        bail!("{}", problems.join("; "));
    }
    Ok(())
}

/// Returns each library's samples, with their seeds.
fn libraries(kind: FuzzKind, wanted: usize, mut seed: u64) -> Vec<Vec<(u64, Sample)>> {
    let (mut libraries, mut count) = (Vec::<Vec<_>>::new(), 0);
    while count < wanted {
        let (sample, size) = match kind {
            FuzzKind::Functions => (Sample::new(seed), FUNCTIONS_IN_A_LIBRARY),
            FuzzKind::Kernels => (Sample::kernel(seed), KERNELS_IN_A_LIBRARY),
        };
        libraries.resize_with(count / size + 1, Vec::new);
        count += sample.functions();
        libraries.last_mut().expect("it was just resized").push((seed, sample));
        seed = seed.wrapping_add(1);
    }
    libraries
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<Outcome, usize>,
    shrunk: BTreeMap<Outcome, usize>,
}

impl Tally {
    fn try_library(
        &mut self,
        samples: &[(u64, Sample)],
        trial: &FuzzTrial,
        limit: usize,
    ) -> Result<()> {
        let texts: Vec<String> = samples.iter().map(|(_, sample)| sample.hlsl()).collect();
        for ((seed, sample), findings) in samples.iter().zip(trial.run(&texts)?) {
            for finding in &findings {
                *self.counts.entry(finding.outcome).or_default() += 1;
            }
            let Some(worst) = worst(&findings) else { continue };
            let (outcome, (macros, matrices)) = (worst.outcome, trial.style);
            let style = format!("--macros {macros:?} --matrices {matrices:?}").to_lowercase();
            println!("{}: seed {seed}, {style}: {}", outcome.word(), worst.detail);
            let shrunk = self.shrunk.entry(outcome).or_default();
            if outcome != Outcome::Unchecked && *shrunk < limit {
                *shrunk += 1;
                let shortest = fuzz::shrink(sample, |texts| trial.ends_so(texts, outcome))?;
                println!("{}", fuzz::library(&[shortest]));
            }
        }
        Ok(())
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.counts.get(&outcome).copied().unwrap_or(0)
    }

    /// Returns the reasons why the run fails.
    fn problems(&self) -> impl Iterator<Item = String> {
        let all = self.counts.values().sum::<usize>() as f64;
        [
            (Outcome::Wrong, 0.0),
            (Outcome::Refused, REFUSAL_LIMIT),
            (Outcome::Unchecked, UNCHECKED_LIMIT),
        ]
        .into_iter()
        .filter(move |&(outcome, limit)| self.count(outcome) as f64 > limit * all)
        .map(|(outcome, limit)| {
            format!("{} {}, where {}% may be", self.count(outcome), outcome.word(), 100.0 * limit)
        })
    }

    fn summary(&self) -> String {
        [Outcome::Agrees, Outcome::Wrong, Outcome::Refused, Outcome::Unchecked]
            .map(|outcome| format!("{} {}", self.count(outcome), outcome.word()))
            .join(", ")
    }
}

/// Returns the first of the worst findings, since later functions fail for calling it. It is None if all agree.
fn worst(findings: &[Judged]) -> Option<&Judged> {
    let failed = findings.iter().rev().filter(|finding| finding.outcome != Outcome::Agrees);
    failed.max_by_key(|finding| finding.outcome)
}

struct FuzzTrial<'a> {
    context: &'a Context,
    runners: &'a Runners,
    kind: FuzzKind,
    target: Language,
    style: (Macros, Matrices),
}

impl FuzzTrial<'_> {
    /// Translates the samples as one library, runs that whole, and verifies each function.
    fn report(&self, samples: &[String]) -> Result<Report> {
        let scratch = process::Scratch::new()?;
        let file = scratch.path().join("fuzz.hlsl");
        std::fs::write(&file, fuzz::library(samples))?;
        let (macros, matrices) = (Some(self.style.0), Some(self.style.1));
        let flags = LibraryFlags { macros, matrices, keep_going: true, ..LibraryFlags::default() };
        let package = flags.apply(Package::of_entry(&file)?)?;
        let options = pipeline::Options::of(self.target);
        let built = pipeline::traced(self.context, &package, &options, &Trace::default())?;
        let mut settings = Settings::default();
        settings.samples = SAMPLES;
        let request =
            Request::new(self.context, self.runners, &package, &built.translation, &settings);
        if self.kind == FuzzKind::Kernels {
            return Request { filters: &[fuzz::KERNEL.to_owned()], ..request }.check();
        }
        request.run_whole()?;
        request.check()
    }

    /// Returns each sample's findings.
    fn run(&self, samples: &[String]) -> Result<Vec<Vec<Judged>>> {
        let report = std::panic::catch_unwind(AssertUnwindSafe(|| self.report(samples)));
        let report = match report.unwrap_or_else(|_| Err(anyhow!("the translator panicked"))) {
            Ok(report) => report,
            Err(error) if !exit::is_refusal(&error) => return Err(error),
            Err(error) if samples.len() == 1 => {
                let detail = format!("{error:#}");
                let is_dxils = detail.contains(verify::CANNOT_BE_RUN);
                let outcome = if is_dxils { Outcome::Unchecked } else { Outcome::Wrong };
                return Ok(vec![vec![Judged { outcome, detail }]]);
            }
            // Something stopped the whole library. Halving finds the sample to blame.
            Err(_) => {
                let (first, second) = samples.split_at(samples.len() / 2);
                return Ok([self.run(first)?, self.run(second)?].concat());
            }
        };
        let mut findings = vec![Vec::new(); samples.len()];
        for finding in report.functions {
            let number = fuzz::sample_of(&finding.hlsl_name)
                .with_context(|| format!("`{}` belongs to no sample", finding.hlsl_name))?;
            let example = finding.example.iter().flat_map(|it| [&it.hlsl, &it.glsl]);
            let example =
                String::from_iter(example.map(|side| format!("\n    {}", side.join(", "))));
            findings[number]
                .push(Judged { outcome: Outcome::of(&finding), detail: finding.detail + &example });
        }
        Ok(findings)
    }

    fn ends_so(&self, samples: &[String], outcome: Outcome) -> Result<Vec<bool>> {
        let ends_so = |all: &Vec<Judged>| worst(all).is_some_and(|worst| worst.outcome == outcome);
        Ok(self.run(samples)?.iter().map(ends_so).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_fails_unless_nearly_every_function_was_checked() {
        let problems = |outcome, count| {
            let counts = [(Outcome::Agrees, 400 - count), (outcome, count)].into();
            Tally { counts, ..Tally::default() }.problems().collect::<Vec<_>>()
        };
        assert_eq!(problems(Outcome::Unchecked, 4), [""; 0]);
        assert_eq!(problems(Outcome::Unchecked, 20), ["20 unchecked, where 3% may be"]);
        assert_eq!(problems(Outcome::Refused, 3), ["3 refused, where 0.5% may be"]);
        assert_eq!(problems(Outcome::Wrong, 1), ["1 wrong, where 0% may be"]);
    }
}
