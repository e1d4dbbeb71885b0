//! `verify` on translations.

mod alarms;
mod resources;
mod wgsl;

use serde_json::Value;

use crate::support::{Outcome, Project};

/// Runs `verify` with `--json`, and gives the report too.
pub fn verify(project: &Project, args: &[&str]) -> (Outcome, Results) {
    let outcome = project.run(&[&["verify", "--json", "results.json"], args].concat());
    assert!(project.path("results.json").exists(), "no results:\n{}", outcome.said);
    (outcome, Results(serde_json::from_str(&project.read("results.json")).unwrap()))
}

#[derive(Debug, PartialEq)]
pub struct Results(Value);

impl Results {
    pub fn all(&self) -> &[Value] {
        self.0["functions"].as_array().unwrap()
    }

    pub fn of(&self, name: &str) -> &Value {
        let found = self.all().iter().find(|function| function["hlsl_name"] == name);
        found.unwrap_or_else(|| panic!("{name} is not in {:#}", self.0))
    }

    pub fn with(&self, verdict: &str) -> Vec<&str> {
        let found = self.all().iter().filter(|function| function["verdict"] == verdict);
        found.map(|function| function["hlsl_name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn explains(&self, name: &str, verdict: &str, reason: &str) {
        let found = self.of(name);
        let detail = found["detail"].as_str().unwrap();
        assert!(found["verdict"] == verdict && detail.contains(reason), "{found:#}");
    }
}

pub const EVERY_TYPE: &str = r#"
#ifndef MAX_ITEMS
#define MAX_ITEMS 6
#endif
namespace shapes {
    enum Kind { Disc, Square };
    typedef float3 Point;
    struct Base { float size; };
    struct Shape : Base {
        Kind kind;
        Point corners[2];
        bool2 flags;
        float area() { return kind == Disc ? 3.14159 * size * size : size * size; }
        void grow(float by) { size += by; corners[1].y *= by; }
    };
    Point first(Shape s, Kind kind) { return s.kind == kind ? s.corners[0] : s.corners[1]; }
    Shape flipped(Shape s) { s.flags = !s.flags.yx; return s; }
}
float pick(half x) { return x + 1.0; }
float pick(float2 x) { return x.y; }
min16float3 coarse(min16float3 x, min16int n) { return sin(x) * n; }
float3x2 turned(float2x3 m, inout float4x4 big) { big[3] += big[0]; return transpose(m); }
int2x2 doubled(int2x2 m) { return m + m; }
float3 row(float1x3 m) { return m * 2.0; }
float cell(float grid[2][5], int i, uint j) { return grid[i][j]; }
void shift(inout float2 items[MAX_ITEMS], int count) { for (int i = 1; i < count; i++) items[i - 1] = items[i]; }
float scaled(float x, float by = 2.5, int plus = 3) { return x * by + plus; }
template <typename T> T square(T x) { return x * x; }
float squares(float x, int n) { return square(x) + square(n); }
static uint state = 7u;
uint next(uint step) { state = state * 5u + step; return state; }
void reseed(uint seed) { state ^= seed; }
float constant() { return 1.5; }
float main(float verify0_in) { return verify0_in; }
#define verify1_case 1
"#;

#[test]
fn mutants_are_planted_in_a_shader_files_pass() {
    let project = Project::new();
    project.write(
        "Sum.shader",
        "Shader \"Sum\" { SubShader { Pass {\nHLSLPROGRAM\n#pragma vertex vert\n#pragma fragment frag
         float sum(float a, float b) { return a + b; }
         float4 vert(float4 p : POSITION) : SV_Position { return p; }
         float4 frag(float4 p : SV_Position) : SV_Target { return sum(p.x, p.y); }\nENDHLSL\n} } }",
    );
    project
        .run(&["verify", "sum", "--entry", "Sum.shader", "--target", "glsl", "--mutants", "1"])
        .exits(0)
        .says("caught 1 of 1 mutants");
}

#[test]
fn every_kind_of_parameter_is_checked() {
    let project = Project::new();
    project.write("my lïb/lib.hlsl", format!("\u{feff}{}", EVERY_TYPE.replace('\n', "\r\n")));
    let (outcome, results) =
        verify(&project, &["--entry", "my lïb/lib.hlsl", "--capacity", "MAX_ITEMS"]);
    outcome.exits(0).says("0 differ, 0 unchecked");
    assert_eq!(results.all().len(), 20);
    assert_eq!(results.of("next")["compared"], 1024);
    assert_eq!(results.of("next")["glsl_signature"], "uint next(uint step)");
}

