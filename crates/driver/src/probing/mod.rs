//! Runs probes: makes each subject once, then tests the cases against it in parallel.

mod compile;
mod subjects;
mod variant;

use std::path::Path;

use anyhow::Result;
use probes::report::Mismatch;
use probes::{Case, Subject, Test, Variant, judge};
use rayon::prelude::*;

use crate::backends::{self, Compiler};
use crate::context::Context;
use crate::package::Package;
use crate::tools::Tool;
use compile::ProbeShader;
use subjects::{MadeSubject, SubjectMaker};

pub type Verdict = Result<(), Mismatch>;

/// A verdict for each case. The files of a run with a failure are kept.
pub fn run(
    context: &Context,
    package: &Package,
    matrix_file: &str,
    variants: &[Variant],
    cases: &[&Case],
) -> Result<Vec<Verdict>> {
    let scratch = process::Scratch::new()?;
    let folder = scratch.path();
    let subjects = SubjectMaker { context, package, matrix_file, variants }.all(cases, folder)?;
    let _working = crate::print::spinner::working(context, "running the probes");
    let states: Vec<CaseState> = (cases.par_iter().enumerate())
        .map(|(index, case)| {
            let stem = folder.join(format!("probe-{}", index + 1));
            start(context, package, case, subjects.get(&case.recipe()), &stem)
        })
        .collect();

    let shaders: Vec<&ProbeShader> = (states.iter())
        .filter_map(
            |state| if let CaseState::Compile(shader) = state { Some(shader) } else { None },
        )
        .collect();
    let mut compiled = compile::all(context, package, folder, &shaders)?.into_iter();
    let verdicts: Vec<Verdict> = (states.into_iter())
        .map(|state| match state {
            CaseState::Decided(verdict) => verdict,
            CaseState::Compile(_) => compiled.next().expect("each shader has a verdict"),
        })
        .collect();

    if context.keep_temps {
        eprintln!("the probes' files are kept in {}", scratch.keep().display());
    } else if verdicts.iter().any(Result::is_err) {
        scratch.keep();
    }
    Ok(verdicts)
}

enum CaseState<'a> {
    Decided(Verdict),
    Compile(ProbeShader<'a>),
}

/// Decides a case, or writes the shader that will. `made` is None for the subject `hlsl`.
fn start<'a>(
    context: &Context,
    package: &Package,
    case: &'a Case,
    made: Option<&MadeSubject>,
    stem: &Path,
) -> CaseState<'a> {
    let made = || made.expect("only a compilation can have the subject `hlsl`");
    match &case.test {
        Test::Compile { consumer, errors } if case.subject == Subject::Hlsl => {
            let (path, text) = (stem.with_extension("hlsl"), consumer.hlsl(&package.entry()));
            // Where the reading fails, dxc says why, which may be what the probe expects.
            let text = as_read(context, package, &path, &text).unwrap_or(text);
            CaseState::Compile(ProbeShader { compiler: Tool::Dxc, path, text, errors })
        }
        Test::Compile { consumer, errors } => match made().parts(&case.parts) {
            Ok(parts) => {
                let texts: String = parts.iter().flat_map(|part| [&part.text, "\n"]).collect();
                let library = format!("{}\n{texts}", made().externs);
                let text = consumer.following(&made().renamed).shader(case.dialect, &library);
                let language = case.dialect.language();
                match backends::of(language).compiler {
                    Compiler::Program(compiler) => {
                        let path = stem.with_extension(consumer.stage.extension());
                        CaseState::Compile(ProbeShader { compiler, path, text, errors })
                    }
                    Compiler::Linked { name, error } => {
                        let path = stem.with_extension(language.extension());
                        let verdict = compile::linked(name, error(&text), &path, &text, errors);
                        CaseState::Decided(verdict)
                    }
                }
            }
            Err(failure) => CaseState::Decided(Err(failure)),
        },
        Test::Refuse { messages } => CaseState::Decided(made().is_refused(messages)),
        Test::Search { present, absent } => {
            CaseState::Decided(made().parts(&case.parts).and_then(|parts| {
                let files: Vec<_> = parts.iter().map(|part| (&*part.file, part.code())).collect();
                judge::search(&files, present, absent).map_err(|reason| searched(&files, reason))
            }))
        }
    }
}

/// An HLSL consumer, read as the build reads the library: with its engine, prelude and search for includes.
fn as_read(context: &Context, package: &Package, path: &Path, consumer: &str) -> Result<String> {
    std::fs::write(path, consumer)?;
    let mut package = package.clone();
    (package.manifest.entry, package.manifest.keep_going) = (path.to_owned(), false);
    Ok(crate::pipeline::read(context, &package)?.text)
}

fn searched(files: &[(&str, &str)], reason: String) -> Mismatch {
    let names = Vec::from_iter(files.iter().map(|&(name, _)| name)).join(", ");
    Mismatch { reason, output: String::new(), reproduce: format!("searched: {names}") }
}
