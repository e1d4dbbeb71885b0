//! What runs one text of the library: the reference, or a target's text in the browser.
//!
//! Every side is a pixel shader that reads the same words, [`Draw::words`]. A sample covers a block of
//! 2 by 2 pixels, which SwiftShader runs in step. They are each other's neighbours in a derivative, and
//! otherwise have the same inputs: where pixels leave a loop at different times, SwiftShader loses
//! values that they loaded in it.

use std::time::Duration;

use model::options::Language;
use registry::Function;

use crate::job::{Error, Job};
use crate::plan::Case;
use crate::report::{Finding, Verdict};

/// How long a driver may take to compile a batch.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// The library's two texts, which every worker of a job shares.
pub struct Texts<'a> {
    pub job: &'a Job<'a>,
    /// The HLSL, as the reference compiles it.
    pub hlsl: String,
    /// The text under test, with what a consumer would supply.
    pub tested: String,
    /// The start of every name in the harness. It occurs nowhere in the library.
    pub prefix: String,
}

impl Texts<'_> {
    /// Returns the harness's text with the prefix in place of each `$`.
    pub fn named(&self, text: &str) -> String {
        text.replace('$', &self.prefix)
    }
}

pub trait Side {
    /// Compiles calls of these cases, in place of those that were loaded.
    fn load(&mut self, cases: &[Case]) -> Result<(), Fault>;

    /// Gives one outcome for each sample of a loaded case.
    fn run(&mut self, draw: &Draw) -> Result<Vec<SampleResult>, Fault>;
}

/// Why a batch or a case has no result.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unchecked(String),
    #[error("the {language} timed out after {} s", limit.as_secs())]
    TimedOut { language: String, limit: Duration },
    #[error("{engine} rejects the {language}: {}", log.lines().next().unwrap_or_default())]
    Rejected { engine: &'static str, language: Language, log: runners::Log },
    /// WebGPU blends neither integers, nor depths outside a comparison.
    #[error("it reads a texture that the browser cannot blend")]
    CannotBlend,
    /// An error that ends the whole run.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl Fault {
    /// Says what a runner's error means for the side that runs that language.
    pub fn of_runner(error: runners::Error, language: impl ToString) -> Fault {
        match error {
            runners::Error::TimedOut(limit) | runners::Error::DriverTimedOut(limit) => {
                Fault::TimedOut { language: language.to_string(), limit }
            }
            runners::Error::Unavailable(_) => Fault::Fatal(error.into()),
            _ => Fault::Unchecked(error.to_string()),
        }
    }

    /// Text that the browser rejects is wrong. Any other fault says nothing about it.
    pub fn verdict(&self) -> Verdict {
        if matches!(self, Fault::Rejected { .. }) { Verdict::Differs } else { Verdict::Unchecked }
    }

    pub fn finding(&self, function: &Function) -> Finding {
        Finding::new(function, self.verdict(), self.to_string())
    }
}

/// Something that Direct3D defines and a target's bare builtins do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Nan,
    NegativeToUnsigned,
    HalfRounding,
    /// Any other gap, such as a conversion out of range or a load outside a texture.
    Edge,
}

impl Gap {
    pub const ALL: [Gap; 4] = [Gap::Nan, Gap::NegativeToUnsigned, Gap::HalfRounding, Gap::Edge];

    pub fn cause(self) -> &'static str {
        match self {
            Gap::Nan => {
                "a NaN that reaches min, max, clamp or saturate, as in a smoothstep \
                 with equal edges, where HLSL gives the other operand"
            }
            Gap::NegativeToUnsigned => "a negative float made unsigned, which HLSL makes 0",
            Gap::HalfRounding => "f32tof16, which HLSL rounds toward zero",
            Gap::Edge => "an operand for which only Direct3D defines the result",
        }
    }
}

/// Fills a sample's result where, in the text under test, the four pixels took different derivatives. It is a NaN that
/// no arithmetic yields.
pub const PARTED: u32 = 0x7fc5_a27d;

/// What a side made of one sample.
#[derive(Clone, Debug, Default)]
pub struct SampleResult {
    /// The outputs: none where the reference finds the behaviour undefined, and zeros after a `discard`.
    pub words: Vec<u32>,
    /// The gaps that the sample met. Only the reference knows them, and only with one case loaded.
    pub gaps: Vec<Gap>,
}

/// Samples of one case, to be run at once.
pub struct Draw<'a> {
    pub case: &'a Case<'a>,
    pub samples: &'a [Vec<u32>],
    /// What `out` arguments hold before the call.
    pub fill: u32,
    /// How many loop iterations one sample of the reference may take.
    pub fuel: u32,
    /// Chooses a few roundings that the reference does differently. Zero changes none.
    pub shake: u32,
}

/// The places of the words before the samples, as the harnesses' templates name them.
#[derive(Clone, Copy, Debug)]
pub enum Header {
    Case,
    Mutant,
    Samples,
    Inputs,
    Outputs,
    Fill,
    Fuel,
    Shake,
    /// How many sets of inputs a sample has: one, or one for each pixel.
    Lanes,
    /// The length of the header, and so the place of the first sample.
    End,
}

impl Header {
    pub const ALL: [Header; 10] = {
        use Header::*;
        [Case, Mutant, Samples, Inputs, Outputs, Fill, Fuel, Shake, Lanes, End]
    };

    /// Returns the words of a draw that calls nothing. A driver compiles at the first draw.
    pub fn warm_up() -> Vec<u32> {
        vec![u32::MAX, 0, 1, 0, 1, 0, 64, 0, 1]
    }
}

impl Draw<'_> {
    /// Returns the words that a side reads: the [`Header`], then each sample's inputs.
    pub fn words(&self) -> Vec<u32> {
        let Draw { case, samples, fill, fuel, shake } = *self;
        let (inputs, outputs) = (case.inputs.len(), case.outputs.len());
        let mut words = [case.id, case.mutant, samples.len(), inputs, outputs]
            .map(|number| number as u32)
            .to_vec();
        // The harness's own loops use fuel too.
        words.extend([fill, fuel + 2 * (inputs + outputs) as u32, shake, case.lanes() as u32]);
        for sample in samples {
            case.spread(sample, &mut words);
        }
        words
    }
}

/// Blocks of 2 by 2 pixels, from left to right in rows.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The width of a row, in pixels.
    pub row: usize,
}

impl Grid {
    /// Returns the pixels of a block, the top left first.
    pub fn pixels(self, block: usize) -> [usize; 4] {
        let row = self.row;
        let corner = 2 * block / row * 2 * row + 2 * block % row;
        [corner, corner + 1, corner + row, corner + row + 1]
    }

    /// Returns how many rows of pixels hold that many blocks.
    pub fn rows(self, blocks: usize) -> usize {
        2 * (2 * blocks).div_ceil(self.row)
    }
}
