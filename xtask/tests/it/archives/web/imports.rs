//! Single functions from the npm archive.

use model::program::Stage;
use runners::{Gl, PRECISION};
use toolchain::{Settings, Tool};

use super::App;
use crate::support::evaluate::{EvaluateGlsl, Expression};
use crate::support::{self, Outcome};

pub const SHARING: &str = "\
// The side of a tile.
static const float UNIT = 0.25;
struct Box { float side; /* In tiles. */ };
float last(float x);
// Scales to the grid.
float scaled(float x, float more = 0) { return x * UNIT + more; /* No clamp. */ }
float2 scaled(float2 v) { return fmod(v, 3.0) * UNIT; }
float area(Box box) { return scaled(box.side * box.side) + last(0); }
float edge(Box box) { return scaled(4 * box.side); }
float last(float x) { return x; }
float unused(float x) { return x; }
float await(float x) { return -x; }
";

/// The exports of `functions` with these names, in the order given.
fn imported(app: &App, library: &str, names: &[&str]) -> String {
    app.node(&format!(
        "import * as all from '{library}/functions';
        process.stdout.write({names:?}.map((name) => all[name]).join(''));"
    ))
}

#[track_caller]
fn value_of(gl: &mut Gl, library: &str, glsl: &str) -> [f32; 4] {
    gl.evaluate(library, Expression { glsl, ..Expression::default() }).unwrap().unwrap()
}

#[test]
fn imports_that_share_a_callee_a_struct_and_a_constant_compile_together() {
    let (app, gl) = (App::new(), &mut support::gl());
    app.install("tiles", SHARING, "");
    let call = "vec4(area(Box(6.0)), edge(Box(6.0)), scaled(vec2(8.0)).x, await(1.0))";
    for names in [["area", "edge", "scaled", "await"], ["await", "scaled", "edge", "area"]] {
        assert_eq!(value_of(gl, &imported(&app, "tiles", &names), call), [9.0, 6.0, 0.5, -1.0]);
    }
    let edge = imported(&app, "tiles", &["edge"]);
    assert_eq!(value_of(gl, &edge, "edge(Box(2.0))")[0], 2.0);
    for unwanted in ["area", "last", "vec2", "//", "/*"] {
        assert!(!edge.contains(unwanted), "{unwanted} is in:\n{edge}");
    }

    let typed = "import { edge, await as negated } from 'tiles/functions';
        const texts: string[] = [edge, negated];
        // @ts-expect-error
        const wrong: number = edge;";
    app.write("typed.ts", typed);
    let options = "--strict --noEmit --skipDefaultLibCheck --lib es5 --typeRoots none --module node16 typed.ts";
    let tsc = toolchain::ensure(&Settings::from_env().unwrap(), Tool::Tsc).unwrap();
    Outcome::of(tsc.command(options.split(' ')).current_dir(app.path(""))).exits(0);
}

#[test]
fn two_libraries_never_share_a_static_that_they_spell_alike() {
    let app = App::new();
    app.install("one", "static float n = 0;\nfloat first() { return ++n; }", "");
    app.install("two", "static float n = 0;\nfloat second() { return ++n; }", "");
    let both = imported(&app, "one", &["first"]) + &imported(&app, "two", &["second"]);
    let sum = Expression { glsl: "first() + second()", ..Expression::default() };
    let log = support::gl().evaluate(&both, sum).unwrap().unwrap_err();
    assert!(log.contains("'n' : redefinition"), "{log}");
}

#[test]
fn vite_keeps_three_functions_of_a_large_library_and_they_draw() {
    let app = App::new();
    app.copy_in("packages/cultmath/shaders", "cultmath");
    let mut hlsl = "#include \"cultmath/CultMath.hlsl\"\n".to_owned();
    for n in 0..300 {
        hlsl += &format!(
            "// Layer {n}.\nfloat layer{n}(float2 p) {{ return cultmath_fbm(p + {n}, 3, 0.5); }}\n"
        );
    }
    app.write("large.hlsl", hlsl);
    app.write("shaderport.toml", "name = 'large'\nentry = 'large.hlsl'\nlicense = 'Zlib'");
    app.shell("shaderport package .");
    app.shell("npm install large-0.0.0.tgz");
    assert!(app.read("node_modules/large/large.glsl").len() > 60_000);

    let script = app.build(
        "import { cultmath_simplex_noise, cultmath_snap, cultmath_hsv_to_rgb } from 'large/functions';
        const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl2');
        const program = gl.createProgram();
        for (const [stage, source] of [
            [gl.VERTEX_SHADER, 'void main(){gl_Position=vec4(gl_VertexID==1?3:-1,gl_VertexID==2?3:-1,0,1);}'],
            [gl.FRAGMENT_SHADER, `precision highp float;precision highp int;${cultmath_simplex_noise}${cultmath_snap}${cultmath_hsv_to_rgb}
out vec4 c;void main(){vec2 p=gl_FragCoord.xy;c=vec4(cultmath_hsv_to_rgb(vec3(p.x<9.?cultmath_snap(.6,.5):cultmath_simplex_noise(p/40.),1,1)),1);}`],
        ]) {
            const shader = gl.createShader(stage);
            gl.shaderSource(shader, '#version 300 es\\n' + source);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
        }
        gl.linkProgram(program);
        gl.useProgram(program);
        gl.drawArrays(gl.TRIANGLES, 0, 3);",
    );
    // The program's own code is counted too.
    assert!(script.len() < 6000, "{} bytes:\n{script}", script.len());
    let comments: Vec<&str> = script.split("//").skip(1).collect();
    assert!(!comments.is_empty(), "{script}");
    assert!(
        comments.iter().all(|text| text.starts_with(" From large, licensed Zlib.")),
        "{script}"
    );

    let picture = app.open(&script).picture();
    // Half way round the hues is cyan.
    picture.has([4, 4], [0, 255, 255]);
    assert!(picture.colours() > 500);
}

#[test]
fn an_import_brings_its_macros_and_uniforms_and_hides_from_vertices() {
    let hlsl = "#ifndef STEPS
#define STEPS 3
#endif
#define TWICE (2 * STEPS)
float gain;
float idle;
float level(float x) { return x + TWICE + gain; }
float2 level(float2 x) { return fwidth(x) + idle; }
float half_level(float x) { return level(x) / 2; }";
    let (app, mut gl) = (App::new(), support::gl());
    app.install("levels", hlsl, "--macros keep");
    let alone = imported(&app, "levels", &["half_level"]);
    assert!(alone.contains("uniform") && !alone.contains("idle"), "{alone}");
    let both = alone.clone() + &imported(&app, "levels", &["level"]);
    for library in [&alone, &both] {
        assert_eq!(value_of(&mut gl, library, "half_level(2.0)")[0], 4.0);
        let chosen = format!("#define STEPS 1\n{library}");
        assert_eq!(value_of(&mut gl, &chosen, "half_level(2.0)")[0], 2.0);
    }
    let main = "void main() { gl_Position = vec4(level(1.0)); }";
    let vertex = format!("{PRECISION}#define SHADERPORT_VERTEX\n{both}{main}");
    assert_eq!(gl.compile(Stage::Vertex, &vertex).unwrap(), Ok(()));
}
