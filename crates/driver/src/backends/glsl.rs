//! GLSL, which glslang checks in both stages.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use glsl::{DIALECT, Outline};
use rayon::prelude::*;
use registry::Translation;

use super::{Backend, Compiler, Rejection, Workbench};
use crate::exit;
use crate::tools::Tool;

/// Roughly how many function bodies are still remembered as having passed after a shader has lost them.
const EARLIER_BODIES: usize = 1024;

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

fn check(bench: &Workbench, translation: &Translation) -> Result<Option<Rejection>> {
    let stages = ["frag", "vert"].par_iter().map(|stage| check_stage(bench, translation, stage));
    match stages.collect::<Result<Vec<_>>>()?.into_iter().flatten().next() {
        None if !translation.shaders.is_empty() => check_programs(bench, translation),
        rejection => Ok(rejection),
    }
}

/// The parts have passed, so an error here is in no declaration of the library.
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

/// Compiles each part after its dependencies.
fn check_stage(
    bench: &Workbench,
    translation: &Translation,
    stage: &str,
) -> Result<Option<Rejection>> {
    let Translation { library, texts, .. } = translation;
    let (mut files, mut records) = (Vec::new(), Vec::new());
    for (index, part) in library.parts.iter().enumerate() {
        // A part that comes first in another's shader is checked there.
        let is_covered = |other: &registry::Part| other.dependencies == [part.name.clone()];
        if library.parts.iter().any(is_covered) {
            continue;
        }
        let mut shader =
            DIALECT.preamble(stage == "vert") + &library.extern_uniforms(DIALECT) + "\n";
        let included = library.with_dependencies(&[&part.name]);
        for (number, (other, text)) in library.parts.iter().zip(texts).enumerate() {
            if included.contains(&other) {
                write!(shader, "#line 1 {number}\n{text}")?;
            }
        }
        let outline = Outline::new(&shader);
        let key = bench.cache.key("bodies", [stage, &outline.declarations()]);
        let (passed, mut digests) = (bench.cache.get::<BTreeSet<u64>>(&key), outline.digests());
        if passed.as_ref().is_some_and(|passed| digests.is_subset(passed)) {
            continue;
        }
        let passed = passed.unwrap_or_default();
        files.push(format!("part-{index}.{stage}"));
        let unchecked = outline.without(&passed) + "void main() {}\n";
        std::fs::write(bench.folder.join(&files[files.len() - 1]), unchecked)?;
        // Each setting of the switches has its own versions of some bodies, so earlier ones are kept.
        if passed.len() < digests.len() + EARLIER_BODIES {
            digests.extend(passed);
        }
        records.push((key, digests));
    }
    if files.is_empty() {
        return Ok(None);
    }
    let output = run(bench, &files)?;
    if output.status.success() {
        records.iter().for_each(|(key, passed)| bench.cache.put(key, passed));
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
