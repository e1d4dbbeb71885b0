//! `verify` on kernels: it passes what is right, catches what is wrong, and blames no race on the port.

use crate::support::Project;

const KERNELS: &str = "
StructuredBuffer<float3> Pushes; StructuredBuffer<uint> Keys;
RWStructuredBuffer<float> Lengths; RWStructuredBuffer<uint> Marks, Sums, Bins;
AppendStructuredBuffer<uint> Odd;
groupshared uint near[64];
[numthreads(64, 1, 1)] void Stride(uint i : SV_DispatchThreadID) { Lengths[i] = Pushes[i].y; }
[numthreads(64, 1, 1)] void Bounds(uint i : SV_DispatchThreadID) { Marks[i] = i; }
[numthreads(64, 1, 1)] void Atomic(uint i : SV_DispatchThreadID) { InterlockedAdd(Bins[Keys[i] % 4], 1); }
[numthreads(64, 1, 1)] void Barrier(uint i : SV_DispatchThreadID, uint lane : SV_GroupIndex)
{
    near[lane] = Keys[i];
    GroupMemoryBarrierWithGroupSync();
    Sums[i] = near[63 - lane];
}
[numthreads(64, 1, 1)] void Gather(uint i : SV_DispatchThreadID) { if (i % 2) Odd.Append(i); }
[numthreads(64, 1, 1)] void Race(uint i : SV_DispatchThreadID) { Sums[0] = Sums[0] * 3 + i; }
[numthreads(32, 16, 1)] void Wide(uint lane : SV_GroupIndex) { Marks[lane] = lane; }
";

