//! What a run found. [`Report`] is the file that `--json` writes.

mod mutants;

use model::options::Language;
use registry::Function;
use serde::{Deserialize, Serialize};

use crate::settings::Tolerance;
pub use mutants::{Fate, Mutant};

/// The version of the JSON.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub library: String,
    /// The keys called `glsl*` hold what this language has.
    #[serde(default)]
    pub target: Language,
    pub seed: u64,
    pub samples: usize,
    /// One finding for each selected function, in source order.
    pub functions: Vec<Finding>,
    /// The findings on the constants' values and the statics' first values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Finding>,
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

    /// Why the run counts as failed, if it does: something differs, or nothing was checked.
    pub fn failure(&self) -> Option<String> {
        let constant_differs = self.constants.iter().any(|it| it.verdict == Verdict::Differs);
        let checked = self.count(Verdict::Exact) + self.count(Verdict::Close);
        Some(match self.count(Verdict::Differs) {
            1 => "1 function differs".to_owned(),
            count @ 2.. => format!("{count} functions differ"),
            _ if constant_differs => "a constant differs".to_owned(),
            _ if self.functions.is_empty() => {
                "nothing was checked: no function is selected".to_owned()
            }
            _ if checked == 0 => "nothing was checked".to_owned(),
            _ => return None,
        })
    }

    pub fn finding(&self, target_signature: &str) -> Option<&Finding> {
        self.functions
            .iter()
            .find(|found| found.target_signature.as_deref() == Some(target_signature))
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
    /// A function that is not translated has none.
    #[serde(rename = "glsl_signature")]
    pub target_signature: Option<String>,
    pub file: String,
    pub line: u32,
    pub verdict: Verdict,
    /// One line: why it is unchecked, or how the samples fared.
    pub detail: String,
    /// The hand-written file has no such function.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    /// How many samples had an HLSL result to compare with.
    pub compared: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Example>,
    /// It differs only where the target leaves a result undefined, so `--exact` mends it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_exact: bool,
    /// The tolerance that the manifest gives the function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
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
