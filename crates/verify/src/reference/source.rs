//! What the corrections of dxc's faults need from the library's text.

use std::collections::{HashMap, HashSet};

use model::library::Library;

use crate::tokens::{Kind, tokens};

/// Intrinsics for which dxc writes wrong SPIR-V: `lit` multiplies by its exponent, `msad4` shifts the
/// wrong way, `dst` takes integers for floats, and `sincos` evaluates its angle twice. `$` stands for
/// the harness's prefix.
const REPLACEMENTS: [(&str, &str); 4] = [
    (
        "lit",
        "float4 $lit(float $l, float $h, float $m) {
            return float4(1.0, max($l, 0.0), $l < 0.0 || $h < 0.0 ? 0.0 : pow($h, $m), 1.0);
        }
        #define lit(...) $lit(__VA_ARGS__)",
    ),
    (
        "msad4",
        "uint4 $msad4(uint $reference, uint2 $bytes, uint4 $sums) {
            for (uint $i = 0; $i < 16; $i++) {
                uint $lane = $i / 4, $at = $lane + $i % 4;
                int $a = $reference >> $i % 4 * 8 & 255, $b = $bytes[$at / 4] >> $at % 4 * 8 & 255;
                if ($a != 0) $sums[$lane] += abs($a - $b);
            }
            return $sums;
        }
        #define msad4(...) $msad4(__VA_ARGS__)",
    ),
    (
        "dst",
        "float4 $dst(float4 $a, float4 $b) { return dst($a, $b); }
        int4 $dst(int4 $a, int4 $b) { return int4(1, $a[1] * $b[1], $a[2], $b[3]); }
        uint4 $dst(uint4 $a, uint4 $b) { return uint4(1, $a[1] * $b[1], $a[2], $b[3]); }
        #define dst(...) $dst(__VA_ARGS__)",
    ),
    ("sincos", "#define sincos(x, s, c) (c = (x), s = sin(c), c = cos(c))"),
];

/// dxc 1.8 turns an enum into a float by a bit cast. Two negations tell a real `asfloat` from that.
const MARKED_ASFLOAT: &str = "#define asfloat(...) (-(-asfloat(__VA_ARGS__)))";

pub struct Source {
    /// HLSL that stands before the harness.
    pub macros: String,
    pub marks_asfloat: bool,
    /// dxc rounds a literal toward zero where only literals surround it. This maps the bits that it
    /// would give a literal of the library to those of the nearest float, unless they are a literal's too.
    pub truncated: HashMap<u32, u32>,
}

impl Source {
    /// `text` is that of all the library's files.
    pub fn new(library: &Library, text: &str) -> Source {
        // Macros hold literals too.
        let text = text.replace('#', " ");
        let tokens = tokens(&text);
        // A macro would break the library's own function of that name, and a call with `::`.
        let can_replace = |name: &str| {
            !library.functions.iter().any(|own| own.hlsl_name.rsplit("::").next() == Some(name))
                && !text.contains(&format!("::{name}("))
        };
        let has = |word: &str| tokens.iter().any(|token| token.text == word);
        let marks_asfloat = has("enum") && can_replace("asfloat");
        let replaced = REPLACEMENTS.iter().filter(|(name, _)| has(name) && can_replace(name));
        let macros = replaced.map(|(_, text)| *text).chain(marks_asfloat.then_some(MARKED_ASFLOAT));

        let (mut truncated, mut literals) = (HashMap::new(), HashSet::new());
        for token in tokens.iter().filter(|token| token.kind == Kind::Number) {
            let Ok(value) = token.text.trim_end_matches(['f', 'F']).parse::<f64>() else {
                continue;
            };
            let nearest = value as f32;
            literals.insert(nearest.to_bits());
            if f64::from(nearest) > value && nearest.is_finite() {
                truncated.insert(nearest.next_down().to_bits(), nearest.to_bits());
            }
        }
        truncated.retain(|bits, _| !literals.contains(bits));
        Source {
            macros: macros.map(|text| format!("{text}\n")).collect(),
            marks_asfloat,
            truncated,
        }
    }
}
