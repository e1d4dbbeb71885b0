//! What a build says about kernels, and what a consumer's own kernel can use.

use model::MemoryAccess;
use runners::gpu::{Bound, Dispatch, Resource};
use runners::memory::{Memory, MemoryForm};

use super::Built;
use crate::support::Project;

const BUILD: [&str; 4] = ["wgsl", "out", "--entry", "lib.hlsl"];

#[test]
fn what_wgsl_cannot_do_is_refused_at_its_line() {
    let project = Project::with_library(
        "RWStructuredBuffer<uint64_t> Wide; RWStructuredBuffer<uint> Many[2]; RWTexture2D<uint> Image;
        struct Packed { uint low : 4; }; RWStructuredBuffer<Packed> Fields; RWTexture2D<float2> Flow;
        Texture2D Source; SamplerState Linear; RWStructuredBuffer<float4> Out;
        void wide() {
            InterlockedAdd(Wide[0], 1); }
        void many() {
            Many[0][0] = 1; }
        void image() {
            InterlockedAdd(Image[uint2(0, 0)], 1); }
        void fields() {
            Fields[0].low = 1; }
        void flow() { Flow[uint2(0, 0)] *= 2; }
        [numthreads(4, 1, 1)] void Implied(uint2 id : SV_GroupThreadID) { Out[0] = Source.Sample(Linear, id); }
        [numthreads(4, 1, 1)] void Given(float scale) { Out[0] = scale; }
        globallycoherent RWByteAddressBuffer Flags;
        [numthreads(4, 1, 1)] void Publish() { DeviceMemoryBarrier(); Flags.Store(0, 1); }
        void bare(ByteAddressBuffer raw) { Out[0] = raw.Load<float4x4>(0)[1]; }",
    );
    let outcome = project.run(&BUILD).exits(1);
    for (line, words) in [
        (5, "64-bit integers"),
        (7, "arrays of resources"),
        (9, "an atomic on a texture"),
        (11, "the bit field `low`"),
        (2, "both read and written"),
        (13, "samples without a level"),
        (14, "cannot be given `scale`"),
        (16, "other groups do not see"),
        (17, "from bytes in one order"),
    ] {
        let is_it =
            |error: &str| error.contains(words) && error.contains(&format!("lib.hlsl:{line}:"));
        assert!(outcome.own_words().split("error: ").any(is_it), "{words}:\n{}", outcome.said);
    }
    let with = |choice| project.run(&[&BUILD[..], &["--format", choice]].concat()).exits(2);
    with("Flwo=r32float").says("did you mean `Flow`");
    with("Flow=rgba9").says("none of WebGPU's storage formats");
}

const LARGE: &str = "
    struct Mote { float3 place; bool isLive; };
    StructuredBuffer<float> Unused;
    AppendStructuredBuffer<Mote> Motes;
    RWTexture2D<float4> Canvas;
    groupshared float3 near[1024 + 1];
    [numthreads(32, 16, 1)]
    void Large(uint2 at : SV_DispatchThreadID, uint lane : SV_GroupIndex)
    {
        near[lane] = WaveActiveSum(Canvas[at].rgb);
        Canvas[at] = 0;
        Mote mote = { near[lane], true };
        Motes.Append(mote);
    }";

#[test]
fn the_registry_and_the_build_say_what_a_kernel_needs() {
    let project = Project::with_library(LARGE);
    project
        .run(&BUILD)
        .exits(0)
        .says("maxComputeInvocationsPerWorkgroup: 512")
        .says("\"subgroups\"");
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let bound =
        |name, binding| serde_json::json!({ "wgsl_name": name, "group": 0, "binding": binding });
    let kernel = serde_json::json!([{
        "hlsl_name": "Large",
        "wgsl_name": "Large",
        "part": "lib",
        "workgroup_size": [32, 16, 1],
        "features": ["subgroups", "texture-formats-tier2"],
        "limits": { "maxComputeInvocationsPerWorkgroup": 512, "maxComputeWorkgroupStorageSize": 16400 },
        "bindings": [bound("Motes", 1), bound("Canvas", 2), bound("Motes_counter", 3)],
    }]);
    assert_eq!(registry["kernels"], kernel);
    let motes = &registry["uniforms"][0]["memory"];
    assert_eq!((&motes["stride"], &motes["numbers"][1]["offset"]), (&16.into(), &12.into()));

    project
        .run(&["glsl", "glsl", "--entry", "lib.hlsl"])
        .exits(1)
        .says("GLSL ES 3.00 has no kernels");
}

#[test]
fn a_consumers_kernel_calls_a_function_with_a_buffer_an_atomic_and_a_barrier() {
    let project = Project::with_library(
        "RWStructuredBuffer<uint> Totals;
        groupshared uint sum;
        void report(uint value, uint slot)
        {
            InterlockedAdd(sum, value);
            GroupMemoryBarrierWithGroupSync();
            Totals[slot] = sum;
        }
        void hasty(uint slot) { Totals[slot] = 0; }",
    );
    project.run(&[&BUILD[..], &["--relaxed", "hasty"]].concat()).exits(0);
    let library = Built::of(&project).code;
    assert!(library.contains("Totals[slot] = 0;"), "{library}");
    let own = "@compute @workgroup_size(4) fn own(@builtin(local_invocation_index) i: u32) { report(i, i); }";
    let memory =
        Memory { form: MemoryForm::Buffer, access: MemoryAccess::ReadWrite, words: vec![0; 2] };
    let totals = Bound { group: 0, binding: 0, resource: Resource::Memory(memory) };
    let dispatch = Dispatch { kernel: "own".to_owned(), groups: [1; 3], bindings: vec![0] };
    let mut device = crate::support::gpu();
    device.load_kernels(&(library + own)).unwrap().unwrap();
    assert_eq!(device.dispatch(&[totals], &[dispatch]).unwrap(), Ok(vec![vec![6, 6]]));
}
