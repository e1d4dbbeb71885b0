//! Unity's keyword sets. Unity compiles one variant for each keyword of a set, with that one defined.

use crate::pragmas::Pragma;

/// Stands in a set for the variant that has none of its keywords.
pub const NONE: &str = "_";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeywordSet {
    /// The set's keywords, of which the first is the default.
    pub keywords: Vec<String>,
    /// Whether the engine chooses the keyword, from the scene's lights, fog and so on, and no material does.
    pub is_engines: bool,
}

impl KeywordSet {
    /// The keywords that are macros.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keywords.iter().map(String::as_str).filter(|&keyword| keyword != NONE)
    }
}

/// The sets for which a pragma such as `multi_compile_fog` is short, by the end of its name.
fn short_for(ending: &str) -> Option<&'static [&'static str]> {
    Some(match ending {
        "fog" => &["_ FOG_LINEAR FOG_EXP FOG_EXP2"],
        "instancing" => &["_ INSTANCING_ON"],
        "particles" => &["_ SOFTPARTICLES_ON"],
        "shadowcaster" => &["SHADOWS_DEPTH SHADOWS_CUBE"],
        "prepassfinal" => &["_ LIGHTPROBE_SH", "_ LIGHTMAP_ON", "_ UNITY_HDR_ON"],
        "fwdbase" | "fwdbasealpha" => &[
            "DIRECTIONAL",
            "_ LIGHTPROBE_SH",
            "_ SHADOWS_SCREEN",
            "_ LIGHTMAP_ON",
            "_ VERTEXLIGHT_ON",
        ],
        "fwdadd" | "fwdadd_fullshadows" | "lightpass" => {
            &["POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE"]
        }
        _ => return None,
    })
}

/// The keywords that the engine sets, which a shader may also list in full.
const ENGINES: &str = "\
    FOG_LINEAR FOG_EXP FOG_EXP2 INSTANCING_ON DOTS_INSTANCING_ON PROCEDURAL_INSTANCING_ON \
    SOFTPARTICLES_ON LOD_FADE_CROSSFADE LOD_FADE_PERCENTAGE UNITY_HDR_ON UNITY_COLORSPACE_GAMMA \
    UNITY_SINGLE_PASS_STEREO STEREO_INSTANCING_ON STEREO_MULTIVIEW_ON ETC1_EXTERNAL_ALPHA \
    EDITOR_VISUALIZATION DEBUG_DISPLAY POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE \
    SHADOWS_SCREEN SHADOWS_DEPTH SHADOWS_CUBE SHADOWS_SOFT SHADOWS_SHADOWMASK LIGHTPROBE_SH \
    VERTEXLIGHT_ON LIGHTMAP_ON LIGHTMAP_OFF DYNAMICLIGHTMAP_ON DIRLIGHTMAP_COMBINED \
    LIGHTMAP_SHADOW_MIXING LIGHTMAP_BICUBIC_SAMPLING USE_LEGACY_LIGHTMAPS EVALUATE_SH_MIXED \
    EVALUATE_SH_VERTEX PROBE_VOLUMES_L1 PROBE_VOLUMES_L2 _MAIN_LIGHT_SHADOWS \
    _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN _ADDITIONAL_LIGHTS \
    _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHT_SHADOWS _SHADOWS_SOFT _SHADOWS_SOFT_LOW \
    _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH _MIXED_LIGHTING_SUBTRACTIVE _SCREEN_SPACE_OCCLUSION \
    _CASTING_PUNCTUAL_LIGHT_SHADOW _REFLECTION_PROBE_BLENDING _REFLECTION_PROBE_BOX_PROJECTION \
    _REFLECTION_PROBE_ATLAS _LIGHT_COOKIES _LIGHT_LAYERS LIGHT_LAYERS _WRITE_RENDERING_LAYERS \
    _FORWARD_PLUS _CLUSTER_LIGHT_LOOP _CLUSTERED_RENDERING _DBUFFER_MRT1 _DBUFFER_MRT2 \
    _DBUFFER_MRT3 _GBUFFER_NORMALS_OCT _RENDER_PASS_ENABLED";

/// The sets that the pragmas declare. A keyword belongs to the first set that lists it.
pub fn sets(pragmas: &[Pragma]) -> Vec<KeywordSet> {
    let skips = pragmas.iter().filter(|pragma| pragma.name == "skip_variants");
    let mut taken: std::collections::HashSet<&str> =
        skips.flat_map(|pragma| &pragma.arguments).map(String::as_str).collect();
    let mut sets = Vec::new();
    for listed in pragmas.iter().flat_map(listed_by) {
        let mut keywords: Vec<String> = Vec::new();
        for word in listed {
            // A keyword that is skipped, or that an earlier set has, becomes this set's `_` variant.
            let is_new = is_keyword(word) && taken.insert(word);
            if is_new || !keywords.iter().any(|known| known == NONE) {
                keywords.push(if is_new { word } else { NONE }.to_owned());
            }
        }
        let is_engines =
            keywords.iter().all(|it| it == NONE || ENGINES.split(' ').any(|known| known == it));
        if keywords.iter().any(|keyword| keyword != NONE) {
            sets.push(KeywordSet { keywords, is_engines });
        }
    }
    sets
}

/// The keywords of `#pragma dynamic_branch`, each of which is a `bool` uniform.
pub fn dynamic(pragmas: &[Pragma]) -> impl Iterator<Item = &str> {
    let own = pragmas.iter().filter(|pragma| pragma.name.starts_with("dynamic_branch"));
    own.flat_map(|pragma| &pragma.arguments).map(String::as_str).filter(|word| is_keyword(word))
}

/// Whether the word is an identifier. One of underscores alone, such as `__`, is no keyword.
fn is_keyword(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && word.contains(|letter| letter != '_')
}

fn listed_by(pragma: &Pragma) -> Vec<Vec<&str>> {
    let mut words: Vec<&str> = pragma.arguments.iter().map(String::as_str).collect();
    if let Some(sets) = pragma.name.strip_prefix("multi_compile_").and_then(short_for) {
        return sets.iter().map(|set| set.split(' ').collect()).collect();
    }
    // Endings such as `_local` and `_fragment` change who may set a keyword, and not the variants.
    let is_ending = |step| {
        matches!(step, "" | "local" | "vertex" | "fragment" | "geometry" | "hull" | "domain")
    };
    let is = |stem| pragma.name.strip_prefix(stem).is_some_and(|end| end.split('_').all(is_ending));
    if is("shader_feature") && words.len() == 1 {
        words.insert(0, NONE);
    }
    if is("shader_feature") || is("multi_compile") { vec![words] } else { Vec::new() }
}
