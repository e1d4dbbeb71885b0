//! What Unity gives a shader: declarations that stand in for its headers, and its project's folders.
//!
//! The stand-ins are written from the headers' documented interface, one file a subject. Only what a
//! library uses of them comes out. Each declaration gives way to a later one of that name, and a
//! function only to one with like parameters. Each macro and declaration starts a line.
//!
//! A library gets the subjects of [`AMBIENT`] unasked, and may replace any function of theirs. So
//! those call no function, and make nothing a macro that a library might declare in another way.

pub mod keywords;
pub mod project;
pub mod samplers;

use model::source::{File, words};

use super::built_in::file;

macro_rules! subjects {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, "/", $name), include_str!(concat!($folder, "/", $name, ".hlsl")))),*),*]
    };
}

/// Each subject's name and text.
const SUBJECTS: &[(&str, &str)] = subjects! {
    "basics": "constants" "instancing" "normals" "platform" "screen" "textures" "variables";
    "built-in": "ambient" "attenuation" "deferred" "encodings" "environment" "fog" "gbuffer" "lights";
    "built-in": "materials" "post" "reflectance" "shadows" "space" "sprites" "surfaces" "ui" "vertices";
    "core": "colors" "constants" "graph" "materials" "math" "parallax" "samplers" "space";
    "universal": "blit" "camera" "core" "lights" "maps" "shading" "shadows" "surface";
    "universal": "scene-depth" "scene-normals" "scene-opaque";
};

/// What comes before any code.
const BASICS: &str = "basics/platform basics/textures basics/instancing basics/variables";
/// What also comes before a library, which some shader of either family of pipelines will include.
const AMBIENT: &str = "basics/constants basics/normals basics/screen built-in/space core/colors \
                       core/graph core/math core/space universal/camera";

const CORE: &str = "Packages/com.unity.render-pipelines.core/";
const UNIVERSAL: &str = "Packages/com.unity.render-pipelines.universal/";

