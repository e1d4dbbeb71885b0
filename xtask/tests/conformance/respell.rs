//! Respells a case's call, which is GLSL, as an HLSL function that can be translated with the library.

use regex_lite::{Captures, Regex};

use crate::case::Call;

/// `float4 NAME(float shaderport_zero, float4 position)`, after any textures that it passes.
pub fn function(name: &str, call: &Call, library: &str) -> String {
    let code = match &call.hlsl {
        Some(code) => code.clone(),
        None => as_hlsl(&format!("{} {}", call.setup, call.glsl)),
    };
    let mut text = String::new();
    // Where the GLSL passes a sampler of its prelude, the HLSL passes globals of the callee's types.
    let passing = Regex::new(r"(\w+)\((ramp\w*|unbound)\b").unwrap();
    let code = passing.replace_all(&code, |found: &Captures| {
        let head = Regex::new(&format!(r"\b{}\((\S+) \w+(?:, (Sampler\w+))?", &found[1])).unwrap();
        let types = head.captures(library).expect("the library defines the callee");
        let mut globals = Vec::new();
        for ty in types.iter().skip(1).flatten() {
            globals.push(format!("{}_{name}_{}", &found[2], text.lines().count()));
            text += &format!("{} {};\n", ty.as_str(), globals[globals.len() - 1]);
        }
        format!("{}({}", &found[1], globals.join(", "))
    });
    let (setup, value) = code.split_at(code.rfind([';', '}']).map_or(0, |end| end + 1));
    let padding = ", 0".repeat(4 - call.value.len());
    format!(
        "{text}float4 {name}(float shaderport_zero, float4 position) {{ {setup} return float4({value}{padding}); }}\n"
    )
}

fn as_hlsl(glsl: &str) -> String {
    let word = Regex::new(r"\[\d+\]|\b(?:([iub]?)vec([234])|mat([234])(?:x([234]))?|\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+|\w+)\b").unwrap();
    let respelled = word.replace_all(glsl, |found: &Captures| {
        let group = |index: usize| found.get(index).map(|group| group.as_str());
        match (group(1), group(3), &found[0]) {
            (Some("i"), ..) => format!("int{}", &found[2]),
            (Some("u"), ..) => format!("uint{}", &found[2]),
            (Some("b"), ..) => format!("bool{}", &found[2]),
            (Some(_), ..) => format!("float{}", &found[2]),
            (_, Some(rows), _) => format!("float{rows}x{}", group(4).unwrap_or(rows)),
            (.., "uintBitsToFloat" | "intBitsToFloat") => "asfloat".to_owned(),
            (.., "floatBitsToUint") => "asuint".to_owned(),
            (.., "floatBitsToInt") => "asint".to_owned(),
            (.., "gl_FragCoord") => "position".to_owned(),
            // In HLSL a bare literal has no type, and so may fit several overloads.
            (.., whole) if whole.parse::<i32>().is_ok() => format!("int({whole})"),
            (.., real)
                if real.starts_with(|c: char| c.is_ascii_digit())
                    && real.parse::<f32>().is_ok() =>
            {
                format!("{real}f")
            }
            (.., other) => other.to_owned(),
        }
    });
    cast_single_arguments(respelled.into_owned())
}

/// HLSL has no `float3(x)`, but `((float3)(x))` means the same.
fn cast_single_arguments(mut code: String) -> String {
    let constructor = Regex::new(r"\b(?:float|u?int|bool)[234]\(").unwrap();
    let places: Vec<_> = constructor.find_iter(&code).map(|found| found.range()).collect();
    for place in places.into_iter().rev() {
        let mut depth = 0;
        let ends_argument = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0 || depth == 0 && c == ','
        };
        let end = place.end + code[place.end..].find(ends_argument).unwrap();
        if code[end..].starts_with(')') {
            code.insert(end, ')');
            code.insert(place.end - 1, ')');
            code.insert_str(place.start, "((");
        }
    }
    code
}
