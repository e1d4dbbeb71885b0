//! One worker's sides, with the same batch of cases loaded into each.

use super::rule::{Grade, Trial, grade};
use crate::harness::{Draw, Fault, SampleResult, Side, Texts};
use crate::job::Error;
use crate::plan::{Case, SampleSource};
use crate::port::{BrowserSide, WebApi};
use crate::reference::{Reference, Route};

/// Starts the error for HLSL that fails on its way to the driver even when nothing calls it.
pub const CANNOT_BE_RUN: &str = "the library cannot be run";
/// How many loop iterations one sample may take: few at first, since huge counts are among the inputs.
const FUEL: [u32; 2] = [1 << 11, 1 << 17];
/// Each nudged copy of a sample runs with one of these as its draw's `shake`.
const SHAKES: [u32; 8] =
    [1, 0x2000_0003, 0x4000_0005, 0x6000_0007, 0x8000_000b, 0xa000_000d, 0xc000_0011, 0xe000_0013];
/// What `out` arguments hold before the call, in two runs. A word that differs between the runs is unwritten.
const FILLS: [u32; 2] = [0, 77];
/// One request carries at most this many words either way.
const REQUEST_WORDS: usize = 1 << 20;

pub struct Worker<'a> {
    pub texts: &'a Texts<'a>,
    pub target: BrowserSide<'a>,
    pub reference: Reference<'a>,
    pub second: SecondOpinion<'a>,
    fuel: u32,
    /// Some batch has loaded, so the library as a whole is sound.
    has_loaded: bool,
}

impl<'a> Worker<'a> {
    pub fn new(
        texts: &'a Texts<'a>,
        engine: &'a dyn WebApi,
        number: usize,
    ) -> Result<Worker<'a>, Error> {
        let folder = texts.job.folder_of(number);
        let side =
            |route, folder| Reference::new(texts, route, engine.api().has_float_remainder, folder);
        let second = side(Route::Spirv, folder.join("second"))?;
        Ok(Worker {
            texts,
            target: BrowserSide::start(engine, texts, &folder)?,
            second: SecondOpinion { side: second, waiting: Vec::new(), loaded: Vec::new() },
            reference: side(Route::Dxil, folder)?,
            fuel: FUEL[0],
            has_loaded: false,
        })
    }

    /// Loads the cases on both sides. A failure that every batch would share ends the run, so it is reported once.
    pub fn load(&mut self, cases: &[Case<'a>]) -> Result<(), Fault> {
        let loaded = self.load_both(cases);
        if matches!(loaded, Err(Fault::Unchecked(_) | Fault::Rejected { .. })) && !self.has_loaded {
            self.load_both(&[]).map_err(|fault| match fault {
                Fault::Fatal(error) => error,
                Fault::Rejected { engine, log, .. } => {
                    Error::Refused(format!("{engine} rejects the translation:\n{log}"))
                }
                other => Error::Refused(format!("{CANNOT_BE_RUN}: {other}")),
            })?;
        }
        loaded
    }

    fn load_both(&mut self, cases: &[Case<'a>]) -> Result<(), Fault> {
        (self.second.waiting, self.second.loaded) = (cases.to_vec(), Vec::new());
        self.reference.load(cases)?;
        self.target.load(cases)?;
        self.has_loaded = true;
        Ok(())
    }

    /// Runs `count` seeded samples of a loaded case.
    pub fn sample(&mut self, case: &Case, count: usize) -> Result<Vec<Trial>, Fault> {
        let job = self.texts.job;
        let samples =
            SampleSource::new(case, job.settings.seed, job.is_exact(case.function)).take(count);
        let defined = |trials: &[Trial]| trials.iter().filter(|it| !it.hlsl.is_empty()).count();
        self.fuel = FUEL[0];
        let trials = self.try_all(case, samples.clone())?;
        if defined(&trials) * 4 >= trials.len() {
            return Ok(trials);
        }
        // More fuel takes long, so a few samples first show whether it helps.
        self.fuel = FUEL[1];
        let few = samples.len().min(32);
        if defined(&self.run_reference(case, samples[..few].to_vec(), 0)?)
            == defined(&trials[..few])
        {
            self.fuel = FUEL[0];
            return Ok(trials);
        }
        self.try_all(case, samples)
    }

    /// Runs both sides on the samples. The target gets only those for which the HLSL is defined.
    pub fn try_all(&mut self, case: &Case, samples: Vec<Vec<u32>>) -> Result<Vec<Trial>, Fault> {
        let inputs_of = |open: &[&mut Trial]| -> Vec<Vec<u32>> {
            open.iter().map(|trial| trial.input.clone()).collect()
        };
        let mut trials = self.run_reference(case, samples, 0)?;
        let mut open: Vec<&mut Trial> = trials.iter_mut().filter(|t| !t.hlsl.is_empty()).collect();
        let results = self.run_target(case, &inputs_of(&open))?;
        for (trial, target) in open.iter_mut().zip(results) {
            trial.target = target;
            trial.grade = grade(case, trial, &[]);
        }

        open.retain(|trial| trial.grade > Grade::Equal);
        let draw =
            Draw { case, samples: &inputs_of(&open), fill: FILLS[1], fuel: self.fuel, shake: 0 };
        let opinions = self.second.ask(draw)?;
        for (trial, opinion) in open.iter_mut().zip(opinions) {
            // DXIL makes one array of an array of arrays, and cannot tell an inner index that is too large.
            if opinion.words.is_empty() {
                trial.hlsl.clear();
            } else {
                trial.opinions.push(opinion.words);
            }
            trial.grade = grade(case, trial, &[]);
        }

        open.retain(|trial| trial.grade >= Grade::Wrong);
        let mut sampler = SampleSource::new(case, 0, false);
        let mut nudged = vec![Vec::new(); open.len()];
        for shake in SHAKES {
            let copies = open.iter().map(|trial| sampler.nudged(&trial.input)).collect();
            for (results, copy) in nudged.iter_mut().zip(self.run_reference(case, copies, shake)?) {
                results.push(copy.hlsl);
            }
            let draw =
                Draw { case, samples: &inputs_of(&open), fill: FILLS[1], fuel: self.fuel, shake };
            for (trial, opinion) in open.iter_mut().zip(self.second.ask(draw)?) {
                trial.opinions.push(opinion.words);
            }
        }
        for (trial, nudged) in open.iter_mut().zip(nudged) {
            trial.grade = grade(case, trial, &nudged);
        }
        Ok(trials)
    }

    /// Runs the HLSL alone, and gives trials that have only its results.
    fn run_reference(
        &mut self,
        case: &Case,
        samples: Vec<Vec<u32>>,
        shake: u32,
    ) -> Result<Vec<Trial>, Fault> {
        let mut with = |fill| {
            run(&mut self.reference, Draw { case, samples: &samples, fill, fuel: self.fuel, shake })
        };
        let first = with(FILLS[0])?;
        let second = if case.has_out_argument() { with(FILLS[1])? } else { first.clone() };
        let mut trials = Vec::new();
        for ((input, first), second) in samples.into_iter().zip(first).zip(second) {
            let words = first.words.iter().zip(&second.words);
            trials.push(Trial {
                is_edge: case.inputs.iter().zip(&input).any(|(it, &word)| it.is_edge(word)),
                input,
                hlsl: words.map(|(&a, &b)| (a == b).then_some(a)).collect(),
                gaps: first.gaps,
                ..Trial::default()
            });
        }
        Ok(trials)
    }

    pub fn run_target(
        &mut self,
        case: &Case,
        samples: &[Vec<u32>],
    ) -> Result<Vec<Vec<u32>>, Fault> {
        let outcomes =
            run(&mut self.target, Draw { case, samples, fill: FILLS[1], fuel: 0, shake: 0 })?;
        Ok(outcomes.into_iter().map(|outcome| outcome.words).collect())
    }
}

/// dxc's own SPIR-V, which is compiled only once a result of the batch is not the DXIL's.
pub struct SecondOpinion<'a> {
    pub side: Reference<'a>,
    /// The batch's cases that have not been compiled.
    waiting: Vec<Case<'a>>,
    /// The ids of the cases that are compiled.
    loaded: Vec<usize>,
}

