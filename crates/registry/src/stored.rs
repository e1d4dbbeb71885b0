//! What one build stores for the next.
//!
//! The command line is compiled unoptimised, and so is generic code that it instantiates. These
//! texts are large, so they are read and written here.

use serde::{Deserialize, Serialize};

use super::{SourceDigest, Translation};

/// A build's whole result, as it is cached.
#[derive(Serialize, Deserialize)]
pub struct Built {
    pub translation: Translation,
    /// A diagnostic for everything that was left out.
    pub warnings: String,
}

impl Built {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("its keys are strings")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Built> {
        serde_json::from_slice(bytes).ok()
    }
}

/// As much of any release's `registry.json` as says what its build wrote.
#[derive(Default, Deserialize)]
pub struct EarlierBuild {
    pub name: String,
    pub sources: Vec<SourceDigest>,
    pub parts: Vec<EarlierPart>,
}

#[derive(Deserialize)]
pub struct EarlierPart {
    pub file: String,
    pub sha256: String,
}

impl EarlierBuild {
    pub fn from_json(registry: &str) -> Option<EarlierBuild> {
        serde_json::from_slice(registry.as_bytes()).ok()
    }
}
