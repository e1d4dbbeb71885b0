//! A preview as a fragment shader.

use std::collections::{BTreeSet, HashMap};

use model::Type;
use model::source::words;
use registry::Uniform;

use crate::Edition;

/// A `[[preview]]` of the manifest.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    pub title: String,
    /// GLSL statements that run first, to declare locals, arrays and `out` arguments.
    #[serde(default)]
    pub setup: String,
    /// A GLSL expression of `vec2 position` and `float time`, of type `float`, `vec3` or `vec4`.
    pub glsl: String,
}

/// The start of a preview's `main`. The page sets its uniform to the canvas's side in pixels and the time in seconds.
const MAIN: &str = "
#line 1 0
uniform vec2 shaderport_frame;
out vec4 shaderport_pixel;
vec4 shaderport_colour(float grey) { return vec4(vec3(grey), 1.0); }
vec4 shaderport_colour(vec3 rgb) { return vec4(rgb, 1.0); }
vec4 shaderport_colour(vec4 rgba) { return rgba; }
void main()
{
    vec2 position = 2.0 * gl_FragCoord.xy / shaderport_frame.x - 1.0;
    float time = shaderport_frame.y;
#line 1
";

/// A preview of one library's GLSL.
#[derive(serde::Serialize)]
pub struct PreviewDrawing {
    title: String,
    /// The author's code.
    source: String,
    /// The fragment shader. In its `#line`s the author's code is source string 0, and snippet `i` is string `i + 1`.
    pub shader: String,
    /// The snippets of the very overloads that the code calls.
    calls: BTreeSet<usize>,
}

impl PreviewDrawing {
    /// The function that takes the expression. A compiler names it when the type is wrong.
    pub const TO_COLOUR: &str = "shaderport_colour";

    pub fn new(preview: &Preview, edition: &Edition) -> PreviewDrawing {
        let (setup, glsl) = edition.library().renamed.follow_both(&preview.setup, &preview.glsl);
        let source = format!("{}\n{}", setup.trim(), glsl.trim()).trim_start().to_owned();
        let mut shader = edition.dialect.preamble(false);
        for index in edition.needs(&named_in(&source, edition)) {
            let snippet = &edition.translation.snippets[index];
            let uniforms = &edition.library().uniforms;
            let uniform = uniforms.iter().find(|uniform| uniform.target_name == snippet.name);
            let text = uniform.map_or_else(|| snippet.text.clone(), stand_in);
            shader += &format!("#line 1 {}\n{text}", index + 1);
        }
        shader += MAIN;
        shader.extend(setup.lines().flat_map(|line| [line, "\n"]));
        shader += &format!("shaderport_pixel = {}(({glsl}\n));\n}}\n", Self::TO_COLOUR);
        PreviewDrawing { title: preview.title.clone(), source, shader, calls: BTreeSet::new() }
    }

    /// Learns which overloads are called, from what `glslang -i` prints for the shader.
    pub fn read_calls(&mut self, tree: &str) {
        let (mut snippets, mut called) = (HashMap::new(), Vec::new());
        // Such as `7:1  Function Definition: area(f1; ( global highp float)`.
        for line in tree.lines() {
            let [place, "Function", node, mangled, ..] =
                line.split_whitespace().collect::<Vec<_>>()[..]
            else {
                continue;
            };
            match (node, place.split(':').next().and_then(|text| text.parse::<usize>().ok())) {
                ("Call:", Some(0)) => called.push(mangled),
                ("Definition:", Some(string @ 1..)) => drop(snippets.insert(mangled, string - 1)),
                _ => {}
            }
        }
        self.calls = called.iter().filter_map(|mangled| snippets.get(mangled).copied()).collect();
    }
}

/// The snippets that the code names. A browser compiles only these and what they need, which keeps a
/// preview of a large library quick.
fn named_in(source: &str, edition: &Edition) -> Vec<usize> {
    let mut named: BTreeSet<&str> = words(source).collect();
    for capacity in &edition.library().capacities {
        if named.contains(&*capacity.name) {
            named.insert(&capacity.constant);
        }
    }
    let snippets = &edition.translation.snippets;
    (0..snippets.len()).filter(|&index| named.contains(&*snippets[index].name)).collect()
}

/// Declares a uniform as a variable that `setup` may assign, since no host sets a preview's uniforms.
fn stand_in(uniform: &Uniform) -> String {
    let declaration = uniform.ty.declare(&uniform.target_name);
    match (&uniform.ty, &uniform.default) {
        (ty, _) if matches!(ty.innermost(), Type::Opaque(_)) => {
            format!("uniform highp {declaration};\n")
        }
        (ty @ (Type::Scalar(_) | Type::Vector(..)), Some(components)) => {
            let components: Vec<String> =
                components.iter().map(|value| format!("{value:?}")).collect();
            format!("{declaration} = {ty}({});\n", components.join(", "))
        }
        _ => format!("{declaration};\n"),
    }
}
