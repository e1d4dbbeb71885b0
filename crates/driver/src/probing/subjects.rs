//! The text that probes run against: built, committed, or built from a variant.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use model::options::Language;
use probes::report::Mismatch;
use probes::{BuildKey, Case, Define, Subject, Variant, judge};
use rayon::prelude::*;
use registry::{Library, Renamed, Translation};

use super::{Verdict, variant};
use crate::context::Context;
use crate::exit::{is_refusal, usage};
use crate::package::Package;
use crate::{backends, pipeline};

pub struct PartText {
    /// The path of a file with this text.
    pub file: String,
    pub text: String,
    code: OnceLock<String>,
}

impl PartText {
    fn new(path: &Path, text: String) -> PartText {
        PartText { file: path.display().to_string(), text, code: OnceLock::new() }
    }

    /// The text without its comments.
    pub fn code(&self) -> &str {
        self.code.get_or_init(|| judge::without_comments(&self.text))
    }
}

/// What came of making a subject.
#[derive(Default)]
pub struct MadeSubject {
    /// The parts by name. A committed one may be unreadable while the others are fine.
    parts: BTreeMap<String, Result<PartText, Mismatch>>,
    /// The diagnostics of a build that was refused.
    refusal: Option<(Refused, String)>,
    /// Which file to open in order to see what was built.
    origin: String,
    pub renamed: Renamed,
    /// What a consumer declares before the parts.
    pub externs: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Refused {
    /// The package itself is refused, which no probe can expect.
    Package,
    Variant,
}

impl MadeSubject {
    pub fn parts(&self, names: &[String]) -> Result<Vec<&PartText>, Mismatch> {
        match &self.refusal {
            Some((Refused::Package, said)) => Err(self.failure("the package does not build", said)),
            Some((Refused::Variant, said)) => Err(self.failure("the variant does not build", said)),
            None => {
                names.iter().map(|name| self.parts[name].as_ref().map_err(Clone::clone)).collect()
            }
        }
    }

    pub fn is_refused(&self, messages: &[String]) -> Verdict {
        if let Some((Refused::Variant, said)) = &self.refusal {
            let errors = judge::refusal_errors(said);
            return judge::errors(messages, &errors).map_err(|reason| self.failure(&reason, said));
        }
        self.parts(&[])?;
        Err(self.failure(&format!("it built, but must be refused with {messages:?}"), ""))
    }

    fn failure(&self, reason: &str, output: &str) -> Mismatch {
        Mismatch { reason: reason.into(), output: output.into(), reproduce: self.origin.clone() }
    }

    fn refused(what: Refused, said: String, origin: String) -> MadeSubject {
        MadeSubject { refusal: Some((what, said)), origin, ..MadeSubject::default() }
    }

    /// Writes the parts into `folder`, so that a failure can point at them.
    fn built(translation: &Translation, folder: &Path, origin: String) -> Result<MadeSubject> {
        std::fs::create_dir_all(folder)?;
        let mut parts = BTreeMap::new();
        for (part, text) in translation.library.parts.iter().zip(&translation.texts) {
            let path = folder.join(&part.file);
            std::fs::write(&path, text)?;
            parts.insert(part.name.clone(), Ok(PartText::new(&path, text.clone())));
        }
        let library = &translation.library;
        let (renamed, externs) = (library.renamed.clone(), externs(library));
        Ok(MadeSubject { parts, refusal: None, origin, renamed, externs })
    }

    fn committed(package: &Package, language: Language) -> MadeSubject {
        let mut made = MadeSubject::default();
        for part in &package.manifest.parts {
            let Some(path) = part.committed_path(language) else { continue };
            let path = package.root.join(path);
            let read = pipeline::read_text(&path).map_err(|error| Mismatch {
                reason: format!("cannot read {}: {error}", path.display()),
                output: String::new(),
                reproduce: format!("`shaderport {} --bless` writes it", language.extension()),
            });
            made.parts.insert(part.name.clone(), read.map(|text| PartText::new(&path, text)));
        }
        made
    }
}

fn externs(library: &Library) -> String {
    library.extern_uniforms(backends::of(library.language).dialect)
}

/// A build's translation, or the text of its refusal.
type Attempt = Result<Translation, String>;

/// What the subjects are made from.
pub struct SubjectMaker<'m> {
    pub context: &'m Context,
    pub package: &'m Package,
    pub matrix_file: &'m str,
    pub variants: &'m [Variant],
}

