use proptest::prelude::*;

use crate::{BinaryOp, Declaration, Expr, Function, Literal, Stmt, UnaryOp, parse, print};

fn only_function(text: &str) -> Function {
    match parse(text, &[]).unwrap_or_else(|error| panic!("{error} in\n{text}")).pop() {
        Some(Declaration::Function(function)) => function,
        other => panic!("{other:?}"),
    }
}

fn reprinted(expression: &str) -> String {
    let text = print::function(&only_function(&format!("float f() {{ return {expression}; }}")));
    text["float f()\n{\n    return ".len()..text.len() - ";\n}\n".len()].to_owned()
}

#[test]
fn parentheses_go_unless_they_fix_the_order_or_help_the_reader() {
    assert_eq!(reprinted("((a + b) + (c * d))"), "a + b + c * d");
    assert_eq!(reprinted("a + (b + c)"), "a + (b + c)");
    assert_eq!(reprinted("a * (b / c)"), "a * (b / c)");
    assert_eq!(reprinted("-(-a)"), "-(-a)");
    assert_eq!(reprinted("a ^ b >> 3 & c"), "a ^ ((b >> 3) & c)");
    assert_eq!(reprinted("(a < b) ? (c) : (-1.0)"), "a < b ? c : -1.0");
}

#[test]
fn floats_are_short_and_exact() {
    assert_eq!(reprinted("0.3499999940395355224609375"), "0.35");
    assert_eq!(reprinted("1.0000000116860974230803549289703e-07"), "1e-7");
    assert_eq!(reprinted("3.4028234663852885981170418348452e+38"), "3.402823466e38");
    assert_eq!(reprinted("10000000000.0 + 2147483648.0 + 1000.0"), "1e10 + 2147483648.0 + 1000.0");
    assert_eq!(reprinted("7.038531e-26"), "7.038530692e-26");
    assert_eq!(
        reprinted("uintBitsToFloat(0xff800000u /* -inf */)"),
        "uintBitsToFloat(0xff800000u)"
    );
}

#[test]
fn statements_survive_printing() {
    let text = "void f(inout int n, out float a[2])\n{\n    for (int i = 0, j = 2; i < j; i++, j -= 2)\n    {\n        if (i == 1)\n            continue;\n        else if (i == 2)\n            discard;\n    }\n    switch (n)\n    {\n        case -1:\n        default:\n            break;\n    }\n    do\n    {\n        a = float[2](1.0, 2.0);\n    }\n    while (n > 0xff);\n}\n";
    assert_eq!(print::function(&only_function(text)), text);
}

#[test]
fn no_text_can_leave_a_comment() {
    assert_eq!(
        print::comment("a */ b\\\n\n#define X\0\rint y;", 0),
        "// a */ b\\ //\n//\n// #define X  int y;\n"
    );
}

#[test]
fn text_that_the_tree_cannot_hold_is_an_error() {
    for text in [
        "in vec4 colour;",
        "void f() { a = b = c; }",
        "void f() { x = i++; }",
        "void f() { @ }",
        "uniform Block { int i; };",
    ] {
        assert!(parse(text, &[]).is_err(), "{text}");
    }
}

fn expressions() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        any::<u32>().prop_map(|bits| Expr::Literal(Literal::Float(f32::from_bits(bits)))),
        any::<i32>().prop_map(|value| Expr::Literal(Literal::Int(value))),
        Just(Expr::Global("a_rather_long_name".into())),
    ];
    leaf.prop_recursive(6, 60, 4, |inner| {
        let symbol = prop::sample::select("* / % + - << >> < <= == & ^ | && ||".split(' ').collect::<Vec<_>>());
        prop_oneof![
            3 => (symbol, inner.clone(), inner.clone()).prop_map(|(symbol, a, b)| Expr::binary(BinaryOp::from_symbol(symbol).unwrap(), a, b)),
            1 => inner.clone().prop_filter("folds", |a| !matches!(a, Expr::Literal(_))).prop_map(|a| Expr::Unary(UnaryOp::Negate, a.into())),
            1 => inner.clone().prop_map(|a| Expr::Swizzle(a.into(), vec![2, 0])),
            1 => (inner.clone(), inner.clone(), inner.clone()).prop_map(|(a, b, c)| Expr::Ternary(a.into(), b.into(), c.into())),
            1 => prop::collection::vec(inner, 0..4).prop_map(|arguments| Expr::Builtin("call".into(), arguments)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_expression_reads_back_the_same(expression in expressions()) {
        let mut function = only_function("float f() {}");
        function.body = vec![Stmt::Return(Some(expression))];
        prop_assert_eq!(&only_function(&print::function(&function)).body, &function.body);
    }

    #[test]
    fn any_bytes_are_parsed_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..40), cut in 0..120usize) {
        let valid = "struct S { int m0[2]; }; const float k = 1.0; S f(out S s) { for (int i = 0; i < 2; i++) { s.m0[i] = i > 0 ? 1 : 2; } return s; }";
        let text = format!("{}{}{}", &valid[..cut], String::from_utf8_lossy(&bytes), &valid[cut..]);
        match parse(&text, &[]) {
            Ok(declarations) => prop_assert!(!declarations.is_empty() || text.starts_with('#')),
            Err(error) => prop_assert!(error.line <= text.matches('\n').count() + 1),
        }
    }
}
