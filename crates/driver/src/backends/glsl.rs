//! GLSL, which glslang checks in both stages.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use glsl::{DIALECT, Outline};
use model::program::Stage;
use rayon::prelude::*;
use registry::Translation;

use super::{Backend, Compiler, Rejection, Workbench};
use crate::exit;
use crate::tools::Tool;

/// Roughly how many function bodies that have left a shader are still remembered as having passed.
const EARLIER_BODIES: usize = 1024;

/// glslang takes about as long to start as to compile this much text, so below it both stages share a run.
const BYTES_FOR_TWO_RUNS: usize = 100_000;

pub const BACKEND: Backend = Backend {
    dialect: DIALECT,
    has_groups: false,
    offers: glsl::OFFERS,
    counts_from_top: false,
    target: |_, _| Box::new(glsl::Glsl::default()),
    engine: &verify::WebGl(::glsl::DIALECT),
    compiler: Compiler::Program(Tool::Glslang),
    check,
};

/// A file for glslang, and what the cache is to hold once it has passed.
struct Unchecked {
    file: String,
    bytes: usize,
    key: String,
    passed: BTreeSet<u64>,
}

fn check(bench: &Workbench, translation: &Translation) -> Result<Option<Rejection>> {
    let stages = [Stage::Pixel, Stage::Vertex]
        .into_par_iter()
        .map(|stage| write_stage(bench, translation, stage));
    let mut runs = stages.collect::<Result<Vec<_>>>()?;
    if runs.iter().flatten().map(|it| it.bytes).sum::<usize>() < BYTES_FOR_TWO_RUNS {
        runs = vec![runs.into_iter().flatten().collect()];
    }
    let runs = runs.par_iter().filter(|run| !run.is_empty()).map(|run| check_parts(bench, run));
    match runs.collect::<Result<Vec<_>>>()?.into_iter().flatten().next() {
        None if !translation.shaders.is_empty() => check_programs(bench, translation),
        rejection => Ok(rejection),
    }
}

/// Checks the programs' complete shaders. The parts have passed, so an error is in no library declaration.
fn check_programs(bench: &Workbench, translation: &Translation) -> Result<Option<Rejection>> {
    let mut files = Vec::new();
    for (index, shader) in translation.shaders.iter().enumerate() {
        // glslang takes the stage from the extension, and the user's name may look like a flag.
        let extension = shader.file.rsplit('.').next().unwrap_or_default();
        files.push(format!("program-{index}.{extension}"));
        std::fs::write(bench.folder.join(&files[index]), &shader.text)?;
    }
    let output = run(bench, &files)?;
    let message = String::from_utf8_lossy(&output.stdout).into_owned();
    Ok((!output.status.success()).then_some(Rejection { place: None, message }))
}

fn run(bench: &Workbench, files: &[String]) -> Result<std::process::Output> {
    let run = || bench.tools.run(Tool::Glslang, bench.folder, files);
    bench.trace.time("glslang", run).map_err(exit::broken_tool)
}

/// Writes each part after its dependencies for glslang, leaving out the bodies that have passed before.
fn write_stage(
    bench: &Workbench,
    translation: &Translation,
    stage: Stage,
) -> Result<Vec<Unchecked>> {
    let Translation { library, texts, .. } = translation;
    let mut unchecked = Vec::new();
    for (index, part) in library.parts.iter().enumerate() {
        // A part that comes first in another's shader is checked there.
        let is_covered = |other: &registry::Part| other.dependencies == [part.name.clone()];
        if library.parts.iter().any(is_covered) {
            continue;
        }
        let mut shader =
            DIALECT.preamble(stage == Stage::Vertex) + &library.extern_uniforms(DIALECT) + "\n";
        let included = library.with_dependencies(&[&part.name]);
        for (number, (other, text)) in library.parts.iter().zip(texts).enumerate() {
            if included.contains(&other) {
                write!(shader, "#line 1 {number}\n{text}")?;
            }
        }
        let outline = Outline::new(&shader);
        let key = bench.cache.key("bodies", [stage.name(), &outline.declarations()]);
        let (passed, mut digests) = (bench.cache.get::<BTreeSet<u64>>(&key), outline.digests());
        if passed.as_ref().is_some_and(|passed| digests.is_subset(passed)) {
            continue;
        }
        let passed = passed.unwrap_or_default();
        let (file, text) =
            (format!("part-{index}.{}", stage.extension()), outline.without(&passed));
        std::fs::write(bench.folder.join(&file), format!("{text}void main() {{}}\n"))?;
        // Each setting of the switches has its own versions of some bodies, so earlier ones are kept.
        if passed.len() < digests.len() + EARLIER_BODIES {
            digests.extend(passed);
        }
        unchecked.push(Unchecked { file, bytes: text.len(), key, passed: digests });
    }
    Ok(unchecked)
}

fn check_parts(bench: &Workbench, parts: &[Unchecked]) -> Result<Option<Rejection>> {
    let output = run(bench, &Vec::from_iter(parts.iter().map(|part| part.file.clone())))?;
    if output.status.success() {
        parts.iter().for_each(|part| bench.cache.put(&part.key, &part.passed));
        return Ok(None);
    }
    let parse = |text: &str| {
        let mut pieces = text.strip_prefix("ERROR: ")?.splitn(3, ':');
        let (part, line): (usize, usize) =
            (pieces.next()?.parse().ok()?, pieces.next()?.parse().ok()?);
        Some(Rejection { place: Some((part, line)), message: pieces.next()?.trim().to_owned() })
    };
    let said = String::from_utf8_lossy(&output.stdout);
    let unexplained = || exit::broken_tool(format!("glslang failed ({}): {said}", output.status));
    said.lines().find_map(parse).map(Some).ok_or_else(unexplained)
}
