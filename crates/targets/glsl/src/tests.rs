use proptest::prelude::*;

use ir::{BinaryOp, Builtin, Expr, Function, Literal, Module, Stmt, UnaryOp};

use crate::print;

fn only_function(text: &str) -> Function {
    let module = lift::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    module.functions.iter().map(|(_, function)| function.clone()).last().unwrap()
}

fn printed(function: &Function) -> String {
    print::function(&Module::default(), function)
}

fn reprinted_as(ty: &str, expression: &str) -> String {
    let head = format!("{ty} f({ty} a, {ty} b, {ty} c, {ty} d)");
    let text = printed(&only_function(&format!("{head} {{ return {expression}; }}")));
    text[head.len() + "\n{\n    return ".len()..text.len() - ";\n}".len()].to_owned()
}

fn reprinted(expression: &str) -> String {
    reprinted_as("float", expression)
}

#[test]
fn parentheses_go_unless_they_fix_the_order_or_help_the_reader() {
    assert_eq!(reprinted("((a + b) + (c * d))"), "a + b + c * d");
    assert_eq!(reprinted("a + (b + c)"), "a + (b + c)");
    assert_eq!(reprinted("a * (b / c)"), "a * (b / c)");
    assert_eq!(reprinted("-(-a)"), "-(-a)");
    assert_eq!(reprinted_as("int", "a ^ b >> 3 & c"), "a ^ ((b >> 3) & c)");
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
    let text = "void f(inout int n, out float a[2])\n{\n    for (int i = 0, j = 2; i < j; i++, j -= 2)\n    {\n        if (i == 1)\n            continue;\n        else if (i == 2)\n            discard;\n    }\n    switch (n)\n    {\n        case -1:\n        default:\n            break;\n    }\n    do\n    {\n        a = float[2](1.0, 2.0);\n    }\n    while (n > 0xff);\n}";
    assert_eq!(printed(&only_function(text)), text);
}

#[test]
fn operators_on_vectors_are_written_as_calls() {
    let choice = "mix(a, b, not(lessThan(c, d)))";
    assert_eq!(reprinted_as("vec2", choice), choice);
}

fn operators(symbols: &str) -> impl Strategy<Value = BinaryOp> + use<> {
    prop::sample::select(
        symbols.split(' ').map(|symbol| BinaryOp::from_symbol(symbol).unwrap()).collect::<Vec<_>>(),
    )
}

fn integers() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        any::<i32>().prop_map(|value| Expr::Literal(Literal::Int(value))),
        Just(Expr::Local(1))
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (operators("* + - << >> & ^ |"), inner.clone(), inner).prop_map(binary)
    })
}

fn conditions() -> impl Strategy<Value = Expr> {
    let leaf = (operators("< <= =="), integers(), integers()).prop_map(binary);
    leaf.prop_recursive(2, 4, 2, |inner| {
        (operators("&& || =="), inner.clone(), inner).prop_map(binary)
    })
}

fn floats() -> impl Strategy<Value = Expr> {
    let literal = any::<u32>().prop_map(|bits| Expr::Literal(Literal::Float(f32::from_bits(bits))));
    prop_oneof![literal, Just(Expr::Local(0))].prop_recursive(6, 60, 4, |inner| {
        prop_oneof![
            3 => (operators("* / + -"), inner.clone(), inner.clone()).prop_map(binary),
            1 => inner.clone().prop_filter("folds", |a| !matches!(a, Expr::Literal(_))).prop_map(|a| Expr::unary(UnaryOp::Negate, a)),
            1 => (conditions(), inner.clone(), inner.clone()).prop_map(|(a, b, c)| Expr::Ternary(a.into(), b.into(), c.into())),
            1 => prop::collection::vec(inner, 3).prop_map(|arguments| Expr::Builtin(Builtin::Clamp, arguments)),
        ]
    })
}

fn binary((op, left, right): (BinaryOp, Expr, Expr)) -> Expr {
    Expr::binary(op, left, right)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_expression_reads_back_the_same(expression in floats()) {
        let mut function = only_function("float f(float a_rather_long_name, int whole) {}");
        function.body = vec![Stmt::Return(Some(expression))];
        prop_assert_eq!(&only_function(&printed(&function)).body, &function.body);
    }
}
