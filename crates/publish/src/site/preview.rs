//! A preview as a fragment shader.

use std::collections::BTreeSet;

use model::library::Translation;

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

impl Preview {
    /// The function that takes the expression. A compiler names it when the type is wrong.
    pub const TO_COLOUR: &str = "shaderport_colour";

    /// The whole shader, as the page compiles it.
    pub fn shader(&self, translation: &Translation) -> String {
        let (before, after) = self.around_snippets();
        let needed: BTreeSet<usize> = self
            .roots(translation)
            .into_iter()
            .flat_map(|root| translation.closure(root))
            .collect();
        let snippets: Vec<&str> =
            needed.iter().map(|&index| translation.snippets[index].glsl.trim_end()).collect();
        format!("{before}{}{after}", snippets.join("\n\n"))
    }

    /// The shader's text before and after the library's code.
    pub(super) fn around_snippets(&self) -> (&'static str, String) {
        let Preview { setup, glsl, .. } = self;
        let setup = setup.lines().map(|line| format!("{line}\n")).collect::<String>();
        let colour = format!("{}(({glsl}\n))", Self::TO_COLOUR);
        (PRELUDE, format!("\n{MAIN}{setup}shaderport_pixel = {colour};\n}}\n"))
    }

    /// The snippets that the preview names. A browser compiles only these and what they need, which
    /// keeps a preview of a large library quick.
    pub(super) fn roots(&self, translation: &Translation) -> Vec<usize> {
        let library = &translation.library;
        let named: BTreeSet<&str> = words(&self.setup).chain(words(&self.glsl)).collect();
        let constants = library.constants.iter().filter_map(|item| item.glsl_name.as_deref());
        let structs = library.structs.iter().map(|item| &*item.glsl_name);
        let capacities = library.capacities.iter().flat_map(|item| [&*item.name, &*item.constant]);
        let globals: BTreeSet<&str> = constants
            .chain(structs)
            .chain(capacities)
            .filter(|name| named.contains(name))
            .collect();
        let is_root = |index: &usize| {
            let snippet = &translation.snippets[*index];
            match snippet.function.map(|function| &library.functions[function]) {
                Some(function) => function.glsl_name.as_deref().is_some_and(|n| named.contains(n)),
                // This finds the declaration, and does no harm where it finds a use too.
                None => words(&snippet.glsl).any(|word| globals.contains(word)),
            }
        };
        (0..translation.snippets.len()).filter(is_root).collect()
    }
}

fn words(glsl: &str) -> impl Iterator<Item = &str> {
    glsl.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}
