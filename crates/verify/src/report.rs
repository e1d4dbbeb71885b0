//! What a run found. [`Report`] is the file that `--json` writes.

use serde::{Deserialize, Serialize};

/// The version of the JSON.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub library: String,
    pub seed: u64,
    pub samples: usize,
    /// In source order.
    pub functions: Vec<Finding>,
    /// Declarations of a hand-written file that do not compile, and were left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.functions.iter().filter(|finding| finding.verdict == verdict).count()
    }

    pub fn finding(&self, glsl_signature: &str) -> Option<&Finding> {
        self.functions.iter().find(|found| found.glsl_signature.as_deref() == Some(glsl_signature))
    }
}

/// From best to worst.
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
    /// None for a function that is not translated.
    pub glsl_signature: Option<String>,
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
}

/// One input on which the two sides differ. Each entry reads `name = value`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub input: Vec<String>,
    pub hlsl: Vec<String>,
    pub glsl: Vec<String>,
}