#[test]
fn what_hlsl_leaves_undefined_or_rounds_differently_raises_no_alarm() {
    let project = Project::with_library(
        "float4 shade(float l, float h, float m) { return lit(l, h, m); }
         void bump(inout float a, inout float b) { a += 1.0; b *= 2.0; }
         float shared_twice(float x) { bump(x, x); return x; }
         float same_element(int i, int j) { float a[2] = { 1, 2 }; bump(a[i], a[j]); return a[0]; }
         static float level = 1.0;
         float peek(inout float a) { a += 1.0; return level; }
         float through_global() { return peek(level); }
         float4 circle(float2 x) { float4 r; sincos(x, r.zx, r.yw); return r; }
         float4 parts(float2 x) { float4 r; r.xy = frexp(x, r.wz); return r; }
         uint4 rare(uint a, uint2 b, uint4 c, half4 d) { return msad4(a, b, c) + asuint(dst(d, d)); }
         float aces(float x) { const float h = 50000; return x * exp2(4 * log2(h) - 60); }
         float angle(float2 p) { return atan2(p.y, p.x); }
         float thirds(float x) { return floor(x / 3.0) + smoothstep(0.1, 0.9, x / 3.0); }
         int2 divided(int a, int b) { return int2(a / b, a % b); }
         bool hit(float t, out float3 at) { at.x = t; if (t < 0.5) return false; at = t; return true; }
         float wrapped(float x, int n) { return fmod(n, 0.05) + x % 0.1; }
         float select(float a, float b, bool second) { return second ? b : a; }
         export float chosen(float x) { return select(x, 2.0, x > 0.0); }
         float lane(float4 v, int i) { return v[i]; }
         float summed(float x, int n) { float s = 0.0; for (int i = 0; i < n; i++) s += x; return s; }
         float total(float a[8], int n) { float s = 0; int i = 0; do s += a[i]; while (++i < n); return s; }
         float tenth(float x) { return (x > 0.5) * 0.1; }
         uint digits(uint x) { uint n = 0; [unroll] while (x > 0) { x /= 10; n++; } return n; }
         float3 around(float3 p, float3 centre) { float3 offset = p - centre; return offset + centre; }
         float halved(float x) { while (x != 0.0 && x < 1.0) x *= 2.0; return x; }
         float noise(float2 p) { return frac(sin(dot(p, float2(12.9898, 78.233))) * 43758.5453); }",
    );
    verify(&project, &["--entry", "lib.hlsl"]).0.exits(0).says("0 differ, 0 unchecked");
}

#[test]
fn a_function_that_cannot_be_checked_says_why() {
    let project = Project::with_library(
        "float fine(float x) { return x; }
         float never(float x) { return sqrt(-1.0 - x * x); }
         float endless(float x) { while (x < 1e30) x = sin(x); return x; }
         float lanes(float x) { return WaveActiveSum(x); }
         float4 tint;
         float4 tinted(float4 c) { return c * tint; }
         void nothing(float x) {}",
    );
    let (outcome, results) = verify(&project, &["--entry", "lib.hlsl", "--keep-going"]);
    outcome.exits(0).says("unchecked: lib.hlsl:2: float never(float x)");
    assert_eq!(results.with("exact"), ["fine", "tinted"]);
    results.explains("never", "unchecked", "finite");
    results.explains("endless", "unchecked", "end their loops");
    results.explains("lanes", "unchecked", "not translated");
    results.explains("nothing", "unchecked", "no result");

    let only = |name| project.run(&["verify", name, "--entry", "lib.hlsl", "--keep-going"]);
    only("never").exits(1).says("nothing was checked").never_says("endless(");
    only("absent")
        .exits(1)
        .says("no function is selected: the filter `absent` matches no function");
}

#[test]
fn a_crash_on_the_way_through_dxil_costs_one_function() {
    // dxc fails on this `dst` for DXIL alone, and on `grid` once it is read. The converter unpacks through 8-bit integers, on which
    // SwiftShader aborts.
    let project = Project::with_library(
        "float before(float x) { return x; }
         int4 distance_of(int4 c) { return dst(c, c); }
         uint4 bytes(uint x) { return unpack_u8u32((uint8_t4_packed)x); }
         static float grid[2][1] = { (float[1])2, (float[1])1 };
         static float last;
         float after(float x) { last = x; return -x; }",
    );
    let (outcome, results) = verify(&project, &["--entry", "lib.hlsl"]);
    outcome.exits(0);
    results.explains("distance_of", "unchecked", "dxc cannot compile");
    results.explains("bytes", "unchecked", "crashed");
    assert_eq!(results.with("exact"), ["before", "after"]);
}

