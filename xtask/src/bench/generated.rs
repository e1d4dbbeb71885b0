//! Libraries of any size, for measuring. Each `edit` above 0 changes one number in another function.

/// How many macros choose code in [`switched`].
pub const SWITCHES: usize = 6;

fn scale(index: usize, functions: usize, edit: usize) -> usize {
    if edit > 0 && index == edit * 191 % functions { edit + functions } else { index }
}

/// Functions of seven lines, each of which calls an earlier one.
pub fn library(functions: usize, edit: usize) -> String {
    let function = |index: usize| {
        let scale = scale(index, functions, edit);
        let inner = match index {
            0 => "q.yzx".to_owned(),
            _ => format!("generated_{}(q.yzx, d)", index / 2),
        };
        format!(
            "float3 generated_{index}(float3 p, float k)\n{{\n    float3 q = p * {scale}.5 + k;\n    float d = dot(q, q) + 0.25;\n    \
             float3 r = lerp(q, {inner}, saturate(k));\n    return d > 1.0 ? r / d : frac(r);\n}}\n\n"
        )
    };
    (0..functions).map(function).collect()
}

/// Functions that have a loop, and call each other in chains of five.
pub fn chains(functions: usize, edit: usize) -> String {
    let function = |index: usize| {
        let scale = scale(index, functions, edit);
        let inner = match index % 5 {
            0 => "q.yzx".to_owned(),
            _ => format!("chained_{}(q.yzx, k)", index - 1),
        };
        format!(
            "float3 chained_{index}(float3 p, float k)\n{{\n    float3 sum = 0;\n    for (int i = 0; i < 4; i++)\n    {{\n        \
             float3 q = p * {scale}.5 + k * i;\n        sum += dot(q, q) > 1.0 ? frac(q) : {inner};\n    }}\n    return sum * 0.25;\n}}\n\n"
        )
    };
    (0..functions).map(function).collect()
}

/// A [`library`], and for each of the switches `FEATURE_0` and so on, one function that it changes.
pub fn switched(functions: usize, edit: usize) -> String {
    let function = |index: usize| {
        format!(
            "float switched_{index}(float x)\n{{\n#ifdef FEATURE_{index}\n    x = sqrt(abs(x));\n#endif\n    return x + {index}.5;\n}}\n\n"
        )
    };
    library(functions, edit) + &(0..SWITCHES).map(function).collect::<String>()
}

/// One function, whose statements each store to a part of a matrix's row.
pub fn row_stores(statements: usize) -> String {
    let body = "    m[1].xy += v.yz;\n".repeat(statements);
    format!("float3x3 stores(float3x3 m, float3 v)\n{{\n{body}    return m;\n}}\n")
}

/// One function, whose statements each make three calls that must stay in order.
pub fn seeded_calls(statements: usize) -> String {
    let body = "    v += float3(rnd(s), rnd(s), rnd(s));\n".repeat(statements);
    format!(
        "float rnd(inout uint s)\n{{\n    s = s * 747796405u + 2891336453u;\n    return (s >> 8) / 16777216.0;\n}}\n\n\
         float3 calls(float3 v, uint s)\n{{\n{body}    return v;\n}}\n"
    )
}
