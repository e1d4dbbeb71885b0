//! What a run found. [`Report`] is the file that `--json` writes.

mod mutants;
mod picture;

use model::options::Language;
use registry::{Function, Library, Program};
use serde::{Deserialize, Serialize};

use crate::settings::Tolerance;
pub use mutants::{Fate, Mutant};
pub use picture::Picture;

/// The version of the format that `--json` writes.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub library: String,
    /// The language under test. The keys called `glsl*` hold its text, whichever it is.
    #[serde(default)]
    pub target: Language,
    pub seed: u64,
    pub samples: usize,
    /// One finding for each selected function, in source order.
    pub functions: Vec<Finding>,
    /// The findings on the constants' values and the statics' first values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Finding>,
    /// One finding for each selected program, whose `compared` counts pixels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<Finding>,
    /// What was left out of the run, such as declarations of a hand-written file that do not compile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The reports on the package's further targets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Report>,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.functions.iter().filter(|finding| finding.verdict == verdict).count()
    }

    /// Says why the run counts as failed, if it does: something differs, or nothing was checked.
    pub fn failure(&self) -> Option<String> {
        let constant_differs = self.constants.iter().any(|it| it.verdict == Verdict::Differs);
        let is_checked =
            self.functions.iter().chain(&self.programs).any(|it| it.verdict <= Verdict::Close);
        let program = self.programs.iter().find(|it| it.verdict == Verdict::Differs);
        Some(match self.count(Verdict::Differs) {
            1 => "1 function differs".to_owned(),
            count @ 2.. => format!("{count} functions differ"),
            _ if let Some(program) = program => {
                format!("the program `{}` differs", program.hlsl_name)
            }
            _ if constant_differs => "a constant differs".to_owned(),
            _ if self.functions.is_empty() && self.programs.is_empty() => {
                "nothing was checked: no function is selected".to_owned()
            }
            _ if !is_checked => "nothing was checked".to_owned(),
            _ => return None,
        })
    }

    /// Returns the findings on the functions, the constants and the programs.
    pub fn findings_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        self.functions.iter_mut().chain(&mut self.constants).chain(&mut self.programs)
    }

    /// Adds another run's findings. Of two on one subject, the worse stays.
    pub fn keep_worst(&mut self, mut other: Report) {
        let lists = [
            (&mut self.functions, other.functions),
            (&mut self.constants, other.constants),
            (&mut self.programs, other.programs),
        ];
        for (known, others) in lists {
            for other in others {
                let is_same = |own: &&mut Finding| {
                    (&own.hlsl_name, &own.signature, &own.target_signature)
                        == (&other.hlsl_name, &other.signature, &other.target_signature)
                };
                match known.iter_mut().find(is_same) {
                    Some(own) if own.verdict < other.verdict => *own = other,
                    Some(_) => {}
                    None => known.push(other),
                }
            }
        }
        other.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(other.warnings);
    }
}

/// The verdicts are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Exact,
    Close,
    Unchecked,
    Differs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub hlsl_name: String,
    pub signature: String,
    /// The signature in the target, or None for a function that is not translated.
    #[serde(rename = "glsl_signature")]
    pub target_signature: Option<String>,
    pub file: String,
    pub line: u32,
    pub verdict: Verdict,
    /// One line that says why the function is unchecked, or how its samples fared.
    pub detail: String,
    /// The hand-written file has no such function.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    /// How many samples had an HLSL result to compare with.
    pub compared: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Example>,
    /// The function differs only where the target leaves a result undefined, so `--exact` mends it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_exact: bool,
    /// The tolerance that the manifest gives the function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
    /// For a program that differs: what the HLSL draws, what the translation draws, and their difference.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<Picture>,
}

impl Finding {
    pub(crate) fn new(function: &Function, verdict: Verdict, detail: String) -> Finding {
        Finding {
            hlsl_name: function.hlsl_name.clone(),
            signature: function.signature.clone(),
            target_signature: function.target_signature.clone(),
            file: function.file.clone(),
            line: function.line,
            verdict,
            detail,
            missing: false,
            compared: 0,
            example: None,
            needs_exact: false,
            tolerance: None,
            pictures: Vec::new(),
        }
    }

    /// Makes the finding on a program, placed at the program's pixel function.
    pub(crate) fn of_program(
        library: &Library,
        program: &Program,
        verdict: Verdict,
        detail: String,
    ) -> Finding {
        let Program { name, vertex, pixel, .. } = program;
        let function =
            library.functions.iter().rfind(|function| function.hlsl_name == pixel.hlsl_name);
        Finding {
            hlsl_name: name.clone(),
            signature: format!("program {name} of {} and {}", vertex.hlsl_name, pixel.hlsl_name),
            target_signature: None,
            ..Finding::new(function.expect("the registry lists every entry point"), verdict, detail)
        }
    }
}

/// One input on which the two sides differ. Each entry reads `name = value`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub input: Vec<String>,
    pub hlsl: Vec<String>,
    pub glsl: Vec<String>,
}