impl SecondOpinion<'_> {
    /// Runs a draw, or gives no results where dxc's SPIR-V back end fails, as it does on some valid HLSL.
    fn ask(&mut self, draw: Draw) -> Result<Vec<SampleResult>, Fault> {
        if draw.samples.is_empty() {
            return Ok(Vec::new());
        }
        match self.load(draw.case.id).and_then(|()| run(&mut self.side, draw)) {
            Err(Fault::Fatal(error)) => Err(error.into()),
            Err(_) => {
                self.loaded.clear();
                Ok(Vec::new())
            }
            outcomes => outcomes,
        }
    }

    /// Loads the case with as many of those after it as compile. The earlier ones are done.
    fn load(&mut self, id: usize) -> Result<(), Fault> {
        if self.loaded.contains(&id) {
            return Ok(());
        }
        let start = self.waiting.iter().position(|case| case.id == id);
        self.waiting.drain(..start.ok_or_else(|| Fault::Unchecked("it has failed".to_owned()))?);
        let (mut count, mut result) = (self.waiting.len(), self.side.load(&self.waiting));
        while result.is_err() && count > 1 {
            let has_hung = matches!(result, Err(Fault::TimedOut { .. }));
            count = if has_hung { 1 } else { count.div_ceil(4) };
            result = self.side.load(&self.waiting[..count]);
        }
        self.loaded = self.waiting.drain(..count).map(|case| case.id).collect();
        result
    }
}

/// Runs a draw in requests so small that a large `--samples` meets neither a size limit nor the time limit.
fn run(side: &mut dyn Side, draw: Draw) -> Result<Vec<SampleResult>, Fault> {
    let (inputs, outputs) = (draw.case.inputs.len(), draw.case.outputs.len());
    let work = (inputs.max(4) * outputs.div_ceil(16)).max(outputs) * 4;
    let mut outcomes = Vec::new();
    for samples in draw.samples.chunks((REQUEST_WORDS / work).clamp(1, 8192)) {
        outcomes.extend(side.run(&Draw { samples, ..draw })?);
    }
    Ok(outcomes)
}
