//! A built library to archives for consumers and a page that shows it.

/// A `[[preview]]` of the manifest.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    pub title: String,
    /// A GLSL expression of `vec2 position` and `float time`, of type `float`, `vec3` or `vec4`.
    pub glsl: String,
}
