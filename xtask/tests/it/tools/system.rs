//! The source `system`.

use super::listed;
use crate::support::{Outcome, Project};

fn find(project: &Project, tool: &str) -> Outcome {
    Outcome::of(project.tools("system", tool).env("PATH", project.path("bin")))
}

#[test]
fn a_program_is_asked_for_its_version_again_only_after_it_changes() {
    let project = Project::new();
    project.script("spirv-opt", "echo >> starts; echo 'SPIRV-Tools v2025.3 v2025.3-0-g33e0256'");
    for _ in 0..2 {
        let stdout = find(&project, "spirv-opt").exits(0).stdout;
        assert_eq!(listed(&stdout).0, "spirv-opt 2025.3 system");
        assert_eq!(project.read("starts"), "\n");
    }
    project.edit("bin/spirv-opt", "2025.3", "2025.10");
    find(&project, "spirv-opt").exits(0).says("2025.10");
}

#[test]
fn a_missing_old_or_broken_program_is_named() {
    let project = Project::new();
    find(&project, "spirv-val").exits(3).says("spirv-val is not on the PATH: install spirv-tools");
    project.script("dxc", "echo 'libdxcompiler.so: 1.7(dev;3759-8c9d92be)'");
    find(&project, "dxc").exits(3).says("is version 1.7, but dxc must be 1.8 or newer");
    project.script("dxc", "echo 'libdxcompiler.so: 1.10(dev;1-00000000)'");
    find(&project, "dxc").exits(0);
    project.script("dxc", "echo 'no library' >&2; exit 127");
    find(&project, "dxc").exits(3).says("no library");
}

#[test]
fn glslang_s_old_name_and_a_spirv_cross_with_no_version_are_accepted() {
    let project = Project::new();
    project.script("glslangValidator", "echo 'Glslang Version: 11:12.0.0'");
    assert_eq!(listed(&find(&project, "glslang").exits(0).stdout).0, "glslang 12.0.0 system");
    project.script("spirv-cross", "echo 'Git revision unknown.' >&2");
    let stdout = find(&project, "spirv-cross").exits(0).stdout;
    assert_eq!(listed(&stdout).0, "spirv-cross unknown system");
}

#[test]
fn one_tool_can_come_from_elsewhere_than_the_rest() {
    let project = Project::new();
    project.script("dxc", "echo 'libdxcompiler.so: 1.10(dev;1-00000000)'");
    for source in ["system".into(), project.path("bin/dxc"), project.path("bin"), project.path("")]
    {
        let mut command = project.command(&["tools", "dxc", "glslang"]);
        command.env("GLSL_TOOLS_SOURCE_DXC", source);
        let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
        let stdout = Outcome::of(command.env("PATH", path)).exits(0).stdout;
        assert_eq!(listed(&stdout).0, "dxc 1.10 system");
        assert!(stdout.ends_with(&project.run(&["tools", "-q", "glslang"]).stdout), "{stdout}");
    }
    Outcome::of(project.tools("auto", "dxc").env("GLSL_TOOLS_SOURCE_DXC", "/nowhere"))
        .exits(3)
        .says("there is no dxc at /nowhere");
}

#[test]
fn the_vulkan_sdk_s_tools_serve_unless_they_are_old_or_a_source_is_chosen() {
    let project = Project::new();
    project.script("spirv-opt", "echo 'SPIRV-Tools v2025.3 v2025.3-0-g33e0256'");
    let with_sdk = |source| {
        let mut command = project.tools(source, "spirv-opt");
        Outcome::of(command.env("VULKAN_SDK", project.path("")).env("PATH", ""))
    };
    for source in ["auto", "system"] {
        assert_eq!(listed(&with_sdk(source).exits(0).stdout).0, "spirv-opt 2025.3 system");
    }
    with_sdk("registry").exits(3).says("cannot install spirv-tools");
    project.edit("bin/spirv-opt", "2025.3", "2019.10");
    with_sdk("auto").exits(3).says("cannot install spirv-tools");
}
