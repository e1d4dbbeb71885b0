//! `init` writes a package that works at once.

use crate::support::{Outcome, Project};

const LIBRARY: &str = "\
#ifndef MAX_TAPS
#define MAX_TAPS 8
#endif
#ifndef ROUNDS
#define ROUNDS 3
#endif
#ifndef STEPS
#define STEPS 2
#endif
int step_at(int i) { int steps[STEPS]; steps[0] = 4; steps[1] = 9; return steps[i]; }
float total(float taps[MAX_TAPS]) { return taps[0] + taps[1]; }
float last(float rounds[ROUNDS]) { return rounds[ROUNDS - 1]; }
float3 tint(float3 colour, float amount) { return colour * amount; }
";

fn init(project: &Project) -> Outcome {
    project.run(&["init", "lib.hlsl"])
}

fn manifest(project: &Project) -> toml::Table {
    project.read("shaderport.toml").parse().unwrap()
}

#[test]
fn the_new_package_passes_every_command() {
    let project = Project::with_library(LIBRARY);
    init(&project).exits(0).says("4 of 4 functions translate").never_says("warning");
    assert!(project.read("probes.toml").contains("step_at(int(1));"));
    project.run(&["check"]).exits(0).says("5 passed, 0 failed");
    for command in ["glsl out", "glsl --bless", "glsl --check", "package out", "site out"] {
        project.run(&command.split(' ').collect::<Vec<_>>()).exits(0);
    }
    assert!(project.read("out/lib.glsl").contains("vec3 tint("));
}

#[test]
fn only_a_macro_that_can_be_a_capacity_is_suggested() {
    let project = Project::with_library(LIBRARY);
    init(&project)
        .exits(0)
        .says("MAX_TAPS could be a capacity")
        .never_says("ROUNDS")
        .never_says("STEPS");
    project.edit("shaderport.toml", "# capacities = [\"MAX_TAPS\"]", "capacities = [\"MAX_TAPS\"]");
    project.run(&["glsl", "out"]).exits(0);
    assert!(project.read("out/lib.glsl").contains("taps[MAX_TAPS]"));
}

#[test]
fn flags_and_awkward_paths_reach_the_manifest() {
    let project = Project::new();
    let entry = "\u{feff}#include \"scale.hlsl\"\r\nfloat f(float x) { return scale(x); }\r\n";
    project.write("my shaders/Été's.hlsl", entry);
    project.write("déjà vu/scale.hlsl", "float scale(float x) { return x * FACTOR; }");
    let flags = ["-I", "déjà vu", "-DFACTOR=(1 + 2)", "--hlsl-version=2018"];
    project.run(&[&["init", "my shaders/Été's.hlsl"][..], &flags].concat()).exits(0);
    let manifest = manifest(&project);
    assert_eq!(manifest["entry"].as_str(), Some("my shaders/Été's.hlsl"));
    assert_eq!(manifest["include-dirs"][0].as_str(), Some("déjà vu"));
    assert_eq!(manifest["defines"][0].as_str(), Some("FACTOR=(1 + 2)"));
    assert_eq!(manifest["hlsl-version"].as_integer(), Some(2018));
    project.run(&["check"]).exits(0);
}

#[test]
fn nothing_is_overwritten_now_or_by_a_later_bless() {
    for (existing, other) in
        [("shaderport.toml", "probes.toml"), ("probes.toml", "shaderport.toml")]
    {
        let project = Project::with_library(LIBRARY);
        project.write(existing, "mine");
        init(&project).exits(2).says(&format!("{existing} already exists"));
        assert_eq!((&*project.read(existing), project.path(other).exists()), ("mine", false));
    }
    let project = Project::with_library(LIBRARY);
    project.write("lib.glsl", "a port by hand");
    init(&project).exits(0);
    project.run(&["glsl", "--bless"]).exits(0);
    assert_eq!(project.read("lib.glsl"), "a port by hand");
    assert!(project.read("lib.generated.glsl").contains("vec3 tint("));
}

#[test]
fn a_library_outside_the_package_is_left_alone() {
    let (library, project) = (Project::with_library(LIBRARY), Project::new());
    project.run(&["init", library.path("lib.hlsl").to_str().unwrap()]).exits(0);
    project.run(&["glsl", "--bless"]).exits(0);
    assert!(project.read("lib.glsl").contains("vec3 tint("));
    assert_eq!(std::fs::read_dir(library.path("")).unwrap().count(), 1);
}

#[test]
fn a_library_in_hlsl_2018_gets_that_version() {
    let project =
        Project::with_library("float2 pick(float2 a, float2 b) { return a < b ? a : b; }");
    init(&project).exits(0).says("hlsl-version = 2018");
    assert!(!manifest(&project).contains_key("keep-going"));
    project.run(&["check"]).exits(0);
}

#[test]
fn what_cannot_be_translated_is_named_and_left_out() {
    let project = Project::with_library(
        "double wide(double x) { return x * x; }\nfloat slope(float x) { return ddx(x); }",
    );
    init(&project).exits(0).says("1 of 2 functions").says("leaves out wide (lib.hlsl:1)");
    assert_eq!(manifest(&project)["keep-going"].as_bool(), Some(true));
    assert!(!manifest(&project).contains_key("hlsl-version"));
    project.run(&["check"]).exits(0);
}

#[test]
fn a_library_that_cannot_be_read_leaves_no_package() {
    let project = Project::with_library("#include \"absent.hlsl\"");
    init(&project).exits(1).says("absent.hlsl").says("nothing was written");
    project.run(&["init", "other.hlsl"]).exits(2).says("other.hlsl");
    assert!(!project.path("shaderport.toml").exists() && !project.path("probes.toml").exists());
}

#[test]
fn git_is_told_once_to_ignore_target() {
    for (before, after) in [
        (None, "target/\n"),
        (Some("*.tmp\r\nbuild"), "*.tmp\r\nbuild\r\ntarget/\r\n"),
        (Some("target\n"), "target\n"),
    ] {
        let project = Project::with_library("float f() { return 1; }");
        before.inspect(|text| project.write(".gitignore", text));
        init(&project).exits(0);
        assert_eq!(project.read(".gitignore"), after);
    }
}

#[test]
fn every_flag_is_recorded() {
    let project = Project::with_library(
        "#include \"pkg/a.hlsl\"\nfloat f(float x) { return a(x) * host(); }\nfloat g() { return 1; }\n",
    );
    project.write("vendor/a.hlsl", "float a(float x) { return x; }");
    project.write("host.hlsl", "float host() { return 2; }");
    let flags = "--include-map pkg=vendor --prelude host.hlsl --only f --prefix my_ --rename f=first \
                 --exact f --uniforms variables --matrices rows";
    let arguments = ["init", "lib.hlsl"].into_iter().chain(flags.split_whitespace());
    project.run(&arguments.collect::<Vec<_>>()).exits(0);
    let expected = toml::toml! {
        include-map = { pkg = "vendor" }
        prelude = "host.hlsl"
        only = ["f"]
        prefix = "my_"
        rename = { f = "first" }
        exact = ["f"]
        uniforms = "variables"
        matrices = "rows"
        format = 2
    };
    let manifest = manifest(&project);
    for (key, value) in &expected {
        assert_eq!(manifest.get(key), Some(value), "{key}");
    }
    project.run(&["check"]).exits(0);
}
