//! A case's GLSL, compiled by glslang as desktop GLSL 330 and for Vulkan.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use libtest_mimic::Failed;
use model::options::Language;
use runners::Runners;

use crate::build::Builds;
use crate::case::{Case, Due};
use crate::support::{Outcome, Project};

/// The cases that desktop GLSL 330 rejects for `packHalf2x16`, as `docs/reference/hosts.md` says.
const PACK_HALVES: [&str; 3] = ["half-bit-packing", "intrinsics-bits", "unpacked-half-is-mediump"];

static GLSLANG: LazyLock<String> = LazyLock::new(|| {
    let listed = Project::new().run(&["tools", "glslang"]).exits(0).stdout;
    // The path is the last column.
    listed.trim().rsplit("  ").next().unwrap().to_owned()
});

/// Compiles all cases in one run, since glslang takes a tenth of a second to set up this dialect.
pub fn check_desktop(cases: &[Arc<Builds>]) -> Result<(), Failed> {
    let (project, mut names) = (Project::new(), Vec::new());
    for builds in cases.iter().filter(|it| it.case.due(Language::Glsl) == Due::Translates) {
        let (case, Some(plain)) = (builds.case, builds.plain(Language::Glsl)?) else { continue };
        let text = shader(case, "330 core", host(case), &plain.text());
        project.write(&format!("{}.frag", case.name), text);
        names.push(case.name.as_str());
    }
    // glslang prints a file's name only before its errors, so a last file shows that it got through all.
    project.write("last.frag", "#version 330 core\n#error\n");
    let files = names.iter().chain(&["last"]).map(|name| format!("{name}.frag"));
    let said = Outcome::of(Command::new(&*GLSLANG).args(files).current_dir(project.path(""))).said;

    let mut rejected = BTreeMap::<&str, String>::new();
    let mut name = "";
    for line in said.lines() {
        match line.strip_suffix(".frag") {
            Some(file) => name = file,
            None if line.starts_with("ERROR") => *rejected.entry(name).or_default() += line,
            None => {}
        }
    }
    let is_as_listed = rejected.remove("last").is_some()
        && rejected.keys().eq(&PACK_HALVES)
        && rejected.values().all(|errors| errors.contains("packHalf2x16"));
    is_as_listed
        .then_some(())
        .ok_or(format!("expecting {PACK_HALVES:?}, glslang says:\n{said}").into())
}

/// glslang links all the files of one run for Vulkan, so each case has a run of its own.
pub fn check_vulkan(builds: &Builds, _: &Runners) -> Result<(), Failed> {
    let Some(plain) = builds.plain(Language::Glsl)? else { return Ok(()) };
    let (case, project) = (builds.case, builds.project());
    // Vulkan has no uniforms outside blocks, but for textures.
    let needs_variables = !plain.translation.library.uniforms.is_empty()
        && case.flags(Language::Glsl).all(|flag| flag != "--uniforms");
    let text = match needs_variables {
        true => {
            builds.with(Language::Glsl, "lib.hlsl", &["--uniforms=variables".to_owned()])?.text()
        }
        false => plain.text(),
    };
    project.write("host.frag", shader(case, "450", &host(case).replace("uniform ", ""), &text));
    let mut glslang = Command::new(&*GLSLANG);
    glslang.args(["-V", "--auto-map-bindings", "host.frag"]).current_dir(project.path(""));
    Outcome::of(&mut glslang).exits(0);
    Ok(())
}

/// The first call's `defines` may declare what the library leaves to its consumer.
fn host(case: &Case) -> &str {
    case.calls.first().map_or("", |call| &call.defines)
}

fn shader(case: &Case, version: &str, host: &str, library: &str) -> String {
    format!("#version {version}\n{host}\n{library}\n{}\nvoid main() {{}}\n", case.prelude)
}
