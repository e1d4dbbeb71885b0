//! What runs one text of the library: the reference, or a target's text in the browser.
//!
//! Every side is a pixel shader that reads the same words, [`Draw::words`]. A sample covers a block of
//! 2 by 2 pixels, which SwiftShader runs in step. They are each other's neighbours in a derivative, and
//! otherwise have the same inputs: where pixels leave a loop at different times, SwiftShader loses
//! values that they loaded in it.

mod body;
mod glsl;
pub mod harness;
mod wgsl;

use std::path::Path;
use std::time::Duration;

use harness::TargetDialect;
use model::options::Language;

use crate::Error;
use crate::case::Case;
use crate::subject::Subject;

/// How long starting a driver, or compiling a batch in one, may take.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub trait Side {
    /// Compiles calls of these cases, in place of those that were loaded.
    fn load(&mut self, subject: &Subject, cases: &[Case]) -> Result<(), Fault>;

    /// One outcome for each sample of a loaded case.
    fn run(&mut self, draw: &Draw) -> Result<Vec<Outcome>, Fault>;
}

/// A side whose text is under test.
pub trait TargetSide: Side + Send {
    /// The compiler's verdict on declarations that stand alone.
    fn compile(&mut self, declarations: &str) -> Result<Result<(), runners::Log>, Error>;

    /// The line that a line of such a log is about, and its message, if it is an error.
    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)>;
}

/// Starts a browser. The last shader that it runs stays in `folder`.
pub fn start(language: Language, folder: &Path) -> Result<Box<dyn TargetSide>, Error> {
    let file = folder.join("batch").with_extension(language.extension());
    Ok(match language {
        Language::Glsl => Box::new(glsl::Glsl::start(file)?),
        Language::Wgsl => Box::new(wgsl::Wgsl::start(file)?),
    })
}

pub fn dialect(language: Language) -> &'static dyn TargetDialect {
    match language {
        Language::Glsl => &glsl::Spelling,
        Language::Wgsl => &wgsl::Spelling,
    }
}

/// What compiles the language.
pub fn engine(language: Language) -> &'static str {
    match language {
        Language::Glsl => "WebGL 2",
        Language::Wgsl => "WebGPU",
    }
}

/// Why a batch or a case has no result.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unchecked(String),
    #[error("the {language} timed out after {} s", limit.as_secs())]
    TimedOut { language: String, limit: Duration },
    #[error("{} rejects the {language}: {}", engine(*language), log.lines().next().unwrap_or_default())]
    Rejected { language: Language, log: runners::Log },
    /// It ends the run.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl Fault {
    fn of_browser(language: Language, error: runners::Error) -> Fault {
        match error {
            runners::Error::TimedOut(limit) => {
                Fault::TimedOut { language: language.to_string(), limit }
            }
            runners::Error::Unavailable(_) => Fault::Fatal(error.into()),
            _ => Fault::Unchecked(error.to_string()),
        }
    }
}

/// Something that Direct3D defines and the targets do not, unless the function is `exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Nan,
    NegativeToUnsigned,
    HalfRounding,
}

impl Gap {
    pub const ALL: [Gap; 3] = [Gap::Nan, Gap::NegativeToUnsigned, Gap::HalfRounding];

    pub fn cause(self) -> &'static str {
        match self {
            Gap::Nan => {
                "relaxed NaN handling: a NaN reaches min, max, clamp or saturate, as in a smoothstep \
                 with equal edges, where HLSL gives the other operand"
            }
            Gap::NegativeToUnsigned => "a negative float made unsigned, which HLSL makes 0",
            Gap::HalfRounding => "f32tof16, which HLSL rounds toward zero",
        }
    }
}

/// What a side made of one sample.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Empty where the reference finds the behaviour undefined. All zeros after a `discard`.
    pub words: Vec<u32>,
    /// Those that the sample met. Only the reference knows, and only with one case loaded.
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
    /// Unless it is zero, the reference rounds a few things differently, as this chooses.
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
    /// Where the samples start.
    End,
}

impl Header {
    const ALL: [Header; 10] = {
        use Header::*;
        [Case, Mutant, Samples, Inputs, Outputs, Fill, Fuel, Shake, Lanes, End]
    };

    /// The words of a draw that calls nothing. A driver compiles at the first draw.
    pub fn warm_up() -> Vec<u32> {
        vec![u32::MAX, 0, 1, 0, 1, 0, 64, 0, 1]
    }
}

impl Draw<'_> {
    /// The [`Header`], then each sample's inputs.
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
    /// In pixels.
    pub row: usize,
}

impl Grid {
    /// The pixels of a block, the top left first.
    pub fn pixels(self, block: usize) -> [usize; 4] {
        let row = self.row;
        let corner = 2 * block / row * 2 * row + 2 * block % row;
        [corner, corner + 1, corner + row, corner + row + 1]
    }

    /// How many rows of pixels hold that many blocks.
    pub fn rows(self, blocks: usize) -> usize {
        2 * (2 * blocks).div_ceil(self.row)
    }
}

/// Runs a draw where a pixel yields four words, so that a sample takes a block for each four outputs.
/// `shade` is given the input and a number of pixels.
fn run_in_browser(
    draw: &Draw,
    shade: impl FnOnce(&[u32], usize) -> Result<Vec<u32>, runners::Error>,
) -> Result<Vec<Outcome>, runners::Error> {
    let outputs = draw.case.outputs.len();
    let (grid, blocks) = (Grid { row: runners::ROW }, outputs.div_ceil(4));
    let [last, ..] = grid.pixels(draw.samples.len() * blocks - 1);
    let pixels = shade(&draw.words(), last + 1)?;
    let mut outcomes = Vec::new();
    for sample in 0..draw.samples.len() {
        let mut words = Vec::new();
        for block in sample * blocks..(sample + 1) * blocks {
            let [corner, ..] = grid.pixels(block);
            words.extend(&pixels[4 * corner..][..4]);
        }
        words.truncate(outputs);
        outcomes.push(Outcome { words, gaps: Vec::new() });
    }
    Ok(outcomes)
}
