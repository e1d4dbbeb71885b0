//! The browser driver that the other tests and `verify` rely on.

use std::time::Duration;

use model::program::Stage;
use runners::gpu::{self, Bound, Gpu, Resource, Sampler, Shape, Texel, Texture};
use runners::{Browser, Error, Gl, PRECISION, ROW};

use crate::inspect::InspectPage;
use crate::support::Project;
use crate::support::evaluate::{EvaluateGlsl, EvaluateWgsl, Expression};

fn value(gl: &mut Gl, library: &str, glsl: &str) -> [f32; 4] {
    gl.evaluate(library, Expression { glsl, ..Expression::default() }).unwrap().unwrap()
}

#[test]
fn shaders_compile_and_run() {
    let mut gl = Gl::start().unwrap();
    let derivative = format!("{PRECISION}float f(float x) {{ return dFdx(x); }} void main() {{}}");
    assert_eq!(gl.compile(Stage::Pixel, &derivative).unwrap(), Ok(()));
    assert!(gl.compile(Stage::Vertex, &derivative).unwrap().unwrap_err().contains("dFdx"));

    let scaled = "// é\nfloat scaled(float x) { return K * x; }";
    let call = Expression {
        defines: "#define K 2.0",
        setup: "float a = 1.5;",
        glsl: "vec2(scaled(a), 7)",
    };
    assert_eq!(gl.evaluate(scaled, call).unwrap(), Ok([3.0, 7.0, 0.0, 0.0]));
    assert!(gl.evaluate("float a__b;", call).unwrap().unwrap_err().contains("a__b"));

    let samplers = "uniform highp sampler2D ramp, unbound; uniform highp sampler2DArray ramps;";
    assert_eq!(value(&mut gl, samplers, "texelFetch(ramp, ivec2(3, 1), 1)"), [3.0, 1.0, 0.0, 11.0]);
    let both = "texelFetch(ramps, ivec3(7, 3, 2), 0) + texture(unbound, vec2(0))";
    assert_eq!(value(&mut gl, samplers, both), [7.0, 3.0, 2.0, 11.0]);

    let doubling = format!(
        "{PRECISION}uniform highp usampler2D words; out uvec4 result;
         void main() {{ result = uvec4(2u * texelFetch(words, ivec2(gl_FragCoord), 0).x); }}"
    );
    gl.load(&doubling).unwrap().unwrap();
    let input: Vec<u32> = (0..2 * ROW as u32 + 5).collect();
    let doubled: Vec<u32> = input.iter().flat_map(|word| [2 * word; 4]).collect();
    assert_eq!(gl.run(&input, input.len()).unwrap(), doubled);
}

#[test]
fn wgsl_compiles_and_runs() {
    let mut gpu = Gpu::start().unwrap();
    assert_eq!(gpu.compile("// é\nfn f() {}").unwrap(), Ok(()));
    assert!(gpu.compile("\nfn f() { g(); }").unwrap().unwrap_err().starts_with("2:10: error"));

    let doubling = format!(
        "{} words: array<u32>;
         @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {{
             return vec4(2 * words[u32(at.y) * {ROW} + u32(at.x)]);
         }}",
        gpu::INPUT
    );
    gpu.load(&doubling, &[]).unwrap().unwrap();
    let input: Vec<u32> = (0..2 * ROW as u32 + 5).collect();
    let doubled: Vec<u32> = input.iter().flat_map(|word| [2 * word; 4]).collect();
    assert_eq!(gpu.run(&input, input.len()).unwrap(), doubled);
}

#[test]
fn wgsl_reads_what_is_bound() {
    let counting = |from: u16, count: u16| (from..from + count).map(|n| f32::from(n).to_bits());
    let eighths = (0..8u8).map(|n| (f32::from(n) / 8.0).to_bits()).collect();
    let levels = vec![counting(0, 16).collect(), counting(100, 4).collect()];
    let resources = [
        Resource::Uniforms(counting(5, 4).collect()),
        Resource::Texture(Texture {
            is_line: false,
            shape: Shape::Flat,
            texel: Texel::Float,
            size: [2, 2, 1],
            levels,
        }),
        Resource::Sampler(Sampler { is_linear: true, ..Sampler::default() }),
        Resource::Texture(Texture {
            is_line: false,
            shape: Shape::Layers,
            texel: Texel::Depth,
            size: [2, 2, 2],
            levels: vec![eighths],
        }),
    ];
    let bindings: Vec<Bound> = (0..)
        .zip(resources)
        .map(|(binding, resource)| Bound { group: 2, binding, resource })
        .collect();
    let library = "@group(2) @binding(0) var<uniform> numbers: vec4f;
                   @group(2) @binding(1) var image: texture_2d<f32>;
                   @group(2) @binding(2) var linear: sampler;
                   @group(2) @binding(3) var depths: texture_depth_2d_array;";
    let all = "vec4(numbers.y, textureSample(image, linear, vec2(0.5)).x,
                    textureLoad(image, vec2(0), 1).z, textureLoad(depths, vec2(1, 0), 1, 0))";
    let mut gpu = Gpu::start().unwrap();
    assert_eq!(gpu.evaluate(library, "", all, &bindings).unwrap(), Ok([6.0, 6.0, 102.0, 0.625]));
    gpu.set_uniforms(2, 0, &[0, 77]).unwrap();
    assert_eq!(gpu.run(&[0], 1).unwrap()[0], 77);
    assert!(gpu.evaluate(library, "", all, &bindings[1..]).unwrap().is_err());
}

#[test]
fn an_endless_shader_costs_one_call() {
    let mut gl = Gl::start().unwrap();
    gl.set_limit(Duration::from_secs(2));
    let setup = "float x = 1.0; while (x > shaderport_zero) x = abs(sin(x)) + 1.0;";
    let endless = gl.evaluate("", Expression { setup, glsl: "x", defines: "" });
    assert!(matches!(endless, Err(Error::TimedOut(_))), "{endless:?}");
    gl.set_limit(Duration::from_secs(120));
    assert_eq!(value(&mut gl, "", "4.0")[0], 4.0);
}

#[test]
fn a_page_can_be_inspected() {
    let project = Project::new();
    let name = "a pagé #1.html";
    project.write(name, "<title>Hi</title><script>console.error('one', 2); missing()</script>");
    let mut browser = Browser::launch().unwrap();
    browser.open(&project.path(name)).unwrap();
    assert_eq!(browser.evaluate("Promise.resolve(document.title)").unwrap(), "Hi");
    assert!(browser.evaluate("nothing").unwrap_err().to_string().contains("ReferenceError"));
    let errors = browser.console_errors().unwrap();
    assert!(
        errors.len() == 2 && errors[0] == "one 2" && errors[1].contains("missing"),
        "{errors:?}"
    );

    browser.set_viewport(320, 200).unwrap();
    assert_eq!(browser.evaluate("`${innerWidth}x${innerHeight}`").unwrap(), "320x200");
}
