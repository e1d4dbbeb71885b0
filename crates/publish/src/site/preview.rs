//! A preview as a fragment shader.

use std::collections::{BTreeSet, HashMap};

use model::source::words;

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

const PRELUDE: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

/// The page sets the uniform to the canvas's side in pixels and the time in seconds.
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
pub struct Drawing {
    title: String,
    /// The author's code.
    source: String,
    /// The shader is this, the snippets that `roots` need, and `after`.
    before: &'static str,
    /// The snippets that the code names. A browser compiles only these and what they need, which
    /// keeps a preview of a large library quick.
    roots: Vec<usize>,
    after: String,
    /// The snippets of the very overloads that the code calls.
    calls: BTreeSet<usize>,
}

impl Drawing {
    /// The function that takes the expression. A compiler names it when the type is wrong.
    pub const TO_COLOUR: &str = "shaderport_colour";

    pub fn new(preview: &Preview, edition: &Edition) -> Drawing {
        let Preview { title, setup, glsl } = preview;
        let source = format!("{}\n{}", setup.trim(), glsl.trim()).trim_start().to_owned();
        let setup: String = setup.lines().flat_map(|line| [line, "\n"]).collect();
        Drawing {
            title: title.clone(),
            roots: roots(&source, edition),
            source,
            before: PRELUDE,
            after: format!(
                "\n{MAIN}{setup}shaderport_pixel = {}(({glsl}\n));\n}}\n",
                Self::TO_COLOUR
            ),
            calls: BTreeSet::new(),
        }
    }

    /// The whole shader. The author's code is source string 0, and each snippet the one after its index.
    pub fn shader(&self, edition: &Edition) -> String {
        let mut text = self.before.to_owned();
        for index in edition.needs(&self.roots) {
            text += &format!("#line 1 {}\n{}", index + 1, edition.translation.snippets[index].glsl);
        }
        text + &self.after
    }

    /// Learns which overloads are called, from what `glslang -i` prints for [`Drawing::shader`].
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

fn roots(source: &str, edition: &Edition) -> Vec<usize> {
    let library = edition.library();
    let named: BTreeSet<&str> = words(source).collect();
    let constants = library.constants.iter().filter_map(|item| item.glsl_name.as_deref());
    let structs = library.structs.iter().map(|item| &*item.glsl_name);
    let capacities = library.capacities.iter().flat_map(|item| [&*item.name, &*item.constant]);
    let globals = constants.chain(structs).chain(capacities).filter(|name| named.contains(name));
    let mut roots: Vec<usize> = globals.filter_map(|name| edition.declaration(name)).collect();
    for (snippet, function) in edition.definitions() {
        if function.glsl_name.as_deref().is_some_and(|name| named.contains(name)) {
            roots.push(snippet);
        }
    }
    roots
}