/// The headers in each folder. A line has a header's name, its guard, and the subjects that it brings.
const HEADERS: [(&str, &str); 4] = [
    (
        "",
        "HLSLSupport.cginc HLSL_SUPPORT_INCLUDED
        UnityShaderVariables.cginc UNITY_SHADER_VARIABLES_INCLUDED
        UnityShaderUtilities.cginc UNITY_SHADER_UTILITIES_INCLUDED
        UnityInstancing.cginc UNITY_INSTANCING_INCLUDED
        UnityStandardConfig.cginc UNITY_STANDARD_CONFIG_INCLUDED
        UnityDeprecated.cginc spx_deprecated_included
        UnityCG.cginc UNITY_CG_INCLUDED built-in/vertices built-in/encodings built-in/ambient built-in/fog
        AutoLight.cginc AUTOLIGHT_INCLUDED built-in/attenuation
        Lighting.cginc LIGHTING_INCLUDED built-in/surfaces
        UnityPBSLighting.cginc UNITY_PBS_LIGHTING_INCLUDED built-in/surfaces
        UnityLightingCommon.cginc UNITY_LIGHTING_COMMON_INCLUDED built-in/lights
        UnityStandardUtils.cginc UNITY_STANDARD_UTILS_INCLUDED built-in/materials
        UnityStandardBRDF.cginc UNITY_STANDARD_BRDF_INCLUDED built-in/reflectance
        UnityGlobalIllumination.cginc UNITY_GLOBAL_ILLUMINATION_INCLUDED built-in/environment
        UnityImageBasedLighting.cginc UNITY_IMAGE_BASED_LIGHTING_INCLUDED built-in/environment
        UnityShadowLibrary.cginc UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED built-in/shadows
        UnityGBuffer.cginc UNITY_GBUFFER_INCLUDED built-in/gbuffer
        UnityDeferredLibrary.cginc UNITY_DEFERRED_LIBRARY_INCLUDED built-in/deferred
        UnitySprites.cginc UNITY_SPRITES_INCLUDED built-in/sprites
        UnityUI.cginc UNITY_UI_INCLUDED built-in/ui",
    ),
    (
        CORE,
        "ShaderLibrary/Common.hlsl UNITY_COMMON_INCLUDED core/constants core/math
        ShaderLibrary/Macros.hlsl UNITY_MACROS_INCLUDED core/constants
        ShaderLibrary/Color.hlsl UNITY_COLOR_INCLUDED core/colors
        ShaderLibrary/Packing.hlsl UNITY_PACKING_INCLUDED basics/normals core/materials
        ShaderLibrary/CommonMaterial.hlsl UNITY_COMMON_MATERIAL_INCLUDED core/materials
        ShaderLibrary/EntityLighting.hlsl UNITY_ENTITY_LIGHTING_INCLUDED core/materials
        ShaderLibrary/ImageBasedLighting.hlsl UNITY_IMAGE_BASED_LIGHTING_HLSL_INCLUDED core/materials
        ShaderLibrary/ParallaxMapping.hlsl UNIVERSAL_PARALLAX_MAPPING_INCLUDED core/parallax
        ShaderLibrary/SpaceTransforms.hlsl UNITY_SPACE_TRANSFORMS_INCLUDED core/space
        ShaderLibrary/Texture.hlsl UNITY_TEXTURE_INCLUDED core/graph
        ShaderLibrary/GlobalSamplers.hlsl UNITY_CORE_SAMPLERS_INCLUDED core/samplers
        ShaderLibrary/UnityInstancing.hlsl UNITY_INSTANCING_INCLUDED
        Runtime/Utilities/Blit.hlsl UNITY_CORE_BLIT_INCLUDED universal/blit",
    ),
    (
        UNIVERSAL,
        "ShaderLibrary/Core.hlsl UNIVERSAL_PIPELINE_CORE_INCLUDED universal/core
        ShaderLibrary/Input.hlsl UNIVERSAL_INPUT_INCLUDED universal/core
        ShaderLibrary/UnityInput.hlsl UNIVERSAL_SHADER_VARIABLES_INCLUDED
        ShaderLibrary/DOTS.hlsl UNIVERSAL_DOTS_PRAGMAS_INCLUDED
        ShaderLibrary/RenderingLayers.hlsl UNIVERSAL_RENDERING_LAYERS_INCLUDED
        ShaderLibrary/ShaderVariablesFunctions.hlsl UNITY_SHADER_VARIABLES_FUNCTIONS_INCLUDED universal/core
        ShaderLibrary/Lighting.hlsl UNIVERSAL_LIGHTING_INCLUDED universal/shading
        ShaderLibrary/BRDF.hlsl UNIVERSAL_BRDF_INCLUDED universal/shading
        ShaderLibrary/GlobalIllumination.hlsl UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED universal/shading
        ShaderLibrary/RealtimeLights.hlsl UNIVERSAL_REALTIME_LIGHTS_INCLUDED universal/lights
        ShaderLibrary/Shadows.hlsl UNIVERSAL_SHADOWS_INCLUDED universal/shadows
        ShaderLibrary/SurfaceData.hlsl UNIVERSAL_SURFACE_DATA_INCLUDED universal/surface
        ShaderLibrary/SurfaceInput.hlsl UNIVERSAL_INPUT_SURFACE_INCLUDED universal/maps
        ShaderLibrary/DeclareDepthTexture.hlsl UNITY_DECLARE_DEPTH_TEXTURE_INCLUDED universal/scene-depth
        ShaderLibrary/DeclareNormalsTexture.hlsl UNITY_DECLARE_NORMALS_TEXTURE_INCLUDED universal/scene-normals
        ShaderLibrary/DeclareOpaqueTexture.hlsl UNITY_DECLARE_OPAQUE_TEXTURE_INCLUDED universal/scene-opaque",
    ),
    (
        "Packages/com.unity.postprocessing/PostProcessing/Shaders/",
        "StdLib.hlsl UNITY_POSTFX_STDLIB built-in/post",
    ),
];

fn includes<'s>(subjects: impl Iterator<Item = &'s str>) -> String {
    subjects.map(|subject| format!("#include \"{subject}.hlsl\"\n")).collect()
}

/// What comes before the user's code.
pub fn prelude(is_library: bool) -> File {
    let ambient = AMBIENT.split_whitespace().filter(|_| is_library);
    file("<unity>", includes(BASICS.split(' ').chain(ambient)))
}

/// The subject that an include in a stand-in names.
pub fn subject(include: &str) -> Option<File> {
    let (name, text) =
        SUBJECTS.iter().find(|(name, _)| include.strip_suffix(".hlsl") == Some(name))?;
    Some(file(&format!("<unity/{name}>"), text.replace("\r\n", "\n")))
}

/// What stands in for one of Unity's headers. The file's name is the header's, in angle brackets.
pub fn header(include: &str) -> Option<File> {
    let mut lines =
        HEADERS.iter().flat_map(|(folder, lines)| lines.lines().map(move |line| (folder, line)));
    lines.find_map(|(folder, line)| {
        let mut words = line.split_whitespace();
        let (name, guard) = (format!("{folder}{}", words.next()?), words.next()?);
        name.eq_ignore_ascii_case(include).then(|| {
            let text = format!("#ifndef {guard}\n#define {guard}\n{}#endif\n", includes(words));
            file(&format!("<{name}>"), text)
        })
    })
}

