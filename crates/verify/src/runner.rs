//! One browser and one Vulkan driver, with the same batch of cases loaded into both.

use std::path::PathBuf;
use std::time::Duration;

use webgl::Gl;

use crate::case::Case;
use crate::compare::{self, Grade, Trial};
use crate::harness::{self, GROUP, Header};
use crate::inputs::Sampler;
use crate::reference::{Compiled, Driver, NanRule, Source};
use crate::{Error, Job};

/// How long starting a driver, or compiling a batch in one, may take.
pub const PATIENCE: Duration = Duration::from_secs(180);
/// The loop iterations that one sample may take: few at first, since huge counts are among the inputs.
const FUEL: [u32; 2] = [1 << 11, 1 << 17];
const NUDGES: usize = 8;
/// What `out` arguments hold before the call. A word that differs between the two is unwritten.
const FILLS: [u32; 2] = [0, 77];
/// The most words that one request carries either way.
const REQUEST_WORDS: usize = 1 << 20;

/// Why a batch or a case has no result.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unchecked(String),
    #[error("the {0} timed out after {seconds} s", seconds = .1.as_secs())]
    TimedOut(&'static str, Duration),
    #[error("WebGL 2 rejects the GLSL: {}", .0.lines().next().unwrap_or_default())]
    Rejected(webgl::Log),
    /// It ends the run.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl From<webgl::Error> for Fault {
    fn from(error: webgl::Error) -> Fault {
        match error {
            webgl::Error::TimedOut(limit) => Fault::TimedOut("GLSL", limit),
            webgl::Error::Unavailable(_) => Fault::Fatal(error.into()),
            _ => Fault::Unchecked(error.to_string()),
        }
    }
}

/// What every runner of a job shares.
pub struct Subject<'a> {
    pub job: &'a Job<'a>,
    pub source: Source,
    /// The GLSL under test.
    pub glsl: String,
    /// It starts every name of the harness, and is nowhere in the library.
    pub prefix: String,
}

pub struct Runner<'a> {
    pub subject: &'a Subject<'a>,
    folder: PathBuf,
    pub gl: Gl,
    /// None until it is needed, and after it has failed.
    driver: Option<Driver>,
    compiled: Option<Compiled>,
    fuel: u32,
}

