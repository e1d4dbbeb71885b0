//! A library of any size, for measuring.

/// Functions of seven lines, each of which calls an earlier one. Each `edit` above 0 changes one
/// number in another function.
pub fn library(functions: usize, edit: usize) -> String {
    let function = |index: usize| {
        let scale =
            if edit > 0 && index == edit * 191 % functions { edit + functions } else { index };
        let inner = if index == 0 {
            "q.yzx".to_owned()
        } else {
            format!("generated_{}(q.yzx, d)", index / 2)
        };
        format!(
            "float3 generated_{index}(float3 p, float k)\n{{\n    float3 q = p * {scale}.5 + k;\n    float d = dot(q, q) + 0.25;\n    \
             float3 r = lerp(q, {inner}, saturate(k));\n    return d > 1.0 ? r / d : frac(r);\n}}\n\n"
        )
    };
    (0..functions).map(function).collect()
}
