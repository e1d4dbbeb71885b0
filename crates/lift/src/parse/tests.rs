use ir::{BinaryOp, Builtin, Expr, Operand, Stmt, TextureOp};
use proptest::prelude::*;

use super::parse;

fn returned(signature: &str, value: &str) -> Expr {
    let module = parse(&format!("{signature} {{ return {value}; }}")).unwrap();
    match &module.functions.iter().last().unwrap().1.body[..] {
        [Stmt::Return(Some(value))] => value.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn one_spelling_becomes_the_node_that_its_operands_mean() {
    let of = |value| returned("vec2 f(vec2 v, mat2 m, float s, ivec2 i, bvec2 b)", value);
    assert!(matches!(of("v * m"), Expr::Binary(BinaryOp::Product, ..)));
    assert!(matches!(of("v * v"), Expr::Binary(BinaryOp::Multiply, ..)));
    assert!(matches!(of("vec2(s)"), Expr::Splat(..)));
    assert!(matches!(of("vec2(i)"), Expr::Convert(..)));
    assert!(matches!(of("vec2(s, s)"), Expr::Construct(..)));
    assert!(matches!(of("mix(v, v, v)"), Expr::Builtin(Builtin::Lerp, _)));
    assert!(matches!(of("mix(v, v, b)"), Expr::Builtin(Builtin::Select, _)));
    assert!(matches!(of("atan(v, v)"), Expr::Builtin(Builtin::Atan2, _)));
}

#[test]
fn a_read_in_a_helper_gives_each_operand_its_role() {
    let read = returned("vec4 f(sampler2D t, vec2 uv, float level)", "textureLod(t, uv, level)");
    let Expr::Texture(call) = read else { panic!("{read:?}") };
    assert_eq!(call.op, TextureOp::Sample);
    let roles = [Operand::Texture, Operand::Coordinate, Operand::Level];
    for (local, role) in roles.into_iter().enumerate() {
        assert_eq!(call.get(role), Some(&Expr::Local(local)));
    }
}

#[test]
fn text_that_the_tree_cannot_hold_is_an_error_that_says_why() {
    for (text, reason) in [
        ("in vec4 colour;", "expected a type"),
        ("void f(int a) { a = a = a; }", "expected `,`"),
        ("void f(int a) { a = a++; }", "expected `,`"),
        ("void f() { @ }", "expected a number"),
        ("uniform Block { int i; };", "expected a type"),
        ("float f(float x) { return mystery(x); }", "`mystery` has no translation"),
        ("float f() { return k; }", "`k` is not declared"),
        ("float f(int i) { return 1.0 + i; }", "+ cannot take float and int"),
        ("float f(vec2 v) { return v.z; }", "this swizzle cannot take float2"),
        ("float f(vec2 v) { return v; }", "a return cannot take float2"),
        ("float f(float x) { return sin(x, x); }", "sin has the wrong number"),
        ("bool f(vec2 v) { return v == v; }", "takes only scalars"),
        ("vec2 f(vec3 v, mat2 m) { return m * v; }", "a product cannot take"),
        ("float f(float x) { return modf(x, 1.0); }", "not a variable"),
    ] {
        let error = parse(text).map(drop).expect_err(text);
        assert!(error.problem.contains(reason), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_parsed_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..40), cut in 0..120usize) {
        let valid = "struct S { int m0[2]; }; const float k = 1.0; S f(out S s) { for (int i = 0; i < 2; i++) { s.m0[i] = i > 0 ? 1 : 2; } return s; }";
        let text = format!("{}{}{}", &valid[..cut], String::from_utf8_lossy(&bytes), &valid[cut..]);
        match parse(&text) {
            Ok(module) => prop_assert!(!module.ids().is_empty() || text.starts_with('#')),
            Err(error) => prop_assert!(error.line <= text.matches('\n').count() + 1),
        }
    }
}
