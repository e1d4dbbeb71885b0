//! Recognises HLSL for which dxc's DXIL is known to be wrong.

use model::Type;

use crate::tokens::{Token, closing, tokens};

/// Says what the DXIL gets wrong in this text, if it holds such a form.
pub fn in_text(hlsl: &str) -> Option<&'static str> {
    let tokens = tokens(hlsl);
    (0..tokens.len()).any(|at| selects_from_cast_swizzle(&tokens[at..])).then_some(
        "it takes the wrong component of a swizzle that is cast to a shorter type, as in `((int3)n.xzwy).z`",
    )
}

/// Says whether the tokens start with `((TYPE)value.swizzle).`, for a scalar or vector type.
fn selects_from_cast_swizzle(tokens: &[Token]) -> bool {
    let [first, second, ty, close, ..] = tokens else { return false };
    let scalar = ty.text.trim_end_matches(['1', '2', '3']);
    let is_number = scalar == "half" || matches!(Type::builtin(scalar), Some(Type::Scalar(_)));
    if [first.text, second.text, close.text] != ["(", "(", ")"] || !is_number {
        return false;
    }
    matches!(
        closing(tokens).and_then(|end| tokens.get(end - 2..end + 2)),
        Some([dot, swizzle, _, next]) if dot.text == "."
            && next.text == "."
            && swizzle.text.chars().all(|letter| "xyzwrgba".contains(letter))
    )
}