/// Runs `verify`, and returns each function's name, verdict and detail as one line.
fn findings(project: &Project, flags: &[&str], status: i32) -> String {
    project.run(&[&["verify", "--json", "report.json"], flags].concat()).exits(status);
    let report: serde_json::Value = serde_json::from_str(&project.read("report.json")).unwrap();
    let line = |it: &serde_json::Value| {
        ["hlsl_name", "verdict", "detail"].map(|key| it[key].as_str().unwrap()).join(" ") + "\n"
    };
    report["functions"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn assert_has(findings: &str, start: &str, words: &str) {
    let is_it = |line: &str| line.starts_with(start) && line.contains(words);
    assert!(findings.lines().any(is_it), "no `{start}` with `{words}` in:\n{findings}");
}

#[test]
fn what_depends_on_the_threads_order_is_a_set_or_unchecked() {
    let found = findings(&Project::with_library(KERNELS), &["--entry", "lib.hlsl"], 0);
    for name in ["Stride", "Bounds", "Atomic", "Barrier"] {
        assert_has(&found, &format!("{name} exact"), "in 12 dispatches");
    }
    assert_has(&found, "Gather exact", "`Odd` is compared as a set");
    assert_has(&found, "Race unchecked", "depends on the threads' order");
    // SwiftShader's groups have at most 256 threads.
    assert_has(&found, "Wide exact", "run by naga");
}

#[test]
fn a_fault_in_a_stride_a_bounds_check_an_atomic_and_a_barrier_is_caught() {
    let project = Project::with_library(KERNELS);
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0);
    let faults = [
        ("Stride", "array<array<f32, 3>>", "array<vec3f>"),
        ("Bounds", "if index < arrayLength(&Marks)", "if true"),
        ("Atomic", "atomicAdd(&Bins[index], value)", "atomicMax(&Bins[index], value)"),
        ("Barrier", "workgroupBarrier();", ""),
    ];
    faults.iter().for_each(|(_, right, wrong)| project.edit("out/lib.wgsl", right, wrong));
    let found = findings(&project, &["--entry", "lib.hlsl", "--against", "out/lib.wgsl"], 1);
    faults
        .iter()
        .for_each(|(name, ..)| assert_has(&found, &format!("{name} differs"), "words differ"));
    assert_has(&found, "Gather exact", "");
}

#[test]
fn the_manifest_sets_the_groups_the_sizes_and_the_inputs() {
    let project = Project::with_library(
        "RWStructuredBuffer<uint> Marks; uint mode;
        [numthreads(4, 1, 1)] void Mark(uint i : SV_DispatchThreadID) { if (mode == 777) Marks[i] = i; }",
    );
    assert_has(
        &findings(&project, &["--entry", "lib.hlsl"], 1),
        "Mark unchecked",
        "writes nothing",
    );

    project.write(
        "shaderport.toml",
        "format = 2\nname = 'marks'\nentry = 'lib.hlsl'\n[verify.ranges]\nMark = { mode = 777 }\n\
         [verify.kernels.Mark]\ngroups = 5\nsizes = { Marks = 18 }\n",
    );
    assert_has(&findings(&project, &[], 0), "Mark exact", &format!("on {} words", 12 * 18));
    project.edit("shaderport.toml", "Marks = 18", "Makrs = 18");
    project.run(&["verify"]).exits(2).says("`Makrs` is no buffer or writable texture of `Mark`");
}

/// Those cases have expected bytes of their own, so they show that the reference is right too.
#[test]
fn the_reference_leaves_what_the_cases_do() {
    for case in [
        "append",
        "atomics",
        "byte-address",
        "cbuffer-bytes",
        "counters",
        "matrix-elements",
        "methods-in-place",
        "nested-layout",
        "out-of-range",
        "reduce",
        "stored-values",
        "update-texture",
        "waves",
    ] {
        let project = Project::copy_of(&format!("xtask/tests/stages/kernel-{case}"));
        project.run(&["verify", "--entry", "lib.hlsl"]).exits(0).says("0 differ, 0 unchecked");
    }
}

#[test]
fn a_thread_that_leaves_a_loop_early_keeps_its_values() {
    let project = Project::with_library(
        "StructuredBuffer<int> Nodes; RWStructuredBuffer<uint> Sums;
        [numthreads(4, 1, 1)] void Walk(uint id : SV_DispatchThreadID) {
            uint sum = 0; int left = 1;
            for (int i = 0; and(i < 8, left > 0); i++) { int node = Nodes[id]; left += 2 * (node & 1) - 1; sum += node + 100; }
            Sums[id] = sum;
        }
        [numthreads(4, 1, 1)] void Waterfall(uint id : SV_DispatchThreadID) {
            for (;;) { uint first = WaveReadLaneFirst(id); if (first == id) { Sums[id] = first; break; } }
        }",
    );
    project.run(&["verify", "--entry", "lib.hlsl"]).exits(0).says("2 exact");
}

#[test]
fn a_kernel_may_have_a_loose_uniform_that_is_an_enum() {
    let project = Project::with_library(
        "enum Mode { Add, Scale }; Mode mode; RWStructuredBuffer<uint> Marks;
        [numthreads(4, 1, 1)] void Mark(uint i : SV_DispatchThreadID) { Marks[i] = mode == Add ? i + 2 : i * 3; }",
    );
    assert_has(&findings(&project, &["--entry", "lib.hlsl"], 0), "Mark exact", "");
}

/// The port appends the same elements from other threads, as another order of threads would.
#[test]
fn which_elements_a_full_append_buffer_drops_is_no_difference() {
    let project = Project::with_library(
        "AppendStructuredBuffer<uint> Kept;
        [numthreads(12, 1, 1)] void Keep(uint i : SV_DispatchThreadID) { Kept.Append(i % 3 == 0); }",
    );
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0);
    let against = ["--entry", "lib.hlsl", "--against", "out/lib.wgsl"];
    project.edit("out/lib.wgsl", "i % 3 == 0", "i % 12 < 4");
    assert_has(&findings(&project, &against, 0), "Keep exact", "compared as a set");
    project.edit("out/lib.wgsl", "i % 12 < 4", "i % 12 < 5");
    assert_has(&findings(&project, &against, 1), "Keep differs", "words differ");
}
