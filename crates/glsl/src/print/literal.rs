//! Numbers in their shortest form that reads back to the same bits.

use crate::ast::Literal;

pub fn spell(literal: Literal, hex_literals: &[u32]) -> String {
    let is_hex = literal.bits() > 9 && hex_literals.contains(&literal.bits());
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Int(i32::MIN) => "int(0x80000000u)".to_owned(),
        Literal::Int(value @ 0..) if is_hex => format!("{value:#x}"),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) if is_hex => format!("{value:#x}u"),
        Literal::Uint(value) => format!("{value}u"),
        Literal::Float(value) => float(value),
    }
}

fn float(value: f32) -> String {
    // A compiler may flush a subnormal literal to zero.
    if !value.is_finite() || value.is_subnormal() {
        return format!("uintBitsToFloat({:#010x}u)", value.to_bits());
    }
    // Compilers read a literal as a double first. That can round twice, or overflow at the very top.
    let shortest = Some(format!("{value:e}"))
        .filter(|text| value.abs() >= 1e6 && !text.contains('.'))
        .unwrap_or_else(|| format!("{value:?}"));
    let survives = shortest
        .parse::<f64>()
        .is_ok_and(|wide| wide as f32 == value && wide.abs() <= f64::from(f32::MAX));
    // The shortest digits of a large whole number are padded with zeros, where its own would fit.
    if value.fract() == 0.0 && shortest.ends_with(".0") {
        format!("{:.1}", f64::from(value))
    } else if survives {
        shortest
    } else {
        format!("{value:.9e}")
    }
}
