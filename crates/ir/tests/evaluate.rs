//! The evaluator, on text. The values are worked out from HLSL's rules.

use ir::evaluate::{self, NoValue};

/// The components of what the last function returns.
fn run(text: &str) -> Result<String, NoValue> {
    let module = lift::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (_, function) = module.functions.iter().last().unwrap();
    let (result, _) = evaluate::call(&module, function, Vec::new())?;
    Ok(Vec::from_iter(result.scalars().iter().map(|scalar| scalar.value().to_string())).join(" "))
}

#[test]
fn expressions_have_hlsls_values() {
    for (ty, expression, value) in [
        ("ivec3", "ivec3(-7 / 2, remainder(-7, 2), 2147483647 + 1)", "-3 -1 -2147483648"),
        ("uvec2", "uvec2(0u - 1u, uint(-1) >> 28)", "4294967295 15"),
        ("vec3", "vec3(fmod(-7.5, 2.0), roundEven(2.5), fract(-0.25))", "-1.5 2 0.75"),
        ("float", "16777216.0 + 1.0 - 16777216.0", "0"),
        ("ivec4", "ivec4(bitCount(7u), findMSB(-2), findMSB(0u), findLSB(8))", "3 0 -1 3"),
        ("vec2", "mat2(vec2(1.0, 2.0), vec2(3.0, 4.0)) * vec2(1.0, 10.0)", "31 42"),
        ("vec2", "vec2(1.0, 10.0) * mat2(vec2(1.0, 2.0), vec2(3.0, 4.0))", "21 43"),
        ("vec2", "mix(vec2(1.0), vec2(2.0), lessThan(vec2(0.0, 5.0), vec2(3.0)))", "2 1"),
        ("uvec2", "uvec2(7u / 0u, 7u % 0u)", "4294967295 4294967295"),
        ("vec2", "vec2(step(0.5, 0.0 / 0.0), smoothstep(1.0, 1.0, 1.0))", "1 0"),
        ("vec2", "roundEven(vec2(atan(0.0, 0.0), atan(-0.0, -1.0)) * 100.0)", "157 314"),
        (
            "uvec2",
            "uvec2(packHalf2x16(vec2(7e4, 0.0)), packHalf2x16(vec2(1.0009, 0.0)))",
            "31743 15360",
        ),
        ("bool", "false && 1 / 0 == 0", "0"),
    ] {
        assert_eq!(
            run(&format!("{ty} f() {{ return {expression}; }}")).unwrap(),
            value,
            "{expression}"
        );
    }
}

#[test]
fn statements_run_in_order() {
    let text = "struct S { vec3 v; int a[2]; };
        S f() {
            S s = S(vec3(1.0), int[](0, 0));
            for (int i = 0; i < 9; i++) {
                switch (i) { case 0: continue; case 1: s.a[0] += 1; default: s.a[1] += 10; }
                if (i == 2) break;
            }
            do { s.v.zx = vec2(2.0, 3.0); } while (false);
            return s;
        }";
    assert_eq!(run(text).unwrap(), "3 1 2 1 20");
}

#[test]
fn an_outputs_index_is_fixed_before_the_call() {
    let text = "void advance(inout int i, inout float x) { i += 1; x = 9.0; }
        vec2 f() { vec2 q = vec2(1.0, 2.0); int i = 0; advance(i, q[i]); return q; }";
    assert_eq!(run(text).unwrap(), "9 2");
}

#[test]
fn what_has_no_value_says_why() {
    for (body, stop) in [
        ("int i = 0; return 1 / i;", NoValue::DividesByZero),
        ("int i = 2; return ivec2(1)[i];", NoValue::OutOfRange),
        ("counter = 1; return 0;", NoValue::WritesStatic),
        ("return open;", NoValue::Open("open".to_owned())),
        ("return int(fwidth(1.0));", NoValue::RunTime("`fwidth`".to_owned())),
        ("discard;", NoValue::Discards),
        ("for (;;) {}", NoValue::Steps),
    ] {
        assert_eq!(
            run(&format!("int counter = 0; const int open; int f() {{ {body} }}")),
            Err(stop),
            "{body}"
        );
    }
}