#[test]
fn an_overflow_comes_with_its_manifest_line_and_relaxed_code_is_excused() {
    let project = Project::with_library(
        "float root(float x) { return max(0.25, sqrt(x)); }
         uint hot(float x, uint n) { return (uint)max(0.25, sqrt(x)) / n + f32tof16(x); }
         uint calls_hot(float x) { return hot(x, 3); }
         float huge(float x) { float big = x * 1e30 * 1e30; return max(0.25, big - big * x); }
         float innocent(float x) { return max(x, 0.5); }",
    );
    let manifest = "name = 'lib'\nentry = 'lib.hlsl'\nexact = ['innocent']\nrelaxed = ['hot']";
    project.write("shaderport.toml", manifest);
    let (outcome, results) = verify(&project, &[]);
    outcome.exits(1).says("\nexact = [\"innocent\", \"huge\"]\n");
    assert_eq!(results.with("differs"), ["huge"]);
    results.explains("huge", "differs", "the cause is a NaN that reaches min, max");
    project.run(&["verify", "huge", "--exact", "huge"]).exits(0);
}

#[test]
fn the_manifest_gives_a_function_a_tolerance_whose_reason_is_shown() {
    let project = Project::with_library("float third(float x) { return x * 0.3333333; }");
    project.write("port.glsl", "float third(float x) { return x * 0.3333; }");
    let with = |tolerance: &str| {
        let head = "name = 'lib'\nentry = 'lib.hlsl'\n[verify.tolerances]";
        project.write("shaderport.toml", format!("{head}\n{tolerance}"));
        project.run(&["verify", "--against", "port.glsl", "--json", "results.json"])
    };
    with("third = { within = 1e-5, reason = 'four digits' }").exits(1).says("1e-5: four digits");
    with("third = { within = 2e-4, reason = 'four digits' }")
        .exits(0)
        .says("tolerated: lib.hlsl:1: float third")
        .says("2e-4: four digits")
        .says("0 exact, 1 close");
    assert!(project.read("results.json").contains("four digits"));
    with("thrid = { within = 1, reason = 'x' }").exits(2).says("`thrid`, which is not a function");
    with("third = { within = 1, reason = ' ' }").exits(2).says("needs a reason");
    with("third = { within = 0, reason = 'x' }").exits(2).says("above zero");
}

#[test]
fn the_manifest_gives_ranges() {
    let project = Project::with_library(
        "struct Band { float low; int steps; };
         float narrow(Band b) { return sqrt(b.low - 5000.0) + 1 / (b.steps / 700); }",
    );
    let with = |ranges: &str| {
        let head = "name = 'lib'\nentry = 'lib.hlsl'\n[verify]\nsamples = 200\n[verify.ranges]";
        project.write("shaderport.toml", format!("{head}\n{ranges}"));
        project.run(&["verify", "--json", "results.json"])
    };
    with("").exits(1).says("too few samples");
    with("narrow = { b = [5000, 6000.5] }\n'*' = { 'b.steps' = [0, 0] }").exits(0);
    assert!(project.read("results.json").contains("\"compared\": 200"));
    with("narow = { b = [0, 1] }").exits(2).says("`narow`, which is not a function");
    with("narrow = { 'b.lo' = [0, 1] }").exits(2).says("`b.lo` is not an input");
    with("narrow = { b = [1, 0] }").exits(2).says("the lesser first");
    with("narrow = { b = [0.2, 0.8] }").exits(2).says("holds no int");
}

#[test]
fn a_missing_browser_or_driver_is_a_broken_tool() {
    let project = Project::with_library("float same(float x) { return x; }");
    for (variable, value) in [
        ("SHADERPORT_BROWSER", "no-such-browser"),
        ("SHADERPORT_BROWSER", "false"),
        ("SHADERPORT_SWIFTSHADER", "./no-such-driver.so"),
    ] {
        Outcome::of(project.command(&["verify", "--entry", "lib.hlsl"]).env(variable, value))
            .exits(3)
            .says("the package `chromium`");
    }
}

#[test]
fn a_mutation_run_tells_caught_from_equivalent() {
    // `min` for `max` changes nothing here; `-` for `+` and 2 for 3 do.
    let project = Project::with_library("int f(int x) { return max(x, x) + 3; }");
    project
        .run(&["verify", "--entry", "lib.hlsl", "--mutants", "9"])
        .exits(0)
        .says("caught 2 of 2")
        .says("1 more change none");
}

#[test]
fn an_open_macro_gets_another_value() {
    // Only another `LOW` than 1 makes the product overflow, and so sends a NaN into `max`.
    let project = Project::with_library(
        "#ifndef LOW\n#define LOW 1.0\n#endif\n#ifndef TINT\n#define TINT float2(1, 0)\n#endif
         #ifndef OCTAVES\n#define OCTAVES 3\n#endif
         float root(float x) { float big = (LOW - 1) * x * 1e30 * 1e30; return max(0.25, big - big * x); }
         float2 summed(float x) { float2 sum = 0; for (int i = 0; i < OCTAVES; i++) sum += x * TINT; return sum; }",
    );
    let (_, results) = verify(&project, &["--entry", "lib.hlsl", "--macros", "keep"]);
    results.explains("root", "differs", "LOW=(");
    assert_eq!(results.with("exact"), ["summed"]);
}
