//! Libraries inside three.js's materials.

use super::App;

/// Both have `PI`, which three.js defines too, and each with a value of its own.
const SHIFT: &str = "\
static const float PI = 3.0;
float3 world(float4x4 model, float3 p) { return mul(model, float4(p, 1)).xyz; }
float3 nudged(float3 p) { float EPSILON = 0.5; return p + float3(0, EPSILON * PI / 3, 0); }
float sixth() { return 0.5 / PI; }
float blur(float x) { return fwidth(x); }
";
const PAINT: &str = "\
#define PI 4.0
float luminance(float3 c) { return c.g / PI; }
float edge(float x) { return abs(ddx(x)); }
float pixels_wide(float x) { return 1 / edge(x); }
";

/// A square of side 1, moved by (1, -1) and seen from -2 to 2 in 64 pixels. It only glows, so a
/// pixel is the shader's value.
const SCENE: &str = "
const material = new THREE.MeshStandardMaterial({ color: 0 });
material.onBeforeCompile = (shader) => {
    const shared = `${libraries}\\nvarying vec3 place;\\nvarying float fromVertex;`;
    shader.vertexShader = shader.vertexShader
        .replace('#include <common>', `#include <common>\\n#define SHADERPORT_VERTEX\\n${shared}`)
        .replace('#include <begin_vertex>', `
            vec3 transformed = shift_nudged(position);
            place = shift_world(modelMatrix, transformed);
            fromVertex = paint_luminance(vec3(1.0)) + shift_sixth() + (PI - 3.14159);`);
    shader.fragmentShader = shader.fragmentShader
        .replace('#include <common>', `#include <common>\\n${shared}`)
        .replace('#include <emissivemap_fragment>', `
            float both = paint_pixels_wide(place.x) * shift_blur(place.x) * (shift_sixth() + 1.0 / paint_PI);
            totalEmissiveRadiance = vec3(place.x / 2.0, -place.y, place.x < 1.0 ? fromVertex : 2.0 * both);`);
};
const square = new THREE.Mesh(new THREE.PlaneGeometry(1, 1), material);
square.position.set(1, -1, 0);
const renderer = new THREE.WebGLRenderer();
renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
renderer.setSize(64, 64);
document.body.appendChild(renderer.domElement);
renderer.render(square, new THREE.OrthographicCamera(-2, 2, 2, -2, -1, 1));
";

#[test]
fn two_libraries_with_pi_share_both_stages_of_a_standard_material() {
    let app = App::new();
    app.install("shift", SHIFT, "--prefix shift_ --rename EPSILON=half_step --matrices columns");
    app.install("paint", PAINT, "--prefix paint_");
    let parts = "import { shift } from 'shift';
        import { paint } from 'paint';
        const libraries = shift + paint;";
    let functions = "import * as shift from 'shift/functions';
        import * as paint from 'paint/functions';
        const libraries = [...Object.values(shift), ...Object.values(paint)].join('');";
    for imports in [parts, functions] {
        let script = app.build(&format!("import * as THREE from 'three';\n{imports}\n{SCENE}"));
        let picture = app.open(&script).picture();
        // Pixel (x, y) shows the place ((x + 0.5) / 16 - 2, 2 - (y + 0.5) / 16), and the nudge puts
        // the square's top at y = 0. Blue is 1/4 + 1/6 on the left, and twice that on the right.
        picture.has([43, 35], [92, 56, 106]);
        picture.has([52, 44], [163, 199, 213]);
        picture.has([43, 30], [0, 0, 0]);
        picture.has([43, 50], [0, 0, 0]);
    }
}

/// What `Water.hlsl` means at a place on the sea, with the uniforms of `water.js`.
fn water_colour(x: f64, z: f64) -> [u8; 3] {
    let (mut height, mut normal) = (0.0, [0.0, 1.0, 0.0]);
    for [along_x, along_z, amplitude, length] in [[1.0, 0.0, 0.3, 3.0], [0.6, 0.8, 0.1, 2.0]] {
        let number = std::f64::consts::TAU / length;
        let phase = number * (along_x * x + along_z * z) - (9.8 * number).sqrt() * 0.75;
        height += amplitude * phase.sin();
        normal[0] -= amplitude * number * phase.cos() * along_x;
        normal[2] -= amplitude * number * phase.cos() * along_z;
    }
    let view = [-x, 3.0 - height, -z];
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let facing = (dot(normal, view) / (dot(normal, normal) * dot(view, view)).sqrt()).max(0.0);
    let is_white = (2.0 * x + 0.5).rem_euclid(1.0) < 0.5;
    let foam = if is_white { [255.0; 4] } else { [255.0, 200.0, 0.0, 128.0] };
    let cover = foam[3] / 255.0 * (height / 0.4).clamp(0.0, 1.0);
    let (deep, shallow) = ([0.0, 0.1, 0.3], [0.2, 0.9, 0.8]);
    [0, 1, 2].map(|channel| {
        let water = 255.0 * (shallow[channel] + (deep[channel] - shallow[channel]) * facing);
        (water + (foam[channel] - water) * cover).round() as u8
    })
}

#[test]
fn unity_water_draws_with_its_uniforms_and_texture() {
    let app = App::new();
    app.copy_in("xtask/tests/web/water", "");
    app.shell(
        "shaderport package . --entry Water.hlsl --engine unity --matrices columns --name water",
    );
    app.shell("npm install water-0.0.0.tgz");
    let picture = app.open(&app.build(&app.read("water.js"))).picture();
    for (x, y) in (0..64).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let [place_x, place_z] = [x, y].map(|pixel| (pixel as f64 + 0.5) / 16.0 - 2.0);
        // The model's matrix moves the sea one unit to the right.
        picture.has([x, y], if place_x < -1.0 { [0; 3] } else { water_colour(place_x, place_z) });
    }
}
