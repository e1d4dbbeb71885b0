//! Has glslang compile the parts, in both stages.

use std::fmt::Write;

use anyhow::Result;
use glsl::Outline;
use partition::Linked;
use rayon::prelude::*;

use super::Rejection;
use crate::exit;
use crate::pipeline::Job;
use crate::tools::Tool;

pub(super) fn rejection(job: &Job, linked: &Linked) -> Result<Option<Rejection>> {
    let stages = ["frag", "vert"].par_iter().map(|stage| first_rejection(job, linked, stage));
    Ok(stages.collect::<Result<Vec<_>>>()?.into_iter().flatten().next())
}

/// Compiles each part after its dependencies.
fn first_rejection(job: &Job, linked: &Linked, stage: &str) -> Result<Option<Rejection>> {
    let (library, texts) = (&linked.translation.library, &linked.translation.texts);
    let (mut files, mut records) = (Vec::new(), Vec::new());
    for (index, part) in library.parts.iter().enumerate() {
        // A part that comes first in another's shader is checked there.
        let is_covered = |other: &registry::Part| other.dependencies == [part.name.clone()];
        if library.parts.iter().any(is_covered) {
            continue;
        }
        let mut shader =
            String::from("#version 300 es\nprecision highp float;\nprecision highp int;\n");
        if stage == "vert" {
            writeln!(shader, "#define {}", glsl::VERTEX)?;
        }
        writeln!(shader, "{}", library.extern_uniforms())?;
        let included = library.with_dependencies(&[&part.name]);
        for (number, text) in texts
            .iter()
            .enumerate()
            .filter(|(number, _)| included.contains(&&library.parts[*number]))
        {
            write!(shader, "#line 1 {number}\n{text}")?;
        }
        files.push(format!("part-{index}.{stage}"));
        let outline = Outline::new(&shader);
        let key = job.cache.key("bodies", [stage, &outline.declarations()]);
        let passed: Vec<u64> = job.cache.get(&key).unwrap_or_default();
        let unchecked = outline.without(&passed);
        std::fs::write(job.folder.join(&files[files.len() - 1]), unchecked + "void main() {}\n")?;
        records.push((key, outline.digests()));
    }
    let output = job
        .trace
        .time("glslang", || job.tools.run(Tool::Glslang, job.folder, &files))
        .map_err(exit::broken_tool)?;
    if output.status.success() {
        records.iter().for_each(|(key, passed)| job.cache.put(key, passed));
        return Ok(None);
    }
    let parse = |text: &str| {
        let mut pieces = text.strip_prefix("ERROR: ")?.splitn(3, ':');
        let (part, line): (usize, usize) =
            (pieces.next()?.parse().ok()?, pieces.next()?.parse().ok()?);
        Some(Rejection {
            item: linked.item_at(part, line),
            message: pieces.next()?.trim().to_owned(),
        })
    };
    let said = String::from_utf8_lossy(&output.stdout);
    said.lines()
        .find_map(parse)
        .map(Some)
        .ok_or_else(|| exit::broken_tool(format!("glslang failed ({}): {said}", output.status)))
}
