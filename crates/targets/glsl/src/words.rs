//! The names that GLSL ES keeps for itself.

use std::collections::HashSet;
use std::sync::LazyLock;

use ir::NameKind;
use model::{Opaque, Shape, Type};

type WordSet = LazyLock<HashSet<&'static str>>;

static FUNCTIONS: WordSet = LazyLock::new(|| {
    "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor trunc ceil \
     fract min max clamp step length distance dot cross normalize \
     sinh cosh tanh asinh acosh atanh round roundEven mod modf mix smoothstep isnan isinf floatBitsToInt \
     floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 \
     packHalf2x16 unpackHalf2x16 faceforward reflect refract matrixCompMult outerProduct transpose determinant \
     inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not textureSize texture \
     textureProj textureLod textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset \
     textureProjLod textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset \
     dFdx dFdy fwidth"
        .split_whitespace()
        .collect()
});

/// The keywords and reserved words of ES 3.00, and those that drivers take over from later versions.
static KEYWORDS: WordSet = LazyLock::new(|| {
    "const uniform layout centroid flat smooth break continue do for while switch case default if else in out \
     inout true false invariant discard return lowp mediump highp precision struct attribute varying coherent \
     volatile restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common \
     partition active asm class union enum typedef template this goto inline noinline public static extern \
     external interface long short double half fixed unsigned superp input output filter sizeof cast namespace \
     using buffer shared precise packed defined dvec2 dvec3 dvec4 hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 dmat2 dmat3 \
     dmat4 sampler2DRect sampler2DRectShadow sampler3DRect isampler2DRect usampler2DRect samplerExternalOES"
        .split_whitespace()
        .collect()
});

const RESERVED_PREFIXES: [&str; 5] = ["gl_", "GL_", "webgl_", "_webgl_", "SHADERPORT_"];

/// The nearest name that WebGL allows.
pub fn legal(name: &str, kind: NameKind) -> String {
    let mut text = ir::text::identifier(name);
    if RESERVED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
        text = format!("hlsl_{}", text.trim_start_matches('_'));
    }
    let is_taken = match kind {
        NameKind::Global => text == "main" || FUNCTIONS.contains(text.as_str()),
        // After a dot, glslang takes this for an array's method.
        NameKind::Member => text == "length",
        NameKind::Local => false,
    };
    if is_taken || is_keyword(&text) {
        text.push('_');
    }
    text
}

fn is_keyword(name: &str) -> bool {
    let image = ["image", "iimage", "uimage"].iter().find_map(|kind| name.strip_prefix(kind));
    let is_image = image.is_some_and(|shape| shape == "2DRect" || Shape::named(shape).is_some());
    // `sampler` and `texture2D` are types only in Vulkan's GLSL.
    let is_type = Type::builtin(name).is_some_and(|ty| {
        !matches!(ty, Type::Opaque(Opaque::Texture(_) | Opaque::Sampler { compares: false }))
    });
    KEYWORDS.contains(name) || is_type || is_image
}
