//! The programs that a build is asked for, and what it tells the user about them.

use anyhow::Result;
use model::program::{Conventions, Program};
use partition::Linked;

use crate::exit::usage;
use crate::manifest::{self, Manifest};

/// The programs that the entry file names itself (`contained`), then the manifest's, then the
/// flags'. A later program replaces an earlier one of the same name.
pub(super) fn wanted(manifest: &Manifest, contained: &[Program]) -> Result<Vec<Program>> {
    let mut programs: Vec<Program> = Vec::new();
    for mut program in contained.iter().chain(&manifest.programs).cloned() {
        manifest::check_file_name(&program.name).map_err(usage)?;
        programs.retain(|earlier| earlier.name != program.name);
        if let Some(twin) = programs.iter().find(|it| it.name.eq_ignore_ascii_case(&program.name)) {
            let (first, second) = (&twin.name, &program.name);
            return Err(usage(format!(
                "the programs `{first}` and `{second}` would share a file on Windows and macOS"
            )));
        }
        if manifest.is_for_unity() {
            program.conventions = Conventions::Native;
        }
        programs.push(program);
    }
    Ok(programs)
}

pub(super) fn notes(manifest: &Manifest, linked: &Linked) -> String {
    let mut text = String::new();
    if let Some([vertex, pixel]) = &linked.obvious_pair {
        let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        let name = if manifest.name.chars().all(is_plain) { &manifest.name } else { "main" };
        text += &format!(
            "note: `{vertex}` and `{pixel}` are translated as plain functions. \
             To draw with them, pass `--program {name}={vertex},{pixel}`\n"
        );
    }
    // Only WebGL takes a flat value from the last vertex. Its stages are files of their own, with digests.
    let programs = linked.translation.library.programs.iter();
    let flat = programs.filter(|program| {
        program.conventions == Conventions::Direct3D
            && program.pixel.sha256.is_some()
            && program.varyings.iter().any(|varying| varying.flat)
    });
    let names: Vec<String> = flat.map(|program| format!("`{}`", program.name)).collect();
    if !names.is_empty() {
        text += &format!(
            "note: a value that is not interpolated comes from a triangle's first vertex in \
             Direct3D, and from its last in WebGL. Where they differ, draw {} with \
             WEBGL_provoking_vertex set to FIRST_VERTEX_CONVENTION_WEBGL\n",
            names.join(", ")
        );
    }
    text
}
