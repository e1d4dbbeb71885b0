//! `--only`.

use crate::support::{Outcome, Project};

fn project() -> Project {
    let project = Project::with_library(
        "#include \"used.hlsli\"
#include \"spare.hlsli\"
#ifndef COUNT
#define COUNT 4
#endif
#define UNUSED 7

// About the rest.

float first(float all[COUNT]) { return all[0]; }
double wide(double x) { return x; }
float narrowed(float x) { return wide(x); }
float indirect(float x) { return narrowed(x); }
namespace sdf { float ball(float x) { return tone((half)x); } float box(float x) { return x; } }
",
    );
    project.write("used.hlsli", "// Used licence.\nfloat tone(float x) { return x; }\nfloat tone(half x) { return 2 * x; }\n");
    project.write("spare.hlsli", "// Spare licence.\n\nfloat spare() { return 1; }\n");
    project
}

fn only(project: &Project, name: &str) -> Outcome {
    project.run(&["glsl", "out", "--entry", "lib.hlsl", "--capacity", "COUNT", "--only", name])
}

#[test]
fn what_is_written_has_the_whole_librarys_names_and_its_licences() {
    let project = project();
    only(&project, "sdf::b*").exits(0).says("Translated 3 of 3").never_says("wide");
    let text = project.read("out/lib.glsl");
    for kept in ["float tone_half(float x)", "float sdf_ball(", "float sdf_box(", "Used licence"] {
        assert!(text.contains(kept), "{kept} is not in\n{text}");
    }
    for dropped in ["float tone(", "Spare", "spare()", "COUNT", "UNUSED", "About the rest"] {
        assert!(!text.contains(dropped), "{dropped} is in\n{text}");
    }
    only(&project, "first").exits(0);
    assert!(project.read("out/lib.glsl").contains("#define COUNT 4"));
}

#[test]
fn a_refusal_counts_where_it_is_reached() {
    only(&project(), "indirect").exits(1).says("`indirect`: it calls `narrowed`").says("`double`");
}

#[test]
fn a_name_that_matches_nothing_is_an_error_with_a_suggestion() {
    only(&project(), "ball")
        .exits(2)
        .says("matches no function of this library; did you mean `sdf::ball`?");
}