impl<'a> Runner<'a> {
    pub fn new(subject: &'a Subject<'a>, number: usize, gl: Gl) -> Result<Runner<'a>, Error> {
        let folder = subject.job.scratch.join(format!("worker-{number}"));
        std::fs::create_dir_all(&folder)?;
        Ok(Runner { subject, folder, gl, driver: None, compiled: None, fuel: FUEL[0] })
    }

    pub fn load(&mut self, cases: &[Case]) -> Result<(), Fault> {
        let Subject { job, glsl, prefix, .. } = self.subject;
        self.compiled = Some(Compiled::new(self.subject, &self.folder, cases)?);
        self.load_reference(NanRule::Hlsl)?;
        let shader = harness::glsl(prefix, glsl, job.transposed, cases);
        std::fs::write(self.folder.join("batch.frag"), &shader).map_err(Error::from)?;
        self.gl.set_limit(PATIENCE);
        self.gl.load(&shader)?.map_err(Fault::Rejected)?;
        // The first draw compiles, which must not count against the first function's limit.
        let none =
            Header { case: cases.len(), samples: 1, inputs: 0, outputs: 1, fill: 0, fuel: 0 };
        self.gl.run(&none.before(&[]), 1)?;
        self.gl.set_limit(job.limit);
        Ok(())
    }

    pub fn load_reference(&mut self, nan: NanRule) -> Result<(), Fault> {
        let compiled = self.compiled.as_ref().expect("a batch is loaded");
        let module = compiled.finish(self.subject, nan)?;
        self.with_driver(|driver| driver.load(&module, PATIENCE))
    }

    fn with_driver<T>(
        &mut self,
        work: impl FnOnce(&mut Driver) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut driver =
            self.driver.take().map_or_else(|| Driver::start(self.subject.job.host), Ok)?;
        let result = work(&mut driver)?;
        self.driver = Some(driver);
        Ok(result)
    }

    /// Runs `count` seeded samples of the loaded case of that number.
    pub fn sample(
        &mut self,
        number: usize,
        case: &Case,
        seed: u64,
        count: usize,
    ) -> Result<Vec<Trial>, Fault> {
        let mut trials = Vec::new();
        for fuel in FUEL {
            self.fuel = fuel;
            let samples = Sampler::new(case, seed, self.subject.job.exact_nan).take(count);
            trials = self.try_all(number, case, samples)?;
            if trials.iter().filter(|trial| !trial.hlsl.is_empty()).count() * 4 >= trials.len() {
                break;
            }
        }
        Ok(trials)
    }

    /// Runs both sides on the samples. The GLSL gets only those for which the HLSL is defined.
    pub fn try_all(
        &mut self,
        number: usize,
        case: &Case,
        samples: Vec<Vec<u32>>,
    ) -> Result<Vec<Trial>, Fault> {
        let results = self.run_hlsl(number, case, &samples)?;
        let mut trials: Vec<Trial> = (samples.into_iter().zip(results))
            .map(|(input, hlsl)| {
                let is_edge = case.inputs.iter().zip(&input).any(|(it, &word)| it.is_edge(word));
                Trial { input, is_edge, hlsl, glsl: Vec::new(), grade: Grade::Skipped }
            })
            .collect();

        let mut open: Vec<&mut Trial> = trials.iter_mut().filter(|t| !t.hlsl.is_empty()).collect();
        let inputs: Vec<_> = open.iter().map(|trial| trial.input.clone()).collect();
        for (trial, glsl) in open.iter_mut().zip(self.run_glsl(number, case, &inputs)?) {
            trial.glsl = glsl;
            trial.grade = compare::grade(&case.outputs, trial, &[]);
        }

        open.retain(|trial| trial.grade >= Grade::Wrong);
        let mut sampler = Sampler::new(case, 0, false);
        let copies = open.iter().flat_map(|trial| [&trial.input; NUDGES]);
        let nudged: Vec<_> = copies.map(|input| sampler.nudged(input)).collect();
        let results = self.run_hlsl(number, case, &nudged)?;
        for (trial, nudged) in open.iter_mut().zip(results.chunks(NUDGES)) {
            trial.grade = compare::grade(&case.outputs, trial, nudged);
        }
        Ok(trials)
    }

    fn header(&self, number: usize, case: &Case, samples: usize, fill: u32) -> Header {
        let (inputs, outputs) = (case.inputs.len(), case.outputs.len());
        Header { case: number, samples, inputs, outputs, fill, fuel: self.fuel }
    }

    fn run_hlsl(
        &mut self,
        number: usize,
        case: &Case,
        samples: &[Vec<u32>],
    ) -> Result<Vec<Vec<Option<u32>>>, Fault> {
        let (stride, limit) = (1 + case.outputs.len(), self.subject.job.limit);
        let mut results = Vec::new();
        for samples in samples.chunks(per_request(case)) {
            let mut run = |fill| {
                let input = self.header(number, case, samples.len(), fill).before(samples);
                let groups = samples.len().div_ceil(GROUP);
                self.with_driver(|driver| driver.run(groups, &input, samples.len() * stride, limit))
            };
            let first = run(FILLS[0])?;
            let second = if case.has_out_argument() { run(FILLS[1])? } else { first.clone() };
            for (first, second) in first.chunks(stride).zip(second.chunks(stride)) {
                let has_fuel = first[0] != 0 && second[0] != 0;
                let words = first.iter().zip(second).skip(1).filter(|_| has_fuel);
                results.push(words.map(|(&a, &b)| (a == b).then_some(a)).collect());
            }
        }
        Ok(results)
    }

    pub fn run_glsl(
        &mut self,
        number: usize,
        case: &Case,
        samples: &[Vec<u32>],
    ) -> Result<Vec<Vec<u32>>, Fault> {
        let pixels = case.outputs.len().div_ceil(4);
        let mut results = Vec::new();
        for samples in samples.chunks(per_request(case)) {
            let input = self.header(number, case, samples.len(), FILLS[1]).before(samples);
            let words = self.gl.run(&input, samples.len() * pixels)?;
            results.extend(words.chunks(4 * pixels).map(|all| all[..case.outputs.len()].to_vec()));
        }
        Ok(results)
    }
}

/// Few enough that a large `--samples` meets neither a size limit nor the time limit.
fn per_request(case: &Case) -> usize {
    let work = case.inputs.len().max(4) * case.outputs.len().div_ceil(16);
    (REQUEST_WORDS / work.max(case.outputs.len())).clamp(1, 8192)
}
