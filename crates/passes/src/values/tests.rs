//! Text in, ranges out. The last function is analysed, and each `mark(...)` in it is reported.

use ir::{Expr, Id};

use super::{Strictness, Values};

const AROUND: &str = "void mark(float x) {} void mark_int(int x) {} void mark_uint(uint x) {}
    struct S { float low; vec2 pair; };
    void f(float a, float b, vec3 v, int n, uint u, uvec2 id, S s)";

fn marks(body: &str, strictness: Strictness) -> String {
    let text = format!("{AROUND} {{ {body} }}");
    let module = lift::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (id, function) = module.functions.iter().last().unwrap();
    let facts = Values::default().facts(&module, Id::Function(id), function, strictness);
    let bound = |bound: f64| match bound.abs() {
        size if size.is_finite() && size > 1e9 => if bound < 0.0 { "least" } else { "most" }.into(),
        _ => format!("{}", (bound * 1e3).round() / 1e3 + 0.0),
    };
    let mut found = Vec::new();
    ir::each_expr(&function.body, &mut |node| {
        if let Expr::Call(_, arguments) = node {
            let range = facts.range(&arguments[0]);
            let nan = if range.may_be_nan() { " or NaN" } else { "" };
            found.push(format!("{}..{}{nan}", bound(range.low), bound(range.high)));
        }
    });
    found.join(", ")
}

#[track_caller]
fn finds(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(marks(body, Strictness::Finite), *expected, "{body}");
    }
}

#[test]
fn a_nan_needs_an_operation_that_can_make_one() {
    finds(&[
        ("mark(a * b + a);", "least..most"),
        ("mark(a / b); mark(1.0 / b);", "-inf..inf or NaN, -inf..inf"),
        ("mark(a / max(b, 0.5));", "least..most"),
        ("mark(sqrt(a * a)); mark(sqrt(a * b));", "0..most, 0..most or NaN"),
        ("mark(sqrt(dot(v, v))); mark(exp(a) * 0.0);", "0..most, 0..0 or NaN"),
        ("mark(exp(a) - exp(b));", "-inf..inf or NaN"),
        ("mark(clamp(a / b, 0.0, 1.0)); mark(max(sqrt(a), sqrt(b)));", "0..1, 0..most or NaN"),
        ("mark(pow(a, 2.0)); mark(pow(fract(a), 3.0));", "0..most, 0..1"),
        ("mark(normalize(vec3(a, b, 1.0)).x);", "-1..1"),
        ("mark(uintBitsToFloat(0x3f800000u | (u >> 9)));", "1..2"),
    ]);
}

#[test]
fn an_exact_function_may_overflow() {
    let body = "mark(a); mark(min(abs(a), 1e30) * 1e30);";
    assert_eq!(marks(body, Strictness::Exact), "-inf..inf or NaN, 0..inf");
    assert_eq!(marks(body, Strictness::Finite), "least..most, 0..most");
}

#[test]
fn a_condition_narrows_its_branches() {
    finds(&[
        ("if (b != 0.0) mark(a / b); else mark(b);", "least..most, 0..0"),
        ("if (abs(b) < 0.001) return; mark(a / b);", "least..most"),
        ("if (a < 0.0) a = 0.0; mark(sqrt(a));", "0..most"),
        (
            "if (s.pair.y > 1.0 && s.pair.y <= 2.0) mark(s.pair.y); mark(s.pair.y);",
            "1..2, least..most",
        ),
        ("float q = a / b; if (q > 0.0) mark(q); else mark(q);", "0..inf, -inf..0 or NaN"),
        ("float q = a / b; if (a < q) return; mark(a);", "least..most"),
        (
            "if (any(greaterThanEqual(id, uvec2(8u, 4u)))) return; mark_uint(id.y * 8u + id.x);",
            "0..31",
        ),
        ("if (any(lessThan(id, uvec2(8u)))) mark_uint(id.x);", "0..most"),
    ]);
}

#[test]
fn a_loop_settles() {
    finds(&[
        ("for (int i = 0; i < 4; i++) mark_int(i);", "0..3"),
        ("for (int i = 7; i >= 0; i--) { if (a > b) continue; mark_int(i); }", "0..7"),
        ("for (int i = 0; i <= n; i++) mark_int(i);", "least..most"),
        ("float w = 1.0; for (int i = 0; i < n; i++) { w *= 0.5; } mark(w);", "0..1"),
        (
            "float x = 0.0; float y = 0.0; while (n > 0) { mark(y); y = x; x = sqrt(a); }",
            "0..most or NaN",
        ),
        (
            "float x = 1.0; while (true) { x = -1.0; if (a > b) break; x = 1.0; } mark(x);",
            "least..1",
        ),
        ("float x = 1.0; switch (n) { case 0: x = 2.0; case 1: mark(x); }", "1..2"),
    ]);
}

#[test]
fn a_chain_too_long_to_follow_may_be_anything() {
    let declarations: String = (0..30).map(|i| format!("float x{i} = 0.0;")).collect();
    let chain: String = (0..29).map(|i| format!("x{i} = x{};", i + 1)).collect();
    let body = format!("{declarations} while (n > 0) {{ {chain} x29 = a / b; }} mark(x0);");
    finds(&[(&body, "-inf..inf or NaN")]);
}

#[test]
fn integers_are_bounded_unless_they_may_wrap() {
    finds(&[
        ("mark_int(n & 15); mark_uint(u % 3u); mark_uint(u >> 28);", "0..15, 0..2, 0..15"),
        ("mark_uint((u & 7u) - 1u); mark_uint(7u % u);", "0..most, 0..most"),
        ("mark_int(int(clamp(a, -1.5, 2.5))); mark_int(int(sqrt(fract(a) - 2.0)));", "-1..2, 0..0"),
        ("int some[2] = int[](1, 5); some[n] = 9; mark_int(some[0]);", "1..9"),
    ]);
}