/// The header for which a file stands in.
pub fn stood_in_for(file: &File) -> Option<&str> {
    let name = file.name.strip_prefix('<')?.strip_suffix('>')?;
    header(name).map(|_| name)
}

/// Whether the include names a file of the scriptable pipelines, which is the engine's and not the library's.
pub fn is_of_a_pipeline(include: &str) -> bool {
    let is_within = |prefix: &str| {
        include.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    is_within("Packages/com.unity.render-pipelines.")
        || is_within("Packages/com.unity.shadergraph/")
}

/// Whether a library gets the name from `--engine unity` alone.
pub fn declares(name: &str) -> bool {
    let is_given =
        |subject: &str| BASICS.split(' ').chain(AMBIENT.split_whitespace()).any(|it| it == subject);
    let given = SUBJECTS.iter().filter(|(subject, _)| is_given(subject));
    given.flat_map(|(_, text)| text.lines()).any(|line| match line.strip_prefix("#define ") {
        Some(definition) => words(definition).next() == Some(name),
        // A macro of ours that writes functions takes their name first.
        None if line.starts_with("spx_") => words(line).nth(1) == Some(name),
        None if line.starts_with("typedef") => words(line).last() == Some(name),
        None if line.starts_with(char::is_alphabetic) => {
            let head = line.split(['(', '=', ';', '[']).next().unwrap_or(line);
            words(head).last() == Some(name)
        }
        None => false,
    })
}

/// The state that Unity reads from the words in a sampler's name, such as `my_point_clamp_sampler`.
pub fn inline_sampler(name: &str) -> Vec<(&'static str, String)> {
    let name = name.to_ascii_lowercase();
    let filter = match ["trilinear", "linear", "point"].into_iter().find(|word| name.contains(word))
    {
        Some("trilinear") => "MIN_MAG_MIP_LINEAR",
        Some("linear") => "MIN_MAG_LINEAR_MIP_POINT",
        Some(_) => "MIN_MAG_MIP_POINT",
        None => return Vec::new(),
    };
    let modes = [
        ("mirroronce", "MirrorOnce"),
        ("mirror", "Mirror"),
        ("repeat", "Wrap"),
        ("clamp", "Clamp"),
    ];
    let mode_with = |ending: &str| {
        let found = modes.iter().find(|(word, _)| name.contains(&format!("{word}{ending}")));
        found.map(|(_, mode)| *mode)
    };
    let Some(any) = mode_with("") else { return Vec::new() };
    let comparison = if name.contains("compare") { "COMPARISON_" } else { "" };
    let mut state = vec![("Filter", format!("{comparison}{filter}"))];
    for (key, axis) in [("AddressU", "u"), ("AddressV", "v"), ("AddressW", "w")] {
        state.push((key, mode_with(axis).unwrap_or(any).to_owned()));
    }
    let after_aniso = name.split_once("aniso").map_or("", |(_, rest)| rest);
    let digits: String = after_aniso.chars().take_while(char::is_ascii_digit).collect();
    if !digits.is_empty() {
        state.push(("MaxAnisotropy", digits));
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unity_declares_its_names_and_not_their_parameters() {
        let names = "fixed3 real2 PI _Time TEXTURE2D UnityTexture2D SafeNormalize TransformObjectToWorldDir";
        for name in names.split(' ') {
            assert!(declares(name), "{name}");
        }
        for name in ["uv", "float4", "tex", "static"] {
            assert!(!declares(name), "{name}");
        }
    }

    #[test]
    fn a_samplers_name_gives_its_state_only_with_a_filter_and_a_mode() {
        let values =
            |name| inline_sampler(name).into_iter().map(|(_, value)| value).collect::<Vec<_>>();
        assert_eq!(
            values("my_point_clamp_sampler"),
            ["MIN_MAG_MIP_POINT", "Clamp", "Clamp", "Clamp"]
        );
        assert_eq!(
            values("TrilinearClampU_RepeatV_Aniso8")[..3],
            ["MIN_MAG_MIP_LINEAR", "Clamp", "Wrap"]
        );
        assert_eq!(values("TrilinearClampU_RepeatV_Aniso8")[4], "8");
        assert!(values("sampler_PointLightMap").is_empty());
    }
}
