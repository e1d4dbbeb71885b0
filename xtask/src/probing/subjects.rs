//! The GLSL that probes run against: built, committed, or built from a variant.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use model::library::Translation;
use probes::report::Failure;
use probes::{Case, Subject, Variant, judge};
use rayon::prelude::*;

use super::{Verdict, variant};
use crate::context::Context;
use crate::exit::{is_refusal, usage};
use crate::package::Package;
use crate::pipeline;

pub struct Part {
    /// The path of a file with this text.
    pub file: String,
    pub text: String,
    code: OnceLock<String>,
}

impl Part {
    fn new(path: &Path, text: String) -> Part {
        Part { file: path.display().to_string(), text, code: OnceLock::new() }
    }

    /// The text without its comments.
    pub fn code(&self) -> &str {
        self.code.get_or_init(|| judge::without_comments(&self.text))
    }
}

/// What came of making a subject.
#[derive(Default)]
pub struct Glsl {
    /// By name. A committed part may be unreadable while the others are fine.
    parts: BTreeMap<String, Result<Part, Failure>>,
    refusal: Option<Refusal>,
    /// Which file to open in order to see what was built.
    origin: String,
}

#[derive(Clone)]
enum Refusal {
    /// The package's own, which no probe can expect.
    Package(String),
    Variant(String),
}

impl Glsl {
    pub fn parts(&self, names: &[String]) -> Result<Vec<&Part>, Failure> {
        match &self.refusal {
            Some(Refusal::Package(said)) => Err(self.failure("the package does not build", said)),
            Some(Refusal::Variant(said)) => Err(self.failure("the variant does not build", said)),
            None => {
                names.iter().map(|name| self.parts[name].as_ref().map_err(Clone::clone)).collect()
            }
        }
    }

    pub fn is_refused(&self, messages: &[String]) -> Verdict {
        if let Some(Refusal::Variant(said)) = &self.refusal {
            let errors = judge::refusal_errors(said);
            return judge::errors(messages, &errors).map_err(|reason| self.failure(&reason, said));
        }
        self.parts(&[])?;
        Err(self.failure(&format!("it built, but must be refused with {messages:?}"), ""))
    }

    fn failure(&self, reason: &str, output: &str) -> Failure {
        Failure { reason: reason.into(), output: output.into(), reproduce: self.origin.clone() }
    }

    fn refused(refusal: Refusal, origin: String) -> Glsl {
        Glsl { refusal: Some(refusal), origin, ..Glsl::default() }
    }

    /// Writes the parts into `folder`, so that a failure can point at them.
    fn built(translation: &Translation, folder: &Path, origin: String) -> Result<Glsl> {
        std::fs::create_dir_all(folder)?;
        let mut parts = BTreeMap::new();
        for (part, text) in translation.library.parts.iter().zip(&translation.texts) {
            let path = folder.join(&part.file);
            std::fs::write(&path, text)?;
            parts.insert(part.name.clone(), Ok(Part::new(&path, text.clone())));
        }
        Ok(Glsl { parts, refusal: None, origin })
    }

    fn committed(package: &Package) -> Glsl {
        let mut glsl = Glsl::default();
        for part in &package.manifest.parts {
            let Some(path) = part.committed.as_ref().map(|path| package.root.join(path)) else {
                continue;
            };
            let read =
                pipeline::read_text(&path).map(|text| Part::new(&path, text)).map_err(|error| {
                    Failure {
                        reason: format!("cannot read {}: {error}", path.display()),
                        output: String::new(),
                        reproduce: "`shaderport glsl --bless` writes it".into(),
                    }
                });
            glsl.parts.insert(part.name.clone(), read);
        }
        glsl
    }
}

/// Makes each GLSL subject of the cases. The package is built first, so that variants find most of
/// their work in the build cache.
pub fn make(
    context: &Context,
    package: &Package,
    matrix_file: &str,
    variants: &[Variant],
    cases: &[&Case],
    folder: &Path,
) -> Result<BTreeMap<Subject, Glsl>> {
    let mut wanted: BTreeSet<Subject> = cases.iter().map(|case| case.subject).collect();
    let mut subjects = BTreeMap::new();
    wanted.remove(&Subject::Hlsl);
    if wanted.remove(&Subject::Committed) {
        subjects.insert(Subject::Committed, Glsl::committed(package));
    }
    if wanted.is_empty() {
        return Ok(subjects);
    }

    let origin = format!("source: {}", package.entry().display());
    let base = match try_build(context, package, &pipeline::Options::default())? {
        Ok(translation) => translation,
        Err(said) => {
            let refused = || Glsl::refused(Refusal::Package(said.clone()), origin.clone());
            subjects.extend(wanted.into_iter().map(|subject| (subject, refused())));
            return Ok(subjects);
        }
    };
    let make = |subject| {
        let Subject::Variant(index) = subject else {
            return Ok((subject, Glsl::built(&base, &folder.join("built"), origin.clone())?));
        };
        let variant = &variants[index];
        let folder = folder.join(format!("variant-{}", index + 1));
        let target = variant::target(package, &base.library, variant)
            .map_err(|problem| usage(format!("{matrix_file}:{}: {problem}", variant.line)))?;
        let copy = variant::copy(package, &base.library, &folder.join("source"))?;
        let origin = format!("source: {}", copy.append(&target, &variant.append)?.display());
        let options = pipeline::Options { sentinels: variant.sentinels.clone() };
        let glsl = match try_build(context, &copy.package, &options)? {
            Ok(translation) => Glsl::built(&translation, &folder, origin)?,
            Err(said) => Glsl::refused(Refusal::Variant(said), origin),
        };
        Ok((subject, glsl))
    };
    subjects.extend(wanted.into_par_iter().map(make).collect::<Result<Vec<_>>>()?);
    Ok(subjects)
}

/// The inner error is a refusal's text. The outer one, such as a missing tool, ends the run.
fn try_build(
    context: &Context,
    package: &Package,
    options: &pipeline::Options,
) -> Result<Result<Translation, String>> {
    match pipeline::build(context, package, options) {
        Err(error) if is_refusal(&error) => Ok(Err(format!("{error:#}"))),
        result => result.map(Ok),
    }
}
