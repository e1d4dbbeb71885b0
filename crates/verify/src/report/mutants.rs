//! What became of each fault that `--mutants` planted.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    pub target_signature: String,
    /// The changed line, as it now reads.
    pub line: String,
    pub change: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Caught,
    /// The mutant changes an output, and was not reported as a difference.
    Missed,
    /// No input was found for which the mutant changes an output.
    Equivalent,
    /// The mutant timed out or crashed.
    Unchecked,
}
