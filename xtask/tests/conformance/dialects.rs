//! A case's GLSL, compiled by glslang as desktop GLSL 330 and for Vulkan.

use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::Failed;
use model::options::Language;
use runners::Runners;

use crate::build::Builds;
use crate::support::{Outcome, Project};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    Desktop,
    Vulkan,
}

/// What `docs/reference/hosts.md` lists: each case that must fail, and the name that glslang objects to.
const EXCEPTIONS: &[(&str, Dialect, &str)] = &[
    ("exact-edges", Dialect::Desktop, "packHalf2x16"),
    ("half-bit-packing", Dialect::Desktop, "packHalf2x16"),
    ("intrinsics-bits", Dialect::Desktop, "packHalf2x16"),
    ("unpacked-half-is-mediump", Dialect::Desktop, "packHalf2x16"),
];

static GLSLANG: LazyLock<String> = LazyLock::new(|| {
    let listed = Project::new().run(&["tools", "glslang"]).exits(0).stdout;
    // The path is the last column.
    listed.trim().rsplit("  ").next().unwrap().to_owned()
});

pub fn check(builds: &Builds, _: &Runners) -> Result<(), Failed> {
    let Some(plain) = builds.plain(Language::Glsl)? else { return Ok(()) };
    let case = builds.case;
    let host = case.calls.first().map_or("", |call| &call.defines);
    compile(builds, &plain.text(), Dialect::Desktop, host)?;
    // Vulkan has no uniforms outside blocks, but for textures.
    let needs_variables = !plain.translation.library.uniforms.is_empty()
        && case.flags(Language::Glsl).all(|flag| flag != "--uniforms");
    let text = match needs_variables {
        true => {
            builds.with(Language::Glsl, "lib.hlsl", &["--uniforms=variables".to_owned()])?.text()
        }
        false => plain.text(),
    };
    compile(builds, &text, Dialect::Vulkan, &host.replace("uniform ", ""))
}

fn compile(builds: &Builds, library: &str, dialect: Dialect, host: &str) -> Result<(), Failed> {
    let (case, project) = (builds.case, builds.project());
    let (version, flags) = match dialect {
        Dialect::Desktop => ("330 core", &[][..]),
        Dialect::Vulkan => ("450", &["-V", "--auto-map-bindings"][..]),
    };
    project.write(
        "host.frag",
        format!("#version {version}\n{host}\n{library}\n{}\nvoid main() {{}}\n", case.prelude),
    );
    let outcome = Outcome::of(
        Command::new(&*GLSLANG).args(flags).arg("host.frag").current_dir(project.path("")),
    );
    let exception = EXCEPTIONS.iter().find(|(name, its, _)| *name == case.name && *its == dialect);
    match (outcome.status, exception) {
        (Some(0), None) => Ok(()),
        (Some(1..), Some((.., cause))) if outcome.said.contains(cause) => Ok(()),
        _ => {
            Err(format!("as {dialect:?}, expecting {exception:?}, glslang says:\n{}", outcome.said)
                .into())
        }
    }
}
