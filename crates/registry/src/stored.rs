//! What one build stores for the next.

use serde::{Deserialize, Serialize};

use super::{SourceDigest, Translation};

/// A build's whole result, as it is cached.
#[derive(Serialize, Deserialize)]
pub struct Built {
    pub translation: Translation,
    /// A diagnostic for everything that was left out.
    pub warnings: String,
}

/// As much of any release's `registry.json` as says what its build wrote.
#[derive(Default, Deserialize)]
pub struct EarlierBuild {
    #[serde(default)]
    pub language: model::options::Language,
    pub name: String,
    pub sources: Vec<SourceDigest>,
    parts: Vec<EarlierFile>,
    #[serde(default)]
    programs: Vec<EarlierProgram>,
}

#[derive(Deserialize)]
struct EarlierProgram {
    vertex: EarlierFile,
    pixel: EarlierFile,
}

#[derive(Deserialize)]
struct EarlierFile {
    file: Option<String>,
    sha256: Option<String>,
}

impl EarlierBuild {
    /// The name and the digest of each file but the registry.
    pub fn digests(&self) -> impl Iterator<Item = (&str, &str)> {
        let shaders = self.programs.iter().flat_map(|program| [&program.vertex, &program.pixel]);
        self.parts
            .iter()
            .chain(shaders)
            .filter_map(|it| it.file.as_deref().zip(it.sha256.as_deref()))
    }
}
