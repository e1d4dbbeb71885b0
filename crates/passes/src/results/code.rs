//! The helpers that give Direct3D's result where a target's builtin may give another.
//!
//! A GPU's compiler may assume that no float is a NaN, so these tell one by its bits: each `isnan`
//! here is [`crate::helpers::IS_NAN`]. `mix` with a Boolean weight chooses, and does not blend.

use ir::Builtin;

use crate::helpers::Helper;

pub const MIN: Helper = Helper::new(
    "min",
    "If one operand is NaN, the result is the other.",
    "R f(A a, B b) { return min(mix(a, R(b), isnan(a)), mix(R(b), a, isnan(R(b)))); }",
);

pub const MAX: Helper = Helper::new(
    "max",
    "If one operand is NaN, the result is the other.",
    "R f(A a, B b) { return max(mix(a, R(b), isnan(a)), mix(R(b), a, isnan(R(b)))); }",
);

pub const CLAMP: Helper = Helper::new(
    "clamp",
    "A NaN counts as the lower bound.",
    "R f(A x, B low, C high) { return min(max(mix(x, R(low), isnan(x)), low), high); }",
);

pub const SATURATE: Helper = Helper::new(
    "saturate",
    "A NaN comes out as 0.",
    "R f(A x) { return clamp(mix(x, R(0.0), isnan(x)), 0.0, 1.0); }",
);

pub const STEP: Helper = Helper::new(
    "step",
    "If an operand is NaN, the result is 1.",
    "R f(A edge, B x) { return mix(mix(step(edge, x), R(1.0), isnan(x)), R(1.0), isnan(R(edge))); }",
);

pub const SMOOTHSTEP: Helper = Helper::new(
    "smoothstep",
    "The edges may also fall, or be equal. A NaN comes out as 0.",
    "R f(A start, B end, C x) {
        R ratio = mix((x - start) / (end - start), R(greaterThan(x, R(start))), equal(R(start), R(end)));
        R t = clamp(mix(ratio, R(0.0), isnan(ratio)), 0.0, 1.0); return t * t * (3.0 - 2.0 * t); }",
);

pub const NAN_TO_ZERO: Helper = Helper::new(
    "nan_to_zero",
    "Direct3D takes a NaN for 0 where it needs an integer.",
    "R f(A x) { return mix(x, R(0.0), isnan(x)); }",
);

pub const TO_INT: Helper = Helper::new(
    "int",
    "A number that is out of range becomes the nearest integer.",
    "R f(A x) { return x < 2147483648.0 ? R(max(x, -2147483648.0)) : 0x7fffffff; }",
)
.per_component();

pub const TO_UINT: Helper = Helper::new(
    "uint",
    "A number that is out of range becomes the nearest unsigned integer.",
    "R f(A x) { return x < 4294967296.0 ? R(max(x, 0.0)) : 0xffffffffu; }",
)
.per_component();

pub const DIVIDE: Helper = Helper::new(
    "div",
    "A division by zero sets every bit.",
    "R f(A a, B b) { return b == 0u ? 0xffffffffu : a / b; }",
)
.per_component();

pub const REMAINDER: Helper = Helper::new(
    "mod",
    "A division by zero sets every bit.",
    "R f(A a, B b) { return b == 0u ? 0xffffffffu : a % b; }",
)
.per_component();

pub const ATAN2: Helper = Helper::new(
    "atan2",
    "At the origin the angle is a quarter turn, and a y of -0 counts as positive.",
    "R f(A y, B x) { R half_turn = y < 0.0 ? -3.1415927 : 3.1415927;
        if (x == 0.0 && !isnan(y)) { return 0.5 * half_turn; }
        R angle = atan(y / x); return x < 0.0 ? angle + half_turn : angle; }",
)
.per_component();

pub const TO_HALF: Helper = Helper::new(
    "f32tof16",
    "The bits of a half. It rounds toward zero, so a finite number stays finite.",
    "R f(A x) { uint bits = floatBitsToUint(x); uint size = bits & 0x7fffffffu;
        if (size > 0x7f800000u) { return 0x7fffu; }
        uint normal = size == 0x7f800000u ? 0x7c00u : min((size >> 13) - 0x1c000u, 0x7bffu);
        return ((bits >> 16) & 0x8000u) | (size < 0x38800000u ? uint(abs(x) * 16777216.0) : normal); }",
);

pub const SQUARE: Helper = Helper::new(
    "square",
    "HLSL's pow with an exponent of 2, which is defined for a negative x.",
    "R f(A x) { return x * x; }",
);

pub const POWER_OR_SQUARE: Helper = Helper::new(
    "pow",
    "HLSL's pow with a constant exponent: of a negative x, the square is a number and any other power NaN.",
    "R f(A x, B y) { return y == 2.0 ? x * x : (x >= 0.0 ? pow(x, y) : uintBitsToFloat(0x7fc00000u)); }",
)
.per_component();

pub const REFRACT: Helper = Helper::new(
    "refract",
    "A NaN counts as a total reflection, and so gives zero.",
    "R f(A ray, B normal, C ratio) { float along = dot(normal, ray);
        return isnan(1.0 - ratio * ratio * (1.0 - along * along)) ? R(0.0) : refract(ray, normal, ratio); }",
);

macro_rules! logarithm {
    ($name:literal) => {
        Helper::new(
            concat!("nan_", $name),
            "Of a negative number or a NaN it is NaN, which not every driver's is.",
            concat!(
                "R f(A x) { return mix(R(uintBitsToFloat(0x7fc00000u)), ",
                $name,
                "(x), greaterThanEqual(x, R(0.0))); }"
            ),
        )
    };
}

macro_rules! passing_nan_on {
    ($name:literal) => {
        Helper::new(
            concat!("nan_", $name),
            "Of a NaN it is NaN, which not every driver's is.",
            concat!("R f(A x) { return mix(", $name, "(x), x, isnan(x)); }"),
        )
    };
}

/// The form of a builtin that gives a NaN wherever Direct3D's does.
pub fn keeping_nan(builtin: Builtin) -> Option<Helper> {
    Some(match builtin {
        Builtin::Pow => Helper::new(
            "nan_pow",
            "Of a negative number or a NaN it is NaN, which not every driver's is.",
            "R f(A x, B y) { R power = mix(R(uintBitsToFloat(0x7fc00000u)), y * log2(x), greaterThanEqual(x, R(0.0)));
                return mix(exp2(power), power, isnan(power)); }",
        ),
        Builtin::Frac => Helper::new(
            "nan_frac",
            "Of an infinity or a NaN it is NaN, which not every driver's is.",
            "R f(A x) { R rest = x - floor(x); return mix(fract(x), rest, isnan(rest)); }",
        ),
        Builtin::Lerp => Helper::new(
            "lerp",
            "In Direct3D's form, which differs from mix at an infinity.",
            "R f(A a, B b, C t) { return a + t * (b - a); }",
        ),
        Builtin::Log => logarithm!("log"),
        Builtin::Log2 => logarithm!("log2"),
        Builtin::Log10 => logarithm!("log10"),
        Builtin::Exp => passing_nan_on!("exp"),
        Builtin::Exp2 => passing_nan_on!("exp2"),
        Builtin::Cosh => passing_nan_on!("cosh"),
        Builtin::Atan => passing_nan_on!("atan"),
        _ => return None,
    })
}
