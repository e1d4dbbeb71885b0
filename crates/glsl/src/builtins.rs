//! The built-in functions and reserved words of GLSL ES.

use std::collections::HashSet;
use std::sync::LazyLock;

use model::{Scalar, Type};

type Words = LazyLock<HashSet<&'static str>>;

/// Builtins that every compiler folds, so that a constant's initialiser may call them. The
/// specification allows more than glslang does.
static FOLDED: Words = LazyLock::new(|| {
    "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor trunc ceil \
     fract min max clamp step length distance dot cross normalize"
        .split_whitespace()
        .collect()
});

static OTHER_FUNCTIONS: Words = LazyLock::new(|| {
    "sinh cosh tanh asinh acosh atanh round roundEven mod modf mix smoothstep isnan isinf floatBitsToInt \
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
static KEYWORDS: Words = LazyLock::new(|| {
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

pub fn exists(name: &str) -> bool {
    FOLDED.contains(name) || OTHER_FUNCTIONS.contains(name)
}

pub fn is_folded(name: &str) -> bool {
    FOLDED.contains(name)
}

/// Whether no variable, member or function can have this name.
pub fn is_keyword(name: &str) -> bool {
    let shape = name
        .strip_prefix(['i', 'u'])
        .and_then(|rest| rest.strip_prefix("image"))
        .or(name.strip_prefix("image"));
    let is_image = shape.is_some_and(|shape| {
        shape == "2DRect" || Type::builtin(&format!("texture{shape}")).is_some()
    });
    // `sampler` and `texture2D` are types only in Vulkan's GLSL.
    let is_type = Type::builtin(name).is_some() && name != "sampler" && !name.contains("texture");
    KEYWORDS.contains(name) || is_type || is_image
}

pub fn is_derivative(name: &str) -> bool {
    matches!(name, "dFdx" | "dFdy" | "fwidth")
}

/// Whether the result depends on the neighbouring fragments, and so on where the call stands.
pub fn needs_neighbours(name: &str) -> bool {
    is_derivative(name) || matches!(name, "texture" | "textureOffset")
}

/// The type that a builtin of ES 3.10 returns for these arguments.
pub fn result_type(name: &str, arguments: &[Type]) -> Type {
    let (Some(first), Some(last)) = (arguments.first(), arguments.last()) else {
        return Type::Void;
    };
    let shaped = |scalar| Type::with_width(scalar, first.width().unwrap_or(1));
    match (name, first) {
        ("length" | "distance" | "dot" | "determinant", _) => Type::FLOAT,
        ("any" | "all", _) => Type::BOOL,
        ("step" | "smoothstep", _) => last.clone(),
        (
            "isnan" | "isinf" | "lessThan" | "lessThanEqual" | "greaterThan" | "greaterThanEqual"
            | "equal" | "notEqual",
            _,
        ) => shaped(Scalar::Bool),
        ("floatBitsToInt" | "bitCount" | "findMSB" | "findLSB", _) => shaped(Scalar::Int),
        ("floatBitsToUint", _) => shaped(Scalar::Uint),
        ("intBitsToFloat" | "uintBitsToFloat", _) => shaped(Scalar::Float),
        ("packHalf2x16", _) => Type::UINT,
        ("unpackHalf2x16", _) => Type::Vector(Scalar::Float, 2),
        ("transpose", &Type::Matrix { rows, columns }) => {
            Type::Matrix { rows: columns, columns: rows }
        }
        ("textureSize", Type::Opaque(kind)) => Type::Vector(
            Scalar::Int,
            if kind.contains("3D") || kind.contains("Array") { 3 } else { 2 },
        ),
        (_, Type::Opaque(kind)) if kind.ends_with("Shadow") => Type::FLOAT,
        (_, Type::Opaque(kind)) if kind.starts_with('i') => Type::Vector(Scalar::Int, 4),
        (_, Type::Opaque(kind)) if kind.starts_with('u') => Type::Vector(Scalar::Uint, 4),
        (_, Type::Opaque(_)) => Type::Vector(Scalar::Float, 4),
        _ => first.clone(),
    }
}
