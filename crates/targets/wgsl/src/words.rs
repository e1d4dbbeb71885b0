//! WGSL's names: for builtins, and those that a library may not take.

use std::collections::HashSet;
use std::sync::LazyLock;

use ir::{Builtin, NameKind};
use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};

type WordSet = LazyLock<HashSet<&'static str>>;

static KEYWORDS: WordSet = LazyLock::new(|| RESERVED.iter().copied().collect());
static PREDECLARED: WordSet = LazyLock::new(|| BUILTIN_IDENTIFIERS.iter().copied().collect());

/// The builtin of WGSL that means the same. None where an operator or a helper stands in.
pub fn builtin_name(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh
        | Pow | Exp | Exp2 | Log | Log2 | Sqrt | Abs | Sign | Floor | Ceil | Trunc | Round
        | Min | Max | Clamp | Step | Smoothstep | Select | Any | All | Length | Distance | Dot
        | Cross | Normalize | Reflect | Refract | Transpose | Determinant | Fwidth => {
            builtin.name()
        }
        Rsqrt => "inverseSqrt",
        Frac => "fract",
        Lerp => "mix",
        FaceForward => "faceForward",
        AsFloat | AsInt | AsUint => "bitcast",
        CountBits => "countOneBits",
        FirstBitHigh => "firstLeadingBit",
        FirstBitLow => "firstTrailingBit",
        ReverseBits => "reverseBits",
        PackHalves => "pack2x16float",
        UnpackHalves => "unpack2x16float",
        Ddx => "dpdx",
        Ddy => "dpdy",
        _ => return crate::kernels::builtin_name(builtin),
    })
}

/// The nearest name that WGSL allows, and that hides no type. A global hides no builtin either.
pub fn legal(name: &str, kind: NameKind) -> String {
    let mut text = String::new();
    for c in name.chars() {
        match c {
            '_' if text == "_" => {}
            c if c == '_' || unicode_ident::is_xid_start(c) => text.push(c),
            c if unicode_ident::is_xid_continue(c) && !text.is_empty() => text.push(c),
            c => text += &format!("u{:04x}", u32::from(c)),
        }
    }
    if text == "_" {
        return "unused".to_owned();
    }
    let hides = match kind {
        NameKind::Global => {
            // A cached translation tells a struct from a built-in type by its name.
            let is_stored_type = model::Type::builtin(&text).is_some();
            is_type(&text) || PREDECLARED.contains(&*text) || text == "main" || is_stored_type
        }
        // One read of a texture can take several builtins.
        NameKind::Local => {
            is_type(&text) || text.starts_with("texture") && PREDECLARED.contains(&*text)
        }
        NameKind::Member => false,
    };
    if hides || KEYWORDS.contains(&*text) {
        text.push('_');
    }
    text
}

fn is_type(name: &str) -> bool {
    let generator = name.strip_suffix(['f', 'i', 'u', 'h']).unwrap_or(name);
    let is_shaped = generator.starts_with("vec") || generator.starts_with("mat");
    is_shaped && PREDECLARED.contains(generator)
        || ["bool", "i32", "u32", "f32", "array", "sampler"].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_changes_only_where_it_must() {
        for (name, global, local, member) in [
            ("from", "from_", "from_", "from_"),
            ("mix", "mix_", "mix", "mix"),
            ("vec3f", "vec3f_", "vec3f_", "vec3f"),
            ("material", "material", "material", "material"),
            ("__edge__soft", "_edge__soft", "_edge__soft", "_edge__soft"),
            ("café", "café", "café", "café"),
        ] {
            let kinds = [NameKind::Global, NameKind::Local, NameKind::Member];
            assert_eq!(kinds.map(|kind| legal(name, kind)), [global, local, member]);
        }
    }
}
