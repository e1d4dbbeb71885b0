//! CMake builds of local repositories that are shaped like SPIRV-Tools and its headers.

use std::process::Command;

use super::listed;
use crate::support::{Outcome, Project};

const BUILD: &str = r##"
cmake_minimum_required(VERSION 3.10)
project(tools NONE)
file(READ external/spirv-headers/grammar grammar)
foreach(tool spirv-val spirv-opt spirv-as)
  file(WRITE ${CMAKE_BINARY_DIR}/${tool}.sh "#!/bin/sh\necho ${tool} ${CMAKE_BUILD_TYPE} ${FLAVOUR} ${grammar}\n")
  add_custom_target(${tool} ${CMAKE_COMMAND} -E copy ${tool}.sh tools/${tool})
endforeach()
"##;

fn git(project: &Project, repository: &str, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.current_dir(project.path(repository))
        .env_clear()
        .env("PATH", std::env::var("PATH").unwrap());
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    Outcome::of(git.args(arguments.split(' '))).exits(0).stdout.trim().to_owned()
}

fn commit(project: &Project, repository: &str) -> String {
    for arguments in ["init", "add .", "commit --message=change"] {
        git(project, repository, arguments);
    }
    git(project, repository, "rev-parse HEAD")
}

/// The tools need the headers' second commit, and the tag is on the commit `tagged`, from 0 to 2.
fn repositories(tagged: usize) -> Project {
    let project = Project::new();
    let headers = ["old", "needed", "newer"].map(|grammar| {
        project.write("headers/grammar", grammar);
        commit(&project, "headers")
    });
    git(&project, "headers", &format!("tag sdk-1 {}", headers[tagged]));
    project.write("tools/CMakeLists.txt", BUILD);
    project.write(
        "tools/DEPS",
        format!("vars = {{\n  'spirv_headers_revision': '{}',\n}}", headers[1]),
    );
    commit(&project, "tools");
    git(&project, "tools", "tag sdk-1");
    let root = project.path("").display().to_string();
    let pins = format!(
        "[spirv-tools.upstream]\nkind = 'cmake'\nversion = '2030.1'\ntag = 'sdk-1'\n\
         repository = 'file://{root}tools'\nheaders = 'file://{root}headers'\n\
         options = ['FLAVOUR=plain']\ntargets = ['spirv-val', 'spirv-opt', 'spirv-as']\n"
    );
    project.write("pins.toml", pins);
    project
}

fn install(project: &Project, tool: &str) -> Outcome {
    Outcome::of(&mut project.tools("upstream", tool))
}

#[test]
fn one_build_at_the_tag_gives_every_tool_of_the_package() {
    let project = repositories(1);
    install(&project, "spirv-val").exits(0).says("Installing");
    let stdout = install(&project, "spirv-opt").exits(0).never_says("Installing").stdout;
    let (columns, path) = listed(&stdout);
    assert_eq!(columns, "spirv-opt 2030.1 upstream");
    assert_eq!(Outcome::of(&mut Command::new(path)).stdout, "spirv-opt Release plain needed\n");
}

#[test]
fn headers_that_lack_the_needed_commit_are_refused_before_the_build() {
    let project = repositories(0);
    install(&project, "spirv-opt")
        .exits(3)
        .says("SPIRV-Tools and SPIRV-Headers do not match")
        .never_says("building");
    assert_eq!(project.cached(), [""; 0]);
    install(&repositories(2), "spirv-opt").exits(0);
}

#[test]
fn a_failed_build_a_missing_tag_and_a_missing_repository_each_say_so() {
    let project = repositories(1);
    project.edit("pins.toml", "'spirv-as'", "'spirv-absent'");
    install(&project, "spirv-opt").exits(3).says("building failed").says("spirv-absent");
    project.edit("pins.toml", "sdk-1", "sdk-2");
    install(&project, "spirv-opt").exits(3).says("has no tag sdk-2");
    std::fs::remove_dir_all(project.path("tools")).unwrap();
    install(&project, "spirv-opt").exits(3).says("tools is unreachable");
    assert_eq!(project.cached(), [""; 0]);
}

#[test]
fn auto_builds_upstream_when_the_registry_fails() {
    let project = repositories(1);
    let conda = "[spirv-tools.registry]\nkind = 'conda'\nversion = '1'\nbuild = 'b'\nsha256 = ''\n";
    project.write("pins.toml", project.read("pins.toml") + conda);
    project.script("micromamba", "echo 'Download error (6)' >&2; exit 1");
    let outcome = Outcome::of(&mut project.tools("auto", "spirv-as")).exits(0);
    assert_eq!(
        listed(&outcome.says("trying 2030.1 from upstream").stdout).0,
        "spirv-as 2030.1 upstream"
    );
}