impl SubjectMaker<'_> {
    /// Follows each recipe of the cases, in a folder of its own within `folder`.
    pub fn all(&self, cases: &[&Case], folder: &Path) -> Result<BTreeMap<BuildKey, MadeSubject>> {
        let mut recipes: BTreeSet<BuildKey> = cases.iter().map(|case| case.recipe()).collect();
        recipes.retain(|recipe| recipe.subject != Subject::Hlsl);
        let mut by_language: BTreeMap<Language, Vec<(BuildKey, PathBuf)>> = BTreeMap::new();
        for (recipe, number) in recipes.into_iter().zip(1..) {
            let folder = folder.join(format!("subject-{number}"));
            by_language.entry(recipe.language).or_default().push((recipe, folder));
        }
        let groups: Vec<_> = by_language.into_values().collect();
        // One build goes ahead, so that the others find most of their work in the build cache.
        let first = groups.first().map(|recipes| self.base(recipes)).transpose()?;
        let follow = |(index, recipes): (usize, &Vec<(BuildKey, PathBuf)>)| {
            let base = if index == 0 { first.clone().flatten() } else { self.base(recipes)? };
            (recipes.par_iter())
                .map(|(recipe, folder)| Ok((recipe.clone(), self.one(recipe, &base, folder)?)))
                .collect::<Result<Vec<_>>>()
        };
        let made: Vec<_> = groups.par_iter().enumerate().map(follow).collect::<Result<_>>()?;
        Ok(made.into_iter().flatten().collect())
    }

    /// Builds the package as it is, if any of these recipes, which share a language, needs that.
    fn base(&self, recipes: &[(BuildKey, PathBuf)]) -> Result<Option<Attempt>> {
        let manifest = &self.package.manifest;
        // Only a build can tell what has become of each name.
        let has_new_names = !manifest.prefix.is_empty() || !manifest.rename.is_empty();
        (recipes.iter())
            .find(|(recipe, _)| recipe.subject != Subject::Committed || has_new_names)
            .map(|(recipe, _)| self.build(self.package, &pipeline::Options::of(recipe.language)))
            .transpose()
    }

    fn one(&self, recipe: &BuildKey, base: &Option<Attempt>, folder: &Path) -> Result<MadeSubject> {
        if recipe.subject == Subject::Committed {
            let base = base.as_ref().and_then(|base| base.as_ref().ok());
            let renamed = base.map(|base| base.library.renamed.clone()).unwrap_or_default();
            let externs = base.map(|base| externs(&base.library)).unwrap_or_default();
            let committed = MadeSubject::committed(self.package, recipe.language);
            return Ok(MadeSubject { renamed, externs, ..committed });
        }
        let mut package = self.package.clone();
        let mut origin = format!("source: {}", package.entry().display());
        let base = match base.as_ref().expect("only a committed subject needs no build") {
            Ok(translation) => translation,
            Err(said) => return Ok(MadeSubject::refused(Refused::Package, said.clone(), origin)),
        };
        let mut options = pipeline::Options::of(recipe.language);
        if let Subject::Variant(index) = recipe.subject {
            let (variant, file) = (&self.variants[index], self.matrix_file);
            let target = variant::target(&package, &base.library, variant)
                .map_err(|problem| usage(format!("{file}:{}: {problem}", variant.line)))?;
            let copy = variant::copy(&package, &base.library, &folder.join("source"))?;
            origin = format!("source: {}", copy.append(&target, &variant.append)?.display());
            package = copy.package;
            options.sentinels.clone_from(&variant.sentinels);
        } else if recipe.defines.is_empty() {
            return MadeSubject::built(base, folder, origin);
        }
        for Define { name, value } in &recipe.defines {
            package.manifest.defines.push(format!("{name}={value}"));
        }
        // A probe's value for a switch is no fault of the manifest's.
        let built = match pipeline::switches::declared(&package) {
            Ok(_) => self.build(&package, &options)?,
            Err(error) => Err(error.to_string()),
        };
        match built {
            Ok(translation) => MadeSubject::built(&translation, folder, origin),
            Err(said) => Ok(MadeSubject::refused(Refused::Variant, said, origin)),
        }
    }

    /// Builds a package. An error other than a refusal, such as a missing tool, ends the whole run.
    fn build(&self, package: &Package, options: &pipeline::Options) -> Result<Attempt> {
        match pipeline::build(self.context, package, options) {
            Err(error) if is_refusal(&error) => Ok(Err(format!("{error:#}"))),
            result => result.map(Ok),
        }
    }
}
