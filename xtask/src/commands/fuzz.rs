//! `fuzz`: translates seeded random libraries, verifies them, and shrinks what fails.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context as _, Result, bail};
use fuzz::Sample;
use model::options::Language;
use verify::{Finding, Report, Verdict};

use crate::arguments::choice;
use crate::workspace;
use driver::context::Context;

/// Enough to make up for starting the browser.
const FUNCTIONS_IN_A_LIBRARY: usize = 100;
/// The share of functions that may be refused.
const REFUSAL_LIMIT: f64 = 0.005;
/// Successive libraries take turns at these.
const STYLES: [[&str; 4]; 4] = [
    ["--macros", "fold", "--matrices", "rows"],
    ["--macros", "keep", "--matrices", "columns"],
    ["--macros", "keep", "--matrices", "rows"],
    ["--macros", "fold", "--matrices", "columns"],
];

#[derive(clap::Args)]
pub struct Args {
    /// The seed of the first sample; each further sample takes the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many functions to try
    #[arg(long, value_name = "N", default_value_t = 300)]
    functions: usize,
    /// How many failures of each kind to shrink to a few lines
    #[arg(long, value_name = "N", default_value_t = 2)]
    shrink: usize,
    /// Try one target only
    #[arg(long, value_parser = choice::<Language>(["glsl", "wgsl"]))]
    target: Option<Language>,
    /// Print the HLSL, and run nothing
    #[arg(long)]
    print: bool,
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
    let libraries = libraries(&args);
    if args.print {
        let samples = libraries.iter().flatten().map(|(_, sample)| sample.hlsl());
        print!("{}", fuzz::library(&samples.collect::<Vec<_>>()));
        return Ok(());
    }
    let mut problems = Vec::new();
    for target in args.target.map_or(Language::ALL.to_vec(), |only| vec![only]) {
        let mut tally = Tally::default();
        for (samples, style) in libraries.iter().zip(STYLES.iter().cycle()) {
            tally.try_library(samples, &Trial { target, style }, args.shrink)?;
            context.say(format_args!("{target}: {}", tally.summary()));
        }
        if tally.count(Outcome::Wrong) > 0 {
            problems.push(format!("some {target} is wrong"));
        }
        let all: usize = tally.counts.values().sum();
        if tally.count(Outcome::Refused) as f64 >= REFUSAL_LIMIT * all as f64 {
            problems.push(format!("{target} refuses {}% or more", 100.0 * REFUSAL_LIMIT));
        }
        if tally.count(Outcome::Agrees) * 2 < all {
            problems.push(format!("most of the {target} was not checked"));
        }
    }
    if !problems.is_empty() {
        bail!("{}", problems.join("; "));
    }
    Ok(())
}

/// Each library's samples, with their seeds.
fn libraries(args: &Args) -> Vec<Vec<(u64, Sample)>> {
    let (mut libraries, mut functions, mut seed) = (Vec::<Vec<_>>::new(), 0, args.seed);
    while functions < args.functions {
        let sample = Sample::new(seed);
        libraries.resize_with(functions / FUNCTIONS_IN_A_LIBRARY + 1, Vec::new);
        functions += sample.functions();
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
        trial: &Trial,
        limit: usize,
    ) -> Result<()> {
        let texts: Vec<String> = samples.iter().map(|(_, sample)| sample.hlsl()).collect();
        for ((seed, sample), findings) in samples.iter().zip(trial.run(&texts)?) {
            for finding in &findings {
                *self.counts.entry(finding.outcome).or_default() += 1;
            }
            let Some(worst) = worst(&findings) else { continue };
            let (outcome, style) = (worst.outcome, trial.style.join(" "));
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

    fn summary(&self) -> String {
        [Outcome::Agrees, Outcome::Wrong, Outcome::Refused, Outcome::Unchecked]
            .map(|outcome| format!("{} {}", self.count(outcome), outcome.word()))
            .join(", ")
    }
}

/// The first of the worst, since later functions fail for calling it. None if all agree.
fn worst(findings: &[Judged]) -> Option<&Judged> {
    let failed = findings.iter().rev().filter(|finding| finding.outcome != Outcome::Agrees);
    failed.max_by_key(|finding| finding.outcome)
}

struct Trial<'a> {
    target: Language,
    style: &'a [&'a str],
}

impl Trial<'_> {
    /// Each sample's findings. `verify` runs as a user runs it, in a process that may crash.
    fn run(&self, samples: &[String]) -> Result<Vec<Vec<Judged>>> {
        let scratch = process::Scratch::new()?;
        let folder = scratch.path();
        std::fs::write(folder.join("fuzz.hlsl"), fuzz::library(samples))?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args([
            "verify",
            "--entry",
            "fuzz.hlsl",
            "--json",
            "report.json",
            "--samples",
            "128",
        ]);
        command.args(["--keep-going", "--no-cache", "--quiet"]).args(self.style);
        command.args(["--target", self.target.extension()]);
        let output = command.current_dir(folder).output()?;
        let Ok(report) = std::fs::read(folder.join("report.json")) else {
            let said = String::from_utf8_lossy(&output.stderr);
            if !matches!(output.status.code(), None | Some(1 | 101)) {
                bail!("verify failed ({}):\n{said}", output.status);
            }
            // Something stopped the whole library. Halving finds the sample to blame.
            if let [_] = samples {
                let is_dxils = said.contains(verify::CANNOT_BE_RUN);
                let outcome = if is_dxils { Outcome::Unchecked } else { Outcome::Wrong };
                return Ok(vec![vec![Judged { outcome, detail: said.trim().to_owned() }]]);
            }
            let (first, second) = samples.split_at(samples.len() / 2);
            return Ok([self.run(first)?, self.run(second)?].concat());
        };
        let mut findings = vec![Vec::new(); samples.len()];
        for finding in serde_json::from_slice::<Report>(&report)?.functions {
            let number = fuzz::sample_of(&finding.hlsl_name)
                .with_context(|| format!("`{}` belongs to no sample", finding.hlsl_name))?;
            findings[number]
                .push(Judged { outcome: Outcome::of(&finding), detail: finding.detail });
        }
        Ok(findings)
    }

    fn ends_so(&self, samples: &[String], outcome: Outcome) -> Result<Vec<bool>> {
        let ends_so = |all: &Vec<Judged>| worst(all).is_some_and(|worst| worst.outcome == outcome);
        Ok(self.run(samples)?.iter().map(ends_so).collect())
    }
}
