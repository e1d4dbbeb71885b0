//! The names of HLSL's intrinsics that compute a value.

const NAMES: &str = "abs acos all and any asfloat asin asint asuint atan atan2 ceil clamp clip cos cosh countbits cross \
    ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dst exp exp2 f16tof32 f32tof16 \
    faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth isfinite isinf isnan ldexp length lerp lit \
    log log10 log2 mad max min modf mul normalize or pow radians rcp reflect refract reversebits round rsqrt saturate \
    select sign sin sincos sinh smoothstep sqrt step tan tanh transpose trunc";

/// Whether dxc prefers its own function of this name to a library's, wherever the arguments fit it.
pub fn is_intrinsic(name: &str) -> bool {
    NAMES.split_whitespace().any(|intrinsic| intrinsic == name)
}
