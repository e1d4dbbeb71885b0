//! The helpers for what ES 3.00 in particular lacks.

use ir::{Builtin, Type};
use model::Scalar;
use passes::helpers::{self, Helper};

pub const FROM_HALF: Helper = Helper::new(
    "f16tof32",
    "The result of unpackHalf2x16 is mediump, and arithmetic on it would be too.",
    "R f(A bits) { return unpackHalf2x16(bits).x; }",
);

pub const FROM_HALVES: Helper = Helper::new(
    "unpack_halves",
    "The result of unpackHalf2x16 is mediump, and arithmetic on it would be too.",
    "R f(A bits) { return unpackHalf2x16(bits); }",
);

/// The helper for a builtin that ES 3.00 does not have for a first operand of that type.
#[rustfmt::skip]
pub fn for_lacking(builtin: Builtin, first: &Type) -> Option<Helper> {
    let helper = |comment, code| Helper::new(builtin.name(), comment, code);
    Some(match builtin {
        Builtin::Fmod => helper("Unlike mod, the result has the sign of x.",
            "R f(A x, B y) { return x - y * trunc(x / y); }"),
        Builtin::Remainder => Helper::new("rem", "GLSL leaves % undefined for a negative operand.",
            "R f(A a, B b) { return a - b * (a / b); }"),
        Builtin::Select if first.scalar() != Some(Scalar::Float) => helper("As mix with a Boolean weight, which ES 3.00 has only for floats.",
            "R f(A a, B b, C take_b) { return take_b ? b : a; }").per_component(),
        Builtin::CountBits => helper("The number of set bits.",
            "R f(A x) { U v = U(x); v -= (v >> 1) & 0x55555555u; v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
                v = (v + (v >> 4)) & 0xf0f0f0fu; return R((v * 0x1010101u) >> 24); }"),
        Builtin::ReverseBits => helper("The bits in the opposite order.",
            "R f(A x) { U v = U(x); v = ((v >> 1) & 0x55555555u) | ((v & 0x55555555u) << 1);
                v = ((v >> 2) & 0x33333333u) | ((v & 0x33333333u) << 2); v = ((v >> 4) & 0xf0f0f0fu) | ((v & 0xf0f0f0fu) << 4);
                v = ((v >> 8) & 0xff00ffu) | ((v & 0xff00ffu) << 8); return R((v >> 16) | (v << 16)); }"),
        Builtin::FirstBitHigh if first.scalar() == Some(Scalar::Uint) => helper("The index of the highest set bit, or -1.",
            "R f(A v) { v |= v >> 1; v |= v >> 2; v |= v >> 4; v |= v >> 8; v |= v >> 16; return countbits(v) - 1; }"),
        Builtin::FirstBitHigh => helper("The index of the highest bit that differs from the sign, or -1.",
            "R f(A x) { return firstbithigh(U(x ^ (x >> 31))); }"),
        Builtin::FirstBitLow => helper("The index of the lowest set bit, or -1.",
            "R f(A x) { U v = U(x); return firstbithigh(v & (~v + 1u)); }"),
        other => return helpers::portable(other),
    })
}
